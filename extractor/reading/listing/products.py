"""Choosing a page's main grid, and deciding how far to trust it."""

from __future__ import annotations

import re
from collections import Counter
from statistics import median

from extractor.reading.document import Document, Node
from extractor.reading.listing import zones
from extractor.reading.listing.cards import Card, read_cards
from extractor.reading.listing.grids import Grid, Grids
from extractor.reading.listing.markup import complete_from_markup, listed_products
from extractor.reading.listing.shapes import core_of, shape_of
from extractor.reading.listing.survey import Survey
from extractor.reading.listing.zones import Zones
from extractor.reading.result import Reading, Record
from extractor.reading.text import marks_of, pieces_of
from extractor.reading.urls import same_site
from extractor.reading.values.money import choose_prices, find_prices

MAX_TRIES = 4
FEW_CARDS = 3
PROSE_CARD = 600
MIN_CAROUSEL = 10

_PRODUCT_MARK = re.compile("product|produ[ki]t|artikel| item | card | tile | goods ")
_LATER_PAGE = re.compile(r"(?:page|seite|pagina|strona|sida|offset|start|[?&]p|[?&]pg)[=/_-]?(?:[2-9]|[1-9]\d)", re.I)


def read_listing(document: Document) -> Reading:
    """The products of the page's main grid; a Reading of kind "other" if it has none."""
    return document.memo(_read)


def _read(document: Document) -> Reading:
    survey = Survey(document)
    reading = _read_page(survey) if survey.spots else None
    if reading:
        complete_from_markup(reading.records, document)
        return reading
    if records := listed_products(document):
        return Reading("listing", records, "structured", sure=False, note="only the markup lists products")
    return Reading("other", note="no grid of priced products")


def _read_page(survey: Survey) -> Reading | None:
    document = survey.document
    places = Zones(document)
    grids = Grids(survey, places)
    candidates = grids.candidates()[:MAX_TRIES]
    loose = grids.loose_spots()
    if not any(grid.weight == zones.MAIN and grid.linked for grid in candidates):
        lone = {grid.runs[0][0]: grid for spot in loose if (grid := grids.lone_card(spot))}
        candidates = sorted([*candidates, *lone.values()], key=lambda grid: -grid.score)[:MAX_TRIES]
    for grid in candidates:
        cards, note = _products_among(read_cards(grid.runs, document), grid)
        if not cards or not _is_catalogue(cards, grid, document):
            continue
        own_price = _has_own_price(places.title, loose, grid, document)
        if own_price and (len(cards) == 1 or grid.weight < zones.MAIN or not grid.linked):
            continue
        sure = not own_price and _is_plain_to_see(cards, grid, document)
        return Reading("listing", _without_repeats([card.record for card in cards]), sure=sure, note=note)
    return None


def _products_among(cards: list[Card], grid: Grid) -> tuple[list[Card], str]:
    """The cards that are products: not adverts, and not the guides and banners that shops mix into a grid."""
    priced = [card for card in cards if "price" in card.record.values]
    if not priced:
        return [], ""
    core = core_of([card.record.nodes for card in priced]) if len(priced) < len(cards) else frozenset()
    folders = Counter(_folder(card) for card in priced)
    kept, adverts = [], 0
    for card in cards:
        values, words = card.record.values, card.words
        if "sponsored" in words:
            adverts += 1
        elif "price" in values or "no price" in words or "availability" in values or "sku" in values:
            kept.append(card)
        elif grid.linked and "url" in values and _folder(card) in folders:
            if len(shape_of(card.record.nodes) & core) >= (0.6 if _folder(card)[0] else 0.8) * len(core):
                kept.append(card)
    return kept, f"left out {adverts} sponsored" if adverts else ""


def _folder(card: Card) -> tuple[str, int]:
    """The first folder of a card's address, and its depth."""
    parts = card.record.values.get("url", "").partition("?")[0].rstrip("/").split("/")[3:]
    return parts[0] if len(parts) > 1 else "", len(parts)


def _is_catalogue(cards: list[Card], grid: Grid, document: Document) -> bool:
    """False for what only has a grid's form: teasers and comments that mention money, fees in an article."""
    prices = [choose_prices(card.prices)[0] for card in cards]
    stated = sum(price is not None and not price.in_prose for price in prices)
    said_why = sum("price" not in c.record.values and "availability" in c.record.values for c in cards)
    if (stated + said_why) * 3 <= len(cards) and (grid.linked or grid.pictured or not all(prices)):
        return False
    if grid.weight <= zones.CAROUSEL and len(cards) < MIN_CAROUSEL:
        return False
    lengths = [sum(len(piece.text.strip()) for piece in card.pieces) for card in cards]
    own = sum(same_site(card.record.values.get("url", ""), document.url) for card in cards[:20])
    if len(cards) > FEW_CARDS and grid.linked and grid.pictured and own and grid.weight >= zones.SIDE:
        return median(lengths) < 5 * PROSE_CARD
    if median(lengths) > PROSE_CARD or (len(cards) == 1 and not _is_lone_product(cards[0], document)):
        return False
    # Thin evidence counts only where the cards are much of what the page has to say.
    return sum(lengths) * (8 if grid.linked and own else 2) > _prose_outside(cards, document)


def _is_lone_product(card: Card, document: Document) -> bool:
    url, node = card.record.values.get("url", ""), card.record.nodes[0]
    if not same_site(url, document.url) or url.partition("#")[0] == document.url.partition("#")[0]:
        return False
    return (
        node.tag in ("li", "tr", "article")
        or "image" in card.record.values
        or bool(_PRODUCT_MARK.search(marks_of(node)))
    )


def _prose_outside(cards: list[Card], document: Document) -> int:
    """The length of the page's running text, the cards aside."""
    own = {piece.node for card in cards for piece in card.pieces}
    main = next(document.root.iter("main"), document.root)
    return sum(length for p in pieces_of([main]) if (length := len(p.text.strip())) > 80 and p.node not in own)


def _has_own_price(title: Node | None, loose: list[Node], grid: Grid, document: Document) -> bool:
    """Whether a price stands by the page's title, before the grid, as on a product's own page."""
    if title is None:
        return False
    first = grid.runs[0][0]
    outside = {spot for spot in loose if first not in (spot, *spot.iterancestors())}
    after_title = False
    for node in document.root.iter("*") if outside else ():
        after_title = after_title or node is title
        if node is first:
            break
        if after_title and node in outside and next(node.iterancestors("a", "label", "li"), None) is None:
            parent = node.getparent()
            box = node if parent is None or len(parent) > 4 or _has_digits(node) else parent
            prices = find_prices([box], document)
            price = choose_prices(prices)[0]
            if (
                price
                and not price.in_prose
                and node.tag not in ("a", "label")
                and all(p.label != "range" for p in prices)
            ):
                return True
    return False


def _has_digits(node: Node) -> bool:
    return any(map(str.isdigit, node.text or ""))


def _is_plain_to_see(cards: list[Card], grid: Grid, document: Document) -> bool:
    priced = sum("price" in card.record.values or "availability" in card.record.values for card in cards)
    if grid.weight < zones.PROMOTED or priced < 0.7 * len(cards):
        return False
    if len(cards) > FEW_CARDS:
        return grid.linked or grid.pictured or grid.headed or grid.runs[0][0].tag == "tr"
    return grid.weight == zones.MAIN and grid.linked and (len(cards) > 1 or bool(_LATER_PAGE.search(document.url)))


def _without_repeats(records: list[Record]) -> list[Record]:
    """Each product once, where a page draws it twice (for wide and narrow screens)."""
    unique: dict[object, Record] = {}
    for record in records:
        key = tuple(record.values.get(field) for field in ("url", "name", "price", "sku"))
        unique.setdefault(key if key[0] else (*key, record.values.get("image")), record)
    return list(unique.values())

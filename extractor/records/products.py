"""Choosing a page's main grid and giving its products."""

from __future__ import annotations

from collections import Counter

from extractor.dom.document import Document
from extractor.dom.text import marks_of
from extractor.extractors.result import Reading, Record
from extractor.records import trust, zones
from extractor.records.addresses import folder_of
from extractor.records.cards import Card, read_cards
from extractor.records.furniture import sort_control
from extractor.records.grids import Grids
from extractor.records.groups import Grid
from extractor.records.lone import is_later_page
from extractor.records.markup import complete_from_markup, listed_products
from extractor.records.shapes import Shape, core_of, likeness, shape_of, stems_of
from extractor.records.survey import Survey
from extractor.records.unread import PROMO_MARK, count_unread
from extractor.records.zones import Zones

MAX_TRIES = 4
MAX_STRIP = 20


def read_listing(document: Document) -> Reading:
    """The products of the page's main grid; a Reading of kind "other" if it has none."""
    return document.memo(_read)


def _read(document: Document) -> Reading:
    survey = Survey(document)
    if survey.spots and (reading := _read_cards(survey)):
        complete_from_markup(reading.records, document)
        return reading
    # A review lists the products that it discusses, too.
    if (records := listed_products(document)) and trust.prose_of(document, set()) < 5 * trust.SHOP_BLURB:
        return Reading("listing", records, "structured", sure=False, note="only the markup lists products")
    return Reading("other", note="no grid of priced products")


def _read_cards(survey: Survey) -> Reading | None:
    document = survey.document
    places = Zones(document, survey.spots)
    grids = Grids(survey, places)
    candidates, loose = grids.candidates(), grids.loose_spots()
    if not any(grid.weight == zones.MAIN and grid.linked for grid in candidates):
        candidates = sorted([*candidates, *grids.lone_grids(loose)[:2]], key=lambda grid: -grid.score)
    possible = [grid for grid in candidates if len(grid.runs) >= trust.fewest_cards(grid, document)]
    for grid in _list_before_strip(possible, places, document)[:MAX_TRIES]:
        own_price = trust.has_own_price(places.title, loose, grid, document)
        if own_price and (len(grid.runs) == 1 or grid.weight < zones.MAIN or not grid.linked):
            continue
        cards, note = _products_among(read_cards(grid.runs, document), grid)
        if cards and trust.is_catalogue(cards, grid, document):
            sure = not own_price and trust.is_beyond_doubt(cards, grid, document)
            records, copies = _without_copies(cards)
            unread = count_unread(records, document, copies)
            return Reading("listing", records, sure=sure, note=note, unread_cards=unread)
    return None


def _list_before_strip(grids: list[Grid], places: Zones, document: Document) -> list[Grid]:
    """Where the best grid may be a strip, the same cards in a plainer place, however few, are the list's last page."""
    if len(grids) < 2:
        return grids
    best = grids[0]
    if (listed := _under_sort_control(grids, places, document)) is not None:
        return sorted(grids, key=lambda grid: grid is not listed)
    titled = len(best.runs) < trust.MANY_CARDS and places.heading_over(best.first) is not None
    if best.weight == zones.MAIN and not (titled and is_later_page(document.url)):
        return grids
    core = core_of(best.runs)

    def is_plainer(grid: Grid) -> bool:
        untitled = best.weight < zones.MAIN or places.heading_over(grid.first) is None
        return grid.weight == zones.MAIN and untitled and likeness(core_of(grid.runs), core) >= 0.8

    return sorted(grids, key=lambda grid: not is_plainer(grid))


def _under_sort_control(grids: list[Grid], places: Zones, document: Document) -> Grid | None:
    """The grid that the control for sorting stands over, if the best one is a short row under a heading of its own."""
    best = grids[0]
    plain = [grid for grid in grids if grid.weight == zones.MAIN and grid.linked and grid.pictured == best.pictured]
    if len(plain) < 2 or len(best.runs) > MAX_STRIP or places.heading_over(best.first) is None:
        return None
    starts, control, passed = {grid.first: grid for grid in plain}, sort_control(document.root), False
    for node in document.root.iter("*") if control is not None else ():
        passed = passed or node is control
        if passed and node in starts:
            return starts[node] if places.heading_over(node) is None else None
    return None


def _products_among(cards: list[Card], grid: Grid) -> tuple[list[Card], str]:
    """The cards that are products: not adverts, and not the guides and banners that shops mix into a grid."""
    priced = [card for card in cards if "price" in card.record.values]
    if not priced and not (grid.linked and all(card.explains_no_price for card in cards)):
        return [], ""
    core = core_of([card.record.nodes for card in priced])
    folders = Counter(folder_of(card.record.values.get("url", "")) for card in priced)
    kept, adverts, tiles = [], 0, 0
    for card in cards:
        values = card.record.values
        if "sponsored" in card.words:
            adverts += 1
        elif folders[folder_of(values.get("url", ""))] * 4 < len(priced) and PROMO_MARK.search(
            marks_of(card.record.nodes[0])
        ):
            tiles += 1
        elif "price" in values or "sku" in values or card.explains_no_price or _is_built_like(card, core, folders):
            kept.append(card)
        else:
            tiles += 1
    left_out = [f"{count} {what}" for count, what in ((adverts, "sponsored"), (tiles, "that show no product")) if count]
    return kept, f"left out tiles: {', '.join(left_out)}" if left_out else ""


def _is_built_like(card: Card, core: Shape, folders: Counter[str]) -> bool:
    """Whether a card has the address and most parts of the priced ones. A flat address says less."""
    if "url" not in card.record.values or (folder := folder_of(card.record.values["url"])) not in folders:
        return False
    return len(shape_of(card.record.nodes) & core) >= (0.6 if folder else 0.8) * len(core)


def _without_copies(cards: list[Card]) -> tuple[list[Record], list[Record]]:
    """The records, and the copies that a page draws for another width of screen.

    Cards that share a name or a link, as the sizes or colours of a product do, are distinct if anything else differs.
    """
    kept: dict[object, list[Card]] = {}
    records: list[Record] = []
    copies: list[Record] = []
    for card in cards:
        alike = kept.setdefault(tuple(map(card.record.values.get, ("url", "name", "price", "sku"))), [])
        is_copy = any(_is_copy(card, other) for other in alike[:MAX_STRIP])
        (copies if is_copy else records).append(card.record)
        alike += [] if is_copy else [card]
    return records, copies


def _is_copy(card: Card, other: Card) -> bool:
    """A copy is built for its own screen, where it may have a smaller picture and say less, but nothing else."""
    ours, theirs = ({piece.text for piece in one.pieces} for one in (card, other))
    first, second = card.record.nodes[0], other.record.nodes[0]
    if "url" in card.record.values and (first.getparent(), stems_of(first)) != (second.getparent(), stems_of(second)):
        return ours <= theirs or theirs <= ours or shape_of([first]) != shape_of([second])
    return ours == theirs and card.record.values.get("image") == other.record.values.get("image")

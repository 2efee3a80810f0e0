"""Products with no model and no rules: a listing's main grid, a detail page's own product, or nothing."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import takewhile

from extractor.dom.document import Document, Node
from extractor.dom.text import HEADING_TAGS, outline_of
from extractor.dom.tree import lineage
from extractor.dom.urls import canonical, same_site
from extractor.extractors.blocks import gone_reason
from extractor.extractors.product import Detail, examine
from extractor.extractors.product.listed import read_list
from extractor.extractors.product.neighbours import is_name
from extractor.extractors.product.ownership import marked_products
from extractor.extractors.product.scope import Scope
from extractor.extractors.product.sources import Sources
from extractor.extractors.product.title import same_thing
from extractor.extractors.product.verdict import (
    PROSE_LENGTH,
    is_addressed_by_number,
    is_price_table,
    is_sold_out_at_title,
    is_writing,
    prose_between,
)
from extractor.extractors.result import Reading, Record
from extractor.locales import products as words
from extractor.locales.matching import is_one_of, says
from extractor.records.links import agreement, is_later_page, is_product_url, leads_to_maker, link_away, slug_of
from extractor.structured import meta_tags
from extractor.values.price_roles import is_starting_price

DOUBT = 1.5
"""The strength from which a page may be a detail page after all, so that no other reading of it is sure."""
LARGE_GRID = 8
BUY_BOX_REACH = 40
"""Pieces of text from the title within which a product's own price or buy button stands."""

_NUMBERS = frozenset({"sku", "gtin", "mpn"})
MAX_MAKER_WORDS = 3


def read_products(document: Document) -> Reading:
    """Decide what kind of page this is, and read it as that."""
    detail = examine(document)
    if not (detail.is_certain and _buy_box(detail)) and (reason := gone_reason(document)):
        return Reading("other", note=f"gone: {reason}")
    if _is_beyond_doubt(detail):
        return detail.read()
    listing = document.memo(read_list)
    if is_maker_link(detail.sources, listing):
        return detail.read()
    if _are_ways_to_buy(detail, listing):
        return replace(detail.read(), sure=False)
    if detail.is_product and not (listing.records and _listing_wins(detail, listing)):
        return detail.read()
    if listing.records and _is_article(document, listing):
        return Reading("other", note="an article, in which the priced entries are asides")
    if listing.records and (scope := detail.sources.scope) and is_one_of(scope.title.text, words.CART_PAGES):
        return Reading("other", note="a shopping cart")
    if listing.records:
        has_own_box = detail.strength >= DOUBT and bool(_buy_box_outside(detail, cards_of(listing)))
        return replace(listing, sure=listing.sure and not has_own_box)
    return Reading("other", sure=listing.sure and not _may_hold_products(detail), note=listing.note)


def _may_hold_products(detail: Detail) -> bool:
    """Whether a page that gave nothing has signs that a browser or a model might make more of."""
    document = detail.sources.document
    if detail.strength >= DOUBT or len(marked_products(document)) > 1:
        return True
    pieces = () if detail.sources.scope else outline_of(document).pieces
    return any(len(piece.text) < 50 and says(piece.text, words.BUY) for piece in pieces)


def _is_beyond_doubt(detail: Detail) -> bool:
    """Whether no grid could change the verdict, so that none need be looked for."""
    sources, scope = detail.sources, detail.sources.scope
    if scope is None or not detail.is_product or _is_featured(scope, sources):
        return False
    if is_addressed_by_number(sources):
        return True
    if not (detail.is_certain and scope.title.names_page(scope.document)):
        return False
    box, is_marked = _buy_box(detail), _has_one_offer(sources)
    if is_marked and (box or not scope.loose_cards):
        return True
    if scope.title.node.tag != "h1":
        return False
    if box and sources.markup.values.keys() & _NUMBERS:
        return True
    if not (sources.entities or is_product_url(scope.document.url)):  # the price may be that of a first entry
        return False
    if is_later_page(scope.document.url) or has_banner_price(sources):
        return False
    # Several prices may be rows that only the listing reader can tell apart.
    is_single = len({price.amount for price in scope.prices if price.role == "current"}) <= 2
    return bool(box) and (is_single or (len(box) > 1 and bool(sources.controls) and not is_price_table(sources)))


def _has_one_offer(sources: Sources) -> bool:
    """Markup with an exact price. That of a category has a range, or an offer for each of its cards."""
    offers = [offer for entity in sources.entities for offer in entity.children("offers")]
    prices = {variant.values.get("price") for variant in sources.variants} - {None}
    return len(prices) == 1 and bool(offers) and not any(offer.is_a("AggregateOffer") for offer in offers)


def _buy_box(detail: Detail) -> list[Node]:
    """The price and the buy buttons that stand by the title. A range alone may be a listing's price filter."""
    scope, shown, controls = detail.sources.scope, detail.sources.shown, detail.sources.controls
    if scope is None:
        return []
    buttons = [node for node in controls if abs(scope.distance(node)) <= BUY_BOX_REACH]
    if shown is None or not shown.is_clear:
        return buttons
    may_be_filter = shown.distance > 1 or next(shown.price.node.iterancestors("aside", "form", "li"), None) is not None
    return buttons if shown.is_range and may_be_filter and not buttons else [shown.price.node, *buttons]


def _buy_box_outside(detail: Detail, cards: set[Node]) -> list[Node]:
    return [node for node in _buy_box(detail) if _outside(node, cards)]


def _is_titled(detail: Detail) -> bool:
    """Whether the page as a whole is named after this product, which is not so for a card with markup."""
    scope = detail.sources.scope
    return scope is not None and scope.title.node.tag == "h1" and scope.title.names_page(scope.document)


def _is_article(document: Document, listing: Reading) -> bool:
    """Guides and round-ups list priced things too, but between paragraphs, and without pages on this site."""
    outline = outline_of(document)
    spans = [outline.span(node) for record in listing.records for node in record.nodes]
    if not spans:
        return False
    first, last = min(span.start for span in spans), max(span.stop for span in spans)
    if is_writing(document) and prose_between(document, 0, first) > PROSE_LENGTH:
        return True
    links = (record.values.get("url", "") for record in listing.records)
    pages = {url for url in links if same_site(url, document.url) and canonical(url) != canonical(document.url)}
    if 2 * len(pages) > len(listing.records):
        return False
    around = prose_between(document, 0, first) + prose_between(document, last, len(outline.pieces))
    is_called_one = is_writing(document) or meta_tags(document).get("og:type") == "article"
    return around + is_called_one * prose_between(document, first, last) > PROSE_LENGTH * (1 if is_called_one else 3)


def _are_ways_to_buy(detail: Detail, listing: Reading) -> bool:
    """Whether the rows are the sizes of the page's product, or its sellers: none leads to a product of this site."""
    sources, records = detail.sources, listing.records
    if not records or not _is_titled(detail) or ("price" not in sources.offer.values and sources.shown is None):
        return False
    links = (link for record in records for node in record.nodes for link in node.iter("a"))
    if any(_leads_to_product(link, sources.document) for link in links):
        return False
    names = [record.values.get("name", "") for record in records]
    are_sellers = bool(sources.entities) and all("url" in record.values for record in records)
    return are_sellers or (bool(sources.controls) and all(name[:1].isdigit() and not is_name(name) for name in names))


def _leads_to_product(link: Node, document: Document) -> bool:
    url = link_away(link, document)
    return url is not None and same_site(url, document.url) and not leads_to_maker(link)


def _listing_wins(detail: Detail, listing: Reading) -> bool:
    """Both readers found something: is the grid the page's subject, or a strip beside its product?"""
    sources, scope, is_large = detail.sources, detail.sources.scope, len(listing.records) >= LARGE_GRID
    if scope is None:
        return len(listing.records) > 1 or not sources.entities
    if len(listing.records) == 1 and not _is_another(listing.records[0], sources):
        return False
    is_last_page = is_later_page(scope.document.url) and not (sources.entities or sources.shown)
    if is_last_page or is_under_banner(sources, listing):
        return True
    cards = cards_of(listing)
    if not _outside(scope.title.node, cards):
        return len(listing.records) > 1 and not _is_titled(detail)
    if is_priced_by_entry(sources, listing):
        return True
    if not any(map(scope.owns, cards)) and not scope.loose_cards:
        return False
    if (listing.sure or is_large) and _is_featured(scope, sources):
        return True
    if box := _buy_box_outside(detail, cards):
        is_numbered = is_product_url(scope.document.url) and _is_one_product(sources, cards, is_large=True)
        is_product = detail.is_certain or is_numbered or _is_priced_apart(sources, listing)
        return is_large and len(box) == 1 and not is_product
    return not _is_one_product(sources, cards, is_large=is_large)


def _is_another(record: Record, sources: Sources) -> bool:
    """A buy box with a link to the brand or to the shipping terms looks like a card."""
    name = record.values.get("name", "")
    if sources.controls and not is_linked_like_card(record, sources.document.url):
        return False
    brands = (claim.values.get("brand") for claim in (sources.markup, sources.labelled, sources.meta))
    return is_name(name) and name not in brands


def _is_priced_apart(sources: Sources, listing: Reading) -> bool:
    """A price right at the title that is not the grid's lowest or highest, which a category may boast of."""
    shown = sources.shown
    if shown is None or not shown.is_clear or shown.is_range or shown.price.in_prose or not -1 <= shown.distance <= 1:
        return False
    prices = [record.values["price"] for record in listing.records if "price" in record.values]
    is_inner = bool(prices) and min(prices) < shown.price.amount < max(prices)
    return (
        is_inner or is_product_url(sources.document.url) or any(statement.is_plain for statement in sources.statements)
    )


def _is_featured(scope: Scope, sources: Sources) -> bool:
    """Whether the product is only put forward on a page that has another name and heading."""
    title = scope.title
    if title.node.tag != "h1" and not title.names_page(scope.document):
        return any(scope.outline.span(node) and scope.owns(node) for node in scope.document.root.iter("h1"))
    marked = sources.markup.values.get("name")
    if not marked or same_thing(marked, title.text):
        return False
    return any(piece.text == marked for _, piece in scope.around(0, BUY_BOX_REACH))


def _is_one_product(sources: Sources, cards: set[Node], *, is_large: bool) -> bool:
    """Whether a title with nothing to buy beside it still names a product, and not a category."""
    labels = (sources.labelled.evidence[name].node for name in ("sku", "gtin") if name in sources.labelled.values)
    if is_sold_out_at_title(sources) or any(node is not None and _outside(node, cards) for node in labels):
        return True
    # Categories are marked up as one Product with a range of prices or a rating, to win stars in search results.
    offers = [offer for entity in sources.entities for offer in entity.children("offers")]
    if not sources.entities or any(offer.is_a("AggregateOffer") for offer in offers):
        return False
    if offers or sources.markup.values.keys() & _NUMBERS:
        return len(offers) < 3 or not is_large
    return not is_large and "rating" not in sources.markup.values


def _outside(node: Node, cards: set[Node]) -> bool:
    return node not in cards and cards.isdisjoint(node.iterancestors())


def cards_of(listing: Reading) -> set[Node]:
    """The elements that the records are made of."""
    return {node for record in listing.records for node in record.nodes}


def has_banner_price(sources: Sources) -> bool:
    """Whether the price at the title may be a category's "Starting at $20"."""
    shown = sources.shown
    return shown is not None and is_starting_price(shown.price.wording) and not is_product_url(sources.document.url)


def is_under_banner(sources: Sources, listing: Reading) -> bool:
    """Whether the price at the title only says where those of the cards start, and the cards have all else."""
    scope, shown = sources.scope, sources.shown
    if scope is None or shown is None or not has_banner_price(sources):
        return False
    cards = cards_of(listing)
    numbers = (sources.labelled.evidence[name].node for name in ("sku", "gtin") if name in sources.labelled.values)
    if any(node is not None and cards.isdisjoint(lineage(node, 12)) for node in (*sources.controls, *numbers)):
        return False
    prices = [record.values["price"] for record in listing.records if "price" in record.values]
    return bool(prices) and shown.price.amount <= min(prices) and not sources.markup.values.keys() & {"sku", "gtin"}


def is_priced_by_entry(sources: Sources, listing: Reading) -> bool:
    """Whether the price at the title is that of one of the list's entries, which links to its own page."""
    shown = sources.shown
    if shown is None or sources.entities or is_product_url(sources.document.url):
        return False
    around = set(lineage(shown.price.node, 8))
    entry = next((record for record in listing.records if not around.isdisjoint(record.nodes)), None)
    if entry is None or not (url := entry.values.get("url")):
        return False
    return is_product_url(url) or (len(listing.records) > 2 and listing.sure)


def is_linked_like_card(record: Record, page_url: str) -> bool:
    """Whether a lone record leads on as a card does, and not as a buy box does to its size chart."""
    name, url = record.evidence["name"].node, record.values.get("url", "")
    if name is None or not url or is_later_page(page_url) or is_product_url(url):
        return True
    if any(node.tag in HEADING_TAGS for node in (*lineage(name, 3), *name)):
        return True
    return _opens_with_linked_picture(record) or agreement(record.values["name"], slug_of(url)) > 0.5


def _opens_with_linked_picture(record: Record) -> bool:
    link, price = (record.evidence[name].node if name in record.evidence else None for name in ("url", "price"))
    before = takewhile(lambda node: node is not price, (inner for node in record.nodes for inner in node.iter()))
    links = (node for node in before if node.tag == "a" and (link is None or node.get("href") == link.get("href")))
    return any(node.find(".//img") is not None for node in links)


def is_maker_link(sources: Sources, listing: Reading) -> bool:
    """Whether the only card is the page's own buy box, named after the link to its brand."""
    scope, url = sources.scope, sources.document.url
    if scope is None or sources.shown is None or len(listing.records) != 1 or is_later_page(url):
        return False
    (record,) = listing.records
    name, node = record.values["name"], record.evidence["name"].node
    if node is None or is_product_url(record.values.get("url", "")):
        return False
    if scope.title.text.startswith(f"{name} "):
        return True
    is_heading = any(one.tag in HEADING_TAGS for one in lineage(node, 2))
    is_short = len(name.split()) <= MAX_MAKER_WORDS and not re.search(r"\d", name)
    return is_short and not is_heading and is_product_url(url)

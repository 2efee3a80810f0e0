"""Products with no model and no rules: a listing's main grid, a detail page's own product, or nothing."""

from __future__ import annotations

from extractor.reading.detail import Detail, examine
from extractor.reading.detail.outline import outline_of
from extractor.reading.detail.verdict import PROSE_LENGTH, is_writing, prose_between
from extractor.reading.document import Document, Node
from extractor.reading.listing import read_listing
from extractor.reading.result import Reading
from extractor.reading.structured import meta_tags
from extractor.reading.urls import canonical, same_site
from extractor.reading.walls import gone_reason

BUY_BOX_REACH = 40
"""Pieces of text from the title within which a product's own price or buy button stands."""


def read_products(document: Document) -> Reading:
    """Decide what kind of page this is, and read it as that."""
    detail = examine(document)
    if not (detail.is_certain and _has_buy_box(detail)) and (reason := gone_reason(document)):
        return Reading("other", note=f"gone: {reason}")
    if detail.is_certain and detail.sources.entities and _has_buy_box(detail) and _is_titled(detail):
        return detail.read()
    listing = read_listing(document)
    if detail.is_product and not (listing.records and _listing_wins(detail, listing)):
        return detail.read()
    if listing.records and _is_article(document, listing):
        return Reading("other", note="an article, in which the priced entries are asides")
    if listing.records:
        return listing
    return Reading("other", sure=listing.sure and detail.strength < 1.5, note=listing.note or "no product on the page")


def _has_buy_box(detail: Detail) -> bool:
    """Whether a price or a buy button stands by the title, outside every card."""
    scope, shown, controls = detail.sources.scope, detail.sources.shown, detail.sources.controls
    if scope is None:
        return False
    return bool(shown and shown.is_clear) or any(abs(scope.distance(node)) <= BUY_BOX_REACH for node in controls)


def _is_titled(detail: Detail) -> bool:
    """Whether the page as a whole is named after this product, and it is not merely a card with markup."""
    scope = detail.sources.scope
    return scope is not None and scope.title.node.tag == "h1" and scope.title.agreement > 0.5


def _is_article(document: Document, listing: Reading) -> bool:
    """Guides and round-ups list priced things too, but between paragraphs, and without pages on this site."""
    outline = document.memo(outline_of)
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


def _listing_wins(detail: Detail, listing: Reading) -> bool:
    """Both readers found something: is the grid the page's subject, or a strip beside its product?"""
    sources, scope = detail.sources, detail.sources.scope
    if scope is None:
        return len(listing.records) > 1 or not sources.entities
    cards = {node for record in listing.records for node in record.nodes}

    def in_card(node: Node) -> bool:
        return node in cards or any(one in cards for one in node.iterancestors())

    if in_card(scope.title.node):
        return len(listing.records) > 1 and not _is_titled(detail)
    if not any(map(scope.owns, cards)) and not scope.loose_cards:
        return False
    has_own_price = sources.shown is not None and sources.shown.is_clear and not in_card(sources.shown.price.node)
    has_own_button = any(not in_card(node) and abs(scope.distance(node)) <= BUY_BOX_REACH for node in sources.controls)
    if has_own_price or has_own_button:
        return not (detail.is_certain or (has_own_price and has_own_button) or len(listing.records) < 8)
    # Categories are marked up as one Product with a range of prices, to win stars in search results.
    is_category = any(offer.is_a("AggregateOffer") for one in sources.entities for offer in one.children("offers"))
    labels = [sources.labelled.evidence[name].node for name in ("sku", "gtin") if name in sources.labelled.values]
    is_identified = any(node is not None and not in_card(node) for node in labels) or (
        not is_category and bool(sources.markup.values.keys() & {"sku", "gtin", "mpn"})
    )
    is_offered = bool(sources.entities) and "price" in sources.offer.values and not is_category
    return not (is_identified or is_offered or (sources.entities and not is_category and len(listing.records) < 8))

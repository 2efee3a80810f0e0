"""Products with no model and no rules: a listing's main grid, a detail page's own product, or nothing."""

from __future__ import annotations

from dataclasses import replace

from extractor.dom.document import Document
from extractor.dom.text import outline_of
from extractor.dom.urls import canonical, same_site
from extractor.extractors.blocks import gone_reason
from extractor.extractors.product.listed import read_list
from extractor.extractors.product.neighbours import is_name, product_link
from extractor.extractors.product.ownership import marked_products
from extractor.extractors.product.sources import Sources
from extractor.extractors.product.subject import buy_box, is_about_list, is_beyond_doubt
from extractor.extractors.product.verdict import PROSE_LENGTH, Detail, is_writing, prose_length
from extractor.extractors.result import Reading
from extractor.locales import products as words
from extractor.locales.matching import is_one_of, says
from extractor.structured import meta_tags

DOUBT = 1.5
"""The strength from which a page may be a detail page after all, so that no other reading is confident."""


def read_products(document: Document) -> Reading:
    """Decide what kind of page this is, and read it as that."""
    detail = Detail(document.memo(Sources))
    if not (detail.is_certain and buy_box(detail.sources)) and (reason := gone_reason(document)):
        return Reading("other", note=f"gone: {reason}")
    if is_beyond_doubt(detail):
        return detail.read()
    listing = document.memo(read_list)
    if not listing.records:
        return detail.read() if detail.is_product else replace(listing, confident=not _may_hold_products(detail))
    if _are_ways_to_buy(detail, listing):
        return replace(detail.read(), confident=False)
    if not is_about_list(detail, listing):
        return detail.read()
    if _is_article(document, listing):
        return Reading("other", note="an article, in which the priced entries are asides")
    if (scope := detail.sources.scope) and is_one_of(scope.title.text, words.CART_PAGES):
        return Reading("other", note="a shopping cart")
    has_own_box = detail.strength >= DOUBT and bool(buy_box(detail.sources, listing))
    return replace(listing, confident=listing.confident and not has_own_box)


def _may_hold_products(detail: Detail) -> bool:
    """Whether a page that gave nothing has features that a browser or a model might make more of."""
    document = detail.sources.document
    if detail.strength >= DOUBT or len(marked_products(document)) > 1:
        return True
    pieces = () if detail.sources.scope else outline_of(document).pieces
    return any(len(piece.text) < 50 and says(piece.text, words.BUY) for piece in pieces)


def _is_article(document: Document, listing: Reading) -> bool:
    """Guides and round-ups list priced things too, but between paragraphs, and without pages on this site."""
    outline = outline_of(document)
    spans = [outline.span(node) for record in listing.records for node in record.nodes]
    if not spans:
        return False
    first, last = min(span.start for span in spans), max(span.stop for span in spans)
    parts = outline.pieces[:first], outline.pieces[first:last], outline.pieces[last:]
    before, between, after = (prose_length(piece for piece in part if not piece.hidden) for part in parts)
    if is_writing(document) and before > PROSE_LENGTH:
        return True
    links = (record.values.get("url", "") for record in listing.records)
    pages = {url for url in links if same_site(url, document.url) and canonical(url) != canonical(document.url)}
    if 2 * len(pages) > len(listing.records):
        return False
    is_called_one = is_writing(document) or meta_tags(document).get("og:type") == "article"
    return before + after + is_called_one * between > PROSE_LENGTH * (1 if is_called_one else 3)


def _are_ways_to_buy(detail: Detail, listing: Reading) -> bool:
    """Whether the rows are the sizes of the page's product, or its sellers: none leads to a product of this site."""
    sources, records = detail.sources, listing.records
    title = sources.scope.title if sources.scope else None
    is_titled = title is not None and title.node.tag == "h1" and title.names_page
    if not is_titled or ("price" not in sources.offer.values and sources.shown is None):
        return False
    links = (link for record in records for node in record.nodes for link in node.iter("a"))
    if any(product_link(link, sources.document) for link in links):
        return False
    names = [record.values.get("name", "") for record in records]
    are_sellers = bool(sources.entities) and all("url" in record.values for record in records)
    return are_sellers or (bool(sources.buttons) and all(name[:1].isdigit() and not is_name(name) for name in names))

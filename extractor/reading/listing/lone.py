"""The card around a price that has no neighbours, as on the last page of a list."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import islice, takewhile

from extractor.reading.document import Document, Node
from extractor.reading.listing.addresses import is_product_address
from extractor.reading.listing.cards import Card
from extractor.reading.listing.labels import columns_of, is_row, table_of
from extractor.reading.listing.shapes import Run
from extractor.reading.listing.survey import Survey, links_of, wording_of
from extractor.reading.text import HEADING_TAGS, marks_of
from extractor.reading.urls import same_site

MAX_NODES = 150
MAX_SIBLINGS = 4

_PRODUCT_MARK = re.compile("product|produ[ki]t|artikel| item | card | tile | goods ")
_LATER_PAGE = re.compile(r"(?:page|seite|pagina|strona|sida|offset|start|[?&]p|[?&]pg)[=/_-]?(?:[2-9]|[1-9]\d)", re.I)


def is_later_page(url: str) -> bool:
    return bool(_LATER_PAGE.search(url))


def run_around(spot: Node, survey: Survey, is_frame: Callable[[Node], bool]) -> Run | None:
    """The smallest part around `spot` with a link and wording, and its picture. `is_frame` tells what is too much."""
    card, top = None, spot
    for node in (spot, *spot.iterancestors()):
        if is_frame(node) or next(islice(node.iter("*"), MAX_NODES, None), None) is not None:
            break
        top = node
        if _is_labelled_row(node):
            return [node]
        if links_of([node]) and wording_of([node]):
            if node.tag in ("li", "tr", "article"):
                return [node]
            if card is None or (node in survey.pictured and card not in survey.pictured):
                card = node
    return _siblings_around(top, is_frame) if card is None else [card]


def is_lone_product(card: Card, document: Document) -> bool:
    """Whether a single card is a product in a list, and not a teaser, a banner or a wrapper of several things."""
    values, node = card.record.values, card.record.nodes[0]
    if next(node.iter("time"), None) is not None:
        return False
    if _is_labelled_row(node):
        return True
    amounts = {price.amount for price in card.prices if not price.label and not price.in_prose}
    if len(amounts) > 1 + is_later_page(document.url):
        return False
    url = values.get("url", "")
    if not same_site(url, document.url) or url.partition("#")[0] == document.url.partition("#")[0]:
        return False
    card_like = node.tag in ("li", "tr", "article") or "image" in values or _PRODUCT_MARK.search(marks_of(node))
    leaves_list = is_product_address(url) and not is_product_address(document.url)
    return bool(card_like) or leaves_list or is_later_page(document.url)


def _is_labelled_row(node: Node) -> bool:
    table = table_of(node) if is_row(node) else None
    fields = set() if table is None else {column.field for column in columns_of(table)}
    return "price" in fields and not fields.isdisjoint(("name", "description"))


def _siblings_around(node: Node, is_frame: Callable[[Node], bool]) -> Run | None:
    """A record with no wrapper: from the heading before `node` to the pager after it."""
    before = takewhile(lambda one: not is_frame(one), islice(node.itersiblings(preceding=True), MAX_SIBLINGS))
    run = [node]
    for sibling in before:
        run.insert(0, sibling)
        if sibling.tag in HEADING_TAGS:
            after = islice(node.itersiblings(), MAX_SIBLINGS)
            return [*run, *takewhile(lambda one: one.tag not in HEADING_TAGS and len(one) < 2, after)]
    return None

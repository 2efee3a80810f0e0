"""The card around a price that has no neighbours, as on the last page of a list."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import islice, takewhile

from extractor.dom.document import Document, Node
from extractor.dom.text import HEADING_TAGS, marks_of
from extractor.dom.urls import same_site
from extractor.records.addresses import agreement, is_product_address, slug_of
from extractor.records.cards import Card
from extractor.records.labels import columns_of, is_row, table_of
from extractor.records.shapes import Run
from extractor.records.survey import Survey, links_of, shows_price, wording_of
from extractor.values.money import Price
from extractor.values.price_roles import PRICE_MARK, is_starting_price

MAX_NODES = 150
MAX_SIBLINGS = 6
MAX_LETTERS_BESIDE = 5

_LETTER = re.compile(r"[^\W\d_]")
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
            if card is None or (node in survey.pictured and card not in survey.pictured) or _wraps_link(node, card):
                card = node
    return _siblings_around(top, is_frame) if card is None else [card]


def _wraps_link(node: Node, card: Node) -> bool:
    """Where one link holds the picture, name and price, the stock and the rating often stand beside it."""
    return card.tag == "a" and card.getparent() is node and links_of([node]) == links_of([card])


def is_lone_product(card: Card, document: Document) -> bool:
    """Whether a single card is a product in a list, and not a teaser, a banner or a wrapper of several things."""
    values, node = card.record.values, card.record.nodes[0]
    if next(node.iter("time"), None) is not None:
        return False
    if _is_labelled_row(node):
        return True
    amounts = {price.amount for price in card.prices if not price.label and not price.in_prose}
    is_one_entry = is_later_page(document.url) and (len(amounts) <= 2 or len(set(links_of(card.record.nodes))) == 1)
    if len(amounts) > 1 and not is_one_entry:
        return False
    url = values.get("url", "")
    if not same_site(url, document.url) or url.partition("#")[0] == document.url.partition("#")[0]:
        return False
    leaves_list = is_product_address(url) and not is_product_address(document.url)
    if leaves_list or is_later_page(document.url) or _PRODUCT_MARK.search(marks_of(node)):
        return True
    is_slogan = bool(card.prices) and all(map(_is_slogan, card.prices))
    return (node.tag in ("li", "tr", "article") or "image" in values) and not is_slogan


def _is_slogan(price: Price) -> bool:
    """Whether an amount is part of a phrase, as in "$10 shopping coupon", and nothing calls it a price."""
    is_called = price.label or is_starting_price(price.wording) or PRICE_MARK.search(marks_of(price.node))
    return not is_called and len(_LETTER.findall(price.wording)) > MAX_LETTERS_BESIDE


def _is_labelled_row(node: Node) -> bool:
    table = table_of(node) if is_row(node) else None
    fields = set() if table is None else {column.field for column in columns_of(table)}
    return "price" in fields and not fields.isdisjoint(("name", "description"))


def _siblings_around(node: Node, is_frame: Callable[[Node], bool]) -> Run | None:
    """A record with no wrapper: from the heading before `node` to the pager after it, or all around a linked name."""

    def is_part(one: Node) -> bool:
        return not is_frame(one) and len(set(links_of([one]))) < 2

    before = [*takewhile(is_part, islice(node.itersiblings(preceding=True), MAX_SIBLINGS))]
    after = [*takewhile(is_part, islice(node.itersiblings(), MAX_SIBLINGS))]
    heading = next((place for place, one in enumerate(before) if one.tag in HEADING_TAGS), None)
    if heading is not None:
        rest = takewhile(lambda one: one.tag not in HEADING_TAGS and len(one) < 2, after)
        return [*before[heading::-1], node, *rest]
    names = [one for one in (*before, *after) if _is_linked_name(one) and not shows_price(one)]
    if len(names) != 1:
        return None

    def stays(one: Node) -> bool:
        return set(links_of([one])) <= set(links_of(names))

    run = [*reversed([*takewhile(stays, before)]), node, *takewhile(stays, after)]
    return run if names[0] in run else None


def _is_linked_name(node: Node) -> bool:
    links = set(links_of([node]))
    texts = (wording_of([link]) for link in node.iter("a"))
    return len(links) == 1 and any(agreement(text, slug_of(min(links))) > 0.5 for text in texts)

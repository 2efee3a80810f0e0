"""The card around a price that has no neighbours, as on the last page of a list."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice, takewhile

from extractor.dom.document import Node
from extractor.dom.tables import is_row
from extractor.dom.text import HEADING_TAGS
from extractor.dom.tree import is_larger
from extractor.records.labels import column_field
from extractor.records.links import agreement, links_of, slug_of
from extractor.records.shapes import Run
from extractor.records.survey import Survey, shows_price, wording_of

MAX_NODES = 150
MAX_SIBLINGS = 6


def run_around(spot: Node, survey: Survey, is_container: Callable[[Node], bool]) -> Run | None:
    """The smallest part around `spot` with a link and wording, and its image. `is_container` tells what is too much."""
    card, top = None, spot
    for node in (spot, *spot.iterancestors()):
        if is_container(node) or is_larger(node, MAX_NODES):
            break
        top = node
        if is_labelled_row(node, survey):
            return [node]
        if links_of([node]) and wording_of([node]):
            if node.tag in ("li", "tr", "article"):
                return [node]
            if card is None or (node in survey.with_image and card not in survey.with_image) or _wraps_link(node, card):
                card = node
    return _siblings_around(top, is_container) if card is None else [card]


def _wraps_link(node: Node, card: Node) -> bool:
    """Where one link holds the image, name and price, the stock and the rating often stand beside it."""
    return card.tag == "a" and card.getparent() is node and links_of([node]) == links_of([card])


def is_labelled_row(node: Node, survey: Survey) -> bool:
    """Whether it is a row under headings that call one cell a name and one a price."""
    fields = {column_field(heading) for heading, _ in survey.tables.cells_of(node)} if is_row(node) else set()
    return "price" in fields and not fields.isdisjoint(("name", "description"))


def _siblings_around(node: Node, is_container: Callable[[Node], bool]) -> Run | None:
    """A record with no wrapper: from the heading before `node` to the pager after it, or all around a linked name."""

    def is_part(one: Node) -> bool:
        return not is_container(one) and len(set(links_of([one]))) < 2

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

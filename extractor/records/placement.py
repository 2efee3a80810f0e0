"""Where on the page a group of records stands: in the main content, or beside it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from extractor.dom import regions
from extractor.dom.document import Document, Node
from extractor.dom.looks import NO_TEXT_TAGS
from extractor.dom.text import HEADING_TAGS, has_mark, is_hidden, mark_pattern, marks_of, text_of
from extractor.dom.tree import holds, is_inside, is_larger, lineage
from extractor.locales.listings import STRIP_HEADINGS
from extractor.records.shapes import kind_of
from extractor.records.survey import shows_price
from extractor.values.phrases import Phrases, tokens_of

# How much a group counts in each place. The weak places can hold a main grid when nothing else does.
MAIN, PROMOTED, SIDE, HIDDEN, CAROUSEL, STRIP, EXCLUDED = 1.0, 0.2, 0.12, 0.1, 0.02, 0.005, 0.0
# What is called a filter is beside the list, unless it has images: then it is the list that gets filtered.
_FILTER = 0.5
MAX_LINES_BETWEEN = 3
MAX_HEADING = 80
MAX_HEADING_SIZE = 24
HEADING_LEVELS = 6

_HEADINGS = Phrases(STRIP_HEADINGS)
_WEIGHTS = (
    (regions.MENU | regions.MINI_CART | regions.DROPDOWN, EXCLUDED),
    (regions.RELATED, STRIP),
    (regions.CAROUSEL | regions.ASIDE | regions.HEADER, CAROUSEL),
    (regions.MARGIN | regions.TRIM | regions.POPUP, SIDE),
    (regions.PROMOTED, PROMOTED),
    (regions.FILTERS, _FILTER),
)
_NOTICE = mark_pattern("banner", "promo", "newsletter", "cta")
_SORTING = re.compile(r"(?<![a-z])sort(?:er|ing|ierung|[-_]?(?:by|order))?(?![a-z])|order_?by", re.I)
_SECOND_PAGE = re.compile(r"[?&/](?:page|p|seite)[=/]2(?!\d)")


class Placement:
    """Weighs the place of an element, and remembers each ancestor."""

    def __init__(self, document: Document, prices: Sequence[Node] = ()) -> None:
        """`prices` are the elements that show one."""
        self._document = document
        self._spots = prices
        self.title = next(iter(regions.titles_of(document)), None)
        self.page = regions.content_of(document)
        self._weights: dict[Node, float] = {}
        self._headings: dict[Node, Node | None] = {}

    def weight(self, first: Node) -> float:
        """The weight of a group of records that starts with the element `first`."""
        weight = self.weight_inside(first.getparent())
        if weight == _FILTER:
            weight = SIDE if not holds(first, "img") else MAIN
        if weight:
            weight = min([weight, *map(heading_weight, self.headings_over(first))])
        return min(weight, HIDDEN) if is_hidden(first, self._document) else weight

    def heading_over(self, first: Node) -> Node | None:
        """The nearest heading over `first`, unless that is the page's own title."""
        return next(self.headings_over(first), None)

    def headings_over(self, first: Node) -> Iterator[Node]:
        """Those of the sections that `first` is in, innermost first."""
        for node in lineage(first, HEADING_LEVELS):
            if node in self.page:
                break
            if (heading := self._heading_before(node)) is not None:
                yield heading

    def _heading_before(self, start: Node) -> Node | None:
        """The heading among the earlier siblings, past short lines and past rows of the same kind."""
        if start in self._headings:
            return self._headings[start]
        passed, heading, kind, lines = [start], None, kind_of(start), 0
        for sibling in start.itersiblings(preceding=True):
            if sibling.tag in NO_TEXT_TAGS or is_hidden(sibling, self._document):
                continue
            if sibling in self.page or (heading := as_heading(sibling)) is not None:
                break
            if kind_of(sibling) == kind and own_weight(sibling) == MAIN:
                if sibling in self._headings:
                    heading = self._headings[sibling]
                    break
                passed.append(sibling)
            elif (
                (lines := lines + 1) > MAX_LINES_BETWEEN or is_larger(sibling, MAX_HEADING_SIZE) or shows_price(sibling)
            ):
                break
        self._headings.update(dict.fromkeys(passed, heading))
        return heading

    def weight_inside(self, node: Node | None) -> float:
        """What the regions around it leave to an element's children, whatever heading they are under."""
        if node is None or node in self.page:
            return MAIN
        if node not in self._weights:
            outer, own = self.weight_inside(node.getparent()), own_weight(node)
            self._weights[node] = own if own < outer and not self._wraps_list(node) else outer
        return self._weights[node]

    def _wraps_list(self, node: Node) -> bool:
        """Whether an element has most prices and the list's buttons, and so is the content under any name."""
        return self._prices_inside[node] * 2 > len(self._prices) > 1 and has_list_buttons(node)

    @cached_property
    def _prices(self) -> list[Node]:
        """A sample of the prices, without a menu's "Gifts under $20"."""
        sample = self._spots[:: max(1, len(self._spots) // 48)]
        return [node for node in sample if not is_inside(node, "nav", "footer")]

    @cached_property
    def _prices_inside(self) -> Counter[Node]:
        return Counter(node for price in self._prices for node in price.iterancestors())


def own_weight(node: Node) -> float:
    """The weight that an element's region and label give to all inside it."""
    region = regions.region_of(node) | regions.RELATED * (_HEADINGS.within(node.get("aria-label", "")) == "aside")
    return EXCLUDED if node.tag == "footer" else next((weight for mask, weight in _WEIGHTS if region & mask), MAIN)


def heading_weight(heading: Node) -> float:
    return {"aside": STRIP, "promoted": PROMOTED}.get(_HEADINGS.within(text_of(heading)) or "", MAIN)


def are_twin_headings(one: Node, other: Node) -> bool:
    """Whether two headings open sections of one list: they look alike, and so do their places."""
    mine, theirs = lineage(one, 3), lineage(other, 3)
    return list(map(kind_of, mine)) == list(map(kind_of, theirs)) and mine[-1] is theirs[-1]


def as_heading(node: Node) -> Node | None:
    """`node`, or the element inside it, if it is a short heading and little else."""
    if is_larger(node, MAX_HEADING_SIZE) or holds(node, "img", "select", "input"):
        return None
    heading = next(node.iter(*HEADING_TAGS), None)
    if heading is None:
        return node if _reads_as_heading(node) and not shows_price(node) else None
    if shows_price(node) or not 0 < len(text_of(node)) <= 2 * MAX_HEADING:
        return None
    # A strip that scripts have yet to fill, or a list of links, heads nothing after it.
    is_closed = len(node.findall(".//a")) > 2 or node.tag in ("section", "aside") or own_weight(node) < MAIN
    is_closed = is_closed or has_mark(node, _NOTICE)
    return None if is_closed and heading is not node else heading


def _reads_as_heading(node: Node) -> bool:
    """Whether a line with no heading's tag is called a title, or has the words of a strip's heading."""
    marks = marks_of(node)
    is_called = re.search(" (?:title|heading|headline) ", marks) is not None
    if node.tag in ("button", "label") or node.find(".//a") is not None or (is_larger(node, 2) and not is_called):
        return False
    if not 0 < len(text := text_of(node)) <= MAX_HEADING or re.search(r"\d|:.", text):
        return False
    # "Recommended" alone is more often the order of the main grid.
    return is_called or (len(tokens_of(text)) > 1 and "sort" not in marks and _HEADINGS.within(text) == "aside")


def sort_button(part: Node) -> Node | None:
    """The first button inside `part` that sets the order of a list."""
    for node in part.iter("select", "button"):
        before = node.getprevious()
        label = before.text if before is not None and before.tag == "label" else None
        names = (label, *map(node.get, ("name", "id", "class", "aria-label")))
        if _SORTING.search(" ".join(name[:200] for name in names if name)):
            return node
    return None


def has_list_buttons(part: Node) -> bool:
    """Whether `part` holds what only the page's own list has."""
    return sort_button(part) is not None or any(_SECOND_PAGE.search(a.get("href", "")) for a in part.iter("a"))

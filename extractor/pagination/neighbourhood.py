"""Where a button stands in relation to the page's main list, and so what it would extend."""

from __future__ import annotations

from enum import Enum, auto
from functools import cached_property
from itertools import takewhile

from extractor.dom.document import Document, Node
from extractor.dom.text import HEADING_TAGS, is_hidden
from extractor.dom.tree import holds, lineage, with_ancestors
from extractor.extractors.result import Reading
from extractor.locales import navigation as words
from extractor.pagination import marks
from extractor.pagination.labels import Label, label_of, short_text

_MAX_BETWEEN = 400
_A_CAPTION = 60
"""Letters. "You have seen 24 of 120 products" may stand between a list and its button; a description may not."""


class Stand(Enum):
    BELOW_LIST = auto()
    ABOVE_LIST = auto()
    APART = auto()  # below the list, but with other content between
    ASIDE = auto()  # in a card, or with filters, reviews or recommendations
    NO_LIST = auto()


class Neighbourhood:
    """Finds the main list only when asked, because most pages have no button to ask about."""

    def __init__(self, document: Document, reading: Reading | None) -> None:
        self._document, self._is_index = document, reading is not None and reading.kind == "index"
        self._read = [node for record in reading.records for node in record.nodes] if reading else []

    def stand_of(self, button: Node) -> Stand:
        if not self._records:
            near = takewhile(lambda node: not holds(node, "h1"), lineage(button, 5))
            return Stand.ASIDE if any(map(_is_aside, near)) else Stand.NO_LIST
        own = takewhile(lambda node: node not in self._around_list, lineage(button))
        if any(node in self._records or _is_aside(node) for node in own) or self._list_is_aside:
            return Stand.ASIDE
        elements, place = self._order
        if place[button] < place[self._last]:
            return Stand.ABOVE_LIST
        start = place[self._last] + sum(1 for _ in self._last.iter())
        between = elements[max(start, place[button] - _MAX_BETWEEN) : place[button]]
        return _judge_gap([node for node in between if not is_hidden(node, self._document)])

    @cached_property
    def _records(self) -> set[Node]:
        if self._read:
            return set(self._read)
        from extractor.records.groups import find_record_groups, find_text_groups

        groups = (find_text_groups if self._is_index else find_record_groups)(self._document)
        return {node for record in groups[0] for node in record} if groups else set()

    @cached_property
    def _around_list(self) -> dict[Node, None]:
        return with_ancestors(parent for node in self._records if (parent := node.getparent()) is not None)

    @cached_property
    def _order(self) -> tuple[list[Node], dict[Node, int]]:
        elements = list(self._document.root.iter())
        return elements, {node: place for place, node in enumerate(elements)}

    @cached_property
    def _last(self) -> Node:
        return max(self._records, key=self._order[1].__getitem__)

    @cached_property
    def _list_is_aside(self) -> bool:
        """On a page that has no list of its own, the longest run of records may be its reviews or its filters."""
        from extractor.records import read_listing

        for node in () if self._read else lineage(self._last, 4):
            if node.tag in ("body", "main") or holds(node, "h1"):
                break
            heading = next(node.itersiblings(*HEADING_TAGS, preceding=True), None)
            if _is_aside(node) or (heading is not None and _is_aside_heading(heading)):
                return not read_listing(self._document).records
        return False


def _judge_gap(between: list[Node]) -> Stand:
    if any(_is_aside_heading(node) or node.get("type") in ("checkbox", "radio") for node in between):
        return Stand.ASIDE
    prose = [node for node in between if node.tag != "button" and label_of(short_text(node)) is Label.NONE]
    texts = [text for node in prose for text in (node.text, node.tail) if text]
    has_heading = any(node.tag in HEADING_TAGS for node in between)
    gap = "".join(text[:200] for text in texts)
    is_far = sum(map(str.isalpha, gap)) > (_A_CAPTION if any(map(str.isdigit, gap)) else _A_CAPTION // 3)
    options = sum(node.tag == "li" and sum(map(str.isalpha, short_text(node))) > 2 for node in between)
    return Stand.APART if has_heading or is_far or options > 2 else Stand.BELOW_LIST


def _is_aside(node: Node) -> bool:
    own = marks.marks_of(node)
    return not own & marks.PAGER and bool(own & marks.ASIDE or node.tag in ("aside", "fieldset"))


def _is_aside_heading(node: Node) -> bool:
    is_heading = node.tag in HEADING_TAGS and node.tag != "h1"
    return is_heading and any(stem in short_text(node).lower() for stem in words.ASIDE_HEADINGS)

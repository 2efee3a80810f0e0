"""What a page tells of how far its list reaches: the pages that its pager names, or that the list is empty."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import islice

from extractor.dom.document import Document, Node
from extractor.dom.regions import BOILERPLATE, RELATED, TRIM, content_of, region_of
from extractor.dom.text import has_mark, join, lines_of, mark_pattern, outline_of
from extractor.dom.tree import lineage
from extractor.locales import totals as words
from extractor.locales.matching import says
from extractor.pagination.labels import Label, usable_href
from extractor.pagination.pagers import Pager, position_near
from extractor.pagination.survey import Survey

_KEPT_PAGES = 4
_MAX_NOTICE = 200
_WORD = re.compile(r"[^\W_]+")
_CART = mark_pattern("cart", "drawer")
_EMPTY_MARK = mark_pattern(
    "no ?(?:search )?(?:results?|products?|items?|posts?|jobs?|matches)",
    "(?:collection|category|search|results?|products?|list|grid) empty",
    "empty (?:state|collection|category|results?|list)",
)


@dataclass(frozen=True, slots=True)
class Extent:
    number: int | None = None
    """This page's, where the pager shows it."""
    last: int | None = None
    """The highest that the pager names."""
    later: list[str] = field(default_factory=list)
    """The URLs of the pages that follow this one, as far as the pager links them without a gap."""


def extent_of(found: Survey, pager: Pager | None) -> Extent:
    if pager is None:
        onward = (link.node for link in found.links.labelled if link.label in (Label.NEXT, Label.NEXT_PAGE))
        position = next(filter(None, map(position_near, islice(onward, 2))), None)
        return Extent(*position) if position and position[0] <= position[1] else Extent()
    later: list[str] = []
    while len(later) < _KEPT_PAGES and (number := pager.row.after(pager.current + len(later))):
        if (url := found.target(usable_href(number.node))) is None:
            break
        later.append(url)
    return Extent(pager.row.current, pager.row.numbers[-1].value, later)


def empty_notice(document: Document) -> str | None:
    """The line in which a page says that its list is empty or has ended. An error message is no such line."""
    notice = None
    for line in lines_of([piece for piece in outline_of(document).pieces if not piece.hidden]):
        text, node = join(line), line[0].node
        if len(text) > _MAX_NOTICE or not _is_content(node, document):
            continue
        if says(text, words.TROUBLE):
            return None
        is_named = any(has_mark(one, _EMPTY_MARK) for one in lineage(node, 3))
        if notice is None and (is_named or _says_empty(text)) and not says(text, words.OTHER_LISTS):
            notice = text
    return notice


def _says_empty(text: str) -> bool:
    tokens = _WORD.findall(text.lower())
    for place, token in enumerate(tokens):
        after = tokens[place + 1 : place + 5]
        if token == "0" and not words.RESULTS.isdisjoint(after[:2]):
            return True
        if token in words.NONE and not (words.RESULTS.isdisjoint(after) and words.FOUND.isdisjoint(after)):
            return True
    return says(text, words.EMPTY)


def _is_content(node: Node, document: Document) -> bool:
    around = (one for one in lineage(node) if one not in content_of(document))
    return not any(one.tag in ("a", "button") or _is_aside(one) for one in around)


def _is_aside(node: Node) -> bool:
    """The heading of a list often has its count, and "header" in its name."""
    return bool(region_of(node) & (BOILERPLATE | RELATED)) or bool(region_of(node) & TRIM and has_mark(node, _CART))

"""What stands just above a control, and so what the control would extend."""

from __future__ import annotations

from collections import Counter
from enum import Enum, auto
from itertools import islice

from extractor.reading.document import Node
from extractor.reading.paging import marks
from extractor.reading.paging.labels import short_text
from extractor.reading.words import navigation as words

_LEVELS = 6
_MAX_NODES = 400
_PROSE = 120
_HEADINGS = ("h2", "h3", "h4", "h5", "legend")


class Above(Enum):
    LIST = auto()
    ASIDE = auto()  # filters, reviews, recommendations, a card
    TEXT = auto()
    NOTHING = auto()


def what_is_above(control: Node) -> Above:
    """Climb from the control to the first level at which something of substance comes before it."""
    for node in islice((control, *control.iterancestors()), _LEVELS):
        if node.tag in ("body", "html", "main"):
            break
        if marks.marks_of(node) & marks.ASIDE:
            return Above.ASIDE
        before = list(islice(node.itersiblings(preceding=True), 60))
        if (found := _judge_siblings(before)) is not Above.NOTHING:
            return Above.ASIDE if _is_introduced_as_aside(node, before) else found
    return Above.NOTHING


def _judge_siblings(before: list[Node]) -> Above:
    """`before` is nearest first."""
    for block in before[:4]:
        if block.tag in ("script", "style", "header", "nav") or marks.marks_of(block) & marks.PAGER:
            continue
        if _are_records([node for node in before if node.tag == block.tag]):
            return Above.LIST
        inner = list(islice(block.iter(), _MAX_NODES))
        if any(_are_records(list(islice(node, 12))) for node in inner if len(node) > 1):
            return Above.ASIDE if _is_aside(block) else Above.LIST
        if any(node.get("type") in ("checkbox", "radio") for node in inner) or _is_aside(block):
            return Above.ASIDE
        if sum(node.tag == "li" for node in inner) > 1 or block.tag == "li":
            return Above.TEXT
        if sum(len((node.text or "").strip()) for node in inner) > _PROSE:
            return Above.TEXT
    return Above.NOTHING


def _is_aside(block: Node) -> bool:
    first = next(islice(block.iter(), 1, 2), None)
    return bool(marks.marks_of(block) & marks.ASIDE) or (first is not None and _is_aside_heading(first))


def _are_records(nodes: list[Node]) -> bool:
    """Several alike, each with more in it than the one line of a filter or a menu."""
    shapes = Counter((node.tag, node[0].tag) for node in nodes[:12] if len(node) and _is_rich(node))
    return bool(shapes) and max(shapes.values()) >= 2


def _is_rich(node: Node) -> bool:
    if node.tag in ("p", "label", "script", "select", "svg"):
        return False
    inner = list(islice(node.iter(), 40))
    texts = [text for one in inner for text in (one.text, one.tail) if text and any(map(str.isalnum, text[:200]))]
    if any(one.tag == "img" for one in inner):
        return bool(texts)
    is_option = any(one.get("type") in ("checkbox", "radio") for one in inner) and len(texts) <= 2
    is_counted = len(texts) == 2 and texts[1].strip("() \n\t").isdigit()
    return len(texts) >= 2 and not is_option and not is_counted


def _is_introduced_as_aside(node: Node, before: list[Node]) -> bool:
    heading = next((one for one in before if one.tag in ("h1", *_HEADINGS)), None)
    parent = node.getparent()
    is_marked = parent is not None and parent.tag not in ("body", "main") and marks.marks_of(parent) & marks.ASIDE
    has_title = parent is not None and next(parent.iter("h1"), None) is not None
    return bool(is_marked and not has_title) or (heading is not None and _is_aside_heading(heading))


def _is_aside_heading(node: Node) -> bool:
    return node.tag in _HEADINGS and any(stem in short_text(node).lower() for stem in words.ASIDE_HEADINGS)

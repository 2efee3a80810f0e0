"""The lists inside one item, for fields that hold several values."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from extractor.dom.document import Document, Node
from extractor.dom.lines import Line
from extractor.dom.pairs import MAX_LABEL
from extractor.dom.text import HEADING_TAGS, outline_of, text_of
from extractor.dom.tree import common_ancestor, lineage
from extractor.slots.values import LABEL_FILLER, Value

_MAX_MEMBERS = 80
_MAX_LINES_BETWEEN = 8
"""From a heading to its list. Switches and notes stand there."""


def lists_in(lines: Sequence[Line], document: Document, path_of: Callable[[Node], int]) -> Iterator[tuple[int, Value]]:
    """Each list with its path, under the heading that leads to it. One that subheadings divide is still one list."""
    members: defaultdict[tuple[int, int], dict[Node, None]] = defaultdict(dict)
    headings: dict[tuple[int, int], Line | None] = {}
    above: list[tuple[int, Line]] = []
    for index, line in enumerate(lines):
        member = next((node for node in lineage(line.node, 5) if node.tag == "li"), None)
        if member is not None and member.find(".//li") is None:
            path = path_of(member)
            key = next((key for key in reversed(headings) if key[0] == path and _leads(headings[key], above)), None)
            if key is None:
                headings[key := (path, index)] = _heading_for(index, above)
            members[key][member] = None
        elif line.is_heading:
            above = [*(pair for pair in above if _rank(pair[1]) < _rank(line)), (index, line)]
    for key, nodes in members.items():
        if 1 < len(nodes) <= _MAX_MEMBERS:
            first, *_, last = nodes
            texts, heading = tuple(text_of(node, document) for node in nodes), headings[key]
            hint = heading.text.strip(LABEL_FILLER) if heading and len(heading.text) <= MAX_LABEL else ""
            position = outline_of(document).span(first).start
            yield key[0], Value(" ".join(texts), common_ancestor(first, last), position, hint=hint, members=texts)


def _heading_for(index: int, above: Sequence[tuple[int, Line]]) -> Line | None:
    """The highest of the headings just before a line, but not the page's own."""
    near = (line for start, line in above if index - start <= _MAX_LINES_BETWEEN and _rank(line) > "h1")
    return next((line for line in near if len(line.text) <= MAX_LABEL), None)


def _leads(heading: Line | None, above: Sequence[tuple[int, Line]]) -> bool:
    """Whether its section goes on."""
    return heading is None or any(line is heading for _, line in above)


def _rank(heading: Line) -> str:
    return next((str(node.tag) for node in lineage(heading.nodes[0], 3) if node.tag in HEADING_TAGS), "h6")

"""Finding where a page says something, however the one who asks has spelled it."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from extractor.dom.document import Document, Node
from extractor.dom.lines import Line
from extractor.dom.tree import common_ancestor

_LOOKALIKES = str.maketrans("’‘`´“”„–—−", "''''\"\"\"---")


class Span(NamedTuple):
    """A stretch of text."""

    start: int
    end: int

    def overlaps(self, other: Span) -> bool:
        return self.start < other.end and other.start < self.end


def locate(wanted: str, text: str, most: int = 50) -> list[Span]:
    """Where `wanted` stands in `text` as whole words, whatever its case, spacing and kind of quotes."""
    needle, letters = _squeezed(wanted), _squeezed(text)
    spans: list[Span] = []
    found = letters.find(needle) if needle else -1
    while found >= 0 and len(spans) < most:
        origins = _origins(text)
        span = Span(origins[found], origins[found + len(needle) - 1] + 1)
        if _is_edge(text, span.start) and _is_edge(text, span.end):
            spans.append(span)
        found = letters.find(needle, found + len(needle))
    return spans


@dataclass
class Passage:
    """The lines of one record or block, as one text in which each place leads back to its element."""

    document: Document
    nodes: list[Node]
    lines: list[Line]

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @cached_property
    def spans(self) -> list[Span]:
        """Where each line stands in `text`."""
        starts = accumulate((len(line.text) + 1 for line in self.lines), initial=0)
        return [Span(start, start + len(line.text)) for start, line in zip(starts, self.lines, strict=False)]

    def at(self, span: Span) -> str:
        """The text of a span, on one line."""
        return self.text[span.start : span.end].replace("\n", " ")

    def index(self, position: int) -> int:
        """The number of the line that holds a position."""
        return bisect_right(self.spans, position, key=lambda span: span.start) - 1

    def line(self, span: Span) -> Line:
        """The line in which a span starts."""
        return self.lines[self.index(span.start)]

    def caption(self, span: Span) -> str:
        """What the page calls the line: its label, its column or its class."""
        index = self.index(span.start)
        label = self.lines[index - 1].text if index and self.lines[index - 1].is_label else ""
        return f"{label} {self.lines[index].hint}".strip()

    def node(self, span: Span) -> Node:
        """The smallest element that holds a span."""
        return common_ancestor(self._node_at(span.start), self._node_at(span.end - 1))

    def _node_at(self, position: int) -> Node:
        index = self.index(position)
        return self.lines[index].node_at(position - self.spans[index].start)


@lru_cache(maxsize=64)
def _squeezed(text: str) -> str:
    """`text` in one case and without spaces."""
    letters = "".join(text.translate(_LOOKALIKES).split())
    return letters.lower() if letters.isascii() else "".join(map(_plain, letters))


@lru_cache(maxsize=64)
def _origins(text: str) -> list[int]:
    """For each character of the squeezed text, the position that it came from."""
    letters = enumerate(text.translate(_LOOKALIKES))
    return [position for position, letter in letters if not letter.isspace() for _ in _plain(letter)]


@lru_cache(maxsize=4096)
def _plain(letter: str) -> str:
    return unicodedata.normalize("NFKD", letter.casefold())


def _is_edge(text: str, position: int) -> bool:
    """Whether a value can start or end here: not inside a word or a number."""
    if position in (0, len(text)):
        return True
    pair = text[position - 1 : position + 1]
    nearby = text[max(position - 2, 0) : position + 1], text[position - 1 : position + 2]
    if pair.isdigit() or any(re.fullmatch(r"\d[.,]\d", three) for three in nearby):
        return False
    # Scripts without case, such as Chinese and Thai, often have no spaces between words either.
    return not all(letter.lower() != letter.upper() for letter in pair)

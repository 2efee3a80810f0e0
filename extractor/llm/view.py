"""A part of a page as short lines of visible text: what the model is shown, and where its answers are looked for."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple

from extractor.dom.document import Document, Node
from extractor.llm.lines import Line, common_ancestor
from extractor.llm.question import estimate_tokens

_MAX_MATCHES = 50
_LOOKALIKES = str.maketrans("’‘`´“”„–—−", "''''\"\"\"---")
_NOT_SPACE = re.compile(r"\S")


class Span(NamedTuple):
    """A stretch of a view's text."""

    start: int
    end: int

    def overlaps(self, other: Span) -> bool:
        return self.start < other.end and other.start < self.end


@dataclass
class View:
    """The lines of one record, or of a page's main block."""

    document: Document
    nodes: list[Node]
    lines: list[Line]

    @cached_property
    def text(self) -> str:
        """The page's own words, without the hints that the model is also shown."""
        return "\n".join(line.text for line in self.lines)

    @cached_property
    def shown(self) -> str:
        """The text for the prompt."""
        return "".join(line.shown for line in self.lines).strip()

    @cached_property
    def tokens(self) -> int:
        return estimate_tokens(self.shown)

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

    def find(self, copied: str) -> list[Span]:
        """Where the text stands as whole words, whatever its case, spacing and kind of quotes."""
        return list(islice(self._matches(_squeeze(copied)[0]), _MAX_MATCHES))

    def parts(self, tokens: int) -> list[View]:
        """The view in runs of lines of at most about `tokens` each. A label stays with its value."""
        parts: list[list[Line]] = [[]]
        used = 0
        for line in (part for whole in self.lines for part in _split(whole, tokens)):
            size = estimate_tokens(line.shown)
            if parts[-1] and used + size > tokens and not (parts[-1][-1].is_label and used <= tokens):
                parts.append([])
                used = 0
            parts[-1].append(line)
            used += size
        return [View(self.document, self.nodes, lines) for lines in parts]

    @cached_property
    def _squeezed(self) -> tuple[str, list[int]]:
        return _squeeze(self.text)

    def _matches(self, wanted: str) -> Iterator[Span]:
        text, positions = self._squeezed
        found = text.find(wanted) if wanted else -1
        while found >= 0:
            span = Span(positions[found], positions[found + len(wanted) - 1] + 1)
            if self._is_edge(span.start) and self._is_edge(span.end):
                yield span
            found = text.find(wanted, found + len(wanted))

    def _is_edge(self, position: int) -> bool:
        """Whether a value can start or end here: not inside a word or a number."""
        if position in (0, len(self.text)):
            return True
        before, after = self.text[position - 1], self.text[position]
        nearby = self.text[max(position - 2, 0) : position + 1], self.text[position - 1 : position + 2]
        if any(re.fullmatch(r"\d[.,]\d", three) for three in nearby) or (before + after).isdigit():
            return False
        # Scripts without case, such as Chinese and Thai, often have no spaces between words either.
        return not all(letter.lower() != letter.upper() for letter in (before, after))

    def _node_at(self, position: int) -> Node:
        index = self.index(position)
        return self.lines[index].node_at(position - self.spans[index].start)


def _squeeze(text: str) -> tuple[str, list[int]]:
    """`text` in one case and without spaces, and the position that each of its characters came from."""
    letters, positions = [], []
    for found in _NOT_SPACE.finditer(text.translate(_LOOKALIKES)):
        letter = found[0].lower() if found[0].isascii() else unicodedata.normalize("NFKD", found[0].casefold())
        letters.append(letter)
        positions += [found.start()] * len(letter)
    return "".join(letters), positions


def _split(line: Line, tokens: int) -> Sequence[Line]:
    """A line that is too long for one question, cut at spaces."""
    size = estimate_tokens(line.text)
    if size <= tokens:
        return [line]
    width = max(len(line.text) * tokens // size, 1)
    parts, start = [], 0
    while start < len(line.text):
        end = start + width
        if end < len(line.text) and (space := line.text.rfind(" ", start + 1, end)) > 0:
            end = space
        parts.append(replace(line, text=line.text[start:end].strip(), starts=(0,), nodes=(line.node_at(start),)))
        start = end
    return [part for part in parts if part.text]

"""A part of a page as the model is shown it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

from extractor.dom.lines import Line
from extractor.dom.locate import Passage, Span
from extractor.dom.text import Piece
from extractor.dom.tree import lineage
from extractor.llm.question import estimate_tokens
from extractor.rules.html.places import step_of


class View(Passage):
    """The lines of one record, or of a page's main block."""

    @cached_property
    def shown(self) -> str:
        """The text for the prompt: the page's own words, with hints at what they are."""
        return "".join(map(as_shown, self.lines)).strip()

    @cached_property
    def tokens(self) -> int:
        return estimate_tokens(self.shown)

    @cached_property
    def places(self) -> tuple[str, ...]:
        """For each line, a name for its place in the record that is the same in the list's other records."""
        places, seen = [], Counter[str]()
        for line, span in zip(self.lines, self.spans, strict=True):
            path = map(step_of, takewhile(lambda node: node not in self.nodes, lineage(line.node, 4)))
            place = f"{'<'.join(path)} {self.caption(span)} {line.text if line.is_label else ''}"
            seen[place] += 1
            places.append(f"{place} {seen[place]}")
        return tuple(places)

    def place(self, span: Span) -> str:
        return self.places[self.index(span.start)]

    def whole_line(self, span: Span) -> Span:
        """All of the line in which a span starts."""
        return self.spans[self.index(span.start)]

    def parts(self, tokens: int) -> list[View]:
        """The view in runs of lines of at most about `tokens` each. A label stays with its value."""
        parts: list[list[Line]] = [[]]
        used = 0
        for line in (part for whole in self.lines for part in _split(whole, tokens)):
            size = estimate_tokens(as_shown(line))
            if parts[-1] and used + size > tokens and not (parts[-1][-1].is_label and used <= tokens):
                parts.append([])
                used = 0
            parts[-1].append(line)
            used += size
        return [View(self.document, self.nodes, lines) for lines in parts]


def as_shown(line: Line) -> str:
    """A label shares a line with what follows."""
    if line.is_label:
        return line.text.rstrip(":： ") + ": "
    return f"{line.hint}: {line.text}\n" if line.hint else f"{'# ' * line.is_heading}{line.text}\n"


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
        text = line.text[start:end].strip()
        parts.append(replace(line, text=text, pieces=[Piece(text, line.node_at(start))]))
        start = end
    return [part for part in parts if part.text]

"""A page as a row of text pieces, so that "near the title" and "after this label" are simple questions."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import lru_cache

from lxml import etree

from extractor.reading import text
from extractor.reading.document import Document, Node

_SILENT = text.NO_TEXT_TAGS | {"title", "select", "textarea"}
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORDS = re.compile(r"[a-z]+")
_CHOICE_MARK = re.compile(
    r"-(?:swatch(?:es)?|variants?|variations?|options?|sizes|size-(?:select|pick|list|item|butt|box|chip)[a-z]*)-"
)


@dataclass(slots=True)
class Piece:
    """A run of text and the element that it stands in."""

    node: Node
    text: str
    hidden: bool


@dataclass(slots=True)
class Outline:
    """Hidden text is kept and flagged: a closed tab still holds the article number, though never the price."""

    pieces: list[Piece] = field(default_factory=list)
    spans: dict[Node, range] = field(default_factory=dict)
    """The positions of the pieces inside each element, in document order."""

    def span(self, node: Node) -> range:
        """The positions of an element's pieces; for one that was not entered, those of its nearest ancestor."""
        step: Node | None = node
        while step is not None and step not in self.spans:
            step = step.getparent()
        return range(0) if step is None else self.spans[step]


def shown_text(document: Document) -> list[text.Piece]:
    """All the text that the page shows."""
    return text.pieces_of([document.root], document)


def outline_of(document: Document) -> Outline:
    """Walk the page once."""
    outline = Outline()
    pieces, spans = outline.pieces, outline.spans
    shown = {piece.node for piece in document.memo(shown_text)}
    starts: list[int] = []
    empty = range(0)
    walk = etree.iterwalk(document.root, events=("start", "end"))
    for event, node in walk:
        if event == "start":
            starts.append(len(pieces))
            spans[node] = empty
            if node.tag in _SILENT:
                walk.skip_subtree()
            elif (words := node.text) and not words.isspace() and (words := text.fold(words)):
                pieces.append(Piece(node, words, node not in shown))
        else:
            spans[node] = range(starts.pop(), len(pieces))
            if (words := node.tail) and not words.isspace() and (parent := node.getparent()) is not None:
                pieces.append(Piece(parent, text.fold(words), parent not in shown))
    return outline


def marks(node: Node) -> str:
    """The words of an element's class, id and test names, as in `-product-title-`, for matching whole words."""
    return _marks(node.get("class"), node.get("id"), node.get("data-testid"))


def has_mark(node: Node, pattern: re.Pattern[str]) -> bool:
    """Whether the element's names hold one of the words of a `mark_pattern`."""
    return bool(pattern.search(marks(node)))


def is_choice(node: Node) -> bool:
    """Whether an element is, or holds, the choices of size or colour."""
    return has_mark(node, _CHOICE_MARK) or "size" in node.get("class", "").split()


def mark_pattern(*words: str) -> re.Pattern[str]:
    """A pattern that finds any of `words` in `marks`."""
    return re.compile(f"-(?:{'|'.join(words)})-")


def lineage(node: Node, levels: int) -> list[Node]:
    """An element and its nearest ancestors, `levels` in all at most."""
    found = [node]
    while len(found) < levels and (parent := found[-1].getparent()) is not None:
        found.append(parent)
    return found


@lru_cache(maxsize=8192)
def _marks(*values: str | None) -> str:
    names = " ".join(value[:400] for value in values if value)
    return f"-{'-'.join(_WORDS.findall(_CAMEL.sub(' ', names).lower()))}-"

"""A page as a row of text pieces, so that "near the title" and "after this label" are simple questions."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import lru_cache

from lxml import etree

from extractor.reading.document import Document, Node
from extractor.reading.styles import styles_of
from extractor.reading.text import NO_TEXT_TAGS, fold, look_of

_SILENT = NO_TEXT_TAGS | {"title", "select", "textarea"}
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORDS = re.compile(r"[a-z]+")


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
    hidden: set[Node] = field(default_factory=set)

    def span(self, node: Node) -> range:
        """The positions of an element's pieces; for one that was not entered, those of its nearest ancestor."""
        step: Node | None = node
        while step is not None and step not in self.spans:
            step = step.getparent()
        return range(0) if step is None else self.spans[step]


def outline_of(document: Document) -> Outline:
    """Walk the page once."""
    outline = Outline()
    pieces, spans, hidden = outline.pieces, outline.spans, outline.hidden
    styles = styles_of(document)
    starts: list[int] = []
    concealer: Node | None = None
    walk = etree.iterwalk(document.root, events=("start", "end"))
    for event, node in walk:
        owner: Node | None = node
        if event == "start":
            starts.append(len(pieces))
            spans[node] = range(0)
            if node.tag in _SILENT:
                walk.skip_subtree()
                continue
            if concealer is None and look_of(node, styles)[0]:
                concealer = node
            if concealer is not None:
                hidden.add(node)
            text = node.text
        else:
            spans[node] = range(starts.pop(), len(pieces))
            concealer = None if node is concealer else concealer
            text, owner = node.tail, None
        if text and not text.isspace():
            owner = node.getparent() if owner is None else owner
            if (text := fold(text)) and owner is not None:
                pieces.append(Piece(owner, text, concealer is not None))
    return outline


def marks(node: Node) -> str:
    """The words of an element's class, id and test names, as in `-product-title-`, for matching whole words."""
    return _marks(f"{node.get('class', '')} {node.get('id', '')} {node.get('data-testid', '')}")


def has_mark(node: Node, pattern: re.Pattern[str]) -> bool:
    """Whether the element's names hold one of the words of a `mark_pattern`."""
    return bool(pattern.search(marks(node)))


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
def _marks(names: str) -> str:
    return f"-{'-'.join(_WORDS.findall(_CAMEL.sub(' ', names[:400]).lower()))}-"

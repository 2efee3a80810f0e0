"""A page as a row of text pieces, so that "near the title" and "after this label" are simple questions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from lxml import etree

from extractor.dom import text
from extractor.dom.document import Document, Node
from extractor.dom.styles import styles_of

MENU_LINKS = 20

_Look = tuple[bool, bool, bool]
"""Hidden, struck through, and for screen readers only."""
_PLAIN: _Look = (False, False, False)
_NOWHERE = range(0)
_LINK_COUNT = etree.XPath("count(descendant::a)")
_AMOUNT = re.compile(r"[$€£¥₩₽円元원]|\d[.,]\d\d|\d\d ?[^\W\d]{2,4}\b|\d{3}")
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
    shown: list[text.Piece] = field(default_factory=list)
    """The visible text, as the readers of values take it."""

    def span(self, node: Node) -> range:
        """The positions of an element's pieces; for one that was not entered, those of its nearest ancestor."""
        step: Node | None = node
        while step is not None and step not in self.spans:
            step = step.getparent()
        return range(0) if step is None else self.spans[step]


def outline_of(document: Document) -> Outline:
    """Walk the page once. Large menus, which are most of many a page, are not entered."""
    outline, styles, menus = Outline(), styles_of(document), _menus(document.root)
    pieces, spans, shown = outline.pieces, outline.spans, outline.shown
    new_line = space = False

    def add(words: str, node: Node, look: _Look) -> None:
        nonlocal new_line, space
        if words.isspace():
            space = space or not look[0]
        elif folded := text.fold(words):
            pieces.append(Piece(node, folded, look[0]))
            if not look[0]:
                shown.append(text.Piece(" " + words if space else words, node, new_line, look[1], look[2]))
                new_line = space = False

    stack: list[tuple[Node, Iterator[Node], int, _Look, bool]] = []
    parent, children, start, look, is_block = document.root, iter(document.root), 0, _PLAIN, True
    spans[parent] = range(0)
    while True:
        for node in children:
            tag, words, first = node.tag, node.text, len(pieces)
            if tag not in _SILENT and node not in menus and (words or len(node)):
                own = look if look[0] else text.look_of(node, styles)
                own = own if look is _PLAIN else (own[0], look[1] or own[1], look[2] or own[2])
                stack.append((parent, children, start, look, is_block))
                parent, children, start, look = node, iter(node), first, _PLAIN if own == _PLAIN else own
                is_block = tag in text.BLOCK_TAGS and not own[0]
                new_line = new_line or is_block
                spans[node] = _NOWHERE
                if words:
                    add(words, node, look)
                break
            spans[node] = range(first, first)
            new_line = new_line or (tag in text.BLOCK_TAGS and not look[0] and not text.look_of(node, styles)[0])
            if tail := node.tail:
                add(tail, parent, look)
        else:
            spans[parent], tail, new_line = range(start, len(pieces)), parent.tail, new_line or is_block
            if not stack:
                return outline
            parent, children, start, look, is_block = stack.pop()
            if tail:
                add(tail, parent, look)


def _menus(root: Node) -> set[Node]:
    """The outermost lists of many short links that hold no title and hardly a price."""
    found: set[Node] = set()
    inner: set[Node] = set()
    for node in root.iter("nav", "ul"):
        if node in inner:
            continue
        inner.update(node.iter("nav", "ul"))
        links = int(_LINK_COUNT(node))
        if links >= MENU_LINKS and next(node.iter("h1"), None) is None:
            words = etree.tostring(node, method="text", encoding="unicode", with_tail=False).split()
            if len(words) < 6 * links and 10 * len(_AMOUNT.findall(" ".join(words))) < links:
                found.add(node)
    return found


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

"""The text that a visitor sees in an element, piece by piece."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from extractor.dom.document import Document, Node
from extractor.dom.styles import styles_of
from extractor.dom.text import BLOCK_TAGS, fold, is_struck, look_of

SEAM = "\0"
"""Stands where two pieces touch. A Document holds no such character."""

_NEVER_TEXT = frozenset({"script", "style", "template", "noscript"})
_BETWEEN_DIGITS = re.compile(r"(?<=\d)\0(?=\d)")


class Piece(NamedTuple):
    """One text node: the text of `node`, or the text after it. `gap` says that a block began or ended before it."""

    node: Node
    is_tail: bool
    gap: bool = False

    @property
    def text(self) -> str:
        return (self.node.tail if self.is_tail else self.node.text) or ""

    @property
    def owner(self) -> Node:
        parent = self.node.getparent() if self.is_tail else None
        return self.node if parent is None else parent


class Sight:
    """What is hidden and what is struck through on one page, each element judged once."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._styles = styles_of(document)
        self._looks: dict[Node, tuple[bool, bool, bool]] = {}
        self._texts: dict[tuple[Node, bool], str] = {}

    def _look(self, node: Node) -> tuple[bool, bool, bool]:
        if (look := self._looks.get(node)) is None:
            look = self._looks[node] = look_of(node, self._styles)
        return look

    def hides(self, node: Node) -> bool:
        return self._look(node)[0]

    def is_hidden(self, node: Node, scope: Node) -> bool:
        """Only what hides a part of the record counts: a page may hide all of itself until a script runs."""
        return any(map(self.hides, up_to(node, scope)))

    def is_struck(self, node: Node) -> bool:
        """Whether the element's first digit, or else the element itself, is struck through."""
        digits = (piece.owner for piece in self.pieces(node) if any(map(str.isdigit, piece.text)))
        return self.strikes(next(digits, node))

    def strikes(self, node: Node) -> bool:
        return is_struck(node, self._document)

    def pieces(self, root: Node, *, hidden: bool = False) -> Iterator[Piece]:
        """The text nodes under `root` in order; those in hidden elements only if `hidden`."""
        gap = False
        stack = [(root, False)]
        while stack:
            node, is_tail = stack.pop()
            if not is_tail and node is not root:
                stack.append((node, True))
                if not isinstance(node.tag, str) or (node.tag in _NEVER_TEXT if hidden else self.hides(node)):
                    continue
            gap = gap or node.tag in BLOCK_TAGS
            if node.tail if is_tail else node.text:
                yield Piece(node, is_tail, gap)
                gap = False
            if not is_tail:
                stack.extend((child, False) for child in reversed(node))

    def shown(self, root: Node, *, hidden: bool = False) -> list[Piece]:
        """The pieces that make an element's text. Those for screen readers count only where there are no others."""
        pieces = list(self.pieces(root, hidden=hidden))
        spoken = {inner for node in root.iterdescendants() if self._look(node)[2] for inner in node.iter()}
        if not spoken:
            return pieces
        seen = [piece for piece in pieces if piece.owner not in spoken]
        return seen if any(piece.text.strip() for piece in seen) else pieces

    def text(self, node: Node, *, hidden: bool = False, numeric: bool = False) -> str:
        if not len(node):
            return "" if node.tag in _NEVER_TEXT else fold(node.text or "")
        if (node, hidden) not in self._texts:
            pieces = self.shown(node, hidden=hidden)
            self._texts[node, hidden] = "".join((" " if piece.gap else SEAM) + piece.text for piece in pieces)
        return joined(self._texts[node, hidden], numeric)


def joined(text: str, numeric: bool) -> str:
    """Pieces as one folded text. Where a number is wanted, `68<sup>50</sup>` must not become 6850."""
    if numeric:
        text = _BETWEEN_DIGITS.sub(" ", text)
    return fold(text.replace(SEAM, ""))


def up_to(node: Node, scope: Node) -> Iterator[Node]:
    """`node` and its ancestors below `scope`."""
    current: Node | None = node
    while current is not None and current is not scope:
        yield current
        current = current.getparent()


def classes_of(node: Node) -> list[str]:
    return (node.get("class") or "").split()

"""Names for the places of a record, the same in all records of a template: "a/h2.title", "td[3]", "a@href"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from extractor.dom.document import Document, Node
from extractor.dom.text import Piece, is_struck, pieces_of
from extractor.rules.html.finding import Hit

STRUCK = " (struck)"

_DIGITS = re.compile(r"\d+")
_CLASS_OR_POSITION = re.compile(r"[.\[][^/]*")
_REPEATED_TAGS = frozenset({"li", "option", "a", "img", "source", "tr", "dt", "dd", "path"})
_MAX_POSITION = 16
_MAX_STEPS = 24
_VALUELESS_ATTRIBUTES = frozenset(
    {"class", "style", "id", "width", "height", "loading", "decoding", "fetchpriority", "sizes", "tabindex", "rel"}
    # The browser's marks, which a page has when it is rendered and lacks when it is not.
    | {"data-extractor-hidden", "data-extractor-struck"}
)


class Places:
    """The places of one record."""

    def __init__(self, nodes: Sequence[Node], document: Document) -> None:
        self._nodes = nodes
        self._document = document
        self._names: dict[Node, str] = {}
        for index, root in enumerate(nodes):
            self._name_all(root, f"+{index}" if index else ".")

    def texts(self) -> Iterator[tuple[str, Piece]]:
        """Each visible piece of text, with its place."""
        return ((self._of_text(piece), piece) for root in self._nodes for piece in pieces_of([root], self._document))

    def attributes(self) -> Iterator[str]:
        """The places of attributes that might hold a value."""
        for node, name in self._names.items():
            yield from (f"{name}@{key}" for key in map(str, node.attrib) if key not in _VALUELESS_ATTRIBUTES)

    def of_hit(self, hit: Hit) -> list[str]:
        """The places of the text that a path found."""
        if hit.attribute:
            return []
        pieces = [hit.piece] if hit.piece else pieces_of([hit.node], self._document)
        return list(map(self._of_text, pieces))

    def _of_text(self, piece: Piece) -> str:
        struck = any(map(str.isdigit, piece.text)) and is_struck(piece.node, self._document)
        return self._names.get(piece.node, "?") + (STRUCK if struck else "")

    def _name_all(self, root: Node, name: str) -> None:
        self._names[root] = name
        stack = [root]
        while stack:
            parent = stack.pop()
            prefix = self._names[parent]
            seen: dict[str, int] = {}
            for child in parent:
                step = step_of(child)
                seen[step] = position = seen.get(step, 0) + 1
                if position > 1 and step == child.tag and step not in _REPEATED_TAGS:
                    step += f"[{min(position, _MAX_POSITION)}]"
                too_deep = prefix.count("/") >= _MAX_STEPS
                self._names[child] = prefix if too_deep else step if prefix == "." else f"{prefix}/{step}"
                stack.append(child)


def step_of(node: Node) -> str:
    """An element's tag and classes, with the numbers in them masked."""
    return ".".join([str(node.tag), *sorted({_DIGITS.sub("#", name) for name in classes_of(node)})])


def bare(place: str) -> str:
    """A place without its classes and positions."""
    return _CLASS_OR_POSITION.sub("", place)


def classes_of(node: Node) -> list[str]:
    return (node.get("class") or "").split()

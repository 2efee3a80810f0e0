"""Names for the places of a record, the same in all records of a template: "a/h2.title", "td[3]", "a@href"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from extractor.dom.document import Document, Node
from extractor.rules.html.finding import Hit
from extractor.rules.html.visible import Piece, Sight, classes_of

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
        self._sight = document.memo(Sight)
        self._names: dict[Node, str] = {}
        for index, root in enumerate(nodes):
            self._name_all(root, f"+{index}" if index else ".")

    def texts(self) -> Iterator[tuple[str, Piece]]:
        """Each visible piece of text, with its place."""
        for root in self._nodes:
            for piece in self._sight.pieces(root):
                if not piece.text.isspace():
                    yield self._of_text(piece.owner, piece.text), piece

    def attributes(self) -> Iterator[str]:
        """The places of attributes that might hold a value."""
        for node, name in self._names.items():
            yield from (f"{name}@{key}" for key in map(str, node.attrib) if key not in _VALUELESS_ATTRIBUTES)

    def of_hit(self, hit: Hit) -> list[str]:
        """The places of the text that a path found."""
        if hit.attribute:
            return []
        pieces = [hit.piece] if hit.piece else self._sight.pieces(hit.node)
        return [self._of_text(piece.owner, piece.text) for piece in pieces if not piece.text.isspace()]

    def _of_text(self, owner: Node, text: str) -> str:
        struck = any(map(str.isdigit, text)) and self._sight.strikes(owner)
        return self._names.get(owner, "?") + (STRUCK if struck else "")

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

"""A record as a teacher gave it, and the texts in it that might hold its values."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from itertools import accumulate
from typing import Any

from pydantic import AnyUrl

from extractor.dom.document import Document, Node
from extractor.dom.text import Outline, fold, is_hidden, walk
from extractor.dom.tree import is_larger, lineage
from extractor.extractors.result import Evidence
from extractor.rules.html.finding import Hit, text_in
from extractor.rules.html.paths import is_name

EXAMPLES = "examples"
"""The reader named in an example that a user wrote."""

SLOT = "slot"

_MAX_AROUND = 40
_MAX_ATTRIBUTE = 5000


@dataclass(eq=False)
class Sample:
    """`values` has None for a field known to be absent, and no entry for one that the teacher said nothing about."""

    document: Document
    nodes: list[Node]
    values: dict[str, Any]
    evidence: dict[str, Evidence] = field(default_factory=dict)
    focus: list[Node] = field(default_factory=list)
    """On a detail page, the item's own part, if the teacher named it."""

    @property
    def is_page(self) -> bool:
        return self.nodes[0].getparent() is None

    def hits(self, longest: int, *, shortest: int = 1, numeric: bool = False) -> Iterator[Hit]:
        """The attributes, text nodes and elements whose text is of about these lengths."""
        yield from (hit for hit in self._small_hits if shortest <= len(hit.text) <= longest)
        for node, size in self._sizes.items():
            if shortest <= size * 2 and size <= longest * 4:
                text = text_in(node, self.document, hidden=self.hides(node), numeric=numeric)
                if shortest <= len(text) <= longest:
                    yield Hit(node, text)

    def around(self, name: str) -> Sample:
        """The part in which to look for a field's value. Evidence from a slot names its element beyond doubt."""
        evidence = self.evidence.get(name)
        if evidence is None or evidence.source != SLOT or evidence.node is None or not self.is_page:
            return self
        small = [node for node in lineage(evidence.node, 3)[1:] if not is_larger(node, _MAX_AROUND)]
        return Sample(self.document, [(small or [evidence.node])[-1]], {})

    def hides(self, node: Node) -> bool:
        root = next((above for above in lineage(node) if above in self.nodes), self.nodes[0])
        return is_hidden(node, self.document, root)

    @cached_property
    def _outlines(self) -> list[Outline]:
        return [walk([root], self.document, hidden=True) for root in self.nodes]

    @cached_property
    def _small_hits(self) -> list[Hit]:
        hits = []
        for root, outline in zip(self.nodes, self._outlines, strict=True):
            hits += [Hit(piece.node, piece.text, piece=piece) for piece in outline.pieces if len(piece.node)]
            for node in root.iter("*"):
                named = [(str(name), str(value)) for name, value in node.items() if is_name(str(name))]
                hits += [Hit(node, fold(value), name) for name, value in named if len(value) < _MAX_ATTRIBUTE]
        return hits

    @cached_property
    def _sizes(self) -> dict[Node, int]:
        """The length of each element's text, to spare building the text of every large block. Inner ones come first."""
        sizes: dict[Node, int] = {}
        for outline in self._outlines:
            ends = list(accumulate((len(piece.text) for piece in outline.pieces), initial=0))
            inner_first = reversed(outline.spans.items())
            spans = sorted(inner_first, key=lambda found: found[1].start)
            sizes |= {node: ends[span.stop] - ends[span.start] for node, span in spans if span}
        return sizes


def plain_value(value: Any) -> Any:
    """A teacher's value as the conversions give it."""
    if isinstance(value, list | tuple):
        return [plain_value(member) for member in value if member is not None] or None
    if isinstance(value, dict):
        return {key: plain_value(member) for key, member in value.items() if member is not None} or None
    return value.value if isinstance(value, Enum) else str(value) if isinstance(value, AnyUrl) else value

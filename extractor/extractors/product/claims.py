"""What one source says about a product, before the sources are weighed."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from extractor.dom.document import Node
from extractor.extractors.result import Evidence, Record


@dataclass(slots=True)
class Claim:
    """Values by field name. A claim about one variant also has the `url` and `ids` that can select it."""

    source: str
    values: dict[str, Any] = field(default_factory=dict)
    evidence: dict[str, Evidence] = field(default_factory=dict)
    url: str | None = None
    ids: set[str] = field(default_factory=set)

    def add(self, name: str, value: Any, raw: Any = None, node: Node | None = None) -> None:
        """Keep the first value that a field is given. None and empty text are no values."""
        if value not in (None, "") and name not in self.values:
            self.values[name] = value
            self.evidence[name] = Evidence(self.source, str(value if raw is None else raw), node)

    def fill_from(self, other: Claim, *names: str) -> None:
        """Take the fields that this claim lacks: those named, or all."""
        for name in names or other.values:
            if name in other.values and name not in self.values:
                self.values[name], self.evidence[name] = other.values[name], other.evidence[name]


def take_first(record: Record, name: str, *claims: Claim) -> None:
    """Give the record a field from the first claim that has it, unless it has it already."""
    for claim in claims:
        if name in claim.values and name not in record.values:
            record.values[name], record.evidence[name] = claim.values[name], claim.evidence[name]

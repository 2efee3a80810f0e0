"""How a data source's answers are read, in a form that a task can store."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from extractor.api.sources import Fragments
from extractor.rules import RuleSet


@dataclass(frozen=True, slots=True)
class Decoder:
    """JSON rules, or the frame for HTML fragments. `url` is the page whose links the answers continue."""

    url: str
    rules: RuleSet | None = None
    fragments: Fragments | None = None

    def to_json(self) -> dict[str, Any]:
        fragments = self.fragments and asdict(self.fragments)
        return {"url": self.url, "rules": self.rules and self.rules.to_json(), "fragments": fragments}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Decoder:
        rules = RuleSet.from_json(data["rules"]) if data["rules"] else None
        return cls(data["url"], rules, Fragments(**data["fragments"]) if data["fragments"] else None)

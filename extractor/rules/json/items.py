"""Rules that read one item, with all its fields, from the data behind its own page."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from pydantic import BaseModel

from extractor.extractors.result import Reading, Record
from extractor.locales.json_keys import COUNT_KEYS
from extractor.rules.drift import Drift, quoted
from extractor.rules.json.applying import JsonReader, page_for
from extractor.rules.json.checks import is_named
from extractor.rules.json.gathering import FIELDS, Gathering, learn_gathering
from extractor.rules.json.learning import explain_fields
from extractor.rules.json.matching import Pair
from extractor.rules.json.paths import EACH, leaves, path_of
from extractor.rules.ruleset import RuleSet
from extractor.schemas import FieldSpec, describe
from extractor.schemas.fields import derived_fields

_DIGITS = re.compile(r"\d+")
_FEW = 10
"""Pages say how many are left only below some such number, which the examples cannot show."""


@dataclass(frozen=True, slots=True)
class ItemRules:
    fields: RuleSet
    gathered: dict[str, Gathering]
    shape: frozenset[str]
    """All that the examples' data held. Anything else may be a value that the page would show."""

    def read(self, data: Any, url: str, schema: type[BaseModel]) -> Reading:
        """Raises Drift rather than guess."""
        if new := set(_shape_of(data, self.gathered)) - self.shape:
            raise Drift(f"the data has {quoted(min(new))}, which no example had")
        page = page_for(url, self.fields.language)
        values = self.fields.memo(schema, lambda: JsonReader(self.fields, _plain_specs(schema))).read(data, page)
        for name, gathering in self.gathered.items():
            if (value := gathering.read(name, data, values, page)) is not None:
                values[name] = value
        return Reading("detail", [Record(values)], "rules")

    def to_json(self) -> dict[str, Any]:
        gathered = {name: asdict(one) for name, one in self.gathered.items()}
        return {"fields": self.fields.to_json(), "gathered": gathered, "shape": sorted(self.shape)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> ItemRules:
        gathered = {name: Gathering(**one) for name, one in data["gathered"].items()}
        return cls(RuleSet.from_json(data["fields"]), gathered, frozenset(data["shape"]))


def learn_item_rules(pairs: list[Pair], url: str, language: str, schema: type[BaseModel]) -> ItemRules | None:
    """From each page's data and the values that it showed. None unless every one of them is explained."""
    page, fields = page_for(url, language), RuleSet("json", "detail", ".", {}, language=language)
    gathered = {}
    for name in (spec.name for spec in derived_fields(schema) if spec.name in FIELDS):
        if any(name in row for _, row in pairs):
            if (gathering := learn_gathering(name, pairs, page)) is None:
                return None
            gathered[name] = gathering
    if not explain_fields(fields, pairs, [], _plain_specs(schema), page):
        return None
    return ItemRules(fields, gathered, frozenset(part for data, _ in pairs for part in _shape_of(data, gathered)))


def _plain_specs(schema: type[BaseModel]) -> Sequence[FieldSpec]:
    return [*describe(schema), *(spec for spec in derived_fields(schema) if spec.name not in FIELDS)]


def _shape_of(data: Any, gathered: dict[str, Gathering]) -> Iterator[str]:
    table = gathered.get("attributes")
    labels = f"{table.path}." if table and table.path and table.label is None else None
    for steps, value in leaves({name: part for name, part in data.items() if name != "url"}, members=20):
        if value in (None, "", 0):
            continue
        path = _DIGITS.sub("0", path_of([EACH if isinstance(step, int) else step for step in steps]))
        if labels and path.startswith(_DIGITS.sub("0", labels)):
            continue
        yield path
        if type(value) is int and value <= _FEW and EACH not in path and is_named(path, COUNT_KEYS):
            yield f"few at {path}" if value <= _FEW // 2 else f"some at {path}"
        if 1 in steps:
            yield f"several at {path}"

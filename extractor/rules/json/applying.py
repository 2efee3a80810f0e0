"""Applying JSON rules to an API's answer or to a page's embedded state."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from extractor.dom.document import Document
from extractor.errors import InputError
from extractor.extractors.result import Reading, Record
from extractor.rules.conversions import same
from extractor.rules.drift import Drift, quoted
from extractor.rules.format import Checks
from extractor.rules.html.checking import check_reduction
from extractor.rules.json.checks import KeyWatch, keys_outline
from extractor.rules.json.paths import has_wildcard, steps_of, values_at
from extractor.rules.json.reading import in_order, read_json_source, read_record
from extractor.rules.ruleset import RuleSet
from extractor.schemas import FieldSpec, describe


def json_records(rules: RuleSet, data: Any) -> list[Any]:
    """The raw records. Raises Drift if what should hold them is missing."""
    if rules.source != "json":
        raise InputError("these rules read HTML, not JSON")
    steps = steps_of(rules.records)
    names_members = has_wildcard(steps[-1:])
    holders = values_at(data, steps[:-1] if names_members else steps)
    if not holders and has_wildcard(steps[:-1]):
        outer = steps[: next(index for index, step in enumerate(steps) if has_wildcard([step]))]
        if values_at(data, outer) == [[]]:
            return []
    if not holders or not all(isinstance(holder, list | dict) for holder in holders):
        raise Drift(f"the data has no records at {rules.records}")
    if rules.kind == "detail":
        return holders[:1]
    return values_at(data, steps if names_members else [*steps, "*"])


def apply_json(rules: RuleSet, data: Any, base_url: str, schema: type[BaseModel]) -> Reading:
    """The records of parsed JSON. `base_url` is the page that would show them. Raises Drift rather than guess."""
    raws = json_records(rules, data)
    document = page_for(base_url, rules.language)
    reader = rules.memo(schema, lambda: JsonReader(rules, describe(schema)))
    skipped = rules.checks.skipped if rules.checks else []
    records = [Record(reader.read(raw, document)) for raw in raws if not skipped or keys_outline(raw) not in skipped]
    left_out = len(raws) - len(records)
    note = f"{left_out} of {len(raws)} entries of the list hold no item, as in the examples" if left_out else ""
    return Reading(rules.kind, records, "rules", note=note)


def page_for(url: str, language: str) -> Document:
    """An empty page, to resolve links and to read numbers by its language."""
    document = Document("", url)
    document.language = language
    return document


class JsonReader:
    """Reads and checks records by one rule set."""

    def __init__(self, rules: RuleSet, specs: Sequence[FieldSpec]) -> None:
        self._rules = rules
        self._specs = in_order(specs)
        self._watch = KeyWatch(rules.fields, specs)

    def read(self, raw: Any, document: Document) -> dict[str, Any]:
        checks = self._rules.checks
        if checks:
            self._watch.check(raw, checks.types)
        values = read_record(self._rules.fields, self._specs, raw, document)
        check_reduction(values, ())
        for spec in self._specs:
            if spec.name not in values and (spec.required or self._rules.always_had(spec.name)):
                raise Drift(f"a record has no {spec.name}: {quoted(raw)}")
        if not values:
            raise Drift(f"a record has no values: {quoted(raw)}")
        if checks:
            self._check_rivals(checks, raw, values, document)
        return values

    def _check_rivals(self, checks: Checks, raw: Any, values: dict[str, Any], document: Document) -> None:
        for spec in self._specs:
            for rival in checks.fields[spec.name].rivals if spec.name in checks.fields else ():
                ours, theirs = values.get(spec.name), read_json_source(rival, spec, raw, values, document)
                if not same(ours, theirs):
                    where = rival.template or rival.path
                    raise Drift(f"{spec.name} is {quoted(ours)} by the rules but {quoted(theirs)} by {where}")

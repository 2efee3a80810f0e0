"""Teaching by example: a user's values for a page, checked against it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from typing import Any, Literal

from pydantic import BaseModel

from extractor.dom.document import Document, Node
from extractor.dom.urls import without_tracking
from extractor.errors import InputError
from extractor.extractors.result import Evidence, Reading, Record
from extractor.rules.conversions import opinion, same
from extractor.rules.drift import quoted
from extractor.rules.learning.locating import records_of
from extractor.rules.learning.samples import EXAMPLES, Sample
from extractor.rules.learning.ways import ways_to
from extractor.schemas import FieldSpec, describe
from extractor.values.conversions import NUMERIC, convert, fit


def lesson_from_values(
    document: Document,
    rows: Sequence[Mapping[str, Any]],
    schema: type[BaseModel],
    *,
    kind: Literal["listing", "detail"] | None = None,
) -> Reading:
    """An example for `learn` from some or all of a page's items, typed or written as the page shows them.

    None says that an item has no such value, and a field left out says nothing. One row is taken for a detail page
    unless it is one of several like records. Raises InputError that names every value which is not on the page.
    """
    if not rows:
        raise InputError(f"the example for {document.url} has no item")
    specs, page = describe(schema), Sample(document, [document.root], {})
    problems: list[str] = []
    records = [_record(row, specs, page, problems) for row in rows]
    if problems:
        raise InputError(f"in the example for {document.url}: " + "; ".join(problems))
    may_be_detail = len(rows) == 1 and kind != "listing"
    is_detail = may_be_detail and (kind == "detail" or _is_in_title(records[0], specs, page))
    cards = None if is_detail else records_of([record.values for record in records], specs, document)
    if cards is None and may_be_detail:
        return Reading("detail", records, EXAMPLES)
    if cards is None:
        raise InputError(f"in the example for {document.url}: the values of an item do not stand together in a record")
    for record, nodes in zip(records, cards, strict=True):
        record.nodes = nodes
    return Reading("listing", records, EXAMPLES)


def _record(row: Mapping[str, Any], specs: Sequence[FieldSpec], page: Sample, problems: list[str]) -> Record:
    values = _values(row, specs, page, problems)
    if not isinstance(row, Mapping):
        return Record({})
    if not values and not problems:
        problems.append("an item has no value")
    missing = (spec.name for spec in specs if spec.required and row.get(spec.name) in (None, ""))
    problems += [f"the required field {name} is missing" for name in missing]
    evidence = {name: Evidence("example", raw if isinstance(raw, str) else None) for name, raw in row.items()}
    return Record(values, evidence)


def _values(row: Any, specs: Sequence[FieldSpec], page: Sample, problems: list[str]) -> dict[str, Any]:
    if not isinstance(row, Mapping):
        problems.append(f"expected an object of field values, not {quoted(row)}")
        return {}
    by_name, values = {spec.name: spec for spec in specs}, {}
    for name, given in row.items():
        if (spec := by_name.get(name)) is None:
            problems.append(f"the schema has no field {quoted(name)}; its fields are {', '.join(by_name)}")
        elif given is not None and given != "" and given != []:
            members = given if spec.many and isinstance(given, list | tuple) else [given]
            typed = [_value(member, spec, page, problems) for member in members]
            values[name] = typed if spec.many else typed[0]
    return values


def _value(given: Any, spec: FieldSpec, page: Sample, problems: list[str]) -> Any:
    if spec.kind == "object":
        return _values(given, spec.fields, page, problems)
    raw = given if isinstance(given, str) else None
    readings = [value for value in _readings(given, spec, page.document) if value is not None]
    if not readings:
        wanted = f"one of {', '.join(map(str, spec.choices))}" if spec.kind == "enum" else f"of the type {spec.kind}"
        problems.append(f"{spec.name} {quoted(given)} is not {wanted}")
        return None
    for value in readings:
        is_unwritten = spec.kind in ("boolean", "currency") or value == without_tracking(page.document.url)
        if is_unwritten or ways_to(value, spec, page, raw) or _is_drawn(value, spec, page):
            return value
    problems.append(f"{spec.name} {quoted(given)} is not on the page")
    return None


def _readings(given: Any, spec: FieldSpec, document: Document) -> list[Any]:
    """What a user may mean: "1.299" is the page's way to write 1299, or a program's way to write 1.299."""
    given = given.value if isinstance(given, Enum) else given
    if isinstance(given, list | dict):
        return []
    if not isinstance(given, str):
        return [str(given) if spec.kind in ("text", "url") else fit(given, spec)]
    readings = [convert(given, spec, document)]
    if spec.kind in NUMERIC and given.replace(".", "", 1).isdecimal():
        readings.append(fit(Decimal(given), spec))
    if spec.kind in ("date", "datetime"):
        readings.insert(0, fit(_iso_date(given), spec))
    return readings


def _iso_date(text: str) -> date | None:
    try:
        return date.fromisoformat(text) if len(text) == len("2000-01-01") else datetime.fromisoformat(text)
    except ValueError:
        return None


def _is_drawn(value: Any, spec: FieldSpec, page: Sample) -> bool:
    """Whether a built-in reader sees the value where no text has it, as in a row of stars."""
    blocks: list[Node] = [node for node in page.nodes[0].iter("*") if node.get("class") and len(node) <= 10][:2000]
    return spec.kind != "money" and any(same(opinion(spec, [node], page.document), value) for node in blocks)


def _is_in_title(record: Record, specs: Sequence[FieldSpec], page: Sample) -> bool:
    """Whether the page's only main heading is one of the item's values."""
    headings = list(page.nodes[0].iter("h1"))
    if len(headings) != 1:
        return False
    heading = Sample(page.document, headings, {})
    texts = [(spec, record.values.get(spec.name)) for spec in specs if spec.kind == "text" and not spec.many]
    return any(way.source.pattern is None for spec, value in texts if value for way in ways_to(value, spec, heading))

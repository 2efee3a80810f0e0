"""A model's answer about one record, checked: each value has its own place in that record's text, or is dropped."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from extractor.dom.locate import Span
from extractor.dom.text import words_of
from extractor.extractors.result import Evidence, Record
from extractor.llm.locating import Found, find_value, numbers_in
from extractor.llm.view import View, as_shown
from extractor.rules.drift import quoted
from extractor.schemas import FieldSpec
from extractor.schemas.fields import key_field
from extractor.slots import links
from extractor.values.conversions import NUMERIC
from extractor.values.currency import currency_of

_ABSENT = frozenset({"", "n/a", "na", "none", "null", "unknown", "not specified", "not available", "not given", "-"})
_MAX_MEMBERS = 500
# Dates and text go first, so that a number is not taken from the middle of one.
_ORDER = {"date": 0, "datetime": 0, "text": 1, "money": 3, "number": 4, "integer": 4}
_DATE_PARTS = frozenset({"year", "month", "day"})
_BOUNDS = frozenset({"min", "max", "from", "to", "low", "high", "start", "end"})


@dataclass
class Traced:
    """`found` holds the fields with a single value; `other` the lists and objects. `problems` are for the model."""

    view: View
    found: dict[str, Found] = field(default_factory=dict)
    other: dict[str, tuple[Any, Evidence]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    dropped: int = 0
    """How many values the model gave that are not on the page."""
    lacks_a_value: bool = False
    """A field has none though it must, or though the text names it."""
    in_parts: bool = False
    """Put together from several questions, so that its spans are not those of `view`."""
    unread: int = 0
    """How many parts of a long view the model was not shown."""

    def has(self, name: str) -> bool:
        return name in self.found or name in self.other

    @property
    def size(self) -> int:
        return len(self.found) + len(self.other)


def trace(answer: dict[str, Any], fields: Sequence[FieldSpec], view: View) -> Traced:
    """Keep what can be found in the view."""
    traced = Traced(view)
    tracer = _Tracer(traced)
    asked = [spec for spec in fields if links.is_asked(spec)]
    for spec in sorted(asked, key=lambda spec: (_ORDER.get(spec.kind, 2), not spec.required)):
        given = answer.get(spec.key, answer.get(spec.name))
        if spec.many or spec.kind == "object":
            if (value := tracer.compound(given, spec)) is not None:
                traced.other[spec.name] = value, Evidence("page")
        elif found := tracer.single(given, spec):
            traced.found[spec.name] = found
    if traced.size:
        missing = [spec for spec in asked if not traced.has(spec.name)]
        traced.problems += (omissions := list(filter(None, map(tracer.overlooked, missing))))
        traced.lacks_a_value = bool(omissions)
    return traced


def to_record(traced: Traced, fields: Sequence[FieldSpec], *, is_detail: bool) -> Record:
    """The traced values, with the links, pictures and currency that code finds by itself."""
    view = traced.view
    pairs = {name: (found.value, Evidence("page", found.raw, found.node)) for name, found in traced.found.items()}
    pairs |= traced.other
    key = key_field(fields)
    title = traced.found[key.name].node if key and key.name in traced.found else None
    for spec in fields:
        if urls := links.own_urls(spec, title, view, is_detail=is_detail):
            pairs[spec.name] = urls
        elif spec.kind == "currency" and (currency := _currency(list(traced.found.values()), view)):
            pairs[spec.name] = currency
    names = [spec.name for spec in fields if spec.name in pairs]
    return Record({name: pairs[name][0] for name in names}, {name: pairs[name][1] for name in names}, view.nodes)


def _currency(found: Sequence[Found], view: View) -> tuple[str, Evidence] | None:
    for price in (one.price for one in found if one.price):
        if code := currency_of(price.symbol, view.document):
            return code, Evidence("page", price.raw, price.node)
    return None


class _Tracer:
    """Hands out the places of one record, so that no two values come from the same words."""

    def __init__(self, traced: Traced) -> None:
        self._traced = traced
        self._view = traced.view
        self._taken: list[tuple[FieldSpec, Found]] = []

    def single(self, given: Any, spec: FieldSpec, after: int = 0) -> Found | None:
        """`after` is where the list that the value belongs to has got to."""
        copied = _copied(given)
        if copied.lower() in _ABSENT or (given is False and not find_value(copied, spec, self._view)):
            return None
        if spec.kind == "text" and words_of(copied) == words_of(spec.name):
            self._traced.problems.append(f"{spec.key}: {quoted(copied)} is the field's label, not its value")
            return None
        places = find_value(copied, spec, self._view)
        free = [found for found in places if self._is_free(found, spec)]
        if not free:
            fault = "belongs to another field" if places else f"is not in the text as a value of type {spec.kind}"
            self._traced.problems.append(f"{spec.key}: {quoted(copied)} {fault}")
            self._traced.dropped += 1
            return None
        best = max(free, key=lambda found: (found.span.start >= after, *self._merits(found, spec)))
        self._taken.append((spec, best))
        return best

    def compound(self, given: Any, spec: FieldSpec) -> Any:
        """A list or an object, member by member; None if nothing is left of it."""
        members = given[:_MAX_MEMBERS] if isinstance(given, list) else [given]
        values: list[Any] = []
        for member in members if spec.many else members[:1]:
            after = self._taken[-1][1].span.end if values else 0
            if spec.kind != "object":
                value = found.value if (found := self.single(member, spec, after)) else None
            else:
                value = self._object(member, spec, after)
            if value is not None:
                values.append(value)
        return (values if spec.many else values[0]) if values else None

    def overlooked(self, spec: FieldSpec) -> str | None:
        """A complaint about a gap where the field is required, or where a line with a number is named after it."""
        if spec.required:
            return f"{spec.key} is required"
        if spec.kind not in NUMERIC or spec.many:
            return None
        for span in numbers_in(self._view):
            if self._names(span, spec) and not any(span.overlaps(found.span) for _, found in self._taken):
                return f"{spec.key} has no value, but the text says {quoted(as_shown(self._view.line(span)).strip())}"
        return None

    def _object(self, given: Any, spec: FieldSpec, after: int) -> dict[str, Any] | None:
        if not isinstance(given, dict):
            return None
        values, first = {}, len(self._taken)
        for inner in filter(links.is_asked, spec.fields):
            member = given.get(inner.key, given.get(inner.name))
            if inner.many or inner.kind == "object":
                values[inner.name] = self.compound(member, inner)
            elif found := self.single(member, inner, after):
                values[inner.name] = found.value
        if currency := _currency([found for _, found in self._taken[first:]], self._view):
            values |= {inner.name: currency[0] for inner in spec.fields if inner.kind == "currency"}
        values = {name: value for name, value in values.items() if value is not None}
        whole = values and all(inner.name in values for inner in spec.fields if inner.required)
        return values if whole else None

    def _is_free(self, found: Found, spec: FieldSpec) -> bool:
        """A brand may stand inside a name, but a count of seats is never the day of a date."""
        words = set(words_of(spec.name))
        line = self._view.line(found.span)
        if line.is_label and spec.kind == "text" and not spec.required:
            return False
        for other, taken in self._taken:
            if not found.span.overlaps(taken.span) or spec.kind == "url":
                continue
            # One amount can be both ends of a range.
            is_range = other is not spec and words & _BOUNDS and set(words_of(other.name)) & _BOUNDS
            in_date = spec.kind in NUMERIC and other.kind in ("date", "datetime")
            if found.span == taken.span and not is_range:
                return False
            if in_date and not (words & _DATE_PARTS or self._names(found.span, spec)):
                return False
        return True

    def _merits(self, found: Found, spec: FieldSpec) -> tuple[bool, ...]:
        view, span = self._view, found.span
        alone = not any(span.overlaps(taken.span) for _, taken in self._taken)
        whole_line = view.whole_line(span) == span
        return alone, self._names(span, spec), whole_line, view.line(span).is_heading == spec.required

    def _names(self, span: Span, spec: FieldSpec) -> bool:
        """Whether the line, or what the page calls it, has every word of the field's name."""
        around = {word[:5] for word in words_of(f"{self._view.caption(span)} {self._view.line(span).text}")}
        return around >= {word[:5] for word in words_of(spec.key)}


def _copied(given: Any) -> str:
    """What the model wrote for a single value, as text."""
    if isinstance(given, list) and len(given) == 1:
        given = given[0]
    if isinstance(given, bool):
        return str(given).lower()
    return re.sub(r"\s+", " ", given).strip() if isinstance(given, str) else ""

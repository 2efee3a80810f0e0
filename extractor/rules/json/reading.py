"""Reading one field of a JSON record by its sources."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, cast
from urllib.parse import quote

from extractor.dom.document import Document
from extractor.dom.text import fold, text_of
from extractor.rules.conversions import CONVERSIONS, run
from extractor.rules.drift import Drift, quoted
from extractor.rules.format import Source
from extractor.rules.json.paths import PLACEHOLDER, has_wildcard, placeholders, steps_of, value_at, values_at
from extractor.schemas import FieldSpec
from extractor.values.conversions import NUMERIC, fit

_NOT_IN_SLUG = re.compile(r"[^a-z0-9]+")
_MILLISECONDS_FROM = 10**11


def _slug(text: str) -> str:
    return _NOT_IN_SLUG.sub("-", text.lower()).strip("-")


FILTERS: dict[str, Callable[[str], str]] = {
    "": str,
    "quote": lambda text: quote(text, safe="!*'()"),
    "lower": str.lower,
    "slug": _slug,
    "ascii_slug": lambda text: _slug(unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()),
}
"""What may follow a path in a template: "{title|slug}"."""


def read_record(
    fields: Mapping[str, Sequence[Source]], specs: Sequence[FieldSpec], record: Any, document: Document
) -> dict[str, Any]:
    """A record's values. `specs` must be `in_order`. Raises Drift for a value that cannot be converted."""
    values: dict[str, Any] = {}
    for spec in specs:
        for source in fields.get(spec.name, ()):
            if (value := read_json_source(source, spec, record, values, document)) is not None:
                values[spec.name] = value
                break
    return values


def in_order(specs: Sequence[FieldSpec]) -> list[FieldSpec]:
    """The price before the regular price that is compared with it, and the currency last."""
    return sorted(specs, key=lambda spec: (spec.kind == "currency", spec.name != "price"))


def read_json_source(source: Source, spec: FieldSpec, record: Any, known: Mapping[str, Any], document: Document) -> Any:
    """`known` holds the record's values so far."""
    if source.convert == "constant":
        has_price = spec.kind != "currency" or any(isinstance(value, Decimal) for value in known.values())
        return fit(source.value, spec) if has_price else None
    found = raw_values(source, record)
    if source.map is not None and not spec.many:
        return _mapped(source, spec, found)
    values = [value for raw in found if (value := _converted(source, spec, raw, document)) is not None]
    if source.above is not None:
        floor = known.get(source.above) if isinstance(source.above, str) else source.above
        values = [value for value in values if _is_number(floor) and _is_number(value) and value > floor]
    if spec.many or not values:
        return values or None
    return min(values) if len(values) > 1 and spec.kind in NUMERIC else values[0]


def raw_values(source: Source, record: Any) -> list[Any]:
    if source.template is not None:
        return [text] if (text := _filled(source.template, record)) is not None else []
    steps = steps_of(source.path)
    if has_wildcard(steps):
        return values_at(record, steps)
    return [] if (value := value_at(record, steps)) is None else [value]


def code_of(source: Source, found: Sequence[Any]) -> str:
    """The key under which a map knows these values. Of several variants, one in stock is enough."""
    if source.convert == "stock_count" and found and all(map(_is_count, found)):
        return "some" if any(float(value) > 0 for value in found) else "none"
    codes = [str(value).lower() if isinstance(value, bool) else str(value) for value in found]
    return "+".join(sorted(set(codes))) if codes else "null"


def _is_number(value: Any) -> bool:
    return type(value) in (int, float, Decimal)


def _is_count(value: Any) -> bool:
    return (_is_number(value) and abs(value) < 10**15) or (isinstance(value, str) and value.isdecimal())


def _mapped(source: Source, spec: FieldSpec, found: Sequence[Any]) -> Any:
    assert source.map is not None
    if (code := code_of(source, found)) not in source.map:
        raise Drift(f"{source.path} is {quoted(code)}, a code for {spec.name} that no example showed")
    return fit(source.map[code], spec)


def _filled(template: str, record: Any) -> str | None:
    values = {path: value_at(record, steps_of(path)) for path, _ in placeholders(template)}
    if any(type(value) not in (str, int, float) or value == "" for value in values.values()):
        return None
    return PLACEHOLDER.sub(lambda found: FILTERS[found[2]](str(values[found[1]])), template)


def _converted(source: Source, spec: FieldSpec, raw: Any, document: Document) -> Any:
    if source.convert == "object":
        return read_record(source.fields or {}, in_order(spec.fields), raw, document) or None
    if isinstance(raw, str) and not raw.strip():
        return None
    if source.map is not None:
        return _mapped(source, spec, [raw])
    value = None if isinstance(raw, dict | list) else _plain_value(source, spec, raw, document)
    if value is None:
        raise Drift(f"{spec.name} cannot be read from {quoted(raw)} at {source.template or source.path}")
    return value


def _plain_value(source: Source, spec: FieldSpec, raw: Any, document: Document) -> Any:
    if isinstance(raw, bool):
        return fit(raw, spec)
    if source.convert == "timestamp":
        return fit(_moment(raw), spec)
    if source.convert == "html":
        return fit(text_of(Document(f"<body>{raw}", document.url).root), spec)
    if source.convert == "decimal":
        value = fit(_scaled(_decimal(raw, document), source), spec)
    else:
        value = run(source, fold(str(raw)), spec, document)
    if source.digits is None or not isinstance(value, float | Decimal) or abs(float(value)) >= 1e15:
        return value
    return fit(Decimal(str(value)).quantize(Decimal(1).scaleb(-source.digits), ROUND_HALF_UP), spec)


def _decimal(raw: Any, document: Document) -> Decimal | None:
    if isinstance(raw, str):
        return cast(Decimal | None, CONVERSIONS["decimal"](raw.strip(), document))
    return Decimal(repr(round(raw, 9)) if isinstance(raw, float) else raw)


def _scaled(number: Decimal | None, source: Source) -> Decimal | None:
    if number is None or source.scale is None or not number.is_finite():
        return number
    # Cents are whole: a fraction means that the unit has changed.
    is_cents = source.scale <= 0.01
    return None if is_cents and number != number.to_integral_value() else number * Decimal(repr(source.scale))


def _moment(raw: Any) -> datetime | None:
    if not _is_count(raw) or not 10**8 < (count := float(raw)) < 10**13:
        return None
    return datetime.fromtimestamp(count / 1000 if count >= _MILLISECONDS_FROM else count, UTC)

"""Candidate sources for one field of a JSON record."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from extractor.dom.text import fold
from extractor.locales.json_keys import BADGE_KEYS, COUNT_KEYS, STOCK_BADGES, STOCK_KEYS
from extractor.rules.conversions import reader_for
from extractor.rules.format import Source
from extractor.rules.json.checks import is_named, words_of
from extractor.rules.json.matching import Pair
from extractor.rules.json.paths import Step, general, leaves, path_of
from extractor.rules.json.reading import FILTERS, code_of, raw_values
from extractor.rules.signals import stems
from extractor.schemas import FieldSpec
from extractor.values.conversions import NUMERIC

_SCALES = {"money": (0.01, 0.001, 0.0001, 0.00001, 0.000001), "number": (0.05, 0.1, 0.5, 0.01)}
_MAX_CODES = 12
_MAX_CODE_LENGTH = 60


def candidates(spec: FieldSpec, entry: Any, value: Any) -> Iterator[Source]:
    """Sources that may give `value` from `entry`, the plainest first."""
    found = [(steps, leaf) for steps, leaf in leaves(entry) if leaf is not None and leaf != ""]
    found.sort(key=lambda item: (not is_about(path_of(item[0]), spec), len(item[0])))
    for steps, leaf in found:
        for path in _forms(steps, spec):
            yield from (replace(source, path=path) for source in _conversions(spec, leaf))
    if spec.kind in ("text", "url") and not spec.many:
        for template in _templates(value, found, spec.kind == "url"):
            yield Source(convert="link" if spec.kind == "url" else "text", template=template)
    if spec.kind == "currency":
        yield Source(convert="constant", value=value)


def code_maps(spec: FieldSpec, pairs: Sequence[Pair], unexplained: Sequence[Pair]) -> list[Source]:
    """Tables from a key's codes to the field's values. A code that leaves the value open maps to null."""
    paths = dict.fromkeys(path for entry, _ in pairs for steps, _ in leaves(entry) for path in _forms(steps, spec))
    tables = []
    for path in paths:
        for convert in ("stock_count", "enum") if is_named(path, COUNT_KEYS) else ("enum",):
            source = Source(path, convert)
            if (table := _table(source, spec, pairs, unexplained)) is not None:
                tables.append(replace(source, map=table))
                break
    named = [source for source in tables if is_about(source.path, spec)]
    if reader_for(spec) == "availability":
        named += [_stock_badges(one) for one in tables if one not in named and is_named(one.path, BADGE_KEYS)]
    # A key with no telling name must explain everything, by codes that recur.
    values = {row.get(spec.name) for _, row in pairs}
    most = min(len(values) + (len(values) > 1), max(len(pairs) // 2, 1))
    return named + [source for source in tables if source not in named and _is_full(source, spec, pairs, most)]


def is_about(path: str, spec: FieldSpec) -> bool:
    """Whether a key is named like the field."""
    if reader_for(spec) == "availability":
        return is_named(path, STOCK_KEYS)
    return bool(stems(spec.name) & stems(words_of(path)))


def _stock_badges(source: Source) -> Source:
    """Of a card's labels, only those that speak of stock give a value."""
    table = source.map or {}
    return replace(source, map={code: value if is_named(code, STOCK_BADGES) else None for code, value in table.items()})


def _is_full(source: Source, spec: FieldSpec, pairs: Sequence[Pair], most: int) -> bool:
    table = source.map or {}
    codes = ((code_of(source, raw_values(source, entry)), row.get(spec.name)) for entry, row in pairs)
    return len(table) <= most and all(table[code] == value for code, value in codes)


def _table(
    source: Source, spec: FieldSpec, pairs: Sequence[Pair], unexplained: Sequence[Pair]
) -> dict[str, Any] | None:
    seen: dict[str, set[Any]] = {code_of(source, raw_values(source, entry)): set() for entry, _ in pairs}
    if len(seen) > _MAX_CODES or max(map(len, seen)) > _MAX_CODE_LENGTH:
        return None
    if source.convert == "stock_count" and not {"some", "none"} & set(seen):
        return None
    for entry, row in unexplained:
        seen[code_of(source, raw_values(source, entry))].add(row.get(spec.name))
    table = {code: next(iter(values)) if len(values) == 1 else None for code, values in seen.items()}
    is_varied = len({row.get(spec.name) for _, row in pairs}) > 1
    if source.convert == "stock_count" and table.get("some") is None and is_varied:
        # Perhaps numeric codes under a name that sounds like a count.
        codes = _table(replace(source, convert="enum"), spec, pairs, unexplained)
        if codes is not None and _is_full(replace(source, convert="enum", map=codes), spec, pairs, len(pairs) // 3):
            return None
    return table if any(value is not None for value in table.values()) else None


def _forms(steps: Sequence[Step], spec: FieldSpec) -> list[str]:
    """The path itself, and the path to all the members of its array (for a list, a lowest price, any stock)."""
    own = path_of(steps)
    wider = [path for path in [general(steps)] if path != own]
    if spec.many:
        return wider
    return [own, *wider] if spec.kind in ("money", "enum", "boolean") else [own]


def _conversions(spec: FieldSpec, leaf: Any) -> Iterator[Source]:
    is_text = isinstance(leaf, str)
    if isinstance(leaf, bool) or spec.kind == "boolean":
        yield from [Source(convert="boolean")] * (spec.kind == "boolean")
    elif spec.kind in NUMERIC:
        yield from _number_conversions(spec, leaf)
    elif spec.kind in ("date", "datetime"):
        yield Source(convert="date" if is_text and not leaf.isdecimal() else "timestamp")
    elif spec.kind == "url":
        yield from [Source(convert="link"), Source(convert="url")] * is_text
    elif spec.kind == "text":
        yield Source()
        yield from [Source(convert="html")] * (is_text and ("<" in leaf or "&" in leaf))
    elif is_text and (spec.kind == "enum" or len(leaf) <= 3):
        yield Source(convert=spec.kind)


def _number_conversions(spec: FieldSpec, leaf: Any) -> Iterator[Source]:
    if isinstance(leaf, str) and (len(leaf) > 40 or not any(map(str.isdigit, leaf))):
        return
    plain = [Source(convert="decimal"), *(Source(convert="decimal", scale=n) for n in _SCALES.get(spec.kind, ()))]
    if isinstance(leaf, str):
        plain.append(Source(convert=spec.kind))
    if isinstance(leaf, float | Decimal | str) and spec.kind != "integer":
        plain += [Source(convert="decimal", digits=digits) for digits in (2, 1)]
    for source in plain:
        floors: list[str | float | None] = ["price"] if spec.name == "regular_price" else [None, 0]
        yield from (replace(source, above=floor) for floor in floors)


def _templates(value: str, found: Sequence[tuple[tuple[Step, ...], Any]], is_url: bool) -> Iterator[str]:
    """`value` with the record's own strings taken out, longest first; and again, with each of them left unused."""
    if "{" in value or "}" in value:
        return
    parts = [
        (text, path_of(steps) + (f"|{name}" if name else ""))
        for steps, leaf in found
        if type(leaf) in (str, int, float) and not any(mark in path_of(steps) for mark in "|{}")
        for name in (FILTERS if is_url else [""])
        if (text := FILTERS[name](fold(str(leaf)))) and text in value and (not name or text != str(leaf))
    ]
    parts.sort(key=lambda part: (-len(part[0]), "|" in part[1]))
    for unused in (None, *parts[:8]):
        usable = [part for part in parts if part is not unused]
        for shortest in (1, 3):
            if "{" in (template := _taken_out(value, [part for part in usable if len(part[0]) >= shortest], is_url)):
                yield template


def _taken_out(value: str, parts: Sequence[tuple[str, str]], is_url: bool) -> str:
    # The host stays as it is, even where a brand shares its name.
    floor = value.find("/", len("https://")) if is_url else 0
    spans: list[tuple[int, int, str]] = []
    for text, placeholder in parts:
        start = value.find(text, 0 if text.startswith(("http", "//")) else max(floor, 0))
        while start >= 0:
            end = start + len(text)
            if _is_edge(value, start) and _is_edge(value, end) and all(end <= a or start >= b for a, b, _ in spans):
                spans.append((start, end, placeholder))
                break
            start = value.find(text, start + 1)
    for start, end, placeholder in sorted(spans, reverse=True):
        value = f"{value[:start]}{{{placeholder}}}{value[end:]}"
    return value


def _is_edge(text: str, position: int) -> bool:
    pair = text[max(position - 1, 0) : position + 1]
    return len(pair) < 2 or not (pair.isdigit() or (pair.isalpha() and pair.isascii()))

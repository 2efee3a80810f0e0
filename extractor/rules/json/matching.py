"""Finding the collection in JSON that explains the records on screen, and which entry is which."""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

from extractor.dom.text import fold
from extractor.rules.json.paths import EACH, Step, leaves, path_of

Pair = tuple[Any, Mapping[str, Any]]
"""An entry of the JSON, and the values that the screen showed for it."""

_TOKEN = re.compile(r"\w+")
_MAX_DEPTH = 14
_MAX_COMPARISONS = 400_000


def collection_paths(data: Any) -> list[str]:
    """The paths to arrays of records, id-keyed objects, and arrays within groups."""
    paths: dict[str, None] = {}
    for steps, value in _containers(data):
        members = list(value.values()) if isinstance(value, dict) else value
        records = sum(isinstance(member, dict | list) for member in members)
        if records and (isinstance(value, list) or _is_keyed_by_id(value)):
            paths[path_of(steps)] = None
            if numbered := [index for index, step in enumerate(steps) if isinstance(step, int)]:
                paths[path_of([EACH if index == numbered[-1] else step for index, step in enumerate(steps)])] = None
        if isinstance(value, dict):  # a normalised cache: "Product:17"
            kinds = (key.partition(":")[0] for key, member in value.items() if ":" in key and isinstance(member, dict))
            paths |= dict.fromkeys(path_of([*steps, f"{kind}:{EACH}"]) for kind in kinds)
    return list(paths)


def _is_keyed_by_id(value: dict[str, Any]) -> bool:
    """Whether an object's members are records of one kind, and not the parts of one thing."""
    if not all(isinstance(member, dict) for member in value.values()):
        return False
    if len(value) == 1:
        return any(map(str.isdigit, next(iter(value))))
    keys = Counter(key for member in value.values() for key in member)
    return sum(count * 2 > len(value) for count in keys.values()) >= 2


def object_paths(data: Any, name: str) -> list[str]:
    """The paths to the objects around the places where `name` stands, the nearest first."""
    found = [steps for steps, value in leaves(data, depth=_MAX_DEPTH) if isinstance(value, str) and fold(value) == name]
    return list(dict.fromkeys(path_of(steps[:-up]) for up in (1, 2, 3) for steps in found[:5] if len(steps) >= up))


def match(entries: Sequence[Any], rows: Sequence[Mapping[str, Any]], key: str) -> list[Pair]:
    """Entries and rows that are the same item, each used once, in the order of the entries."""
    plain = [[value for _, value in leaves(entry)] for entry in entries]
    by_text: dict[str, list[int]] = {}
    for index, values in enumerate(plain):
        for text in {fold(html.unescape(value)) for value in values if isinstance(value, str)}:
            by_text.setdefault(text, []).append(index)
    tokens = [_tokens(values) for values in plain]
    options = [by_text.get(row[key], [])[:50] for row in rows]
    whole_names = sum(map(bool, options)) >= 0.9 * min(len(rows), len(entries))
    if not whole_names and len(rows) * len(entries) <= _MAX_COMPARISONS:
        options = [exact or _with_words_of(row[key], tokens) for exact, row in zip(options, rows, strict=True)]
    shown = [_tokens(list(row.values())) for row in rows]
    ranked = sorted(
        (-len(shown[row] & tokens[entry]) / max(len(shown[row]), 1), row, entry)
        for row, found in enumerate(options)
        for entry in found
    )
    chosen: dict[int, int] = {}
    used: set[int] = set()
    for _, row, entry in ranked:
        if entry not in chosen and row not in used:
            chosen[entry] = row
            used.add(row)
    return [(entries[entry], rows[row]) for entry, row in sorted(chosen.items())]


def _with_words_of(name: str, tokens: Sequence[set[str]]) -> list[int]:
    """The entries that have every word of a name that was joined from parts or cut short."""
    words = _TOKEN.findall(name.casefold())
    wanted = set(words[:-1] if name.endswith(("...", "…")) else words)
    return [index for index, known in enumerate(tokens) if wanted <= known][:50] if wanted else []


def _tokens(values: Sequence[Any]) -> set[str]:
    tokens: set[str] = set()
    for value in values:
        if isinstance(value, str):
            tokens.update(_TOKEN.findall(html.unescape(value[:2000]).casefold()))
        if type(value) in (int, float, Decimal) or (isinstance(value, str) and value.replace(".", "", 1).isdecimal()):
            # The digits alone, so that 12.5, "12.50" and 1250 cents meet.
            tokens.update((str(value), "#" + str(value).replace(".", "").strip("0")))
    return tokens


def _containers(data: Any) -> Iterator[tuple[tuple[Step, ...], Any]]:
    """Arrays and objects, the outer ones first. Of a long array only the first members are entered."""
    level: list[tuple[tuple[Step, ...], Any]] = [((), data)] if isinstance(data, dict | list) else []
    for _ in range(_MAX_DEPTH):
        yield from level
        level = [
            ((*steps, key), member)
            for steps, value in level
            for key, member in (value.items() if isinstance(value, dict) else enumerate(value[:12]))
            if isinstance(member, dict | list)
        ][:5000]

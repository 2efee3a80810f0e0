"""The packed forms in which Nuxt and Next.js write their state."""

from __future__ import annotations

import re
from typing import Any

from extractor.structured.literals import MAX_DEPTH, MAX_LOOSE_CHARS, NotData, parse_json, parse_literal

MAX_UNPACKED_VALUES = 300_000
"""Packed state shares its parts, so a small text could stand for an enormous tree."""

_NUXT_FUNCTION = re.compile(r"__NUXT__\s*=\s*\(function\(([\w$,\s]*+)\)\s*\{")
_NUXT_RETURN = re.compile(r"return\s*(?=\{)")
_NUXT_CALL = re.compile(r"[;\s]*+\}\)?\(")
_FLIGHT_ROW = re.compile(r"^([0-9a-f]{1,8}):([\[{].*)", re.MULTILINE)


def nuxt_function(code: str) -> Any:
    """Nuxt 2: `(function(a,b){return {x:a}}(1,2))`. The arguments are put in place of their names."""
    head = _NUXT_FUNCTION.search(code) if "__NUXT__" in code and len(code) <= MAX_LOOSE_CHARS else None
    if not head or not (body := _NUXT_RETURN.search(code, head.end())):
        return None
    try:
        call = _NUXT_CALL.match(code, parse_literal(code, body.end())[1])
        arguments = parse_json(f"[{code[call.end() :].rstrip().rstrip(');')}]") if call else None
        plain = (None if isinstance(value, dict | list) else value for value in arguments or [])
        return parse_literal(code, body.end(), dict(zip(map(str.strip, head[1].split(",")), plain, strict=False)))[0]
    except NotData:
        return None


def nuxt_payload(table: Any) -> Any:
    """Nuxt 3: a flat list in which objects and lists hold the positions of their members."""
    budget = MAX_UNPACKED_VALUES
    path: set[int] = set()

    def unpack(index: Any) -> Any:
        nonlocal budget
        budget -= 1
        if type(index) is not int or not 0 <= index < len(table) or index in path:
            return None
        if budget < 0 or len(path) >= MAX_DEPTH:
            raise NotData("too large or too deep when unpacked", 0)
        path.add(index)
        value = table[index]
        if isinstance(value, dict):
            value = {key: unpack(member) for key, member in value.items()}
        elif isinstance(value, list) and len(value) > 1 and isinstance(value[0], str):
            value = value[1] if isinstance(value[1], str) else unpack(value[1])  # ["Date", text] or ["Reactive", 4]
        elif isinstance(value, list):
            value = [unpack(member) for member in value]
        path.discard(index)
        return value

    try:
        return unpack(0) if isinstance(table, list) else None
    except NotData:
        return None


def next_flight_rows(chunks: list[Any]) -> dict[str, Any]:
    """Next.js app router: text pushed in chunks, whose lines are `id:json`."""
    text = "".join(chunk[1] for chunk in chunks if isinstance(chunk, list) and chunk[1:] and isinstance(chunk[1], str))
    rows = ((row[1], parse_json(row[2])) for row in _FLIGHT_ROW.finditer(text))
    return {name: value for name, value in rows if value}

"""A schema in one line: "title,year:integer"."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from extractor.errors import InputError

TYPES: dict[str, dict[str, str]] = {
    **{name: {"type": name} for name in ("string", "number", "integer", "boolean")},
    "date": {"type": "string", "format": "date"},
    "url": {"type": "string", "format": "uri"},
}
_OTHER_NAMES = {"": "string", "str": "string", "text": "string", "int": "integer", "float": "number", "bool": "boolean"}
_EXAMPLE = 'as in fields="title,year:integer"'


class Column(NamedTuple):
    """`type` is one of TYPES; with "[]" after it, a list of such values."""

    name: str
    type: str = "string"
    description: str = ""


def parse_fields(text: str) -> dict[str, Any]:
    """The JSON Schema that a list of names and types stands for. Raises InputError."""
    columns: list[Column] = []
    for part in filter(str.strip, re.split(r"[,;\n]", text.strip().strip("\"'“”‘’"))):
        name, _, kind = (word.strip() for word in part.partition(":"))
        base = kind.lower().removesuffix("[]")
        if not any(map(str.isalnum, name)):
            raise InputError(f"fields: {part.strip()!r} has no name; write names and types {_EXAMPLE}")
        if (base := _OTHER_NAMES.get(base, base)) not in TYPES:
            raise InputError(f"fields: {name} has the unknown type {kind!r}; the types are {', '.join(TYPES)}")
        if any(column.name == name for column in columns):
            raise InputError(f"fields: {name} is named twice")
        columns.append(Column(name, base + "[]" * kind.endswith("[]")))
    if not columns:
        raise InputError(f"fields is empty; write names and types {_EXAMPLE}")
    return json_schema("Item", columns)


def json_schema(title: str, columns: Iterable[Column]) -> dict[str, Any]:
    """No field is required."""
    properties = {}
    for name, kind, description in columns:
        single: dict[str, Any] = TYPES[kind.removesuffix("[]")]
        shape = {"type": "array", "items": single} if kind.endswith("[]") else single
        properties[name] = shape | ({"description": description} if description else {})
    return {"title": title, "type": "object", "properties": properties}

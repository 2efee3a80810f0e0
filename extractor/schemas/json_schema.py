"""A JSON Schema as a pydantic class.

A field that is not required, or may be null, defaults to null. A schema's own `default` is ignored: it would be a
value that the page does not show. Only references within the schema are followed.
"""

from __future__ import annotations

import keyword
import math
import operator
import re
import unicodedata
from collections.abc import Mapping
from datetime import date, datetime
from functools import reduce
from typing import Annotated, Any, Literal
from urllib.parse import unquote

from pydantic import BaseModel, ConfigDict, Field, create_model
from pydantic_core import SchemaError, SchemaValidator, core_schema

from extractor.errors import InputError
from extractor.schemas.fields import MAX_NESTING, Link

MAX_STEPS = 5000  # references can describe exponentially many fields in a few lines

Node = Mapping[str, Any]

_TYPES: dict[str, Any] = {"string": str, "integer": int, "number": float, "boolean": bool}
_LINK = Annotated[str, Link()]
_FORMATS: dict[str, Any] = {"date": date, "date-time": datetime} | dict.fromkeys(
    ("uri", "url", "iri", "uri-reference", "iri-reference"), _LINK
)
_NUMBER_BOUNDS = {"minimum": "ge", "maximum": "le", "exclusiveMinimum": "gt", "exclusiveMaximum": "lt"}
_BOUNDS = {
    "string": {"minLength": "min_length", "maxLength": "max_length"},
    "array": {"minItems": "min_length", "maxItems": "max_length"},
    "integer": _NUMBER_BOUNDS | {"multipleOf": "multiple_of"},
    "number": _NUMBER_BOUNDS | {"multipleOf": "multiple_of"},
}
_SHAPES: dict[str, type] = {"properties": Mapping, "$ref": str, "pattern": str, "format": str} | dict.fromkeys(
    ("allOf", "anyOf", "oneOf", "enum"), list
)
_CONFIG = ConfigDict(validate_by_name=True, serialize_by_alias=True, allow_inf_nan=False, protected_namespaces=())
_EXAMPLE = '{"type": "object", "properties": {"title": {"type": "string"}}}'


def build_model(schema: Any, default_name: str) -> type[BaseModel]:
    """The class of one item. A schema of a list of objects stands for those objects."""
    builder = _Builder(schema)
    root = builder.resolve(schema, "the schema")
    if "items" in root and "properties" not in root:
        root = {"title": root.get("title"), **builder.resolve(root["items"], "items")}
    if not root.get("properties"):
        raise InputError(f'the schema has no "properties"; a JSON Schema looks like {_EXAMPLE}')
    try:
        return builder.model(root, default_name, "", 1)
    except SchemaError as error:
        raise InputError(f"the schema cannot be used: {str(error).splitlines()[-1].strip()}") from error
    except RecursionError:
        raise InputError("the schema refers to itself without end") from None


class _Builder:
    def __init__(self, root: Any) -> None:
        self._root = root
        self._steps = 0

    def model(self, node: Node, default_name: str, path: str, depth: int) -> type[BaseModel]:
        properties, required = node["properties"], _required(node)
        if unknown := [key for key in required if key not in properties]:
            raise InputError(f"the schema requires {path}{unknown[0]}, which is not among its properties")
        fields: dict[str, Any] = {}
        for key, raw in properties.items():
            child = self.resolve(raw, path + key)
            annotation, nullable = self._annotation(child, path + key, depth)
            name = _identifier(key, taken={*properties, *fields})
            optional = nullable or not (key in required or child.get("required") is True)
            description = child.get("description") or child.get("title") or (key if name != key else None)
            info = Field(
                None if optional else ...,
                alias=key if name != key else None,
                description=description and str(description),
            )
            fields[name] = (annotation | None if optional else annotation, info)
        words = re.findall(r"[^\W_]+", str(node.get("title") or default_name))
        class_name = "".join(word[0].upper() + word[1:] for word in words) or "Item"
        return create_model(class_name, __config__=_CONFIG, __doc__=str(node.get("description") or ""), **fields)

    def resolve(self, node: Any, path: str, followed: int = 0) -> Node:
        """`node` with its $ref and allOf merged in."""
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise InputError(f"the schema has more than {MAX_STEPS} parts")
        if followed > 4 * MAX_NESTING:
            raise InputError(f"in the schema, {path} refers to itself")
        if node is True:
            return {}
        if not isinstance(node, Mapping):
            raise InputError(f'{path} must be an object such as {{"type": "string"}}, not {str(node)[:40]!r}')
        for key, shape in _SHAPES.items():
            if key in node and not isinstance(node[key], shape):
                raise InputError(f'in the schema, "{key}" of {path} has the wrong type')
        parts = [self._target(node["$ref"], path)] if "$ref" in node else []
        resolved = [self.resolve(part, path, followed + 1) for part in parts + node.get("allOf", [])]
        return reduce(_merge, [*resolved, {key: node[key] for key in node if key not in ("$ref", "allOf")}])

    def _target(self, reference: str, path: str) -> Any:
        if not reference.startswith("#"):
            raise InputError(f"in the schema, {path} refers to {reference}: copy that part into $defs")
        node = self._root
        for step in unquote(reference).split("/")[1:]:
            key = step.replace("~1", "/").replace("~0", "~")
            if isinstance(node, list):
                node = {str(index): part for index, part in enumerate(node)}
            if not isinstance(node, Mapping) or key not in node:
                raise InputError(f"in the schema, {path} refers to {reference}, which is not there")
            node = node[key]
        return node

    def _annotation(self, node: Node, path: str, depth: int) -> tuple[Any, bool]:
        """The type of a value, and whether it may be null."""
        nullable = node.get("nullable") is True
        if "enum" in node or "const" in node:
            values = node.get("enum", [node.get("const")])
            return _literal(values, path), nullable or None in values or "null" in _type_names(node)
        if options := node.get("anyOf") or node.get("oneOf"):
            shared = {key: node[key] for key in node if key not in ("anyOf", "oneOf")}
            branches = [_merge(shared, self.resolve(option, path)) for option in options]
            real = [
                branch for branch in branches if branch.get("type") != "null" and branch.get("const", 0) is not None
            ]
            nullable = nullable or len(real) < len(branches)
            if all("const" in branch for branch in real):
                return _literal([branch["const"] for branch in real], path), nullable
            types = [self._annotation(branch, path, depth) for branch in real]
            return reduce(operator.or_, (kind for kind, _ in types)), nullable or any(null for _, null in types)
        names = _type_names(node)
        kinds = [self._typed(name, node, path, depth) for name in names if name != "null"]
        return reduce(operator.or_, kinds or [str]), nullable or "null" in names

    def _typed(self, name: str, node: Node, path: str, depth: int) -> Any:
        if name in ("object", "array") and depth >= MAX_NESTING:
            raise InputError(f"the schema nests more than {MAX_NESTING} levels deep, or in itself, at {path}")
        if name == "object":
            default_name = path.rpartition(".")[2]
            return self.model(node, default_name, path + ".", depth + 1) if node.get("properties") else dict[str, Any]
        if name == "array":
            items = node.get("items", {})
            element = self.resolve({"anyOf": items} if isinstance(items, list) else items, path)
            inner, nullable = self._annotation(element, path, depth + ("items" in element))
            kind = list.__class_getitem__(inner | None if nullable else inner)
        elif name == "string" and node.get("format") in ("date", "date-time"):
            return _FORMATS[node["format"]]
        elif name in _TYPES:
            kind = _FORMATS.get(node.get("format", ""), str) if name == "string" else _TYPES[name]
        else:
            known = ", ".join([*_TYPES, "array", "object"])
            raise InputError(f"in the schema, {path} has the unknown type {name!r}: use one of {known}")
        limits = _limits(name, node, path)
        return Annotated[kind, Field(**limits)] if limits else kind


def _type_names(node: Node) -> list[str]:
    stated = node.get("type") or ("object" if "properties" in node else "array" if "items" in node else "string")
    return ["null" if name is None else str(name) for name in (stated if isinstance(stated, list) else [stated])]


def _required(node: Node) -> list[str]:
    stated = node.get("required")
    return [str(key) for key in stated] if isinstance(stated, list) else [stated] if isinstance(stated, str) else []


def _merge(base: Node, over: Node) -> Node:
    merged = {**base, **over}
    if "properties" in base and "properties" in over:
        merged["properties"] = {**base["properties"], **over["properties"]}
    if required := _required(base) + _required(over):
        merged["required"] = required
    return merged


def _literal(values: list[Any], path: str) -> Any:
    choices = tuple(value for value in values if value is not None)
    if not choices or not all(isinstance(value, str | int | float) for value in choices):
        raise InputError(f"in the schema, the choices of {path} must be strings, numbers or booleans")
    return Literal[choices]


def _limits(name: str, node: Node, path: str) -> dict[str, Any]:
    limits: dict[str, Any] = {}
    for key, limit in _BOUNDS.get(name, {}).items():
        value = node.get(key)
        if isinstance(value, bool):  # draft 4: it says whether the plain bound is exclusive
            plain = {"gt": "ge", "lt": "le"}.get(limit)
            if value and plain in limits:
                limits[limit] = limits.pop(plain)
        elif isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
            limits[limit] = int(value) if value == int(value) else value
        elif value is not None:
            raise InputError(f'in the schema, "{key}" of {path} must be a number, not {value!r}')
    if name == "string" and "pattern" in node:
        limits["pattern"] = _pattern(node["pattern"], path)
    return limits


def _pattern(pattern: str, path: str) -> str | re.Pattern[str]:
    """Given a string, pydantic matches in linear time; what that engine lacks (look-around) needs Python's."""
    try:
        SchemaValidator(core_schema.str_schema(pattern=pattern))
    except SchemaError:
        try:
            return re.compile(pattern)
        except re.error as error:
            raise InputError(f"in the schema, the pattern of {path} is not valid: {error}") from None
    return pattern


def _identifier(key: str, taken: set[str]) -> str:
    """A name that pydantic accepts for the property `key`: the same, where it can be."""
    name = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", key)).strip("_")
    if not name.isidentifier() or name.startswith(("model_dump", "model_validate")):
        name = "field_" + "".join(letter for letter in name if f"_{letter}".isidentifier())
    while keyword.iskeyword(name) or name == "Config" or hasattr(BaseModel, name) or (name != key and name in taken):
        name += "_"
    return name

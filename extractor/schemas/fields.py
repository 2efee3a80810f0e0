"""A pydantic class as a plain list of fields, for the readers, the rules, the prompts and the exports."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeGuard, Union, get_args, get_origin, get_type_hints

from pydantic import AnyUrl, BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import PydanticUndefined

from extractor.errors import InputError

Kind = Literal["text", "integer", "number", "money", "currency", "boolean", "date", "datetime", "url", "enum", "object"]

MAX_NESTING = 8

_KINDS: tuple[tuple[type, Kind], ...] = (
    (bool, "boolean"),
    (int, "integer"),
    (float, "number"),
    (Decimal, "money"),
    (datetime, "datetime"),
    (date, "date"),
    (AnyUrl, "url"),
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_URL_NAME = re.compile(r"(^|_)(url|link|href|image|photo|thumbnail)s?$")
_MONEY_NAME = re.compile(r"(^|_)(price|cost|fee|salary|rent)(_|$)")


@dataclass(frozen=True, slots=True)
class Link:
    """Marks a string as an address, in `Annotated[str, Link()]`. Unlike pydantic's URL types it rewrites nothing."""


@dataclass(frozen=True, slots=True, init=False)
class Find:
    """Where a field's value is on a page, in `Annotated[str | None, Find(...)]`.

    `schema_org` and `labels` add to the field's own name. `candidates` are tried in order until one gives a valid
    value: "markup", "labels", a function, or a function's "module:name". With `detail_only`, cards are left alone.

    A `derived` field is filled once a page has been read, whatever read it. No rule is learned for it and no model is
    asked, and it counts neither in the name of a site's rules nor in an item's key: a type can gain one at any time.
    """

    schema_org: tuple[str, ...]
    labels: tuple[str, ...]
    candidates: tuple[str | Callable[..., Any], ...]
    detail_only: bool
    derived: bool

    def __init__(
        self,
        *,
        schema_org: str | Sequence[str] = (),
        labels: str | Sequence[str] = (),
        candidates: str | Callable[..., Any] | Sequence[str | Callable[..., Any]] = ("markup", "labels"),
        detail_only: bool = False,
        derived: bool = False,
    ) -> None:
        for name, given in (("schema_org", schema_org), ("labels", labels), ("candidates", candidates)):
            object.__setattr__(self, name, (given,) if isinstance(given, str) or callable(given) else tuple(given))
        object.__setattr__(self, "detail_only", detail_only)
        object.__setattr__(self, "derived", derived)


_BY_NAME = Find()


@dataclass(frozen=True, slots=True)
class FieldSpec:
    """One field. `many` is a list of its kind; `choices` belongs to an enum and `fields` to an object.

    `name` is the Python name, by which records are validated; `key` is what the field is called in an item.
    """

    name: str
    kind: Kind
    many: bool = False
    required: bool = False
    description: str = ""
    choices: tuple[Any, ...] = ()
    fields: tuple[FieldSpec, ...] = ()
    alias: str | None = None
    find: Find = field(default=_BY_NAME, compare=False, repr=False)

    @property
    def is_declared(self) -> bool:
        """Whether the class says where the value is."""
        return self.find is not _BY_NAME

    @property
    def key(self) -> str:
        return self.name if self.alias is None else self.alias


def key_field(fields: Sequence[FieldSpec]) -> FieldSpec | None:
    """The field that names an item: the first text field, a required one if there is one."""
    texts = [spec for spec in fields if spec.kind == "text" and not spec.many]
    return min(texts, key=lambda spec: not spec.required, default=None)


def is_model(value: object) -> TypeGuard[type[BaseModel]]:
    return isinstance(value, type) and issubclass(value, BaseModel)


@cache
def describe(schema: type[BaseModel]) -> tuple[FieldSpec, ...]:
    """The fields of `schema` that are read from a page, in its order: all but the derived ones."""
    return tuple(spec for spec in _describe(schema, 1) if not spec.find.derived)


@cache
def derived_fields(schema: type[BaseModel]) -> tuple[FieldSpec, ...]:
    """The fields that `Find` calls derived."""
    return tuple(spec for spec in _describe(schema, 1) if spec.find.derived)


@cache
def describe_output(schema: type[BaseModel]) -> tuple[FieldSpec, ...]:
    """The fields of a dumped item: with the computed ones, and without those that the class excludes."""
    return _describe(schema, 1, dumped=True)


def _describe(schema: type[BaseModel], depth: int, *, dumped: bool = False) -> tuple[FieldSpec, ...]:
    if depth > MAX_NESTING:
        raise InputError(f"the schema nests {schema.__name__} more than {MAX_NESTING} levels deep, or in itself")
    infos = dict(schema.model_fields)
    if dumped:
        infos = {name: info for name, info in infos.items() if not info.exclude}
        for name, computed in schema.model_computed_fields.items():
            stated = computed.return_type is not PydanticUndefined
            kind_of_result = computed.return_type if stated else _return_type(computed.wrapped_property)
            infos[name] = FieldInfo(annotation=kind_of_result, serialization_alias=computed.alias)
    specs = []
    for name, info in infos.items():
        inner, many = _unwrap(info.rebuild_annotation())
        kind = _kind(name, inner)
        choices = () if kind != "enum" else get_args(inner) or tuple(member.value for member in inner)
        fields = _describe(inner, depth + 1, dumped=dumped) if kind == "object" else ()
        required, description = info.is_required(), info.description or ""
        alias, find = info.serialization_alias, _find_in(info.rebuild_annotation()) or _BY_NAME
        specs.append(FieldSpec(name, kind, many, required, description, choices, fields, alias, find))
    return tuple(specs)


def _find_in(annotation: Any) -> Find | None:
    found = (part if isinstance(part, Find) else _find_in(part) for part in get_args(annotation))
    return next(filter(None, found), None)


def _return_type(getter: Any) -> Any:
    """What a property, cached or not, says it returns; text if that names something unknown here."""
    try:
        return get_type_hints(getattr(getter, "fget", None) or getter.func).get("return", str)
    except NameError:
        return str


def _unwrap(annotation: Any) -> tuple[Any, bool]:
    """The type inside Optional, Annotated and list, and whether there was a list."""
    origin = get_origin(annotation)
    if origin is Annotated and Link() in annotation.__metadata__:
        return AnyUrl, False
    if origin in (Union, UnionType, Annotated):
        return _unwrap(next(arg for arg in get_args(annotation) if arg is not NoneType))
    if (origin or annotation) in (list, set, frozenset, tuple):
        return _unwrap(next(iter(get_args(annotation)), str))[0], True
    return annotation, False


def _kind(name: str, inner: Any) -> Kind:
    name = _CAMEL_HUMP.sub("_", name).lower()
    is_class = isinstance(inner, type) and get_origin(inner) is None
    if get_origin(inner) is Literal or (is_class and issubclass(inner, Enum)):
        return "enum"
    if is_class and issubclass(inner, BaseModel):
        return "object"
    kind: Kind = next((kind for base, kind in _KINDS if is_class and issubclass(inner, base)), "text")
    if kind == "text" and _URL_NAME.search(name):
        return "url"
    if kind == "text" and name.endswith("currency"):
        return "currency"
    return "money" if kind == "number" and _MONEY_NAME.search(name) else kind

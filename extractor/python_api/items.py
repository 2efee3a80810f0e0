"""An item's JSON values as an instance of its class again."""

from __future__ import annotations

from functools import cache
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

Item = TypeVar("Item", bound=BaseModel)


def restore(schema: type[Item], values: dict[str, Any]) -> Item:
    """The crawl has run the class's validators. Running them again would, say, turn pounds into pence twice."""
    typed = {
        name: _typed(values[key], adapter, nested) for name, key, adapter, nested in _fields(schema) if key in values
    }
    return schema.model_construct(**typed)


def _typed(value: Any, adapter: TypeAdapter[Any], nested: type[BaseModel] | None) -> Any:
    if nested and isinstance(value, dict):
        return restore(nested, value)
    if nested and isinstance(value, list):
        return [_typed(part, adapter, nested) for part in value]
    try:
        typed = None if value is None else adapter.validate_python(value, strict=False)
    except ValidationError:  # a serializer or a pipeline has given it another form
        return value
    return value if type(typed) is type(value) and not isinstance(value, list | dict) else typed


@cache
def _fields(schema: type[BaseModel]) -> list[tuple[str, str, TypeAdapter[Any], type[BaseModel] | None]]:
    """For each field: its name, its key in an item, its type, and the class inside that type."""
    schema.model_rebuild()
    fields = []
    for name, info in schema.model_fields.items():
        nested = _class_in(info.annotation)
        kind: Any = Any if nested else info.annotation
        adapter = TypeAdapter(kind, config=ConfigDict(arbitrary_types_allowed=True))
        fields.append((name, info.serialization_alias or name, adapter, nested))
    return fields


def _class_in(annotation: Any) -> type[BaseModel] | None:
    if parts := get_args(annotation):
        return next(filter(None, map(_class_in, parts)), None)
    return annotation if isinstance(annotation, type) and issubclass(annotation, BaseModel) else None

"""A schema's fields as typed columns, and their values as the tables hold them."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any, get_args, get_origin

import orjson
import sqlalchemy as sa
from pydantic import BaseModel
from pydantic.fields import FieldInfo
from sqlalchemy.dialects.postgresql import JSONB

from extractor.schemas.fields import describe_output
from extractor.state.runs import OWN_META

_MAX_NAME_BYTES = 56  # PostgreSQL cuts a name at 63
_SYSTEM_COLUMNS = frozenset({"tableoid", "xmin", "xmax", "cmin", "cmax", "ctid", "rowid", "oid"})


class UtcTime(sa.TypeDecorator[datetime]):
    """SQLite keeps no zone, so every time is written and read in UTC."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and in_utc(value)

    process_result_value = process_bind_param


@lru_cache(maxsize=256)  # the items of a page have one time
def in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def to_text(value: Any) -> str | None:
    """Text as it is, but for the null character, which PostgreSQL refuses; any other value as JSON."""
    if value is None:
        return None
    return value.replace("\0", "") if isinstance(value, str) else orjson.dumps(value).decode()


def _integer(value: Any) -> int | None:
    return value if isinstance(value, int) and abs(value) < 2**63 else None


def _json(value: Any) -> Any:
    if isinstance(value, dict):
        return {to_text(key): _json(part) for key, part in value.items()}
    if isinstance(value, list):
        return list(map(_json, value))
    return to_text(value) if isinstance(value, str) else value


JSON = sa.JSON(none_as_null=True).with_variant(JSONB(none_as_null=True), "postgresql")

# For each type of field: its column's type, and the conversion from JSON.
_TYPES: dict[str, tuple[Any, Callable[[Any], Any]]] = {
    "text": (sa.Text(), to_text),
    "integer": (sa.BigInteger(), _integer),
    "number": (sa.Double(), float),
    "money": (sa.Numeric(asdecimal=False), lambda value: Decimal(str(value))),
    "boolean": (sa.Boolean(), lambda value: value if isinstance(value, bool) else None),
    "date": (sa.Date(), date.fromisoformat),
    "datetime": (UtcTime(), lambda value: in_utc(datetime.fromisoformat(value))),
    "json": (JSON, _json),
}


@dataclass(frozen=True, slots=True)
class Field:
    """`name` is the key in an item. `added` is None for the fields that the database began with."""

    name: str
    column: str
    type: str
    added: datetime | None = None

    @property
    def sql_type(self) -> Any:
        return _TYPES[self.type][0]

    def to_column(self, value: Any) -> Any:
        """Null for a value of another type, as a user's pipeline may put there. `item_json` keeps it."""
        if value is None:
            return None
        try:
            return _TYPES[self.type][1](value)
        except (TypeError, ValueError, ArithmeticError):
            return None

    def to_change(self, value: Any) -> str | None:
        """The value for `changes.old` or `changes.new`."""
        return orjson.dumps(value).decode() if self.type == "json" and value is not None else to_text(value)

    def from_change(self, text: str | None) -> Any:
        if text is None or self.type in ("text", "date", "datetime"):
            return text
        try:
            return orjson.loads(text)
        except orjson.JSONDecodeError:
            return text


def field_types(schema: type[BaseModel]) -> dict[str, str]:
    """By each field's key in an item."""
    types: dict[str, str] = {}
    for spec in describe_output(schema):
        is_nested = spec.many or spec.kind == "object" or _holds_a_dict(schema.model_fields.get(spec.name))
        is_json = is_nested or not all(isinstance(choice, str) for choice in spec.choices)
        types[spec.key] = "json" if is_json else spec.kind if spec.kind in _TYPES else "text"
    return types


def _holds_a_dict(annotation: Any) -> bool:
    annotation = annotation.annotation if isinstance(annotation, FieldInfo) else annotation
    return (get_origin(annotation) or annotation) in (dict, Mapping) or any(map(_holds_a_dict, get_args(annotation)))


def column_name(field: str, taken: Collection[str]) -> str:
    """In lower case and without punctuation, so that a query needs no quotes. A name that is taken gains "_"."""
    name = re.sub(r"\W", "_", field.lower()).encode()[:_MAX_NAME_BYTES].decode(errors="ignore") or "_"
    while name in taken or name in _SYSTEM_COLUMNS:
        name += "_"
    return name


def seed_columns(meta: dict[str, Any]) -> Any:
    """The keys of `_meta` that came from the seed's row."""
    return None if meta.keys() <= OWN_META else _json({key: meta[key] for key in meta if key not in OWN_META})

"""JSON-ready values as JSON, as text, and as the typed values that they stand for."""

from __future__ import annotations

import json
from datetime import UTC, date, datetime
from decimal import Decimal, InvalidOperation
from typing import Any

import orjson
from scrapy.utils.serialize import ScrapyJSONEncoder

from extractor.schemas.fields import Kind

_ENCODER = ScrapyJSONEncoder()


def to_json(value: Any, option: int = 0) -> bytes:
    """Compact JSON in UTF-8. `option` may be orjson's OPT_APPEND_NEWLINE."""
    try:
        return orjson.dumps(value, default=_ENCODER.default, option=option)
    except orjson.JSONEncodeError:  # an integer past 64 bits, half a surrogate pair, or a key that is no string
        return json.dumps(value, default=_ENCODER.default, separators=(",", ":")).encode() + (b"\n" if option else b"")


def to_text(value: Any) -> str:
    """A string as it is, but for halves of surrogate pairs, which UTF-8 cannot hold; anything else as JSON."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    return str(value) if isinstance(value, Decimal | date) else to_json(value).decode()


def to_cell(value: Any, kind: Kind) -> str | bool | int | float | Decimal | None:
    """What one cell of a table holds. A list of plain values is joined with "; " where that loses nothing."""
    if isinstance(value, str):
        # pydantic writes a Decimal as a string.
        return number if kind == "money" and (number := to_decimal(value)) is not None else to_text(value)
    if value is None or isinstance(value, int | float | Decimal):
        return value
    if isinstance(value, list) and all(isinstance(part, str | int | float) and ";" not in str(part) for part in value):
        return "; ".join(map(to_text, value))
    return to_text(value)


def to_decimal(value: Any) -> Decimal | None:
    """The finite number that `value` is or spells."""
    try:
        number = Decimal(str(value))
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def to_moment(text: str) -> date | datetime:
    """An ISO date, or an ISO time moved to UTC and without its zone. Raises ValueError or OverflowError."""
    if len(text) == len("2000-01-01"):
        return date.fromisoformat(text)
    moment = datetime.fromisoformat(text)
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment

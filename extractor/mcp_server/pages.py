"""Results in pages of bounded size: a client's context is small, and page text may be of any length."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import Any

import orjson

from extractor.errors import InputError

MAX_PAGE_BYTES = 40_000
_CUT = "… [cut]"


def take_page(records: Iterable[Any], limit: int) -> tuple[list[Any], bool]:
    """As many as fit, as plain JSON values, and whether there are more. One that is too large alone is cut."""
    page: list[Any] = []
    room = MAX_PAGE_BYTES
    for record in islice(records, limit + 1):
        data = _fitted(orjson.dumps(record, option=orjson.OPT_UTC_Z))
        room -= len(data)
        if len(page) == limit or room < 0:
            return page, True
        page.append(orjson.loads(data))
    return page, False


def offset_of(cursor: str) -> int:
    if cursor and not (cursor.isascii() and cursor.isdigit() and len(cursor) < 10):
        raise InputError("cursor is not one that this tool gave as next_cursor")
    return int(cursor or 0)


def _fitted(data: bytes) -> bytes:
    value, longest = orjson.loads(data), MAX_PAGE_BYTES
    while len(data) > MAX_PAGE_BYTES:
        longest = longest * 3 // 4
        data = orjson.dumps(_cut(value, longest))
    return data


def _cut(value: Any, longest: int) -> Any:
    """Text to `longest` characters, and a list or an object to a twentieth as many entries."""
    most = longest // 20
    if isinstance(value, str):
        return value if len(value) <= longest else value[:longest] + _CUT
    if isinstance(value, list):
        return [_cut(part, longest) for part in value[:most]] + [_CUT] * (len(value) > most)
    if isinstance(value, dict):
        kept = {_cut(key, longest): _cut(part, longest) for key, part in islice(value.items(), most)}
        return kept | ({_CUT: None} if len(value) > most else {})
    return value

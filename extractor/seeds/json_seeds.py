"""Seeds in JSON and JSON Lines: strings, objects with a URL, and lists of either, also inside an object."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import count
from typing import IO, Any

import orjson

from extractor.seeds.entries import BadRow, Entry, entry, is_full_url, is_url, names_own_url, shown, url_column_rank
from extractor.seeds.json_stream import DECODER, JsonCursor

_MAX_WRAPPING = 8
_TRAILING_COMMA = re.compile(r",\s*(?=}\s*$)")


def is_json_lines(head: str) -> bool:
    """Whether a file that begins so has one value a line."""
    first, _, rest = head.partition("\n")
    return first[0] != "[" and rest.lstrip("\n").startswith(first[0]) and first.rstrip()[-1] not in "[{"


def read_json_lines(text: IO[str]) -> Iterator[Entry]:
    """One value a line. A broken line costs only itself."""
    for number, raw in enumerate(text, 1):
        line = raw.strip().lstrip("\ufeff").removesuffix(",")
        if not line or line.startswith(("#", "//", "```")):
            continue
        try:
            value = DECODER.decode(line)
        except (ValueError, RecursionError):
            yield _mended(line, f"line {number}")
        else:
            yield from _from_document(value, f"line {number}")


def read_json(text: IO[str]) -> Iterator[Entry]:
    """A JSON document of any size. Comments and stray commas pass; a broken entry of a list costs only itself."""
    cursor = JsonCursor(text)
    while cursor.next_entry():
        yield from _walk(cursor, None, 0)


def _walk(cursor: JsonCursor, key: str | None, depth: int) -> Iterator[Entry]:
    """The seeds in the value at the cursor, which is the whole document, or lies under `key` in an object."""
    mark, position = cursor.peek(), f"line {cursor.line}"
    if mark == "[":
        yield from _walk_list(cursor, wanted=key is None or url_column_rank(key) is not None)
        return
    try:
        value = cursor.value()
    except ValueError:
        if mark == "{" and depth < _MAX_WRAPPING:  # too large to decode whole, or broken somewhere inside
            yield from _walk_object(cursor, depth)
        else:
            yield _mended(cursor.skip_broken(), position)
    else:
        if key is None or url_column_rank(key) is not None or _holds_seeds(value, depth):
            yield from _from_document(value, position)


def _walk_object(cursor: JsonCursor, depth: int) -> Iterator[Entry]:
    cursor.step()
    while cursor.next_entry() not in ("}", ""):
        line = cursor.line
        try:
            key = cursor.value()
        except ValueError:
            yield BadRow(f"line {line}", f"{shown(cursor.skip_broken())} is not valid JSON")
            continue
        if cursor.peek() == ":":
            cursor.step()
        if cursor.peek() not in ("}", ""):
            yield from _walk(cursor, str(key), depth + 1)
    cursor.step()


def _walk_list(cursor: JsonCursor, *, wanted: bool) -> Iterator[Entry]:
    """A list that is not known to be `wanted` (tags, say) counts only from its first seed on."""
    cursor.step()
    numbers = count(1)
    while (mark := cursor.next_entry()) != "]":
        if not mark:
            yield BadRow(f"line {cursor.line}", "the file ends before its list does: it may have been cut short")
            return
        position = f"entry {next(numbers)} (line {cursor.line})"
        try:
            value = cursor.value()
        except ValueError:
            yield _mended(cursor.skip_broken(), position)
            continue
        wanted = wanted or _holds_seeds(value, 0)
        if wanted:
            yield from _from_entry(value, position)
    cursor.step()


def _mended(text: str, position: str) -> Entry:
    """What is not JSON may still be plain: an object with a comma too many, or a URL whose quotes a shell ate."""
    if text.startswith("{"):
        try:
            return _from_object(DECODER.decode(_TRAILING_COMMA.sub("", text)), position)
        except (ValueError, RecursionError):
            pass
    elif is_full_url(text) and '"' not in text:
        return entry(text, {}, position)
    return BadRow(position, f"{shown(text)} is not valid JSON")


def _from_document(value: Any, position: str, depth: int = 0) -> Iterator[Entry]:
    """A decoded value that may be one seed, or an object around the lists of them."""
    if isinstance(value, list):
        for number, element in enumerate(value, 1):
            yield from _from_entry(element, f"entry {number} (from {position})")
    elif isinstance(value, dict) and (inner := _wrapped(value, depth)):
        for part in inner:
            yield from _from_document(part, position, depth + 1)
    else:
        yield from _from_entry(value, position)


def _wrapped(value: dict[str, Any], depth: int) -> list[Any]:
    """The members of an object that hold its seeds; none if the object is itself a seed."""
    if isinstance(value.get("url"), str):
        return []
    named = [key for key in value if url_column_rank(key) is not None]
    if any(names_own_url(key) and isinstance(value[key], str) for key in named):
        return []
    if lists := [value[key] for key in named if isinstance(value[key], list) and value[key]]:
        return lists
    holders = [part for part in value.values() if _holds_seeds(part, depth + 1)]
    if containers := [part for part in holders if not isinstance(part, str)]:
        return containers
    return holders if len(holders) > 1 and not named else []


def _holds_seeds(value: Any, depth: int) -> bool:
    if depth > _MAX_WRAPPING:
        return False
    if isinstance(value, dict):
        return _url_key(value) is not None or any(_holds_seeds(part, depth + 1) for part in value.values())
    if isinstance(value, list):
        return any(is_url(part) or _holds_seeds(part, depth + 1) for part in value)
    return is_full_url(value)


def _from_entry(value: Any, position: str) -> Iterator[Entry]:
    if isinstance(value, str):
        if value.strip() and not value.lstrip().startswith("#"):
            yield entry(value, {}, position)
    elif not isinstance(value, dict):
        yield BadRow(position, f"{shown(value)} is neither a URL nor an object with a url")
    elif _url_key(value) is None and (group := _group_key(value)):
        shared = {key: part for key, part in value.items() if key != group}
        for part in value[group]:
            yield _from_object(shared | (part if isinstance(part, dict) else {"url": part}), position)
    else:
        yield _from_object(value, position)


def _group_key(value: dict[str, Any]) -> str | None:
    """The key of the list in an entry such as {"shop": "A", "urls": [...]}."""
    return next((key for key in value if isinstance(value[key], list) and url_column_rank(key) is not None), None)


def _from_object(value: dict[str, Any], position: str) -> Entry:
    key = _url_key(value)
    if key is None:
        return BadRow(position, f'{shown(value)} has no "url"')
    extra = dict(value)
    url = extra.pop(key)
    try:
        orjson.dumps(extra)
    except orjson.JSONEncodeError as error:
        return BadRow(position, f"its other fields cannot be written out: {error}")
    return entry(url, extra, position)


def _url_key(value: dict[str, Any]) -> str | None:
    """The key named most like "url", else the only one that holds a URL."""
    if "url" in value:
        return "url" if isinstance(value["url"], str) else None
    texts = [key for key, part in value.items() if isinstance(part, str)]
    named = [(rank, key) for key in texts if (rank := url_column_rank(key)) is not None and is_url(value[key])]
    if named:
        return min(named)[1]
    holders = [key for key in texts if is_full_url(value[key])]
    return holders[0] if len(holders) == 1 else None

"""A user's examples file: the right values for a few pages."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from extractor.decoding import read_text
from extractor.errors import InputError

_KEYS = ("url", "file", "item", "items")
_SHAPE = '{"url": "https://…", "item": {"name": "…"}}'


@dataclass(frozen=True, slots=True)
class Example:
    """A page and some or all of its items. `file` is a saved copy to read instead of fetching `url`."""

    url: str
    items: list[dict[str, Any]]
    file: Path | None = None


def load_examples(path: Path | str) -> list[Example]:
    """Read JSON or JSON Lines. Raises InputError that names every bad entry."""
    path = Path(path).expanduser()
    try:
        text = read_text(path)
    except OSError as error:
        raise InputError(f"the examples file {path} cannot be read: {error.strerror}") from error
    examples, problems = [], []
    for number, entry in enumerate(_entries(text, path), 1):
        try:
            examples.append(_example(entry, path.parent))
        except InputError as error:
            problems.append(f"{path}, example {number}: {error}")
    if problems or not examples:
        raise InputError("\n".join(problems) or f"{path} holds no example; write one as {_SHAPE}")
    return examples


def _entries(text: str, path: Path) -> Iterator[Any]:
    """One list, one object, or objects one after another: the content decides, not the file's name."""
    decoder = json.JSONDecoder(parse_float=Decimal)
    position = 0
    while position < len(text):
        if text[position].isspace() or text[position] == ",":
            position += 1
            continue
        try:
            value, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not valid JSON or JSON Lines: {error}") from error
        if isinstance(value, dict) and list(value) == ["examples"]:
            value = value["examples"]
        yield from value if isinstance(value, list) else [value]


def _example(entry: Any, folder: Path) -> Example:
    if not isinstance(entry, dict):
        raise InputError(f"expected an object such as {_SHAPE}")
    entry = {key.strip().lower(): value for key, value in entry.items()}
    if unknown := [key for key in entry if key not in _KEYS]:
        raise InputError(f'unknown key {unknown[0]!r}; the keys are {", ".join(_KEYS)}, and values go inside "item"')
    return Example(_url(entry.get("url")), _items(entry), _file(entry.get("file"), folder))


def _url(value: Any) -> str:
    url = value.strip() if isinstance(value, str) else ""
    if url and "://" not in url:
        url = f"https://{url}"
    if not url.lower().startswith(("http://", "https://")):
        raise InputError('"url" must be the http or https address of the page')
    return url


def _items(entry: dict[str, Any]) -> list[dict[str, Any]]:
    if entry.get("item") and entry.get("items"):
        raise InputError('give "item" or "items", not both')
    given = entry.get("item") or entry.get("items")
    items: list[Any] = given if isinstance(given, list) else [given]
    if not items or not all(isinstance(item, dict) and item for item in items):
        raise InputError('"item" must be an object of field values, or "items" a list of them')
    # A line of a feed can be pasted in as it is.
    return [{key.strip(): value for key, value in item.items() if key != "_meta"} for item in items]


def _file(value: Any, folder: Path) -> Path | None:
    if value in (None, ""):
        return None
    file = folder / Path(str(value).strip().replace("\\", "/")).expanduser()
    if not file.is_file():
        raise InputError(f"the saved page {file} does not exist")
    return file

"""A request that a page made, and the places in it where a value can be changed."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from extractor.dom.limits import MAX_PAGE_SIZE

JsonPath = tuple[str | int, ...]
Slot = JsonPath
"""A place in a request: "path", "query", "form" or "json", then the way to the value."""

_WRITES = re.compile(r"(?<![a-z])(mutation|cart|basket|checkout|wishlist|subscribe|logout)(?![a-z])", re.IGNORECASE)
_QUERY_STRING = re.compile(r"\w+=[^&\s]*(?:&\w+=[^&\s]*)+")
_MAX_DEPTH = 8


def parse_json(text: str) -> Any:
    """The object or array in `text`, or None. A prefix against script inclusion is passed over."""
    text = text.lstrip("\ufeff \r\n\t").removeprefix(")]}'").lstrip(", \r\n")
    try:
        return json.loads(text) if text.startswith(("{", "[")) and len(text) < MAX_PAGE_SIZE else None
    except (ValueError, RecursionError):
        return None


def leaves(data: Any, path: JsonPath = ()) -> Iterator[tuple[JsonPath, Any]]:
    """Every plain value with its path. Of a list only the first and last entries are entered."""
    if len(path) > _MAX_DEPTH:
        return
    if isinstance(data, dict):
        for key, value in data.items():
            yield from leaves(value, (*path, key))
    elif isinstance(data, list):
        for index in (-1, 0)[: len(data)]:
            yield from leaves(data[index], (*path, index))
    else:
        yield path, data


def dig(data: Any, path: JsonPath | list[Any]) -> Any:
    """The value at `path`, or None."""
    try:
        for step in path:
            data = data[step]
    except (LookupError, TypeError):
        return None
    return data


@dataclass(frozen=True, slots=True)
class Call:
    """`body` is None when it was not text, and so cannot be sent again."""

    method: str
    url: str
    headers: dict[str, str]
    body: str | None

    @property
    def endpoint(self) -> str:
        """The URL without its query and its numbers."""
        return re.sub(r"\d+", "", self.url.partition("?")[0])

    @property
    def only_reads(self) -> bool:
        """A POST may list items too, unless it looks as if it changed something."""
        if self.body is None or not self.url.startswith(("http://", "https://")):
            return False
        operation = str(dig(parse_json(self.body), ["query"]) or "").lstrip()[:9]
        return self.method == "GET" or (
            self.method == "POST" and not _WRITES.search(urlsplit(self.url).path + " " + operation)
        )

    def slots(self) -> dict[Slot, Any]:
        parts = urlsplit(self.url)
        found: dict[Slot, Any] = {("path", index): piece for index, piece in enumerate(parts.path.split("/")) if piece}
        found |= _pair_slots("query", parts.query)
        if (data := parse_json(self.body or "")) is not None:
            return found | dict(_json_slots(data))
        return found | _pair_slots("form", self.body or "")

    def with_value(self, slot: Slot, value: Any) -> Call:
        parts, place = urlsplit(self.url), slot[0]
        if place == "path":
            pieces = parts.path.split("/")
            pieces[int(slot[1])] = quote(str(value), safe="")
            return replace(self, url=parts._replace(path="/".join(pieces)).geturl())
        if place == "query":
            return replace(self, url=parts._replace(query=_set_pair(parts.query, slot[1:], value)).geturl())
        if place == "form":
            return replace(self, body=_set_pair(self.body or "", slot[1:], value))
        return replace(self, body=_set_json(self.body or "", slot[1:], value))


@dataclass(frozen=True, slots=True)
class Exchange(Call):
    """A call and its answer. The status is 0 if none came."""

    status: int
    retry_after: str | None
    text: str

    @property
    def failed(self) -> bool:
        return not 0 < self.status < 400

    @property
    def call(self) -> Call:
        return Call(self.method, self.url, self.headers, self.body)


def _json_slots(data: Any) -> Iterator[tuple[Slot, Any]]:
    """A search API may take its parameters as a query string inside the JSON."""
    for slot, value in leaves(data, ("json",)):
        if isinstance(value, str) and _QUERY_STRING.fullmatch(value):
            yield from (((*slot, name), inner) for name, inner in parse_qsl(value, keep_blank_values=True))
        else:
            yield slot, value


def _pair_slots(place: str, pairs: str) -> dict[Slot, Any]:
    found: dict[Slot, Any] = {}
    for name, value in parse_qsl(pairs, keep_blank_values=True):
        data = parse_json(value)
        found |= {(place, name): value} if data is None else dict(leaves(data, (place, name)))
    return found


def _set_pair(pairs: str, path: JsonPath, value: Any) -> str:
    """The other pairs stay exactly as the page wrote them."""
    pieces = pairs.split("&")
    for index, piece in enumerate(pieces):
        for name, old in parse_qsl(piece, keep_blank_values=True):
            if name == path[0]:
                pieces[index] = urlencode({name: _set_json(old, path[1:], value) if path[1:] else value})
    return "&".join(pieces)


def _set_json(text: str, path: JsonPath, value: Any) -> str:
    data = parse_json(text)
    holder = dig(data, path[:-1])
    if isinstance(holder, str):
        dig(data, path[:-2])[path[-2]] = _set_pair(holder, path[-1:], value)
    else:
        holder[path[-1]] = str(value) if isinstance(holder[path[-1]], str) else value
    return json.dumps(data, separators=(",", ":"))

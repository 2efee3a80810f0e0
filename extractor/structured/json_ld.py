"""JSON-LD blocks as entities, with references resolved."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from extractor.dom.document import Document
from extractor.structured.entity import Entity, as_list, decode_characters, short_name
from extractor.structured.literals import NotData, parse_literal

MAX_REFERENCE_DEPTH = 40
MAX_VALUES_IN_BLOCK = 200

_OPENING = re.compile(r"[{\[]")


def read_json_ld(document: Document) -> list[Entity]:
    """The top-level entities of every block. Each block is parsed alone, so a broken one spoils no other."""
    blocks = [
        value
        for script in document.root.iter("script")
        if "ld+json" in (script.get("type") or "").lower()
        for value in _values(script.text or "")
    ]
    resolver = _Resolver(blocks)
    found = (resolver.convert(member, 0) for member in _members(blocks))
    return list({id(entity): entity for entity in found if isinstance(entity, Entity)}.values())


def _values(text: str) -> Iterator[Any]:
    """The values of one block, which may be wrapped in a comment or CDATA, escaped as HTML, or several in a row."""
    if '"' not in text:
        text = decode_characters(text)
    at = text.find("CDATA[") + len("CDATA[") if "CDATA[" in text[:40] else 0
    for _ in range(MAX_VALUES_IN_BLOCK):
        if not (opening := _OPENING.search(text, at)):
            return
        try:
            value, at = parse_literal(text, opening.start())
        except NotData:
            return
        yield value


def _members(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for item in value:
            yield from _members(item)
    elif isinstance(value, dict):
        if "@type" in value or "@graph" not in value:
            yield value
        yield from _members(value.get("@graph"))


def _is_reference(value: dict[str, Any]) -> bool:
    return isinstance(value.get("@id"), str) and value.keys() <= {"@id", "@type"}


class _Resolver:
    """Turns parsed JSON into entities. A reference back to an entity in progress stays bare, so there is no cycle."""

    def __init__(self, blocks: list[Any]) -> None:
        self._defined: dict[str, list[dict[str, Any]]] = {}
        self._done: dict[int, Entity] = {}
        self._open: set[int] = set()
        self._index(blocks)

    def _index(self, value: Any) -> None:
        if isinstance(value, dict) and isinstance(value.get("@id"), str) and not _is_reference(value):
            self._defined.setdefault(value["@id"], []).append(value)
        for child in value.values() if isinstance(value, dict) else value:
            if isinstance(child, dict | list):
                self._index(child)

    def convert(self, value: Any, depth: int) -> Any:
        if isinstance(value, str):
            return decode_characters(value)
        if not isinstance(value, dict | list):
            return value
        if depth > MAX_REFERENCE_DEPTH:
            return None
        if isinstance(value, list):
            items = (self.convert(item, depth + 1) for item in value)
            return [inner for item in items for inner in as_list(item)]
        for wrapper in ("@value", "@list", "@set"):
            if wrapper in value:
                return self.convert(value[wrapper], depth + 1)
        return self._entity(self._target(value), depth)

    def _target(self, value: dict[str, Any]) -> dict[str, Any]:
        """What a reference points to. Sites give one id to several things, so a stated type has to agree."""
        if not _is_reference(value):
            return value
        definitions = self._defined.get(value["@id"], [])[:10]
        fitting = (other for other in definitions if value.get("@type") in (None, other.get("@type")))
        target = max(fitting, key=len, default=value)
        return value if id(target) in self._open else target

    def _entity(self, value: dict[str, Any], depth: int) -> Entity:
        if id(value) in self._done:
            return self._done[id(value)]
        self._open.add(id(value))
        entity = Entity()
        types = as_list(value.get("@type") or value.get("type"))
        entity["@type"] = [short_name(name) for name in types if isinstance(name, str)]
        for key, item in value.items():
            name = short_name(key) if ":" in key else key
            if name not in ("@type", "@context", "@graph") and (converted := self.convert(item, depth + 1)) is not None:
                entity[name] = converted
        self._open.discard(id(value))
        self._done[id(value)] = entity
        return entity

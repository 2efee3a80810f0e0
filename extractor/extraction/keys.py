"""What tells one item from another: its key, and the further keys by which the same item is known again."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any
from urllib.parse import parse_qsl
from zlib import crc32

from pydantic import BaseModel

from extractor.dom.document import Document
from extractor.dom.urls import canonical
from extractor.extractors.registry import type_of
from extractor.extractors.result import Record
from extractor.navigation.urls import folders_of
from extractor.records.links import canonical_link
from extractor.schemas.fields import derived_fields
from extractor.state.tasks import digest

_IMAGE_SIZE = re.compile(r"\d{2,4}x\d{0,4}|\b[whs]_?\d{2,4}|@\dx|small|medium|large|thumb|\.\w+$|[-_/]")
_NAMES_THE_IMAGE = re.compile(r"(?:image|img|photo|file|product|media)?_?(?:id|name|url|src|path|colou?r|sku)?", re.I)
_IN_COLLECTION = re.compile(r"/collections/[^/?#]+(?=/products/)")
_BITS = 31


def name_field_of(schema: type[BaseModel]) -> str:
    item_type = type_of(schema)
    return (item_type and item_type.name_field) or ""


class Keys:
    """An item is its URL and name; failing those, or where its list repeats them, its site and all its values."""

    def __init__(self, schema: type[BaseModel], site: str) -> None:
        self._site, self._name = site, name_field_of(schema)
        self._derived = {spec.name for spec in derived_fields(schema)} - {"options"}
        self.marks: dict[int, int] = {}
        """For each key that was given out, the mark of its first record."""

    def of(self, records: Sequence[Record]) -> list[int]:
        keys = []
        for record in records:
            values, mark = record.values, mark_of(record.values)
            url = values.get("url") if self._name else None
            key = self._of_variant(values) or (digest(f"{canonical(url)} {values.get(self._name)}") if url else None)
            if key is None or differ(self.marks.get(key, mark), mark):
                key = self.by_values(record)
            self.marks[key] = self.marks.get(key) or mark
            keys.append(key)
        return keys

    def _of_variant(self, values: Mapping[str, Any]) -> int | None:
        """A variant is the same on whichever of its product's pages it is read."""
        options = values.get("options")
        if not values.get("group_id") or not (isinstance(options, dict) or values.get("sku")):
            return None
        chosen = sorted(str(value).casefold() for value in options.values()) if isinstance(options, dict) else []
        return digest(f"{self._site} {values['group_id']} {values.get('name')} {values.get('sku')} {chosen}")

    def by_values(self, record: Record) -> int:
        values = {name: value for name, value in record.values.items() if name not in self._derived}
        return key_of_all(values, self._site + record.identity)

    def aliases(self, record: Record, page: Document | None) -> list[int]:
        """The same item under another URL has its SKU or its canonical link. `page` is its own, if that was read."""
        values = record.values
        url = (page and canonical_link(page)) or values.get("url")
        if not (self._name and url and (page or "/products/" in url)):
            return []
        # The colours of a product may share its SKU, its name and its price.
        same = (page and values.get("sku")) or canonical(_IN_COLLECTION.sub("", url))
        signs = [f"{same} {mark_of(values)}"]
        if body := values.get("body"):  # An article may stand in each of its sections' folders.
            signs.append(f"{folders_of(url)[-1:]} {values.get('date_published')} {body}")
        return [~digest(f"{self._site} {values.get(self._name)} {sign}") for sign in signs]


def mark_of(values: Mapping[str, Any]) -> int:
    """A hash of what tells apart cards with one name and link: the offer in its high half, the image in its low."""
    offer, image = _offer(values), values.get("image")
    high = crc32(offer.encode("utf-8", "replace")) >> 1 if offer else 0
    low = crc32(at_any_size(image).encode("utf-8", "replace")) >> 1 if isinstance(image, str) else 0
    return high << _BITS | low


def at_any_size(image: str) -> str:
    """Most of a query gives a size, a version or a signature. That of `image.php` or a resizer names the image."""
    path, _, query = image.partition("?")
    named = (value.partition("?")[0] for name, value in parse_qsl(query) if _NAMES_THE_IMAGE.fullmatch(name))
    return "".join(_IMAGE_SIZE.sub("", part) for part in ((path, *named) if query else (path,)))


def differ(mark: int, other: int) -> bool:
    """A half that one of them lacks decides nothing: a price or an image may come late."""
    halves = ((mark >> _BITS, other >> _BITS), (mark % 2**_BITS, other % 2**_BITS))
    return mark != other and any(one and two and one != two for one, two in halves)


def _offer(values: Mapping[str, Any]) -> str:
    price, rest = values.get("price"), (values.get("sku"), values.get("location"), values.get("options"))
    if price is None and not any(rest):
        return ""
    return f"{float(price) if isinstance(price, Decimal | int) else price} {rest}"


def key_of_all(values: Mapping[str, Any], site: str) -> int:
    plain = {name: value.normalize() if isinstance(value, Decimal) else value for name, value in values.items()}
    return digest(site + repr(sorted((name, str(value)) for name, value in plain.items() if value is not None)))

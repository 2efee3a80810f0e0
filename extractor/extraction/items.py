"""From records to items: their keys, their `_meta`, and what a card adds to its item's page."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, Self

from pydantic import BaseModel
from scrapy.crawler import Crawler

from extractor.checked import Checked
from extractor.components import shared
from extractor.dom.urls import canonical
from extractor.extractors.registry import type_of
from extractor.extractors.result import Record
from extractor.schemas.fields import derived_fields
from extractor.state.job import Job
from extractor.state.record import now
from extractor.state.request_state import RequestState
from extractor.state.tasks import digest

Item = dict[str, Any]

_PRICE_FIELDS = ("price", "regular_price", "currency")


def own_meta(item: Any) -> dict[str, Any] | None:
    """The `_meta` of an item that has been given one here."""
    meta = item.get("_meta") if isinstance(item, dict) else None
    return meta if isinstance(meta, dict) and "key" in meta and "run" in meta else None


def keys_of(records: Sequence[Record], schema: type[BaseModel], site: str) -> list[int]:
    """An item is its URL and name; failing those, or where they repeat on one page, its site and all its values."""
    item_type, derived = type_of(schema), {spec.name for spec in derived_fields(schema)}
    name_field = item_type.name_field if item_type else None

    def by_values(values: Item) -> int:
        return key_of_all({name: value for name, value in values.items() if name not in derived}, site)

    keys: list[int] = []
    taken: dict[int, Record] = {}
    for record in records:
        values = record.values
        url = values.get("url") if name_field else None
        if variant := _variant_key(values, site):
            keys.append(variant if taken.setdefault(variant, record) is record else by_values(values))
            continue
        key = digest(f"{canonical(url)} {values.get(name_field or '')}") if url else by_values(values)
        first = taken.setdefault(key, record)
        keys.append(key if first is record or _same_offer(first.values, values) else by_values(values))
    return keys


def _variant_key(values: Item, site: str) -> int | None:
    """A variant is the same on whichever of its product's pages it is read."""
    options = values.get("options")
    if not values.get("group_id") or not (isinstance(options, dict) or values.get("sku")):
        return None
    chosen = sorted(str(value).casefold() for value in options.values()) if isinstance(options, dict) else []
    return digest(f"{site} {values['group_id']} {values.get('name')} {values.get('sku')} {chosen}")


def _same_offer(one: dict[str, Any], other: dict[str, Any]) -> bool:
    return all(one.get(name) == other.get(name) for name in ("price", "sku", "location"))


def key_of_all(values: Mapping[str, Any], site: str) -> int:
    plain = {name: value.normalize() if isinstance(value, Decimal) else value for name, value in values.items()}
    return digest(site + repr(sorted((name, str(value)) for name, value in plain.items() if value is not None)))


def merge_card(record: Record, card: dict[str, Any]) -> None:
    """The item's page wins. The card fills its gaps, but a price is never put together from both."""
    listed, values = card.get("price"), record.values
    if isinstance(price := values.get("price"), Decimal) and (listed is None or price != Decimal(str(listed))):
        if listed is not None:
            record.conflicts.append(f"price: the listing showed {listed}")
        card = {name: value for name, value in card.items() if name not in _PRICE_FIELDS}
    known = {name: value for name, value in values.items() if value is not None}
    record.values = card | known | ({"url": card["url"]} if "url" in card else {})


class ItemBuilder:
    def __init__(self, run: str, *, field_sources: bool) -> None:
        self._run, self._field_sources = run, field_sources

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        field_sources = Checked(crawler.settings).flag("EXTRACTOR_FIELD_SOURCES")
        return cls(shared(crawler, Job).record.id, field_sources=field_sources)

    def meta(self, state: RequestState | None, url: str | None, reader: str) -> dict[str, Any]:
        """Without a `state`, that of an item which no page gave."""
        ours = {"source_url": url, "fetched_at": state.fetched_at or now() if state else now()}
        ours |= {"fetched_by": state.fetched_by if state else None, "read_by": reader}
        ours |= {"seed": state.seed if state else None, "run": self._run, "key": ""}
        taken, extra = (*ours, "conflicts", "fields"), state.task.extra if state else {}
        return ours | {f"seed_{name}" if name in taken else name: value for name, value in extra.items()}

    def items(self, state: RequestState, records: dict[int, Record], url: str, reader: str) -> list[Item]:
        meta, items = self.meta(state, url, reader), []
        for key, record in records.items():
            own: dict[str, Any] = {**meta, "key": f"{key:016x}"}
            if record.conflicts:
                own["conflicts"] = record.conflicts
            if self._field_sources:
                own["fields"] = {name: {"source": e.source, "raw": e.raw} for name, e in record.evidence.items()}
            items.append({**record.values, "_meta": own})
        return items

    def card_alone(self, state: RequestState, reason: str) -> Item:
        """The listing's values, for an item whose own page could not be read."""
        state.task.card_sent = True
        record = Record(state.task.card or {}, conflicts=[f"the detail page was not read: {reason}"])
        assert state.schema
        (key,) = keys_of([record], state.schema, state.site)
        return self.items(state, {key: record}, state.task.url, "card")[0]

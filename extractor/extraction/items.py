"""From records to items: their `_meta`, and what a card adds to its item's page."""

from __future__ import annotations

from decimal import Decimal
from typing import Any, Self

from scrapy.crawler import Crawler

from extractor.checked import Checked
from extractor.components import shared
from extractor.extraction.keys import Keys
from extractor.extractors.result import Record
from extractor.records.links import VARIANT
from extractor.state.job import Job
from extractor.state.record import now, timestamp
from extractor.state.request_state import RequestState

Item = dict[str, Any]

_PRICE_FIELDS = ("price", "regular_price", "currency")
_OF_ALL_VARIANTS = ("brand", "description", "category", "rating", "review_count")


def own_meta(item: Any) -> dict[str, Any] | None:
    """The `_meta` of an item that has been given one here."""
    meta = item.get("_meta") if isinstance(item, dict) else None
    return meta if isinstance(meta, dict) and "key" in meta and "run" in meta else None


def merge_card(record: Record, card: dict[str, Any]) -> None:
    """The item's page wins. The card fills its gaps, but a price is never put together from both.

    Where the card's URL names a variant, a script may have yet to select it. The card then wins.
    """
    listed, values = card.get("price"), record.values
    names_variant = VARIANT.search((card.get("url") or "").partition("#")[0])
    if isinstance(price := values.get("price"), Decimal) and (listed is None or price != Decimal(str(listed))):
        if listed is not None and names_variant and not values.get("variant_count"):
            record.conflicts.append(f"price: the page showed {price}, perhaps for another variant than its URL names")
            record.values = {name: value for name, value in values.items() if name in _OF_ALL_VARIANTS} | card
            record.evidence = {name: one for name, one in record.evidence.items() if name not in card}
            return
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
        ours |= {"unchanged_since": timestamp(state.earlier.read_at)} if state and state.earlier else {}
        taken, extra = (*ours, "conflicts", "fields", "unchanged_since"), state.task.extra if state else {}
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

    def cards_alone(self, state: RequestState, reason: str) -> list[Item]:
        """The listing's values, or the earlier parts', for an item whose page could not be read."""
        state.task.card_sent = True
        page = "the article's next page" if state.task.role == "part" else "the detail page"
        records = [Record(card, conflicts=[f"{page} was not read: {reason}"]) for card in state.task.cards]
        assert state.schema
        keys = Keys(state.schema, state.site).of(records)
        return self.items(state, dict(zip(keys, records, strict=True)), state.task.url, "card")

"""From records to items and further pages: keys, `_meta`, detail pages and the next page."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import orjson

from extractor.crawl.record import line, now
from extractor.crawl.sheet import Sheet
from extractor.crawl.visit import Item, Visit
from extractor.dom.urls import canonical, same_site
from extractor.extractors.result import Record
from extractor.schemas import Article, JobPosting, Product
from extractor.state.tallies import OVER_LIMIT, TOO_DEEP
from extractor.state.tasks import Role, digest

if TYPE_CHECKING:
    from extractor.crawl.session import Crawl

# Ends a list that has no end, when the user has set no limit.
MAX_STEPS = 10_000
_BATCH = 1_000
_NAME_FIELDS = ((Product, "name"), (Article, "headline"), (JobPosting, "title"))
_PRICE_FIELDS = ("price", "regular_price", "currency")


def keys_of(records: Sequence[Record], name_field: str | None, site: str) -> list[int]:
    """An item is its address and name; failing those, or where they repeat on one page, its site and all its values."""
    keys: list[int] = []
    taken: dict[int, Record] = {}
    for record in records:
        values = record.values
        url = values.get("url") if name_field else None
        key = digest(f"{canonical(url)} {values.get(name_field or '')}") if url else _key_of_all(values, site)
        first = taken.setdefault(key, record)
        keys.append(key if first is record or _same_offer(first.values, values) else _key_of_all(values, site))
    return keys


def _same_offer(one: dict[str, Any], other: dict[str, Any]) -> bool:
    return all(one.get(name) == other.get(name) for name in ("price", "sku", "location"))


def _amount(value: Any) -> Decimal | None:
    return None if value is None else Decimal(str(value))


def _key_of_all(values: dict[str, Any], site: str) -> int:
    plain = {name: value.normalize() if isinstance(value, Decimal) else value for name, value in values.items()}
    return digest(site + repr(sorted((name, str(value)) for name, value in plain.items() if value is not None)))


class Harvest:
    """What one visit has taken so far."""

    def __init__(self, crawl: Crawl, visit: Visit) -> None:
        self._crawl, self._visit, self._task = crawl, visit, visit.task
        self._name_field = next((name for kind, name in _NAME_FIELDS if issubclass(crawl.schema, kind)), None)
        self.seen: set[int] = set()
        self.new_to_seed = self.repeated = 0

    def unseen(self, sheet: Sheet) -> tuple[dict[int, Record], dict[int, str]]:
        """The records and entries that this visit has not taken yet, by their keys."""
        records = sheet.reading.records
        keyed = zip(keys_of(records, self._name_field, self._visit.site), records, strict=True)
        entries = ((digest(canonical(url)), url) for url in sheet.reading.entries)
        fresh: dict[int, Record] = {}
        for key, record in keyed:
            if key not in self.seen:
                fresh.setdefault(key, record)
        return fresh, {key: url for key, url in entries if key not in self.seen}

    async def take(self, sheet: Sheet, records: dict[int, Record], entries: dict[int, str]) -> list[Item]:
        crawl, visit, task = self._crawl, self._visit, self._task
        keys = [*records, *entries]
        self.seen.update(keys)
        visit.found += len(keys)
        visit.read_by = sheet.reading.reader if keys else visit.read_by
        visit.total = visit.total or sheet.total
        visit.shortfall = visit.shortfall or sheet.reading.shortfall
        if sheet.reading.note and sheet.reading.note not in visit.notes:
            visit.notes.append(sheet.reading.note)
        if sheet.is_list and keys:
            new = crawl.frontier.note_listed(task, keys, task.id ^ task.step * bool(task.call))
            self.new_to_seed, self.repeated = self.new_to_seed + new, self.repeated + len(keys) - new
        if entries and task.role in ("seed", "next"):
            await self.follow(list(entries.values()), "detail")
        if sheet.reading.kind == "listing" and (crawl.arguments.details or task.role == "entry"):
            records = self._follow_cards(records, sheet)
        return self._items(records, sheet.document.url, sheet.reading.reader)

    async def follow(self, urls: list[str], role: Role, **more: Any) -> None:
        for start in range(0, len(urls), _BATCH):
            self._crawl.books.add([self._task.child(url, role, **more) for url in urls[start : start + _BATCH]])
            await asyncio.sleep(0)
        self._visit.notes.append(f"it names {len(urls)} pages")

    def _follow_cards(self, records: dict[int, Record], sheet: Sheet) -> dict[int, Record]:
        """Queue each card's own page, and give back the cards that have none."""
        links = Counter(record.values.get("url") for record in records.values())
        own = {
            key: self._task.child(url, "detail", card=orjson.loads(line(record.values)))
            for key, record in records.items()
            if (url := record.values.get("url")) and links[url] == 1 and same_site(url, sheet.document.url)
        }
        own = {key: task for key, task in own.items() if task.id != self._task.id}
        admissions = self._crawl.books.add(list(own.values()))
        followed = {key for key, admission in zip(own, admissions, strict=True) if admission != "over"}
        if followed:
            self._visit.notes.append(f"it leads to {len(followed)} detail pages")
        return {key: record for key, record in records.items() if key not in followed}

    def follow_next(self, sheet: Sheet) -> None:
        """Queue the next page, unless this one brought nothing new but a sponsored card or two."""
        task, new = self._task, self.new_to_seed
        if not sheet.next_url or task.role == "detail":
            return
        if not self.seen and (task.role != "next" or task.guessed):
            return
        if self.repeated and new <= 2 and self.repeated >= 2 * new - 1:
            self._visit.notes.append("the list brings nothing new")
            return
        depth = (task.depth if task.role == "next" else 0) + 1
        if self._is_too_deep(depth):
            return
        # One empty page in the middle of a list is not its end.
        self._crawl.books.add([task.child(sheet.next_url, "next", depth=depth, guessed=sheet.guessed or not self.seen)])

    def may_step(self, step: int) -> bool:
        """Whether the limits allow the `step`th batch after the first of this page's list."""
        task, max_pages = self._task, self._crawl.arguments.max_pages
        if step <= task.step:
            return True
        if self._is_too_deep((task.depth if task.role == "next" else 0) + step):
            return False
        if max_pages and not self._crawl.frontier.spend_page(max_pages):
            self._visit.shortfall = OVER_LIMIT
            return False
        task.step = step
        return True

    def _is_too_deep(self, depth: int) -> bool:
        max_depth = self._crawl.arguments.max_depth
        if depth <= (MAX_STEPS if max_depth is None else max_depth):
            return False
        self._visit.shortfall = f"the list had not ended after {MAX_STEPS} steps" if max_depth is None else TOO_DEEP
        return True

    def card_alone(self, reason: str) -> list[Item]:
        """The listing's values, for an item whose own page could not be read."""
        self._task.card_sent = True
        record = Record(self._task.card or {}, conflicts=[f"the detail page was not read: {reason}"])
        return self._items(
            dict(zip(keys_of([record], self._name_field, self._visit.site), [record], strict=True)),
            self._task.url,
            "card",
        )

    def merge_card(self, record: Record) -> None:
        """The item's page wins. The card fills its gaps, but a price is never put together from both."""
        card, values = dict(self._task.card or {}), record.values
        if isinstance(price := values.get("price"), Decimal) and price != _amount(card.get("price")):
            if card.get("price") is not None:
                record.conflicts.append(f"price: the listing showed {card['price']}")
            card = {name: value for name, value in card.items() if name not in _PRICE_FIELDS}
        known = {name: value for name, value in values.items() if value is not None}
        record.values = card | known | ({"url": card["url"]} if "url" in card else {})

    def _items(self, records: dict[int, Record], url: str, reader: str) -> list[Item]:
        visit = self._visit
        ours = {"source_url": url, "fetched_at": visit.fetched_at or now(), "fetched_by": visit.fetched_by}
        ours |= {"read_by": reader, "seed": visit.seed, "run": self._crawl.record.id, "key": ""}
        taken = (*ours, "conflicts", "fields")
        meta = ours | {f"seed_{name}" if name in taken else name: value for name, value in self._task.extra.items()}
        items = []
        for key, record in records.items():
            item = Item(record.values)
            item.key, item.visit = key, visit
            own: dict[str, Any] = {**meta, "key": f"{key:016x}"}
            if record.conflicts:
                own["conflicts"] = record.conflicts
            if self._crawl.field_sources:
                own["fields"] = {name: {"source": e.source, "raw": e.raw} for name, e in record.evidence.items()}
            item["_meta"] = own
            items.append(item)
        return items

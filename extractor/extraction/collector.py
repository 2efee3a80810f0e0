"""What one page has given so far: its items, and Requests for its items' own pages and for the next page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

import orjson
from scrapy import Request

from extractor.discovery.crawl import Discovery
from extractor.dom.urls import same_site
from extractor.extraction.items import Item, ItemBuilder, keys_of
from extractor.extraction.links import Links
from extractor.extraction.result import PageResult
from extractor.extractors.result import Record
from extractor.state.frontier import Frontier
from extractor.state.record import line
from extractor.state.request_state import RequestState
from extractor.state.tasks import Role, url_id

Output = list[Item | Request]


class Collector:
    def __init__(
        self,
        state: RequestState,
        builder: ItemBuilder,
        links: Links,
        frontier: Frontier,
        discovery: Discovery,
        *,
        details: bool,
    ) -> None:
        self._state, self._task, self._builder, self._links = state, state.task, builder, links
        self._frontier, self._discovery, self._details = frontier, discovery, details
        assert state.schema
        self._schema = state.schema
        self.seen: set[int] = set()
        self.new_to_list = self.repeated = 0

    def unseen(self, result: PageResult) -> tuple[dict[int, Record], dict[int, str]]:
        """The records and entries that have not been taken from this page yet, by their keys."""
        records = result.reading.records
        keyed = zip(keys_of(records, self._schema, self._state.site), records, strict=True)
        entries = ((url_id(url), url) for url in result.reading.entries)
        fresh: dict[int, Record] = {}
        for key, record in keyed:
            if key not in self.seen:
                fresh.setdefault(key, record)
        return fresh, {key: url for key, url in entries if key not in self.seen}

    def take(self, result: PageResult, records: dict[int, Record], entries: dict[int, str]) -> Output:
        state, task, reading = self._state, self._task, result.reading
        keys = [*records, *entries]
        self.seen.update(keys)
        state.found += len(keys)
        state.read_by = reading.reader if keys else state.read_by
        state.total = state.total or result.total
        state.shortfall = state.shortfall or reading.shortfall
        if reading.note and reading.note not in state.notes:
            state.notes.append(reading.note)
        if result.is_list and keys:
            new = self._frontier.note_listed(task, keys, task.id ^ task.step * bool(task.call))
            self.new_to_list, self.repeated = self.new_to_list + new, self.repeated + len(keys) - new
        if task.discovery and result.is_list:
            records, entries = self._discovery.new_to_site(task, records, entries)
        requests: Output = []
        if entries and task.role in ("seed", "next", "link"):
            requests = self.follow(entries.values(), "detail")
            state.notes.append(f"it names {len(entries)} pages")
        if reading.kind == "listing" and (self._details or task.role == "entry"):
            records = self._follow_cards(records, result, requests)
        return [*self._builder.items(state, records, result.document.url, reading.reader), *requests]

    def follow(self, urls: Iterable[str], role: Role, **more: Any) -> Output:
        requests = (self._links.follow(self._state, self._task.child(url, role, **more)) for url in urls)
        return [request for request in requests if request]

    def _follow_cards(self, records: dict[int, Record], result: PageResult, requests: Output) -> dict[int, Record]:
        """Ask for each card's own page, and give back the cards that have none."""
        links, left = Counter(record.values.get("url") for record in records.values()), {}
        for key, record in records.items():
            url, request, is_followed = record.values.get("url"), None, False
            if (
                url
                and links[url] == 1
                and same_site(url, result.document.url)
                and url_id(url) != url_id(self._task.url)
            ):
                task = self._task.child(url, "detail", card=orjson.loads(line(record.values)))
                request, is_followed = self._links.follow_card(self._state, task)
            requests += [request] if request else []
            if not is_followed:
                left[key] = record
        if len(left) < len(records):
            self._state.notes.append(f"it leads to {len(records) - len(left)} detail pages")
        return left

    def may_step(self, step: int) -> bool:
        return self._links.may_step(self._state, step)

    def next_page(self, result: PageResult) -> Output:
        """The next page, unless this one brought nothing new but a sponsored card or two."""
        task, new = self._task, self.new_to_list
        if not result.next_url or task.role == "detail":
            return []
        if not self.seen and (task.role != "next" or task.guessed):
            return []
        if self.repeated and new <= 2 and self.repeated >= 2 * new - 1:
            self._state.notes.append("the list brings nothing new")
            return []
        if self._links.is_too_deep(self._state, 1):
            return []
        # One empty page in the middle of a list is not its end.
        depth = (task.depth if task.role == "next" else 0) + 1
        return self.follow([result.next_url], "next", depth=depth, guessed=result.guessed or not self.seen)

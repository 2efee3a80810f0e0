"""What one page has given so far: its items, and Requests for its items' own pages."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import orjson
from scrapy import Request

from extractor.discovery.crawl import Discovery
from extractor.dom.urls import same_site
from extractor.extraction.items import Item, ItemBuilder
from extractor.extraction.keys import Keys, differ
from extractor.extraction.links import Links
from extractor.extraction.list_state import Listed, scope_of
from extractor.extraction.result import PageResult
from extractor.extractors.product.title import same_thing
from extractor.extractors.result import Record
from extractor.state.frontier import Frontier
from extractor.state.record import line
from extractor.state.request_state import RequestState
from extractor.state.tasks import Role, digest, url_id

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
        variants: bool,
    ) -> None:
        self._state, self._task, self._builder, self._links = state, state.task, builder, links
        self._frontier, self._discovery, self._details, self._variants = frontier, discovery, details, variants
        assert state.schema
        self._keys = Keys(state.schema, state.site)
        self.seen: set[int] = set()
        self.listed = Listed()
        self._scope = scope_of(state.task)
        self._shared_links: set[int] = set()
        """Those of cards that also stand, with other values, on an earlier page."""

    def unseen(self, result: PageResult) -> tuple[dict[int, Record], dict[int, str]]:
        """The records and entries that have not been taken from this page yet, by their keys."""
        records = result.reading.records
        keyed = zip(self._keys.of(records), records, strict=True)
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
        state.total = state.total or (None if self._scope else result.total)
        state.shortfall = state.shortfall or reading.shortfall
        if reading.note and reading.note not in state.notes:
            state.notes.append(reading.note)
        if result.is_list and keys:
            records = self._note_listed(records, entries)
        if task.discovery and result.is_list:
            records, entries = self._discovery.new_to_site(task, records, entries)
        requests: Output = []
        if entries and task.role in ("seed", "next", "link"):
            requests = self.follow(entries.values(), "detail")
            state.notes.append(f"it names {len(entries)} pages")
        if reading.kind == "listing" and (self._details or task.role == "entry"):
            records = self._follow_cards(records, result, requests)
        if reading.continues_at and len(records) == 1:
            records = self._follow_part(records, reading.continues_at, requests)
        page = result.document if reading.kind == "detail" else None
        state.aliases |= {key: more for key, record in records.items() if (more := self._keys.aliases(record, page))}
        url = (task.role == "part" and task.card and task.card.get("url")) or result.document.url
        return [*self._builder.items(state, records, url, reading.reader), *requests]

    def _note_listed(self, records: dict[int, Record], entries: dict[int, str]) -> dict[int, Record]:
        """A card with the name and link of one on an earlier page, and other values, gets a key of its own."""
        marks = self._keys.marks
        earlier = self._note({key: marks[key] for key in records} | dict.fromkeys(entries, 0))
        others = {key: self._keys.by_values(records[key]) for key in earlier if differ(earlier[key], marks.get(key, 0))}
        if others:
            self._shared_links.update(_page_of(records[key]) for key in others)
            earlier |= self._note({own: marks[key] for key, own in others.items()})
            records = {others.get(key, key): record for key, record in records.items()}
        self.listed.keys += (*records, *entries)
        self.listed.repeated += sum(key in earlier for key in (*records, *entries)) if earlier else 0
        return records

    def _note(self, marks: dict[int, int]) -> dict[int, int]:
        task, scope = self._task, self._scope
        scoped = {key ^ scope: mark for key, mark in marks.items()} if scope else marks
        earlier = self._frontier.note_listed(task, scoped, task.id ^ task.step * bool(task.call))
        return {key ^ scope: mark for key, mark in earlier.items()}

    def follow(self, urls: Iterable[str], role: Role, **more: Any) -> Output:
        requests = (self._links.follow(self._state, self._task.child(url, role, **more)) for url in urls)
        return [request for request in requests if request]

    def _follow_cards(self, records: dict[int, Record], result: PageResult, requests: Output) -> dict[int, Record]:
        """Ask for each card's own page, and give back the cards that have none."""
        by_page: dict[int, list[Record]] = defaultdict(list)
        for record in records.values():
            by_page[_page_of(record)].append(record)
        followed = set()
        for page, cards in by_page.items():
            url, names = cards[0].values.get("url"), [str(card.values.get("name")) for card in cards]
            is_one = len(cards) == 1 or (self._variants and all(same_thing(names[0], name) for name in names))
            is_away = url and same_site(url, result.document.url) and page != url_id(self._task.url)
            if url and is_one and is_away and page not in self._shared_links:
                values = [orjson.loads(line(card.values)) for card in cards]
                task = self._task.child(url, "detail", card=values[0], variant={"cards": values} if cards[1:] else None)
                request, is_followed = self._links.follow_card(self._state, task)
                requests += [request] if request else []
                if is_followed:
                    followed.add(page)
        left = {key: record for key, record in records.items() if _page_of(record) not in followed}
        if len(left) < len(records):
            self._state.notes.append(f"it leads to {len(records) - len(left)} detail pages")
        return left

    def _follow_part(self, records: dict[int, Record], url: str, requests: Output) -> dict[int, Record]:
        """The article so far travels with the request for its next page, which a sitemap may have named as well."""
        (record,) = records.values()
        task = self._task.child(url, "part", card=orjson.loads(line(record.values)), id=digest(f"part {url_id(url)}"))
        request, is_followed = self._links.follow_card(self._state, task)
        requests += [request] if request else []
        self._state.notes.append("the article goes on")
        return {} if is_followed else records

    def may_step(self, step: int) -> bool:
        return self._links.may_step(self._state, step)


def _page_of(card: Record) -> int:
    """Cards whose links differ only after "#" lead to one page."""
    return url_id(card.values.get("url") or "")

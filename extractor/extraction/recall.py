"""Taking up the routes of an earlier run, so that a site whose scripts have not changed needs no browser."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from scrapy.http import Response

from extractor.api.calls import Call, Exchange, parse_json
from extractor.api.ends import envelope_of, find_flags, stated_total
from extractor.api.scripts import fingerprint, linked_scripts, unversioned
from extractor.api.sources import is_followed_up, same_values
from extractor.api.steps import learn_stepper
from extractor.dom.document import Document
from extractor.dom.urls import canonical, template_of
from extractor.extraction.answers import read_answer
from extractor.extraction.fetching import Fetcher
from extractor.extraction.hints import BATCHES, drawing_scripts
from extractor.extraction.reader import Reader
from extractor.extraction.replay import Replayer, answer_text, batch_call
from extractor.extraction.result import PageResult
from extractor.extraction.routes import MAX_LISTS, KnownList, NumberedSource
from extractor.extractors.result import Record
from extractor.pagination.steps import place_of
from extractor.pagination.tabs import has_unread_tabs
from extractor.rules import Drift
from extractor.state.log import CrawlLog
from extractor.state.request_state import RequestState

_BECAUSE = "an earlier run found the list's data source"


class Recall:
    """A stored route is checked with its template's first plain page, and a list's first page is always fetched."""

    def __init__(
        self, state: RequestState, reader: Reader, fetcher: Fetcher, replayer: Replayer, log: CrawlLog
    ) -> None:
        self._state, self._task, self._reader, self._fetcher = state, state.task, reader, fetcher
        self._replayer, self._log = replayer, log
        self._route, self._key = reader.routes.of(state.task.url), canonical(state.task.url)
        # What is asked for under a login is not written down.
        self._store = None if fetcher.is_logged_in(state.task.url) else reader.route_store
        self._served: PageResult | None = None

    # From an earlier run

    async def restore(self, plain: PageResult) -> None:
        """Call it with the route's lock, for a page that would be rendered."""
        self._served, route, where = plain, self._route, (self._state.site, template_of(self._task.url))
        if self._store is None or route.is_recalled:
            return
        route.is_recalled = True
        if stored := self._store.fingerprint(*where):
            route.fingerprint = await self._fingerprint(plain.document)
            if route.fingerprint == stored:
                self._store.restore(*where, route)
            self._log.count("api/routes_restored" if route.fingerprint == stored else "api/routes_outdated")

    async def _fingerprint(self, document: Document) -> str:
        """Empty where it cannot be told."""
        urls = linked_scripts(document)
        bodies = await self._fetcher.scripts(self._state, unversioned(urls, document.url))
        return "" if bodies is None else fingerprint(urls, drawing_scripts(document), bodies)

    def _known_list(self) -> KnownList | None:
        """Its own, or that of another seed whose source serves this page too."""
        lists = self._route.lists
        return lists.get(self._key) or next((one for one in lists.values() if one.source.serves(self._task.url)), None)

    @property
    def knows_list(self) -> bool:
        known = self._known_list()
        is_surveyed = bool(self._task.discovery) or self._fetcher.scope == "site"
        return known is not None and not (
            self._task.fallbacks or self._task.attempts or (known.draws_links and is_surveyed)
        )

    async def read_list(self, plain: PageResult) -> PageResult | None:
        """The list's first page. The task's `call` is set if batches follow. None if the source no longer works."""
        known = self._known_list()
        assert known
        try:
            if has_unread_tabs(plain.document, plain.reading):
                raise Drift("the list has tabs")
            result = await self._first_page(known, plain)
            if self._fetcher.details and not any(record.values.get("url") for record in result.reading.records):
                raise Drift("it names no page for its records")
        except self._fetcher.failures as error:
            self._reader.routes.forget(self._task.url, known.source)
            self._task.call, self._state.evidence = None, ""
            self._state.to_cache = [entry for entry in self._state.to_cache if entry.way != "api"]
            self._log.event("api", self._state.site, f"the stored source of {self._task.url} is not enough: {error}")
            return None
        if known.source.call and not known.served:
            self._state.fetched_by = "api"
        return replace(result, document=plain.document, is_first=self._task.role != "next")

    async def _first_page(self, known: KnownList, plain: PageResult) -> PageResult:
        source, task = known.source, self._task
        if plain.reading.count != known.served and (known.stepper or known.envelope is not None):
            raise Drift(f"the page holds {plain.reading.count} records, where it held {known.served}")
        if known.stepper and source.call:
            task.call = batch_call(source, known.stepper, known.served // source.size + 1, _BECAUSE, plain.total)
            if known.served:
                return replace(plain, control=None)
            result, task.call = self._replayer.read_batch(await self._fetcher.ask(self._state, source.call))
            if not result.reading.count:
                raise Drift("it gave no records")
            return result
        if known.envelope is not None and source.call:
            return self._whole_list(known, answer_text(await self._fetcher.ask(self._state, source.call)))
        answer = await self._fetcher.ask(self._state, source.call_for(task.url)) if source.call else plain.document
        result = self._replayer.read_numbered(source, answer)
        if isinstance(answer, Response) and self._task.role != "next" and not place_of(task.url).is_inside:
            result.total = stated_total(parse_json(answer_text(answer)), source.flags)
        self._reader.routes.remember(task.url, source)
        return result

    def _whole_list(self, known: KnownList, text: str) -> PageResult:
        """A list that has grown may have gained a second page."""
        data = parse_json(text)
        result = read_answer(known.source.decoder, self._reader, self._task, text, data)
        if not 0 < result.reading.count <= known.source.size or envelope_of(data) != known.envelope:
            raise Drift("the list has changed in size")
        self._state.evidence = "the API gave the whole list, at the size that a browser last showed"
        return result

    # For a later run

    async def note_scripts(self) -> None:
        """Call it once the template's route is worth keeping. It may fetch the page's scripts."""
        if self._store and self._served and not self._route.fingerprint:
            self._route.fingerprint = await self._fingerprint(self._served.document)

    async def keep_numbered(self, source: NumberedSource, rendered: PageResult) -> None:
        """A later page's source takes the place of its first page's, having been learned from more."""
        pattern = source.numbering and source.numbering.pattern
        for url, known in self._route.lists.items():
            if pattern and known.source.numbering and known.source.numbering.pattern == pattern:
                self._route.lists[url] = replace(known, source=source)
                if url != self._key:
                    return
        if self._task.role != "next":
            call = source.call if self._fetcher.has_cookies(self._task.url) else None
            await self._keep(KnownList(source), rendered, call, rendered.reading.records)

    async def keep_batches(self, first: PageResult, *, has_ended: bool) -> None:
        """For a list that was walked in the browser, to its end or until its API took over."""
        batches, decoder, shown = self._replayer.batches, self._replayer.decoder, self._replayer.shown
        if not (batches and decoder) or self._task.role == "next" or self._state.shortfall or self._task.fallbacks:
            return
        (exchange, records), data = batches[0], parse_json(batches[0][0].text)
        served, size = next(at for at, one in enumerate(shown) if same_values([one], records)), len(records)
        is_in_step = not served % size and same_values(shown[served : served + size], records)
        if not is_in_step or is_followed_up(exchange, self._replayer.other_exchanges):
            return
        flags = find_flags(data, page=served // size + 1, size=size)
        source = NumberedSource(decoder=decoder, size=size, flags=flags, numbering=None, call=exchange.call)
        if known := self._as_stepped(source, batches, served) or self._as_whole(source, exchange, has_ended):
            await self._keep(known, first, exchange.call, records)

    def _as_stepped(
        self, source: NumberedSource, batches: Sequence[tuple[Exchange, list[Record]]], served: int
    ) -> KnownList | None:
        """The cursor that a served page holds is good for that day alone."""
        after = self._replayer.shown[served + source.size :][:1]
        if len(batches) < 2 or not after or not same_values(after, batches[1][1]):
            return None
        first = batches[0][0]
        stepper = learn_stepper(first.call, parse_json(first.text), batches[1][0].call)
        if stepper is None or (served and not stepper.counters) or (served and stepper.cursors):
            return None
        is_same = (call := stepper.next(first.call, parse_json(first.text))) and call.slots() == batches[1][0].slots()
        return KnownList(source, stepper, served) if is_same else None

    def _as_whole(self, source: NumberedSource, exchange: Exchange, has_ended: bool) -> KnownList | None:
        """A full batch of a list that has grown looks just the same, unless the answer counts the records."""
        envelope = envelope_of(parse_json(exchange.text))
        is_counted = stated_total(parse_json(exchange.text), source.flags) == source.size
        if has_ended and len(self._replayer.shown) == source.size and (is_counted or source.size not in BATCHES):
            return KnownList(source, envelope=envelope)
        return None

    async def _keep(self, known: KnownList, rendered: PageResult, call: Call | None, shown: Sequence[Record]) -> None:
        """The next run has none of the browser's cookies, so `call` must give the same without them."""
        if self._store is None or len(self._route.lists) >= MAX_LISTS:
            return
        if call and not await self._replayer.agrees(call, known.source.decoder, shown, len(shown), with_cookies=False):
            return
        await self.note_scripts()
        self._route.lists[self._key] = replace(known, draws_links=self._draws_links(rendered))

    def _draws_links(self, rendered: PageResult) -> bool:
        """Whether a script adds links to pages other than the list's own and its items'."""
        if self._served is None:
            return True
        inside = {link for record in rendered.reading.records for node in record.nodes for link in node.iter("a")}
        served = {link.get("href") for link in self._served.document.root.iter("a")}
        drawn = (link.get("href") for link in rendered.document.root.iter("a") if link not in inside)
        urls = (rendered.document.resolve(href) for href in drawn if href not in served)
        return any(url and canonical(url) != self._key and not place_of(url).is_inside for url in urls)

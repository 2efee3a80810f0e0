"""Reading one page, from its first response to its items and the Requests that it leads to."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from functools import partial

from scrapy.http import Response

from extractor.discovery.crawl import Discovery
from extractor.dom.document import Document
from extractor.extraction import triage
from extractor.extraction.collector import Collector, Output
from extractor.extraction.escalation import Escalation
from extractor.extraction.item_pages import ItemPage
from extractor.extraction.list_ends import MISSING, NOT_FOUND, ListEnd
from extractor.extraction.replay import NO_MORE, Replayer
from extractor.extraction.result import PageResult
from extractor.extraction.truncation import BREAKS_OFF, drop_cut_record, is_cut
from extractor.extraction.walk import Walk
from extractor.extractors.result import Reading, Record
from extractor.navigation.sitemaps import LinkList, read_link_list
from extractor.net.retries import RetryPolicy
from extractor.pagination.parts import next_in_header
from extractor.rules import Drift
from extractor.state.earlier_items import EarlierPage
from extractor.state.request_state import WAY, Again, PageOver, RequestState, TryAgain, failed
from extractor.threads import off_the_loop

MAX_SITEMAP_NESTING = 5
MAX_FALLBACKS = 3
_LINKS_AT_ONCE = 1_000


class PageReader:
    """It lasts as long as the page's lease, which may take a plain response and then a rendered one."""

    def __init__(
        self,
        state: RequestState,
        escalation: Escalation,
        collector: Collector,
        replayer: Replayer,
        discovery: Discovery,
        item_page: ItemPage,
        list_end: ListEnd,
        retries: RetryPolicy,
        walk: Callable[[PageResult], Walk],
        announce: Callable[[PageResult], Awaitable[object]],
    ) -> None:
        self._state, self._task, self._escalation, self._collector = state, state.task, escalation, collector
        self._replayer, self._discovery, self._walk, self._announce = replayer, discovery, walk, announce
        self._item_page, self._list_end, self._retries = item_page, list_end, retries

    async def batches(self, answer: Response | Exception) -> AsyncGenerator[Output]:
        """The page's output, a list at a time. Raises PageOver, TryAgain or Again where it does not simply end."""
        try:
            if self._state.earlier:
                batches = self._of_earlier_run(self._state.earlier)
            elif isinstance(answer, Response) and self._task.call:
                batches = self._of_api(answer)
            elif isinstance(answer, Response) and self._task.is_file:
                batches = self._discovery.of_file(self._state, answer, self._take_all)
            elif isinstance(answer, Response) and (links := await self._link_list(answer)):
                batches = self._of_link_list(links)
            else:
                batches = self._of_page(answer)
            async for batch in batches:
                yield batch
        except triage.NotFound as error:
            yield [*self._list_end.after_nothing(NOT_FOUND if error.is_soft else MISSING, None)]
        except TryAgain:
            self._state.to_cache.clear()
            self._escalation.distrust()
            raise

    def _take_all(self, result: PageResult) -> Output:
        return self._collector.take(result, *self._collector.unseen(result))

    async def _link_list(self, response: Response) -> LinkList | None:
        """None for a page. Raises PageOver for a file that is neither that, a sitemap nor a feed."""
        task = self._task
        if self._state.steps or response.meta.get(WAY) == "api":
            return None
        may_be_one = response.status == 200 and task.role in ("seed", "entry", "link")
        read = partial(read_link_list, response.body, response.url)
        links = await off_the_loop(len(response.body), read) if may_be_one else None
        if task.is_sitemap and may_be_one and not links:
            raise TryAgain("it is no sitemap or feed")
        if links or triage.is_html(response):
            return links
        triage.check_status(task, response.status, None)
        raise triage.not_html(task, response)

    async def _of_link_list(self, links: LinkList) -> AsyncGenerator[Output]:
        state, depth = self._state, self._task.depth
        if depth >= MAX_SITEMAP_NESTING:
            raise failed(f"sitemaps are nested more than {MAX_SITEMAP_NESTING} deep")
        state.found += len(links.urls)
        state.notes.append(f"it names {len(links.urls)} pages")
        if not links.complete:
            self._fall_short(f"the {links.kind} breaks off after {len(links.urls)} URLs")
        if self._task.role != "entry":
            state.evidence = "every URL that it names was read or is gone" if links.urls else "it names no URL"
        for start in range(0, len(links.urls), _LINKS_AT_ONCE):
            urls = links.urls[start : start + _LINKS_AT_ONCE]
            urls = urls if links.kind == "index" else self._discovery.wanted(urls)
            more = {"depth": depth + 1, "is_sitemap": links.kind == "index"}
            each = (self._collector.follow([url], "entry", lastmod=links.lastmods.get(url, ""), **more) for url in urls)
            yield [request for requests in each for request in requests]
            await asyncio.sleep(0)
        if links.next_url and links.urls:
            yield self._collector.follow([links.next_url], "entry", depth=depth, is_sitemap=True)

    async def _of_earlier_run(self, earlier: EarlierPage) -> AsyncGenerator[Output]:
        records = [Record(one["values"], conflicts=one["conflicts"]) for one in earlier.records]
        result = PageResult(Document("", earlier.url), Reading("detail", records, earlier.read_by))
        self._state.evidence = earlier.evidence
        self._state.notes.append("it has not changed since an earlier run")
        await self._announce(result)
        async for batch in self._discovery.of_page(self._state, result, "never"):
            yield batch
        yield self._take_all(result)

    async def _of_page(self, answer: Response | Exception) -> AsyncGenerator[Output]:
        state, task, collector, escalation = self._state, self._task, self._collector, self._escalation
        result = await self._first_result(answer)
        if look := self._list_end.objection(result):
            yield [*self._list_end.after_nothing(look, None)]
            return
        if first := self._item_page.first_part(result):
            state.found, state.evidence = 1, "the page is part of one article" * (task.role in ("seed", "link"))
            state.notes.append(f"it is a later part of {first}")
            yield collector.follow([first], "detail", card=task.card)
            return
        if is_of_one := result.reading.kind == "detail" or task.role in ("detail", "part"):
            self._item_page.check(result)
        await self._announce(result)
        async for batch in self._discovery.of_page(state, result, escalation.mode):
            yield batch
        if state.steps and not is_of_one:
            walk = self._walk(result)
            may_replay = escalation.mode == "auto" and task.fallbacks < MAX_FALLBACKS
            try:
                async for batch in walk.run(self._replayer if may_replay else None):
                    if walk.step:
                        escalation.list_went_on()
                    yield batch
            except Again:  # its API takes over
                await escalation.recall.keep_batches(result, has_ended=False)
                raise
            if walk.lost:
                self._fall_short(walk.lost)
            escalation.list_did_not_go_on()
            await escalation.recall.keep_batches(
                result, has_ended=not (walk.result.next_url or walk.result.control is not None)
            )
            result = walk.result
        if not (collector.seen or is_of_one):
            try:
                self._item_page.check(result)
            except PageOver:
                yield [*self._list_end.after_first(result)]
                raise
        if not collector.seen:
            yield self._take_all(result)
        state.close_page()
        escalation.let_others_go()
        if task.call:  # a stored route leads on from the first batch
            raise self._replayer.next_batch()
        # The next page comes last, so that a list's items reach the feed in its order.
        if task.role == "next" or collector.listed.keys:
            parts = collector.follow(self._list_end.other_parts(result, collector.listed), "link")
            yield [*self._list_end.after(result, collector.listed), *parts]

    async def _first_result(self, answer: Response | Exception) -> PageResult:
        state = self._state
        is_plain = not (state.steps or state.fallback)
        if is_plain and isinstance(answer, Response) and answer.meta.get(WAY) == "http" and answer.status < 300:
            state.is_cut = is_cut(answer.body.decode("latin-1"), expects_end_tag=self._list_end.before.is_closed)
            if state.is_cut:
                self._fall_short(BREAKS_OFF)
        result = await self._escalation.first_result(answer)
        triage.check_redirect(self._task, result)
        if isinstance(answer, Response) and result.is_list and not result.next_url and b"Link" in answer.headers:
            result.next_url = next_in_header(
                result.document, b",".join(answer.headers.getlist("Link")).decode("latin-1")
            )
        if state.is_cut:
            drop_cut_record(result.document, result.reading)
        return result

    def _fall_short(self, why: str) -> None:
        """What has come is used, once a second attempt has brought no more."""
        if self._retries.allows_second_look(self._state):
            raise TryAgain(why)
        self._state.shortfall = why

    async def _of_api(self, response: Response) -> AsyncGenerator[Output]:
        task, collector = self._task, self._collector
        assert task.call
        self._state.rendered_because, may_end = task.call["because"], task.call["may_end"]
        try:
            result, following = self._replayer.read_batch(response)
        except Drift as drift:
            if response.status in (200, 204, 404):
                await self._replayer.look_past_gap()
            raise self._replayer.back_to_the_browser(str(drift)) from drift
        if result.reading.records and not collector.may_step(task.step + 1):
            return
        yield self._take_all(result)
        if result.reading.records and not collector.listed.new:
            if not may_end:
                raise self._replayer.back_to_the_browser("it repeated an earlier batch")
        elif following:
            task.call = following
            raise self._replayer.next_batch()
        self._state.evidence = self._state.evidence or NO_MORE

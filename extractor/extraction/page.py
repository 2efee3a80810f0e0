"""Reading one page, from its first response to its items and the Requests that it leads to."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from functools import partial

from scrapy.http import Response

from extractor.discovery.crawl import Discovery
from extractor.extraction import triage
from extractor.extraction.collector import Collector, Output
from extractor.extraction.escalation import Escalation
from extractor.extraction.items import merge_card
from extractor.extraction.replay import Replayer
from extractor.extraction.result import PageResult
from extractor.extraction.walk import Walk
from extractor.extractors.result import Reading
from extractor.navigation.sitemaps import LinkList, read_link_list
from extractor.rules import Drift
from extractor.state.request_state import WAY, PageOver, RequestState, failed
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
        walk: Callable[[PageResult], Walk],
        announce: Callable[[PageResult], Awaitable[object]],
    ) -> None:
        self._state, self._task, self._escalation, self._collector = state, state.task, escalation, collector
        self._replayer, self._discovery, self._walk, self._announce = replayer, discovery, walk, announce

    async def batches(self, answer: Response | Exception) -> AsyncGenerator[Output]:
        """The page's output, a list at a time. Raises PageOver, TryAgain or Again where it does not simply end."""
        if isinstance(answer, Response) and self._task.call:
            batches = self._of_api(answer)
        elif isinstance(answer, Response) and self._task.is_file:
            batches = self._discovery.of_file(self._state, answer, self._take_all)
        elif isinstance(answer, Response) and (links := await self._link_list(answer)):
            batches = self._of_link_list(links)
        else:
            batches = self._of_page(answer)
        async for batch in batches:
            yield batch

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
        if links or triage.is_html(response):
            return links
        triage.check_status(task, response.status, None)
        kind = triage.content_type(response).partition(";")[0] or "an unknown type"
        raise PageOver("skipped", f"not HTML: {kind}", "failed" if task.role in ("seed", "next") else None)

    async def _of_link_list(self, links: LinkList) -> AsyncGenerator[Output]:
        state, depth = self._state, self._task.depth
        if depth >= MAX_SITEMAP_NESTING:
            raise failed(f"sitemaps are nested more than {MAX_SITEMAP_NESTING} deep")
        state.found += len(links.urls)
        state.notes.append(f"it names {len(links.urls)} pages")
        if not links.complete:
            state.shortfall = f"the {links.kind} breaks off after {len(links.urls)} addresses"
        for start in range(0, len(links.urls), _LINKS_AT_ONCE):
            urls = links.urls[start : start + _LINKS_AT_ONCE]
            urls = urls if links.kind == "index" else self._discovery.wanted(urls)
            yield self._collector.follow(urls, "entry", depth=depth + 1, is_sitemap=links.kind == "index")
            await asyncio.sleep(0)
        if links.next_url and links.urls:
            yield self._collector.follow([links.next_url], "entry", depth=depth, is_sitemap=True)

    async def _of_page(self, answer: Response | Exception) -> AsyncGenerator[Output]:
        state, task, collector, escalation = self._state, self._task, self._collector, self._escalation
        result = await escalation.first_result(answer)
        triage.check_redirect(task, result)
        if task.role == "detail":
            self._keep_own_item(result)
        await self._announce(result)
        async for batch in self._discovery.of_page(state, result, escalation.mode):
            yield batch
        if state.steps and result.reading.kind != "detail" and task.role != "detail":
            walk = self._walk(result)
            may_replay = escalation.mode == "auto" and task.fallbacks < MAX_FALLBACKS
            async for batch in walk.run(self._replayer if may_replay else None):
                if walk.step:
                    escalation.list_went_on()
                yield batch
            escalation.list_did_not_go_on()
            result, last = walk.result, []
        else:
            last = self._take_all(result)
        state.close_page()
        escalation.let_others_go()
        # The next page comes last, so that a list's items reach the feed in its order.
        yield last + collector.next_page(result)

    def _keep_own_item(self, result: PageResult) -> None:
        """An item's page gives that item alone, merged with its card."""
        reading = result.reading
        if reading.kind != "detail" or not reading.records:
            result.reading = Reading("other", note=reading.note or "it is not the page of one item")
        elif self._task.card:
            merge_card(reading.records[0], self._task.card)

    async def _of_api(self, response: Response) -> AsyncGenerator[Output]:
        task, collector = self._task, self._collector
        assert task.call
        self._state.rendered_because, may_end = task.call["because"], task.call["may_end"]
        try:
            result, following = self._replayer.read_batch(response)
        except Drift as drift:
            raise self._replayer.back_to_the_browser(str(drift)) from drift
        if result.reading.records and not collector.may_step(task.step + 1):
            return
        yield self._take_all(result)
        if result.reading.records and not collector.new_to_list:
            if not may_end:
                raise self._replayer.back_to_the_browser("it repeated an earlier batch")
        elif following:
            task.call = following
            raise self._replayer.next_batch()

"""A page's items and Requests, from its response or from the error that its download ended with."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest
from scrapy.http import Response

from extractor.arguments import Arguments
from extractor.browser.errors import Disallowed, Interrupted
from extractor.browser.launcher import Browser
from extractor.browser.recording import Stale
from extractor.components import shared
from extractor.discovery.crawl import Discovery
from extractor.errors import InputError, PageRefused
from extractor.extraction.collector import Collector, Output
from extractor.extraction.doubts import ItemTemplates
from extractor.extraction.escalation import Escalation
from extractor.extraction.fetching import SOURCE, Fetcher
from extractor.extraction.item_pages import ItemPage
from extractor.extraction.items import Item, ItemBuilder
from extractor.extraction.links import Links
from extractor.extraction.list_ends import ListEnd
from extractor.extraction.page import PageReader
from extractor.extraction.reader import Readers
from extractor.extraction.replay import Replayer
from extractor.extraction.triage import LOGIN_WALL
from extractor.extraction.walk import Walk
from extractor.llm import ModelError
from extractor.net.network import Network
from extractor.net.pace import Pace
from extractor.signals import page_read
from extractor.state.frontier import StorageError
from extractor.state.job import Job
from extractor.state.log import CrawlLog, printable
from extractor.state.request_state import (
    DROPPED,
    SAME_PAGE,
    WAY,
    Again,
    PageOver,
    RequestState,
    TryAgain,
    failed,
)
from extractor.state.requests import STATE
from extractor.state.status import RunStatus

logger = logging.getLogger(__name__)

# Rounds of the event loop: about what a page takes to pass its items on.
_HEAD_START = 20


class PageOutputs:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._discovery = crawler, shared(crawler, Discovery)
        arguments = shared(crawler, Arguments)
        self._details = arguments.details or arguments.variants
        self._readers, self._fetcher = shared(crawler, Readers), shared(crawler, Fetcher)
        self._builder, self._links = shared(crawler, ItemBuilder), shared(crawler, Links)
        self._frontier, self._pace = shared(crawler, Job).frontier, shared(crawler, Pace)
        self._log, self._status = shared(crawler, CrawlLog), shared(crawler, RunStatus)
        self._browser, self._login = shared(crawler, Browser), shared(crawler, Network).login
        self._templates = shared(crawler, ItemTemplates)
        self._turnstile = asyncio.Lock()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def of(self, state: RequestState, answer: Response | Exception) -> AsyncIterator[Item | Request]:
        """Whatever happens, `state` is left with the page's ending, or the last output is its next request."""
        ending: Exception | None = None
        is_read = isinstance(answer, Response) or state.fallback is not None
        try:
            if not is_read:
                assert isinstance(answer, Exception)
                raise answer
            await self._take_turns()
            state.page = state.page or self._page_reader(state)
            async with aclosing(state.page.batches(answer)) as batches:
                while (batch := await _next_batch(state, batches)) is not None:
                    for output in batch:
                        yield output
        except (StorageError, InputError) as error:
            self._status.fail(error)
            return
        except Exception as error:  # noqa: BLE001 - whatever it is, it becomes this page's logged outcome
            ending = self._meaning(state, error, is_read=is_read)
        state.close_page()
        state.unread = False
        if isinstance(ending, Again):
            yield self._again(state, ending)
        elif isinstance(ending, Interrupted):
            state.error = ending
        else:
            state.ending = ending if isinstance(ending, PageOver) else None
            over, task = state.conclusion(), state.task
            if task.card and not task.card_sent and not state.found and over.verdict != "gone":
                state.ending = over
                for item in self._builder.cards_alone(state, over.reason):
                    yield item
            if task.role == "next" and state.ending and state.ending.verdict:
                for request in ListEnd(state, self._links, self._fetcher.retries).after_gap():
                    yield request

    def _page_reader(self, state: RequestState) -> PageReader:
        reader, send = self._readers.of(state.schema), self._crawler.signals.send_catch_log_async
        replayer = Replayer(state, reader, self._fetcher, self._log)
        wants = {"details": self._details, "variants": self._fetcher.variants}
        collector = Collector(state, self._builder, self._links, self._frontier, self._discovery, **wants)
        escalation = Escalation(
            state, reader, self._fetcher, replayer, self._log, self._pace, self._browser, self._status
        )
        retries = self._fetcher.retries
        return PageReader(
            state,
            escalation,
            collector,
            replayer,
            self._discovery,
            ItemPage(state, self._templates, retries),
            ListEnd(state, self._links, retries),
            retries,
            walk=lambda result: Walk(
                state, reader, collector, self._pace, result, escalation.read, details=self._details
            ),
            announce=lambda result: send(page_read, state=state, result=result),
        )

    async def _take_turns(self) -> None:
        """Let pages that arrived together start one after another.

        Side by side they would also end together, and the process would then idle while all their next pages load.
        """
        async with self._turnstile:
            for _ in range(_HEAD_START):
                await asyncio.sleep(0)

    def _again(self, state: RequestState, again: Again) -> Request:
        request = again.request or state.origin.copy()
        request.dont_filter = True
        request.meta.update({STATE: state, SAME_PAGE: True})
        # This stands if the request never reaches the scheduler.
        state.ending = PageOver("extracted" if state.found else "skipped", DROPPED, "partial")
        state.release_for = again.release_for
        return request

    def _meaning(self, state: RequestState, error: Exception, *, is_read: bool) -> Exception:
        """One of PageOver, Again and Interrupted. Scrapy has retried a download that failed; a reading it has not."""
        retries, words = self._fetcher.retries, str(error) or type(error).__name__
        if error.args == (LOGIN_WALL,) and self._login.covers(state.task.url):
            self._log.event("logged_out", state.site, f"the saved login no longer works, at {state.task.url}")
            return PageOver("blocked", "logged out: the saved login no longer works", "blocked")
        if isinstance(error, PageOver | Again | Interrupted):
            return error
        if isinstance(error, Stale):
            return Again()
        if not is_read and state.request and state.request.meta.get(WAY) == "api":
            reader = self._readers.of(state.schema)
            if source := state.request.meta.get(SOURCE):
                reader.routes.forget(state.task.url, source)
            return Replayer(state, reader, self._fetcher, self._log).back_to_the_browser(words)
        if isinstance(error, (TryAgain, *retries.passing_errors)):
            if is_read and retries.has_attempts(state):
                return self._retry(state, words)
            return failed(words if isinstance(error, TryAgain) else f"{type(error).__name__}: {words}")
        if isinstance(error, Disallowed):
            return PageOver("disallowed", words, "blocked")
        if not isinstance(error, IgnoreRequest | DownloadCancelledError | PageRefused | ModelError):
            logger.error("Reading %s failed", printable(state.task.url), exc_info=error)
            words = f"{type(error).__name__}: {words}"
        return failed(f"the model failed: {words}" if isinstance(error, ModelError) else words)

    def _retry(self, state: RequestState, why: str) -> Again:
        assert self._crawler.spider
        logger.info("Trying %s again later: %s", printable(state.task.url), printable(why))
        request = state.origin.replace(meta=state.origin.meta | {"retry_times": state.task.attempts})
        return Again(get_retry_request(request, spider=self._crawler.spider, reason="extraction"), release_for=None)


async def _next_batch(state: RequestState, batches: AsyncGenerator[Output]) -> Output | None:
    async with state.interruptible():
        return await anext(batches, None)

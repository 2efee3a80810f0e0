"""The outermost downloader middleware. It chooses how a page is fetched, and learns how the download ended."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.spider import iterate_spider_output
from twisted.python.failure import Failure

from extractor.browser.errors import Interrupted
from extractor.components import shared
from extractor.dom.urls import site_of
from extractor.extraction.fetching import Fetcher, no_callback
from extractor.extraction.outputs import PageOutputs
from extractor.extraction.triage import status_ending
from extractor.state.request_state import (
    RENDER,
    SAME_PAGE,
    WAY,
    PageOver,
    RequestState,
    current_state,
    failed,
    state_of,
)
from extractor.state.requests import STATE


class Routing:
    def __init__(self, spider: Spider, fetcher: Fetcher, outputs: PageOutputs) -> None:
        self._fetcher, self._outputs = fetcher, outputs
        self._missing_callbacks: list[Any] = []
        """A spider that only extracts need not have a `parse`."""
        if type(spider).parse is Spider.parse:
            self._missing_callbacks = [spider.parse, *[None] * (type(spider)._parse is Spider._parse)]

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        assert crawler.spider
        return cls(crawler.spider, shared(crawler, Fetcher), shared(crawler, PageOutputs))

    def process_request(self, request: Request) -> Request | None:
        if (state := state_of(request)) is None:
            return None
        meta = request.meta
        if request is state.request:
            request.errback = state.errback = self._errback
            if state.schema and request.callback in self._missing_callbacks:
                request.callback = no_callback
            if state.schema and WAY not in meta and (chosen := self._fetcher.cheapest(state, request)) is not request:
                chosen.meta[STATE] = state
                return chosen
            meta.setdefault(WAY, "http")
            state.fetched_by = "browser" if meta.get("playwright") else meta[WAY]
            state.rendered_because = meta[RENDER].reason if RENDER in meta else state.rendered_because
        if RENDER in meta or meta.get("playwright"):
            # Requests that wait for a context must not hold up the plain ones, one of which a tab may be waiting for.
            meta.update(download_slot=f"{state.site} rendered", autothrottle_dont_adjust_delay=True)
        meta.setdefault("download_slot", site_of(state.task.url))
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        if (state := state_of(request)) and request is state.request:
            state.answered = True
            if state.error is None:
                is_rendered = state.steps or "playwright" in response.flags
                way = "browser" if is_rendered else "api" if request.meta.get(WAY) == "api" else "http"
                state.received(response, way, request.meta.get("cache_timestamp"))
        return response

    def process_exception(self, request: Request, exception: Exception) -> Response | None:
        """Where rendering fails, the plain response comes again, so that its items pass the spider middlewares."""
        state = state_of(request)
        if not (state and state.fallback and request is state.request) or isinstance(exception, Interrupted):
            return None
        state.error, request.callback = exception, no_callback
        request.meta.pop("cache_key", None)
        return state.fallback.replace(request=request)

    def _errback(self, failure: Failure) -> Any:
        """Stands in for the request's own errback, and calls it unless the page goes on."""
        state, error = state_of(failure), failure.value
        assert state and isinstance(error, Exception)
        current_state.set(state)
        was_answered, state.answered, own = state.answered, True, state.origin.errback
        if isinstance(error, Interrupted):
            state.error = error
            return None
        if state.schema and not was_answered:
            return self._after_failed_download(state, failure, error)
        state.unread = True
        if not state.schema:
            state.ending = _own_ending(state, error)
        elif not isinstance(error, HttpError):
            state.ending = failed(f"a spider middleware refused the response: {error!r}")
        else:  # the extraction middleware goes on to read the error page
            outputs = own(failure) if own and state.fetched_by != "api" else None
            return None if outputs is failure else outputs
        return own(failure) if own else failure

    async def _after_failed_download(
        self, state: RequestState, failure: Failure, error: Exception
    ) -> AsyncIterator[Any]:
        goes_on = False
        async for output in self._outputs.of(state, error):
            goes_on |= isinstance(output, Request) and SAME_PAGE in output.meta
            yield output
        if state.origin.errback and not goes_on and not state.found:
            own = state.origin.errback(failure)
            outputs = await ensure_awaitable(iterate_spider_output(None if own is failure else own))
            async for output in as_async_generator(outputs):
                yield output


def _own_ending(state: RequestState, error: Exception) -> PageOver:
    """For a request that is not extracted. A link that the spider's own settings rule out is not missing."""
    if isinstance(error, HttpError):
        return status_ending(error.response.status)
    if isinstance(error, IgnoreRequest):
        return PageOver(
            "disallowed", str(error) or "a middleware ignored it", "blocked" if state.task.role == "seed" else None
        )
    return failed(f"{type(error).__name__}: {error}")

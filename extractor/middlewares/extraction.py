"""The spider middleware that turns a response into items and Requests."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from extractor.arguments import Schemas
from extractor.components import shared
from extractor.extraction.outputs import PageOutputs
from extractor.state.request_state import READ_BY_CALLBACK, SAME_PAGE, WAY, RequestState, current_state, state_of


class Extraction:
    """It sits next to the spider, so what it yields passes every other middleware as a callback's output does."""

    def __init__(self, outputs: PageOutputs, schemas: Schemas) -> None:
        self._outputs, self._schemas = outputs, schemas

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(shared(crawler, PageOutputs), shared(crawler, Schemas))

    def process_spider_input(self, response: Response) -> None:
        current_state.set(state := state_of(response))
        if state:
            state.unread = True

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        """The callback's own output comes first."""
        state, is_retried = state_of(response), False
        async for output in result:
            if state and isinstance(output, Request) and _is_retry(output, state):
                output.meta[SAME_PAGE] = is_retried = True
            if state and output is not None:
                state.own_outputs += 1
            yield output
        if not (state and state.unread) or state.ending or is_retried:
            return
        if not self._is_wanted(response, state):
            state.unread, state.evidence = False, READ_BY_CALLBACK
            return
        async for output in self._outputs.of(state, state.error if isinstance(state.error, Exception) else response):
            is_no_deeper = isinstance(output, Request) and SAME_PAGE in output.meta and output.meta.get(WAY) != "api"
            if is_no_deeper and "depth" in response.meta:
                response.meta["depth"] -= 1  # DepthMiddleware adds one, and this is the same page
            yield output

    def _is_wanted(self, response: Response, state: RequestState) -> bool:
        """A callback may still ask for extraction, or call it off, in `response.meta`."""
        assert response.request
        wanted = response.meta.get("extract")
        if wanted is not None and wanted != state.origin.meta.get("extract"):
            state.schema, state.origin.meta["extract"] = self._schemas.of(response.request), wanted
            state.task.extract = wanted if isinstance(wanted, str | bool) else ""
        return state.schema is not None


def _is_retry(request: Request, state: RequestState) -> bool:
    """What Scrapy's `get_retry_request` makes of the page's request."""
    return state_of(request) is state and bool(request.meta.get("retry_times", 0) > state.task.attempts)

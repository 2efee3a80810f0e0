"""The Requests that a page leads to. They inherit its callback, `cb_kwargs` and `meta`."""

from __future__ import annotations

from copy import copy
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler

from extractor.arguments import Arguments
from extractor.components import shared
from extractor.dom.urls import same_site
from extractor.state.frontier import Frontier
from extractor.state.job import Job
from extractor.state.queue import RequestQueue
from extractor.state.request_state import RequestState
from extractor.state.requests import STATE
from extractor.state.tallies import OVER_LIMIT, TOO_DEEP
from extractor.state.tasks import Task

# Ends a list that has no end, when the user has set no limit.
MAX_STEPS = 10_000
_NOT_INHERITED = ("depth", "is_start_request", "playwright_page", "playwright_page_methods")
_OF_ONE_REQUEST = (b"Referer", b"Content-Type", b"Content-Length", b"Cookie")


class Links:
    def __init__(self, queue: RequestQueue, frontier: Frontier, arguments: Arguments) -> None:
        self._queue, self._frontier = queue, frontier
        self._max_pages, self._max_depth = arguments.max_pages, arguments.max_depth

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(shared(crawler, RequestQueue), shared(crawler, Job).frontier, shared(crawler, Arguments))

    def follow(self, state: RequestState, task: Task, **options: Any) -> Request | None:
        """The request to yield; None, with a line in the page log, for a URL that cannot be asked for."""
        origin, state.leads_on = state.origin, True
        meta = {name: value for name, value in origin.meta.items() if name not in _NOT_INHERITED} | {STATE: task}
        if task.role == "next" and (methods := origin.meta.get("playwright_page_methods")):
            meta["playwright_page_methods"] = [
                *map(_unused, methods.values() if isinstance(methods, dict) else methods)
            ]
        inherited = origin.headers.items() if same_site(task.url, origin.url) else ()
        options = {
            "callback": origin.callback,
            "errback": origin.errback,
            "cb_kwargs": origin.cb_kwargs,
            "priority": origin.priority,
            "headers": {name: values for name, values in inherited if name not in _OF_ONE_REQUEST},
        } | options
        try:
            request = state.offered[task.id] = Request(task.url, meta=meta | options.pop("meta", {}), **options)
        except ValueError as error:
            self._queue.skip_task(task, f"its URL is not valid: {error}")
            return None
        return request

    def follow_card(self, state: RequestState, task: Task) -> tuple[Request | None, bool]:
        """Also tells whether the card's page will be read or has been, which `max_pages` may rule out."""
        has_room = self._queue.has_room()
        task.card_sent = not has_room
        request = self.follow(state, task)
        if request and not has_room:
            return None, not self._queue.skip(state.offered.pop(task.id), OVER_LIMIT)
        return request, request is not None

    def may_step(self, state: RequestState, step: int) -> bool:
        """Whether the limits allow the `step`th batch after the first of this page's list."""
        task = state.task
        if step <= task.step:
            return True
        if self.is_too_deep(state, step):
            return False
        if self._max_pages and not self._frontier.spend_page(self._max_pages):
            state.shortfall = OVER_LIMIT
            return False
        task.step = step
        return True

    def is_too_deep(self, state: RequestState, steps: int) -> bool:
        """Whether so many more steps along the list are past `max_depth`. The page then says so."""
        depth, limit = steps + (state.task.depth if state.task.role == "next" else 0), self._max_depth
        if depth <= (MAX_STEPS if limit is None else limit):
            return False
        state.shortfall = f"the list had not ended after {MAX_STEPS} steps" if limit is None else TOO_DEEP
        return True


def _unused(method: Any) -> Any:
    """A PageMethod holds its last result, which may be an element of a page that is closed."""
    method = copy(method)
    method.result = None
    return method

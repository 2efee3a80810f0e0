"""The crawl's side of holding a template's first pages, until there are enough of them to compare."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from scrapy.crawler import Crawler

from extractor.components import shared
from extractor.state.job import Job
from extractor.state.queue import RequestQueue
from extractor.state.request_state import RequestState, current_state
from extractor.state.status import RunStatus

FETCH_SECONDS = 15.0
"""For a page of the site that is on its way. It may itself be waiting for a held one."""
LEASE_SECONDS = 1.5
"""For the scheduler to hand out one of the queued requests, if any is for this site."""


class PageHolder:
    """A held page keeps its lease, so a kill loses nothing, and gives up its place among its site's requests."""

    def __init__(self, crawler: Crawler) -> None:
        self._frontier = shared(crawler, Job).frontier
        self._queue, self._status = shared(crawler, RequestQueue), shared(crawler, RunStatus)

    @contextmanager
    def hold(self) -> Iterator[Callable[[], float]]:
        """Hold the page being read. Gives a function that says how many seconds another page is worth waiting for."""
        state, held = current_state.get(), self._queue.held
        if state is None or state.steps or state.rendered_because:
            yield lambda: 0.0  # The others may be waiting for its tab, or for what its rendering shows.
            return
        held[state.site] += 1
        self._status.wake()
        try:
            yield lambda: self._worth_waiting(state)
        finally:
            held[state.site] -= 1
            if not held[state.site]:
                del held[state.site]

    def _worth_waiting(self, state: RequestState) -> float:
        queue, state.active_at = self._queue, time.monotonic()
        if self._status.closing:
            return 0.0
        if queue.per_site[state.site] > queue.held[state.site]:
            return FETCH_SECONDS
        is_queued = not self._status.seeds_read or self._frontier.pending() > len(queue.in_flight)
        return LEASE_SECONDS if is_queued else 0.0

"""Scrapy's scheduler interface over the frontier."""

from __future__ import annotations

import asyncio
from collections import Counter, deque
from typing import Self

from scrapy import Request
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler

from extractor.crawl.fetching import first_request
from extractor.crawl.session import Crawl
from extractor.crawl.visit import PageOver, Visit, visit_of
from extractor.state.frontier import MAX_DEATHS, StorageError, is_deadly, is_suspect
from extractor.state.tasks import Task

# Waiting tasks fall due, pauses end and other workers add tasks without a word to the engine.
POLL_SECONDS = 0.1
_SKIPS_AT_ONCE = 200
# A site holds at most this many places for each free one, so slow sites always leave room for the others.
_SHARE = 3


class Scheduler(BaseScheduler):
    """Hands out a task only when its site has room, so a slow site fills no more than its own places."""

    def __init__(self, crawl: Crawl) -> None:
        self._crawl = crawl
        self._per_site = crawl.crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self._places = crawl.crawler.settings.getint("CONCURRENT_REQUESTS")
        self._sites: set[str] = set()
        """The first two, which is enough to know that the places are shared."""
        self._ready: deque[Request] = deque()
        self._suspect: Visit | None = None
        self._poll: asyncio.TimerHandle | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Crawl.of(crawler))

    def has_pending_requests(self) -> bool:
        try:
            return bool(self._ready or self._crawl.books.visits or self._crawl.frontier.pending())
        except StorageError as error:
            self._crawl.fail(error)
            return True

    def enqueue_request(self, request: Request) -> bool:
        """A retry goes back to the frontier, to come later. A redirect goes on at once, under its lease."""
        visit = visit_of(request)
        if visit:
            visit.close_page()
        if visit and request.meta.get("retry_times", 0) > visit.task.attempts:
            try:
                self._crawl.books.retry(visit)
            except StorageError as error:
                self._crawl.fail(error)
        else:
            self._ready.append(request)
        return True

    def next_request(self) -> Request | None:
        if self._ready:
            return self._ready.popleft()
        try:
            visit = None if self._crawl.failure else self._next_visit()
        except StorageError as error:
            self._crawl.fail(error)
            return None
        if visit:
            return first_request(self._crawl, visit)
        if self._poll is None:
            self._poll = asyncio.get_running_loop().call_later(POLL_SECONDS, self._polled)
        return None

    def close(self, reason: str) -> None:
        if self._poll:
            self._poll.cancel()

    def _polled(self) -> None:
        self._poll = None
        self._crawl.wake()

    def _next_visit(self) -> Visit | None:
        crawl, books = self._crawl, self._crawl.books
        for _ in range(_SKIPS_AT_ONCE):
            if self._suspect:
                alone = self._suspect if len(books.visits) == 1 else None
                self._suspect = None if alone else self._suspect
                return alone
            if any(is_suspect(visit.task) for visit in books.visits.values()):
                return None
            if (task := crawl.frontier.lease(self._busy_sites())) is None:
                return None
            if task.id in books.visits:  # its lease ran out while this worker was held up, and it is still at work
                continue
            if books.credit(task):
                continue
            visit = books.begin(task)
            if len(self._sites) < 2:
                self._sites.add(visit.site)
            if over := self._reason_to_skip(task):
                books.finish(visit, over)
                continue
            books.note_lease()
            if not is_suspect(task):
                return visit
            self._suspect = visit
        crawl.wake()
        return None

    def _reason_to_skip(self, task: Task) -> PageOver | None:
        if is_deadly(task):
            return PageOver("failed", f"set aside: it was in flight each of {MAX_DEATHS} times a worker died", "failed")
        leave = self._crawl.pace.reason_to_leave(task.site)
        return PageOver("skipped", leave[1], leave[0]) if leave else None

    def _busy_sites(self) -> set[str]:
        crawl = self._crawl
        open_visits = crawl.books.per_site.items()
        most = self._per_site
        if self._places and len(self._sites) > 1:
            most = min(most, _SHARE * (self._places - len(crawl.books.visits)))
        busy = {site for site, count in open_visits if count >= most or crawl.pace.one_at_a_time(site)}
        if crawl.running_pool:
            rendering = Counter(visit.site for visit in crawl.books.visits.values() if visit.rendered_because)
            busy.update(site for site, count in rendering.items() if count > crawl.browser.contexts)
        return busy

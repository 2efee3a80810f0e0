"""Scrapy's scheduler over the frontier. A request is leased, and its lease ends when the engine is done with it."""

from __future__ import annotations

import asyncio
import logging
import random
from collections import Counter, deque
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.utils.datatypes import LocalCache

from extractor.arguments import Schemas
from extractor.browser.errors import Interrupted
from extractor.browser.launcher import Browser
from extractor.components import shared
from extractor.net.pace import Pace
from extractor.state.frontier import MAX_DEATHS, is_deadly, is_suspect
from extractor.state.job import Job
from extractor.state.queue import RequestQueue
from extractor.state.request_state import SAME_PAGE, PageOver, RequestState, current_state, failed, state_of
from extractor.state.request_tasks import RequestTasks
from extractor.state.requests import STATE, NotStorable
from extractor.state.status import RunStatus
from extractor.state.tasks import Task

logger = logging.getLogger(__name__)

# Waiting tasks fall due, pauses end and other workers add tasks without a word to the engine.
POLL_SECONDS = 0.1
_SKIPS_AT_ONCE = 200
_MAX_SUCCESSORS = 1_000
# A site holds at most this many places for each free one, so slow sites always leave room for the others.
_SHARE = 3


class Scheduler(BaseScheduler):
    """Hands out a request only when its site has room, so a slow site fills no more than its own places."""

    def __init__(self, crawler: Crawler) -> None:
        settings, job = crawler.settings, shared(crawler, Job)
        self._frontier, self._record, self._stats = job.frontier, job.record, crawler.stats
        self._queue, self._status = shared(crawler, RequestQueue), shared(crawler, RunStatus)
        self._pace, self._browser = shared(crawler, Pace), shared(crawler, Browser)
        self._tasks, self._schemas = shared(crawler, RequestTasks), shared(crawler, Schemas)
        self._per_site = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self._places = settings.getint("CONCURRENT_REQUESTS")
        self._retry_seconds = settings.getfloat("EXTRACTOR_RETRY_SECONDS")
        self._warns_of_memory = job.database.durable
        self._sites: set[str] = set()
        """The first two, which is enough to know that the places are shared."""
        self._unstorable: dict[int, Request] = {}
        self._successors: LocalCache[tuple[int, ...], Request] = LocalCache(_MAX_SUCCESSORS)
        """Retries and API batches, as they were yielded. Without one, the request is made anew from its task."""
        self._ready: deque[RequestState] = deque()
        """Pages that go on under their lease: after a redirect, or to be rendered."""
        self._suspect: RequestState | None = None
        self._poll: asyncio.TimerHandle | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self, spider: Spider) -> Any:
        # Every component has checked its settings by now, so a wrong call does not pass for the last run.
        self._record.open()
        self._spider = spider
        return self._tasks.dupefilter.open() if self._tasks.dupefilter else None

    def close(self, reason: str) -> Any:
        if self._poll:
            self._poll.cancel()
        with self._status.failing():
            self._settle_done()
        return self._tasks.dupefilter.close(reason) if self._tasks.dupefilter else None

    def has_pending_requests(self) -> bool:
        with self._status.failing():
            return bool(self._queue.in_flight or self._frontier.pending())
        return True

    # Requests that come in

    def enqueue_request(self, request: Request) -> bool:
        state = state_of(request)
        if state and state.request and (request.meta.pop(SAME_PAGE, False) or not state.answered):
            state.close_page()
            state.successor = request
            return True
        with self._status.failing():
            return self._admit(request)
        return False

    def _admit(self, request: Request) -> bool:
        parent, given = current_state.get(), request.meta.get(STATE)
        parent = parent if parent and parent.request else None
        if isinstance(given, Task):
            (parent.offered if parent else self._queue.offered_seeds).pop(given.id, None)
        elif isinstance(given, RequestState):  # `meta` was copied from a response
            request = given.without_own_marks(request)
        task = self._tasks.task_for(request, parent)
        if (dupefilter := self._tasks.dupefilter) and not request.dont_filter and dupefilter.request_seen(request):
            dupefilter.log(request, self._spider)
            return False
        not_stored = (task.request or {}).get("not_stored")
        if not_stored and self._frontier.shared:
            self._queue.skip_task(task, f"workers cannot share the request: {not_stored}")
            return False
        admission = self._queue.add(task)
        self._stats.inc_value("dupefilter/filtered" if admission == "seen" else "scheduler/enqueued")
        if admission == "queued" and not_stored:
            self._unstorable[task.id] = request
            self._stats.inc_value("scheduler/unserializable")
            if self._warns_of_memory:
                self._warns_of_memory = False
                logger.warning("%r and others like it cannot be resumed: %s", request, not_stored)
        return admission == "queued"

    # Requests that go out

    def next_request(self) -> Request | None:
        with self._status.failing():
            self._settle_done()
            if not self._status.failure and (state := self._ready.popleft() if self._ready else self._lease()):
                self._stats.inc_value("scheduler/dequeued")
                return state.send()
        if self._poll is None:
            self._poll = asyncio.get_running_loop().call_later(POLL_SECONDS, self._polled)
        return None

    def _polled(self) -> None:
        self._poll = None
        self._status.wake()

    def _lease(self) -> RequestState | None:
        queue = self._queue
        for _ in range(_SKIPS_AT_ONCE):
            if self._suspect:
                alone = self._suspect if len(queue.in_flight) == 1 else None
                self._suspect = None if alone else self._suspect
                return alone
            if any(is_suspect(state.task) for state in queue.in_flight.values()):
                return None
            if (task := self._frontier.lease(self._busy_sites())) is None:
                return None
            # Its lease may have run out while this worker was held up, and still at work on it.
            if task.id in queue.in_flight or queue.credit(task):
                continue
            state = self._begin(task)
            if over := state.ending or self._reason_to_skip(task):
                self._finish(state, over)
                continue
            queue.note_lease()
            if not is_suspect(task):
                return state
            self._suspect = state
        self._status.wake()
        return None

    def _begin(self, task: Task) -> RequestState:
        try:
            origin = self._unstorable.get(task.id) or self._tasks.codec.load(task)
            state = RequestState(task, origin, self._schemas.of(origin, task.extract))
            state.successor = self._successors.pop(task.progress, None)
        except NotStorable as error:
            state = RequestState(task, Request("about:blank"))
            state.ending = failed(f"the request could not be resumed: {error}")
        self._queue.begin(state)
        if len(self._sites) < 2:
            self._sites.add(state.site)
        return state

    def _reason_to_skip(self, task: Task) -> PageOver | None:
        if is_deadly(task):
            return failed(f"set aside: it was in flight each of {MAX_DEATHS} times a worker died")
        leave = self._pace.reason_to_leave(task.site)
        return PageOver("skipped", leave[1], leave[0]) if leave else None

    def _busy_sites(self) -> set[str]:
        in_flight, most = self._queue.in_flight, self._per_site
        if self._places and (len(self._sites) > 1 or not self._status.seeds_read):
            most = min(most, _SHARE * (self._places - len(in_flight)))
        active = self._queue.per_site - self._queue.held if self._queue.held else self._queue.per_site
        busy = {site for site, n in active.items() if n >= most or self._pace.one_at_a_time(site)}
        if self._browser.running:
            rendering = Counter(state.site for state in in_flight.values() if state.rendered_because)
            busy.update(site for site, count in rendering.items() if count > self._browser.options.contexts)
        return busy

    # Requests that the engine is done with

    def _settle_done(self) -> None:
        in_progress = self._status.in_progress()
        for state in [one for one in self._queue.in_flight.values() if one.request and one.request not in in_progress]:
            state.request = None
            self._settle(state)

    def _settle(self, state: RequestState) -> None:
        queue, task, successor = self._queue, state.task, state.successor
        if self._status.failure:
            state.ending = None
            queue.forget(state)
            return
        queue.skip_dropped(state.offered)
        if isinstance(state.error, Interrupted):
            state.ending = None
            queue.release(state)
        elif successor is None:
            over = state.conclusion()
            self._pace.page_ended(state.site, blocked=over.outcome == "blocked")
            self._finish(state, over)
        elif successor.meta.get("retry_times", 0) > task.attempts:
            task.attempts += 1
            self._release(state, min(self._retry_seconds * 2 ** (task.attempts - 1), 60) * random.uniform(0.5, 1.5))
        elif state.release_for is None:
            self._ready.append(state)
        else:
            self._release(state, state.release_for)

    def _release(self, state: RequestState, seconds: float) -> None:
        assert state.successor
        del state.successor.meta[STATE]
        self._successors[state.task.progress], state.ending = state.successor, None
        self._queue.release(state, seconds)

    def _finish(self, state: RequestState, over: PageOver) -> None:
        self._unstorable.pop(state.task.id, None)
        self._queue.finish(state, over)

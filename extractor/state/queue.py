"""The request queue: every task that enters ends with one line, and none is finished before its items are safe."""

from __future__ import annotations

import logging
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy import Request, signals
from scrapy.crawler import Crawler

from extractor.arguments import Arguments
from extractor.components import shared
from extractor.signals import run_failed
from extractor.state.database import Database
from extractor.state.frontier import Admission, Frontier
from extractor.state.job import Job
from extractor.state.log import CrawlLog, page_line, printable
from extractor.state.request_state import DROPPED, PageOver, RequestState, failed, state_of
from extractor.state.request_tasks import RequestTasks
from extractor.state.tallies import OVER_LIMIT, Ending, Verdict
from extractor.state.tasks import Task

logger = logging.getLogger(__name__)

_HOW = ("fetched_by", "read_by", "rendered_because", "status")
# It follows an item through the pipelines, which may change or replace the item.
_claimed_keys: ContextVar[Sequence[int]] = ContextVar("claimed_keys", default=())


class RequestQueue:
    def __init__(
        self, frontier: Frontier, database: Database, log: CrawlLog, tasks: RequestTasks, max_pages: int | None
    ) -> None:
        self._tasks = tasks
        self._frontier, self._database, self._log, self._max_pages = frontier, database, log, max_pages
        self._keys: list[int] = []
        self._unsettled: dict[int, int] = dict(database.get("unsettled") or ())
        """For each leased task that has emitted items, a count that is newer than the frontier's."""
        self.in_flight: dict[int, RequestState] = {}
        self.per_site: Counter[str] = Counter()
        self.held: Counter[str] = Counter()
        """Of `per_site`, the fetched pages that wait for others to be compared with."""
        self.offered_seeds: dict[int, Request] = {}
        """Like a page's `offered`, for the start requests."""
        self.ended_at = time.monotonic()
        self.flush_feeds: Callable[[], None] = lambda: None
        self.on_queued: Callable[[Task], None] = lambda task: None
        self.on_ending: Callable[[RequestState, PageOver], PageOver] = lambda state, over: over
        """Discovery is told of its own tasks: when each is queued, and before each is finished."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        job = shared(crawler, Job)
        queue = cls(
            job.frontier,
            job.database,
            shared(crawler, CrawlLog),
            shared(crawler, RequestTasks),
            shared(crawler, Arguments).max_pages,
        )
        crawler.signals.connect(queue.item_scraped, signals.item_scraped)
        crawler.signals.connect(queue._item_error, signals.item_error)
        crawler.signals.connect(queue._spider_error, signals.spider_error)
        crawler.signals.connect(queue.interrupt, run_failed)
        return queue

    # Tasks that wait

    def add(self, task: Task) -> Admission:
        return self._add(task, self._max_pages, OVER_LIMIT)

    def skip(self, request: Request, reason: str) -> bool:
        """Log a page that will not be fetched. False if it has been seen, and so has a line of its own."""
        return self.skip_task(self._tasks.task_for(request, None), reason)

    def skip_task(self, task: Task, reason: str) -> bool:
        return self._add(task, 0, reason) == "over"

    def skip_dropped(self, offered: dict[int, Request]) -> None:
        for request in offered.values():
            self.skip(request, DROPPED)
        offered.clear()

    def _add(self, task: Task, max_pages: int | None, reason: str) -> Admission:
        (admission,) = self._frontier.add([task], max_pages, reason)
        if admission == "over":
            self._log.page(task, "skipped", page_line(task, "skipped", reason), redo=True)
        elif admission == "queued" and task.discovery:
            self.on_queued(task)
        return admission

    def allow(self, max_pages: int) -> None:
        """Raise the limit, for a sample that turns out to need more pages."""
        self._max_pages = max_pages

    def has_room(self) -> bool:
        """Whether `max_pages` allows one more page, besides those on their way to the scheduler."""
        if self._max_pages is None:
            return True
        return self._frontier.admitted + sum(len(state.offered) for state in self.in_flight.values()) < self._max_pages

    # Leases

    def begin(self, state: RequestState) -> None:
        self.in_flight[state.task.id] = state
        self.per_site[state.site] += 1

    def note_lease(self) -> None:
        """Store the lease before the page is fetched, so that a page that kills the process is known."""
        if self._database.durable:
            self.commit()

    def items_of(self, task: Task) -> int:
        return self._unsettled.get(task.id, task.items)

    def credit(self, task: Task) -> bool:
        """Give back a task that emitted items before a kill, with their count. It made progress, so is no suspect."""
        if task.id not in self._unsettled:
            return False
        task.items = self._unsettled.pop(task.id)
        self._frontier.release(task, time.time())
        return True

    def release(self, state: RequestState, seconds: float = 0) -> None:
        """Give the task back to the frontier."""
        self._end(state, lambda: self._frontier.release(state.task, time.time() + seconds))

    def finish(self, state: RequestState, over: PageOver) -> None:
        over = self.on_ending(state, over) if state.task.discovery else over
        task, reason, state.ending = state.task, printable(over.reason), over
        entry = page_line(task, over.outcome, reason, {name: getattr(state, name) or None for name in _HOW})
        trouble = _trouble(task, over)
        where = "" if task.role == "seed" else f"{task.url}: "
        is_empty = task.role in ("entry", "detail", "link") and (over.outcome == "empty" or over.verdict == "gone")
        found = printable(state.evidence), state.doubt and where + printable(state.doubt), int(is_empty)
        ending = Ending(task.items, state.total, trouble, where + reason if trouble else "", *found)
        self._log.page(task, over.outcome, entry, redo=trouble not in (None, "gone"))
        if over.verdict or state.doubt:
            logger.warning("%s %s: %s", over.outcome.capitalize(), printable(task.url), reason)
        self._end(state, lambda: self._frontier.finish(task, ending, entry))

    def _end(self, state: RequestState, settle: Callable[[], None]) -> None:
        self.forget(state)
        self._unsettled.pop(state.task.id, None)
        if self._frontier.shared:
            self.commit()
            settle()
        else:
            settle()
            self.commit()

    def forget(self, state: RequestState) -> None:
        """Let go of the page and leave its lease as it is."""
        state.close()
        if self.in_flight.get(state.task.id) is state:
            del self.in_flight[state.task.id]
            self.ended_at = time.monotonic()
            self.per_site[state.site] -= 1
            if not self.per_site[state.site]:
                del self.per_site[state.site]

    def interrupt(self) -> None:
        for state in self.in_flight.values():
            state.interrupt()

    # Items

    def claim(self, state: RequestState | None, key: int) -> bool:
        """Whether the item that is in the pipelines is new. Its keys are kept if it then reaches the feeds."""
        _claimed_keys.set(keys := [key, *state.aliases.get(key, ())] if state else [key])
        return all(self._frontier.claim(state.task if state else None, one) for one in keys)

    def item_scraped(self, item: Any, response: Any) -> None:
        self._log.item(item if isinstance(item, dict) else ItemAdapter(item).asdict())
        self._keys += _claimed_keys.get()
        if state := state_of(response):
            state.task.items += 1
            self._unsettled[state.task.id] = state.task.items
            state.touch()

    def _item_error(self, response: Any, failure: Any) -> None:
        if state := state_of(response):
            state.shortfall = state.shortfall or f"a pipeline failed on an item: {failure.value!r}"

    def _spider_error(self, response: Any, failure: Any) -> None:
        if state := state_of(response):
            state.ending = failed(f"{failure.type.__name__}: {failure.value}")

    @property
    def has_uncommitted_items(self) -> bool:
        return bool(self._keys)

    def commit(self) -> None:
        """Store, as one step, the items so far, their keys, and all that the frontier has been told."""
        self.flush_feeds()
        self._log.flush()
        if self._keys:
            self._frontier.keep(self._keys)
            self._keys = []
        if self._database.durable:
            self._database.put("counts", self._log.counts)
            self._database.put("unsettled", list(self._unsettled.items()))
            self._database.commit()


def _trouble(task: Task, over: PageOver) -> Verdict | None:
    """What a page's verdict means for its seed. An item that a sitemap names and that is gone is not missing."""
    verdict = over.verdict
    if task.is_sitemap and (verdict or over.outcome == "skipped"):
        return "partial"
    if verdict is None or (verdict == "gone" and task.role in ("entry", "detail", "link")):
        return None
    return verdict if task.role == "seed" and not task.items else "partial"

"""The crawl's pulse: it renews leases, samples memory, logs a heartbeat, and ends a crawl that is stuck."""

from __future__ import annotations

import asyncio
import logging
import os
import threading
import time
from contextlib import suppress
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler

from extractor.checked import Checked
from extractor.crawl.books import printable
from extractor.crawl.feeds import Feeds
from extractor.crawl.progress import status_line
from extractor.crawl.record import line
from extractor.crawl.session import Crawl
from extractor.crawl.summary import Summary
from extractor.state import runs
from extractor.state.frontier import StorageError

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.25
# After a stop is asked for: until the pages in flight are given up, and until one that does not move is left behind.
GRACE_SECONDS, FORCE_SECONDS = 3, 15
# On top of the stall limit, for code that keeps the event loop itself from running.
FROZEN_SECONDS = 10
_NAMED = 10


class Watchdog:
    def __init__(self, crawl: Crawl) -> None:
        given = Checked(crawl.crawler.settings)
        self._crawl = crawl
        self._stall = given.number("EXTRACTOR_STALL_SECONDS", 1)
        self._heartbeat = given.number("EXTRACTOR_HEARTBEAT_SECONDS", 0.1)
        self._renewal = given.number("EXTRACTOR_LEASE_SECONDS", 1) / 4
        self._began = time.monotonic()
        self._earlier: float = crawl.database.get("seconds") or 0
        self._due = {"renew": self._renewal, "sample": 1.0, "heartbeat": self._heartbeat}
        self._closing_at: float | None = None
        self._stalled = False
        self._still = 0.0
        self._task: asyncio.Task[None] | None = None
        self._silent_seconds = 0
        self._over = threading.Event()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        watchdog = cls(Crawl.of(crawler))
        crawler.signals.connect(watchdog._opened, signals.spider_opened)
        crawler.signals.connect(watchdog._closed, signals.spider_closed)
        return watchdog

    def _opened(self) -> None:
        self._task = asyncio.create_task(self._watch())
        threading.Thread(target=self._watch_the_loop, name="watchdog", daemon=True).start()

    def _closed(self) -> None:
        self._over.set()
        if self._task:
            self._task.cancel()
        if not self._crawl.failure:
            with suppress(StorageError):  # the last commit reports it
                self._sample(time.monotonic() - self._began)

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            self._silent_seconds, elapsed = 0, time.monotonic() - self._began
            if self._crawl.closing:
                await self._wind_down(elapsed)
            try:
                self._tick(elapsed)
            except StorageError as error:
                self._crawl.fail(error)

    def _watch_the_loop(self) -> None:
        """Nothing can be closed from this thread, so the process ends as if killed, which a job is made to survive."""
        while not self._over.wait(1):
            self._silent_seconds += 1
            if self._silent_seconds > self._stall + FROZEN_SECONDS:
                logger.error("The crawl has been frozen for %d s; stuck: %s", self._silent_seconds, self._idle_for(0))
                self._exit(1)

    def _exit(self, status: int) -> None:
        if self._crawl.running_pool:
            self._crawl.running_pool.kill()
        os._exit(status)

    def _tick(self, elapsed: float) -> None:
        crawl, visits = self._crawl, list(self._crawl.books.visits.values())
        if crawl.failure:
            return
        if self._is_due("renew", elapsed, self._renewal):
            crawl.frontier.renew([visit.task for visit in visits])
        # Samples thin out as the crawl goes on, so a long one keeps a few hundred.
        if self._is_due("sample", elapsed, max(1, elapsed / 60)):
            self._sample(elapsed)
        if self._is_due("heartbeat", elapsed, self._heartbeat):
            stalled = self._idle_for(self._heartbeat)
            logger.info("%s%s", status_line(crawl, elapsed), f"; stalled: {stalled}" if stalled else "")
        # Counted in ticks, so that time in which the process did not run is not held against the pages.
        self._still = min(self._still + TICK_SECONDS, self._still_for())
        if self._still > self._stall and not self._stalled:
            self._stalled = True
            crawl.books.event("stalled", "", f"no progress for {self._stall:g} s; stuck: {self._idle_for(0)}")
            crawl.stop("stalled")

    def _still_for(self) -> float:
        """Seconds since a page in flight last moved. Waiting for a retry or a pause to end is not being stuck."""
        books, now = self._crawl.books, time.monotonic()
        return now - max(books.ended_at, max((visit.active_at for visit in books.visits.values()), default=now))

    def _is_due(self, job: str, elapsed: float, interval: float) -> bool:
        if elapsed < self._due[job]:
            return False
        self._due[job] = elapsed + interval
        return True

    def _idle_for(self, seconds: float) -> str:
        visits = list(self._crawl.books.visits.values())
        urls = [printable(visit.task.url) for visit in visits if time.monotonic() - visit.active_at >= seconds]
        return ", ".join(urls[:_NAMED]) + (f" and {len(urls) - _NAMED} more" if urls[_NAMED:] else "")

    async def _wind_down(self, elapsed: float) -> None:
        crawl = self._crawl
        self._closing_at = self._closing_at or elapsed
        if elapsed - self._closing_at >= GRACE_SECONDS or self._stalled:
            for visit in crawl.books.visits.values():
                visit.interrupt()
        waited = min(elapsed - self._closing_at, self._still_for())
        if waited > min(FORCE_SECONDS, GRACE_SECONDS + self._stall):
            await self._force()

    async def _force(self) -> None:
        """A pipeline that never returns keeps Scrapy's engine from ever closing, so do its last steps here."""
        crawler = self._crawl.crawler
        logger.warning("Leaving behind what does not end: %s", self._idle_for(0))
        self._over.set()
        if (feeds := crawler.get_extension(Feeds)) and crawler.spider:
            await feeds.close_spider(crawler.spider)
        if summary := crawler.get_extension(Summary):
            summary.conclude("stalled" if self._stalled else "shutdown")
        self._exit(self._crawl.exit_status)

    def _sample(self, elapsed: float) -> None:
        counts, seconds = self._crawl.books.counts, round(self._earlier + elapsed, 2)
        memory = round(tree_memory(children=self._crawl.running_pool is not None) / 2**20, 1)
        self._crawl.crawler.stats.max_value("extractor/peak_memory_mb", memory)
        sample = {"seconds": seconds, "pages": counts["pages"], "items": counts["items"], "memory_mb": memory}
        self._crawl.record.add(runs.SAMPLES_FILE, line(sample))
        self._crawl.database.put("seconds", seconds)


def tree_memory(*, children: bool) -> int:
    """Bytes in use by this process, and those that the browser's processes do not share."""
    import psutil

    own = psutil.Process()
    total: int = own.memory_info().rss
    for child in own.children(recursive=True) if children else ():
        with suppress(psutil.Error):
            info = child.memory_info()
            total += info.rss - getattr(info, "shared", 0)
    return total

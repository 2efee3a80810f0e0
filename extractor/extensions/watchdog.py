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

from extractor.browser.launcher import Browser
from extractor.checked import Checked
from extractor.components import shared
from extractor.extensions.progress import StatusLine
from extractor.extensions.verdicts import Verdicts
from extractor.feeds.exporter import Feeds
from extractor.signals import run_aborted
from extractor.state import runs
from extractor.state.frontier import StorageError
from extractor.state.job import Job
from extractor.state.log import CrawlLog, printable
from extractor.state.queue import RequestQueue
from extractor.state.record import line
from extractor.state.status import RunStatus

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.25
# After a stop is asked for: until the pages in flight are given up, and until one that does not move is left behind.
GRACE_SECONDS, FORCE_SECONDS = 3, 15
# On top of the stall limit, for code that keeps the event loop itself from running.
FROZEN_SECONDS = 10
_NAMED = 10


class Watchdog:
    def __init__(self, crawler: Crawler) -> None:
        given, job = Checked(crawler.settings), shared(crawler, Job)
        self._crawler, self._frontier, self._database, self._record = crawler, job.frontier, job.database, job.record
        self._queue, self._log = shared(crawler, RequestQueue), shared(crawler, CrawlLog)
        self._status, self._browser = shared(crawler, RunStatus), shared(crawler, Browser)
        self._line = shared(crawler, StatusLine)
        self._stall = given.number("EXTRACTOR_STALL_SECONDS", 1)
        self._heartbeat = given.number("EXTRACTOR_HEARTBEAT_SECONDS", 0.1)
        self._renewal = given.number("EXTRACTOR_LEASE_SECONDS", 1) / 4
        self._began = time.monotonic()
        self._earlier: float = job.database.get("seconds") or 0
        self._due = {"renew": self._renewal, "sample": 1.0, "heartbeat": self._heartbeat}
        self._closing_at: float | None = None
        self._stalled = False
        self._still = 0.0
        self._task: asyncio.Task[None] | None = None
        self._silent_seconds = 0
        self._over = threading.Event()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        watchdog = cls(crawler)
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
        if not self._status.failure:
            with suppress(StorageError):  # the last commit reports it
                self._sample(time.monotonic() - self._began)

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            self._silent_seconds, elapsed = 0, time.monotonic() - self._began
            if self._status.closing:
                await self._wind_down(elapsed)
            with self._status.failing():
                self._tick(elapsed)

    def _watch_the_loop(self) -> None:
        """Nothing can be closed from this thread, so the process ends as if killed, which a job is made to survive."""
        while not self._over.wait(1):
            self._silent_seconds += 1
            if self._silent_seconds > self._stall + FROZEN_SECONDS:
                reason = f"The crawl has been frozen for {self._silent_seconds} s; stuck: {self._idle_for(0)}"
                logger.error("%s", reason)
                self._crawler.signals.send_catch_log(run_aborted, reason=reason)
                self._exit(1)

    def _exit(self, status: int) -> None:
        if self._browser.running:
            self._browser.running.kill()
        os._exit(status)

    def _tick(self, elapsed: float) -> None:
        if self._status.failure:
            return
        if self._queue.has_uncommitted_items:  # of a page that is still being scrolled
            self._queue.commit()
        if self._is_due("renew", elapsed, self._renewal):
            self._frontier.renew([state.task for state in self._queue.in_flight.values()])
        # Samples thin out as the crawl goes on, so a long one keeps a few hundred.
        if self._is_due("sample", elapsed, max(1, elapsed / 60)):
            self._sample(elapsed)
        if self._is_due("heartbeat", elapsed, self._heartbeat):
            stalled = self._idle_for(self._heartbeat)
            logger.info("%s%s", self._line.text(elapsed), f"; stalled: {stalled}" if stalled else "")
        # Counted in ticks, so that time in which the process did not run is not held against the pages.
        self._still = min(self._still + TICK_SECONDS, self._still_for())
        if self._still > self._stall and not self._stalled:
            self._stalled = True
            self._log.event("stalled", "", f"no progress for {self._stall:g} s; stuck: {self._idle_for(0)}")
            self._status.stop("stalled")

    def _still_for(self) -> float:
        """Seconds since a page in flight last moved. Waiting for a retry or a pause to end is not being stuck."""
        queue, now = self._queue, time.monotonic()
        return now - max(queue.ended_at, max((state.active_at for state in queue.in_flight.values()), default=now))

    def _is_due(self, job: str, elapsed: float, interval: float) -> bool:
        if elapsed < self._due[job]:
            return False
        self._due[job] = elapsed + interval
        return True

    def _idle_for(self, seconds: float) -> str:
        states = list(self._queue.in_flight.values())
        urls = [printable(state.task.url) for state in states if time.monotonic() - state.active_at >= seconds]
        return ", ".join(urls[:_NAMED]) + (f" and {len(urls) - _NAMED} more" if urls[_NAMED:] else "")

    async def _wind_down(self, elapsed: float) -> None:
        self._closing_at = self._closing_at or elapsed
        if elapsed - self._closing_at >= GRACE_SECONDS or self._stalled:
            self._queue.interrupt()
        waited = min(elapsed - self._closing_at, self._still_for())
        if waited > min(FORCE_SECONDS, GRACE_SECONDS + self._stall):
            await self._force()

    async def _force(self) -> None:
        """A pipeline that never returns keeps Scrapy's engine from ever closing, so do its last steps here."""
        crawler = self._crawler
        logger.warning("Leaving behind what does not end: %s", self._idle_for(0))
        self._over.set()
        if (feeds := crawler.get_extension(Feeds)) and crawler.spider:
            await feeds.close_spider(crawler.spider)
        if verdicts := crawler.get_extension(Verdicts):
            await verdicts.conclude("stalled" if self._stalled else "shutdown")
        self._exit(self._status.exit_status)

    def _sample(self, elapsed: float) -> None:
        counts, seconds = self._log.counts, round(self._earlier + elapsed, 2)
        memory = round(tree_memory(children=self._browser.running is not None) / 2**20, 1)
        self._crawler.stats.max_value("extractor/peak_memory_mb", memory)
        sample = {"seconds": seconds, "pages": counts["pages"], "items": counts["items"], "memory_mb": memory}
        self._record.add(runs.SAMPLES_FILE, line(sample))
        self._database.put("seconds", seconds)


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

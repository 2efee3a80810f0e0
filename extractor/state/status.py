"""Whether the run is going, closing or has failed. All that leans on the engine's private attributes is here."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler

from extractor.errors import ExtractorError
from extractor.signals import run_failed

logger = logging.getLogger(__name__)


class RunStatus:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._stopping: asyncio.Task[None] | None = None
        self.failure: ExtractorError | None = None
        """Why the crawl could not go on, or its output was not delivered."""
        self.seeds_read = False
        self.exit_status = 1

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def fail(self, error: ExtractorError) -> None:
        """Stop, with exit status 1. What is in flight stays in the frontier."""
        if self.failure is None:
            self.failure = error
            logger.error("%s", error)
            self._crawler.signals.send_catch_log(run_failed, error=error)
            self.stop("failed")

    @contextmanager
    def failing(self) -> Iterator[None]:
        """A context in which an ExtractorError fails the run. Scrapy would log it and go on."""
        try:
            yield
        except ExtractorError as error:
            self.fail(error)

    def stop(self, reason: str) -> None:
        engine = self._crawler.engine
        if self._stopping is None and engine.spider:
            self._stopping = asyncio.ensure_future(engine.close_spider_async(reason=reason))

    # The engine has no public way to wake it, to ask whether it is closing, or to hear that a request is done with.

    def wake(self) -> None:
        if (slot := self._crawler.engine._slot) and not slot.closing:
            slot.nextcall.schedule()

    @property
    def closing(self) -> bool:
        slot = self._crawler.engine._slot
        return slot is None or slot.closing is not None

    @property
    def is_congested(self) -> bool:
        slot = self._crawler.engine.scraper.slot
        return bool(slot and slot.needs_backout())

    def in_progress(self) -> set[Request]:
        """Requests from when they leave the scheduler until all of their output is scheduled, exported or dropped."""
        slot = self._crawler.engine._slot
        return slot.inprogress if slot else set()

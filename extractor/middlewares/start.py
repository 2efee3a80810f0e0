"""The spider middleware for what comes before the start requests, or in their place."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler

from extractor.arguments import Arguments, Schemas
from extractor.chain import load_examples
from extractor.components import shared
from extractor.errors import InputError
from extractor.extraction.examples import learn_examples
from extractor.extraction.fetching import Fetcher
from extractor.extraction.reader import Readers
from extractor.extraction.stand_ins import stand_ins
from extractor.state.job import Job
from extractor.state.queue import RequestQueue
from extractor.state.request_tasks import RequestTasks
from extractor.state.requests import STATE, NotStorable
from extractor.state.rerun import Rerun
from extractor.state.status import RunStatus
from extractor.state.tasks import Task

# While the downloader is full, Scrapy takes start requests without a pause.
_AT_A_STRETCH = 200


class Start:
    """Learns from the examples first. In a rerun, what the earlier run left undone replaces the spider's start."""

    def __init__(self, crawler: Crawler) -> None:
        named = shared(crawler, Arguments).examples
        self._examples, self._schemas = load_examples(named) if named else [], shared(crawler, Schemas)
        if self._examples and not self._schemas.own:
            raise InputError("examples need a schema: give the spider an item_class, or add -a schema=")
        self._readers, self._fetcher = shared(crawler, Readers), shared(crawler, Fetcher)
        self._rerun, self._frontier = shared(crawler, Rerun), shared(crawler, Job).frontier
        self._queue, self._status = shared(crawler, RequestQueue), shared(crawler, RunStatus)
        self._codec = shared(crawler, RequestTasks).codec

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        start = cls(crawler)
        crawler.signals.connect(start._idle, signals.spider_idle)
        return start

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        with self._status.failing():
            if self._examples:
                await learn_examples(self._examples, self._readers.of(self._schemas.own), self._fetcher)
            count = 0
            async for output in self._undone() if self._rerun.earlier else start:
                if self._status.closing:
                    return
                if isinstance(output, Request) and self._schemas.of(output):
                    task = output.meta.setdefault(STATE, Task(output.url, output.url))
                    self._queue.offered_seeds[task.id] = output
                yield output
                if (count := count + 1) % _AT_A_STRETCH == 0:
                    self._queue.commit()
                    await asyncio.sleep(0)
            self._status.seeds_read = True

    async def _undone(self) -> AsyncIterator[Request]:
        self._rerun.inherit(self._frontier, set(stand_ins(self._rerun, self._schemas.own).values()))
        for task in self._rerun.undone():
            try:
                request = self._codec.load(task)
            except NotStorable as error:
                self._queue.skip_task(task, f"the request could not be made again: {error}")
            else:
                request.meta.pop("depth", None)
                request.meta[STATE] = task
                yield request

    def _idle(self) -> None:
        with self._status.failing():
            self._queue.skip_dropped(self._queue.offered_seeds)

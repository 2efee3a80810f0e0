"""Progress on a terminal, in place of the log."""

from __future__ import annotations

import asyncio
import logging
import os
import sys
import time
from contextlib import suppress
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from extractor.browser.launcher import Browser
from extractor.checked import Checked
from extractor.components import shared
from extractor.reports.display import counted, duration
from extractor.state.frontier import Frontier
from extractor.state.job import Job
from extractor.state.log import CrawlLog
from extractor.state.status import RunStatus

_REFRESH_SECONDS = 0.5
_SHOWN_WARNINGS = 10
_CLEAR = "\r\x1b[K"


def shows_progress(settings: BaseSettings) -> bool:
    prints_items = sys.stdout.isatty() and any(str(uri).startswith("stdout:") for uri in settings.getdict("FEEDS"))
    return sys.stderr.isatty() and not prints_items and Checked(settings).flag("EXTRACTOR_PROGRESS")


class StatusLine:
    def __init__(self, log: CrawlLog, frontier: Frontier, browser: Browser) -> None:
        self._log, self._frontier, self._browser = log, frontier, browser

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(shared(crawler, CrawlLog), shared(crawler, Job).frontier, shared(crawler, Browser))

    def text(self, elapsed: float) -> str:
        counts, waiting = self._log.counts, self._frontier.pending()
        rate = (counts["pages"] - self._log.pages_before) / max(elapsed, 0.001)
        parts = [counted(counts["pages"], "page"), counted(counts["items"], "item"), f"{rate * 60:,.0f} pages/min"]
        if failures := counts["pages/failed"] + counts["pages/blocked"]:
            parts.append(f"{failures:,} failed")
        if pool := self._browser.running:
            parts.append(
                f"browser {pool.busy}/{pool.options.contexts} busy" + f", {pool.waiting} waiting" * bool(pool.waiting)
            )
        if counts["llm/calls"]:
            parts.append(f"model {counted(counts['llm/calls'], 'call')}, ${counts['llm/dollars']:.2f}")
        # Only the known pages can be counted: a list shows its length as it is read.
        left = f", {duration(waiting / rate)} or more left" if 0 < rate <= waiting else ""
        return " | ".join([*parts, f"{waiting:,} to do{left}"])


class Progress(logging.Filter):
    """One line that is drawn over and over. As a filter on the log's handlers, it makes way for each warning."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__()
        self._line, self._status = shared(crawler, StatusLine), shared(crawler, RunStatus)
        self._shows_all = crawler.settings.getpriority("LOG_LEVEL") == SETTINGS_PRIORITIES["cmdline"]
        self._warnings = 0
        self._task: asyncio.Task[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not shows_progress(crawler.settings):
            raise NotConfigured
        progress = cls(crawler)
        crawler.signals.connect(progress._opened, signals.spider_opened)
        crawler.signals.connect(progress._closed, signals.spider_closed)
        return progress

    def filter(self, record: logging.LogRecord) -> bool:
        _draw("")
        if record.levelno != logging.WARNING or self._shows_all:
            return True
        self._warnings += 1
        if self._warnings == _SHOWN_WARNINGS + 1:
            print("Further warnings are not shown; the page log and `report` have them.", file=sys.stderr)
        return self._warnings <= _SHOWN_WARNINGS

    def _opened(self) -> None:
        for handler in logging.root.handlers:
            if getattr(handler, "stream", None) is sys.stderr:
                handler.addFilter(self)
        self._task = asyncio.create_task(self._keep_drawing())

    def _closed(self) -> None:
        if self._task:
            self._task.cancel()
        _draw("")

    async def _keep_drawing(self) -> None:
        began = time.monotonic()
        with self._status.failing():
            while True:
                _draw(self._line.text(time.monotonic() - began))
                await asyncio.sleep(_REFRESH_SECONDS)


def _draw(text: str) -> None:
    with suppress(OSError):  # a terminal that has gone must not end the crawl
        columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        sys.stderr.write(_CLEAR + text[: columns - 1])
        sys.stderr.flush()

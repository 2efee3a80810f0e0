"""Telling EXTRACTOR_NOTIFY how a run ended. A message that cannot be sent is logged, and changes nothing else."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from extractor.errors import ExtractorError
from extractor.reports.assessment import Assessment
from extractor.reports.notifications import Message, Notifier
from extractor.signals import run_aborted, run_ended
from extractor.state.distributed import is_distributed
from extractor.state.runs import Run

logger = logging.getLogger(__name__)

_SETTING = "EXTRACTOR_NOTIFY"


class RunNotifier:
    """A Scrapy extension. A crawl that cannot start has none, so the command makes one for `failed`."""

    def __init__(self, settings: BaseSettings, spider: str) -> None:
        urls = settings[_SETTING]
        self._notifier = Notifier([urls] if isinstance(urls, str) else urls, _SETTING)
        self._settings, self._spider = settings, spider

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        notifier = cls(crawler.settings, crawler.spidercls.name)
        crawler.signals.connect(notifier._ended, run_ended)
        crawler.signals.connect(notifier.failed, run_aborted)
        return notifier

    def failed(self, reason: str) -> None:
        self._send(Message(f"extractor {self._spider}: This run failed", reason.splitlines(), "bad"))

    async def _ended(self, folder: Path, summary: Sequence[str], error: ExtractorError | None) -> None:
        await asyncio.to_thread(self._report, folder, summary, error)

    def _report(self, folder: Path, summary: Sequence[str], error: ExtractorError | None) -> None:
        """A failure is told without reading the record, which may be what has failed."""
        if error:
            self.failed("\n".join([summary[-1], *summary[:-1]]))
            return
        run = Run.load(folder)
        # A worker's share of the items cannot be compared with another night's.
        previous = None if is_distributed(self._settings) else run.previous()
        found = Assessment(run, previous)
        killed = [f"The run before, {previous.id}, did not finish."] if previous and not previous.finished else []
        lines = [*summary[:1], *killed, *found.warnings[:12], *summary[1:]]
        title = f"extractor {self._spider}: {found.headline}"
        self._send(Message(title, lines, found.tone, more=len(found.warnings[12:])))

    def _send(self, message: Message) -> None:
        try:
            self._notifier.send(message)
        except ExtractorError as error:
            logger.error("%s", error)

"""Writing each run to the databases that -o names.

The run's folder is the source, and holds a marker until the database has it. So a database that fails, or a kill in the
middle, loses nothing: the next crawl writes the marked runs first.
"""

from __future__ import annotations

import asyncio
import logging
from hashlib import sha256
from pathlib import Path
from typing import IO, Any, Self
from urllib.parse import urlsplit

from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import BlockingFeedStorage

from extractor.arguments import Schemas
from extractor.components import shared
from extractor.errors import ExtractorError, InputError
from extractor.feeds.databases import DATABASES
from extractor.history.database import Database
from extractor.history.writer import describe_counts, stage, write_runs
from extractor.signals import run_recorded
from extractor.state.job import Job
from extractor.state.runs import PENDING_PREFIX, list_runs
from extractor.state.status import RunStatus

logger = logging.getLogger(__name__)


def open_databases(crawler: Crawler) -> list[Database]:
    return [Database.from_settings(uri, crawler.settings) for uri in crawler.settings.getlist(DATABASES)]


def prepare_databases(crawler: Crawler) -> None:
    """Raises if one of them cannot take this crawl's items."""
    if not (schema := shared(crawler, Schemas).own):
        raise InputError("a database needs to know the fields: give the spider an item_class")
    for database in open_databases(crawler):
        database.prepare(schema)


class Databases:
    def __init__(self, crawler: Crawler) -> None:
        self._databases, self._stats = open_databases(crawler), crawler.stats
        self._job, self._status = shared(crawler, Job).shared_name, shared(crawler, RunStatus)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = cls(crawler)
        crawler.signals.connect(extension._recorded, run_recorded)
        return extension

    async def _recorded(self, folder: Path, reason: str) -> None:
        if self._job and (reason != "finished" or self._status.failure):
            return  # other workers go on, or the same command resumes the job
        for database in self._databases:
            try:
                await asyncio.to_thread(self._write, database, folder)
            except Exception as error:  # Scrapy would log it, and the run would end with status 0
                is_fault = not isinstance(error, ExtractorError | OSError)
                problem = f"cannot write to {database.name}: {type(error).__name__}" if is_fault else str(error)
                logger.error("%s", problem, exc_info=is_fault)
                kept = f"The items are kept in {folder}, and the next crawl to this database writes them first"
                self._status.failure = self._status.failure or ExtractorError(f"{problem}. {kept}")

    def _write(self, database: Database, folder: Path) -> None:
        marker = PENDING_PREFIX + sha256(database.name.encode()).hexdigest()[:12]
        (folder / marker).write_text(self._job)
        pending = [run for run in list_runs(folder.parent.parent) if (run.folder / marker).exists()]
        counts = write_runs(database, [(run, _read(run.folder / marker)) for run in pending])
        for run in pending:
            (run.folder / marker).unlink(missing_ok=True)
        for kind, count in counts.items():
            self._stats.inc_value(f"extractor/database/{kind}", count)
        logger.info("Stored in %s: %s", database.name, describe_counts(counts))


def _read(marker: Path) -> str:
    """Another crawl may have written that run just now. Writing it again adds nothing."""
    try:
        return marker.read_text()
    except FileNotFoundError:
        return ""


class StagingStorage(BlockingFeedStorage):
    """The feed storage by which a worker's items reach a database's staging table. The URI's host is its number."""

    def __init__(self, crawler: Crawler, uri: str) -> None:
        self._crawler = crawler
        self._database = open_databases(crawler)[int(urlsplit(uri).netloc)]

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, *, feed_options: dict[str, Any] | None = None) -> Self:
        return cls(crawler, uri)

    def _store_in_thread(self, file: IO[bytes]) -> None:
        with file:
            file.seek(0)
            try:
                stage(self._database, shared(self._crawler, Job).shared_name, file)
            except ExtractorError as error:
                self.problem = f"{error}. The items wait in Redis, and the same command delivers them"
                raise

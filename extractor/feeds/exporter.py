"""Scrapy's feed exports, made safe to resume.

A resumed job puts each feed back as it found it and exports its journal again. That one way serves every format and
every storage, and a feed never holds an item twice or half a line.
"""

from __future__ import annotations

import logging
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.extensions.feedexport import FeedExporter, FeedSlot

from extractor.arguments import Schemas
from extractor.components import shared
from extractor.errors import ExtractorError, InputError
from extractor.extensions.verdicts import Verdicts
from extractor.extraction.stand_ins import stand_ins
from extractor.feeds.appended import size_of, take_back, take_out
from extractor.feeds.destinations import check_appendable, local_path
from extractor.feeds.s3 import S3Storage
from extractor.state import runs
from extractor.state.frontier import StorageError
from extractor.state.job import Job
from extractor.state.queue import RequestQueue
from extractor.state.rerun import Rerun
from extractor.state.status import RunStatus

logger = logging.getLogger(__name__)


class Feeds(FeedExporter):
    def __init__(self, crawler: Crawler) -> None:
        try:
            super().__init__(crawler)
        except NotConfigured as error:
            if crawler.settings["FEEDS"]:
                raise InputError("a feed is not set up right; the log line above says why") from error
            raise
        job, self._queue, self._status = shared(crawler, Job), shared(crawler, RequestQueue), shared(crawler, RunStatus)
        self._database, self._record = job.database, job.record
        self._queue.flush_feeds = self._flush
        self._broken = False
        self._undelivered: list[str] = []
        for uri, options in self.feeds.items():
            if (path := local_path(uri)) and not options.get("overwrite") and self._found_size(path) is None:
                check_appendable(path, options["format"])
            if path and options.get("overwrite") and not job.resumed:
                _check_not_the_first_part(path, shared(crawler, Rerun).earlier)

    def open_spider(self, spider: Spider) -> None:
        try:
            super().open_spider(spider)
            printed = [slot for slot in self.slots if slot.uri.startswith("stdout:")]
            self.slots = [slot for slot in self.slots if slot not in printed]
            for block in self._database.journal(runs.ITEMS_FILE):
                for line in block.splitlines():
                    self.item_scraped(orjson.loads(line), spider)
            self.slots += printed
        except ExtractorError as error:
            self._status.fail(error)
        except (OSError, KeyError) as error:
            self._status.fail(ExtractorError(f"cannot open a feed: {error!r}"))

    def item_scraped(self, item: Any, spider: Spider) -> None:
        if self._broken:
            return
        try:
            super().item_scraped(item, spider)
        except Exception as error:  # Scrapy would log it, go on, and end with status 0
            self._broken = True
            logger.debug("Exporting an item failed", exc_info=True)
            names = " or ".join(shown(slot.uri) for slot in self.slots)
            self._status.fail(ExtractorError(f"cannot write the feed {names}: {error}"))

    def _flush(self) -> None:
        if self._broken:
            return
        for slot in self.slots:
            try:
                if slot.file and not slot.file.closed:
                    slot.file.flush()
                    if self._database.durable and (path := local_path(slot.uri)):
                        self._database.put(f"feed flushed {path.absolute()}", size_of(path))
            except OSError as error:
                self._broken = True
                raise StorageError(f"cannot write the feed {shown(slot.uri)}: {error.strerror}") from error

    async def close_spider(self, spider: Spider) -> None:
        await super().close_spider(spider)
        self._report_undelivered()

    def _report_undelivered(self) -> None:
        """Only at the end: one batch that failed has been kept, and is no reason to stop the crawl."""
        if self._undelivered and not self._status.failure:
            more = len(self._undelivered) - 1
            also = f". {more} more failed too; the log names them" if more else ""
            self._status.failure = ExtractorError(self._undelivered[0] + also)

    async def _close_slot(self, slot: FeedSlot, spider: Spider) -> None:
        await self._deliver(slot, spider)

    async def _deliver(self, slot: FeedSlot, spider: Spider) -> bool:
        path = local_path(slot.uri)
        # With no items, a file is made where there is none. A good one is replaced only by a run that is complete.
        is_first = not slot.itemcount and slot.batch_id == 1
        slot.store_empty |= bool(path and not path.exists()) or (is_first and self._is_known_empty(slot))
        # What was written in part must not be uploaded over something whole.
        delivered = bool(path or not self._broken) and await self._store(slot, spider)
        if path and delivered:
            with suppress(StorageError):  # the last commit reports it
                self._take_out_cards(path.resolve(), slot.format, f"feed {path.absolute()}")
                self._database.put(f"feed end {path.absolute()}", size_of(path))
        if not delivered:
            copy = self._record.folder / runs.ITEMS_FILE
            problem = f"the feed {shown(slot.uri)} was not delivered; the items are kept in {copy}"
            self._undelivered.append(getattr(slot.storage, "problem", "") or problem)
            logger.error("%s", self._undelivered[-1])
        return delivered

    def _is_known_empty(self, slot: FeedSlot) -> bool:
        verdicts = self.crawler.get_extension(Verdicts)
        replaces = slot.feed_options.get("overwrite", not local_path(slot.uri))
        return bool(replaces and verdicts and verdicts.allow_empty_feed())

    def _take_out_cards(self, path: Path, kind: str, start: str) -> None:
        """A rerun has appended the whole item for a card that stood in for it."""
        rerun = shared(self.crawler, Rerun)
        cards = stand_ins(rerun, shared(self.crawler, Schemas).own)
        if not cards or not self._database.get(start):
            return

        def moved(place: int) -> None:
            self._database.put(start, min(place, self._database.get(start)))
            self._queue.commit()

        read = (page["url"] for page in runs.Run.load(self._record.folder).pages() if page["items"])
        keys = {cards[url] for url in read if url in cards}
        try:
            take_out(path, kind, keys, [run.id for run in rerun.earlier_runs()], moved)
        except OSError as error:
            self._undelivered.append(f"{path} still holds the cards that this run replaced: {error.strerror}")

    async def _store(self, slot: FeedSlot, spider: Spider) -> bool:
        failed = f"feedexport/failed_count/{type(slot.storage).__name__}"
        before = self.crawler.stats.get_value(failed)
        try:
            if slot.file and not slot.file.closed:
                slot.file.flush()  # a full disk shows here, and not as a traceback of Scrapy's
            await super()._close_slot(slot, spider)
        except OSError as error:
            logger.error("Finishing the feed %s failed: %s", shown(slot.uri), error)
            return False
        except Exception:
            logger.exception("Finishing the feed %s failed", shown(slot.uri))
            return False
        if isinstance(slot.storage, S3Storage):
            if slot.storage.stored_as:
                logger.info("Stored %s feed (%d items) in: %s", slot.format, slot.itemcount, slot.storage.stored_as)
            return not slot.storage.problem
        return bool(self.crawler.stats.get_value(failed) == before)

    def _get_uri_params(self, spider: Spider, uri_params_function: Any, slot: FeedSlot | None = None) -> dict[str, Any]:
        """The times in a URI are those of the job's first run, so that a resumed job writes to the same places."""
        params = super()._get_uri_params(spider, uri_params_function, slot)
        database, name = self._database, f"times of batch {slot.batch_id + 1 if slot else 1}"
        times: dict[str, Any] | None = database.get(name)
        if times is None:
            times = {key: params[key] for key in ("time", "batch_time") if key in params}
            database.put(name, times)
        return params | times | {"run": self._record.id}

    def _start_new_batch(
        self, batch_id: int, uri: str, feed_options: dict[str, Any], spider: Spider, uri_template: str
    ) -> FeedSlot:
        path = local_path(uri)
        if path and not feed_options.get("overwrite"):
            if (size := self._found_size(path)) is None:
                check_appendable(path, feed_options["format"])
            else:
                kind = "packed" if feed_options.get("postprocessing") else feed_options["format"]
                end, flushed = (self._database.get(f"feed {one} {path.absolute()}") for one in ("end", "flushed"))
                if aside := take_back(path, size, kind, self._record.id, end, flushed or 0):
                    logger.warning("The last rows of %s may be another run's; they were moved to %s", path, aside)
            self._database.put(f"feed {path.absolute()}", size_of(path))
            self._database.put(f"feed end {path.absolute()}", None)
            self._database.put(f"feed flushed {path.absolute()}", None)
        # Where the file began, and the time in its name, are stored before its first byte is written.
        self._queue.commit()
        return super()._start_new_batch(batch_id, uri, feed_options, spider, uri_template)

    def _found_size(self, path: Path) -> int | None:
        """How long the file was when this job first appended to it."""
        size: int | None = self._database.get(f"feed {path.absolute()}")
        return size


def _check_not_the_first_part(path: Path, earlier: runs.Run | None) -> None:
    if not (earlier and earlier.started and earlier.finished and size_of(path)):
        return
    if earlier.started.timestamp() <= path.stat().st_mtime <= earlier.finished.timestamp() + 0.01:
        raise InputError(f"a rerun gives only what was missing, and -O would empty {path}: use -o, or a new file")


def shown(uri: str) -> str:
    return re.sub(r"//[^@]*@", "//", uri)

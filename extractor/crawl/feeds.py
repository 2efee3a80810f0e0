"""Scrapy's feed exports, made safe to resume.

A resumed job puts each feed back as it found it and exports its journal again. That one way serves every format and
every storage, and a feed never holds an item twice or half a line.
"""

from __future__ import annotations

import logging
import os
import re
from pathlib import Path
from typing import Any

import orjson
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.extensions.feedexport import FeedExporter, FeedSlot

from extractor.crawl.destinations import check_appendable, local_path
from extractor.crawl.session import Crawl
from extractor.errors import ExtractorError, InputError
from extractor.state import runs
from extractor.state.frontier import StorageError

logger = logging.getLogger(__name__)

_LINES = ("jsonl", "jsonlines", "jl")


class Feeds(FeedExporter):
    def __init__(self, crawler: Crawler) -> None:
        try:
            super().__init__(crawler)
        except NotConfigured as error:
            if crawler.settings["FEEDS"]:
                raise InputError("a feed is not set up right; the log line above says why") from error
            raise
        self._crawl = Crawl.of(crawler)
        self._crawl.books.flush_feeds = self._flush
        self._broken = False
        for uri, options in self.feeds.items():
            if (path := local_path(uri)) and not options.get("overwrite") and self._found_size(path) is None:
                check_appendable(path, options["format"])

    def open_spider(self, spider: Spider) -> None:
        try:
            super().open_spider(spider)
            self._crawl.books.commit()
            printed = [slot for slot in self.slots if slot.uri.startswith("stdout:")]
            self.slots = [slot for slot in self.slots if slot not in printed]
            for block in self._crawl.database.journal(runs.ITEMS_FILE):
                for line in block.splitlines():
                    self.item_scraped(orjson.loads(line), spider)
            self.slots += printed
        except ExtractorError as error:
            self._crawl.fail(error)
        except (OSError, KeyError) as error:
            self._crawl.fail(ExtractorError(f"cannot open a feed: {error!r}"))

    def item_scraped(self, item: Any, spider: Spider) -> None:
        if self._broken:
            return
        try:
            super().item_scraped(item, spider)
        except Exception as error:  # Scrapy would log it, go on, and end with status 0
            self._broken = True
            logger.debug("Exporting an item failed", exc_info=True)
            self._crawl.fail(ExtractorError(f"cannot write a feed: {error}"))

    def _flush(self) -> None:
        if self._broken:
            return
        for slot in self.slots:
            try:
                if slot.file and not slot.file.closed:
                    slot.file.flush()
            except OSError as error:
                self._broken = True
                raise StorageError(f"cannot write the feed {shown(slot.uri)}: {error.strerror}") from error

    async def _close_slot(self, slot: FeedSlot, spider: Spider) -> None:
        # With no items, a file is made where there is none, and a good one is left as it is.
        path = local_path(slot.uri)
        slot.store_empty |= bool(path and not path.exists())
        failed = f"feedexport/failed_count/{type(slot.storage).__name__}"
        before = self.crawler.stats.get_value(failed)
        try:
            await super()._close_slot(slot, spider)
            delivered = self.crawler.stats.get_value(failed) == before
        except Exception:
            logger.exception("Finishing the feed %s failed", shown(slot.uri))
            delivered = False
        if not delivered:
            copy = self._crawl.record.folder / runs.ITEMS_FILE
            problem = f"the feed {shown(slot.uri)} was not delivered; the items are kept in {copy}"
            self._crawl.failure = self._crawl.failure or ExtractorError(problem)

    def _get_uri_params(self, spider: Spider, uri_params_function: Any, slot: FeedSlot | None = None) -> dict[str, Any]:
        """The times in a URI are those of the job's first run, so that a resumed job writes to the same places."""
        params = super()._get_uri_params(spider, uri_params_function, slot)
        database, name = self._crawl.database, f"times of batch {slot.batch_id + 1 if slot else 1}"
        times: dict[str, Any] | None = database.get(name)
        if times is None:
            times = {key: params[key] for key in ("time", "batch_time") if key in params}
            database.put(name, times)
        return params | times | {"run": self._crawl.record.id}

    def _start_new_batch(
        self, batch_id: int, uri: str, feed_options: dict[str, Any], spider: Spider, uri_template: str
    ) -> FeedSlot:
        path, database = local_path(uri), self._crawl.database
        if path and not feed_options.get("overwrite"):
            size = self._found_size(path)
            if size is None and batch_id > 1 and self._crawl.resumed:
                size = 0  # the kill came before this batch's start was stored
            is_lines = feed_options["format"] in _LINES and not feed_options.get("postprocessing")
            if size is not None and path.is_file():
                _take_back(path, size, self._crawl.record.id.encode() if is_lines else None)
            elif is_lines:
                _end_line(path)
            if self._found_size(path) is None:
                database.put(f"feed {path.absolute()}", path.stat().st_size if path.is_file() else 0)
        return super()._start_new_batch(batch_id, uri, feed_options, spider, uri_template)

    def _found_size(self, path: Path) -> int | None:
        """How long the file was when this job first appended to it."""
        size: int | None = self._crawl.database.get(f"feed {path.absolute()}")
        return size


def shown(uri: str) -> str:
    return re.sub(r"//[^@]*@", "//", uri)


def _take_back(path: Path, size: int, run: bytes | None) -> None:
    """Remove what this job has appended. In JSON Lines, the whole lines of other runs since then are kept."""
    if path.stat().st_size <= size:
        return
    with path.open("rb") as reading, path.open("r+b") as writing:
        reading.seek(size)
        writing.seek(size)
        for line in reading if run else ():
            if run and run not in line and b'"run":' in line and line.endswith(b"}\n"):
                writing.write(line)
        writing.truncate()


def _end_line(path: Path) -> None:
    """A line torn by an earlier kill must not swallow this run's first item."""
    if path.is_file() and path.stat().st_size:
        with path.open("r+b") as file:
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":
                file.write(b"\n")

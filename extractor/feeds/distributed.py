"""The feeds of one worker among many that all run the same command.

Each worker gets a place of its own. A plain file of lines is safe once it is flushed. For any other feed the items
also go into a pending upload in Redis, which another worker delivers, to the same place, if this one dies.
"""

from __future__ import annotations

import asyncio
import fcntl
import logging
import os
from collections import defaultdict
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from itemadapter import ItemAdapter
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedSlot, apply_uri_params

from extractor.components import shared
from extractor.feeds import APPENDABLE
from extractor.feeds.destinations import local_path
from extractor.feeds.exporter import Feeds, shown
from extractor.feeds.uris import with_tag
from extractor.state.frontier import StorageError
from extractor.state.job import Job
from extractor.state.log import CrawlLog
from extractor.state.record import line
from extractor.state.redis.frontier import RedisFrontier
from extractor.state.redis.uploads import PendingUploads, Upload

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.2
_OWN_PARAMS = ("run", "time", "batch_time", "batch_id")


class DistributedFeeds(Feeds):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        frontier = shared(crawler, Job).frontier
        assert isinstance(frontier, RedisFrontier)
        self._frontier, self._link, self._log = frontier, frontier.link, shared(crawler, CrawlLog)
        self._uploads = PendingUploads(self._link)
        self._upload_of: dict[FeedSlot, Upload] = {}
        self._unpacked: defaultdict[FeedSlot, list[bytes]] = defaultdict(list)
        self._unmarked: dict[str, str] = {}
        self._params: dict[str, Any] = {}
        self._locks = ExitStack()

    def item_scraped(self, item: Any, spider: Spider) -> None:
        for slot in self.slots:
            if slot in self._upload_of and slot.filter.accepts(item):
                self._unpacked[slot].append(line(item if isinstance(item, dict) else ItemAdapter(item).asdict()))
        super().item_scraped(item, spider)

    def _flush(self) -> None:
        """Once this returns, the job takes the items for emitted."""
        super()._flush()
        if self._broken:
            raise StorageError("a feed of this worker cannot be written, so its pages are left to the others")
        for slot in self.slots:
            if slot.itemcount and slot.uri in self._unmarked:
                self._frontier.put(self._unmarked.pop(slot.uri), True)
        self._pack()

    def _pack(self) -> None:
        while self._unpacked:
            slot, lines = self._unpacked.popitem()
            self._uploads.pack(self._upload_of[slot], b"".join(lines))

    def _get_uri_params(self, spider: Spider, uri_params_function: Any, slot: FeedSlot | None = None) -> dict[str, Any]:
        self._params = super()._get_uri_params(spider, uri_params_function, slot)
        return self._params

    def _start_new_batch(
        self, batch_id: int, uri: str, feed_options: dict[str, Any], spider: Spider, uri_template: str
    ) -> FeedSlot:
        path, run, wanted = local_path(uri), self._record.id, uri
        if uri.startswith("stdout:") or (path and path.exists() and not path.is_file()):
            return super()._start_new_batch(batch_id, uri, feed_options, spider, uri_template)
        is_safe = path and feed_options["format"] in APPENDABLE and not feed_options.get("postprocessing")
        if path and is_safe and not feed_options["batch_item_count"]:
            uri, feed_options = self._share_file(uri, path, feed_options)
        elif not self._uploads.reserve(_place(uri)) or (path and path.exists() and not feed_options.get("overwrite")):
            uri = with_tag(uri, run)
        if uri != wanted and batch_id == 1:
            logger.warning("The feed %s is taken, so this worker writes to %s", shown(wanted), shown(uri))
        slot = super()._start_new_batch(batch_id, uri, feed_options, spider, uri_template)
        if not is_safe:
            number = list(self.feeds).index(uri_template)
            label = {name: self._params.get(name) for name in _OWN_PARAMS} | {"feed": number, "place": _place(uri)}
            self._upload_of[slot] = Upload(f"{run}:{number}:{batch_id}", label)
        return slot

    def _share_file(self, uri: str, path: Path, options: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        """A file that a living worker has is avoided, and one that holds items of this job is continued."""
        path.parent.mkdir(parents=True, exist_ok=True)
        file = self._locks.enter_context(path.open("ab"))
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return with_tag(uri, self._record.id), options
        # The inode tells this file from one of the same name on another machine.
        mark = self._unmarked[uri] = f"feed {path.resolve()} {os.fstat(file.fileno()).st_ino}"
        return uri, options | {"overwrite": False} if self._frontier.get(mark) else options

    async def _deliver(self, slot: FeedSlot, spider: Spider) -> bool:
        # Without Redis the feed is delivered all the same, and its upload later goes to the same place once more.
        with suppress(StorageError):
            self._pack()
        delivered = await super()._deliver(slot, spider)
        self._unpacked.pop(slot, None)
        if upload := self._upload_of.pop(slot, None):
            with suppress(StorageError):
                self._uploads.settle(upload, delivered=delivered and not self._broken)
        return delivered

    async def close_spider(self, spider: Spider, reason: str = "") -> None:
        beating = asyncio.create_task(self._keep_beating())
        try:
            await super().close_spider(spider)
            if reason == "finished":
                await self._deliver_for_the_dead(spider)
        except StorageError as error:
            self._status.failure = self._status.failure or error
        finally:
            beating.cancel()
            self._locks.close()

    async def _keep_beating(self) -> None:
        """An upload may take longer than a lease."""
        with suppress(StorageError):
            while True:
                await asyncio.sleep(self._link.lease_seconds / 4)
                self._link.step("beat")

    async def _deliver_for_the_dead(self, spider: Spider) -> None:
        """The job is done only when no upload is left, so wait until each other worker has delivered or died."""
        while not self._status.failure:
            upload, in_hand = self._uploads.adopt()
            if upload:
                await self._deliver_upload(upload, spider)
                self._report_undelivered()
            elif in_hand:
                await asyncio.sleep(_POLL_SECONDS)
            else:
                return

    async def _deliver_upload(self, upload: Upload, spider: Spider) -> None:
        """The URI is this worker's own, with the other's run and times, so that Redis never names a file."""
        label, templates = upload.label, list(self.feeds)
        template = templates[label["feed"] % len(templates)]
        options = self.feeds[template] | {"run": label["run"], "store_empty": False}
        params = self._get_uri_params(spider, options["uri_params"]) | {name: label[name] for name in _OWN_PARAMS}
        uri = apply_uri_params(template, params)
        names = (name for name in (uri, with_tag(uri, label["run"])) if _place(name) == label["place"])
        uri = next(names, with_tag(uri, upload.name.replace(":", "-")))
        options |= {"overwrite": True} if local_path(uri) else {}
        slot = super()._start_new_batch(label["batch_id"], uri, options, spider, template)
        self._upload_of[slot] = upload
        try:
            for item in self._uploads.items(upload):
                slot.start_exporting()
                assert slot.exporter
                slot.exporter.export_item(item)
                slot.itemcount += 1
                await asyncio.sleep(0)
        except OSError as error:
            raise StorageError(f"cannot write the feed {shown(uri)}: {error.strerror}") from error
        if await self._deliver(slot, spider) and slot.itemcount:
            detail = f"{slot.itemcount} items that the worker of run {label['run']} left behind went to {shown(uri)}"
            self._log.event("recovered", "", detail)


def _place(uri: str) -> str:
    path = local_path(uri)
    return str(path.absolute()) if path else shown(uri)

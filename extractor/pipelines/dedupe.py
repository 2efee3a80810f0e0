"""Dropping an item that the job has emitted before. The keys live in the frontier, not in memory."""

from __future__ import annotations

from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from extractor.components import shared
from extractor.dom.urls import canonical
from extractor.extraction.items import own_meta
from extractor.extraction.keys import key_of_all
from extractor.state.log import CrawlLog
from extractor.state.queue import RequestQueue
from extractor.state.request_state import RequestState, current_state
from extractor.state.status import RunStatus
from extractor.state.tasks import digest


class Dedupe:
    def __init__(self, queue: RequestQueue, log: CrawlLog, status: RunStatus) -> None:
        self._queue, self._log, self._status = queue, log, status

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(shared(crawler, RequestQueue), shared(crawler, CrawlLog), shared(crawler, RunStatus))

    def process_item(self, item: Any) -> Any:
        state, meta = current_state.get(), own_meta(item)
        with self._status.failing():
            if self._queue.claim(state, int(meta["key"], 16) if meta else _key_of_other(item, state)):
                return item
            self._log.count("duplicates")
        raise DropItem("it was emitted before", log_level="DEBUG")


def _key_of_other(item: Any, state: RequestState | None) -> int:
    """An item that is not of the schema is a repeat only if its page gives it again, as after a kill."""
    key = key_of_all(ItemAdapter(item).asdict(), f"{canonical(state.task.url)} {state.origin.body!r}" if state else "")
    if state:
        state.yielded[key] += 1
    return digest(f"{key} {state.yielded[key]}") if state else key

"""One receiver of `item_scraped` in place of three. Scrapy makes a task for each, which costs more than they do."""

from __future__ import annotations

from typing import Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.extensions.corestats import CoreStats

from extractor.components import shared
from extractor.feeds.exporter import Feeds
from extractor.state.queue import RequestQueue


class ItemReceivers:
    """A user's own receivers, and their subclasses of these, stay as they are."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._queue = crawler, shared(crawler, RequestQueue)
        self._receivers: list[Any] = []

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        merged = cls(crawler)
        crawler.signals.connect(merged._take_over, signals.spider_opened)
        return merged

    def _take_over(self) -> None:
        manager = self._crawler.signals
        for kind in (CoreStats, Feeds):
            if type(extension := self._crawler.get_extension(kind)) is kind and extension:
                self._receivers.append(extension.item_scraped)
        for receiver in (*self._receivers, self._queue.item_scraped):
            manager.disconnect(receiver, signals.item_scraped)
        manager.connect(self._item_scraped, signals.item_scraped)

    def _item_scraped(self, item: Any, response: Any, spider: Spider) -> None:
        for receiver in self._receivers:
            receiver(item, spider)
        self._queue.item_scraped(item, response)

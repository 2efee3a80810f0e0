"""Dropping an item that the job has emitted before. The keys live in the frontier, not in memory."""

from __future__ import annotations

from typing import Any

from scrapy.exceptions import DropItem

from extractor.crawl.component import Component
from extractor.crawl.visit import Item
from extractor.state.frontier import StorageError


class Dedupe(Component):
    def process_item(self, item: Any) -> Any:
        try:
            if not isinstance(item, Item) or self.crawl.frontier.claim(item.visit.task, item.key):
                return item
        except StorageError as error:
            self.crawl.fail(error)
            raise DropItem("the job's state is out of reach", log_level="DEBUG") from error
        self.crawl.books.count("duplicates")
        raise DropItem("it was emitted before", log_level="DEBUG")

"""What the middlewares and pipelines share."""

from __future__ import annotations

from typing import Self

from scrapy.crawler import Crawler

from extractor.crawl.session import Crawl


class Component:
    def __init__(self, crawl: Crawl) -> None:
        self.crawl = crawl

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Crawl.of(crawler))

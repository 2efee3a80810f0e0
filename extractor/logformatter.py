"""Scrapy builds a log record for every page and item, and only then finds that the level hides it."""

from __future__ import annotations

import logging
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.logformatter import LogFormatter


class Formatter(LogFormatter):
    _debug = True

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        formatter = cls()
        formatter._debug = crawler.settings["LOG_LEVEL"] in ("DEBUG", logging.DEBUG)
        return formatter

    def crawled(self, *args: Any, **kwargs: Any) -> Any:
        return super().crawled(*args, **kwargs) if self._debug else None

    def scraped(self, *args: Any, **kwargs: Any) -> Any:
        return super().scraped(*args, **kwargs) if self._debug else None

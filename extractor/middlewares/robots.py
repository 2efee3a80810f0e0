"""robots.txt, with its Crawl-delay."""

from __future__ import annotations

from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.robotstxt import RobotParser
from scrapy.utils.httpobj import urlparse_cached
from twisted.internet.defer import Deferred

from extractor.browser.errors import Disallowed
from extractor.crawl.session import Crawl
from extractor.reading.urls import site_of

_KEPT_SITES = 10_000


class Robots(RobotsTxtMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._pace = Crawl.of(crawler).pace
        crawler.signals.connect(self._parsed, signals.robots_parsed)

    def _parsed(self, robotparser: Any, request: Request) -> None:
        if delay := robotparser.crawl_delay(self._robotstxt_useragent or self._default_useragent):
            self._pace.set_crawl_delay(site_of(request.url), float(delay))
        if len(self._parsers) > _KEPT_SITES:
            del self._parsers[next(host for host, parser in self._parsers.items() if not isinstance(parser, Deferred))]

    async def robot_parser(self, request: Request) -> RobotParser | None:
        """Of several requests that wait for one robots.txt, Scrapy gives the rules to the first alone."""
        given = await super().robot_parser(request)
        stored = self._parsers.get(urlparse_cached(request).netloc)
        return stored if isinstance(stored, RobotParser) else given

    def process_request_2(self, rp: RobotParser | None, request: Request) -> None:
        try:
            super().process_request_2(rp, request)
        except IgnoreRequest as refusal:
            raise Disallowed("robots.txt forbids it") from refusal

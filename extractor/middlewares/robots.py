"""robots.txt, with its Crawl-delay."""

from __future__ import annotations

import asyncio
import logging
import math
import time
from dataclasses import dataclass, field

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import RobotParser
from scrapy.utils.datatypes import LocalCache
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.misc import build_from_crawler

from extractor.browser.errors import Disallowed, Interrupted
from extractor.components import shared
from extractor.dom.urls import site_of
from extractor.net.pace import Pace
from extractor.net.retries import RetryPolicy
from extractor.state.log import printable
from extractor.state.request_state import WAY, state_of
from extractor.state.requests import STATE

logger = logging.getLogger(__name__)

MAX_CRAWL_DELAY = 3600
MAX_BYTES = 512 * 1024
TIMEOUT_SECONDS = 20
# A file that could not be had is asked for again after so long.
ASK_AGAIN_SECONDS = 300
_KEPT_ORIGINS = 10_000


@dataclass(slots=True)
class _Rules:
    parser: RobotParser | None = None
    delay: float = 0
    good_until: float = 0
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Robots(RobotsTxtMiddleware):
    """The file is fetched for the page that first needs it, so it has that page's bounds and stops with it."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._pace, fetch_errors = shared(crawler, Pace), shared(crawler, RetryPolicy).fetch_errors
        self._failures: tuple[type[Exception], ...] = (IgnoreRequest, ValueError, *fetch_errors)
        self._origins: LocalCache[str, _Rules] = LocalCache(_KEPT_ORIGINS)

    async def robot_parser(self, request: Request) -> RobotParser | None:
        parts = urlparse_cached(request)
        origin = f"{parts.scheme}://{parts.netloc}"
        if (rules := self._origins.get(origin)) is None:
            rules = self._origins[origin] = _Rules()
        async with rules.lock:
            if rules.good_until <= time.monotonic():
                await self._load(rules, origin, request)
        if rules.delay > MAX_CRAWL_DELAY:
            raise Disallowed(f"robots.txt asks for {rules.delay:g} s between pages; the limit is {MAX_CRAWL_DELAY}")
        return rules.parser

    async def _load(self, rules: _Rules, origin: str, request: Request) -> None:
        body = await self._fetch(origin, request)
        rules.good_until = time.monotonic() + ASK_AGAIN_SECONDS if body is None else math.inf
        if body:
            rules.parser = parser = build_from_crawler(self._parserimpl, self.crawler, body[:MAX_BYTES])
            rules.delay = float(parser.crawl_delay(self._robotstxt_useragent or self._default_useragent) or 0)
            if 0 < rules.delay <= MAX_CRAWL_DELAY:
                self._pace.set_crawl_delay(site_of(origin), rules.delay)
            await self.crawler.signals.send_catch_log_async(signals.robots_parsed, robotparser=parser, request=request)

    async def _fetch(self, origin: str, request: Request) -> bytes | None:
        """Empty where the site has no such file, and None where that is not known."""
        timeout = min(TIMEOUT_SECONDS, self.crawler.settings.getfloat("DOWNLOAD_TIMEOUT"))
        meta = {"dont_obey_robotstxt": True, WAY: "robots", STATE: state_of(request), "download_timeout": timeout}
        asking = Request(
            f"{origin}/robots.txt", NO_CALLBACK, meta=meta | {"download_slot": site_of(origin)}, dont_filter=True
        )
        try:
            response = await self.crawler.engine.download_async(asking)
            if response.status < 500 and response.status != 429:
                return response.body if response.status < 300 else b""
            problem = f"HTTP {response.status}"
        except Interrupted:
            raise
        except self._failures as error:
            problem = str(error) or type(error).__name__
        logger.warning("Going on without the robots.txt of %s: %s", printable(site_of(origin)), printable(problem))
        return None

    def process_request_2(self, rp: RobotParser | None, request: Request) -> None:
        try:
            super().process_request_2(rp, request)
        except IgnoreRequest as refusal:
            raise Disallowed("robots.txt forbids it") from refusal

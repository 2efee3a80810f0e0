"""robots.txt by RFC 9309, with its Crawl-delay."""

from __future__ import annotations

import asyncio
import logging
import math
import re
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

from extractor.browser.errors import Disallowed, Interrupted, RobotsUnavailable
from extractor.checked import Checked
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
REFRESH_SECONDS = 24 * 3600
# While the crawl goes on with an older file or with none, it asks again after so long.
ASK_AGAIN_SECONDS = 300
_KEPT_ORIGINS = 10_000
_PRODUCT = re.compile(r".*\bcompatible; *([\w-]+)|(?!Mozilla/)([\w-]+)")


def product_token(user_agent: str) -> str:
    """The name that robots.txt knows a crawler by. In a browser's user agent, any of its words may be that."""
    found = _PRODUCT.match(user_agent)
    return found[1] or found[2] if found else user_agent


@dataclass(slots=True)
class _Rules:
    parser: RobotParser | None = None
    delay: float = 0
    is_known: bool = False
    problem: str = ""
    """Why the last attempt to fetch them failed."""
    asked_at: float = -math.inf
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Robots(RobotsTxtMiddleware):
    """The file is fetched for the page that first needs it, so it has that page's bounds and stops with it."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        given = Checked(crawler.settings)
        self._is_required = given.flag("EXTRACTOR_ROBOTS_REQUIRED")
        # Less than the shortest wait before a retry, so that each attempt at a page asks anew.
        self._failure_seconds = 0.4 * given.number("EXTRACTOR_RETRY_SECONDS")
        self._robotstxt_useragent = self._robotstxt_useragent or product_token(self._default_useragent or "")
        self._pace, self._failures = shared(crawler, Pace), shared(crawler, RetryPolicy).fetch_errors
        self._origins: LocalCache[str, _Rules] = LocalCache(_KEPT_ORIGINS)

    async def robot_parser(self, request: Request) -> RobotParser | None:
        parts = urlparse_cached(request)
        origin = f"{parts.scheme}://{parts.netloc}"
        if (rules := self._origins.get(origin)) is None:
            rules = self._origins[origin] = _Rules()
        arrived = time.monotonic()
        async with rules.lock:
            if rules.asked_at + self._lifetime(rules) < arrived:
                await self._load(rules, origin, request)
        if self._is_closed(rules):
            raise RobotsUnavailable(f"the site is not crawled until its robots.txt can be had ({rules.problem})")
        if rules.delay > MAX_CRAWL_DELAY:
            raise Disallowed(f"robots.txt asks for {rules.delay:g} s between pages; the limit is {MAX_CRAWL_DELAY}")
        return rules.parser

    def _is_closed(self, rules: _Rules) -> bool:
        return self._is_required and not rules.is_known

    def _lifetime(self, rules: _Rules) -> float:
        if self._is_closed(rules):
            return self._failure_seconds
        return min(ASK_AGAIN_SECONDS, REFRESH_SECONDS) if rules.problem else REFRESH_SECONDS

    async def _load(self, rules: _Rules, origin: str, request: Request) -> None:
        body, rules.problem = await self._fetch(origin, request, again=rules.asked_at > -math.inf)
        rules.asked_at, site = time.monotonic(), site_of(origin)
        if rules.problem:
            if not self._is_closed(rules):
                way = "with the earlier" if rules.is_known else "without the"
                logger.warning("Going on %s robots.txt of %s: %s", way, printable(site), printable(rules.problem))
            return
        rules.is_known, had_delay = True, rules.delay
        parser = rules.parser = build_from_crawler(self._parserimpl, self.crawler, body[:MAX_BYTES]) if body else None
        rules.delay = float((parser and parser.crawl_delay(self._robotstxt_useragent or "")) or 0)
        if rules.delay != had_delay and rules.delay <= MAX_CRAWL_DELAY:
            self._pace.set_crawl_delay(site, rules.delay)
        if parser:
            await self.crawler.signals.send_catch_log_async(signals.robots_parsed, robotparser=parser, request=request)

    async def _fetch(self, origin: str, request: Request, *, again: bool) -> tuple[bytes, str]:
        """The file, which is empty where the site has none, or else why that is not known."""
        timeout = min(TIMEOUT_SECONDS, self.crawler.settings.getfloat("DOWNLOAD_TIMEOUT"))
        state = state_of(request)
        meta = {"dont_obey_robotstxt": True, WAY: "robots", STATE: state, "download_timeout": timeout}
        # Where the file is required, the page is retried, and with a wait.
        meta |= {"download_slot": site_of(origin), "dont_retry": self._is_required, "dont_cache": again}
        if state and "proxy" in state.origin.meta:
            meta["proxy"] = state.origin.meta["proxy"]
        asking = Request(f"{origin}/robots.txt", NO_CALLBACK, meta=meta, dont_filter=True)
        try:
            response = await self.crawler.engine.download_async(asking)
        except Interrupted:
            raise
        except (IgnoreRequest, ValueError):  # its redirects go round, out of bounds or nowhere
            return b"", ""
        except self._failures as error:
            return b"", str(error) or type(error).__name__
        if response.status >= 500 or response.status in (407, 408, 429):
            return b"", f"HTTP {response.status}"
        return response.body if response.status < 300 else b"", ""

    def process_request_2(self, rp: RobotParser | None, request: Request) -> None:
        try:
            super().process_request_2(rp, request)
        except IgnoreRequest as refusal:
            raise Disallowed("robots.txt forbids it") from refusal

"""The crawl's one browser pool, which is started when a page first needs it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

from scrapy import signals
from scrapy.crawler import Crawler

from extractor.browser.options import BrowserOptions
from extractor.components import shared
from extractor.net.network import Network

if TYPE_CHECKING:
    from extractor.browser.playwright_requests import PlaywrightRequests
    from extractor.browser.pool import Pool


class Browser:
    def __init__(self, crawler: Crawler, network: Network) -> None:
        self._crawler, self._network = crawler, network
        self.options = BrowserOptions(crawler.settings)
        self.running: Pool | None = None
        self._playwright_requests: PlaywrightRequests | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        browser = cls(crawler, shared(crawler, Network))
        crawler.signals.connect(browser._close, signals.spider_closed)
        return browser

    def pool(self) -> Pool:
        """Playwright is not even imported until then."""
        if self.running is None:
            from extractor.browser.pool import Pool

            self.running = Pool(self._crawler, self.options, self._network)
        return self.running

    def playwright_requests(self) -> PlaywrightRequests:
        if self._playwright_requests is None:
            from extractor.browser.playwright_requests import PlaywrightRequests

            self._playwright_requests = PlaywrightRequests(self.pool(), self._crawler.settings)
        return self._playwright_requests

    async def _close(self) -> None:
        if self.running:
            await self.running.close()

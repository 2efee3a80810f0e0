"""The download handler for http and https: each request waits its turn, then goes plain or through the browser."""

from __future__ import annotations

import base64
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Any, Protocol, Self
from urllib.parse import quote

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from extractor.browser.views import Order, Steps
from extractor.dom.urls import site_of
from extractor.net.network import Network
from extractor.net.pace import Pace

if TYPE_CHECKING:
    from extractor.browser.pool import Pool

_PASSED_ON = ("retry-after",)


class Host(Protocol):
    """What the handlers of both schemes share."""

    network: Network
    pace: Pace

    def pool(self) -> Pool: ...


class Visitor(Protocol):
    """Whoever asked for the page. A rendered page is left open in `steps`, and the visitor closes it."""

    seed: str
    steps: Steps | None

    def touch(self) -> None: ...

    def interruptible(self) -> AbstractAsyncContextManager[None]: ...


class Handler:
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        spider: Any = crawler.spider
        self._host: Host = spider.crawl
        self._stats = crawler.stats
        self._plain = HTTP11DownloadHandler(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def download_request(self, request: Request) -> Response:
        visitor: Visitor | None = request.meta.get("visit")
        answered = False
        try:
            if visitor is None:
                await self._host.pace.wait_turn(request.url, lambda: None)
                response = await self._plain.download_request(request)
            else:
                async with visitor.interruptible():
                    response = await self._download(request, visitor)
            answered = True
            return response
        finally:
            self._host.pace.request_ended(site_of(request.url), answered=answered)

    async def _download(self, request: Request, visitor: Visitor) -> Response:
        order: Order | None = request.meta.get("order")
        if order and (rendered := await self._render(request, order, visitor)):
            return rendered
        await self._host.pace.wait_turn(request.url, visitor.touch)
        self._stats.inc_value(f"extractor/fetched/{'http' if order else request.meta['way']}")
        return await self._plain.download_request(request)

    async def _render(self, request: Request, order: Order, visitor: Visitor) -> Response | None:
        """None for what a browser does not show as a page, such as a sitemap or a PDF."""
        from extractor.browser.tab import Tab

        pool, pace = self._host.pool(), self._host.pace
        # A paused site must not sit in a context.
        await pace.wait_turn(request.url, visitor.touch, take=False)
        public = not await self._host.network.addresses.is_private(visitor.seed)
        tab = Tab(pool, await pool.lease(public=public, proxy=_proxy_of(request)), order, visitor.seed)
        try:
            request.meta["used_proxy"] = tab.proxy
            await pace.wait_turn(request.url, visitor.touch)
            visitor.touch()
            self._stats.inc_value("extractor/fetched/browser")
            shown = await tab.load(request.url)
        except BaseException:
            tab.close(broken=True)
            raise
        status = tab.navigation.status
        headers = {name: value for name, value in tab.navigation.headers.items() if name in _PASSED_ON}
        if not shown:
            tab.close()
            return None if status == 200 else Response(request.url, status, headers, request=request)
        visitor.steps = tab
        # The page is read from the tab. The body is for the middlewares of a project that adopts the add-on.
        body, headers = tab.view.document.html, headers | {"content-type": "text/html; charset=utf-8"}
        return HtmlResponse(tab.view.document.url, status, headers, body, ["rendered"], request, encoding="utf-8")

    async def close(self) -> None:
        await self._plain.close()


def _proxy_of(request: Request) -> str | None:
    """The proxy that Scrapy's middleware chose, with the credentials that it moved into a header."""
    proxy: str | None = request.meta.get("proxy")
    if proxy and (header := request.headers.get(b"Proxy-Authorization")):
        user, _, password = base64.b64decode(header.split()[-1]).decode("latin-1").partition(":")
        return proxy.replace("://", f"://{quote(user, safe='')}:{quote(password, safe='')}@", 1)
    return proxy

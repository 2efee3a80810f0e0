"""The download handler for http and https: each request waits its turn, then goes plain or through the browser."""

from __future__ import annotations

import base64
from contextlib import nullcontext
from typing import Self
from urllib.parse import quote

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from extractor.browser.launcher import Browser
from extractor.browser.views import RenderOptions
from extractor.components import shared
from extractor.dom.urls import site_of
from extractor.net.network import Network
from extractor.net.pace import Pace
from extractor.state.request_state import RENDER, WAY, RequestState, state_of

_PASSED_ON = ("retry-after",)


class Handler:
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        self._browser, self._pace = shared(crawler, Browser), shared(crawler, Pace)
        self._addresses, self._stats = shared(crawler, Network).addresses, crawler.stats
        self._plain = HTTP11DownloadHandler(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def download_request(self, request: Request) -> Response:
        state, answered = state_of(request), False
        try:
            async with state.interruptible() if state else nullcontext():
                response = await self._download(request, state)
            answered = True
            return response
        finally:
            self._pace.request_ended(site_of(request.url), answered=answered)

    async def _download(self, request: Request, state: RequestState | None) -> Response:
        options = request.meta.get(RENDER)
        if state and options and (rendered := await self._render(request, options, state)):
            return rendered
        await self._pace.wait_turn(request.url, state.touch if state else lambda: None)
        if request.meta.get("playwright"):
            self._stats.inc_value("extractor/fetched/browser")
            public = not await self._addresses.is_private(state.seed if state else request.url)
            return await self._browser.playwright_requests().download(request, public=public, proxy=_proxy_of(request))
        self._stats.inc_value(f"extractor/fetched/{'http' if options else request.meta.get(WAY, 'http')}")
        return await self._plain.download_request(request)

    async def _render(self, request: Request, options: RenderOptions, state: RequestState) -> Response | None:
        """None for what a browser does not show as a page, such as a sitemap or a PDF. The tab stays open."""
        from extractor.browser.tab import Tab

        pool = self._browser.pool()
        # A paused site must not sit in a context.
        await self._pace.wait_turn(request.url, state.touch, take=False)
        public = not await self._addresses.is_private(state.seed)
        tab = Tab(pool, await pool.lease(public=public, proxy=_proxy_of(request)), options, state.seed)
        try:
            request.meta["used_proxy"], tab.navigation.own_headers = tab.proxy, _own_headers(state.origin)
            await self._pace.wait_turn(request.url, state.touch)
            state.touch()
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
        state.steps = tab
        # The page is read from the tab. The body is for the spider's callback.
        body, headers = tab.view.document.html, headers | {"content-type": "text/html; charset=utf-8"}
        return HtmlResponse(tab.view.document.url, status, headers, body, ["rendered"], request, encoding="utf-8")

    async def close(self) -> None:
        await self._plain.close()


def _own_headers(request: Request) -> tuple[str, dict[str, str]]:
    """Those that the spider gave the request, and the site that they are for."""
    headers = {name.decode().lower(): b", ".join(values).decode("latin-1") for name, values in request.headers.items()}
    return site_of(request.url), {name: value for name, value in headers.items() if name not in ("referer", "cookie")}


def _proxy_of(request: Request) -> str | None:
    """The proxy that Scrapy's middleware chose, with the credentials that it moved into a header."""
    proxy: str | None = request.meta.get("proxy")
    if proxy and (header := request.headers.get(b"Proxy-Authorization")):
        user, _, password = base64.b64decode(header.split()[-1]).decode("latin-1").partition(":")
        return proxy.replace("://", f"://{quote(user, safe='')}:{quote(password, safe='')}@", 1)
    return proxy

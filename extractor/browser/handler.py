"""The download handler for http and https: each request waits its turn, then goes plain or through the browser."""

from __future__ import annotations

import base64
from contextlib import nullcontext
from functools import partial
from typing import Self
from urllib.parse import quote

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import ResponseDataLossError
from scrapy.http import HtmlResponse, Response

from extractor.browser.launcher import Browser
from extractor.browser.views import RenderOptions
from extractor.components import shared
from extractor.dom.urls import site_of, split
from extractor.net.bodies import BROKEN_OFF, decoded_tail, has_end_tag
from extractor.net.connections import PlainHandler
from extractor.net.network import Network
from extractor.net.pace import Pace
from extractor.net.retries import RetryPolicy
from extractor.state.request_state import RENDER, WAY, RequestState, state_of
from extractor.state.seeds import SeedLoader

_PASSED_ON = ("retry-after",)


class Handler:
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        self._browser, self._pace = shared(crawler, Browser), shared(crawler, Pace)
        self._addresses, self._stats = shared(crawler, Network).addresses, crawler.stats
        self._plain, self._seeds = PlainHandler(crawler), shared(crawler, SeedLoader)
        self._fetch_errors = shared(crawler, RetryPolicy).fetch_errors
        self._max_size = crawler.settings.getint("DOWNLOAD_MAXSIZE")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def download_request(self, request: Request) -> Response:
        state, answered = state_of(request), False
        try:
            async with state.interruptible() if state else nullcontext():
                response = await self._download(request, state)
            answered = request.meta.get(WAY) != "robots" or response.status < 500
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
        if state and not state.schema and request.meta.get(WAY) != "robots":
            return await self._plain.download_request(request)
        return (await self._download_whole(request))[0]

    async def _download_whole(self, request: Request) -> tuple[Response, bytes]:
        """The response and the end of its body, whatever DOWNLOAD_FAIL_ON_DATALOSS says: a part would lose items."""
        try:
            response = await self._plain.download_request(request)
        except ResponseDataLossError as error:  # which has no words
            raise ResponseDataLossError(BROKEN_OFF) from error
        if response.status != 200 or "download_stopped" in response.flags:
            return response, b""
        if "dataloss" in response.flags:
            raise ResponseDataLossError(BROKEN_OFF)
        return response, decoded_tail(response, self._max_size)

    async def _is_cut(self, request: Request, url: str, state: RequestState) -> bool:
        """For a rendered page that has no end tag: HTML may leave it out, so ask whether the site does."""
        if split(url)[:2] != split(request.url)[:2]:  # the request's cookies and headers are not for that one
            return False
        await self._pace.wait_turn(url, state.touch)
        self._stats.inc_value("extractor/fetched/http")
        try:
            return has_end_tag((await self._download_whole(request.replace(url=url)))[1])
        except self._fetch_errors as error:  # the site may answer browsers alone
            return isinstance(error, ResponseDataLossError)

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
            if self._seeds.credentials(state.seed, state.seed):
                tab.navigation.credentials = partial(self._seeds.credentials, seed=state.seed)
            await self._pace.wait_turn(request.url, state.touch)
            state.touch()
            self._stats.inc_value("extractor/fetched/browser")
            shown = await tab.load(request.url)
            if shown and (url := await tab.url_if_unclosed()) and await self._is_cut(request, url, state):
                raise ResponseDataLossError(BROKEN_OFF)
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

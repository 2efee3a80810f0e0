"""The ways to ask for a page: plain, rendered, or by a call to its own API."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.offsite import OffsiteMiddleware
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from extractor.api.calls import Call
from extractor.arguments import Arguments
from extractor.browser.errors import RobotsUnavailable
from extractor.browser.views import RenderOptions
from extractor.components import shared
from extractor.dom.document import Document
from extractor.extraction.hints import is_whole
from extractor.extraction.reader import Readers
from extractor.extractors.result import Reading
from extractor.net.network import Network
from extractor.net.retries import RetryPolicy
from extractor.overrides import Overrides
from extractor.rules import Drift
from extractor.state.request_state import RENDER, WAY, RequestState, TryAgain
from extractor.state.requests import STATE
from extractor.threads import off_the_loop

SOURCE = "extractor_source"
"""In `meta`: the source from which the response is to be read."""


def no_callback(response: Response, **kwargs: Any) -> None:
    """For a response that is no page, or that the spider has been shown already."""


class Fetcher:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._arguments = crawler, shared(crawler, Arguments)
        self._readers, self._overrides = shared(crawler, Readers), shared(crawler, Overrides)
        self._network, self.retries = shared(crawler, Network), shared(crawler, RetryPolicy)
        self.scope, self.details, self.variants = (
            self._arguments.scope,
            self._arguments.details,
            self._arguments.variants,
        )
        self.failures: tuple[type[Exception], ...] = (Drift, *self.retries.fetch_errors)
        """All the ways in which a data source may fail to give what the browser would."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def has_cookies(self, url: str) -> bool:
        return bool(self._network.cookies.near(url))

    def is_logged_in(self, url: str) -> bool:
        return self._network.login.covers(url)

    def mode(self, state: RequestState) -> str:
        """The site's override, else the argument. Naming something to wait for asks for the browser."""
        if state.origin.method != "GET" or state.origin.meta.get("playwright") or state.task.is_file:
            return "never"
        pinned, arguments = self._overrides.for_url(state.task.url), self._arguments
        mode = pinned.render or arguments.render
        return "always" if mode == "auto" and (pinned.wait_for or arguments.wait_for) else mode

    def cheapest(self, state: RequestState, request: Request) -> Request:
        """The way that is known to be enough: the request itself, marked, or a call to the page's API."""
        task, routes, mode = state.task, self._readers.of(state.schema).routes, self.mode(state)
        if task.call:
            return self.api(state, Call(**task.call["call"]))
        if mode == "always" or (task.render and mode == "auto"):
            return self.rendered(state, task.render or "the browser was asked for", request)
        if mode == "auto" and (source := routes.source(task)):
            request = self.api(state, source.call_for(task.url)) if source.call else request
            request.meta[SOURCE] = source
        elif mode == "auto" and (reason := routes.of(task.url).needs_browser):
            return self.rendered(state, reason, request)
        return request

    def api(self, state: RequestState, call: Call) -> Request:
        page = urlsplit(state.task.url)
        origin = f"{page.scheme}://{page.netloc.rpartition('@')[2]}"
        at_home = call.url.startswith(origin + "/")
        headers = {
            "accept": "*/*",
            "referer": origin + (page.path + "?" * bool(page.query) + page.query if at_home else "/"),
        }
        if call.method != "GET" or not at_home:
            headers["origin"] = origin
        # The page's headers may hold a token, which must not follow a redirect.
        meta = state.origin.meta | {WAY: "api", "dont_redirect": True}
        return Request(
            call.url, no_callback, call.method, headers | call.headers, call.body, meta=meta, dont_filter=True
        )

    def rendered(self, state: RequestState, reason: str, request: Request | None = None) -> Request:
        """Marks `request`, or else a copy of the page's first, to go through the browser."""
        task, reader = state.task, self._readers.of(state.schema)
        request = request or state.origin.copy()

        async def peek(document: Document) -> Reading:
            return await off_the_loop(len(document.html), lambda: reader.chain.peek(document))

        options = RenderOptions(
            reason=reason,
            parse=lambda html, url: reader.parse(html, url, task),
            peek=peek,
            is_whole=lambda document, reading: is_whole(document, reading, reader.schema),
            refusal=lambda url: self._refusal(url, task.url, task.seed),
            history=reader.routes.of(task.url).history,
            wait_for=self._overrides.for_url(task.url).wait_for or self._arguments.wait_for,
        )
        # Scrapy's HTTP cache could give back the text, but not the open tab.
        request.meta.update({WAY: "browser", RENDER: options, "dont_cache": True})
        return request

    async def _refusal(self, url: str, asked: str, seed: str) -> str | None:
        """For the redirects that happen inside the browser, which the downloader's middlewares do not see."""
        if refusal := await self._network.addresses.refusal(url, seed):
            return refusal
        robots = self._crawler.get_downloader_middleware(RobotsTxtMiddleware)
        offsite = self._crawler.get_downloader_middleware(OffsiteMiddleware)
        try:
            if offsite and urlsplit(url).hostname != urlsplit(asked).hostname:
                offsite.process_request(Request(url))
            if robots:
                await robots.process_request(Request(url))
        except (IgnoreRequest, RobotsUnavailable) as error:
            return str(error)
        return None

    async def ask(self, state: RequestState, call: Call, *, with_cookies: bool = True) -> Response:
        request = self.api(state, call)
        if not with_cookies:
            request.meta["dont_merge_cookies"] = True
        return await self.download(state, request)

    async def scripts(self, state: RequestState, urls: Iterable[str]) -> list[bytes] | None:
        """None if one of them cannot be had."""
        try:
            return [(await self.download(state, Request(url, headers={"accept": "*/*"}))).body for url in urls]
        except self.failures:
            return None

    async def download(self, state: RequestState, request: Request) -> Response:
        """Fetch something that the page needs at once, through the downloader's middlewares alone."""
        request.callback, request.dont_filter = NO_CALLBACK, True
        request.meta.update({STATE: state, "dont_retry": True})
        response = await self._crawler.engine.download_async(request)
        if response.status in self.retries.statuses:
            raise TryAgain(f"HTTP {response.status}")
        return response

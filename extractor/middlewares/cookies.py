"""Scrapy's cookies, kept in the store that the browser shares."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from http.cookiejar import Cookie
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware

from extractor.components import shared
from extractor.net.cookies import CookieStore
from extractor.net.network import Network


class Cookies(CookiesMiddleware):
    """The default jar is the browser's too. A request's own `cookiejar` is for plain requests alone."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = super().from_crawler(crawler)
        stores: Any = defaultdict(CookieStore, {None: shared(crawler, Network).cookies})
        middleware.jars = stores
        return middleware

    def process_request(self, request: Request, spider: Any = None) -> None:
        if not ("cookie" in request.meta.get("own_headers", ()) and request.headers.get("cookie")):
            super().process_request(request)

    def _process_cookies(self, cookies: Iterable[Cookie], *, jar: Any, request: Request) -> None:
        """Scrapy's own check of the domain downloads the list of public suffixes."""
        jar.accept(cookies, request)

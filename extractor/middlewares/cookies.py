"""Cookies for plain requests, from the store that the browser shares."""

from __future__ import annotations

from scrapy import Request
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from extractor.crawl.component import Component
from extractor.crawl.session import Crawl


class Cookies(Component):
    def __init__(self, crawl: Crawl) -> None:
        if not crawl.crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        self._store = crawl.network.cookies

    def process_request(self, request: Request) -> None:
        if "cookie" not in request.meta.get("own_headers", ()):
            request.headers.pop(b"Cookie", None)
            self._store.add_header(request)

    def process_response(self, request: Request, response: Response) -> Response:
        self._store.take_from(response, request)
        return response

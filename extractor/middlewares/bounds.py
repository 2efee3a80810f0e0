"""Where a request may go, and which headers go with it. Every redirect comes through here again."""

from __future__ import annotations

import re

from scrapy import Request
from scrapy.http import Response

from extractor.browser.errors import Disallowed
from extractor.crawl.component import Component
from extractor.crawl.visit import visit_of

_OTHER_SCHEME = re.compile(rb"\s*(?!https?:)([a-z][a-z0-9+.-]{0,30}):", re.IGNORECASE)


class Bounds(Component):
    async def process_request(self, request: Request) -> None:
        network, visit = self.crawl.network, visit_of(request)
        seed = visit.seed if visit else request.meta.get("redirect_urls", [request.url])[0]
        if refusal := await network.addresses.refusal(request.url, seed):
            raise Disallowed(refusal)
        for name in request.meta.pop("own_headers", ()):
            request.headers.pop(name, None)
        for name, value in network.common_headers.items():
            request.headers.setdefault(name, value)
        is_aside = visit is None and request.meta.get("way") == "robots"  # of a site that the browser was led to
        if own := network.own_headers(request.url, "" if is_aside else seed):
            request.headers.update(own)
            request.meta["own_headers"] = list(own)

    def process_response(self, request: Request, response: Response) -> Response:
        """Scrapy does not follow a redirect to another scheme, nor say why."""
        if 300 <= response.status < 400 and (found := _OTHER_SCHEME.match(response.headers.get(b"Location") or b"")):
            raise Disallowed(f"it leads to a {found[1].decode().lower()}: address")
        return response

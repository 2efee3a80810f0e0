"""Where a request may go, and which headers go with it. Every redirect comes through here again."""

from __future__ import annotations

from scrapy import Request

from extractor.browser.errors import Disallowed
from extractor.crawl.component import Component
from extractor.crawl.visit import visit_of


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
        if own := network.own_headers(request.url, seed):
            request.headers.update(own)
            request.meta["own_headers"] = list(own)

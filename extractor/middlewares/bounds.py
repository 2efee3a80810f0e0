"""Where a request may go, and which headers go with it. Every redirect comes through here again."""

from __future__ import annotations

import re
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from extractor.browser.errors import Disallowed
from extractor.components import shared
from extractor.dom.urls import same_site
from extractor.net.network import Network
from extractor.state.request_state import WAY, state_of
from extractor.state.seeds import SeedLoader

_OTHER_SCHEME = re.compile(rb"\s*(?!https?:)([a-z][a-z0-9+.-]{0,30}):", re.IGNORECASE)


class Bounds:
    def __init__(self, network: Network, seeds: SeedLoader) -> None:
        self._network, self._seeds = network, seeds

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(shared(crawler, Network), shared(crawler, SeedLoader))

    async def process_request(self, request: Request) -> None:
        network, state = self._network, state_of(request)
        first = request.meta.get("redirect_urls", [request.url])[0]
        seed = state.seed if state else first
        # The spider's own choice of a file or a bucket is not a page's link.
        is_own_choice = not seed.startswith(("http:", "https:")) and first == request.url
        if not is_own_choice and (refusal := await network.addresses.refusal(request.url, seed)):
            raise Disallowed(refusal)
        for name in request.meta.pop("own_headers", ()):
            request.headers.pop(name, None)
        request.headers.setdefault("accept-language", network.common_headers["accept-language"])
        if network.has_own_headers:
            is_aside = state is None and request.meta.get(WAY) == "robots"  # of a site that the browser was led to
            home = "" if is_aside else (state.task.list_url or seed) if state else first
            # A header that is None keeps DefaultHeadersMiddleware from sending the default to another site.
            withheld = () if same_site(request.url, home) else network.default_headers
            own = {name: None for name in withheld if name not in request.headers} | network.site_headers(request.url)
            request.headers.update(own)
            request.meta["own_headers"] = [*own, *(n for n in network.default_headers if n not in request.headers)]
        if not request.headers.get("authorization") and (credentials := self._seeds.credentials(request.url, seed)):
            request.headers["authorization"] = credentials.header
            request.meta.setdefault("own_headers", []).append("authorization")

    def process_response(self, request: Request, response: Response) -> Response:
        """Scrapy does not follow a redirect to another scheme, nor say why."""
        if 300 <= response.status < 400 and (found := _OTHER_SCHEME.match(response.headers.get(b"Location") or b"")):
            raise Disallowed(f"it leads to a {found[1].decode().lower()}: address")
        return response

"""Answering from the page cache. A page is stored only later, once reading has shown it to be no error or block."""

from __future__ import annotations

import time
from datetime import UTC, datetime

from scrapy import Request
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.responsetypes import responsetypes

from extractor.crawl.cache import KEPT_HEADERS, Entry, Playback, Recording
from extractor.crawl.component import Component
from extractor.crawl.session import Crawl
from extractor.crawl.visit import visit_of

_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class Cache(Component):
    def __init__(self, crawl: Crawl) -> None:
        if crawl.cache is None:
            raise NotConfigured
        super().__init__(crawl)
        self._cache = crawl.cache

    def process_request(self, request: Request) -> Response | None:
        visit = visit_of(request)
        # A redirect is stored under the address that was asked for.
        if visit is None or "cache_key" in request.meta or request.meta["way"] == "robots":
            return None
        request.meta["cache_key"] = key = self._cache.key(request)
        if (entry := self._cache.load(key)) is None:
            return None
        if self._cache.is_fresh(entry):
            if entry.views:
                visit.steps = Playback(self._cache, entry, request.meta["order"])
            request.meta["fetched_at"] = f"{datetime.fromtimestamp(entry.stored_at, UTC):%Y-%m-%dT%H:%M:%S.000Z}"
            return self._response(entry, request)
        if entry.way != "browser" and request.method == "GET":
            request.headers.update(
                {ask: entry.headers[name] for name, ask in _CONDITIONS.items() if name in entry.headers}
            )
            request.meta["cache_entry"] = entry
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        visit = visit_of(request)
        if visit is None or "cached" in response.flags or "cache_key" not in request.meta:
            return response
        if response.status == 304 and (entry := request.meta.get("cache_entry")):
            entry.stored_at = time.time()
            visit.to_cache.append(entry)
            return self._response(entry, request)
        if response.status == 200:
            found = {name: value.decode("latin-1") for name in KEPT_HEADERS if (value := response.headers.get(name))}
            live = visit.steps if "rendered" in response.flags else None
            way, body = ("browser", "") if live else (request.meta["way"], response.body.decode("latin-1"))
            way = "http" if way == "browser" and not live else way
            entry = Entry(request.meta["cache_key"], way, response.url, time.time(), found, body)
            if live:
                visit.steps = Recording(live, entry)
            visit.to_cache.append(entry)
        return response

    def _response(self, entry: Entry, request: Request) -> Response:
        self.crawl.crawler.stats.inc_value("extractor/fetched/cache")
        body, kind = entry.body.encode("latin-1"), entry.headers.get("Content-Type", "")
        made = responsetypes.from_content_type(kind)
        return made(entry.url, headers=entry.headers, body=body, flags=["cached"], request=request)

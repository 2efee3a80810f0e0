"""Answering from the page cache. A page is stored only when it ends, and reading has shown it to be no error."""

from __future__ import annotations

import math
import time
from pathlib import Path
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.responsetypes import responsetypes
from scrapy.statscollectors import StatsCollector
from scrapy.utils.project import data_path

from extractor.browser.recording import Playback, Recording
from extractor.checked import Checked
from extractor.components import shared
from extractor.configuration import state_folder
from extractor.net.network import Network
from extractor.state.pages import KEPT_HEADERS, Entry, PageCache
from extractor.state.request_state import RENDER, WAY, RequestState, state_of
from extractor.state.seeds import SeedLoader
from extractor.state.tallies import OVER_LIMIT, TOO_DEEP

_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
# A limit, the schema or the model ended the page. That is when the user tries again, and wants it at hand.
_NOT_THE_PAGES_FAULT = (OVER_LIMIT, TOO_DEEP, "the model failed", "the schema rejected")


class Cache:
    """Under Scrapy's own HTTP cache it keeps only the rendered pages, which that one cannot."""

    def __init__(self, cache: PageCache, stats: StatsCollector, seeds: SeedLoader, ways: tuple[str, ...]) -> None:
        self._cache, self._stats, self._seeds, self._ways = cache, stats, seeds, ways

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        settings, given = crawler.settings, Checked(crawler.settings)
        ways: tuple[str, ...] = ("http", "api", "browser")
        if given.flag("EXTRACTOR_CACHE"):
            folder, seconds = state_folder(settings) / "pages", given.number("EXTRACTOR_CACHE_SECONDS")
        elif settings.getbool("HTTPCACHE_ENABLED") and "DummyPolicy" in str(settings["HTTPCACHE_POLICY"]):
            folder = Path(data_path(settings["HTTPCACHE_DIR"]), f"{crawler.spidercls.name}-rendered")
            seconds, ways = settings.getint("HTTPCACHE_EXPIRATION_SECS") or math.inf, ("browser",)
        else:
            raise NotConfigured
        login = shared(crawler, Network).login
        cache = PageCache(folder, seconds, settings, login.digest, login.saved_at)
        crawler.signals.connect(cache.prune, signals.spider_closed)
        return cls(cache, crawler.stats, shared(crawler, SeedLoader), ways)

    def process_request(self, request: Request) -> Response | None:
        state, meta = state_of(request), request.meta
        if "cache_entry" in meta:
            _set_conditions(request, meta["cache_entry"])
        # A redirect is stored under the URL that was asked for.
        if not (state and state.schema) or "cache_key" in meta or meta.get(WAY, "http") not in self._ways:
            return None
        if state.origin.meta.get("dont_cache") or meta.get("playwright"):
            return None
        options, credentials = meta.get(RENDER), self._seeds.credentials(request.url, state.seed)
        whose = credentials and credentials.user, state.origin.cookies, meta.get("cookiejar")
        meta["cache_key"] = key = self._cache.key(request, meta.get(WAY, "http"), options and options.wait_for, *whose)
        if state.task.attempts or (entry := self._cache.load(key)) is None:
            return None
        if self._cache.is_fresh(entry):
            if entry.views:
                state.steps = Playback(entry, meta[RENDER], self._cache.remove)
            meta["cache_timestamp"] = entry.stored_at
            return self._response(entry, request)
        if entry.way != "browser" and request.method == "GET":
            meta["cache_entry"] = entry
            _set_conditions(request, entry)
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        state = state_of(request)
        if state is None or "cached" in response.flags or "cache_key" not in request.meta:
            return response
        if response.status == 304 and (entry := request.meta.get("cache_entry")) and _is_of(entry, request):
            entry.stored_at = time.time()
            self._store_later(state, entry)
            return self._response(entry, request)
        if response.status == 200:
            found = {name: value.decode("latin-1") for name in KEPT_HEADERS if (value := response.headers.get(name))}
            live = state.steps if "rendered" in response.flags else None
            way = "browser" if live else "api" if request.meta.get(WAY) == "api" else "http"
            body = "" if live else response.body.decode("latin-1")
            entry = Entry(request.meta["cache_key"], way, response.url, time.time(), found, body)
            if live:
                state.steps = Recording(live, entry)
            self._store_later(state, entry)
        return response

    def _store_later(self, state: RequestState, entry: Entry) -> None:
        state.to_cache.append(entry)
        state.on_end.callback(self._store, state)

    def _store(self, state: RequestState) -> None:
        over, goes_on = state.ending, bool(state.successor and state.release_for is not None)
        if goes_on or (over and (not over.verdict or over.reason.startswith(_NOT_THE_PAGES_FAULT))):
            self._cache.store(state.to_cache, whole=bool(over and not over.verdict))
        state.to_cache.clear()

    def _response(self, entry: Entry, request: Request) -> Response:
        self._stats.inc_value("extractor/fetched/cache")
        body, kind = entry.body.encode("latin-1"), entry.headers.get("Content-Type", "")
        made = responsetypes.from_content_type(kind)
        return made(entry.url, headers=entry.headers, body=body, flags=["cached"], request=request)


def _is_of(entry: Entry, request: Request) -> bool:
    return entry.url.partition("#")[0] == request.url.partition("#")[0]


def _set_conditions(request: Request, entry: Entry) -> None:
    """They hold only for the URL that gave the stored page. A redirect may now lead to another."""
    for name, condition in _CONDITIONS.items():
        request.headers.pop(condition, None)
        if name in entry.headers and _is_of(entry, request):
            request.headers[condition] = entry.headers[name]

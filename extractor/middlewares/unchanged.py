"""On request: an item's page that has not changed since an earlier run is not read again."""

from __future__ import annotations

import time
from datetime import UTC, date, datetime
from inspect import getattr_static
from typing import Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from extractor.arguments import Arguments
from extractor.chain.site_rules import document_name
from extractor.checked import Checked
from extractor.components import shared
from extractor.configuration import state_folder
from extractor.extraction.fetching import no_callback
from extractor.extraction.reader import Readers
from extractor.extraction.result import PageResult
from extractor.signals import page_read
from extractor.spiders.base import ExtractorSpider
from extractor.state.earlier_items import EarlierItems, EarlierPage
from extractor.state.request_state import WAY, RequestState, state_of
from extractor.state.tasks import digest

_ASKED = "extractor_unchanged_since"
"""In `meta`: the earlier page whose ETag the request names."""
_LONGEST_DAY = 36 * 3600
"""A date has ended everywhere this long after it began in UTC."""


class Unchanged:
    """Only the pages of single items that lead nowhere are skipped. A list is always read."""

    def __init__(self, store: EarlierItems, arguments: Arguments, readers: Readers, spider: Spider) -> None:
        self._store, self._arguments, self._readers = store, arguments, readers
        is_idle = getattr_static(spider, "parse") is getattr_static(ExtractorSpider, "parse")
        self._idle_callbacks = [no_callback, *[None, spider.parse] * is_idle]
        self._etags: dict[int, str] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        given = Checked(crawler.settings)
        if not given.flag("EXTRACTOR_SKIP_UNCHANGED"):
            raise NotConfigured
        seconds = given.number("EXTRACTOR_UNCHANGED_DAYS") * 86_400
        store = EarlierItems(state_folder(crawler.settings) / "unchanged.sqlite", seconds)
        assert crawler.spider
        middleware = cls(store, shared(crawler, Arguments), shared(crawler, Readers), crawler.spider)
        crawler.signals.connect(middleware._page_read, page_read)
        crawler.signals.connect(store.close, signals.spider_closed)
        return middleware

    def process_request(self, request: Request) -> Response | None:
        state = state_of(request)
        if not (state and request is state.request and self._may_skip(state)) or state.page or state.task.attempts:
            return None
        # A callback of the user's own is to see the page.
        if request.callback not in self._idle_callbacks or _ASKED in request.meta:
            return None
        if (earlier := self._store.get(self._key(state))) is None:
            return None
        if state.task.lastmod and state.task.lastmod == earlier.lastmod and _is_past(earlier):
            return _stand_in(state, request, earlier)
        if earlier.etag and request.meta.get(WAY) == "http":
            request.headers["If-None-Match"], request.meta[_ASKED] = earlier.etag, earlier
        return None

    def process_response(self, request: Request, response: Response) -> Response | Request:
        state = state_of(request)
        if not (state and request is state.request) or state.earlier:
            return response
        if response.status == 304 and (earlier := request.meta.get(_ASKED)):
            if request.url == earlier.url:
                return _stand_in(state, request, earlier)
            again = request.replace(meta=request.meta | {_ASKED: None}, dont_filter=True)
            del again.headers["If-None-Match"]
            return again
        if self._may_skip(state):
            self._etags[state.task.id] = (response.headers.get("ETag") or b"").decode("latin-1")
            state.on_end.callback(self._etags.pop, state.task.id, "")
        return response

    def _may_skip(self, state: RequestState) -> bool:
        """A crawl of a whole site may need the page itself, to tell what it leads to or what it is under."""
        task = state.task
        is_surveyed = (task.role == "seed" and self._arguments.scope == "site") or (task.discovery or {}).get("check")
        is_plain = state.schema is not None and state.origin.method == "GET" and not task.is_file
        return is_plain and task.role in ("seed", "entry", "detail", "link") and not is_surveyed

    def _key(self, state: RequestState) -> int:
        """A card that has changed, as by its price, is a change of its item's page."""
        assert state.schema
        task = state.task
        choices = self._readers.context(state.site), self._arguments.variants, task.extra.get("currency")
        return digest(repr((task.id, document_name(state.schema), task.card, task.variant, choices)))

    def _page_read(self, state: RequestState, result: PageResult) -> None:
        if result.reading.kind == "detail" and self._may_skip(state) and not state.earlier:
            etag = self._etags.get(state.task.id, "") if state.fetched_by == "http" else ""
            state.on_end.callback(self._keep, state, result, etag)

    def _keep(self, state: RequestState, result: PageResult, etag: str) -> None:
        """The ETag of a page that a script draws says nothing of its item."""
        task, reading = state.task, result.reading
        if _has_whole_item(state) and (etag or task.lastmod):
            records = [{"values": one.values, "conflicts": one.conflicts} for one in reading.records]
            found = reading.reader, state.evidence, records
            self._store.put(self._key(state), EarlierPage(result.document.url, time.time(), task.lastmod, etag, *found))


def _has_whole_item(state: RequestState) -> bool:
    over = state.ending
    return bool(over and over.outcome == "extracted" and not (over.verdict or state.doubt or state.leads_on))


def _stand_in(state: RequestState, request: Request, earlier: EarlierPage) -> Response:
    state.earlier = earlier
    return Response(earlier.url, flags=["cached"], request=request)


def _is_past(earlier: EarlierPage) -> bool:
    """A `lastmod` without a time stays the same when its page changes again on that day."""
    try:
        day = date.fromisoformat(earlier.lastmod)
    except ValueError:
        return "T" in earlier.lastmod
    return earlier.read_at > datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp() + _LONGEST_DAY

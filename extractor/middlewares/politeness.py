"""Pausing a site that asks for it or does not answer. It sees a response before Scrapy's retry middleware does."""

from __future__ import annotations

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from extractor.browser.errors import RobotsUnavailable
from extractor.components import shared
from extractor.dom.urls import site_of
from extractor.net.pace import Pace, retry_after
from extractor.net.retries import RetryPolicy
from extractor.state.request_state import WAY, state_of

# A site that names a wait we can afford will let us in again, so it gets more tries than an error does.
PATIENT_RETRIES = 5


class Politeness:
    def __init__(self, pace: Pace, retries: RetryPolicy, retry_times: int) -> None:
        self._pace, self._retries, self._most_retries = pace, retries, max(PATIENT_RETRIES, retry_times)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(shared(crawler, Pace), shared(crawler, RetryPolicy), crawler.settings.getint("RETRY_TIMES"))

    def process_response(self, request: Request, response: Response) -> Response:
        if response.status not in (429, 503):
            return response
        pace, asked = self._pace, retry_after((response.headers.get(b"Retry-After") or b"").decode("latin-1"))
        if response.status == 429 or asked is not None:
            pace.pause(site_of(request.url), asked)
        if asked is not None and asked <= pace.max_pause and response.status == 429:
            request.meta["max_retry_times"] = self._most_retries
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        state = state_of(request)
        if not state or self._retries.has_attempts(state):
            return
        if isinstance(exception, RobotsUnavailable):
            self._pace.page_unanswered(site_of(request.url), str(exception))
        elif request.meta.get(WAY) == "http" and isinstance(exception, self._retries.passing_errors):
            self._pace.page_unanswered(site_of(request.url))

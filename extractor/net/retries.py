"""Which failures may pass, by Scrapy's retry settings."""

from __future__ import annotations

from typing import Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from extractor.browser.errors import Disallowed, NoBrowser
from extractor.checked import Checked
from extractor.state.request_state import PageOver, RequestState, TryAgain


class RetryPolicy:
    def __init__(self, settings: BaseSettings) -> None:
        self._retries = Checked(settings).whole("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0
        self.statuses = frozenset(map(int, settings.getlist("RETRY_HTTP_CODES")))
        self.passing_errors: tuple[type[Exception], ...] = tuple(map(load_object, settings.getlist("RETRY_EXCEPTIONS")))
        ours = (TryAgain, PageOver, NoBrowser, Disallowed, DownloadCancelledError)
        self.fetch_errors: tuple[type[Exception], ...] = (*self.passing_errors, *ours)
        """All that a download may fail with, short of the crawl stopping."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.settings)

    def has_attempts(self, state: RequestState) -> bool:
        meta = state.origin.meta
        return not meta.get("dont_retry") and bool(state.task.attempts < meta.get("max_retry_times", self._retries))

    def allows_second_look(self, state: RequestState) -> bool:
        """For a page that came, but is in doubt. Most such pages look the same each time, so once more will do."""
        return not state.task.attempts and self.has_attempts(state)

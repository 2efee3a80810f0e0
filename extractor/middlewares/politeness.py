"""Pausing a site that asks for it or does not answer. It sees a response before Scrapy's retry middleware does."""

from __future__ import annotations

from scrapy import Request
from scrapy.http import Response

from extractor.crawl.component import Component
from extractor.crawl.visit import visit_of
from extractor.dom.urls import site_of
from extractor.net.pace import retry_after

# A site that names a wait we can afford will let us in again, so it gets more tries than an error does.
PATIENT_RETRIES = 5


class Politeness(Component):
    def process_response(self, request: Request, response: Response) -> Response:
        if response.status not in (429, 503):
            return response
        pace, asked = self.crawl.pace, retry_after((response.headers.get(b"Retry-After") or b"").decode("latin-1"))
        if response.status == 429 or asked is not None:
            pace.pause(site_of(request.url), asked)
        if asked is not None and asked <= pace.max_pause and response.status == 429:
            request.meta["max_retry_times"] = max(PATIENT_RETRIES, self.crawl.crawler.settings.getint("RETRY_TIMES"))
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        visit = visit_of(request)
        is_last_try = visit and request.meta["way"] == "http" and not self.crawl.has_attempts(visit)
        if is_last_try and isinstance(exception, self.crawl.passing_errors):
            self.crawl.pace.page_unanswered(site_of(request.url))

"""Pausing a site that asks for it. It sees a response before Scrapy's retry middleware does."""

from __future__ import annotations

from scrapy import Request
from scrapy.http import Response

from extractor.crawl.component import Component
from extractor.net.pace import retry_after
from extractor.reading.urls import site_of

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

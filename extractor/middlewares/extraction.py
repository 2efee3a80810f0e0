"""The spider middleware that turns each response into items."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import Any

from scrapy import Request
from scrapy.http import Response

from extractor.crawl.component import Component
from extractor.crawl.outcomes import see_through
from extractor.crawl.visit import visit_of


class Extraction(Component):
    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        """What a subclass's own `parse` yields comes first."""
        visit = visit_of(response)
        outcome: Response | Exception = response
        try:
            async for output in result:
                if visit and output is not None and not isinstance(output, Request):
                    visit.expect(1)
                yield output
        except Exception as error:  # it becomes the page's logged outcome
            if visit is None:
                raise
            outcome = error
        if visit:
            async for item in see_through(self.crawl, visit, outcome):
                yield item

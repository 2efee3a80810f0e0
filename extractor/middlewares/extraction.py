"""The spider middleware that turns each response into items."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from scrapy import Request
from scrapy.http import Response
from scrapy.utils.conf import build_component_list
from scrapy.utils.python import global_object_name

from extractor.crawl.component import Component
from extractor.crawl.outcomes import see_through
from extractor.crawl.session import Crawl
from extractor.crawl.visit import visit_of

_ITEMS_AT_A_STRETCH = 200


class Extraction(Component):
    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        settings = crawl.crawler.settings
        is_last = build_component_list(settings.getwithbase("SPIDER_MIDDLEWARES"))[0] == global_object_name(type(self))
        # Scrapy's queue between the middlewares and the pipelines costs more than both pipelines do.
        self._skips_the_queue = is_last and settings.getint("CONCURRENT_ITEMS") == 1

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
        if visit is None:
            return
        scraper, count = self.crawl.crawler.engine.scraper, 0
        async for item in see_through(self.crawl, visit, outcome):
            if not self._skips_the_queue:
                yield item
                continue
            await scraper.start_itemproc_async(item, response=response)
            if (count := count + 1) % _ITEMS_AT_A_STRETCH == 0:
                await asyncio.sleep(0)

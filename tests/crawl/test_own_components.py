"""A project's own middlewares, pipelines and signal receivers see items as they would under plain Scrapy."""

import asyncio
import json

import pytest
from scrapy import Request, signals

from tests.crawl.helpers import check_counts
from tests.support import shop

HERE = "tests.crawl.test_own_components"


class Branding:
    async def process_spider_output(self, response, result):
        async for output in result:
            yield output if isinstance(output, Request) else output | {"brand": "Ours"}


class Overlapping:
    """Notes in each item how many were in this pipeline with it."""

    inside = 0

    async def process_item(self, item):
        self.inside += 1
        item["_meta"]["inside"] = self.inside
        await asyncio.sleep(0.01)
        self.inside -= 1
        return item


class Relay:
    """One receiver hands over to another at the third item."""

    @classmethod
    def from_crawler(cls, crawler):
        relay = cls()
        relay.crawler = crawler
        crawler.signals.connect(relay.early, signals.item_scraped)
        return relay

    def early(self):
        self.crawler.stats.inc_value("extractor/early")
        if self.crawler.stats.get_value("extractor/early") == 3:
            self.crawler.signals.disconnect(self.early, signals.item_scraped)
            self.crawler.signals.connect(self.late, signals.item_scraped)

    async def late(self, item):
        self.crawler.stats.inc_value("extractor/late")


def test_a_middleware_nearer_the_engine_sees_every_item(serve, crawl):
    site = serve({"/tea": shop.listing(14)})
    crawled = crawl([site.url("/tea")], settings={"SPIDER_MIDDLEWARES": json.dumps({f"{HERE}.Branding": 5})})
    assert [item["brand"] for item in crawled.items] == ["Ours"] * 14
    check_counts(crawled)


@pytest.mark.parametrize("width", [1, 4])
def test_a_waiting_pipeline_gets_as_many_items_at_once_as_is_set(serve, crawl, width):
    site = serve({"/tea": shop.listing(14, size=14)})
    settings = {"ITEM_PIPELINES": json.dumps({f"{HERE}.Overlapping": 500}), "CONCURRENT_ITEMS": width}
    crawled = crawl([site.url("/tea")], settings=settings)
    assert crawled.prices == shop.expected(range(14))
    assert max(item["_meta"]["inside"] for item in crawled.items) == width
    check_counts(crawled)


def test_receivers_can_come_and_go_within_a_page(serve, crawl):
    site = serve({"/tea": shop.listing(14)})
    crawled = crawl([site.url("/tea")], settings={"EXTENSIONS": json.dumps({f"{HERE}.Relay": 0})})
    assert (crawled.stats["extractor/early"], crawled.stats["extractor/late"]) == (3, 11)

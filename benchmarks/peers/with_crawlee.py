"""Crawlee over plain HTTP, at full concurrency from the start; its queue is in memory, and items go to a file."""

import asyncio
import json
from urllib.parse import urljoin

import by_hand
from crawlee import ConcurrencySettings
from crawlee.crawlers import ParselCrawler
from crawlee.storage_clients import MemoryStorageClient


async def crawl(feed):
    width = by_hand.CONCURRENCY
    concurrency = ConcurrencySettings(min_concurrency=width, desired_concurrency=width, max_concurrency=width)
    crawler = ParselCrawler(concurrency_settings=concurrency, storage_client=MemoryStorageClient())

    @crawler.router.default_handler
    async def read(context):
        url = context.request.url
        feed.writelines(json.dumps(item) + "\n" for item in by_hand.served_items(context.selector, url))
        if link := context.selector.css("a.next::attr(href)").get():
            await context.add_requests([urljoin(url, link)])

    await crawler.run(by_hand.seeds())


with by_hand.FEED.open("w") as file:
    asyncio.run(crawl(file))

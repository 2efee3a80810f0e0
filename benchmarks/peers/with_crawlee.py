"""Crawlee over plain HTTP, at full concurrency from the start.

With the argument "memory" its queue is in memory and items go straight to a file. Without, it uses its own storage.
"""

import asyncio
import json
import sys
from urllib.parse import urljoin

import by_hand
from crawlee import ConcurrencySettings
from crawlee.crawlers import ParselCrawler
from crawlee.storage_clients import MemoryStorageClient

IN_MEMORY = sys.argv[1:] == ["memory"]


async def crawl(feed):
    width = by_hand.CONCURRENCY
    concurrency = ConcurrencySettings(min_concurrency=width, desired_concurrency=width, max_concurrency=width)
    storage = MemoryStorageClient() if IN_MEMORY else None
    crawler = ParselCrawler(concurrency_settings=concurrency, storage_client=storage)

    @crawler.router.default_handler
    async def read(context):
        url = context.request.url
        items = by_hand.served_items(context.selector, url)
        if IN_MEMORY:
            feed.writelines(json.dumps(item) + "\n" for item in items)
        else:
            await context.push_data({"items": list(items)})  # it writes a file for each record, so one a page
        if link := context.selector.css("a.next::attr(href)").get():
            await context.add_requests([urljoin(url, link)])

    await crawler.run(by_hand.seeds())
    async for page in (await crawler.get_dataset()).iterate_items():
        feed.writelines(json.dumps(item) + "\n" for item in page["items"])


with by_hand.FEED.open("w") as file:
    asyncio.run(crawl(file))

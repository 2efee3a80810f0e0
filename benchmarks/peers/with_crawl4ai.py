"""Crawl4AI over plain HTTP with a CSS schema, no cache and no model, with items straight to a file."""

import asyncio
import json
import re
from urllib.parse import urljoin

import by_hand
from crawl4ai import AsyncWebCrawler, CacheMode, CrawlerRunConfig
from crawl4ai.async_crawler_strategy import AsyncHTTPCrawlerStrategy
from crawl4ai.extraction_strategy import JsonCssExtractionStrategy

FIELDS = {
    "name": ("h2", None),
    "link": ("a", "href"),
    "price": (".price > .amount, ins", None),
    "was": ("del", None),
    "stock": ("p.stock", None),
    "stars": ("div.star-rating", "aria-label"),
    "reviews": ("span.count", None),
    "image": ("img", "src"),
}
SCHEMA = {
    "baseSelector": "li.product",
    "fields": [
        {"name": name, "selector": selector, "type": "attribute" if attribute else "text", "attribute": attribute}
        for name, (selector, attribute) in FIELDS.items()
    ],
}
CONFIG = CrawlerRunConfig(
    extraction_strategy=JsonCssExtractionStrategy(SCHEMA), cache_mode=CacheMode.BYPASS, verbose=False
)


async def follow(crawler, url, feed):
    while url:
        result = await crawler.arun(url, config=CONFIG)
        feed.writelines(json.dumps(by_hand.item(url, **row)) + "\n" for row in json.loads(result.extracted_content))
        link = re.search(r'class="next" href="([^"]+)"', result.html)
        url = link and urljoin(url, link[1])


async def crawl(feed):
    strategy = AsyncHTTPCrawlerStrategy(max_connections=by_hand.CONCURRENCY)
    async with AsyncWebCrawler(crawler_strategy=strategy) as crawler:
        await asyncio.gather(*(follow(crawler, url, feed) for url in by_hand.seeds()))


with by_hand.FEED.open("w") as file:
    asyncio.run(crawl(file))

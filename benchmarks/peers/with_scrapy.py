"""A Scrapy spider for the served pages, with the concurrency and the switches of the project's fast profile."""

import by_hand
import scrapy

SETTINGS = {
    "CONCURRENT_REQUESTS": by_hand.CONCURRENCY,
    "CONCURRENT_REQUESTS_PER_DOMAIN": by_hand.CONCURRENCY,
    "DOWNLOAD_DELAY": 0,
    "ROBOTSTXT_OBEY": True,
    "LOG_LEVEL": "INFO",
    "REMOTE_CONTROL_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
    "FEED_EXPORT_ENCODING": "utf-8",
}


class Served(scrapy.Spider):
    name = "served"
    start_urls = by_hand.seeds()
    custom_settings = SETTINGS

    def parse(self, response):
        yield from response.follow_all(css="a.next")
        yield from by_hand.served_items(response, response.url)

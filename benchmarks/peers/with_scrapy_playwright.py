"""A spider that knows which pages need the browser: four at a time, no images, and a selector to wait for."""

import os

import by_hand
import scrapy
import with_scrapy
from scrapy_playwright.page import PageMethod

HANDLER = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


def is_unneeded(request):
    return request.resource_type in ("image", "font", "media")


def rendered(selector="article.tile"):
    return {
        "playwright": True,
        "playwright_page_goto_kwargs": {"wait_until": "domcontentloaded"},
        "playwright_page_methods": [PageMethod("wait_for_selector", selector)],
    }


class Drawn(with_scrapy.Served):
    name = "drawn"
    custom_settings = with_scrapy.SETTINGS | {
        "DOWNLOAD_HANDLERS": {"http": HANDLER},
        "PLAYWRIGHT_MAX_PAGES_PER_CONTEXT": 4,
        "PLAYWRIGHT_ABORT_REQUEST": is_unneeded,
        "PLAYWRIGHT_LAUNCH_OPTIONS": {
            "executable_path": os.environ["EXTRACTOR_BROWSER"] or None,
            "args": [*QUIET, "--disable-gpu"],
        },
    }

    async def start(self):
        for url in self.start_urls:
            yield scrapy.Request(url, self.parse_drawn, meta=rendered()) if "/app" in url else scrapy.Request(url)

    def parse_drawn(self, response):
        yield from response.follow_all(css="#app > a", callback=self.parse_drawn, meta=rendered())
        yield from by_hand.drawn_items(response, response.url)

"""The add-on: one line in ADDONS brings the spiders, and wires every component in for them alone."""

from __future__ import annotations

from typing import Self

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from extractor.configuration import configure
from extractor.crawl.feed_uris import prepare_feeds
from extractor.crawl.fleet import is_distributed
from extractor.crawl.signals import Signals
from extractor.feeds import FEED_EXPORTERS
from extractor.sources import require
from extractor.spiders.base import ExtractorSpider

COMPONENTS: dict[str, dict[str, int | str]] = {
    "EXTENSIONS": {
        "extractor.crawl.session.Crawl": -10,
        "extractor.crawl.feeds.Feeds": 0,
        "extractor.crawl.watchdog.Watchdog": 10,
        "extractor.crawl.progress.Progress": 20,
        "extractor.crawl.summary.Summary": 30,
    },
    "DOWNLOAD_HANDLERS": {"http": "extractor.browser.handler.Handler", "https": "extractor.browser.handler.Handler"},
    "DOWNLOADER_MIDDLEWARES": {
        "extractor.middlewares.bounds.Bounds": 50,
        "extractor.middlewares.cache.Cache": 90,
        "extractor.middlewares.robots.Robots": 100,
        "extractor.middlewares.politeness.Politeness": 560,
        "extractor.middlewares.refresh.Refresh": 580,
        "extractor.middlewares.cookies.Cookies": 700,
        "extractor.middlewares.proxies.Proxies": 740,
    },
    # Next to the engine, so that every item that it yields is known to reach the pipelines.
    "SPIDER_MIDDLEWARES": {"extractor.middlewares.extraction.Extraction": 10},
    "ITEM_PIPELINES": {"extractor.pipelines.validate.Validate": 100, "extractor.pipelines.dedupe.Dedupe": 110},
    "FEED_EXPORTERS": dict(FEED_EXPORTERS),
    "FEED_STORAGES": {"s3": "extractor.crawl.s3.S3Storage"},
}

# Scrapy's components that one above replaces, or that have no work here.
REPLACED = {
    "EXTENSIONS_BASE": ("FeedExporter", "SpiderState", "LogStats"),
    "DOWNLOADER_MIDDLEWARES_BASE": (
        "RobotsTxtMiddleware",
        "MetaRefreshMiddleware",
        "CookiesMiddleware",
        "OffsiteMiddleware",
        "DefaultHeadersMiddleware",
        "UserAgentMiddleware",
    ),
    "SPIDER_MIDDLEWARES_BASE": ("HttpErrorMiddleware", "DepthMiddleware", "UrlLengthMiddleware"),
}

# Scrapy imports these even when they are switched off, which takes longer than a small crawl.
SWITCHES = {"RemoteControl": "REMOTE_CONTROL_ENABLED", "TelnetConsole": "TELNETCONSOLE_ENABLED"}


class Addon:
    """Other spiders of the same project run as they did before."""

    def __init__(self, crawler: Crawler) -> None:
        self._ours = issubclass(crawler.spidercls, ExtractorSpider)
        if self._ours:
            crawler.signals = Signals(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        settings.add_to_list("SPIDER_MODULES", "extractor.spiders")

    def update_settings(self, settings: BaseSettings) -> None:
        if not self._ours:
            return
        configure(settings)
        prepare_feeds(settings)
        if is_distributed(settings):
            _become_a_worker(settings)
        settings.set("SCHEDULER", "extractor.crawl.scheduler.Scheduler", "spider")
        settings.set("LOG_FORMATTER", "extractor.crawl.logs.Formatter", "addon")
        for name, components in COMPONENTS.items():
            for key, value in components.items():
                settings[name].setdefault(key, value)
        off = tuple(component for component, switch in SWITCHES.items() if not settings.getbool(switch))
        for name, replaced in REPLACED.items():
            for path in [path for path in settings[name] if str(path).rpartition(".")[2] in replaced + off]:
                del settings[name][path]


def _become_a_worker(settings: BaseSettings) -> None:
    require("scrapy_redis", "redis")
    settings["EXTENSIONS"].setdefault("extractor.crawl.feeds.Feeds", None)
    settings["EXTENSIONS"].setdefault("extractor.crawl.fleet_feeds.FleetFeeds", 0)
    # Redis holds the job. A journal of the worker's own, as under Scrapyd's jobs_dir, would repeat its items.
    settings.set("JOBDIR", None, "cmdline")

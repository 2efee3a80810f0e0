"""The add-on: one line in ADDONS brings the spiders, and wires every component in for the spiders that ask."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from extractor.checked import Checked
from extractor.components import shared
from extractor.configuration import configure
from extractor.feeds import FEED_EXPORTERS
from extractor.feeds.databases import DATABASES, take_databases
from extractor.feeds.uris import prepare_feeds
from extractor.sources import require
from extractor.spiders.base import ExtractorSpider
from extractor.state.distributed import is_distributed

# Each of Scrapy's that is None has a subclass beside it. docs/architecture.md says why.
COMPONENTS: dict[str, dict[str, int | str | None]] = {
    "EXTENSIONS": {
        "scrapy.extensions.feedexport.FeedExporter": None,
        "extractor.feeds.exporter.Feeds": 0,
        "extractor.extensions.watchdog.Watchdog": 10,
        "extractor.extensions.progress.Progress": 20,
        "extractor.extensions.verdicts.Verdicts": 30,
        "extractor.extensions.item_receivers.ItemReceivers": 40,
    },
    "DOWNLOAD_HANDLERS": {"http": "extractor.browser.handler.Handler", "https": "extractor.browser.handler.Handler"},
    "DOWNLOADER_MIDDLEWARES": {
        "extractor.middlewares.routing.Routing": 1,
        "extractor.middlewares.bounds.Bounds": 60,
        "extractor.middlewares.cache.Cache": 90,
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
        "extractor.middlewares.robots.Robots": 100,
        "extractor.middlewares.unchanged.Unchanged": 110,
        "extractor.middlewares.politeness.Politeness": 560,
        "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
        "extractor.middlewares.refresh.Refresh": 580,
        "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": None,
        "extractor.middlewares.cookies.Cookies": 700,
        "extractor.middlewares.proxies.Proxies": 740,
    },
    "SPIDER_MIDDLEWARES": {
        "extractor.middlewares.extraction.Extraction": 990,
        "extractor.middlewares.start.Start": 995,
    },
    "ITEM_PIPELINES": {"extractor.pipelines.validate.Validate": 100, "extractor.pipelines.dedupe.Dedupe": 110},
    "FEED_EXPORTERS": dict(FEED_EXPORTERS),
    "FEED_STORAGES": {"s3": "extractor.feeds.s3.S3Storage"},
}

# Scrapy imports these even when they are switched off, which takes longer than a small crawl.
SWITCHES = {
    "scrapy.extensions.remote_control.RemoteControl": "REMOTE_CONTROL_ENABLED",
    "scrapy.extensions.telnet.TelnetConsole": "TELNETCONSOLE_ENABLED",
}


def is_served(spider: type[Spider], settings: BaseSettings) -> bool:
    """`settings` include the spider's own."""
    return issubclass(spider, ExtractorSpider) or Checked(settings).flag("EXTRACTOR_ENABLED")


class Addon:
    """Other spiders of the same project run as they did before."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        settings.add_to_list("SPIDER_MODULES", "extractor.spiders")

    def update_settings(self, settings: BaseSettings) -> None:
        if not is_served(self._crawler.spidercls, settings):
            return
        configure(settings)
        take_databases(settings, distributed=is_distributed(settings))
        prepare_feeds(settings)
        logging.getLogger("scrapy.crawler").addFilter(_is_not_settings)
        if is_distributed(settings):
            _become_a_worker(settings)
        elif folder := settings["JOBDIR"]:
            settings.set("JOBDIR", str(Path(folder).expanduser()), settings.getpriority("JOBDIR") or 0)
        settings.set("SCHEDULER", "extractor.scheduler.Scheduler", "spider")
        settings.set("LOG_FORMATTER", "extractor.logformatter.Formatter", "addon")
        for name, components in COMPONENTS.items():
            for key, value in components.items():
                settings[name].setdefault(key, value)
        if settings["EXTRACTOR_NOTIFY"]:
            settings["EXTENSIONS"].setdefault("extractor.reports.run_notifier.RunNotifier", -10)
        for path, switch in SWITCHES.items():
            if not settings.getbool(switch):
                settings["EXTENSIONS_BASE"].pop(path, None)
        if self._crawler.spider:
            _check_call(self._crawler)


def _become_a_worker(settings: BaseSettings) -> None:
    require("scrapy_redis", "redis")
    settings["EXTENSIONS"].setdefault("extractor.feeds.exporter.Feeds", None)
    settings["EXTENSIONS"].setdefault("extractor.feeds.distributed.DistributedFeeds", 0)
    # Redis holds the job. A journal of the worker's own, as under Scrapyd's jobs_dir, would repeat its items.
    settings.set("JOBDIR", None, "cmdline")


def _check_call(crawler: Crawler) -> None:
    """Before the job is opened, which would tie its folder or its name to a wrong call."""
    from extractor.browser.launcher import Browser
    from extractor.feeds.destinations import check_destinations
    from extractor.overrides import Overrides
    from extractor.state.rerun import Rerun
    from extractor.state.seeds import SeedLoader

    for kind in (Overrides, Browser, Rerun, SeedLoader):
        shared(crawler, kind)
    check_destinations(crawler)
    if crawler.settings[DATABASES]:
        from extractor.extensions.database import prepare_databases

        prepare_databases(crawler)


def _is_not_settings(record: logging.LogRecord) -> bool:
    """Scrapy lists every setting that differs from its default, keys included."""
    return not str(record.msg).startswith("Overridden settings")

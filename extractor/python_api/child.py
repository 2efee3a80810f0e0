"""The program that `process.Child` starts. It stops when its standard input says so or ends, as if the parent dies."""

from __future__ import annotations

import os
import pickle
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any, Self

import cloudpickle
from pydantic import BaseModel
from scrapy import Spider, signals
from scrapy.cmdline import execute
from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.utils.project import get_project_settings

from extractor.configuration import add_the_addon, state_folder
from extractor.extractors.registry import register
from extractor.feeds.json_lines import JsonLinesExporter
from extractor.files import replacing
from extractor.python_api.process import CALL_FILE, ITEMS_ENDING, STARTED_FILE, STOP_SECONDS, kill_family
from extractor.schemas import Article, JobPosting, Product

SCHEMA: type[BaseModel] | None = None
"""The caller's class, where a command line can name it."""

_SPIDERS = {Product: "products", Article: "articles", JobPosting: "jobs"}


class FlushingExporter(JsonLinesExporter):
    """The parent reads the feed while it grows."""

    def export_item(self, item: Any) -> None:
        super().export_item(item)
        self.file.flush()


class Started:
    """An extension that tells the parent what only the crawl knows: its state folder, and a schema that it has made."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = cls()
        crawler.signals.connect(extension.spider_opened, signals.spider_opened)
        return extension

    def spider_opened(self, spider: Spider) -> None:
        schema = None if SCHEMA else getattr(spider, "schema", None)
        with replacing(_folder() / STARTED_FILE) as draft:
            draft.write_bytes(cloudpickle.dumps((state_folder(spider.settings), schema)))


def main() -> None:
    global SCHEMA
    threading.Thread(target=_stop_when_told, daemon=True).start()
    command, given, SCHEMA, item_type = pickle.loads((_folder() / CALL_FILE).read_bytes())
    (_folder() / CALL_FILE).unlink()  # the settings may hold keys
    if item_type and item_type.schema not in _SPIDERS:
        register(item_type)
    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "extractor.settings")
    settings = get_project_settings()
    settings.setdict(given, "cmdline")
    add_the_addon(settings)
    if command[0] == "crawl":
        _feed_the_parent(settings)
        command.insert(1, _SPIDERS.get(SCHEMA, "items"))
    execute(["scrapy", *command, *(["-a", "schema=__main__:SCHEMA"] if SCHEMA else [])], settings)


def _folder() -> Path:
    return Path(sys.argv[1])


def _feed_the_parent(settings: Settings) -> None:
    """As a feed, so that a resumed job gives the items of its earlier runs too."""
    uri = f"{str(_folder()).replace('%', '%%')}/%(run)s{ITEMS_ENDING}"
    options = {"format": "parent", "fields": None, "batch_item_count": 0, "overwrite": True, "store_empty": True}
    for name, more in (
        ("FEEDS", {uri: options}),
        ("FEED_EXPORTERS", {"parent": FlushingExporter}),
        ("EXTENSIONS", {Started: 0}),
    ):
        settings.set(name, settings.getdict(name) | more, "cmdline")


def _stop_when_told() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(STOP_SECONDS)
    kill_family(os.getpid())


if __name__ == "__main__":
    main()

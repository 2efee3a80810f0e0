"""Running one crawl from a command, to its exit status."""

from __future__ import annotations

import asyncio
import gc
import inspect
import logging
from contextlib import suppress
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler, CrawlerProcessBase
from scrapy.settings import SETTINGS_PRIORITIES, Settings
from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from extractor.addon import is_served
from extractor.cli import complain
from extractor.components import shared
from extractor.configuration import configure
from extractor.errors import ExtractorError, InputError
from extractor.extensions.progress import shows_progress
from extractor.state.status import RunStatus

# They list every component at each start, or repeat what the page log says.
_TALKATIVE = ("scrapy.middleware", "scrapy.addons", "scrapy.extensions.memusage", "scrapy-playwright", "httpx2")


def is_ours(process: CrawlerProcessBase, name: str) -> bool:
    """An unknown name is ours to complain about."""
    loader = process.spider_loader
    if name not in loader.list():
        return True
    settings = process.settings.copy()
    loader.load(name).update_settings(settings)
    return is_served(loader.load(name), settings)


def run_crawl(process: CrawlerProcessBase, name: str, arguments: dict[str, Any]) -> int:
    settings = process.settings
    try:
        if name not in (names := sorted(process.spider_loader.list())):
            raise InputError(f"there is no spider {name!r}; there are {', '.join(names)}")
        _quieten(process.settings)
        _name_frozen_modules()
        crawler = process.create_crawler(name)
        settings = crawler.settings
        run_to_the_end(process, crawler, arguments)
    except ExtractorError as error:
        exit_status = complain(error)
        _tell_of_failure(settings, name, f"error: {error}")
        return exit_status
    except Exception as error:
        _tell_of_failure(settings, name, f"{type(error).__name__} was raised; the log has the traceback")
        raise
    status = shared(crawler, RunStatus)
    return 2 if isinstance(status.failure, InputError) else status.exit_status


def run_to_the_end(process: CrawlerProcessBase, crawler: Crawler, arguments: dict[str, Any]) -> None:
    """Raises what kept the crawl from starting, which Scrapy would only log."""
    errors: list[BaseException] = []
    running = process.crawl(crawler, **arguments)
    if isinstance(running, Deferred):  # a project that has chosen FORCE_CRAWLER_PROCESS
        running.addErrback(_note_failure, errors)
    # Nothing that was imported is ever garbage, and a page makes thousands of short-lived objects.
    gc.freeze()
    crawler.signals.connect(_freeze, signals.engine_started)
    gc.set_threshold(8_000, 3, 3)
    process.start()
    if isinstance(running, asyncio.Task) and running.done() and not running.cancelled():
        errors += filter(None, [running.exception()])
    if errors:
        raise errors[0]


def _name_frozen_modules() -> None:
    """Scrapy inspects the stack as it is imported, and `inspect` searches all modules for each frame without a file."""
    names = ("importlib._bootstrap", "importlib._bootstrap_external", "runpy")
    getattr(inspect, "modulesbyfile", {}).update({f"<frozen {name}>": name for name in names})


def _freeze() -> None:
    """The components are imported and built only once the loop runs."""
    gc.freeze()


def _tell_of_failure(settings: Settings, spider: str, reason: str) -> None:
    """Of a crawl that could not start."""
    settings = settings.copy()
    settings.frozen = False
    with suppress(ExtractorError):  # a wrong setting, which may be the very failure that has been reported
        configure(settings)
    if settings["EXTRACTOR_NOTIFY"]:
        from extractor.reports.run_notifier import RunNotifier

        with suppress(ExtractorError):
            RunNotifier(settings, spider).failed(reason)


def _note_failure(failure: Failure, errors: list[BaseException]) -> None:
    errors += filter(None, [failure.value])


def _quieten(settings: Settings) -> None:
    effective = settings.copy()
    configure(effective)
    is_chosen = (settings.getpriority("LOG_LEVEL") or 0) > SETTINGS_PRIORITIES["project"]
    if shows_progress(effective) and not is_chosen and not settings["LOG_FILE"]:
        settings.set("LOG_LEVEL", "WARNING", "project")
        settings.set("LOG_FORMAT", "%(message)s", "command")
    elif settings["LOG_LEVEL"] == "DEBUG" and is_chosen:
        return
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(logging.WARNING)

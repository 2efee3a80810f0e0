"""The parts of one crawl, put together. Everything that can be wrong with a call shows here, before any request."""

from __future__ import annotations

import asyncio
import hashlib
import logging
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest
from scrapy.utils.misc import load_object

from extractor.browser.errors import Disallowed, NoBrowser
from extractor.browser.options import BrowserOptions
from extractor.chain import build_chain
from extractor.checked import Checked
from extractor.crawl.arguments import Arguments
from extractor.crawl.books import Books
from extractor.crawl.cache import PageCache
from extractor.crawl.destinations import check_destinations
from extractor.crawl.intake import Intake
from extractor.crawl.record import RunRecord, new_run_id, now
from extractor.crawl.routes import Routes
from extractor.crawl.sheet import Sheet
from extractor.crawl.stores import open_stores
from extractor.crawl.visit import PageOver, TryAgain, Visit
from extractor.dom.document import Document
from extractor.errors import ExtractorError, InputError
from extractor.net.network import Network
from extractor.net.pace import Pace
from extractor.overrides import Overrides
from extractor.state import runs
from extractor.state.database import Database

if TYPE_CHECKING:
    from extractor.browser.pool import Pool

logger = logging.getLogger(__name__)

Observer = Callable[["Crawl", Visit, Sheet], Awaitable[None]]
"""Is shown each page as it was first read, while its tab, if it has one, is still open."""


class Crawl:
    """A Scrapy extension. The other components find it with `Crawl.of(crawler)`."""

    def __init__(self, crawler: Crawler) -> None:
        spider: Any = crawler.spider
        settings, given = crawler.settings, Checked(crawler.settings)
        self.crawler = crawler
        self.arguments: Arguments = spider.arguments
        self.schema: type[BaseModel] = spider.schema
        self.state = Path(given.text("EXTRACTOR_STATE_DIR")).expanduser().absolute()
        self.field_sources = given.flag("EXTRACTOR_FIELD_SOURCES")
        self.overrides = Overrides.load(overrides_folder(given.text("EXTRACTOR_OVERRIDES"), self.state))
        self.network = Network(settings)
        self.browser = BrowserOptions(settings)
        self.passing_errors: tuple[type[Exception], ...] = tuple(map(load_object, settings.getlist("RETRY_EXCEPTIONS")))
        ours = (TryAgain, PageOver, NoBrowser, Disallowed, DownloadCancelledError)
        self.fetch_errors: tuple[type[Exception], ...] = (*self.passing_errors, *ours)
        """All that a side request may fail with, short of the crawl stopping."""
        self._retries = given.whole("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0
        self.routes = Routes()
        self.turnstile = asyncio.Lock()
        self.cache = PageCache.from_settings(settings, self.state)
        self.intake = Intake(self)
        check_destinations(crawler)

        self.database = Database(self.intake.job_folder)
        self.resumed = self.database.get("run") is not None
        run = self._describe()
        self.frontier, sites, ledger = open_stores(settings, self.arguments, self.database, self.state, run)
        self._check_same_job()
        self.pace = Pace(
            self.frontier,
            self.overrides,
            rate=given.number("EXTRACTOR_RATE"),
            burst=given.whole("EXTRACTOR_BURST", 1),
            max_pause=given.number("EXTRACTOR_MAX_PAUSE"),
            max_blocks=given.whole("EXTRACTOR_MAX_BLOCKS"),
            retry_seconds=given.number("EXTRACTOR_RETRY_SECONDS"),
        )
        self.chain = build_chain(
            self.schema,
            settings,
            store=sites,
            overrides=self.overrides,
            ledger=ledger,
            count=lambda name, amount: self.books.count(name, amount),
            event=lambda kind, site, detail: self.books.event(kind, site, detail),
        )
        copies = {runs.PAGES_FILE: given.text("EXTRACTOR_PAGE_LOG"), runs.REJECTS_FILE: given.text("EXTRACTOR_REJECTS")}
        self.record = RunRecord(self.state, self.database, run, copies)
        self.books: Books = Books(crawler, self.frontier, self.database, self.record, self.arguments.max_pages)
        self.running_pool: Pool | None = None
        self.observer: Observer | None = None
        self.failure: ExtractorError | None = None
        """Why the crawl could not go on, or its output was not delivered."""
        self.exit_status = 1
        self._closing: asyncio.Task[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        _keep_settings_out_of_the_log()
        spider: Any = crawler.spider
        crawl = spider.crawl = cls(crawler)
        return crawl

    @staticmethod
    def of(crawler: Crawler) -> Crawl:
        spider: Any = crawler.spider
        crawl: Crawl = spider.crawl
        return crawl

    def pool(self) -> Pool:
        """Playwright is not even imported until a page needs it."""
        if self.running_pool is None:
            from extractor.browser.pool import Pool

            self.running_pool = Pool(self.crawler, self.browser, self.network)
        return self.running_pool

    def parse(self, html: str | bytes, url: str, extra: dict[str, Any], content_type: str = "") -> Document:
        """A page, with the currency that an override or the seed's own column names."""
        named = str(extra.get("currency") or "").strip().upper()
        currency = self.overrides.for_url(url).currency or (named if len(named) == 3 and named.isalpha() else None)
        return Document(html, url, content_type=content_type, currency=currency)

    async def robots_refusal(self, url: str) -> str | None:
        """For the redirects that happen inside the browser."""
        robots = self.crawler.get_downloader_middleware(RobotsTxtMiddleware)
        try:
            if robots:
                await robots.process_request(Request(url))
        except IgnoreRequest as refusal:
            return str(refusal)
        return None

    def has_attempts(self, visit: Visit) -> bool:
        return visit.task.attempts < self._retries

    # The engine offers no public way to wake it, or to ask whether it has begun to close.

    def wake(self) -> None:
        if (slot := self.crawler.engine._slot) and not slot.closing:
            slot.nextcall.schedule()

    @property
    def closing(self) -> bool:
        slot = self.crawler.engine._slot
        return slot is None or slot.closing is not None

    def fail(self, error: ExtractorError) -> None:
        """Stop, with exit status 1. What is in flight stays in the frontier."""
        if self.failure is None:
            self.failure = error
            logger.error("%s", error)
            for visit in self.books.visits.values():
                visit.interrupt()
            self.stop("failed")

    def stop(self, reason: str) -> None:
        if self._closing is None and self.crawler.engine.spider:
            self._closing = asyncio.ensure_future(self.crawler.engine.close_spider_async(reason=reason))

    @property
    def scope(self) -> str:
        """What makes two runs comparable."""
        if self.intake.earlier:
            return self.intake.earlier.scope
        seeds = self.arguments.seeds
        seeds = str(Path(seeds).absolute()) if _names_a_file(seeds) else seeds
        return hashlib.sha256(f"{self.crawler.spidercls.name} {self.schema.__name__} {seeds}".encode()).hexdigest()[:16]

    def _check_same_job(self) -> None:
        earlier = self.database.get("run")
        if earlier and earlier["scope"] != self.scope:
            job = f"{earlier['spider']} on {earlier['seeds']}"
            raise InputError(f"JOBDIR holds another job ({job}): repeat its command, or name a new folder")

    def _describe(self) -> dict[str, Any]:
        return {
            "version": runs.VERSION,
            "id": new_run_id(),
            "spider": self.crawler.spidercls.name,
            "schema": self.schema.__name__,
            "fields": [field.serialization_alias or name for name, field in self.schema.model_fields.items()],
            "seeds": self.intake.shown,
            "scope": self.scope,
            "job": self.arguments.job or None,
            "started": now(),
            "finished": None,
            "rerun_of": self.intake.earlier.id if self.intake.earlier else None,
        }


def _names_a_file(seeds: str) -> bool:
    return "://" not in seeds and not seeds.startswith(("[", "{", '"'))


def overrides_folder(named: str, state: Path) -> Path | None:
    if named:
        return Path(named).expanduser()
    return folder if (folder := state / "overrides").is_dir() else None


def _is_not_settings(record: logging.LogRecord) -> bool:
    return not str(record.msg).startswith("Overridden settings")


def _keep_settings_out_of_the_log() -> None:
    """Scrapy lists every setting that differs from its default, keys included."""
    logging.getLogger("scrapy.crawler").addFilter(_is_not_settings)

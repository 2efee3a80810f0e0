"""Reading documents under one schema: its extractor chain, and what is known of fetching each template."""

from __future__ import annotations

from typing import Self

from pydantic import BaseModel
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from extractor.arguments import Arguments, Schemas
from extractor.chain import ExtractorChain
from extractor.chain.page import Trust
from extractor.chain.site_rules import document_name
from extractor.checked import Checked
from extractor.components import shared
from extractor.dom.document import Document
from extractor.extraction.holding import PageHolder
from extractor.extraction.middle_pages import read_middle_page
from extractor.extraction.result import PageResult, make_result, paging_of
from extractor.extraction.route_store import RouteStore
from extractor.extraction.routes import Routes
from extractor.extraction.triage import content_type
from extractor.overrides import Overrides
from extractor.state.job import Job
from extractor.state.log import CrawlLog
from extractor.state.tasks import Task, digest
from extractor.threads import off_the_loop

_SHAPE_PAGES = ("EXTRACTOR_LANGUAGE", "EXTRACTOR_HEADERS", "EXTRACTOR_LLM_MODEL")


class Reader:
    def __init__(
        self, schema: type[BaseModel], chain: ExtractorChain, overrides: Overrides, route_store: RouteStore | None
    ) -> None:
        self.schema, self.chain, self._overrides = schema, chain, overrides
        self.routes, self.route_store = Routes(), route_store

    def parse(self, html: str | bytes, url: str, task: Task, content_type: str = "") -> Document:
        """A page, with the currency that an override or the seed's own column names."""
        named = str(task.extra.get("currency") or "").strip().upper()
        currency = self._overrides.for_url(url).currency or (named if len(named) == 3 and named.isalpha() else None)
        return Document(html, url, content_type=content_type, currency=currency)

    def parse_response(self, response: Response, task: Task) -> Document:
        return self.parse(response.body, response.url, task, content_type(response))

    async def read_known(self, document: Document, task: Task) -> PageResult | None:
        """A page that known rules vouch for, with `document` left unparsed. Any other takes `read`."""
        if task.role == "next":
            page = await self.chain.read_list_elsewhere(read_middle_page, document)
            return page.result(document) if page else None
        reading = await self.chain.read_known_product(document)
        return PageResult(document, reading) if reading else None

    async def read(
        self, document: Document, task: Task, *, provisional: bool = False, trust: Trust | None = None
    ) -> PageResult:
        reading = await self.chain.read(document, provisional=provisional, trust=trust)
        paging = await off_the_loop(len(document.html), lambda: paging_of(document, reading))
        next_url = await self.chain.choose_next(document, paging) if reading.count else paging.next_url
        return make_result(document, reading, paging, next_url, first_page=task.role != "next")


class Readers:
    """One for each schema that the spider's requests ask for."""

    def __init__(self, crawler: Crawler) -> None:
        self._settings, self._overrides = crawler.settings, shared(crawler, Overrides)
        job, self._log = shared(crawler, Job), shared(crawler, CrawlLog)
        self._sites, self._ledger = job.sites, job.ledger
        self._holder = PageHolder(crawler)
        arguments = shared(crawler, Arguments)
        self._purpose = "-variants" if arguments.variants else "-details" * arguments.details
        self.by_schema: dict[type[BaseModel], Reader] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        readers = cls(crawler)
        if own := shared(crawler, Schemas).own:
            readers.of(own)  # a wrong setting shows before any request
        crawler.signals.connect(readers._close, signals.spider_closed)
        return readers

    def of(self, schema: type[BaseModel] | None) -> Reader:
        assert schema
        if schema not in self.by_schema:
            chain = ExtractorChain(
                schema,
                self._settings,
                store=self._sites,
                overrides=self._overrides,
                ledger=self._ledger,
                count=self._log.count,
                event=self._log.event,
                hold=self._holder.hold,
            )
            self.by_schema[schema] = Reader(schema, chain, self._overrides, self._route_store(schema))
        return self.by_schema[schema]

    def context(self, site: str) -> str:
        """A digest of the user's choices that shape what is read from a site."""
        choices = self._overrides.for_url(f"http://{site}/"), *map(self._settings.get, _SHAPE_PAGES)
        return f"{digest(repr(choices)):016x}"

    def _route_store(self, schema: type[BaseModel]) -> RouteStore | None:
        """A cache holds a run's requests, which a run that starts from that one's routes would not repeat."""
        given = Checked(self._settings)
        days = given.number("EXTRACTOR_ROUTE_DAYS")
        if not days or given.flag("EXTRACTOR_CACHE") or self._settings.getbool("HTTPCACHE_ENABLED"):
            return None

        name = "routes" + document_name(schema).removeprefix("rules") + self._purpose
        return RouteStore(self._sites, name, days, self.context)

    async def _close(self) -> None:
        for reader in self.by_schema.values():
            await reader.chain.close()
            if reader.route_store:
                await reader.route_store.save(reader.routes.items())

"""Reading a page by the cheapest rung that can, and letting a dearer rung teach the cheapest."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from extractor.chain.memory import Memory
from extractor.chain.model_rung import ModelRung
from extractor.chain.next_link import NextLinks
from extractor.chain.options import Options, read_options
from extractor.chain.own_address import without_own_address
from extractor.chain.page import Page
from extractor.chain.pins import Pins
from extractor.chain.prospects import PROSE, prospect, reason_not_to_read
from extractor.chain.rules_rung import RulesRung
from extractor.chain.teaching import Teaching
from extractor.chain.templates import BUILTIN, STRUCTURED
from extractor.dom.document import Document
from extractor.dom.urls import site_of
from extractor.extractors.result import Reading
from extractor.llm.budget import Ledger
from extractor.llm.client import Count, Event, ModelClient
from extractor.llm.errors import ModelStopped
from extractor.llm.layout import layout_of
from extractor.llm.reader import ModelReader
from extractor.overrides import Overrides
from extractor.pagination import Paging
from extractor.rules import lesson_from_values
from extractor.schemas import Article, JobPosting, Product, describe
from extractor.state.sites import SiteStore

MIN_RECORDS_TO_TEACH = 3


class Ladder:
    """Reads the pages of one crawl under one schema."""

    def __init__(
        self,
        schema: type[BaseModel],
        options: Options,
        *,
        store: SiteStore,
        overrides: Overrides,
        client: ModelClient | None,
        teaching: Teaching,
    ) -> None:
        self._schema, self._options, self._client = schema, options, client
        self._has_reader = issubclass(schema, Product | Article | JobPosting)
        self._memory = Memory(store, schema, options.max_templates)
        self._teaching = teaching
        self._rules = RulesRung(options)
        self._model = ModelRung(ModelReader(client, describe(schema)), self._rules, teaching) if client else None
        self._next_links = NextLinks(client, store) if client else None
        self._pins = Pins(overrides, schema)

    @property
    def has_model(self) -> bool:
        return self._client is not None

    @property
    def can_fill(self) -> bool:
        """False while a user's schema has only schema.org data to rely on: no model, and no rules for any site met."""
        return self._has_reader or self.has_model or self._memory.has_rules

    async def read(self, document: Document, *, provisional: bool = False) -> Reading:
        """The page's records. A `provisional` page may still be rendered, so an unfinished one costs nothing.

        Raises ModelError when the page needed the model and that failed.
        """
        page = self._page(document, provisional)
        reading = await self._climb(page)
        if self._model and page.outgrown and reading.reader == "rules":
            reading = await self._model.look_again(page, page.outgrown, reading)
        return await page.work(self._pins.over, reading, document) if self._pins.selectors(document) else reading

    def peek(self, document: Document) -> Reading:
        """What known rules or the built-in readers find. It costs nothing and learns nothing."""
        page = self._page(document)
        ruled = None if self._options.model_only else self._rules.read(page, counted=False)
        return self._pins.over(ruled or page.free, document)

    async def choose_next(self, document: Document, paging: Paging) -> str | None:
        """The next page's address. The model chooses among the page's own links if `paging` is unsure."""
        if paging.sure or not paging.candidates or self._next_links is None:
            return paging.next_url
        return await self._next_links.choose(document, paging)

    async def teach(self, examples: Sequence[tuple[Document, list[dict[str, Any]]]]) -> None:
        """Learn rules from a user's values. Raises InputError for a value that is not on its page."""
        by_site: defaultdict[str, list[tuple[Page, Reading]]] = defaultdict(list)
        names = {spec.key: spec.name for spec in describe(self._schema)}
        for document, items in examples:
            page = self._page(document)
            rows = [{names.get(key, key): value for key, value in item.items()} for item in items]
            rows = [without_own_address(rows[0], page)] if len(rows) == 1 else rows
            by_site[page.site.name].append((page, await page.work(lesson_from_values, document, rows, self._schema)))
        for lessons in by_site.values():
            async with lessons[0][0].site.lesson():
                await self._teaching.learn_examples(lessons)

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    def _page(self, document: Document, provisional: bool = False) -> Page:
        return Page(document, self._schema, self._memory.site(site_of(document.url)), provisional)

    async def _climb(self, page: Page) -> Reading:
        if self._model and self._options.model_only:
            return await self._by_model_alone(page, self._model)
        if page.site.templates and (reading := await page.work(self._rules.read, page)):
            self._teaching.count("rules/pages", 1)
            if page.was_compared:
                self._teaching.count("rules/compared", 1)
            return reading
        free = await page.work(lambda: page.free)
        if free.records and free.sure:
            await self._learn_from(page, free)
            return free
        if free.kind == "index" or (free.sure and self._has_reader):
            return free
        if self._model is None and (free.records or not page.drifts):
            return free
        if reason := await page.work(reason_not_to_read, page):
            return replace(free, sure=False, note=free.note if free.records else reason)
        if self._model is None:
            return await self._without_teacher(page)
        if free.records:
            return await self._model.advise(page, is_optional=self._has_reader)
        return await self._model.read(page)

    async def _by_model_alone(self, page: Page, model: ModelRung) -> Reading:
        if reason := await page.work(reason_not_to_read, page):
            return Reading("other", sure=False, note=reason)
        if page.free.kind == "index":
            return page.free
        try:
            return await model.read_alone(page)
        except ModelStopped as error:
            if not page.free.records:
                raise
            return replace(page.free, note=f"read without the model: {error}")

    async def _learn_from(self, page: Page, free: Reading) -> None:
        """A built-in type's own page stays with its reader, which weighs the markup against what is shown."""
        is_lesson = len(free.records) >= MIN_RECORDS_TO_TEACH if free.kind == "listing" else not self._has_reader
        is_lesson = is_lesson and page.site.learning.is_due(page.address)
        if not (is_lesson or page.drifted(free.kind)):
            return
        if await page.work(reason_not_to_read, page) is not None:
            return
        self._teaching.report_drift(page, free.kind)
        if not is_lesson:
            return
        async with page.site.lesson():
            if page.tried is page.site.templates or not await page.work(self._rules.read, page):
                template = await self._teaching.learn(page, free, STRUCTURED if free.reader == STRUCTURED else BUILTIN)
                self._teaching.note_outcome(page, free.kind, template)

    async def _without_teacher(self, page: Page) -> Reading:
        """A page that broke its rules, with nobody to teach new ones, has failed: it is not empty."""
        is_prose = await page.work(prospect, page) == PROSE
        kind = "listing" if page.drifted("listing") and layout_of(page.document).lists else "detail"
        if not (drifted := page.drifted(kind)) or is_prose:
            return page.free
        self._teaching.report_drift(page, kind)
        advice = "give an example of this page, or set EXTRACTOR_LLM_MODEL"
        shortfall = f"the site's rules do not fit this page ({drifted[1].reason}): {advice}"
        return Reading("other", sure=False, shortfall=shortfall)


def build_ladder(
    schema: type[BaseModel],
    settings: Mapping[str, Any],
    *,
    store: SiteStore,
    overrides: Overrides,
    ledger: Ledger,
    count: Count,
    event: Event,
) -> Ladder:
    """`count(name, amount)` feeds the stats, and `event(kind, site, detail)` the log. Raises InputError."""
    options = read_options(settings)
    client = ModelClient(options.model, ledger, count, event) if options.model else None
    return Ladder(schema, options, store=store, overrides=overrides, client=client, teaching=Teaching(count, event))

"""Read a page with the cheapest extractor that can, and learn rules from the results of the dearer ones."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel

from extractor.chain.model_extractor import ModelExtractor
from extractor.chain.model_filter import PROSE, page_profile, skip_reason
from extractor.chain.next_link import NextLinks
from extractor.chain.options import Options
from extractor.chain.own_url import without_own_url
from extractor.chain.page import Page, Trust
from extractor.chain.pins import Pins
from extractor.chain.product_pages import ProductPages
from extractor.chain.rules_extractor import RulesExtractor
from extractor.chain.site_rules import SiteRulesCache
from extractor.chain.templates import BUILTIN, EXAMPLES, MODEL, SLOTS, STRUCTURED, ListRules
from extractor.chain.training import Trainer
from extractor.chain.workers import Workers
from extractor.dom.document import Document
from extractor.dom.urls import site_of
from extractor.extractors.fields import added_fields, derive
from extractor.extractors.registry import PRODUCT, has_reader, type_of
from extractor.extractors.result import Reading
from extractor.llm.budget import Ledger
from extractor.llm.client import Count, Event, ModelClient
from extractor.llm.errors import ModelStopped
from extractor.llm.layout import layout_of
from extractor.llm.reader import ModelReader
from extractor.overrides import Overrides
from extractor.pagination import Paging
from extractor.rules import Drift, lesson_from_values
from extractor.schemas import Product, describe
from extractor.state.sites import SiteStore

if TYPE_CHECKING:
    from extractor.chain.batching import Hold
    from extractor.chain.slot_extractor import SlotExtractor

T = TypeVar("T")
MIN_RECORDS_TO_LEARN = 3


class ExtractorChain:
    """Reads the pages of one crawl under one schema."""

    def __init__(
        self,
        schema: type[BaseModel],
        settings: Mapping[str, Any],
        *,
        store: SiteStore,
        overrides: Overrides,
        ledger: Ledger,
        count: Count,
        event: Event,
        hold: Hold | None = None,
    ) -> None:
        """`count(name, amount)` feeds the stats, and `event(kind, site, detail)` the log. Raises InputError.

        With `hold`, the first pages of a template under a user's schema wait for each other.
        """
        options, trainer = Options(settings), Trainer(count, event)
        client = ModelClient(options.model, ledger, count, event) if options.model else None
        self._schema, self._options, self._client, self._trainer = schema, options, client, trainer
        self._has_reader = has_reader(schema)
        self._sites = SiteRulesCache(store, schema, options.max_templates)
        self._rules = RulesExtractor(options)
        self._model = ModelExtractor(ModelReader(client, describe(schema)), self._rules, trainer) if client else None
        self._next_links = NextLinks(client, store) if client else None
        self._pins = Pins(overrides, schema)
        self._store, self._workers = store, Workers(options.read_processes, count)
        self._slots: SlotExtractor | None = None
        # Slots hold flat values, so a model does better with a schema of nested objects.
        is_nested = any(spec.kind == "object" for spec in describe(schema))
        if options.slots and not self._has_reader and not (client and is_nested):
            from extractor.chain import batching, slot_extractor

            batcher = batching.Batcher(hold)
            self._slots = slot_extractor.SlotExtractor(schema, self._rules, trainer, batcher, client, options.encoder)

    @property
    def has_model(self) -> bool:
        return self._client is not None

    @property
    def check_every(self) -> int:
        return self._options.check_every

    @property
    def can_fill(self) -> bool:
        """False while a user's schema has no model, no rules for any site met, and no slots that suited it."""
        return self._has_reader or self.has_model or self._sites.has_rules or bool(self._slots and self._slots.has_read)

    @cached_property
    def _product_pages(self) -> ProductPages | None:
        """A field that a subclass adds may stand in any part of the page."""
        options, schema = self._options, self._schema
        if not options.product_rules or options.model_only or type_of(schema) is not PRODUCT or added_fields(schema):
            return None
        return ProductPages(schema, self._store, self._trainer, self._workers, options.check_every)

    async def read_known_product(self, document: Document) -> Reading | None:
        """The product of a page that its site's rules vouch for, with `document` left unparsed. Else see `read`."""
        if self._product_pages is None or self._pins.selectors(document):
            return None
        if any(one.rules.kind == "detail" for one in self._sites.site(site_of(document.url)).templates):
            return None
        reading = await self._product_pages.read(document)
        return reading if reading and (reading.confident or not self.has_model) else None

    async def read_list_elsewhere(self, read: Callable[[ListRules, Document], T], document: Document) -> T | None:
        """`read(rules, document)` in another process, if one is free and known rules are enough. Else see `read`."""
        if not self._workers.may_help or self._schema is not Product or self._options.model_only:
            return None
        if self._pins.selectors(document) or not (template := self._rules.next_for_list(self._page(document))):
            return None
        template.pages += 1  # at once, so that the page whose turn it is to be compared stays here
        result = None
        with suppress(Drift):
            result = await self._workers.read(read, template.portable(), document)
        if result is None:
            template.pages -= 1
        else:
            self._trainer.count("rules/pages", 1)
        return result

    async def read(self, document: Document, *, provisional: bool = False, trust: Trust | None = None) -> Reading:
        """The page's records. A `provisional` page may still be rendered, so an unfinished one costs nothing.

        `trust` is given the page's reading before anything is learned, relearned or counted as drift; if it says no,
        the page is only read. It may be called more than once, and from a worker thread.

        Raises ModelError when the page needed the model and that failed.
        """
        page = replace(self._page(document), provisional=provisional, trust=trust)
        reading = await self._extract(page)
        if page.template and page.template.label_source == SLOTS:
            self._trainer.report_slots(page.site.name, page.template.slots)
        if page.to_recheck and reading.reader == "rules" and page.is_trusted(reading):
            extractor = self._slots if page.to_recheck.label_source == SLOTS else self._model
            reading = await extractor.recheck(page, page.to_recheck, reading) if extractor else reading
        finished = await page.work(self._finished, reading, page)
        if self._product_pages and finished.reader in (BUILTIN, STRUCTURED):
            await self._product_pages.compare(page, finished)
        return finished

    def peek(self, document: Document) -> Reading:
        """What known rules or the built-in readers find. It costs nothing and learns nothing."""
        page = self._page(document)
        ruled = None if self._options.model_only else self._rules.read(page, counted=False)
        return self._finished(ruled or page.builtin, page)

    async def choose_next(self, document: Document, paging: Paging) -> str | None:
        """The next page's URL. The model chooses among the page's own links if `paging` is unsure."""
        if paging.confident or not paging.candidates or self._next_links is None:
            return paging.next_url
        return await self._next_links.choose(document, paging)

    async def train(self, examples: Sequence[tuple[Document, list[dict[str, Any]]]]) -> None:
        """Learn rules from a user's values. Raises InputError for a value that is not on its page."""
        by_site: defaultdict[str, list[tuple[Page, Reading]]] = defaultdict(list)
        names = {spec.key: spec.name for spec in describe(self._schema)}
        for document, items in examples:
            page = self._page(document)
            rows = [{names.get(key, key): value for key, value in item.items()} for item in items]
            rows = [without_own_url(rows[0], page)] if len(rows) == 1 else rows
            by_site[page.site.name].append((page, await page.work(lesson_from_values, document, rows, self._schema)))
        for labelled in by_site.values():
            async with labelled[0][0].site.lock():
                await self._trainer.learn_examples(labelled)

    async def close(self) -> None:
        await self._workers.close()
        if self._client:
            await self._client.close()

    def _finished(self, reading: Reading, page: Page) -> Reading:
        reading = self._pins.over(derive(reading, page.document, self._schema), page.document)
        source = page.template.label_source if page.template and reading.reader == "rules" else reading.reader
        if source == SLOTS:
            from extractor.chain.identities import identify  # Crawls of built-in types do not load the slots.

            identify(reading, page.document, self._schema)
        return reading

    def _page(self, document: Document) -> Page:
        return Page(document, self._schema, self._sites.site(site_of(document.url)))

    async def _extract(self, page: Page) -> Reading:
        if self._model and self._options.model_only:
            return await self._by_model_alone(page, self._model)
        if page.site.templates and (reading := await page.work(self._by_rules, page)):
            self._trainer.count("rules/pages", 1)
            if page.was_compared:
                self._trainer.count("rules/compared", 1)
            self._trainer.report_disagreement(page)
            return reading
        builtin = await page.work(lambda: page.builtin)
        if builtin.records and builtin.confident:
            await self._learn_from(page, builtin)
            return builtin
        if builtin.kind == "index" or (builtin.confident and self._has_reader):
            return builtin
        if self._slots and not _has_better_labels(page) and not await page.work(skip_reason, page):
            if (reading := await self._slots.read(page)).records:
                return reading
            builtin = builtin if builtin.records else replace(builtin, note=reading.note, shortfall=reading.shortfall)
        if self._model is None and (builtin.records or not page.drifts):
            return builtin
        if reason := await page.work(skip_reason, page):
            return replace(builtin, confident=False, note=builtin.note if builtin.records else reason)
        if self._model is None:
            return await self._unrecoverable_drift(page)
        if builtin.records:
            return await self._model.verify(page, is_optional=self._has_reader)
        return await self._model.read(page)

    def _by_rules(self, page: Page) -> Reading | None:
        with self._workers.reading_here():
            return self._rules.read(page)

    async def _by_model_alone(self, page: Page, model: ModelExtractor) -> Reading:
        if reason := await page.work(skip_reason, page):
            return Reading("other", confident=False, note=reason)
        if page.builtin.kind == "index":
            return page.builtin
        try:
            return await model.read_alone(page)
        except ModelStopped as error:
            if not page.builtin.records:
                raise
            return replace(page.builtin, note=f"read without the model: {error}")

    async def _learn_from(self, page: Page, builtin: Reading) -> None:
        """A built-in type's own page stays with its reader, which weighs the markup against what is shown."""
        is_worth = len(builtin.records) >= MIN_RECORDS_TO_LEARN if builtin.kind == "listing" else not self._has_reader
        should_learn = is_worth and page.site.learning.is_due(page.url_pattern)
        if not (should_learn or page.drifted(builtin.kind)):
            return
        if not page.is_trusted(builtin) or await page.work(skip_reason, page) is not None:
            return
        self._trainer.report_drift(page, builtin.kind)
        if not should_learn:
            return
        async with page.site.lock():
            if page.tried is page.site.templates or not await page.work(self._rules.read, page):
                source = STRUCTURED if builtin.reader == STRUCTURED else BUILTIN
                self._trainer.note_outcome(page, builtin.kind, await self._trainer.learn(page, builtin, source))

    async def _unrecoverable_drift(self, page: Page) -> Reading:
        """A page that broke its rules, with no source of labels for new ones, has failed: it is not empty."""
        is_prose = await page.work(page_profile, page) == PROSE
        kind = "listing" if page.drifted("listing") and layout_of(page.document).lists else "detail"
        if not (drifted := page.drifted(kind)) or is_prose:
            return page.builtin
        if page.is_trusted(page.builtin):
            self._trainer.report_drift(page, kind)
        advice = "give an example of this page, or set EXTRACTOR_LLM_MODEL"
        shortfall = f"the site's rules do not fit this page ({drifted[1].reason}): {advice}"
        return Reading("other", confident=False, shortfall=shortfall)


def _has_better_labels(page: Page) -> bool:
    """Whether the page broke rules that a person or a model gave its kind. Slots must not quietly replace those."""
    return any(one.label_source in (EXAMPLES, MODEL) and page.url_pattern in one.url_patterns for one in page.drifts)

"""Product pages: read by their site's rules where those vouch for them, and now and then by the full reader."""

from __future__ import annotations

import logging
from dataclasses import dataclass, field
from functools import partial

from pydantic import BaseModel
from scrapy.utils.datatypes import LocalCache

from extractor.chain.backoff import Backoff
from extractor.chain.page import Page
from extractor.chain.site_rules import MAX_SITES, document_name
from extractor.chain.training import Trainer
from extractor.chain.workers import Workers
from extractor.dom.document import Document
from extractor.dom.urls import site_of, template_of
from extractor.errors import InputError
from extractor.extractors.result import Reading
from extractor.rules import Drift
from extractor.rules.product.applying import RuledPage, read_product
from extractor.rules.product.format import ProductRules
from extractor.rules.product.learning import Learner, difference
from extractor.schemas import Product
from extractor.state.sites import SiteStore
from extractor.threads import off_the_loop

logger = logging.getLogger(__name__)

AGREEMENTS = 2
"""Pages that the rules must read as the full reader does, before they read one alone."""
_FIRST_GAP = 4
_GROWTH = 3
_DISTRUST = 4
"""Each difference multiplies the agreements that are needed by this."""
_OF_ANY_PATTERN = ""


@dataclass
class _Site:
    learner: Learner
    rules: ProductRules = field(default_factory=ProductRules)
    is_stored_well: bool = True
    pages: int = 0
    needed: int = AGREEMENTS
    agreed: int = 0
    """Comparisons since the last difference."""
    credit: float = 0
    """Pages that may be read before the next comparison."""
    learning: Backoff = field(default_factory=Backoff)


def _refused_by(_: Document) -> list[ProductRules]:
    """As a page's memo: the rules that have refused it. A page that was not put to the rules has no such memo."""
    return []


class ProductPages:
    def __init__(
        self, schema: type[BaseModel], store: SiteStore, trainer: Trainer, workers: Workers, check_every: int
    ) -> None:
        self._schema, self._store, self._trainer = schema, store, trainer
        self._workers, self._read = workers, partial(read_product, schema=schema)
        self._longest_gap = check_every - 1 if check_every else float("inf")
        self._name = "pages" + document_name(schema).removeprefix("rules")
        self._sites: LocalCache[str, _Site] = LocalCache(MAX_SITES)

    async def read(self, document: Document) -> Reading | None:
        """None for a page that the full reader must read. Its reading then goes to `compare`."""
        site, refused_by = self._site(site_of(document.url)), document.memo(_refused_by)
        if site.credit < 1 or template_of(document.url) not in site.rules.url_patterns:
            return None
        site.credit -= 1
        rules = site.rules
        try:
            ruled = await self._read_anywhere(rules, document)
        except Drift:
            refused_by.append(rules)
            site.credit += site.agreed >= site.needed
            self._trainer.count("rules/refused", 1)
            return None
        if site.agreed < site.needed:  # a difference has shown meanwhile
            return None
        self._trainer.count("rules/pages", 1)
        ruled.describe(document)
        return ruled.reading

    async def compare(self, page: Page, full: Reading) -> None:
        """Hold the rules against the full reader's result, and widen them by it."""
        document = page.document
        if (refused_by := document.recall(_refused_by)) is None:
            return
        site, is_product = self._site(page.site.name), full.kind == "detail" and len(full.records) == 1
        agree = False
        if is_known := page.url_pattern in site.rules.url_patterns:
            ruled = None if site.rules in refused_by else await self._by_rules(site.rules, document)
            agree = ruled is not None and page.is_trusted(full) and self._check(site, page, ruled, full)
        site.pages += is_product
        # A site of which one page is asked for needs no rules.
        if is_product and (is_known or site.pages > 1) and page.is_trusted(full):
            await self._learn(site, page, full, agree=agree)

    async def _read_anywhere(self, rules: ProductRules, document: Document) -> RuledPage:
        if self._schema is Product and (ruled := await self._workers.read(self._read, rules, document)):
            return ruled
        with self._workers.reading_here():
            return await off_the_loop(len(document.html), lambda: self._read(rules, document))

    async def _by_rules(self, rules: ProductRules, document: Document) -> Reading | None:
        try:
            return await off_the_loop(len(document.html), lambda: self._read(rules, document).reading)
        except Drift:
            return None

    def _check(self, site: _Site, page: Page, ruled: Reading, full: Reading) -> bool:
        self._trainer.count("rules/compared", 1)
        if (reason := difference(ruled, full)) is None:
            site.agreed += 1
            if site.agreed >= site.needed:
                gap = _FIRST_GAP * _GROWTH ** min(site.agreed - site.needed, 30)
                site.credit = min(gap, self._longest_gap)
            return True
        self._trainer.count("rules/drift", 1)
        if site.agreed >= site.needed:
            doubt = "Pages that the rules read before it may differ too"
            self._trainer.event("drift", page.site.name, f"{page.document.url}: {reason}. {doubt}")
        site.needed, site.agreed, site.credit = site.needed * _DISTRUST, 0, 0
        return False

    async def _learn(self, site: _Site, page: Page, full: Reading, *, agree: bool) -> None:
        if not site.learning.is_due(_OF_ANY_PATTERN):
            return
        old = site.rules
        rules = await page.work(site.learner.widen, old, page.document, full, agree=agree)
        if rules is None:
            site.learning.miss(_OF_ANY_PATTERN)
            self._trainer.count("rules/not_learned", 1)
            return
        site.learning.hit(_OF_ANY_PATTERN)
        if rules == old or site.rules is not old:
            return
        site.rules = rules
        if not old.titles:
            self._trainer.count("rules/product_templates", 1)
        if site.is_stored_well:
            self._store.save(page.site.name, self._name, rules.to_json())

    def _site(self, name: str) -> _Site:
        if name not in self._sites:
            self._sites[name] = site = _Site(Learner(self._schema))
            try:
                if (data := self._store.load(name, self._name)) is not None:
                    site.rules = ProductRules.from_json(data)
            except InputError as error:
                site.is_stored_well = False
                logger.warning("The stored %s of %s is not used, and is left as it is: %s", self._name, name, error)
        return self._sites[name]

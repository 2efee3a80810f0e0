"""The dearest extractor: the model labels samples for rules, and reads whole pages only where no rules can be had."""

from __future__ import annotations

from dataclasses import dataclass, replace

from extractor.chain.merging import adds_nothing, merged
from extractor.chain.model_filter import page_profile
from extractor.chain.page import Page
from extractor.chain.rules_extractor import RulesExtractor, may_show_more
from extractor.chain.templates import MODEL, Template, labels_of
from extractor.chain.training import Trainer, dry_run
from extractor.extractors.result import Reading, Record
from extractor.llm.errors import ModelError
from extractor.llm.layout import layout_of
from extractor.llm.reader import NO_ITEM, ModelReader
from extractor.llm.sampling import SAMPLES, overlooked_record
from extractor.rules import Drift
from extractor.schemas import Product
from extractor.slots.links import is_asked


@dataclass(frozen=True)
class ModelExtractor:
    reader: ModelReader
    rules: RulesExtractor
    trainer: Trainer

    async def read_alone(self, page: Page) -> Reading:
        """The whole page, by the model. Raises ModelError."""
        await page.work(layout_of(page.document).prepare)
        reading = _if_credible(await self.reader.read(page.document), page)
        self.reader.client.count(page.site.name, "pages")
        return reading if reading.records else _without_items(reading, page)

    async def read(self, page: Page) -> Reading:
        """A page of which the built-in extractors made nothing. Raises ModelError."""
        kind = await page.work(page_profile, page)
        async with page.site.lock():
            if reading := await page.work(self.rules.read, page):
                return reading
            if not page.site.asking.is_due(kind):
                skipped = Reading("other", note="not shown to the model, which found no item on pages like it")
                return await page.work(_without_items, skipped, page)
            should_learn = page.site.learning.is_due(page.url_pattern)
            if should_learn and (reading := await self._learn_from_sample(page, kind)):
                return reading
        # Outside the lock, so that the pages of a template without rules are read side by side.
        reading = await self.read_alone(page)
        if should_learn and reading.records and not reading.shortfall and page.is_trusted(reading):
            async with page.site.lock():
                self.trainer.note_outcome(page, reading.kind, await self.trainer.learn(page, reading, MODEL))
        return reading

    async def verify(self, page: Page, *, is_optional: bool) -> Reading:
        """A page whose built-in reading is unsure. That reading stands, with a note, if the model fails.

        If `is_optional`, the model is no longer asked about pages that give no rules.
        """
        builtin, kind = page.builtin, f"{page.url_pattern} unsure"
        async with page.site.lock():
            if reading := await page.work(self.rules.read, page):
                return reading
            should_learn = page.site.learning.is_due(page.url_pattern)
            if (is_optional and not should_learn) or not page.site.asking.is_due(kind):
                return builtin
            if should_learn and page.is_trusted(builtin):
                return await self._verified(page, kind, learns=True)
        return await self._verified(page, kind, learns=False)

    async def recheck(self, page: Page, template: Template, ruled: Reading) -> Reading:
        """A page that its rules read, and that may show more than they found. If the model fails, `ruled` stands."""
        async with page.site.lock():
            if page.tried is not page.site.templates:
                page.to_recheck = None
                if reading := await page.work(self.rules.read, page):
                    if page.to_recheck is None:
                        return reading
                    template, ruled = page.to_recheck, reading
            if not await page.work(may_show_more, template, ruled, page):
                return ruled
            template.rechecks -= 1
            known = ruled.records[0]
            missing = [spec for spec in self.reader.fields if spec.name not in known.values and is_asked(spec)]
            try:
                more = await replace(self.reader, fields=missing).look_for(page.document)
            except ModelError:
                return ruled
            if not (new := {name: value for name, value in more.values.items() if value not in known.values.values()}):
                template.admit(frozenset(), labels_of(page.document))
                page.site.save()
                return ruled
            record = replace(known, values=known.values | new, evidence=more.evidence | known.evidence)
            reading = Reading("detail", [record], "model")
            page.drifts[template] = Drift(f"the page shows {', '.join(new)}, which the rules do not find")
            self.trainer.report_drift(page, "detail")
            await self.trainer.learn(page, reading, MODEL)
            return reading

    async def _learn_from_sample(self, page: Page, kind: str) -> Reading | None:
        """The page, by rules learned from a few of its records. None for a list that gave no rules."""
        if reading := await self._widened_by_one_record(page):
            return reading
        drifted = page.drifted("listing")
        sample = await self.reader.read(page.document, samples=SAMPLES, show=drifted[1].nodes if drifted else ())
        sample = _if_credible(sample, page)
        if not sample.records:
            if page.is_trusted(sample):
                self._note_profile(page, kind, False)
            return _without_items(sample, page)
        if sample.kind == "listing":
            sample = await self._with_counterexample(page, sample)
        if page.trust:
            draft = sample if sample.kind == "detail" else await page.work(dry_run, page, sample)
            if draft and not page.trust(draft):
                return draft
        self._note_profile(page, kind, True)
        self.trainer.report_drift(page, sample.kind)
        template = await self.trainer.learn(page, sample, MODEL)
        reading = await self._by_new_rules(page, template)
        if reading or sample.kind == "detail":
            self.trainer.note_outcome(page, sample.kind, template)
            return reading or sample
        return None

    async def _with_counterexample(self, page: Page, sample: Reading) -> Reading:
        """Rules can fit three records by chance. A like record in which they miss a value is asked about too."""
        draft = await page.work(dry_run, page, sample)
        if draft and (nodes := await page.work(overlooked_record, page.document, sample, draft)):
            group = [record.nodes for record in draft.records]
            more = await self.reader.read_list(page.document, group, samples=1, show=nodes)
            return replace(sample, records=sample.records + more.records)
        return sample

    async def _widened_by_one_record(self, page: Page) -> Reading | None:
        """When one record broke the rules, one question about it is usually enough."""
        drifted = page.drifted("listing")
        if not (drifted and drifted[1].nodes and self.trainer.widenable(page, "listing", MODEL)):
            return None
        groups = (group for group in layout_of(page.document).lists if drifted[1].nodes in group)
        if (group := next(groups, None)) is None:
            return None
        if not page.is_trusted(Reading("listing", [Record({}, nodes=nodes) for nodes in group], "model")):
            return None
        sample = await self.reader.read_list(page.document, group, samples=1, show=drifted[1].nodes)
        template = await self.trainer.learn(page, sample, MODEL, only_widen=True) if sample.records else None
        if template:
            self.trainer.report_drift(page, "listing")
            self.trainer.note_outcome(page, "listing", template)
        return await self._by_new_rules(page, template)

    async def _verified(self, page: Page, kind: str, *, learns: bool) -> Reading:
        builtin = page.builtin
        try:
            answer = await self._ask_about_builtin(page, SAMPLES if learns else 0)
        except ModelError as error:
            return replace(builtin, note="; ".join(filter(None, [builtin.note, f"read without the model: {error}"])))
        combined = merged(answer, builtin, self.reader.fields)
        agrees = adds_nothing(combined, builtin)
        if not learns:
            return builtin if agrees else combined
        if not combined.records or (agrees and builtin.kind == "detail"):
            self._note_profile(page, kind, False)
            return builtin
        self.trainer.report_drift(page, combined.kind)
        # When the model confirms a list, all of its records are training examples.
        template = await self.trainer.learn(page, builtin if agrees else combined, MODEL)
        self.trainer.note_outcome(page, combined.kind, template)
        return await self._by_new_rules(page, template) or (combined if builtin.kind == "detail" else builtin)

    async def _ask_about_builtin(self, page: Page, samples: int) -> Reading:
        builtin = page.builtin
        await page.work(layout_of(page.document).prepare)
        # Of a product, code reads stock, stars and codes better than a model does.
        is_product = issubclass(page.schema, Product)
        fields = [spec for spec in self.reader.fields if not is_product or spec.name in ("name", "price")]
        reader = replace(self.reader, fields=fields)
        if builtin.kind == "detail":
            return await reader.read_detail(page.document, samples=samples)
        if all(record.nodes for record in builtin.records):
            return await reader.read_list(page.document, [record.nodes for record in builtin.records], samples=samples)
        answer = await reader.read(page.document, samples=samples)
        return answer if answer.kind == "listing" and not is_product else Reading("other", note=NO_ITEM)

    async def _by_new_rules(self, page: Page, template: Template | None) -> Reading | None:
        return await page.work(self.rules.read, page) if template else None

    def _note_profile(self, page: Page, kind: str, had_items: bool) -> None:
        """A kind of page that has held items is never given up on."""
        site = page.site
        if had_items:
            site.productive.add(kind)
            site.asking.hit(kind)
        elif kind not in site.productive:
            site.asking.miss(kind)
            site.save()


def _without_items(reading: Reading, page: Page) -> Reading:
    """A page that is a list of records is not empty because the model named none of them."""
    if not (lists := layout_of(page.document).lists):
        return reading
    return replace(reading, shortfall=f"the page lists {len(lists[0])} records, and the model gave no item for them")


def _if_credible(reading: Reading, page: Page) -> Reading:
    """Anything has a name. Without a price anywhere, a model's word that these are products is not enough."""
    if issubclass(page.schema, Product) and not any("price" in record.values for record in reading.records):
        return Reading("other", reader="model", note=NO_ITEM)
    return reading

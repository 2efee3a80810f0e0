"""A user's schema with no markup and no examples: match its fields to the slots of a template, and learn rules."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from pydantic import BaseModel

from extractor.chain.batching import Batcher
from extractor.chain.merging import merged
from extractor.chain.page import Page
from extractor.chain.rules_extractor import RulesExtractor
from extractor.chain.templates import RECHECKS, SLOTS, Template
from extractor.chain.training import Trainer
from extractor.dom.document import Document
from extractor.extractors.result import Reading
from extractor.llm import choosing
from extractor.llm.client import ModelClient
from extractor.llm.encoder import EncoderUnavailable, load_encoder
from extractor.llm.errors import ModelError
from extractor.llm.layout import layout_of
from extractor.slots.finder import PAGES
from extractor.slots.items import Item
from extractor.slots.matching import Match
from extractor.slots.reading import Assignment, SlotReader
from extractor.slots.values import Key

MIN_PAGES_TO_LEARN = 3
"""Fewer do not show which of a page's texts belong to its template."""
_MIN_RECORDS = 4
_MAX_SAMPLES = 12
_MAX_PAGES = PAGES + 2
_SAME_TEMPLATE = 0.5


@dataclass(eq=False)
class Sample:
    """What this run has seen of one template."""

    site: str
    outline: set[str]
    items: list[Item] = field(default_factory=list)
    keys: dict[str, set[Key]] = field(default_factory=dict)
    asked: set[str] = field(default_factory=set)
    """The fields that the model was asked about. One of these without keys has no slot."""
    calls: int = 0
    url_patterns: set[str] = field(default_factory=set)
    """Of its pages, once there are enough to be sure that each is one item. A list on a further one is an aside."""
    template: Template | None = None


@dataclass
class SlotExtractor:
    schema: type[BaseModel]
    rules: RulesExtractor
    trainer: Trainer
    batcher: Batcher
    client: ModelClient | None
    encoder_source: str
    has_read: bool = False
    _samples: list[Sample] = field(default_factory=list)
    _loading: asyncio.Task[None] | None = None

    @cached_property
    def reader(self) -> SlotReader:
        return SlotReader(self.schema)

    async def read(self, page: Page) -> Reading:
        """The page's items, which may be none. A template's first pages wait for each other."""
        self._loading = self._loading or asyncio.ensure_future(self._load_encoder(page.site.name))
        sample = self._sample_for(page)
        batch = [page] if sample and len(sample.items) >= MIN_PAGES_TO_LEARN else await self.batcher.join(page)
        await asyncio.shield(self._loading)
        async with page.site.lock():
            if page.by_slots is None and (ruled := await page.work(self.rules.read, page)):
                return ruled
            if page.by_slots is None:
                await self._read_together([page, *(one for one in batch if one is not page and _is_like(one, page))])
        assert page.by_slots is not None
        return page.by_slots

    async def recheck(self, page: Page, template: Template, ruled: Reading) -> Reading:
        """A page that its rules read, and that may show a field which they miss. Futile rechecks are limited."""
        template.rechecks -= 1
        async with page.site.lock():
            await self._read_together([page])
        if page.by_slots is None or page.by_slots.kind != "detail":
            return ruled
        known, found = ruled.records[0], page.by_slots.records[0]
        more = {name: value for name, value in found.values.items() if name not in known.values}
        if more:
            for current in page.site.templates:
                current.rechecks += current.label_source == SLOTS and current.rechecks < RECHECKS
        record = replace(known, values=more | known.values, evidence=found.evidence | known.evidence)
        return replace(ruled, records=[record])

    async def _load_encoder(self, site: str) -> None:
        if self.encoder_source != "none":
            try:
                self.reader.encoder = await asyncio.to_thread(load_encoder, self.encoder_source)
            except EncoderUnavailable as error:
                detail = f"fields are matched by their words alone, since the sentence encoder cannot be had: {error}"
                self.trainer.event("no_encoder", site, detail)

    def _sample_for(self, page: Page) -> Sample | None:
        own = (sample for sample in self._samples if sample.site == page.site.name)
        outline = page.document.memo(_outline)
        best = max(own, key=lambda sample: _similarity(sample.outline, outline), default=None)
        return best if best and _similarity(best.outline, outline) >= _SAME_TEMPLATE else None

    async def _read_together(self, pages: list[Page]) -> None:
        """Give the first page its reading; and the others too, unless it is a list."""
        first = pages[0]
        sample, assignment = await first.work(self._assign, pages)
        pages = pages if assignment.kind == "detail" else [first]
        note = await self._ask_model(sample, assignment)
        trusted = []
        for page in pages:
            reading = await page.work(assignment.reading, page.document)
            page.by_slots = replace(merged(reading, page.builtin, assignment.fields), note=reading.note or note)
            if reading.records and page.is_trusted(reading):
                trusted.append(page)
        if not trusted:
            if assignment.kind == "listing" and first.by_slots and not first.by_slots.records:
                why = f"the page lists {len(assignment.items)} records, and too few fields have a slot in them"
                # While nothing has suited the schema, the fault is the schema's, and the run ends by saying so.
                first.by_slots.note, first.by_slots.shortfall = why, why if self.has_read else ""
            return
        self.has_read = True
        self.trainer.count("slots/pages", len(trusted))
        self.trainer.report_drift(trusted[0], assignment.kind)
        notes = {one.wanted.spec.key: one.describe() for one in assignment.matches}
        self.trainer.report_slots(first.site.name, notes)
        self._remember(sample, assignment, {page.document for page in pages if page not in trusted})
        is_enough = assignment.kind == "listing" or len(sample.items) >= MIN_PAGES_TO_LEARN
        if is_enough and assignment.kind == "detail":
            sample.url_patterns.update(page.url_pattern for page in trusted)
        if is_enough and first.site.learning.is_due(first.url_pattern):
            documents = list(dict.fromkeys(item.document for item in reversed(sample.items)))
            examples = [(document, assignment.reading(document)) for document in documents]
            sample.template = await self.trainer.learn_slots(trusted[0], examples, notes, sample.template)

    def _assign(self, pages: Sequence[Page]) -> tuple[Sample, Assignment]:
        """With the template's earlier pages, unless a field that they all had has moved."""
        document = pages[0].document
        new = [self.reader.page(page.document) for page in pages]
        fresh = Sample(pages[0].site.name, document.memo(_outline))
        sample = self._sample_for(pages[0]) or fresh
        was_detail = bool(sample.items) and sample.items[0].is_page
        detail = self.reader.assign(sample.items + new, sample.keys) if was_detail else self.reader.assign(new)
        if was_detail and (lost := _lost(detail, len(sample.items))):
            alone = self.reader.assign(new)
            if any(one.wanted in lost and one.chosen and one.chosen.is_named for one in alone.matches):
                sample, detail = fresh, alone
        elif was_detail and pages[0].url_pattern in sample.url_patterns and detail.reading(document).records:
            return sample, detail
        layout = layout_of(document)
        earlier = [] if was_detail else sample.items
        if listing := self.reader.best_list(detail, document, layout.groups, layout.lists):
            if earlier:
                items = (earlier if len(listing.items) < _MIN_RECORDS else []) + listing.items
                listing = replace(self.reader.assign(items, sample.keys), least=listing.least)
            return (fresh if was_detail else sample), listing
        return (fresh if earlier else sample), detail

    async def _ask_model(self, sample: Sample, assignment: Assignment) -> str:
        """Settle the fields in doubt, within the template's calls. Says so if the model failed."""
        matches = {one.wanted.spec.name: one for one in assignment.matches}
        for name in sample.asked - sample.keys.keys():
            if (chosen := matches[name].chosen) and not chosen.is_named:
                matches[name] = replace(matches[name], chosen=None, others=[chosen])
        note = ""
        if self.client and any(one.chosen for one in matches.values()):
            unasked = [one for name, one in matches.items() if name not in sample.asked]
            try:
                async for answer in self._answers(self.client, sample, unasked):
                    if not _is_taken(answer, list(matches.values())):
                        matches[answer.wanted.spec.name] = answer
            except ModelError as error:
                note = f"matched without the model: {error}"
        assignment.matches = list(matches.values())
        return note

    async def _answers(self, client: ModelClient, sample: Sample, matches: Sequence[Match]) -> AsyncIterator[Match]:
        """The model's choices. One that the matching did not make must pass a second question."""
        subject, changed = self.schema.__name__, []
        for question in choosing.questions_for(matches, choosing.MAX_CALLS - sample.calls):
            sample.calls += 1
            self._keep(sample)
            answers = await choosing.choose(client, sample.site, subject, question)
            for asked, answer in zip(question, answers, strict=True):
                sample.asked.add(answer.wanted.spec.name)
                if answer.chosen and answer.chosen is not asked.chosen:
                    changed.append(answer)
                else:
                    yield answer
        if changed and sample.calls < choosing.MAX_CALLS:
            sample.calls += 1
            for answer in await choosing.confirmed(client, sample.site, subject, changed):
                yield answer

    def _remember(self, sample: Sample, assignment: Assignment, doubted: set[Document]) -> None:
        items = [item for item in assignment.items if item.document not in doubted]
        sample.items = items[:PAGES] + items[PAGES:][PAGES - _MAX_PAGES :] if items[0].is_page else items
        # One page's guesses do not bind the pages that can be compared with it, but the model's choices do.
        is_settled = len(items) >= MIN_PAGES_TO_LEARN
        sample.keys |= {name: keys for name, keys in assignment.keys.items() if is_settled or name in sample.asked}
        self._keep(sample)

    def _keep(self, sample: Sample) -> None:
        self._samples = [sample, *(one for one in self._samples if one is not sample)][:_MAX_SAMPLES]


def _lost(assignment: Assignment, earlier: int) -> list[object]:
    """The fields that all the earlier pages had, and the first new one lacks."""
    slots = ((one.wanted, one.chosen.slot.values) for one in assignment.matches if one.chosen)
    return [wanted for wanted, values in slots if earlier not in values and all(i in values for i in range(earlier))]


def _is_taken(answer: Match, matches: Sequence[Match]) -> bool:
    others = (one.chosen.slot for one in matches if one.chosen and one.wanted is not answer.wanted)
    return answer.chosen is not None and any(map(answer.chosen.slot.equals, others))


def _is_like(other: Page, page: Page) -> bool:
    alike = _similarity(other.document.memo(_outline), page.document.memo(_outline)) >= _SAME_TEMPLATE
    return alike and other.by_slots is None


def _outline(document: Document) -> set[str]:
    """The kinds of element in the main block."""
    return {f"{node.tag!s}.{node.get('class', '').partition(' ')[0]}" for node in layout_of(document).main.iter("*")}


def _similarity(first: set[str], second: set[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second) or 1)

"""Turn a labelled reading into a stored template: a new one, or a known one widened."""

from __future__ import annotations

import logging
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from extractor.chain.merging import pairs
from extractor.chain.own_url import without_own_url
from extractor.chain.page import Page
from extractor.chain.templates import (
    BUILTIN,
    EXAMPLES,
    MODEL,
    SLOTS,
    STRUCTURED,
    Template,
    TrainingExample,
    frame_of,
    labels_of,
)
from extractor.dom.urls import template_of, without_tracking
from extractor.errors import InputError
from extractor.extractors.fields import added_fields
from extractor.extractors.registry import has_reader
from extractor.extractors.result import Reading, Record
from extractor.llm.client import Count, Event
from extractor.rules import Drift, apply, learn
from extractor.rules.conversions import same
from extractor.rules.drift import quoted
from extractor.rules.layout import find_records
from extractor.schemas import describe
from extractor.slots import NO_SLOT
from extractor.slots.links import is_asked

logger = logging.getLogger(__name__)

MAX_EXAMPLES = 6
"""Behind one template. A page that differs from all of them starts another."""
_MAX_WIDENABLE = 12
"""Templates whose training examples are kept. Each is a whole parsed page."""
_MIN_USEFUL_PAGES = 4
_MAX_DESCRIBED = 100_000
_MAX_SLOT_RECORDS = 12
_MIN_AGREEMENT = 0.85
_HOW_TO_TEACH = (
    "name the field as the page does (`scrapy inspect URL --suggest` lists the slots), "
    "give its value with -a examples=, or set EXTRACTOR_LLM_MODEL"
)


@dataclass
class Trainer:
    """Every method that learns must be called inside the site's `lock`."""

    count: Count
    event: Event
    _examples: OrderedDict[Template, list[TrainingExample]] = field(default_factory=OrderedDict)
    _reported: set[Template] = field(default_factory=set)
    _described: set[tuple[str, str, bool]] = field(default_factory=set)
    _disputed: set[Template] = field(default_factory=set)

    def report_slots(self, site: str, notes: Mapping[str, str]) -> None:
        """Say which slot each field took, and which fields have none. Each is said once for a site."""
        for key, note in notes.items():
            is_missing = note.startswith(NO_SLOT)
            if (site, key, is_missing) not in self._described and len(self._described) < _MAX_DESCRIBED:
                self._described.add((site, key, is_missing))
                self.count("slots/fields_without_slot", is_missing)
                advice = f". It is null: {_HOW_TO_TEACH}" * is_missing
                self.event("no_slot" if is_missing else "slot", site, f"{key}: {note}{advice}")

    def report_drift(self, page: Page, kind: str) -> None:
        """Say so if the page is of a known template whose rules it broke. Each template is reported once."""
        if drifted := page.drifted(kind):
            template, drift = drifted
            self.count("rules/drift", 1)
            if template not in self._reported and not (drift.is_harmless and template.label_source == BUILTIN):
                self._reported.add(template)
                self.event("drift", page.site.name, f"{page.document.url}: {drift.reason}")

    def report_disagreement(self, page: Page) -> None:
        """Say so if a fresh reading differs from the edited rules that read the page. Each is reported once."""
        if page.disagreement:
            template, reason = page.disagreement
            self.count("rules/edit_disagrees", 1)
            if template not in self._disputed:
                self._disputed.add(template)
                self.event("edit_disagrees", page.site.name, f"{page.document.url}: {reason}")
                logger.warning("The edited rules of %s are kept, though %s", page.site.name, reason)

    def widenable(self, page: Page, kind: str, label_source: str) -> Template | None:
        """The template that this page broke, if its training examples are at hand and have the same label source."""
        if not (drifted := page.drifted(kind)):
            return None
        template, rules = drifted[0], drifted[0].rules
        if template.label_source != label_source or not 0 < len(self._examples.get(template, ())) < MAX_EXAMPLES:
            return None
        # Rules that had to serve two designs would be looser than either needs.
        return template if find_records(rules.records, rules.span, page.document) else None

    async def learn(
        self, page: Page, reading: Reading, label_source: str, *, only_widen: bool = False
    ) -> Template | None:
        """Rules that hold for this page and, if they can, for the earlier examples of its template."""
        example = page.document, reading
        old = self.widenable(page, reading.kind, label_source)
        if old and (template := await page.work(_template, page, [*self._examples[old], example], label_source)):
            template.succeed(old)
            self._keep(page, template, [*self._examples.pop(old), example], [old])
        elif not only_widen and (template := await page.work(_template, page, [example], label_source)):
            self._keep(page, template, [example], [])
        else:
            return None
        return template

    async def learn_slots(
        self, page: Page, examples: Sequence[TrainingExample], notes: dict[str, str], old: Template | None
    ) -> Template | None:
        """Rules that read these pages as their slots do, in place of the `old` ones. Else those stay."""
        template = await page.work(_slot_template, page, [example for example in examples if example[1].records])
        if template is None or (old and old.pages < _MIN_USEFUL_PAGES):
            page.site.learning.miss(page.url_pattern)
        elif old:
            page.site.learning.hit(page.url_pattern)
        if template is None:
            self.count("rules/not_learned", 1)
            return old
        template.slots = notes
        if old := old if old and old.label_source == SLOTS else None:
            template.succeed(old)
        self._keep(page, template, [], [old] if old else [])
        return template

    def note_outcome(self, page: Page, kind: str, template: Template | None) -> None:
        """Rules that cannot be learned, or that break at once again and again, are not worth an attempt a page."""
        drifted = page.drifted(kind)
        if template is None:
            self.count("rules/not_learned", 1)
            page.site.learning.miss(page.url_pattern)
        elif drifted and drifted[0].pages < _MIN_USEFUL_PAGES and len(self._examples.get(template, ())) == 1:
            page.site.learning.miss(page.url_pattern)
        elif drifted and drifted[0].pages >= _MIN_USEFUL_PAGES:
            page.site.learning.hit(page.url_pattern)

    async def learn_examples(self, examples: Sequence[tuple[Page, Reading]]) -> None:
        """One site's examples, in as few templates as can hold them. They replace earlier ones for the same pages."""
        groups: list[tuple[Page, Template, list[TrainingExample]]] = []
        for page, reading in examples:
            example = page.document, reading
            for index, (_, _, earlier) in enumerate(groups):
                if template := await page.work(_template, page, [*earlier, example], EXAMPLES):
                    groups[index] = page, template, [*earlier, example]
                    break
            else:
                if not (template := await page.work(_template, page, [example], EXAMPLES)):
                    raise InputError(f"no rule gives the values of the example for {page.document.url}")
                groups.append((page, template, [example]))
        before = [old for old in examples[0][0].site.templates if old.label_source == EXAMPLES]
        for page, template, _ in groups:
            alike = [old for old in before if old.rules.kind == template.rules.kind]
            self._keep(page, template, [], [old for old in alike if old.url_patterns & template.url_patterns])

    def _keep(self, page: Page, template: Template, examples: list[TrainingExample], replacing: list[Template]) -> None:
        page.site.add(template, replacing)
        self._reported.difference_update(replacing)
        if examples:
            self._examples[template] = examples
        while len(self._examples) > _MAX_WIDENABLE:
            self._examples.popitem(last=False)
        is_again = page.drifted(template.rules.kind) is not None
        self.count("rules/relearned" if is_again else "rules/learned", 1)
        what = f"{template.rules.kind} rules for {', '.join(template.rules.fields)}"
        how = f"teacher: {template.label_source}, page: {quoted(template.learned_from)}"
        self.event("learned", page.site.name, f"{'new ' * is_again}{what} ({how})")


def dry_run(page: Page, reading: Reading) -> Reading | None:
    """What rules learned from a reading would make of its page."""
    rules = learn([_for_rules((page.document, reading), page)], page.schema)
    return apply(rules, page.document, page.schema) if rules else None


def _for_rules(example: TrainingExample, page: Page) -> TrainingExample:
    """Only whole items are learned from. A page's own URL needs no rule, nor does a field found by its name."""
    document, reading = example
    required = {spec.name for spec in describe(page.schema) if spec.required}
    records = [record for record in reading.records if required <= record.values.keys()]
    if has_reader(page.schema) and reading.reader in (BUILTIN, STRUCTURED):
        added = {spec.name for spec in added_fields(page.schema)} - required
        records = [replace(one, values={k: v for k, v in one.values.items() if k not in added}) for one in records]
    if reading.kind == "detail":
        own = replace(page, document=document)
        records = [replace(record, values=without_own_url(record.values, own)) for record in records]
    return document, replace(reading, records=records)


def _slot_template(page: Page, examples: Sequence[TrainingExample]) -> Template | None:
    """A slot may be misaligned in one item, so rules are voted on as for a model, then checked on every item."""
    labelled = [(document, replace(one, records=_varied(one.records), reader=MODEL)) for document, one in examples]
    if (template := _template(page, labelled, SLOTS)) is None:
        return None
    twins = []
    for document, reading in examples:
        try:
            ruled = apply(template.rules, document, page.schema)
        except Drift:
            return None
        if len(own := pairs(reading, ruled)) != len(reading.records):
            return None
        twins += own
    for name in (spec.name for spec in describe(page.schema) if is_asked(spec)):
        values = [(ours.values.get(name), theirs.values.get(name)) for ours, theirs in twins]
        given = [pair for pair in values if pair[0] is not None]
        if sum(same(*pair, loosely=True) for pair in given) < _MIN_AGREEMENT * len(given):
            return None
    return template


def _varied(records: list[Record]) -> list[Record]:
    """A few records, among them one for each set of fields."""
    shapes = {frozenset(record.values): id(record) for record in records}
    wanted = {*list(shapes.values())[:_MAX_SLOT_RECORDS], *map(id, records[:: len(records) // _MAX_SLOT_RECORDS + 1])}
    return [record for record in records if id(record) in wanted]


def _template(page: Page, examples: Sequence[TrainingExample], label_source: str) -> Template | None:
    if (rules := learn([_for_rules(example, page) for example in examples], page.schema)) is None:
        return None
    template = Template(rules, label_source, without_tracking(page.document.url))
    for document, _ in examples:
        reading = apply(rules, document, page.schema, evidence=rules.kind == "detail")
        template.admit(frozenset({template_of(document.url)}), frame_of(document, reading))
        if label_source == MODEL and rules.kind == "detail":
            template.admit(frozenset(), labels_of(document))
    return template

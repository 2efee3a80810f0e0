"""Turning a teacher's reading into a stored template: a new one, or a known one widened."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from extractor.chain.own_address import without_own_address
from extractor.chain.page import Page
from extractor.chain.templates import EXAMPLES, MODEL, Lesson, Template, frame_of, labels_of
from extractor.dom.urls import template_of, without_tracking
from extractor.errors import InputError
from extractor.extractors.result import Reading
from extractor.llm.client import Count, Event
from extractor.rules import apply, learn
from extractor.rules.drift import quoted
from extractor.rules.layout import find_records
from extractor.schemas import describe

MAX_LESSONS = 6
"""Behind one template. A page that differs from all of them starts another."""
_MAX_WIDENABLE = 12
"""Templates whose lessons are kept. A lesson is a whole parsed page."""
_MIN_PAGES_A_LESSON = 4


@dataclass
class Teaching:
    """Every method that learns must be called inside the site's `lesson`."""

    count: Count
    event: Event
    _lessons: OrderedDict[Template, list[Lesson]] = field(default_factory=OrderedDict)
    _reported: set[Template] = field(default_factory=set)

    def report_drift(self, page: Page, kind: str) -> None:
        """Say so if the page is of a known template whose rules it broke. Each template is reported once."""
        if drifted := page.drifted(kind):
            template, drift = drifted
            self.count("rules/drift", 1)
            if template not in self._reported:
                self._reported.add(template)
                self.event("drift", page.site.name, f"{page.document.url}: {drift.reason}")

    def widenable(self, page: Page, kind: str, teacher: str) -> Template | None:
        """The template that this page broke, if its lessons are at hand and came from the same teacher."""
        if not (drifted := page.drifted(kind)):
            return None
        template, rules = drifted[0], drifted[0].rules
        if template.teacher != teacher or not 0 < len(self._lessons.get(template, ())) < MAX_LESSONS:
            return None
        # Rules that had to serve two designs would be looser than either needs.
        return template if find_records(rules.records, rules.span, page.document) else None

    async def learn(self, page: Page, reading: Reading, teacher: str, *, only_widen: bool = False) -> Template | None:
        """Rules that hold for this page and, if they can, for the earlier lessons of its template."""
        lesson = page.document, reading
        old = self.widenable(page, reading.kind, teacher)
        if old and (template := await page.work(_template, page, [*self._lessons[old], lesson], teacher)):
            template.admit(old.addresses, old.frame)
            template.second_looks = old.second_looks
            self._keep(page, template, [*self._lessons.pop(old), lesson], [old])
        elif not only_widen and (template := await page.work(_template, page, [lesson], teacher)):
            self._keep(page, template, [lesson], [])
        else:
            return None
        return template

    def note_outcome(self, page: Page, kind: str, template: Template | None) -> None:
        """Rules that cannot be learned, or that break at once again and again, are not worth a lesson a page."""
        drifted = page.drifted(kind)
        if template is None:
            self.count("rules/not_learned", 1)
            page.site.learning.miss(page.address)
        elif drifted and drifted[0].pages < _MIN_PAGES_A_LESSON and len(self._lessons.get(template, ())) == 1:
            page.site.learning.miss(page.address)
        elif drifted and drifted[0].pages >= _MIN_PAGES_A_LESSON:
            page.site.learning.hit(page.address)

    async def learn_examples(self, lessons: Sequence[tuple[Page, Reading]]) -> None:
        """One site's examples, in as few templates as can hold them. They replace earlier ones for the same pages."""
        groups: list[tuple[Page, Template, list[Lesson]]] = []
        for page, reading in lessons:
            lesson = page.document, reading
            for index, (_, _, earlier) in enumerate(groups):
                if template := await page.work(_template, page, [*earlier, lesson], EXAMPLES):
                    groups[index] = page, template, [*earlier, lesson]
                    break
            else:
                if not (template := await page.work(_template, page, [lesson], EXAMPLES)):
                    raise InputError(f"no rule gives the values of the example for {page.document.url}")
                groups.append((page, template, [lesson]))
        before = [old for old in lessons[0][0].site.templates if old.teacher == EXAMPLES]
        for page, template, _ in groups:
            alike = [old for old in before if old.rules.kind == template.rules.kind]
            self._keep(page, template, [], [old for old in alike if old.addresses & template.addresses])

    def _keep(self, page: Page, template: Template, lessons: list[Lesson], replacing: list[Template]) -> None:
        page.site.add(template, replacing)
        self._reported.difference_update(replacing)
        if lessons:
            self._lessons[template] = lessons
        while len(self._lessons) > _MAX_WIDENABLE:
            self._lessons.popitem(last=False)
        is_again = page.drifted(template.rules.kind) is not None
        self.count("rules/relearned" if is_again else "rules/learned", 1)
        what = f"{template.rules.kind} rules for {', '.join(template.rules.fields)}"
        how = f"teacher: {template.teacher}, page: {quoted(template.learned_from)}"
        self.event("learned", page.site.name, f"{'new ' * is_again}{what} ({how})")


def dry_run(page: Page, reading: Reading) -> Reading | None:
    """What rules learned from a reading would make of its page."""
    rules = learn([_for_rules((page.document, reading), page)], page.schema)
    return apply(rules, page.document, page.schema) if rules else None


def _for_rules(lesson: Lesson, page: Page) -> Lesson:
    """Only whole items teach, and no rule is needed for a page's own address."""
    document, reading = lesson
    required = {spec.name for spec in describe(page.schema) if spec.required}
    records = [record for record in reading.records if required <= record.values.keys()]
    if reading.kind == "detail":
        own = replace(page, document=document)
        records = [replace(record, values=without_own_address(record.values, own)) for record in records]
    return document, replace(reading, records=records)


def _template(page: Page, lessons: Sequence[Lesson], teacher: str) -> Template | None:
    if (rules := learn([_for_rules(lesson, page) for lesson in lessons], page.schema)) is None:
        return None
    template = Template(rules, teacher, without_tracking(page.document.url))
    for document, _ in lessons:
        reading = apply(rules, document, page.schema, evidence=rules.kind == "detail")
        template.admit(frozenset({template_of(document.url)}), frame_of(document, reading))
        if teacher == MODEL and rules.kind == "detail":
            template.admit(frozenset(), labels_of(document))
    return template

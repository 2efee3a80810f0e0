"""The cheapest extractor: a site's known templates, each tried with its checks."""

from __future__ import annotations

from dataclasses import dataclass

from extractor.chain.edits import disagreement, look_for_edits
from extractor.chain.merging import adds_nothing, difference, merged
from extractor.chain.options import Options
from extractor.chain.own_url import add_own_url
from extractor.chain.page import Page
from extractor.chain.templates import (
    BUILTIN,
    EXAMPLES,
    LABEL,
    MODEL,
    SLOTS,
    STRUCTURED,
    ListRules,
    Template,
    frame_of,
    labels_of,
)
from extractor.dom.document import Document
from extractor.dom.pairs import pairs_in
from extractor.dom.text import outline_of
from extractor.dom.tree import lineage
from extractor.extractors.blocks import gone_reason
from extractor.extractors.fields import added_fields, complete, derive
from extractor.extractors.result import Reading
from extractor.llm.layout import layout_of
from extractor.rules import Drift, apply
from extractor.schemas import Product, describe
from extractor.slots.links import is_asked

_WATCHED_PAGES = 100


@dataclass(frozen=True)
class RulesExtractor:
    """Pure and synchronous, so that it can run in a thread."""

    options: Options

    def read(self, page: Page, *, counted: bool = True) -> Reading | None:
        """The reading of the first template that fits, among those not yet tried. Unless `counted`, never sampled."""
        earlier, page.tried = page.tried, page.site.templates
        for template in page.tried:
            if template.needs_inspection and page.url_pattern in template.url_patterns:
                look_for_edits(template, page)
        untried = [one for one in page.tried if one not in earlier]
        untried.sort(key=lambda one: (one.label_source != EXAMPLES, page.url_pattern not in one.url_patterns))
        for template in untried:
            try:
                reading = self._checked(template, page, counted and self._is_sampled(template))
            except Drift as drift:
                page.drifts[template] = drift
                continue
            if reading is not None:
                template.pages += counted
                page.template = template
                return reading
        return None

    def next_for_list(self, page: Page) -> Template | None:
        """The template by which `read` would take a familiar page of a list, if it would need no other reading."""
        fitting = [one for one in page.site.templates if page.url_pattern in one.url_patterns]
        if not fitting or any(one.label_source == EXAMPLES or one.needs_inspection for one in page.site.templates):
            return None
        template = fitting[0]
        is_plain = template.label_source == BUILTIN and template.rules.kind == "listing"
        return template if is_plain and not (self._is_sampled(template) or self.options.field_sources) else None

    def _is_sampled(self, template: Template) -> bool:
        """The first page of a run is always among them: stored rules may be months old."""
        return self.options.check_every > 0 and template.pages % self.options.check_every == 0

    def _checked(self, template: Template, page: Page, is_sampled: bool) -> Reading | None:
        """None for a page of another kind. Raises Drift."""
        is_detail = template.rules.kind == "detail"
        evidence = self.options.field_sources or is_detail
        reading = apply(template.rules, page.document, page.schema, evidence=evidence)
        frame = frame_of(page.document, reading)
        is_new = not template.knows(page.url_pattern, frame)
        if is_new and not (_is_own_item(reading, page) if is_detail else _is_main_list(reading, page)):
            return None
        if is_detail:
            add_own_url(reading.records[0], template, page)
            is_watched = self.options.model and (is_sampled or template.pages < _WATCHED_PAGES)
            if (is_watched and may_show_more(template, reading, page)) or _may_have_moved(template, reading, page):
                page.to_recheck = template
        unruled = [spec for spec in added_fields(page.schema) if spec.name not in template.rules.fields]
        complete(reading, page.document, page.schema, unruled)
        if template.label_source != EXAMPLES:
            if is_detail or template.label_source == STRUCTURED:
                reading = _under_markup(reading, page)
            elif is_new or is_sampled:
                _compare(reading, template, page)
        elif template.is_edited and is_sampled and (reason := disagreement(reading, page.builtin)):
            page.disagreement = template, reason
        if is_new and page.is_trusted(reading):
            template.admit(frozenset({page.url_pattern}), frame)
        return reading


def read_familiar_list(known: ListRules, document: Document) -> Reading:
    """Products, with their derived fields. Raises Drift for a page that has anything new around them."""
    reading = apply(known.rules, document, Product)
    if not frame_of(document, reading) <= known.frame:
        raise Drift("the page has a block that no other had")
    return derive(reading, document, Product)


def may_show_more(template: Template, ruled: Reading, page: Page) -> bool:
    """Whether the page lacks a value that the training page had, or has a new label while a field has no rule."""
    if template.label_source != MODEL or template.rechecks < 1 or issubclass(page.schema, Product):
        return False
    values = ruled.records[0].values
    missing = [spec.name for spec in describe(page.schema) if is_asked(spec) and spec.name not in values]
    is_lost = any(map(template.rules.always_had, missing))
    if not is_lost and all(name in template.rules.fields for name in missing):
        return False
    labels, known = labels_of(page.document), {part for part in template.frame if part.startswith(LABEL)}
    # A value that went together with its label is simply not there.
    return not labels <= known or (is_lost and labels == known)


def _may_have_moved(template: Template, ruled: Reading, page: Page) -> bool:
    """Whether rules from slots miss a field that all their pages had, or one whose label the page shows."""
    if template.label_source != SLOTS or template.rechecks < 1:
        return False
    from extractor.slots.fields import wanted_in  # Crawls of built-in types do not load it.

    missing = [one for one in wanted_in(page.schema) if one.spec.name not in ruled.records[0].values]
    if any(template.rules.always_had(one.spec.name) for one in missing):
        return True
    labels = {pair.label for pair in pairs_in(outline_of(page.document).pieces)} if missing else ()
    return any(one.is_named_by(label) for one in missing for label in labels)


def _is_main_list(reading: Reading, page: Page) -> bool:
    """Cards of the same make also stand under a product, and on a "not found" page."""
    builtin = page.builtin
    if builtin.kind == "listing" and builtin.confident:
        return True
    if builtin.kind == "detail" and builtin.records:
        # A list of one can pass for a detail page.
        return len(reading.records) == 1 and _first_value(builtin) == _first_value(reading)
    is_aside = layout_of(page.document).is_aside([record.nodes for record in reading.records])
    return not is_aside and not gone_reason(page.document)


def _first_value(reading: Reading) -> object:
    return next(iter(reading.records[0].values.values()), None)


def _is_own_item(reading: Reading, page: Page) -> bool:
    """Rules for a single item must not pick the first of a list."""
    if page.builtin.kind in ("listing", "index") and page.builtin.confident:
        return False
    anchor = next((one.node for one in reading.records[0].evidence.values() if one.node is not None), None)
    around = set() if anchor is None else set(lineage(anchor))
    in_list = any(not around.isdisjoint(record) for group in layout_of(page.document).lists for record in group)
    return not in_list and not gone_reason(page.document)


def _under_markup(reading: Reading, page: Page) -> Reading:
    """Markup says more than the page shows and costs little to read, so rules only stand in or add to it."""
    builtin = page.builtin
    if not builtin.records or builtin.kind != reading.kind:
        return reading
    if reading.kind == "listing":
        return builtin if len(builtin.records) >= len(reading.records) else reading
    combined = merged(reading, builtin, describe(page.schema))
    return builtin if builtin.confident and adds_nothing(combined, builtin) else combined


def _compare(reading: Reading, template: Template, page: Page) -> None:
    """Against a fresh built-in reading, where that is sure of itself."""
    builtin = page.builtin
    if builtin.kind == "listing" and builtin.confident:
        page.was_compared = True
        if reason := difference(reading, builtin, in_full=template.label_source == BUILTIN):
            raise Drift(reason)

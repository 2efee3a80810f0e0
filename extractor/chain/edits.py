"""A person's edit to learned rules: finding one in a file that has no digests, and saying where it disagrees."""

from __future__ import annotations

from dataclasses import replace

from extractor.chain.merging import pairs
from extractor.chain.page import Page
from extractor.chain.templates import Template
from extractor.extractors.result import Reading
from extractor.rules import Drift, apply, learn
from extractor.rules.conversions import same
from extractor.rules.drift import quoted


def look_for_edits(template: Template, page: Page) -> None:
    """Without digests, an edit has to be told from drift, and from a reader that has improved since.

    The checks say where each value stood when the rules were learned. If a fresh reading takes it from the same place
    today, and the rule gives something else or is gone, then it is the rule that has changed.
    """
    rules, fresh = template.rules, page.builtin
    if rules.checks is None or fresh.kind != rules.kind or not fresh.records:
        return
    try:
        twins = pairs(apply(replace(rules, checks=None), page.document, page.schema, evidence=False), fresh)
    except Drift:
        return
    template.needs_inspection = False
    changed = {name for name in rules.checks.fields if name not in rules.fields}
    for name in rules.fields:
        values = [(ours.values[name], theirs.values.get(name)) for ours, theirs in twins if name in ours.values]
        if 2 * sum(not same(ours, theirs) for ours, theirs in values) > len(values):
            changed.add(name)
    today = learn([(page.document, fresh)], page.schema) if changed else None
    if today is None or today.checks is None or today.records != rules.records:
        return
    then, now = rules.checks.fields, today.checks.fields
    edited = {
        name
        for name in changed
        if rules.fields.get(name) != today.fields.get(name)
        and (name not in now or then[name].places == now[name].places)
    }
    if edited:
        template.keep_edit(edited)


def disagreement(ruled: Reading, fresh: Reading) -> str | None:
    """The first count or value that a confident fresh reading has otherwise."""
    if not fresh.confident or fresh.kind != ruled.kind:
        return None
    if len(fresh.records) != len(ruled.records):
        return f"they find {len(ruled.records)} records, and a fresh reading {len(fresh.records)}"
    for ours, theirs in pairs(ruled, fresh):
        for name, value in ours.values.items():
            if name in theirs.values and not same(value, theirs.values[name]):
                return f"they give {quoted(value)} for {name}, and a fresh reading {quoted(theirs.values[name])}"
    return None

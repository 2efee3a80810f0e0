"""Whether a page is worth a model's time."""

from __future__ import annotations

from extractor.chain.page import Page
from extractor.extractors.blocks import block_reason, gone_reason, is_unfinished
from extractor.llm.layout import layout_of
from extractor.rules.signals import SHORT, has_price
from extractor.schemas import Product, describe

PROSE = "prose"
_WRITTEN_WITH_DIGITS = ("integer", "number", "money", "date", "datetime")


def skip_reason(page: Page) -> str | None:
    """Why there is nothing on the page for a model to read or for rules to learn, if that is so."""
    document = page.document
    if page.provisional and _waits_for_scripts(page):
        return "the page waits for its scripts"
    if page.builtin.records and page.builtin.confident:
        return None
    if reason := gone_reason(document):
        return f"gone: {reason}"
    return block_reason(document, 200)


def _waits_for_scripts(page: Page) -> bool:
    """A skeleton, an empty shell, or products whose prices are yet to be filled in."""
    layout, records = layout_of(page.document), page.builtin.records
    if is_unfinished(page.document):
        return True
    if not records:
        return layout.is_shell
    unpriced = sum(record.values.keys().isdisjoint({"price", "availability"}) for record in records)
    return issubclass(page.schema, Product) and 2 * unpriced > len(records) and layout.has_script


def page_profile(page: Page) -> str:
    """A name for pages that are as likely as this one to hold an item: its URL and the kinds of fact it shows."""
    layout = layout_of(page.document)
    short = [line for line in layout.lines if len(line.text) <= 2 * SHORT]
    features = {
        "list": bool(layout.lists),
        "labels": any(line.is_label or ": " in line.text[:30] for line in short),
        "numbers": any(character.isdigit() for line in short for character in line.text),
        "prices": any(has_price(line.text) for line in short),
    }
    shown = [name for name, is_there in features.items() if is_there]
    if not shown and any(spec.kind in _WRITTEN_WITH_DIGITS for spec in describe(page.schema)):
        return PROSE
    return " ".join([page.url_pattern, *shown])

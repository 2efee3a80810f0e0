"""On an item's own page, its URL is no text of the page, so rules neither learn it nor read it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from extractor.chain.page import Page
from extractor.chain.templates import Template
from extractor.dom.urls import canonical, without_tracking
from extractor.extractors.result import Evidence, Record
from extractor.schemas import describe
from extractor.slots.links import is_own_link


def without_own_url(values: Mapping[str, Any], page: Page) -> dict[str, Any]:
    """An item's values without a link to the very page that it was read from."""
    here = canonical(page.document.url)
    links = {spec.name for spec in describe(page.schema) if is_own_link(spec) and not spec.required}
    return {name: value for name, value in values.items() if name not in links or canonical(str(value)) != here}


def add_own_url(record: Record, template: Template, page: Page) -> None:
    for spec in describe(page.schema):
        if spec.kind == "url" and spec.name not in template.rules.fields and is_own_link(spec):
            record.values[spec.name] = without_tracking(page.document.url)
            record.evidence[spec.name] = Evidence("url")

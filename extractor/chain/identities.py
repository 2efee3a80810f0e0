"""Telling apart items whose few fields are equal: two jobs of one company in one town are still two."""

from __future__ import annotations

from pydantic import BaseModel

from extractor.dom.document import Document
from extractor.dom.text import text_of
from extractor.dom.urls import canonical
from extractor.extractors.result import Reading, Record
from extractor.records.links import canonical_link
from extractor.schemas import describe
from extractor.slots.fields import wanted_in
from extractor.slots.links import is_own_link


def identify(reading: Reading, document: Document, schema: type[BaseModel]) -> None:
    """Give each record what sets it apart: its page, or in a list its whole text.

    A record's text may change as its page loads, so it counts only where a name or a link cannot do.
    """
    names = {one.spec.name for one in wanted_in(schema) if one.title_weight > 0.5}
    names.update(spec.name for spec in describe(schema) if is_own_link(spec))
    first: dict[str, Record] = {}
    for record in reading.records:
        if reading.kind == "detail":
            record.identity = canonical(canonical_link(document) or document.url)
        elif names.isdisjoint(record.values):
            record.identity = _text(record, document)
        elif (twin := first.setdefault(repr(sorted(record.values.items())), record)) is not record:
            text = _text(record, document)
            record.identity = text if text != _text(twin, document) else ""


def _text(record: Record, document: Document) -> str:
    return " ".join(text_of(node, document) for node in record.nodes)

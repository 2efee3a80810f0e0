"""Applying HTML rules to a page."""

from __future__ import annotations

from pydantic import BaseModel

from extractor.errors import InputError
from extractor.reading.document import Document
from extractor.reading.result import Reading
from extractor.rules.cards import CardReader
from extractor.rules.details import read_detail
from extractor.rules.listings import read_cards
from extractor.rules.ruleset import RuleSet
from extractor.schemas import describe


def apply(rules: RuleSet, document: Document, schema: type[BaseModel], *, evidence: bool = False) -> Reading:
    """The page's records, with their nodes. Raises Drift when a check fails. `evidence` is slower."""
    if rules.source != "html":
        raise InputError("these rules read JSON, not HTML")
    specs = describe(schema)
    reader = rules.memo(schema, lambda: CardReader(rules, specs))
    if rules.kind == "detail":
        return read_detail(rules, reader.checker, specs, document, evidence)
    return read_cards(rules, reader, specs, document, evidence)

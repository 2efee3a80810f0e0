"""Applying HTML rules to a page."""

from __future__ import annotations

from pydantic import BaseModel

from extractor.dom.document import Document
from extractor.errors import InputError
from extractor.extractors.result import Reading
from extractor.rules.drift import Drift, quoted
from extractor.rules.html.cards import CardReader
from extractor.rules.html.details import read_detail
from extractor.rules.html.listings import read_cards
from extractor.rules.json.paths import leaves
from extractor.rules.ruleset import RuleSet
from extractor.schemas import describe
from extractor.structured import entities


def apply(rules: RuleSet, document: Document, schema: type[BaseModel], *, evidence: bool = False) -> Reading:
    """The page's records, with their nodes. Raises Drift when a check fails. `evidence` is slower."""
    if rules.source != "html":
        raise InputError("these rules read JSON, not HTML")
    specs = describe(schema)
    reader = rules.memo(schema, lambda: CardReader(rules, specs))
    if rules.checks and rules.checks.strict and (new := markup_of(document).difference(rules.checks.markup)):
        raise Drift(f"the page's JSON-LD has {quoted(min(new))}, which no lesson had")
    if rules.kind == "detail":
        return read_detail(rules, reader.checker, specs, document, evidence)
    return read_cards(rules, reader, specs, document, evidence)


def markup_of(document: Document) -> set[str]:
    """The names of the properties that the page's structured data fills, if it has JSON-LD."""
    if not any("ld+json" in script.get("type", "") for script in document.root.iter("script")):
        return set()
    paths = (steps for entity in entities(document) for steps, value in leaves(entity, members=200, depth=6) if value)
    return {step for steps in paths for step in steps if isinstance(step, str)}

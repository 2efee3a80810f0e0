"""A user's class, filled from schema.org data: the class is named after a type, its fields after properties."""

from __future__ import annotations

from pydantic import BaseModel

from extractor.dom.document import Document
from extractor.dom.text import text_of
from extractor.dom.urls import canonical
from extractor.extractors.fields import Subject, added_fields, fill
from extractor.extractors.recipes import complete_recipe
from extractor.extractors.registry import type_of
from extractor.extractors.result import Reading, Record
from extractor.schemas import describe
from extractor.structured import Entity, vocabulary
from extractor.structured.graph import with_properties
from extractor.structured.properties import PropertyReader
from extractor.structured.typed import bare

_HOLDERS = frozenset({"", "mainEntity", "itemListElement", "item"})


def read_schema_org(document: Document, schema: type[BaseModel]) -> Reading:
    """The page's own entity of the class's type as a detail page, or several as a listing."""
    names = _type_names(schema)
    found = [(entity, holder) for entity, holder in with_properties(document) if _has_type(entity, names)]
    # What other entities merely mention (an article's publisher, a recipe's related recipes) is the last resort.
    chosen = [entity for entity, holder in found if holder in _HOLDERS] or [entity for entity, _ in found]
    required = [spec.name for spec in describe(schema) if spec.required]
    if not chosen:
        shown = Record({})
        if "recipe" in names and complete_recipe(shown, schema, document) and shown.values.keys() >= set(required):
            return Reading("detail", [shown], confident=False, note="no markup: read from the page's headings")
        return Reading("other", note=f"the page has no schema.org data of type {schema.__name__}")
    pairs = _merged([(entity, PropertyReader(document).record(entity, schema)) for entity in chosen])
    own = _own(pairs, document)
    if own and "recipe" in names:
        complete_recipe(own, schema, document)
    for _, record in pairs:
        if record is own:
            record.nodes = record.nodes or document.root.findall("body")
        fill(Subject(document, record, schema, record is own), added_fields(schema))
    complete = [pair for pair in pairs if pair[1].values and all(name in pair[1].values for name in required)]
    if own is not None:
        complete = [pair for pair in complete if pair[1] is own]
    if not complete:
        missing = [name for name in required if name not in (own or pairs[0][1]).values]
        return Reading("other", note=f"the page's schema.org data has no {', '.join(missing) or 'matching field'}")
    records = [record for _, record in complete]
    left_out = 0 if own else len(pairs) - len(records)
    filled = {name for record in records for name in record.values}
    return Reading(
        "detail" if len(records) == 1 and not left_out else "listing",
        records,
        reader="structured",
        confident=not left_out and 2 * len(filled) >= len(describe(schema)),
        note=f"{left_out} entities lack a required field" if left_out else "",
    )


def _type_names(schema: type[BaseModel]) -> set[str]:
    """The types that the class stands for, with their subtypes, in lower case."""
    item_type = type_of(schema)
    given = item_type.schema_org if item_type else ()
    names = {bare(name) for name in given or (schema.__name__, schema.model_config.get("title")) if name}
    names |= {name.removesuffix(suffix) for name in names for suffix in vocabulary.CLASS_SUFFIXES} - {""}
    names |= {vocabulary.CLASS_SYNONYMS.get(name, name) for name in names}
    new = names
    while new := {sub for name in new for sub in vocabulary.SUBTYPES.get(name, "").lower().split()} - names:
        names |= new
    return names


def _has_type(entity: Entity, names: set[str]) -> bool:
    families = tuple(names & vocabulary.FAMILIES)
    return any(own in names or own.endswith(families) for own in map(str.lower, entity["@type"]))


def _label(entity: Entity) -> str:
    return bare(entity.text("name", "headline", "title") or "")


def _merged(pairs: list[tuple[Entity, Record]]) -> list[tuple[Entity, Record]]:
    """One record for a thing that is marked up twice. Things of one name that differ in a fact stay apart."""
    kept: dict[tuple[str, ...], tuple[Entity, Record]] = {}
    first_of_name: dict[str, tuple[Entity, Record]] = {}
    for entity, record in pairs:
        label = _label(entity)
        twin = first_of_name.get(label) if label else None
        key = (label, entity.source, repr(record.values))
        if twin and (twin[0].source != entity.source or _agree(twin[1], record)):
            twin[1].values = record.values | twin[1].values
            twin[1].evidence = record.evidence | twin[1].evidence
        else:
            first_of_name.setdefault(label, kept.setdefault(key, (entity, record)))
    return list(kept.values())


def _agree(first: Record, second: Record) -> bool:
    return all(second.values.get(name, value) == value for name, value in first.values.items())


def _own(pairs: list[tuple[Entity, Record]], document: Document) -> Record | None:
    """The one record that the page is about: it alone has the page's heading or URL."""
    if len(pairs) == 1:
        return pairs[0][1]
    headings = list(document.root.iter("h1"))
    heading = bare(text_of(headings[0])) if len(headings) == 1 else ""
    named = [record for entity, record in pairs if heading and _label(entity) == heading]
    here = canonical(document.url)
    links = [(document.resolve(entity.text("url")) or "", record) for entity, record in pairs]
    at_url = [record for link, record in links if "#" not in link and link and canonical(link) == here]
    return next((matches[0] for matches in (named, at_url) if len(matches) == 1), None)

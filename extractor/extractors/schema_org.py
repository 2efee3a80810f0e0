"""A user's class, filled from schema.org data: the class is named after a type, its fields after properties."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args

from pydantic import AliasChoices, BaseModel

from extractor.dom.document import Document
from extractor.dom.text import text_of
from extractor.dom.urls import canonical
from extractor.extractors.recipes import complete_recipe
from extractor.extractors.result import Evidence, Reading, Record
from extractor.locales import schema_org as vocabulary
from extractor.schemas import FieldSpec, describe
from extractor.structured import Entity, as_list
from extractor.structured.graph import with_properties
from extractor.structured.typed import bare, typed_values

MAX_NESTED_VALUES = 20_000
"""For one item. References let a small graph stand for a very large tree."""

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
            return Reading("detail", [shown], sure=False, note="no markup: read from the page's headings")
        return Reading("other", note=f"the page has no schema.org data of type {schema.__name__}")
    pairs = _merged([(entity, _Filler(document).record(entity, schema)) for entity in chosen])
    own = _own(pairs, document)
    if own and "recipe" in names:
        complete_recipe(own, schema, document)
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
        sure=not left_out and 2 * len(filled) >= len(describe(schema)),
        note=f"{left_out} entities lack a required field" if left_out else "",
    )


def _type_names(schema: type[BaseModel]) -> set[str]:
    """The types that the class stands for, with their subtypes, in lower case."""
    names = {bare(name) for name in (schema.__name__, schema.model_config.get("title")) if name}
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
    """The one record that the page is about: it alone has the page's heading or address."""
    if len(pairs) == 1:
        return pairs[0][1]
    headings = list(document.root.iter("h1"))
    heading = bare(text_of(headings[0])) if len(headings) == 1 else ""
    named = [record for entity, record in pairs if heading and _label(entity) == heading]
    here = canonical(document.url)
    links = [(document.resolve(entity.text("url")) or "", record) for entity, record in pairs]
    addressed = [record for link, record in links if "#" not in link and link and canonical(link) == here]
    return next((matches[0] for matches in (named, addressed) if len(matches) == 1), None)


@dataclass(slots=True)
class _Filler:
    document: Document
    budget: int = MAX_NESTED_VALUES

    def record(self, entity: Entity, schema: type[BaseModel]) -> Record:
        record = Record({}, nodes=[] if entity.node is None else [entity.node])
        for spec in describe(schema):
            for owner, key in self._places(entity, _spellings(schema, spec)):
                if values := self._values(owner[key], spec, schema):
                    record.values[spec.name] = values if spec.many else values[0]
                    raw = "\n".join(str(one) for one in as_list(owner[key]) if not isinstance(one, Entity))
                    record.evidence[spec.name] = Evidence(owner.source, raw or None, owner.places.get(key))
                    break
        return record

    def _values(self, held: Any, spec: FieldSpec, schema: type[BaseModel]) -> list[Any]:
        self.budget -= len(as_list(held))
        if self.budget < 0:
            return []
        inner = _model_in(schema.model_fields[spec.name].annotation)
        if spec.kind != "object" or inner is None:
            return typed_values(held, spec, self.document)
        objects = (self.record(_as_entity(one), inner).values for one in as_list(held))
        return [one for one in objects if one and all(f.name in one for f in spec.fields if f.required)]

    def _places(self, entity: Entity, spellings: list[str], depth: int = 0) -> Iterator[tuple[Entity, str]]:
        """Where a field may be: under its own name, as `location_name` is in `location`, or in a part."""
        keys = {bare(key): key for key in entity if key != "@type"}
        prefixes = [name.lower() for name in entity["@type"]]
        for name in spellings:
            forms = [name, name.removesuffix("s"), name + "s", *vocabulary.PROPERTY_SYNONYMS.get(name, ())]
            forms += [
                form for prefix in prefixes for one in forms[:3] for form in (prefix + one, one.removeprefix(prefix))
            ]
            yield from ((entity, keys[form]) for form in dict.fromkeys(forms) if form in keys)
        for plain, key in keys.items() if depth < 3 else ():
            stem = plain.removesuffix("s")
            inner = [re.sub(f"^{stem}s?(?=.)", "", name) for name in spellings if stem and name.startswith(stem)]
            if plain in vocabulary.PARTS:
                inner += [name for name in spellings if name not in vocabulary.IDENTITY]
            # Only the first part: a price from one offer and a currency from another would be no offer at all.
            for child in entity.children(key)[:1] if inner else ():
                yield from self._places(child, inner, depth + 1)


def _spellings(schema: type[BaseModel], spec: FieldSpec) -> list[str]:
    info = schema.model_fields[spec.name]
    choices = info.validation_alias.choices if isinstance(info.validation_alias, AliasChoices) else []
    names = [info.validation_alias, *choices, info.alias, spec.name, spec.name.removesuffix("_minutes")]
    return list(dict.fromkeys(bare(name) for name in names if isinstance(name, str)))


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)


def _as_entity(value: Any) -> Entity:
    """schema.org lets a plain text stand for a thing of that name."""
    if isinstance(value, Entity):
        return value
    entity = Entity()
    entity.update(name=value, text=value)
    return entity

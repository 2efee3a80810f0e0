"""The properties of a schema.org entity, matched by name to the fields of a class."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args

from pydantic import AliasChoices, BaseModel

from extractor.dom.document import Document
from extractor.extractors.result import Evidence, Record
from extractor.schemas import FieldSpec, describe
from extractor.structured import vocabulary
from extractor.structured.entity import Entity, as_list
from extractor.structured.typed import bare, typed_values

MAX_NESTED_VALUES = 20_000
"""For one item. References let a small graph stand for a very large tree."""


@dataclass(slots=True)
class PropertyReader:
    """Reads one item."""

    document: Document
    budget: int = MAX_NESTED_VALUES

    def candidates(self, entity: Entity, schema: type[BaseModel], spec: FieldSpec) -> Iterator[tuple[Any, Evidence]]:
        """The typed values that a field's names have in `entity`, likeliest first."""
        for owner, key, held in self._places(entity, _spellings(schema, spec)):
            if values := self._values(held, spec, schema):
                raw = "\n".join(str(one) for one in as_list(held) if not isinstance(one, Entity))
                yield values if spec.many else values[0], Evidence(owner.source, raw or None, owner.places.get(key))

    def record(self, entity: Entity, schema: type[BaseModel]) -> Record:
        """Every field that the entity has a value for."""
        record = Record({}, nodes=[] if entity.node is None else [entity.node], entities=[entity])
        for spec in describe(schema):
            if "markup" in spec.find.candidates and (found := next(self.candidates(entity, schema, spec), None)):
                record.values[spec.name], record.evidence[spec.name] = found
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

    def _places(self, entity: Entity, spellings: list[str], depth: int = 0) -> Iterator[tuple[Entity, str, Any]]:
        """Where a field may be: under its own name, as `location_name` is in `location`, or in a part."""
        keys = {bare(key): key for key in entity if key != "@type"}
        prefixes = [name.lower() for name in entity["@type"]]
        for name in spellings:
            forms = [name, name.removesuffix("s"), name + "s", *vocabulary.PROPERTY_SYNONYMS.get(name, ())]
            forms += [
                form for prefix in prefixes for one in forms[:3] for form in (prefix + one, one.removeprefix(prefix))
            ]
            yield from ((entity, keys[form], entity[keys[form]]) for form in dict.fromkeys(forms) if form in keys)
        for extra in entity.children("additionalProperty"):
            if bare(extra.text("name", "propertyID") or "") in spellings:
                yield extra, "value", extra.find("value")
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
    names = [*spec.find.schema_org, info.validation_alias, *choices, info.alias, spec.name]
    names += [spec.name.removesuffix("_minutes"), *spec.find.labels]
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

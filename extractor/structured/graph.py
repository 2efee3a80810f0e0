"""All of a page's schema.org entities, whatever their syntax."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from extractor.dom.document import Document, per_page
from extractor.structured.attributes import read_attributes
from extractor.structured.entity import Entity, as_list
from extractor.structured.json_ld import read_json_ld


@per_page
def entities(document: Document) -> list[Entity]:
    """The top-level entities: JSON-LD, then microdata, then RDFa. They hold no cycle, but may share parts."""
    return read_json_ld(document) + read_attributes(document)


def of_type(document: Document, *types: str) -> list[Entity]:
    """The entities of these types, nested ones too, each once and outer before inner."""
    return [entity for entity, _ in with_properties(document) if entity.is_a(*types)]


@per_page
def with_properties(document: Document) -> list[tuple[Entity, str]]:
    """Every entity with the property that it was first found under, which is "" at the top level."""
    return list(_walk(entities(document)))


def _walk(tops: Iterable[Entity]) -> Iterator[tuple[Entity, str]]:
    seen = set()
    level = [(entity, "") for entity in tops]
    while level:
        below: list[tuple[Entity, str]] = []
        for entity, name in level:
            if id(entity) not in seen:
                seen.add(id(entity))
                yield entity, name
                below += [(one, key) for key, held in entity.items() for one in as_list(held) if type(one) is Entity]
        level = below

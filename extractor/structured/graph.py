"""All of a page's schema.org entities, whatever their syntax."""

from __future__ import annotations

from collections import deque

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
    found: dict[int, tuple[Entity, str]] = {}
    waiting = deque((entity, "") for entity in entities(document))
    while waiting:
        entity, name = waiting.popleft()
        if id(entity) not in found:
            found[id(entity)] = entity, name
            waiting += [(one, key) for key, held in entity.items() for one in as_list(held) if type(one) is Entity]
    return list(found.values())

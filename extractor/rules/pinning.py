"""A user's own selectors, laid over whatever a reader found."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from extractor.dom.document import Document, Node
from extractor.dom.tree import lineage
from extractor.errors import InputError
from extractor.extractors.result import Evidence, Reading, Record
from extractor.rules.conversions import opinion
from extractor.rules.format import Source
from extractor.rules.html.finding import Hit, elements_at, select
from extractor.rules.html.paths import CSS, check_path
from extractor.rules.patterns import NUMBER
from extractor.schemas import FieldSpec, describe
from extractor.schemas.fields import derived_fields
from extractor.values.conversions import NUMERIC, convert, fit
from extractor.values.images import image_of
from extractor.values.money import machine_amount

_XPATH = "xpath:"


def pin(reading: Reading, document: Document, schema: type[BaseModel], selectors: Mapping[str, str]) -> Reading:
    """A copy of `reading` in which each named field is what its selector finds in the record, or else absent.

    A selector is CSS (with ::text or ::attr(name) if wanted), or XPath if it starts with "/", "./" or "(".
    Raises InputError for a bad selector or a field that the schema lacks.
    """
    specs = {spec.name: spec for spec in describe(schema) + derived_fields(schema)}
    for name in selectors:
        if name not in specs or specs[name].kind == "object":
            raise InputError(f"cannot pin {name!r}: the schema has no such plain field; it has {', '.join(specs)}")
    paths = {name: selector_path(selector) for name, selector in selectors.items()}
    records = [
        replace(record, values=dict(record.values), evidence=dict(record.evidence)) for record in reading.records
    ]
    scopes = [[document.root] if reading.kind == "detail" else record.nodes for record in records]
    for name, path in paths.items():
        for record, hits in zip(records, _hits_by_record(path, specs[name], scopes, document), strict=True):
            _overwrite(record, specs[name], hits, document)
    return replace(reading, records=records)


def selector_path(selector: str) -> str:
    """A user's selector as a path that stays inside a record. Raises InputError if it is not valid."""
    text = selector.strip()
    if text.startswith((_XPATH, "/", "./", "(", "@")) or text == ".":
        path = text.removeprefix(_XPATH).strip()
        path = "." + path if path.startswith("//") else "(." + path[1:] if path.startswith("(//") else path
    else:
        path = text if text.startswith(CSS) else CSS + text
    check_path(path)
    return path


def _hits_by_record(path: str, spec: FieldSpec, scopes: list[list[Node]], document: Document) -> list[list[Hit]]:
    """A selector copied from a browser starts above the records, so the whole page is the second try."""
    owners = {node: index for index, nodes in enumerate(scopes) for node in nodes}
    grouped: list[list[Hit]] = [[] for _ in scopes]
    for starts in (scopes, [[document.root]]):
        for hit in (hit for nodes in starts for hit in _hits(path, spec, nodes, document)):
            if (owner := next((n for n in lineage(hit.node) if n in owners), None)) is not None:
                grouped[owners[owner]].append(hit)
        if any(grouped):
            break
    return grouped


def _hits(path: str, spec: FieldSpec, nodes: list[Node], document: Document) -> list[Hit]:
    """What the visitor sees comes first, but the user's word is followed to hidden or struck text too."""
    regular = spec.name == "regular_price"
    for hidden in (False, True):
        elements = [Hit(node, "") for node in elements_at(Source(path, hidden=hidden), nodes, document)]
        if elements and spec.kind == "url":
            return elements
        for struck in (regular, not regular):
            if hits := select(Source(path, struck=struck, hidden=hidden), spec, nodes, document):
                return hits
        if elements:
            return elements
    return []


def _overwrite(record: Record, spec: FieldSpec, hits: list[Hit], document: Document) -> None:
    record.values.pop(spec.name, None)
    record.evidence.pop(spec.name, None)
    if found := [(value, hit) for hit in hits if (value := _value(hit, spec, document)) is not None]:
        record.values[spec.name] = [value for value, _ in found] if spec.many else found[0][0]
        record.evidence[spec.name] = Evidence("override", found[0][1].text, found[0][1].node)


def _value(hit: Hit, spec: FieldSpec, document: Document) -> Any:
    is_element = not hit.attribute and not hit.piece
    if spec.kind == "url" and not hit.text:
        return document.resolve(hit.node.get("href")) or image_of(hit.node, document)
    if is_element and (value := opinion(spec, [hit.node], document)):
        return value
    if is_element and spec.name == "regular_price" and len(NUMBER.findall(hit.text)) > 1:
        return None
    text = hit.text or hit.node.get("content") or hit.node.get("datetime") or hit.node.get("value") or ""
    machine = machine_amount(text) if spec.kind in NUMERIC and (hit.attribute or not hit.text) else None
    return convert(text, spec, document) if machine is None else fit(machine, spec)

"""Reading one field of one record by its sources."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from lxml import etree

from extractor.dom.document import Document, Node
from extractor.dom.looks import CODE_TAGS
from extractor.dom.text import Piece, fold, is_enabled, is_hidden, is_struck, join, pieces_of, walk
from extractor.extractors.result import Evidence, Record
from extractor.rules.conversions import READERS, run
from extractor.rules.format import Source
from extractor.rules.html.paths import evaluate
from extractor.rules.patterns import cut
from extractor.schemas import FieldSpec
from extractor.values.conversions import NUMERIC, fit

SEAM = "\0"
"""Stands where two pieces touch. A Document holds no such character."""
_BETWEEN_DIGITS = re.compile(r"(?<=\d)\0(?=\d)")


@dataclass(slots=True)
class Hit:
    """Something that a path found: an element, or an attribute or one text node of it."""

    node: Node
    text: str
    attribute: str | None = None
    piece: Piece | None = None


@dataclass(slots=True)
class Found:
    """A field's value, if any, and the hit that gave it. With a hit and no value, the text could not be converted."""

    value: Any = None
    source: Source | None = None
    hit: Hit | None = None
    others: list[Hit] = field(default_factory=list)
    """What else the path found."""

    @property
    def text(self) -> str:
        """The text that gave the value, if one did."""
        return self.hit.text if self.hit and self.value is not None else ""


def read_fields(
    fields: Mapping[str, Sequence[Source]], specs: Sequence[FieldSpec], nodes: Sequence[Node], document: Document
) -> dict[str, Found]:
    """For each field that has sources, what they find."""
    return {spec.name: read_field(fields[spec.name], spec, nodes, document) for spec in specs if spec.name in fields}


def record_of(founds: Mapping[str, Found], nodes: list[Node]) -> Record:
    """The values that were found, with their evidence."""
    record = Record({}, nodes=nodes)
    for name, found in founds.items():
        if found.value is not None:
            record.values[name], hit = found.value, found.hit
            record.evidence[name] = Evidence("page", hit.text or None, hit.node) if hit else Evidence("page")
    return record


def read_field(sources: Sequence[Source], spec: FieldSpec, nodes: Sequence[Node], document: Document) -> Found:
    """What the first source that gives a value finds; else the first text that could not be converted."""
    missed = Found()
    for source in sources:
        found = read_source(source, spec, nodes, document)
        if found.value is not None:
            return found
        if missed.hit is None:
            missed = found
    return missed


def read_source(source: Source, spec: FieldSpec, nodes: Sequence[Node], document: Document) -> Found:
    if source.convert in READERS:
        return _by_reader(source, spec, nodes, document)
    if source.convert == "constant":
        present = any(evaluate(source.path, node) for node in nodes)
        return Found(fit(source.value, spec), source) if present else Found()
    if source.convert == "object":
        return _objects(source, spec, nodes, document)
    hits = select(source, spec, nodes, document)
    if source.pattern is not None:
        hits = [hit for hit in hits if cut(source.pattern, hit.text)]
    if not hits:
        return Found()
    if spec.many:
        return Found(_members(source, spec, hits, document) or None, source, hits[0])
    return Found(run(source, hits[0].text, spec, document), source, hits[0], hits[1:])


def select(
    source: Source, spec: FieldSpec, nodes: Sequence[Node], document: Document, *, keep_empty: bool = False
) -> list[Hit]:
    """The texts at the source's path, less those that are hidden and prices that are struck through.

    `keep_empty` keeps attributes that hold nothing.
    """
    hits = []
    for scope in nodes:
        for result in evaluate(source.path, scope):
            hit = _hit(result, scope, source, spec, document)
            if _is_wanted(hit, scope, source, spec, document):
                hits.append(hit)
    return hits if keep_empty else [hit for hit in hits if hit.text]


def _hit(result: Any, scope: Node, source: Source, spec: FieldSpec, document: Document) -> Hit:
    if isinstance(result, etree._Element):
        return Hit(result, text_in(result, document, hidden=source.hidden, numeric=spec.kind in NUMERIC))
    parent = result.getparent() if hasattr(result, "getparent") else None
    if parent is None:
        return Hit(scope, fold(str(result)))
    if result.is_attribute:
        return Hit(parent, fold(result), result.attrname)
    piece = Piece(fold(result), parent.getparent(), after=parent) if result.is_tail else Piece(fold(result), parent)
    return Hit(piece.node, piece.text, piece=piece)


def text_in(node: Node, document: Document, *, hidden: bool, numeric: bool) -> str:
    if not len(node):
        return "" if node.tag in CODE_TAGS else fold(node.text or "")
    if (node, hidden) not in (known := document.memo(_known_texts)):  # a learner asks again for each candidate path
        known[node, hidden] = join(walk([node], document, hidden=hidden).pieces, SEAM)
    return joined(known[node, hidden], numeric)


def _known_texts(_: Document) -> dict[tuple[Node, bool], str]:
    return {}


def joined(text: str, numeric: bool) -> str:
    """Pieces as one folded text. Where a number is wanted, `68<sup>50</sup>` must not become 6850."""
    return fold((_BETWEEN_DIGITS.sub(" ", text) if numeric else text).replace(SEAM, ""))


def _is_wanted(hit: Hit, scope: Node, source: Source, spec: FieldSpec, document: Document) -> bool:
    if source.map is not None and not is_enabled(hit.node):
        return False  # the words of a buy button mean "in stock" only while it can be pressed
    if hit.attribute:
        return True
    if not hit.text or (not source.hidden and is_hidden(hit.node, document, scope)):
        return False
    return spec.kind != "money" or is_struck_out(hit, document) == source.struck


def is_struck_out(hit: Hit, document: Document) -> bool:
    """Whether the first digit of the text, or else its element, is struck through."""
    pieces = pieces_of([hit.node], document) if len(hit.node) and not (hit.piece or hit.attribute) else ()
    digits = (piece.node for piece in pieces if any(map(str.isdigit, piece.text)))
    return not hit.attribute and is_struck(next(digits, hit.node), document)


def _members(source: Source, spec: FieldSpec, hits: list[Hit], document: Document) -> list[Any]:
    texts = [hit.text if source.pattern is None else cut(source.pattern, hit.text) for hit in hits]
    for separator in source.split or ():
        texts = [part.strip() for text in texts for part in text.split(separator)]
    plain = Source(convert=source.convert, scale=source.scale, map=source.map)
    return [value for text in texts if (value := run(plain, text, spec, document)) is not None]


def elements_at(source: Source, nodes: Sequence[Node], document: Document) -> list[Node]:
    return [
        result
        for scope in nodes
        for result in evaluate(source.path, scope)
        if isinstance(result, etree._Element) and (source.hidden or not is_hidden(result, document, scope))
    ]


def _by_reader(source: Source, spec: FieldSpec, nodes: Sequence[Node], document: Document) -> Found:
    elements = elements_at(source, nodes, document)
    read = READERS[source.convert]
    if spec.many:
        values = [value for element in elements if (value := fit(read([element], document), spec)) is not None]
        return Found(values or None, source)
    value = fit(read(elements if source.path == "." else elements[:1], document), spec) if elements else None
    return Found() if value is None else Found(value, source, Hit(elements[0], ""))


def _objects(source: Source, spec: FieldSpec, nodes: Sequence[Node], document: Document) -> Found:
    scopes = [list(nodes)] if source.path == "." else [[element] for element in elements_at(source, nodes, document)]
    records = (record_of(read_fields(source.fields or {}, spec.fields, nodes, document), nodes) for nodes in scopes)
    objects = [record.values for record in islice(records, None if spec.many else 1) if record.values]
    return Found(objects if spec.many else objects[0], source) if objects else Found()

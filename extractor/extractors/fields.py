"""Filling a record's fields as their declarations say: from markup, from labelled values, or by their own code."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pkgutil import resolve_name
from typing import Any

from pydantic import BaseModel, ConfigDict, PydanticUserError, TypeAdapter, ValidationError

from extractor.dom.document import Document, Node
from extractor.dom.pairs import Pair, pairs_in
from extractor.dom.prose import frame_of
from extractor.dom.text import HEADING_TAGS, Piece, outline_of, pieces_of
from extractor.dom.tree import holds, lineage
from extractor.errors import InputError
from extractor.extractors.registry import ItemType, type_of
from extractor.extractors.result import Evidence, Reading, Record
from extractor.locales.lists import phrases, table_of
from extractor.records.entries import find_teasers
from extractor.schemas import FieldSpec, describe
from extractor.schemas.fields import derived_fields
from extractor.structured import Entity, of_type
from extractor.structured.properties import PropertyReader
from extractor.structured.typed import bare
from extractor.values.conversions import convert

Candidate = tuple[Any, Evidence]
"""A value and where it stands. Text is parsed as the field's type."""
CandidateSource = Callable[["Subject", FieldSpec], Iterable[Candidate]]


@dataclass
class Subject:
    """One item on its page: what a source of candidates is given to look at."""

    document: Document
    record: Record
    """What is known of it so far. `record.nodes` is its own part of the page."""
    schema: type[BaseModel]
    is_detail: bool
    """Whether the page is the item's own."""

    @cached_property
    def entities(self) -> Sequence[Entity]:
        """The markup that describes this item and no other."""
        if self.record.entities is not None:
            return self.record.entities
        item_type = type_of(self.schema)
        return _own_entities(self, item_type) if item_type else ()

    @cached_property
    def pairs(self) -> list[Pair]:
        """The values in its part of the page whose labels are those of a field."""
        if self.is_detail:
            return pairs_in(_own_pieces(self), _knows_label(self.schema))
        return pairs_in(pieces_of(self.record.nodes, self.document), _knows_label(self.schema))


def from_markup(subject: Subject, spec: FieldSpec) -> Iterator[Candidate]:
    """The item's schema.org properties that go by the field's names."""
    reader = PropertyReader(subject.document)
    for entity in subject.entities:
        yield from reader.candidates(entity, subject.schema, spec)


def from_labels(subject: Subject, spec: FieldSpec) -> Iterator[Candidate]:
    """The values that stand beside one of the field's labels, in the item's own part of the page."""
    labels = labels_of(subject.schema, spec.name)
    for pair in subject.pairs:
        if label_key(pair.label) in labels and (pair.form != "bare" or _is_bare_label(pair)):
            yield pair.value, Evidence("page", pair.value, pair.node)


def label_key(label: str) -> str:
    """A label without its case, its punctuation and a unit in brackets."""
    return bare(label.partition("(")[0])


@cache
def labels_of(schema: type[BaseModel], name: str) -> frozenset[str]:
    """The keys of a field's labels: its name, its title, those declared, and those of the language files."""
    spec, item_type = next(spec for spec in describe(schema) if spec.name == name), type_of(schema)
    own = [name, spec.key, schema.model_fields[name].title or "", *spec.find.labels]
    known = set(map(label_key, own))
    translated = [table_of(f"labels.{item_type.name}").get(name, "") if item_type else ""]
    translated += [text for text in table_of("labels.any").values() if not known.isdisjoint(_keys(text))]
    return frozenset(known.union(*map(_keys, translated)) - {""})


def _keys(text: str) -> set[str]:
    return set(map(label_key, phrases(text)))


@cache
def _knows_label(schema: type[BaseModel]) -> Callable[[str], bool]:
    keys = {key for spec in describe(schema) for key in labels_of(schema, spec.name)}
    return lambda label: label_key(label) in keys


def _is_bare_label(pair: Pair) -> bool:
    """A word with no colon or cell labels the next text only if it is no link, button or option."""
    return all(node.tag not in ("a", "button", "option", "summary") for node in lineage(pair.label_node, 3))


def fill(subject: Subject, specs: Iterable[FieldSpec]) -> None:
    """Give each of these fields that the record lacks its first candidate that is valid for it."""
    record = subject.record
    for spec in specs:
        if spec.name in record.values or (spec.find.detail_only and not subject.is_detail):
            continue
        for found, evidence in (one for source in _sources(spec.find.candidates) for one in source(subject, spec)):
            if (value := _valid(found, spec, subject)) is not None:
                record.values[spec.name], record.evidence[spec.name] = value, evidence
                break


def complete(reading: Reading, document: Document, schema: type[BaseModel], specs: Sequence[FieldSpec]) -> Reading:
    """Fill these fields in each of a page's records."""
    for record in reading.records if specs else ():
        fill(Subject(document, record, schema, reading.kind == "detail"), specs)
    return reading


def derive(reading: Reading, document: Document, schema: type[BaseModel]) -> Reading:
    """Fill the derived fields, whatever read the page."""
    specs = [spec for spec in derived_fields(schema) if reading.kind == "detail" or not spec.find.detail_only]
    return complete(reading, document, schema, specs)


@cache
def added_fields(schema: type[BaseModel]) -> tuple[FieldSpec, ...]:
    """The fields that no reader knows of: those that a subclass adds, and those of a user's type."""
    item_type = type_of(schema)
    if item_type is None:
        return tuple(spec for spec in describe(schema) if spec.is_declared)
    known = item_type.schema.model_fields if item_type.reader else ()
    return tuple(spec for spec in describe(schema) if spec.name not in known)


@cache
def declared_fields(schema: type[BaseModel]) -> tuple[FieldSpec, ...]:
    """The added fields, and all that say with `Find` where they are."""
    return tuple(spec for spec in describe(schema) if spec.is_declared or spec in added_fields(schema))


@cache
def _sources(candidates: tuple[Any, ...]) -> tuple[CandidateSource, ...]:
    named = {"markup": from_markup, "labels": from_labels}
    try:
        return tuple(one if callable(one) else named.get(one) or resolve_name(one) for one in candidates)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f'a candidate is "markup", "labels", a function or its "module:name": {error}') from error


def _valid(found: Any, spec: FieldSpec, subject: Subject) -> Any | None:
    """A doubtful extra must not cost the whole item, so each value is checked against its field first."""
    if isinstance(found, str) and (spec.kind != "text" or spec.many):
        members = [convert(text, spec, subject.document) for text in (found.split(", ") if spec.many else [found])]
        found = [member for member in members if member is not None] if spec.many else members[0]
    if found is None or found in ("", [], {}):
        return None
    try:
        _adapter(subject.schema, spec.name).validate_python(found, by_name=True)
    except ValidationError:
        return None
    return found


@cache
def _adapter(schema: type[BaseModel], name: str) -> TypeAdapter[Any]:
    annotation = schema.model_fields[name].rebuild_annotation()
    try:
        return TypeAdapter(annotation, config=ConfigDict(arbitrary_types_allowed=True))
    except PydanticUserError:  # a model has a configuration of its own
        return TypeAdapter(annotation)


def _own_pieces(subject: Subject) -> list[Piece]:
    """A page's text outside its boilerplate and other items' cards. What a closed tab hides comes last."""
    cards = (node for teaser in find_teasers(subject.document) for node in teaser.nodes)
    in_cards = {inner for card in cards if holds(card, "img", *HEADING_TAGS) for inner in card.iter()}
    left_out = frame_of(subject.document) | in_cards
    pieces = [piece for piece in outline_of(subject.document).pieces if piece.node not in left_out]
    return sorted(pieces, key=lambda piece: piece.hidden)


def _own_entities(subject: Subject, item_type: ItemType) -> list[Entity]:
    """Those in the item's own element, at its URL, or of its name if no other item has that name."""
    record, known = subject.record, subject.document.memo(_entity_indexes)
    if item_type not in known:
        known[item_type] = _index(subject.document, item_type)
    index = known[item_type]
    if not subject.is_detail and (inside := [one for node in record.nodes for one in index.get(node, ())]):
        return inside if len(inside) == 1 else []
    if at_url := index.get(record.values.get("url", "")):
        return at_url
    named = index.get(bare(str(record.values.get(item_type.name_field or "", ""))), [])
    is_elsewhere = not subject.is_detail and "url" in record.values and any(one.text("url") for one in named)
    return [] if is_elsewhere or len({one.source for one in named}) < len(named) else named


def _entity_indexes(_: Document) -> dict[ItemType, dict[str | Node, list[Entity]]]:
    return {}


def _index(document: Document, item_type: ItemType) -> dict[str | Node, list[Entity]]:
    """The entities of a type by their URL, by their name, and by each element that holds them."""
    index: dict[str | Node, list[Entity]] = defaultdict(list)
    for entity in of_type(document, *item_type.schema_org):
        holders: list[str | Node] = [] if entity.node is None else [entity.node, *entity.node.iterancestors()]
        names = document.resolve(entity.text("url")), bare(entity.text("name", "headline", "title") or "")
        for key in holders + [name for name in names if name]:
            index[key].append(entity)
    return index

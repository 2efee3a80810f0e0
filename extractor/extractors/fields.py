"""Filling a record's fields as their declarations say: from markup, from labelled values, or by their own code."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import islice, pairwise
from pkgutil import resolve_name
from typing import Any, TypeVar, cast

from pydantic import BaseModel, ConfigDict, PydanticUserError, TypeAdapter, ValidationError

from extractor.dom.document import Document, Node
from extractor.dom.lines import Line, lines_in
from extractor.dom.pairs import MAX_LABEL, Pair, pairs_in
from extractor.dom.prose import boilerplate_of
from extractor.dom.regions import ASIDE, BOILERPLATE, MARGIN, RELATED, content_of, parts_in, region_of
from extractor.dom.text import Piece, is_hidden, outline_of
from extractor.dom.tree import holds, is_inside, lineage
from extractor.dom.urls import template_of
from extractor.errors import InputError
from extractor.extractors.registry import ItemType, type_of
from extractor.extractors.result import Evidence, Reading, Record
from extractor.locales.lists import phrases, table_of
from extractor.records.entries import is_this_page, own_heading, own_lines, own_url, teaser_nodes
from extractor.schemas import FieldSpec, describe
from extractor.schemas.fields import derived_fields
from extractor.structured import Entity, of_type
from extractor.structured.properties import PropertyReader
from extractor.structured.typed import bare
from extractor.values.conversions import convert

T = TypeVar("T")
_INTERACTIVE = frozenset({"a", "button", "option", "summary", "label"})

Candidate = tuple[Any, Evidence]
"""A value and where it stands. Text is parsed as the field's type."""
CandidateSource = Callable[["Subject", FieldSpec], Iterable[Candidate]]
ListTest = Callable[[Document, str], object]
_LIST_TESTS: dict[CandidateSource, ListTest] = {}


@dataclass
class Subject:
    """One item on its page: what a source of candidates is given to look at."""

    document: Document
    record: Record
    """What is known of it so far. `record.nodes` is its own part of the page."""
    schema: type[BaseModel]
    is_detail: bool
    """Whether the page is the item's own."""
    _memo: dict[object, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def entities(self) -> Sequence[Entity]:
        """The markup that describes this item and no other."""
        if self.record.entities is not None:
            return self.record.entities
        item_type = type_of(self.schema)
        return _own_entities(self, item_type) if item_type else ()

    @cached_property
    def lines(self) -> list[Line]:
        """Its visible text. On its own page: from the heading on, the two lines above that, then any box of facts."""
        if not self.is_detail:
            return lines_in(self.record.nodes, self.document)
        lines, place = self._page_lines
        return [*lines[place + 1 :], *lines[max(place - 2, 0) : max(place, 0)], *self._lines_in_margins("aside")]

    @cached_property
    def pairs(self) -> list[Pair]:
        """The values whose labels are those of a field: in `lines`, then in tables of facts elsewhere on its page."""
        pairs = self._pairs_in(self.lines)
        paired = {pair.label_node for pair in pairs}
        for above, line in pairwise(self.lines):  # a heading, with its value somewhere in the block below
            is_open = above.is_heading and above.nodes[0] not in paired and self.is_label(above.text)
            if is_open and not (line.is_prose or line.is_heading or self.is_label(line.text)):
                pairs.append(Pair(above.text, line.text, line.block, above.nodes[0], "bare", 0))
        lines, place = self._page_lines if self.is_detail else ([], 0)
        for part in (lines[: max(place - 2, 0)], self._lines_in_margins()) if self.is_detail else ():
            facts = [pair for pair in self._pairs_in(part) if not _is_in_form(pair)]
            # One label may be a menu's, and a label that comes again is that of several items.
            pairs += facts if 1 < len(facts) == len({label_key(pair.label) for pair in facts}) else ()
        return pairs

    @cached_property
    def _page_lines(self) -> tuple[list[Line], int]:
        """The lines of its own page, and the place of its heading among them, or -1."""
        item_type, lines = type_of(self.schema), own_lines(self.document)
        named = self.record.evidence.get((item_type and item_type.name_field) or "")
        heading = own_heading(self.document) if named is None or named.node is None else named.node
        places = (place for place, line in enumerate(lines) if heading in (line.block, *lineage(line.nodes[0], 2)))
        return lines, next(places, -1)

    def _lines_in_margins(self, tag: str | None = None) -> list[Line]:
        """Of the sidebars that do not lead to other items. An <aside> with hardly a link is read like the content."""
        boxes = (box for box in self.document.memo(_margins) if tag in (None, box.tag))
        if tag:
            boxes = (box for box in boxes if len(box.findall(".//a")) <= 1 and not holds(box, "input", "select"))
        return lines_in(list(boxes), self.document)

    def _pairs_in(self, lines: list[Line]) -> list[Pair]:
        return _pairs([piece for line in lines for piece in line.pieces], self.schema)

    def is_label(self, text: str) -> bool:
        return _knows_label(self.schema)(text)

    def memo(self, compute: Callable[[Subject], T]) -> T:
        """`compute(self)`, worked out once for the fields that share it."""
        if compute not in self._memo:
            self._memo[compute] = compute(self)
        return cast(T, self._memo[compute])


def from_markup(subject: Subject, spec: FieldSpec) -> Iterator[Candidate]:
    """The item's schema.org properties that go by the field's names."""
    reader = PropertyReader(subject.document)
    for entity in subject.entities:
        yield from reader.candidates(entity, subject.schema, spec)


def from_labels(subject: Subject, spec: FieldSpec) -> Iterator[Candidate]:
    """The values that stand beside one of the field's labels, in the item's own part of the page."""
    labels = labels_of(subject.schema, spec.name)
    # A specification often waits in a closed tab, but so do forms, whose labels are those of the built-in fields.
    in_tabs = subject.memo(_hidden_pairs) if subject.is_detail and spec in added_fields(subject.schema) else []
    for pair in (*subject.pairs, *in_tabs):
        if label_key(pair.label) in labels:
            yield pair.value, Evidence("page", pair.value, pair.node)


def label_key(label: str) -> str:
    """A label without its case, its punctuation and a unit in brackets."""
    return bare(label.partition("(")[0])


@cache
def labels_of(schema: type[BaseModel], name: str) -> frozenset[str]:
    """The keys of a field's labels: its name, its title, those declared, and those of the language files."""
    spec, item_type = next((spec for spec in describe(schema) if spec.name == name), None), type_of(schema)
    own = [name, spec.key, schema.model_fields[name].title or "", *spec.find.labels] if spec else []
    known = set(map(label_key, own))
    translated = [table_of(f"labels.{item_type.name}").get(name, "") if item_type else ""]
    translated += [text for text in table_of("labels.any").values() if not known.isdisjoint(_keys(text))]
    return frozenset(known.union(*map(_keys, translated)) - {""})


def _keys(text: str) -> set[str]:
    return set(map(label_key, phrases(text)))


@cache
def _knows_label(schema: type[BaseModel]) -> Callable[[str], bool]:
    item_type = type_of(schema)
    names = [spec.name for spec in describe(schema) if "labels" in spec.find.candidates]
    names += table_of(f"labels.{item_type.name}") if item_type else ()
    keys = {key for name in names for key in labels_of(schema, name)}
    return lambda label: len(label) <= MAX_LABEL and label_key(label) in keys


def _pairs(pieces: list[Piece], schema: type[BaseModel]) -> list[Pair]:
    """A word with no colon or cell labels the next text only if it is no part of a link or a form."""
    return [
        pair
        for pair in pairs_in(pieces, _knows_label(schema))
        if pair.form != "bare" or all(node.tag not in _INTERACTIVE for node in lineage(pair.label_node, 3))
    ]


def _is_in_form(pair: Pair) -> bool:
    return is_inside(pair.node, "select", "label") or any(holds(one, "input") for one in lineage(pair.node, 2))


def _margins(document: Document) -> list[Node]:
    content, here = content_of(document), template_of(document.url)
    found = []
    for box, region in islice(parts_in(document.root, BOILERPLATE | ASIDE | MARGIN, lambda one, _: one in content), 60):
        urls = (document.resolve(link.get("href")) or "" for link in box.iter("a"))
        if not region & BOILERPLATE and not is_hidden(box, document) and not region_of(box) & RELATED:
            found += [] if any(template_of(url) == here and not is_this_page(url, document) for url in urls) else [box]
    return found[:4]


def _hidden_pairs(subject: Subject) -> list[Pair]:
    left_out = boilerplate_of(subject.document) | teaser_nodes(subject.document)
    pieces = outline_of(subject.document).pieces
    return _pairs([piece for piece in pieces if piece.hidden and piece.node not in left_out], subject.schema)


def fill(subject: Subject, specs: Iterable[FieldSpec]) -> None:
    """Give each of these fields that the record lacks its first candidate that is valid for it."""
    record = subject.record
    for spec in specs:
        is_done = spec.name in record.values or (spec.name, spec.find) in record.searched
        if is_done or (spec.find.detail_only and not subject.is_detail):
            continue
        record.searched.add((spec.name, spec.find))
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
    if reading.kind != "detail" and reading.records and specs:
        text = " ".join(" ".join(map(str, node.itertext())) for record in reading.records for node in record.nodes)
        specs = [spec for spec in specs if _may_find(spec, document, text)]
    return complete(reading, document, schema, specs)


def on_lists_where(test: ListTest) -> Callable[[CandidateSource], CandidateSource]:
    """Spare the cards of a list this source of a derived field, unless `test(document, text of the cards)` holds."""

    def note(source: CandidateSource) -> CandidateSource:
        _LIST_TESTS[source] = test
        return source

    return note


def _may_find(spec: FieldSpec, document: Document, text: str) -> bool:
    tests = map(_LIST_TESTS.get, _sources(spec.find.candidates))
    return any(test is None or test(document, text) for test in tests)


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


def _own_entities(subject: Subject, item_type: ItemType) -> list[Entity]:
    """Those in the item's own element, at its URL, or of its name if no other item has that name."""
    record, index = subject.record, subject.document.memo(_indexer(item_type))
    if not subject.is_detail and (inside := [one for node in record.nodes for one in index.get(node, ())]):
        return inside if len(inside) == 1 else []
    if at_url := index.get(record.values.get("url", "")):
        return at_url
    named = index.get(bare(str(record.values.get(item_type.name_field or "", ""))), [])
    is_elsewhere = not subject.is_detail and "url" in record.values and any(one.text("url") for one in named)
    return [] if is_elsewhere or len({one.source for one in named}) < len(named) else named


@cache
def _indexer(item_type: ItemType) -> Callable[[Document], dict[str | Node, list[Entity]]]:
    """One function for each type, so that a page's memo knows it again."""
    return partial(_index, item_type=item_type)


def _index(document: Document, item_type: ItemType) -> dict[str | Node, list[Entity]]:
    """The entities of a type by their URL, by their name, and by each element that holds them."""
    index: dict[str | Node, list[Entity]] = defaultdict(list)
    for entity in of_type(document, *item_type.schema_org):
        holders: list[str | Node] = [] if entity.node is None else [entity.node, *entity.node.iterancestors()]
        names = own_url(entity, document), bare(entity.text("name", "headline", "title") or "")
        for key in holders + [name for name in names if name]:
            index[key].append(entity)
    return index

"""Learning HTML rules from what a teacher read."""

from __future__ import annotations

from collections.abc import Sequence

from pydantic import BaseModel

from extractor.dom.document import Document, Node
from extractor.extractors.result import Reading, Record
from extractor.rules.conversions import opinion, reader_for, same
from extractor.rules.drift import Drift
from extractor.rules.html.applying import apply, markup_of
from extractor.rules.html.finding import read_fields
from extractor.rules.layout import find_records
from extractor.rules.learning.induction import Fields, induce, induce_field
from extractor.rules.learning.locating import records_of
from extractor.rules.learning.profile import Card, profile_detail, profile_listing
from extractor.rules.learning.record_paths import Cards, all_like, learn_record_path
from extractor.rules.learning.samples import EXAMPLES, Sample, plain_value
from extractor.rules.learning.voting import Trust
from extractor.rules.ruleset import RuleSet
from extractor.schemas import FieldSpec, describe

Lesson = tuple[Document, Reading]


def learn(lessons: Sequence[Lesson], schema: type[BaseModel]) -> RuleSet | None:
    """Rules that reproduce all the examples, which must be of one template; None if there are no such rules.

    `Reading.reader` says how far a teacher is trusted: a "model" may be wrong in one sample of three, and a built-in
    reader has read whole pages, so that every value of every record must be matched.
    """
    lessons = [(document, reading) for document, reading in lessons if reading.records]
    kinds = {reading.kind for _, reading in lessons}
    if kinds not in ({"listing"}, {"detail"}):
        return None
    specs = describe(schema)
    rules = _learn_listing(lessons, specs) if kinds == {"listing"} else _learn_detail(lessons, specs)
    if rules and rules.checks and rules.checks.strict:
        rules.checks.markup = sorted({name for document, _ in lessons for name in markup_of(document)})
    if rules is None or not all(_holds(rules, lesson, schema) for lesson in lessons):
        return None
    return rules


def _is_complete(reading: Reading) -> bool:
    has_nodes = reading.kind == "detail" or all(record.nodes for record in reading.records)
    return reading.reader in ("builtin", "structured", "rules") and has_nodes


def _trust(lessons: Sequence[Lesson]) -> Trust:
    if any(reading.reader == "model" for _, reading in lessons):
        return "model"
    return "exact" if all(_is_complete(reading) for _, reading in lessons) else "examples"


def _sample(record: Record, nodes: list[Node], lesson: Lesson, specs: Sequence[FieldSpec]) -> Sample:
    """A user or a site's markup may leave a field out; a reader that leaves one out has not found it."""
    document, reading = lesson
    tells_all = reading.reader != EXAMPLES and (reading.reader == "model" or _is_complete(reading))
    told = [spec.name for spec in specs if tells_all or spec.name in record.values or spec.name in record.evidence]
    values = {name: plain_value(record.values.get(name)) for name in told}
    return Sample(document, nodes, values, record.evidence, record.nodes if nodes != record.nodes else [])


def _learn_detail(lessons: Sequence[Lesson], specs: Sequence[FieldSpec]) -> RuleSet | None:
    samples = [_sample(lesson[1].records[0], [lesson[0].root], lesson, specs) for lesson in lessons]
    trust = _trust(lessons)
    if not (fields := induce(specs, samples, trust)):
        return None
    cards = [Card(one.document, one.nodes, read_fields(fields, specs, one.nodes, one.document)) for one in samples]
    return RuleSet("html", "detail", "/html", fields, checks=profile_detail(cards, specs, trust == "exact"))


def _learn_listing(lessons: Sequence[Lesson], specs: Sequence[FieldSpec]) -> RuleSet | None:
    samples: list[Sample] = []
    pages: list[tuple[Document, Cards]] = []
    for lesson in lessons:
        document, reading = lesson
        given = [record.nodes for record in reading.records]
        cards = given if all(given) else records_of([record.values for record in reading.records], specs, document)
        if cards is None:
            return None
        samples += [_sample(record, nodes, lesson, specs) for record, nodes in zip(reading.records, cards, strict=True)]
        pages.append((document, cards if _is_complete(reading) else all_like(cards, document)))
    trust = _trust(lessons)
    if (place := learn_record_path(pages)) is None or not (fields := induce(specs, samples, trust)):
        return None
    if trust != "exact":
        fields = _widened_by_readers(fields, specs, samples, pages)
    found = [find_records(*place, document) for document, _ in pages]
    read = [_read_cards(fields, specs, page, blocks) for page, blocks in zip(pages, found, strict=True)]
    if not all(read):
        return None
    checks = profile_listing(read, found, specs, trust == "exact")
    return RuleSet("html", "listing", place[0], fields, place[1], checks=checks)


def _read_cards(fields: Fields, specs: Sequence[FieldSpec], page: tuple[Document, Cards], blocks: Cards) -> list[Card]:
    """The records of an example that give an item."""
    document, firsts, required = page[0], {nodes[0] for nodes in page[1]}, {one.name for one in specs if one.required}
    cards = (Card(document, one, read_fields(fields, specs, one, document)) for one in blocks if one[0] in firsts)
    return [card for card in cards if card.values and required <= card.values.keys()]


def _widened_by_readers(
    fields: Fields, specs: Sequence[FieldSpec], samples: Sequence[Sample], pages: Sequence[tuple[Document, Cards]]
) -> Fields:
    """Where a built-in reader agrees with all the samples, it teaches the records that were not among them.

    So a sale or a sold-out card on the page is learned at no further cost.
    """
    fields = dict(fields)
    for spec in specs:
        is_second_price = spec.kind == "money" and spec.name not in fields and spec.name != "regular_price"
        if not reader_for(spec) or is_second_price:
            continue
        told = [sample for sample in samples if spec.name in sample.values]
        if not all(same(opinion(spec, s.nodes, s.document), s.values[spec.name]) for s in told):
            continue
        cards = [(document, nodes) for document, page in pages for nodes in page]
        taught = [Sample(document, nodes, {spec.name: opinion(spec, nodes, document)}) for document, nodes in cards]
        if sources := induce_field(spec, taught, "exact"):
            fields[spec.name] = sources
    return {spec.name: fields[spec.name] for spec in specs if spec.name in fields}


def _holds(rules: RuleSet, lesson: Lesson, schema: type[BaseModel]) -> bool:
    """Whether the rules pass their own checks on an example, and give what a complete teacher gave."""
    document, reading = lesson
    try:
        records = apply(rules, document, schema).records
    except Drift:
        return False
    if not _is_complete(reading):
        return len(records) >= len(reading.records)
    names = schema.model_fields
    wanted = [
        plain_value({key: value for key, value in record.values.items() if key in names}) for record in reading.records
    ]
    return same([record.values for record in records], wanted)

"""Applying rules to a listing, with the checks that need the whole page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from statistics import median

from extractor.dom.document import Document, Node
from extractor.dom.text import text_of
from extractor.extractors.result import Reading, Record
from extractor.records.unread import count_unread
from extractor.rules.drift import Drift, quoted
from extractor.rules.html.cards import CardReader
from extractor.rules.html.checking import check_reduction
from extractor.rules.html.places import step_of
from extractor.rules.layout import check_layout, find_records, outline
from extractor.rules.ruleset import Checks, FieldCheck, RuleSet
from extractor.schemas import FieldSpec

ENOUGH = 4
"""Fewer records than this say nothing about rates."""


def read_cards(
    rules: RuleSet, reader: CardReader, specs: Sequence[FieldSpec], document: Document, evidence: bool
) -> Reading:
    cards = find_records(rules.records, rules.span, document, quickly=True)
    if not cards:
        raise Drift("the page has no records where the rules look for them")
    checks = rules.checks
    others = check_layout(cards, checks, document) if checks else 0
    kept = without_skipped(cards, checks, document)
    page = reader.page(document)
    records = [record for record in map(page.read, kept) if record and (record.values or _has_text(record, document))]
    if not records:
        raise Drift("the records of the page are empty")
    _check_records(records, specs, document)
    if checks:
        _check_fields(records, specs, checks)
        _check_new_places(page.new_places, records, specs)
    if evidence:
        records = [reader.read_in_full(record.nodes, document) for record in records]
    left_out = others + len(cards) - len(kept)
    note = f"blocks in the list that were taken for no item, as in the lessons: {left_out}" if left_out else ""
    return Reading(
        "listing", records, "rules", note=note, unread_cards=count_unread(records, document) if left_out else 0
    )


def without_skipped(cards: list[list[Node]], checks: Checks | None, document: Document) -> list[list[Node]]:
    if not checks or not checks.skipped:
        return cards
    steps = {skipped.partition(" ")[0] for skipped in checks.skipped}
    return [
        nodes for nodes in cards if step_of(nodes[0]) not in steps or outline(nodes, document) not in checks.skipped
    ]


def _has_text(record: Record, document: Document) -> bool:
    return any(text_of(node, document) for node in record.nodes)


def _check_records(records: list[Record], specs: Sequence[FieldSpec], document: Document) -> None:
    required = [spec.name for spec in specs if spec.required]
    for record in records:
        check_reduction(record.values, record.nodes)
        if missing := [name for name in required if name not in record.values] or not record.values:
            what = missing[0] if isinstance(missing, list) else "values"
            raise Drift(f"a record has no {what}: {quoted(text_of(record.nodes[0], document))}", record.nodes)


def _check_fields(records: list[Record], specs: Sequence[FieldSpec], checks: Checks) -> None:
    usual, lost = 0, []
    for spec in specs:
        if (check := checks.fields.get(spec.name)) is None:
            continue
        values = [record.values[spec.name] for record in records if spec.name in record.values]
        if len(values) < len(records) and _is_underfilled(len(values), len(records), check, checks.strict):
            lacking = next(record for record in records if spec.name not in record.values)
            raise Drift(f"only {len(values)} of {len(records)} records have {spec.name}", lacking.nodes)
        usual += check.fill == 1
        lost += [spec.name] if check.fill == 1 and not values else []
        if len(values) >= ENOUGH:
            _check_texts(spec.name, values, check)
    if len(lost) * 2 > usual:
        raise Drift(f"no record has {', '.join(lost)}")


def _is_underfilled(filled: int, count: int, check: FieldCheck, strict: bool) -> bool:
    if strict:
        return check.fill == 1
    return count >= ENOUGH and check.fill >= 0.8 and filled < count * check.fill / 4


def _check_texts(name: str, values: list[str], check: FieldCheck) -> None:
    """Signs that a path still matches, but now finds another kind of text."""
    if check.distinct and len(set(values)) < 0.6 * len(values):
        raise Drift(f"{name} repeats from record to record, which it did not in the lessons: {quoted(values[0])}")
    if check.length and not check.length[0] / 2 <= median(map(len, values)) <= check.length[1] * 2:
        raise Drift(f"the values of {name} are of another length than in the lessons: {quoted(values[0])}")


def _check_new_places(places: list[str], records: list[Record], specs: Sequence[FieldSpec]) -> None:
    """Text at a new place in most records, while a field is in none of them, is worth a new lesson."""
    if not places or len(records) < ENOUGH:
        return
    place, count = Counter(places).most_common(1)[0]
    absent = [spec.name for spec in specs if not any(spec.name in record.values for record in records)]
    if absent and count >= 0.8 * len(records):
        raise Drift(f"most records have text at {quoted(place)}, which no lesson had and may be {absent[0]}")

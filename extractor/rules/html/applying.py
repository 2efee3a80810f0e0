"""Applying HTML rules to a listing or to one item's page, with the checks that need the whole page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import median
from typing import Any

from lxml import etree
from pydantic import BaseModel

from extractor.dom.document import Document, Node
from extractor.dom.text import Piece, text_of
from extractor.errors import InputError
from extractor.extractors.result import Reading, Record
from extractor.records.unread import count_unread
from extractor.rules.drift import Drift, quoted
from extractor.rules.format import Checks, FieldCheck
from extractor.rules.html.cards import CardReader
from extractor.rules.html.checking import Checker, check_reduction
from extractor.rules.html.finding import Found, read_fields, record_of
from extractor.rules.html.paths import evaluate
from extractor.rules.html.places import Places, step_of
from extractor.rules.json.paths import leaves
from extractor.rules.layout import check_layout, find_records, outline
from extractor.rules.ruleset import RuleSet
from extractor.rules.signals import has_price
from extractor.schemas import FieldSpec, describe
from extractor.structured import entities
from extractor.values.amounts import parse_amount
from extractor.values.money import find_prices

ENOUGH = 4
"""Fewer records than this say nothing about rates."""


def apply(rules: RuleSet, document: Document, schema: type[BaseModel], *, evidence: bool = False) -> Reading:
    """The page's records, with their nodes. Raises Drift when a check fails. `evidence` is slower."""
    if rules.source != "html":
        raise InputError("these rules read JSON, not HTML")
    specs = describe(schema)
    reader = rules.memo(schema, lambda: CardReader(rules, specs))
    if rules.checks and rules.checks.strict and (new := markup_of(document).difference(rules.checks.markup)):
        raise Drift(f"the page's JSON-LD has {quoted(min(new))}, which no example had")
    if rules.kind == "detail":
        return read_detail(rules, reader.checker, specs, document, evidence)
    return read_cards(rules, reader, specs, document, evidence)


def markup_of(document: Document) -> set[str]:
    """The names of the properties that the page's structured data fills, if it has JSON-LD."""
    if not any("ld+json" in script.get("type", "") for script in document.root.iter("script")):
        return set()
    paths = (steps for entity in entities(document) for steps, value in leaves(entity, members=200, depth=6) if value)
    return {step for steps in paths for step in steps if isinstance(step, str)}


def read_cards(
    rules: RuleSet, reader: CardReader, specs: Sequence[FieldSpec], document: Document, evidence: bool
) -> Reading:
    cards = find_records(rules.records, rules.span, document, quickly=True)
    if not cards:
        raise Drift("the page has no records where the rules look for them")
    checks = rules.checks
    others = check_layout(cards, checks, document) if checks else 0
    kept = without_skipped(cards, checks, document)
    read = list(reader.read(kept, document))
    records = [record for record, _ in read if record.values or any(text_of(node, document) for node in record.nodes)]
    if not records:
        raise Drift("the records of the page are empty")
    _check_records(records, specs, document)
    if checks:
        _check_fields(records, specs, checks)
        _check_named_amounts(records, rules, document)
        _check_new_places([place for _, places in read for place in places], records, specs)
    if evidence:
        records = [reader.read_in_full(record.nodes, document) for record in records]
    left_out = others + len(cards) - len(kept)
    note = f"blocks in the list that were taken for no item, as in the examples: {left_out}" if left_out else ""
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
        raise Drift(f"{name} repeats from record to record, which it did not in the examples: {quoted(values[0])}")
    if check.length and not check.length[0] / 2 <= median(map(len, values)) <= check.length[1] * 2:
        raise Drift(f"the values of {name} are of another length than in the examples: {quoted(values[0])}")


def _check_named_amounts(records: list[Record], rules: RuleSet, document: Document) -> None:
    """A price that is searched for in a block may be taken from the name in it: "Gift tin £10 edition", £12.88."""
    if not any(source.pattern or source.convert == "price" for source in rules.fields.get("price", ())):
        return
    for record in records:
        price, texts = record.values.get("price"), (one for one in record.values.values() if isinstance(one, str))
        named = next((text for text in texts if has_price(text) and parse_amount(text, document) == price), None)
        if named and any(one.role == "current" and one.amount != price for one in find_prices(record.nodes, document)):
            raise Drift(f"the price may be the amount in {quoted(named)}", record.nodes)


def _check_new_places(places: list[str], records: list[Record], specs: Sequence[FieldSpec]) -> None:
    """Text at a new place in most records, while a field is in none of them, is worth a new example."""
    if not places or len(records) < ENOUGH:
        return
    place, count = Counter(places).most_common(1)[0]
    absent = [spec.name for spec in specs if not any(spec.name in record.values for record in records)]
    if absent and count >= 0.8 * len(records):
        raise Drift(f"most records have text at {quoted(place)}, which no example had and may be {absent[0]}")


def read_detail(
    rules: RuleSet, checker: Checker | None, specs: Sequence[FieldSpec], document: Document, evidence: bool
) -> Reading:
    scope = first_element(rules.records, document.root)
    if scope is None:
        raise Drift("the page has no record where the rules look for it")
    founds = read_fields(rules.fields, specs, [scope], document)
    record = record_of(founds, [scope])
    values = record.values
    missing = [spec.name for spec in specs if spec.required and spec.name not in values]
    if missing or not values:
        raise Drift(f"the page has no {missing[0] if missing else 'values'} where the rules look")
    check_reduction(values, [scope])
    if checker:
        _check_missing(checker.checks, specs, values, scope, document)
        _check_values(checker, specs, founds, values, scope, document)
    lost = [name for name in rules.fields if rules.always_had(name) and name not in values]
    note = f"no {', '.join(lost)} on this page, though every example had it" if lost else ""
    return Reading("detail", [record if evidence else Record(values, nodes=[scope])], "rules", note=note)


def first_element(path: str, node: Node) -> Node | None:
    return next((found for found in evaluate(path, node) if isinstance(found, etree._Element)), None)


def own_part(area: Node, ignored: Sequence[str]) -> list[Node]:
    """The area without the blocks that are about something else."""
    kept = [child for child in area if step_of(child) not in ignored]
    return kept if kept and len(kept) < len(area) else [area]


def watched_texts(
    area: Node, ignored: Sequence[str], founds: Mapping[str, Found], document: Document
) -> Iterator[tuple[str, Piece]]:
    """The texts of the area, less the values of text fields, whose inner markup varies freely."""
    prose = [found.hit for found in founds.values() if found.hit and isinstance(found.value, str | list)]
    blocks = [hit.node for hit in prose if not hit.piece and not hit.attribute and len(hit.text) > 80]
    blocks += [child for child in area if step_of(child) in ignored]
    skipped = {node for block in blocks for node in block.iter()}
    return ((place, piece) for place, piece in Places([area], document).texts() if piece.node not in skipped)


def _check_missing(
    checks: Checks, specs: Sequence[FieldSpec], values: Mapping[str, Any], scope: Node, document: Document
) -> None:
    usual = [spec for spec in specs if spec.name in checks.fields and checks.fields[spec.name].fill == 1]
    lost = [spec for spec in usual if spec.name not in values]
    if lost and (checks.strict or len(lost) * 2 > len(usual) or any(spec.kind == "money" for spec in lost)):
        raise Drift(f"the page has no {', '.join(spec.name for spec in lost)} where the rules look")
    for name, check in checks.fields.items():
        node = first_element(check.spot, scope) if check.spot and name not in values else None
        if node is not None and step_of(node) not in check.classes and (text := text_of(node, document)):
            raise Drift(f"the element of {name} seems renamed: its place holds {quoted(text)}")


def _check_values(
    checker: Checker,
    specs: Sequence[FieldSpec],
    founds: Mapping[str, Found],
    values: Mapping[str, Any],
    scope: Node,
    document: Document,
) -> None:
    checks = checker.checks
    area = first_element(checks.area, scope) if checks.area else None
    if area is None and checks.area and checks.strict:
        raise Drift("the page lacks the block that held the item in the examples")
    nodes = [scope] if area is None else own_part(area, checks.ignored)
    for spec in specs:
        checker.check_found(founds.get(spec.name, Found()), spec, nodes, document)
    if area is not None:
        for place, piece in watched_texts(area, checks.ignored, founds, document):
            checker.check_text(place, piece.text, values, nodes, document)
        checker.check_opinions(values, nodes, document)

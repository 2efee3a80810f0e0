"""Applying rules to a page that is about one item."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lxml import etree

from extractor.dom.document import Document, Node
from extractor.dom.text import fold, text_of
from extractor.extractors.result import Reading, Record
from extractor.rules.drift import Drift, quoted
from extractor.rules.html.cards import evidence_of
from extractor.rules.html.checking import Checker, check_reduction
from extractor.rules.html.finding import Found, read_field
from extractor.rules.html.paths import evaluate
from extractor.rules.html.places import Places, step_of
from extractor.rules.html.visible import Piece
from extractor.rules.ruleset import Checks, FieldCheck, RuleSet
from extractor.schemas import FieldSpec


def read_detail(
    rules: RuleSet, checker: Checker | None, specs: Sequence[FieldSpec], document: Document, evidence: bool
) -> Reading:
    scope = first_element(rules.records, document.root)
    if scope is None:
        raise Drift("the page has no record where the rules look for it")
    founds = {spec.name: read_field(rules.fields.get(spec.name, ()), spec, [scope], document) for spec in specs}
    values = {name: found.value for name, found in founds.items() if found.value is not None}
    missing = [spec.name for spec in specs if spec.required and spec.name not in values]
    if missing or not values:
        raise Drift(f"the page has no {missing[0] if missing else 'values'} where the rules look")
    check_reduction(values, [scope])
    if checker:
        _check_missing(checker.checks, specs, values, scope, document)
        _check_values(checker, specs, founds, values, scope, document)
    proof = {name: evidence_of(founds[name]) for name in values} if evidence else {}
    lost = [name for name in rules.fields if checker and checker.of(name).fill == 1 and name not in values]
    note = f"no {', '.join(lost)} on this page, though every lesson had it" if lost else ""
    return Reading("detail", [Record(values, proof, [scope])], "rules", note=note)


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
    return ((place, piece) for place, piece in Places([area], document).texts() if piece.owner not in skipped)


def _check_missing(
    checks: Checks, specs: Sequence[FieldSpec], values: Mapping[str, Any], scope: Node, document: Document
) -> None:
    usual = [spec for spec in specs if spec.name in checks.fields and checks.fields[spec.name].fill == 1]
    lost = [spec for spec in usual if spec.name not in values]
    if lost and (checks.strict or len(lost) * 2 > len(usual) or any(spec.kind == "money" for spec in lost)):
        raise Drift(f"the page has no {', '.join(spec.name for spec in lost)} where the rules look")
    for name, check in checks.fields.items():
        if name not in values and (text := _renamed(check, scope, document)):
            raise Drift(f"the element of {name} seems renamed: its place holds {quoted(text)}")


def _renamed(check: FieldCheck, scope: Node, document: Document) -> str:
    node = first_element(check.spot, scope) if check.spot else None
    return text_of(node, document) if node is not None and step_of(node) not in check.classes else ""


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
        raise Drift("the page lacks the block that held the item in the lessons")
    nodes = [scope] if area is None else own_part(area, checks.ignored)
    for spec in specs:
        checker.check_found(founds[spec.name], spec, nodes, document)
    if area is not None:
        for place, piece in watched_texts(area, checks.ignored, founds, document):
            checker.check_text(place, fold(piece.text), values, nodes, document)
        checker.check_opinions(values, nodes, document)

"""Compare and merge two readings of one page."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from extractor.extractors.result import Reading, Record
from extractor.rules.conversions import same
from extractor.rules.drift import quoted
from extractor.schemas import FieldSpec


def difference(ruled: Reading, fresh: Reading, *, in_full: bool) -> str | None:
    """The first thing that a fresh reading of a list has otherwise. Unless `in_full`, only amounts count."""
    if len(fresh.records) > len(ruled.records) or (in_full and len(fresh.records) < len(ruled.records)):
        return f"the rules find {len(ruled.records)} records, and a fresh reading {len(fresh.records)}"
    for ours, theirs in zip(ruled.records, fresh.records, strict=False) if in_full else pairs(ruled, fresh):
        for name in sorted(ours.values.keys() | theirs.values.keys()) if in_full else ("price",):
            mine, other = ours.values.get(name), theirs.values.get(name)
            if not same(mine, other) and (in_full or other is not None):
                return f"the rules give {quoted(mine)} for {name}, and a fresh reading {quoted(other)}"
    return None


def pairs(first: Reading, second: Reading) -> list[tuple[Record, Record]]:
    """The records that stand in the same element in both readings."""
    if first.kind == second.kind == "detail":
        return list(zip(first.records, second.records, strict=False))
    by_node = {record.nodes[0]: record for record in second.records if record.nodes}
    return [(one, by_node[one.nodes[0]]) for one in first.records if one.nodes and one.nodes[0] in by_node]


def merged(learned: Reading, builtin: Reading, fields: Sequence[FieldSpec]) -> Reading:
    """A model's records, or those of its rules, with the built-in extractor's values where these are stronger."""
    twins = {id(record): twin for record, twin in pairs(learned, builtin)}
    records = [
        _merged(one, twins[id(one)], fields, builtin.confident) if id(one) in twins else one for one in learned.records
    ]
    return replace(learned, records=records)


def adds_nothing(combined: Reading, builtin: Reading) -> bool:
    """Whether a merged reading says just what the built-in extractor said about the same records."""
    twins = pairs(combined, builtin)
    return len(twins) == len(combined.records) and all(ours.values == theirs.values for ours, theirs in twins)


def _merged(record: Record, builtin: Record, fields: Sequence[FieldSpec], confident: bool) -> Record:
    result = Record(dict(record.values), dict(record.evidence), record.nodes, list(builtin.conflicts))
    for spec in (spec for spec in fields if spec.name in builtin.values):
        ours, theirs = record.values.get(spec.name), builtin.values[spec.name]
        if ours is None or confident or _is_strong(builtin, spec) or _is_part(ours, theirs):
            result.values[spec.name] = theirs
            result.evidence.pop(spec.name, None)
            if spec.name in builtin.evidence:
                result.evidence[spec.name] = builtin.evidence[spec.name]
    return result


def _is_strong(record: Record, spec: FieldSpec) -> bool:
    """Markup, a main heading and anything that code parsed. What is left for a model is which text is the name."""
    evidence = record.evidence.get(spec.name)
    if spec.kind != "text" or not spec.required or evidence is None:
        return True
    return evidence.source != "page" or (evidence.node is not None and evidence.node.tag == "h1")


def _is_part(ours: object, theirs: object) -> bool:
    """Models shorten what they copy."""
    return isinstance(ours, str) and isinstance(theirs, str) and ours.casefold() in theirs.casefold()

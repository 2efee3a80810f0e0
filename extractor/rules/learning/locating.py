"""Finding the part of a page that holds a record, from its values alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from extractor.dom.document import Document, Node
from extractor.dom.tree import lineage, with_ancestors
from extractor.records import find_record_groups
from extractor.rules.learning.samples import Sample
from extractor.rules.learning.ways import ways_to
from extractor.schemas import FieldSpec


def smallest_holders(
    rows: Sequence[Mapping[str, Any]], specs: Sequence[FieldSpec], sample: Sample
) -> list[Node] | None:
    """For each row an element of its own that holds its values, raised until they are siblings or cousins."""
    holders: list[Node] = []
    for row in rows:
        taken = {inner for holder in holders for inner in (*lineage(holder), *holder.iter())}
        options = (node for node in _holders(row, specs, sample) if node not in taken)
        if (holder := next(options, None)) is None:
            return None
        holders.append(holder)
    return [_raised(holder, holders, sample.nodes) for holder in holders]


def records_of(
    rows: Sequence[Mapping[str, Any]], specs: Sequence[FieldSpec], document: Document
) -> list[list[Node]] | None:
    """The nodes of each row's record in a listing; None if the rows are not those of repeated records."""
    page = Sample(document, [document.root], {})
    places = [list(_value_nodes(row, specs, page)) for row in rows]
    for group in find_record_groups(document):
        owners = {node: index for index, nodes in enumerate(group) for root in nodes for node in root.iter()}
        chosen: list[int] = []
        for row_places in places:
            votes = Counter(index for nodes in row_places for index in {owners[n] for n in nodes if n in owners})
            full = [index for index in sorted(votes) if votes[index] == len(row_places) and index not in chosen]
            chosen += full[:1]
        if len(chosen) == len(rows):
            return [group[index] for index in chosen]
    holders = smallest_holders(rows, specs, page) if len(rows) > 1 else None
    return [[holder] for holder in holders] if holders else None


def _value_nodes(row: Mapping[str, Any], specs: Sequence[FieldSpec], sample: Sample) -> Iterator[list[Node]]:
    """For each value that tells records apart and is shown, the elements that show it."""
    for spec in specs:
        value = row.get(spec.name)
        if value is None or value == [] or spec.kind in ("currency", "boolean", "enum"):
            continue
        first = value[0] if spec.many else value
        if spec.kind == "object":
            yield from _value_nodes(first, spec.fields, sample)
        elif ways := ways_to(first, spec, sample, most=None):
            yield [way.hit.node for way in ways]


def _holders(row: Mapping[str, Any], specs: Sequence[FieldSpec], sample: Sample) -> list[Node]:
    """The elements that hold all of a row's values and have no child that does, the smallest first."""
    shown = list(_value_nodes(row, specs, sample))
    holding = Counter(above for nodes in shown for above in with_ancestors(nodes))
    full = [node for node, count in holding.items() if count == len(shown)]
    parents = {node.getparent() for node in full}
    return sorted((node for node in full if node not in parents), key=lambda node: sum(1 for _ in node.iter()))


def _raised(holder: Node, holders: list[Node], limits: Sequence[Node]) -> Node:
    """The nearest ancestor that is one of several alike, without taking in another row."""
    taken = {above for other in holders if other is not holder for above in other.iterancestors()}
    node = holder
    while (parent := node.getparent()) is not None and parent not in taken and parent not in limits:
        if _has_twin(node) and (len(node) or not taken):
            return node
        node = parent
    return node if taken or _has_twin(node) else holder


def _has_twin(node: Node) -> bool:
    build = [child.tag for child in node]
    siblings = (*node.itersiblings(str(node.tag)), *node.itersiblings(str(node.tag), preceding=True))
    return any(
        other.get("class") == node.get("class") and [child.tag for child in other] == build for other in siblings
    )

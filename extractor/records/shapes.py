"""Telling whether elements were made by one template."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from extractor.dom.document import Node
from extractor.dom.tree import lineage

Shape = frozenset[str]
Run = list[Node]
"""One record's part of the page: an element, or several siblings."""

SHAPE_NODES = 80
ALIKE = 0.55
MAX_KINDS = 12
COUSIN_LEVELS = 7
MAX_COLUMNS = 6


@lru_cache(maxsize=8192)
def _stems(classes: str) -> tuple[str, ...]:
    return tuple(re.sub(r"\d+", "", name) for name in classes.split()[:12])


def stems_of(node: Node) -> tuple[str, ...]:
    """An element's class names without their digits, which often count or identify."""
    return _stems(node.get("class", ""))


@lru_cache(maxsize=8192)
def _kind(tag: str, classes: str) -> str:
    return ".".join((tag, *_stems(classes)[:1]))


def kind_of(node: Node) -> str:
    return _kind(str(node.tag), node.get("class", ""))


def shape_of(nodes: Sequence[Node]) -> Shape:
    """The kinds of element that a record is made of."""
    parts = [inner for node in nodes for inner in islice(node.iter("*"), SHAPE_NODES)]
    return frozenset([_kind(str(part.tag), part.get("class", "")) for part in parts])


def have_one_skeleton(one: Node, other: Node) -> bool:
    """Whether two elements have the same tags in the same order, for pages whose class names differ by card."""
    mine, theirs = ([inner.tag for inner in islice(node.iter("*"), SHAPE_NODES)] for node in (one, other))
    return mine == theirs and len(mine) > 3 and "a" in mine


def likeness(one: Shape, other: Shape) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def core_of(runs: Sequence[Run]) -> Shape:
    """The kinds of element that most of the records have."""
    sample = runs[:: max(1, len(runs) // 12)]
    counts = Counter(kind for run in sample for kind in shape_of(run))
    return frozenset(kind for kind, count in counts.items() if count * 2 > len(sample))


def clusters_of(nodes: Sequence[Node]) -> list[list[Node]]:
    """Siblings sorted by template, leaving out those that are like no other."""
    clusters: list[tuple[Shape, list[Node]]] = []
    tags = Counter(node.tag for node in nodes)
    for node in (node for node in nodes if tags[node.tag] > 1):
        shape = shape_of([node])
        for model, members in clusters:
            if members[0].tag == node.tag and (likeness(model, shape) >= ALIKE or have_one_skeleton(members[0], node)):
                members.append(node)
                break
        else:
            clusters = clusters if len(clusters) < MAX_KINDS else sorted(clusters, key=lambda c: -len(c[1]))[:-1]
            clusters.append((shape, [node]))
    return [members for _, members in clusters if len(members) > 1]


def parents_like(parent: Node) -> list[Node]:
    """`parent` and the elements that may hold more of its records, in page order."""
    return max(_cousins_of(parent), _columns_beside(parent), _nested_batches(parent), key=len)


def _cousins_of(parent: Node) -> list[Node]:
    """`parent` and the elements in the same place in neighbouring rows or sections."""
    route = lineage(parent, COUSIN_LEVELS + 1)
    level = [route.pop()]
    for step in reversed(route):
        level = [child for node in level for child in node if child is step or _same_part(child, step)]
    return level


def _nested_batches(parent: Node) -> list[Node]:
    """`parent` and its likes, where each batch of a list ends in a frame that holds the next batch."""
    frame = parent.getparent()
    while frame is not None and _is_lazy_frame(frame) and (outer := frame.getparent()) is not None:
        if not any(_same_part(child, parent) for child in islice(frame.itersiblings(preceding=True), 3)):
            break
        frame = outer
    found: list[Node] = []
    while frame is not None and (inner := [child for child in frame[-3:] if _is_lazy_frame(child)] or found):
        found += (child for child in frame if _same_part(child, parent) and not _is_lazy_frame(child))
        frame = None if inner is found else inner[-1]
    return found if parent in found else []


def _is_lazy_frame(node: Node) -> bool:
    return node.tag in ("turbo-frame", "include-fragment") or node.get("hx-get", node.get("data-hx-get")) is not None


def _columns_beside(parent: Node) -> list[Node]:
    """`parent` and its siblings, if they are all lists of about one length, as the columns of a layout are."""
    above = parent.getparent()
    columns = [] if above is None else list(islice(above, MAX_COLUMNS + 1))
    if not 1 < len(columns) <= MAX_COLUMNS or len(parent) < 2:
        return []
    kind = kind_of(parent[0])
    even = all(abs(len(column) - len(parent)) <= 1 + len(parent) // 6 for column in columns)
    return columns if even and all(kind_of(child) == kind for column in columns for child in column) else []


def _same_part(one: Node, other: Node) -> bool:
    if one.tag != other.tag:
        return False
    if one.tag == "section":  # their classes often only set a colour
        return True
    mine, theirs = set(stems_of(one)), set(stems_of(other))
    return mine == theirs or 2 * len(mine & theirs) >= max(len(mine), len(theirs))


def unclosed_card(first: Node) -> list[Node]:
    """The card before `first`, if it lacks its end tag and so holds the later ones; else nothing."""
    parent = first.getparent()
    return [parent] if parent is not None and stems_of(first) and kind_of(parent) == kind_of(first) else []

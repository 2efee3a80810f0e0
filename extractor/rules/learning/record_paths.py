"""Learning the path to the records of a listing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from extractor.dom.document import Document, Node
from extractor.dom.tree import lineage
from extractor.records import find_record_groups
from extractor.rules.html.places import classes_of, step_of
from extractor.rules.layout import find_records, outline, parents_of, strangers
from extractor.rules.learning.anchors import position_of, stable_classes, tag_of

Cards = list[list[Node]]
Pages = Sequence[tuple[Document, Cards]]

_MAX_BRANCHES = 4
_MAX_INNER = 8


def learn_record_path(pages: Pages) -> tuple[str, int] | None:
    """A path and span that find just these records on each page; failing that, these and blocks unlike them."""
    span = max(len(nodes) for _, cards in pages for nodes in cards)
    tolerable = None
    for path in dict.fromkeys(_candidates([nodes for _, cards in pages for nodes in cards])):
        extras = [_extras(path, span, document, cards) for document, cards in pages]
        if not any(extra is None or extra for extra in extras):
            return path, span
        if tolerable is None and all(_are_unlike(extra, *page) for extra, page in zip(extras, pages, strict=True)):
            tolerable = path, span
    return tolerable


def all_like(samples: Cards, document: Document) -> Cards:
    """The records of the list that a few samples come from."""
    firsts = {nodes[0] for nodes in samples}
    span = max(map(len, samples))
    by_path = (find_records(path, span, document) for path in _candidates(samples))
    groups = chain(find_record_groups(document), by_path)
    group = next((group for group in groups if firsts <= {nodes[0] for nodes in group}), samples)
    if span > 1:
        return group
    # A class that the samples share by chance must not shut out their siblings.
    build = {step_of(node) for first in firsts for node in first.iterdescendants()}
    kin = [node for node in strangers(group, document) if _is_built_of(node, build)]
    return group + [[node] for node in kin]


def _is_built_of(node: Node, build: set[str]) -> bool:
    steps = set(map(step_of, node.iterdescendants()))
    return len(steps & build) > 0.6 * len(steps | build)


def _extras(path: str, span: int, document: Document, cards: Cards) -> Cards | None:
    """What the path finds beyond the cards; None if it misses one."""
    found = find_records(path, span, document)
    wanted = {nodes[0] for nodes in cards}
    extras = [nodes for nodes in found if nodes[0] not in wanted]
    return extras if len(found) - len(extras) == len(wanted) else None


def _are_unlike(extras: Cards | None, document: Document, cards: Cards) -> bool:
    if extras is None or not set(parents_of(extras)) <= set(parents_of(cards)):
        return False
    if not {node for nodes in cards for node in nodes}.isdisjoint(nodes[0] for nodes in extras):
        return False  # the path would cut the records short
    return {outline(nodes, document) for nodes in extras}.isdisjoint(outline(nodes, document) for nodes in cards)


def _candidates(cards: Cards) -> Iterator[str]:
    branches: dict[tuple[str, ...], Cards] = {}
    for nodes in cards:
        branches.setdefault(tuple(map(tag_of, lineage(nodes[0]))), []).append(nodes)
    if len(branches) == 1:
        yield from _branch_paths(cards)
    elif len(branches) <= _MAX_BRANCHES:
        options = [list(_branch_paths(branch)) for branch in branches.values()]
        for rank in range(max(map(len, options))):
            yield " | ".join(paths[min(rank, len(paths) - 1)] for paths in options)
    for step in _item_steps([nodes[0] for nodes in cards]):
        if "has-class" in step:
            yield f"//{step}"


def _branch_paths(cards: Cards) -> Iterator[str]:
    """Paths from the top of the page, with as few classes and positions on the way as may do."""
    levels = [list(dict.fromkeys(level)) for level in zip(*map(lineage, parents_of(cards)), strict=True)][::-1]
    if not levels:
        return
    tags = [tag_of(level[0]) for level in levels]
    named = [tag if tag in ("html", "body") else _named(level) for tag, level in zip(tags, levels, strict=True)]
    chains = [[*tags[:-1], named[-1]], named]
    for index in reversed(range(2, len(levels))):
        if len(positions := set(map(position_of, levels[index]))) == 1:
            chains.append([*named[:index], f"{tags[index]}[{positions.pop()}]", *named[index + 1 :]])
    steps = list(_item_steps([nodes[0] for nodes in cards]))
    for way in chains:
        yield from (f"/{'/'.join(way)}/{step}" for step in steps)


def _common_classes(nodes: Sequence[Node]) -> list[str]:
    shared = set.intersection(*(set(classes_of(node)) for node in nodes))
    return [name for name in stable_classes(nodes[0]) if name in shared]


def _named(nodes: Sequence[Node]) -> str:
    tag, name = tag_of(nodes[0]), nodes[0].get("id", "")
    if name.replace("-", "").replace("_", "").isalpha() and all(node.get("id") == name for node in nodes):
        return f"{tag}[@id='{name}']"
    return tag + "".join(f"[has-class('{name}')]" for name in _common_classes(nodes)[:1])


def _item_steps(firsts: Sequence[Node]) -> Iterator[str]:
    tag = tag_of(firsts[0]) if len({node.tag for node in firsts}) == 1 else "*"
    classes = [f"[has-class('{name}')]" for name in _common_classes(firsts)[:3]]
    yield from (tag + test for test in classes)
    yield tag
    children = set.intersection(*({tag_of(child) for child in node} for node in firsts))
    yield from (f"{tag}{''.join(classes[:1])}[{child}]" for child in sorted(children)[:3])
    for inner in (".//a", ".//img"):
        if all(node.find(inner) is not None for node in firsts):
            yield f"{tag}{''.join(classes[:1])}[{inner}]"
    if not any(map(classes_of, firsts)):
        yield f"{tag}[not(@class)]"
    yield from (f"{tag}[.//{inner}]" for inner in _common_inner(firsts))
    # A record's first line may look like its others, and be known by the line after it.
    following = [after for node in firsts if (after := node.getnext()) is not None]
    if len(following) == len(firsts) and len(tags := set(map(tag_of, following))) == 1:
        step = f"{tag}[following-sibling::*[1][self::{tags.pop()}]"
        yield from (f"{step}{test}]" for test in ("", "[.//a]"))
    if tag == "tr":
        yield from (f"tr[position() mod 2 = {rest}]" for rest in (1, 0))


def _common_inner(firsts: Sequence[Node]) -> list[str]:
    """Steps to elements that all of them hold."""
    steps = ({_named([inner]) for inner in islice(node.iterdescendants("*"), _MAX_INNER)} for node in firsts)
    return sorted(set.intersection(*steps))[:_MAX_INNER]

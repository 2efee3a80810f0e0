"""The texts of one page or record, each under the keys by which its like is found in the others."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Any

from extractor.dom.document import Document, Node
from extractor.dom.lines import Line, value_lines
from extractor.dom.pairs import MAX_LABEL, Pair, pairs_in
from extractor.dom.tables import Known, Tables
from extractor.dom.text import Outline, Piece, fold, join, outline_of, pieces_of, text_of
from extractor.dom.tree import common_ancestor, lineage, with_ancestors
from extractor.extractors.page import read
from extractor.extractors.result import Reading
from extractor.rules.patterns import wording
from extractor.schemas import Product
from extractor.slots.kinds import PROSE_LENGTH, kinds_of
from extractor.slots.lists import lists_in
from extractor.slots.values import LABEL_FILLER, Key, Value
from extractor.slots.words import tokens
from extractor.values.money import Price, choose_prices, find_prices

MAX_LINES = 700
MAX_REPEATS = 8
"""Further texts at one path are the members of a list, not facts of their own."""
_MANY_REPEATS = 40
_MAX_BLOCK_PIECES = 200
_MAX_CONTINUATION = 4
_ORIGIN = re.compile(r"^(?:https?:)?//[^/]*")
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Shared:
    """What belongs to the template, since several items have it."""

    texts: set[str]
    names: set[str]
    labels: set[str]


@dataclass(eq=False)
class Item:
    """A whole page, or one record of a list. `known` tells a label that has no colon or heading cell."""

    document: Document
    nodes: list[Node]
    known: Known | None = None
    tables: Tables = field(default_factory=Tables)
    _last: tuple[Shared, dict[Key, Value]] | None = None

    @property
    def is_page(self) -> bool:
        return self.nodes[0] is self.document.root

    @cached_property
    def outline(self) -> Outline:
        return outline_of(self.document)

    @cached_property
    def title(self) -> str:
        return fold(self.document.root.findtext("head/title") or "") if self.is_page else ""

    @cached_property
    def lines(self) -> list[Line]:
        """Without large menus, which the outline does not enter."""
        spans = self.outline.spans
        return [line for line in value_lines(self.nodes, self.document) if line.nodes[0] in spans][:MAX_LINES]

    @cached_property
    def product(self) -> Mapping[str, Any]:
        """What the built-in product extractor makes of it, which knows prices better than any label does."""
        if self.is_page:
            reading = self.document.memo(as_products)
            return reading.records[0].values if reading.kind == "detail" and reading.records else {}
        price = self._card_price
        return self.document.memo(_cards).get(self.nodes[0]) or ({"price": price.amount} if price else {})

    @cached_property
    def _card_price(self) -> Price | None:
        return None if self.is_page else choose_prices(find_prices(self.nodes, self.document))[0]

    @cached_property
    def names(self) -> set[str]:
        """The classes and ids around its texts."""
        around = with_ancestors(line.nodes[0] for line in self.lines).keys() - with_ancestors(self.nodes).keys()
        return {name for node in around for name in _names_of(node)}

    @cached_property
    def labelled(self) -> dict[Key, Value]:
        """The values that have a label. Those in closed tabs count too."""
        every_piece = self.outline.pieces if self.is_page else pieces_of(self.nodes, self.document)
        pieces, hidden = ([piece for piece in every_piece if piece.hidden == flag] for flag in (False, True))
        every = pairs_in(pieces)
        taken = {pair.position for pair in every}
        every += [pair for pair in pairs_in(pieces, self.known) if pair.position not in taken] if self.known else []
        values = [self._of_pair(pair, pieces) for pair in every if pair.form != "column" or self.is_page]
        values += [self._of_pair(pair, hidden) for pair in pairs_in(hidden)]
        if not self.is_page:
            cells = [pair for node in self.nodes for pair in self.tables.cells_of(node)]
            values += [self._of_element(cell, label=heading) for heading, cell in cells if heading]
        if in_columns := list(self._side_by_side()):
            values = [value for value in values if value.label not in {one.label for one in in_columns}] + in_columns
        values += [part for value in values for part in _by_slashes(value)]
        found: dict[Key, Value] = {}
        seen = Counter[object]()
        for value in values:
            if value.text and (label := tuple(word.removesuffix("s") for word in tokens(value.label or value.hint))):
                seen[label] += 1
                if seen[label] <= MAX_REPEATS:
                    found["label", label, seen[label]] = value
        return found

    def values(self, shared: Shared) -> dict[Key, Value]:
        """All its values, under each of their keys."""
        if self._last is None or self._last[0] != shared:
            self._last = shared, self._values(shared)
        return self._last[1]

    def _values(self, shared: Shared) -> dict[Key, Value]:
        paths = _Paths(self.nodes, shared.names)
        found = dict(self.labelled)
        seen = Counter[Key]()

        def add(key: Key, value: Value) -> None:
            seen[key] += 1
            if value.text and seen[key] <= MAX_REPEATS:
                found[*key, seen[key]] = value

        lines = self._line_values(shared, paths)
        inline: list[Value] = []
        for line, value in lines:
            if value.repeats > _MANY_REPEATS and not value.hint:
                continue
            loose, exact = paths.of(line.node)
            add(("path", exact), value)
            if line.text not in shared.texts:
                add(("look", loose, kinds_of(line.text)), value)
            if value.repeats == 1 and (name := paths.name(line.node)):
                add(("class", line.node.tag, name), value)
            if line.linked and (folder := _link_folder(line)):
                add(("linked", paths.loose(line.block), folder), value)
            inline += self._inline(line, value)
            if value.hint:
                add(("after", value.hint), value)
            if len(line.text) <= 2 * MAX_LABEL and (shape := wording(line.text)) != line.text and tokens(shape):
                add(("wording", shape), value)
        for path, value in paths.with_repeats(inline):
            add(("inline", path), value)
        for path, value in paths.with_repeats(list(self._blocks(lines))):
            add(("block", value.hint or path), value)
        for path, value in lists_in(self.lines, self.document, paths.loose):
            add(("list", value.hint or path), value)
        for key, value in self.labelled.items():
            if longer := self._continued(value):
                found[*key, "continued"] = longer
        for value in self._links(lines):
            add(("link", value.hint), value)
        # The price to pay stands in another element when it is reduced.
        if price := self._card_price:
            found["price",] = Value(price.raw, price.node, self._position(price.node))
        if self.title and (node := self.document.root.find("head/title")) is not None:
            found["title",] = Value(self.title, node, 0, is_hidden=True)
        return found

    def _side_by_side(self) -> Iterator[Value]:
        """A column of labels, and next to it a column of as many values."""
        for _, run in groupby(enumerate(self.lines), lambda pair: pair[1].is_label and pair[1].node.getparent()):
            labels = [pair for pair in run if pair[1].is_label]
            if len(labels) < 2:
                continue
            start = labels[-1][0] + 1
            values = self.lines[start : start + len(labels)]
            holder = common_ancestor(values[0].node, values[-1].node) if len(values) == len(labels) else None
            if holder is not None and text_of(holder, self.document) == " ".join(line.text for line in values):
                for (_, label), line in zip(labels, values, strict=True):
                    yield Value(line.text, line.node, self._position(line.node), label.text.strip(LABEL_FILLER))

    def _position(self, node: Node) -> int:
        return self.outline.span(node).start

    def _of_pair(self, pair: Pair, pieces: list[Piece]) -> Value:
        label = pair.label.strip(LABEL_FILLER)
        if pair.form == "cells":
            value = self._of_element(pair.node)
        else:
            value = Value(pair.value, pair.node, self._position(pair.label_node))
        is_struck = any(piece.struck for piece in self.outline.within(pair.node)[:1])
        value = replace(value, text=pair.value, is_hidden=pieces[pair.position].hidden, is_struck=is_struck)
        return replace(value, hint=label) if pair.form == "bare" else replace(value, label=label)

    def _of_element(self, node: Node, label: str = "") -> Value:
        return Value(text_of(node, self.document), node, self._position(node), label, members=_members(node))

    def _line_values(self, shared: Shared, paths: _Paths) -> list[tuple[Line, Value]]:
        repeats = Counter(paths.loose(line.node) for line in self.lines)
        texts: defaultdict[Node, list[str]] = defaultdict(list)
        for value in self.labelled.values():
            if value.label in shared.labels:
                texts[value.node].append(value.text)
        found = []
        label: Line | None = None
        is_alone = self.is_page and not shared.texts
        for line in self.lines:
            holders = (*line.nodes[:3], *lineage(line.node, 4))
            covered = any(text in line.text or line.text in text for node in holders for text in texts.get(node, ()))
            value = Value(
                line.text.strip(" |•·,"),
                line.node,
                self._position(line.nodes[0]),
                hint=label.text.strip(LABEL_FILLER) if label and _are_neighbours(label, line) else "",
                is_struck=line.pieces[0].struck,
                is_labelled_elsewhere=covered,
                repeats=repeats[paths.loose(line.node)],
            )
            is_label = line.is_label or line.text in shared.texts or (is_alone and _is_subheading(line))
            label = line if is_label and len(line.text) <= MAX_LABEL and not line.linked else None
            if not line.is_label and value.text:
                found.append((line, value))
        return found

    def _inline(self, line: Line, value: Value) -> Iterator[Value]:
        """Links and other elements inside a short line, each with the words before it; a heading without its badge."""
        if not 1 < len(line.pieces) <= MAX_REPEATS or len(line.text) > PROSE_LENGTH:
            return
        for before, piece in zip([None, *line.pieces], line.pieces, strict=False):
            is_inner = piece.node is not value.node and not len(piece.node)
            opens_heading = line.is_heading and before is None and _has_own_class(line.pieces[1].node, piece.node)
            if (is_inner or opens_heading) and any(map(str.isalnum, piece.text)):
                hint = before.text.strip(LABEL_FILLER) if before else value.hint
                position = self._position(piece.node)
                yield replace(value, text=piece.text, node=piece.node, position=position, hint=hint[-MAX_LABEL:])

    def _blocks(self, lines: list[tuple[Line, Value]]) -> Iterator[Value]:
        """Small elements of several lines: an address, a list, a description."""
        inside: defaultdict[Node, list[Value]] = defaultdict(list)
        for line, value in lines:
            for node in lineage(line.node, 4):
                inside[node].append(value)
        taken = set()
        for node, values in sorted(
            inside.items(), key=lambda pair: (pair[1][0].position, len(self.outline.span(pair[0])))
        ):
            span = self.outline.span(node)
            if len(values) < 2 or len(span) > _MAX_BLOCK_PIECES or span in taken or node in self.nodes:
                continue
            taken.add(span)
            if 2 * sum(value.is_labelled_elsewhere for value in values) < len(values):
                text = join([piece for piece in self.outline.within(node) if not piece.hidden])
                hint = values[0].hint if text.startswith(values[0].text) else ""
                members = _members(node) or tuple(value.text for value in values)
                yield Value(text, node, span.start, hint=hint, members=members)

    def _continued(self, value: Value) -> Value | None:
        """A labelled value with the lines that follow it in its block, as in an address with line breaks."""
        index = self._line_index.get((value.node, value.text))
        if index is None or not value.label:
            return None
        first, members = self.lines[index], [value.text]
        for line in self.lines[index + 1 : index + 1 + _MAX_CONTINUATION]:
            if line.block is not first.block or line.is_label or ":" in line.text:
                break
            members.append(line.text)
        return replace(value, text=" ".join(members), node=first.block, members=tuple(members)) if members[1:] else None

    @cached_property
    def _line_index(self) -> dict[tuple[Node, str], int]:
        return {(line.nodes[-1], line.text.rpartition(": ")[2]): index for index, line in enumerate(self.lines)}

    def _links(self, lines: list[tuple[Line, Value]]) -> Iterator[Value]:
        """Links that only their words name, such as "Visit website" or "Apply"."""
        for line, value in lines:
            anchor = next((node for node in lineage(line.nodes[-1], 3) if node.tag == "a"), None)
            if anchor is None or len(line.text) > MAX_LABEL:
                continue
            if url := self.document.resolve(anchor.get("href")):
                yield Value(url, anchor, value.position, hint=line.text)


def as_products(document: Document) -> Reading:
    return read(document, Product)


def _cards(document: Document) -> dict[Node, Mapping[str, Any]]:
    return {record.nodes[0]: record.values for record in document.memo(as_products).records if record.nodes}


def _by_slashes(value: Value) -> list[Value]:
    """ "Height/Weight: 6-5/205" is two facts."""
    if "/" not in value.label or "(" in value.label:
        return []
    labels, texts = value.label.split("/"), re.split("/" if "/" in value.text else ", ", value.text)
    pairs = zip(labels, texts, strict=True) if len(labels) == len(texts) else ()
    return [replace(value, label=label.strip(), text=text.strip()) for label, text in pairs]


def _link_folder(line: Line) -> str:
    """Where its first link leads: "genre/2" for /genre/drama. One link or several, the line is the same fact."""
    href = next((node.get("href", "") for node in lineage(line.nodes[0], 3) if node.tag == "a"), "")
    steps = _DIGITS.sub("", _ORIGIN.sub("", href)).partition("?")[0].strip("/").split("/")
    return f"{steps[0]}/{len(steps)}" if steps[1:] else ""


def _has_own_class(node: Node, parent: Node) -> bool:
    return node.getparent() is parent and bool(node.get("class") or node.tag == "small")


def _is_subheading(line: Line) -> bool:
    return line.is_heading and line.block.tag != "h1"


def _members(node: Node) -> tuple[str, ...]:
    return tuple(filter(None, (text_of(one) for one in node.iter("li") if one.find(".//li") is None)))


def _are_neighbours(label: Line, line: Line) -> bool:
    return any(map(str.isalpha, label.text)) and not {*lineage(label.node, 4)}.isdisjoint(lineage(line.node, 5))


def _names_of(node: Node) -> list[str]:
    classes = [f".{name}" for name in node.get("class", "").split()[:4]]
    return [_DIGITS.sub("", name) for name in classes + [f"#{name}" for name in node.get("id", "").split()]]


class _Paths:
    """For each element two paths from the item's root: by tags and classes, and also by the places of unnamed ones."""

    def __init__(self, roots: list[Node], names: Collection[str]) -> None:
        self._names = names
        self._known = {root: (hash(root.tag), index) for index, root in enumerate(roots)}
        self._places: dict[Node, int] = {}

    def of(self, node: Node) -> tuple[int, int]:
        below, step = [], node
        while step not in self._known and (parent := step.getparent()) is not None:
            below.append(step)
            step = parent
        loose, exact = self._known.get(step, (0, 0))
        for step in reversed(below):
            name = self.name(step)
            place = 0 if name else self._place(step)
            self._known[step] = loose, exact = hash((loose, step.tag, name)), hash((exact, step.tag, name, place))
        return loose, exact

    def loose(self, node: Node) -> int:
        return self.of(node)[0]

    def with_repeats(self, values: list[Value]) -> list[tuple[int, Value]]:
        """Each value with its loose path, and with the count of those that share it."""
        repeats = Counter(paths := [self.loose(value.node) for value in values])
        return [(path, replace(value, repeats=repeats[path])) for path, value in zip(paths, values, strict=True)]

    def name(self, node: Node) -> str:
        """Its first class, or its id, that belongs to the template."""
        return next((name for name in _names_of(node) if name in self._names), "") if node.tag != "body" else ""

    def _place(self, node: Node) -> int:
        if node not in self._places and (parent := node.getparent()) is not None:
            seen = Counter[object]()
            for child in parent:
                seen[child.tag, child.get("class")] += 1
                self._places[child] = seen[child.tag, child.get("class")]
        return self._places[node]

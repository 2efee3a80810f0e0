"""Reading the records of a listing quickly.

Records with the same tags, classes and attribute names have the same *shape*. The first record of a shape is read by
its paths and checked in full, which leaves a plan: the numbers of the text nodes that hold each field. Later records
of that shape take one walk, a few look-ups, and the checks that depend on their text.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter, methodcaller
from typing import Any

from extractor.dom.document import Document, Node
from extractor.dom.text import Piece, fold, hides, walk
from extractor.extractors.result import Evidence, Record
from extractor.rules.conversions import READERS, run
from extractor.rules.format import Source
from extractor.rules.html.checking import Checker
from extractor.rules.html.finding import SEAM, Found, Hit, elements_at, joined, read_field, select
from extractor.rules.html.paths import compared_attributes, is_structural
from extractor.rules.html.places import Places
from extractor.rules.ruleset import RuleSet
from extractor.schemas import FieldSpec
from extractor.values.conversions import NUMERIC, fit

Texts = list[str | None]
Getter = Callable[[list[Node], Texts], str | None]

_MAX_PLANS = 2000
_MAX_HARMLESS = 200
_MAX_REMEMBERED = 4000
# What differs from card to card and means nothing to a path: "post-1017", "url(...)", "width: 80%".
_SERIAL_NUMBER = re.compile(r"""[-_(:](?:\d{3,}|(?<=url\()[^()]*| ?[1-9][\d.]*%)""")
_NO_DIGITS = str.maketrans("123456789", "000000000")
_TAG, _TEXT, _TAIL = attrgetter("tag"), attrgetter("text"), attrgetter("tail")
_KEYS, _CLASS, _STYLE = methodcaller("keys"), methodcaller("get", "class"), methodcaller("get", "style")
_PAGE_DEPENDENT = ("currency", "url", "link")


@dataclass(slots=True)
class _Shortcut:
    """Where records of one shape hold a field. Without a getter the field is read by its paths."""

    spec: FieldSpec
    source: Source | None = None
    get: Getter | None = None
    element: int | None = None
    """The number of the element to hand to a built-in reader."""


@dataclass(slots=True)
class _Plan:
    shortcuts: list[_Shortcut] = field(default_factory=list)
    watched: list[tuple[int, str, set[str]]] = field(default_factory=list)
    """Text nodes that no shortcut reads: the number, the place, and texts already found harmless there."""
    new_places: list[str] = field(default_factory=list)
    hidden: bool = False


class CardReader:
    """Reads and checks records by one rule set. It keeps its plans from page to page."""

    def __init__(self, rules: RuleSet, specs: Sequence[FieldSpec]) -> None:
        self._rules = rules
        self._specs = [spec for spec in specs if spec.name in rules.fields]
        self.checker = Checker(rules.checks, specs) if rules.checks else None
        paths = [source.path for sources in rules.fields.values() for source in sources]
        self._compared = sorted({name for path in paths for name in compared_attributes(path)})
        self._plans: dict[object, _Plan] = {}
        self._harmless: dict[str, set[str]] = {}
        self._values: dict[tuple[int, str], dict[str, Any]] = {}

    def page(self, document: Document) -> PageReader:
        # The page's style sheets decide what is hidden or struck, so a plan holds only under the same ones.
        styles = hash(tuple(style.text for style in document.root.iter("style")))
        return PageReader(self, document, styles)

    def shape(self, elements: list[Node], texts: Texts) -> object:
        """All that the structural paths and the page's styles can tell records apart by."""
        names = " ".join(map(",".join, map(_KEYS, elements)))
        marks = str(list(map(_CLASS, elements))) + (str(list(map(_STYLE, elements))) if "style" in names else "")
        return (
            names,
            _SERIAL_NUMBER.sub("#", marks),
            tuple(map(_TAG, elements)),
            tuple(map(len, elements)),
            tuple([text and text.isspace() for text in texts]),
            tuple([node.get(name) for name in self._compared for node in elements]) if self._compared else (),
        )

    def read_slowly(self, spec: FieldSpec, nodes: list[Node], document: Document) -> Found:
        found = read_field(self._rules.fields[spec.name], spec, nodes, document)
        if self.checker:
            self.checker.check_found(found, spec, nodes, document)
        return found

    def read_in_full(self, nodes: list[Node], document: Document) -> Record:
        """The record by its paths, with evidence."""
        record = Record({}, nodes=nodes)
        for spec in self._specs:
            found = self.read_slowly(spec, nodes, document)
            if found.value is not None:
                record.values[spec.name] = found.value
                record.evidence[spec.name] = evidence_of(found)
        return record

    def plan(self, key: object) -> _Plan | None:
        return self._plans.get(key)

    def make_plan(self, key: object, nodes: list[Node], elements: list[Node], document: Document) -> _Plan:
        if len(self._plans) >= _MAX_PLANS:
            self._plans.clear()
            self._harmless.clear()
        hidden = hides(nodes[0], document)
        plan = self._plans[key] = _Plan(hidden=True) if hidden else self._examine(nodes, elements, document)
        return plan

    def _examine(self, nodes: list[Node], elements: list[Node], document: Document) -> _Plan:
        """Check a record of a new shape in full, and note where its values stand."""
        values = self.read_in_full(nodes, document).values
        numbers = {node: number for number, node in enumerate(elements)}
        plan, used = _Plan(), set[int]()
        for spec in self._specs:
            if shortcut := self._shortcut(spec, nodes, numbers, used, document):
                plan.shortcuts.append(shortcut)
        if self.checker:
            places = Places(nodes, document)
            for place, piece in places.texts():
                number, is_new = _number(piece, numbers), place not in self.checker.checks.places
                if is_new:
                    plan.new_places.append(place)
                    self.checker.check_text(place, piece.text, values, nodes, document)
                if number not in used:
                    plan.watched.append((number, place, self._harmless.setdefault(place, set())))
            self.checker.check_attributes(list(places.attributes()), nodes)
            self.checker.check_opinions(values, nodes, document)
        return plan

    def _shortcut(
        self, spec: FieldSpec, nodes: list[Node], numbers: dict[Node, int], used: set[int], document: Document
    ) -> _Shortcut | None:
        """None if no record of this shape has the field."""
        for source in self._rules.fields[spec.name]:
            if spec.many or source.convert in ("constant", "object") or not is_structural(source.path):
                return _Shortcut(spec)
            if source.convert in READERS:
                if not (targets := elements_at(source, nodes, document)):
                    continue
                return _Shortcut(spec) if source.path == "." else _Shortcut(spec, source, element=numbers[targets[0]])
            hits = select(source, spec, nodes, document, keep_empty=True)
            if len(hits) > 1 and (source.pattern or not self.checker or self.checker.of(spec.name).single):
                return _Shortcut(spec)
            if hits:
                return _Shortcut(spec, source, _getter(hits[0], source, spec, numbers, used, document))
        return None

    def remembered(self, source: Source, language: str) -> dict[str, Any]:
        """The values that texts gave under this source before."""
        values = self._values.setdefault((id(source), language), {})
        if len(values) > _MAX_REMEMBERED:
            values.clear()
        return values


class PageReader:
    """A CardReader at work on one page."""

    def __init__(self, reader: CardReader, document: Document, styles: int) -> None:
        self._reader = reader
        self._document = document
        self._styles = styles
        self._memos: dict[int, dict[str, Any]] = {}
        self.new_places: list[str] = []
        """Places that no example had, once for each record that has text there."""

    def read(self, nodes: list[Node]) -> Record | None:
        """One record's values; None if it is hidden. Raises Drift."""
        elements = list(nodes[0].iter()) if len(nodes) == 1 else [inner for node in nodes for inner in node.iter()]
        texts = [*map(_TEXT, elements), *map(_TAIL, elements)]
        key = (self._styles, self._reader.shape(elements, texts))
        plan = self._reader.plan(key) or self._reader.make_plan(key, nodes, elements, self._document)
        if plan.hidden:
            return None
        values = {}
        for shortcut in plan.shortcuts:
            value = None
            if shortcut.get is not None and (raw := shortcut.get(elements, texts)):
                value = self._convert(raw, shortcut)
            elif shortcut.element is not None and shortcut.source is not None:
                read = READERS[shortcut.source.convert]
                value = fit(read([elements[shortcut.element]], self._document), shortcut.spec)
            if not value:
                value = self._reader.read_slowly(shortcut.spec, nodes, self._document).value
            if value is not None:
                values[shortcut.spec.name] = value
        for number, place, harmless in plan.watched:
            if (text := texts[number]) not in harmless:
                self._check_text(place, text or "", harmless, values, nodes)
        self.new_places += plan.new_places
        return Record(values, nodes=nodes)

    def _convert(self, raw: str, shortcut: _Shortcut) -> Any:
        """The value of a text that is in no way remarkable; else None."""
        source, spec, checker = shortcut.source, shortcut.spec, self._reader.checker
        assert source is not None
        if (memo := self._memos.get(id(source))) is None:
            lasting = source.convert not in _PAGE_DEPENDENT and spec.kind != "text"
            memo = self._reader.remembered(source, self._document.language) if lasting else {}
            self._memos[id(source)] = memo
        # A currency depends on the signs alone, so all the prices of a page come to a few texts.
        key = raw.translate(_NO_DIGITS) if source.convert == "currency" else raw
        if (value := memo.get(key)) is None:
            text = joined(raw, spec.kind in NUMERIC) if SEAM in raw else fold(raw)
            if checker is None or checker.is_familiar(text, spec, source):
                value = memo[key] = run(source, text, spec, self._document)
        return value

    def _check_text(self, place: str, text: str, harmless: set[str], values: dict[str, Any], nodes: list[Node]) -> None:
        checker = self._reader.checker
        is_harmless = checker is None or checker.check_text(place, fold(text), values, nodes, self._document)
        if is_harmless and len(harmless) < _MAX_HARMLESS and len(text) < _MAX_HARMLESS:
            harmless.add(text)


def evidence_of(found: Found) -> Evidence:
    return Evidence("page", found.hit.text or None, found.hit.node) if found.hit else Evidence("page")


def _number(piece: Piece, numbers: dict[Node, int]) -> int:
    return numbers[piece.node] if piece.after is None else numbers[piece.after] + len(numbers)


def _getter(
    hit: Hit, source: Source, spec: FieldSpec, numbers: dict[Node, int], used: set[int], document: Document
) -> Getter:
    if name := hit.attribute:
        position = numbers[hit.node]
        return lambda elements, texts: elements[position].get(name)
    pieces = [hit.piece] if hit.piece else walk([hit.node], document, hidden=source.hidden).pieces
    pieces = [piece for piece in pieces if not piece.spoken] or pieces
    slots = [_number(piece, numbers) for piece in pieces]
    used.update(slots)
    if len(slots) == 1:
        only = slots[0]
        return lambda elements, texts: texts[only]
    # A piece brings its own white space along, which another record's may lack. Blank text between two is of the shape.
    has_blanks = any(text.isspace() for text in hit.node.itertext())
    gaps = (" " if piece.new_line or (piece.spaced and has_blanks) else SEAM for piece in pieces)
    layout = "".join(f"{gap}{{{slot}}}" for gap, slot in zip(gaps, slots, strict=True))
    return lambda elements, texts: layout.format(*texts)

"""Reading the records of a listing quickly.

Records with the same tags, classes and attribute names have the same *shape*. The first record of a shape is read by
its paths and checked in full, which leaves a plan: the numbers of the text nodes that hold each field. Later records
of that shape take one walk, a few look-ups, and the checks that depend on their text.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter, methodcaller
from typing import Any, NamedTuple

from extractor.dom.document import Document, Node
from extractor.dom.text import Piece, fold, hides, walk
from extractor.extractors.result import Record
from extractor.rules.conversions import READERS, run
from extractor.rules.format import Source
from extractor.rules.html.checking import Checker
from extractor.rules.html.finding import SEAM, Found, Hit, elements_at, joined, read_field, record_of, select
from extractor.rules.html.paths import compared_attributes, is_structural
from extractor.rules.html.places import Places
from extractor.rules.ruleset import RuleSet
from extractor.schemas import FieldSpec
from extractor.values.conversions import NUMERIC, fit

Texts = list[str | None]
Getter = Callable[[list[Node], Texts], str | None]
Memos = dict[int, dict[str, Any]]
"""For each source, by its `id`, the values that texts gave before."""

_MAX_PLANS = 2000
_MAX_HARMLESS = 200
_MAX_REMEMBERED = 4000
# What differs from card to card and means nothing to a path: "post-1017", "url(...)", "width: 80%".
_SERIAL_NUMBER = re.compile(r"""[-_(:](?:\d{3,}|(?<=url\()[^()]*| ?[1-9][\d.]*%)""")
_NO_DIGITS = str.maketrans("123456789", "000000000")
_TAG, _TEXT, _TAIL = attrgetter("tag"), attrgetter("text"), attrgetter("tail")
_KEYS, _CLASS, _STYLE = methodcaller("keys"), methodcaller("get", "class"), methodcaller("get", "style")
_PAGE_DEPENDENT = ("currency", "url", "link")


class _Shortcut(NamedTuple):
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
    """Places with text that no example had."""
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

    def read(self, cards: Sequence[list[Node]], document: Document) -> Iterator[tuple[Record, list[str]]]:
        """Each card that is not hidden, with the places of its texts that no example had. Raises Drift."""
        # The page's style sheets decide what is hidden or struck, so a plan holds only under the same ones.
        styles = hash(tuple(style.text for style in document.root.iter("style")))
        memos = self._memos(document.language)
        for nodes in cards:
            elements = list(nodes[0].iter()) if len(nodes) == 1 else [one for node in nodes for one in node.iter()]
            texts = [*map(_TEXT, elements), *map(_TAIL, elements)]
            key = (styles, self._shape(elements, texts))
            if (plan := self._plans.get(key)) is None:
                if len(self._plans) >= _MAX_PLANS:
                    self._plans.clear()
                    self._harmless.clear()
                plan = self._plans[key] = self._plan(nodes, elements, document)
            if not plan.hidden:
                values = self._values_by_plan(plan, nodes, elements, texts, memos, document)
                self._check_texts(plan, texts, values, nodes, document)
                yield Record(values, nodes=nodes), plan.new_places

    def read_in_full(self, nodes: list[Node], document: Document) -> Record:
        """The record by its paths, with evidence."""
        return record_of({spec.name: self._by_paths(spec, nodes, document) for spec in self._specs}, nodes)

    def _shape(self, elements: list[Node], texts: Texts) -> object:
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

    def _by_paths(self, spec: FieldSpec, nodes: list[Node], document: Document) -> Found:
        found = read_field(self._rules.fields[spec.name], spec, nodes, document)
        if self.checker:
            self.checker.check_found(found, spec, nodes, document)
        return found

    def _plan(self, nodes: list[Node], elements: list[Node], document: Document) -> _Plan:
        """Check a record of a new shape in full, and note where its values stand."""
        if hides(nodes[0], document):
            return _Plan(hidden=True)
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

    def _memos(self, language: str) -> Memos:
        """Those for one page. Texts and links hardly recur, and a currency may depend on the page."""
        memos: Memos = {}
        for spec in self._specs:
            for source in self._rules.fields[spec.name]:
                lasts = source.convert not in _PAGE_DEPENDENT and spec.kind != "text"
                memo = memos[id(source)] = self._values.setdefault((id(source), language), {}) if lasts else {}
                if len(memo) > _MAX_REMEMBERED:
                    memo.clear()
        return memos

    def _values_by_plan(
        self, plan: _Plan, nodes: list[Node], elements: list[Node], texts: Texts, memos: Memos, document: Document
    ) -> dict[str, Any]:
        values = {}
        for spec, source, get, element in plan.shortcuts:
            value = None
            if source and get and (raw := get(elements, texts)):
                value = self._convert(raw, spec, source, memos[id(source)], document)
            elif source and element is not None:
                value = fit(READERS[source.convert]([elements[element]], document), spec)
            if (value := value or self._by_paths(spec, nodes, document).value) is not None:
                values[spec.name] = value
        return values

    def _convert(self, raw: str, spec: FieldSpec, source: Source, memo: dict[str, Any], document: Document) -> Any:
        """The value of a text that is in no way remarkable; else None."""
        # A currency depends on the signs alone, so all the prices of a page come to a few texts.
        key = raw.translate(_NO_DIGITS) if source.convert == "currency" else raw
        if (value := memo.get(key)) is None:
            text = joined(raw, spec.kind in NUMERIC) if SEAM in raw else fold(raw)
            if self.checker is None or self.checker.is_familiar(text, spec, source):
                value = memo[key] = run(source, text, spec, document)
        return value

    def _check_texts(
        self, plan: _Plan, texts: Texts, values: dict[str, Any], nodes: list[Node], document: Document
    ) -> None:
        for number, place, harmless in plan.watched:
            if (text := texts[number] or "") not in harmless and self.checker:
                is_harmless = self.checker.check_text(place, fold(text), values, nodes, document)
                if is_harmless and len(harmless) < _MAX_HARMLESS and len(text) < _MAX_HARMLESS:
                    harmless.add(text)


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

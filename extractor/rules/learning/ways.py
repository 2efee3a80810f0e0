"""Finding a teacher's value in its record: each text that holds it, with the conversion that gets it out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from typing import Any

from extractor.dom.document import Document
from extractor.dom.locate import locate
from extractor.dom.text import BLOCK_TAGS, fold, walk
from extractor.dom.tree import lineage, up_to
from extractor.rules.conversions import DEFAULTS, READERS, run, same
from extractor.rules.format import Source
from extractor.rules.html.finding import Hit, is_struck_out
from extractor.rules.learning.samples import SLOT, Sample
from extractor.rules.patterns import NUMBER, patterns_for, wording
from extractor.rules.signals import SHORT, has_price, stems
from extractor.schemas import FieldSpec
from extractor.values.conversions import NUMERIC, fit

_CONTEXT = 200
_MAX_HITS = 14
_MAX_STARTS = 1000
_SCALES = {"money": (0.01,), "number": (0.05, 0.5)}
_NO_VALUE_ATTRIBUTES = frozenset({"href", "src", "srcset", "id", "class", "style", "width", "height", "tabindex"})
_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True, slots=True)
class Way:
    """A text that gives the value, and a source that lacks only its path."""

    cost: float
    hit: Hit
    source: Source


def ways_to(
    value: Any, spec: FieldSpec, sample: Sample, raw: str | None = None, *, most: int | None = _MAX_HITS
) -> list[Way]:
    """The best ways to one value (one member of a list). `raw` is the string that the teacher copied."""
    raw = fold(raw) if raw else None
    found = []
    for hit in _hits(value, spec, sample.around(spec.name)):
        if spec.kind in NUMERIC and not _is_at_evidence(hit, spec, sample):
            continue
        options = [
            (cost, source)
            for cost, source in _options(hit, value, spec, raw, sample.document)
            if same(run(source, hit.text, spec, sample.document), value, loosely=True)
        ]
        if options and (ways := _placed(options, hit, value, spec, sample)):
            found.append(ways)
    found.sort(key=lambda ways: min(way.cost for way in ways))
    return [way for ways in found[:most] for way in ways]


def ways_by_reader(name: str, value: Any, spec: FieldSpec, sample: Sample, near: list[Way]) -> list[Way]:
    """Elements in which the built-in reader `name` finds the value."""
    evidence = sample.evidence.get(spec.name)
    starts = [way.hit.node for way in near[:4]] + ([evidence.node] if evidence and evidence.node is not None else [])
    if name == "image":
        nodes = [node for root in sample.nodes for node in root.iter("img", "picture")][:200] + starts
    else:
        if not starts:  # drawn, as stars are, by a teacher that names no element
            starts = [node for root in sample.nodes for node in root.iter("*") if node.get("class") and len(node) <= 10]
        nodes = [node for start in starts[:_MAX_STARTS] for node in lineage(start, 3)]
    return [
        Way(0, Hit(node, ""), Source(convert=name))
        for node in dict.fromkeys(nodes)
        if same(fit(READERS[name]([node], sample.document), spec), value)
    ][:4]


def ways_by_splitting(members: list[Any], sample: Sample) -> Iterator[Way]:
    """Texts that hold a whole list, such as "Comedy, Drama and Teen"."""
    if not all(isinstance(member, str) for member in members):
        return
    size = sum(map(len, members))
    for hit in sample.hits(size + 8 * len(members) + SHORT, shortest=size):
        spans, position = [], 0
        for member in members:
            if (start := hit.text.find(member, position)) < 0:
                break
            position = start + len(member)
            spans.append((start, position))
        else:
            gaps = [hit.text[left[1] : right[0]] for left, right in pairwise(spans)]
            if gaps and all(gap.strip() and len(gap) <= 6 for gap in gaps):
                source = Source(
                    split=sorted(set(gaps), key=lambda gap: (-len(gap), gap)), hidden=sample.hides(hit.node)
                )
                whole = spans[0][0] == 0 and position == len(hit.text)
                for pattern in [None] if whole else patterns_for(hit.text, spans[0][0], position):
                    yield Way(1 + (pattern is not None), hit, replace(source, pattern=pattern))


def _hits(value: Any, spec: FieldSpec, sample: Sample) -> Iterator[Hit]:
    """The texts worth trying, by a cheap test."""
    if spec.kind == "text":
        size = len(str(value))
        return sample.hits(size + size // 4 + _CONTEXT, shortest=max(size // 2, 1))
    if spec.kind == "url":
        return (hit for hit in sample.hits(5000) if _may_be_link(hit))
    hits = sample.hits(_CONTEXT, numeric=spec.kind in NUMERIC)
    if spec.kind in NUMERIC:
        return (hit for hit in hits if hit.attribute not in _NO_VALUE_ATTRIBUTES and NUMBER.search(hit.text))
    if isinstance(value, date):
        return (hit for hit in hits if hit.attribute not in _NO_VALUE_ATTRIBUTES and str(value.day) in hit.text)
    return (hit for hit in hits if hit.attribute not in ("id", "style", "src"))


def _is_at_evidence(hit: Hit, spec: FieldSpec, sample: Sample) -> bool:
    """A small number stands in many places by chance, so where the teacher names the element, only that counts."""
    evidence = sample.evidence.get(spec.name)
    if evidence is None or (node := evidence.node) is None or evidence.source not in ("page", SLOT):
        return True
    return node in lineage(hit.node) or (not hit.attribute and hit.node in node.iterancestors())


def _may_be_link(hit: Hit) -> bool:
    if hit.attribute is None:
        return hit.text.startswith("http")
    return hit.attribute in ("href", "src", "content") or hit.attribute.startswith("data-")


def _options(
    hit: Hit, value: Any, spec: FieldSpec, raw: str | None, document: Document
) -> Iterator[tuple[float, Source]]:
    text, usual = hit.text, Source(convert=DEFAULTS[spec.kind])
    if spec.kind == "currency":
        yield from _currency_options(hit, value)
        return
    if spec.kind == "url":
        yield 0, Source(convert="link")
        yield 0.1, usual
        return
    if spec.kind != "enum" or len(text) <= SHORT:
        yield 0, usual
    if spec.kind in NUMERIC:
        yield from _number_options(hit, value, spec, document)
    else:
        copied = str(value) if spec.kind == "text" or (spec.kind == "enum" and not raw) else raw
        for start, end in locate(copied, text, 3) if copied else ():
            yield from _patterned(usual, text, start, end, spec)
    if spec.kind in ("enum", "boolean") and raw and raw.casefold() == text.casefold():
        yield 2, replace(usual, map={text: value})


def _currency_options(hit: Hit, value: Any) -> Iterator[tuple[float, Source]]:
    if len(hit.text) <= SHORT and (has_price(hit.text) or hit.text == value):
        yield 0, Source(convert="currency")
        yield 6, Source(convert="currency", map={wording(hit.text): value})


def _number_options(hit: Hit, value: Any, spec: FieldSpec, document: Document) -> Iterator[tuple[float, Source]]:
    usual = Source(convert=DEFAULTS[spec.kind])
    plain = [usual]
    if hit.attribute:
        yield -0.1, Source(convert="decimal")
    if spec.kind == "money":
        yield 0.5, Source(convert="split_money")
    if hit.attribute or spec.name == "rating":
        plain += [Source(convert="number", scale=scale) for scale in _SCALES.get(spec.kind, ())]
        yield from ((3, source) for source in plain[1:])
    numbers = list(NUMBER.finditer(hit.text))[:8]
    # A lone number with no words around it needs no pattern.
    for number in numbers if len(numbers) > 1 or stems(hit.text) else ():
        for source in plain:
            if same(run(source, number[0], spec, document), value):
                patterned = _patterned(source, hit.text, number.start(), number.end(), spec)
                yield from ((cost + 3 * (source is not usual), option) for cost, option in patterned)


def _patterned(source: Source, text: str, start: int, end: int, spec: FieldSpec) -> Iterator[tuple[float, Source]]:
    for rank, pattern in enumerate(patterns_for(text, start, end)):
        words = len(_WORD.findall(pattern))
        # Beside a number, words change with it ("1 seat", "2 seats"), so the fewer that are fixed the better.
        fixed = 0.1 * words + 0.3 * bool(re.search(r"\{\} ?[^\W\d]", pattern)) if spec.kind in NUMERIC else 0.05 * rank
        labelled = ":" in pattern.partition("{}")[0] and words
        yield (0.8 if labelled else 1.6 if words else 2.6) + fixed, replace(source, pattern=pattern)


def _placed(options: list[tuple[float, Source]], hit: Hit, value: Any, spec: FieldSpec, sample: Sample) -> list[Way]:
    """Options with what their place costs, and marked if it is hidden or struck through."""
    hidden = not hit.attribute and sample.hides(hit.node)
    struck = spec.kind == "money" and is_struck_out(hit, sample.document)
    cost = 4.0 * hidden + 2.5 * (bool(hit.attribute) and spec.kind != "url") + min(len(hit.text), 200) / 400
    above = lineage(hit.node)
    evidence = sample.evidence.get(spec.name)
    if evidence and evidence.node is not None and hit.node is not evidence.node:
        cost += 0.2 if evidence.node in above or hit.node in evidence.node.iterancestors() else 3
    others = (proof.raw for name, proof in sample.evidence.items() if name != spec.name)
    if spec.kind in ("integer", "number") and hit.text in others and not (evidence and evidence.node is not None):
        cost += 5  # such as the year of a date, which a weak model takes for any number
    if sample.focus and not any(node in above for node in sample.focus):
        cost += 3
    if spec.kind == "text" and str(value) not in hit.text:
        cost += 1.5
    if stems(spec.name) & stems(" ".join(f"{node.get('class', '')} {node.get('id', '')}" for node in above[:2])):
        cost -= 0.5
    # A value picked out of several lines is picked by luck, and a price must never be: a name may hold an amount too.
    loose = 8 * (not hit.attribute and not hit.piece and _has_lines(hit, sample))
    return [
        Way(cost + extra + loose * (source != Source()), hit, replace(source, hidden=hidden, struck=struck))
        for extra, source in options
        if not (loose and spec.kind == "money" and source.pattern)
    ]


def _has_lines(hit: Hit, sample: Sample) -> bool:
    pieces = walk([hit.node], sample.document, hidden=True).pieces
    blocks = {next((n for n in up_to(piece.node, hit.node) if n.tag in BLOCK_TAGS), hit.node) for piece in pieces}
    return len(blocks) > 1 or len(hit.node.findall("br")) > 1

"""Finding what a model wrote in a record's own text. The value is then parsed from the page, not from the reply."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from extractor.dom.document import Node
from extractor.dom.lines import STRUCK
from extractor.dom.locate import Span, locate
from extractor.dom.text import words_of
from extractor.llm.view import View
from extractor.rules.conversions import same
from extractor.rules.patterns import NUMBER
from extractor.schemas import FieldSpec
from extractor.slots import links
from extractor.values.conversions import NUMERIC, convert
from extractor.values.money import Price, find_prices

_GAP = re.compile(r"…|\.\.\.")
_SIGNED_NUMBER = re.compile(rf"(?:(?<![\w)])[-−])?{NUMBER.pattern}")
_MACHINE_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_MAX_TYPED_LINE = 200
_FORMER = frozenset({"regular", "old", "original", "list", "was", "previous", "former", "before", "compare", "rrp"})


@dataclass(frozen=True, slots=True)
class Found:
    """A value, the text that gave it, and where that stands."""

    value: Any
    raw: str
    span: Span
    node: Node
    price: Price | None = None


def find_value(copied: str, spec: FieldSpec, view: View) -> list[Found]:
    """Every place in the view that gives `copied` as a value of the field."""
    if spec.kind in NUMERIC:
        return _numbers(copied, spec, view)
    if spec.kind == "url":
        return list(_addresses(copied, view))
    spans = [without_label(span, view) for span in _copies(copied, view)]
    found = [value for span in spans if (value := read_at(span, spec, view))]
    if found or spec.kind == "text":
        return found
    return _lines_meaning(copied, spans, spec, view)


def read_at(span: Span, spec: FieldSpec, view: View) -> Found | None:
    """The field's value, if that is what a stretch of text holds."""
    raw = view.at(span)
    value = convert(raw, spec, view.document)
    return None if value is None else Found(value, raw, span, view.node(span))


def without_label(span: Span, view: View) -> Span:
    """A model often copies "Where: Oslo" for "Oslo"."""
    index = view.index(span.start)
    if view.lines[index].is_label and span.end > view.spans[index].end:
        return Span(view.spans[index + 1].start, span.end)
    return span


def numbers_in(view: View, within: Span | None = None) -> list[Span]:
    """Where numbers stand."""
    start, end = within or (0, len(view.text))
    return [Span(*found.span()) for found in _SIGNED_NUMBER.finditer(view.text, start, end)]


def _copies(copied: str, view: View) -> list[Span]:
    """The text itself; else without what the prompt put around it; else from its first words to its last."""
    bare = copied.strip(" #<>{}[]\"'.,")
    hint, _, rest = bare.partition(": ")
    captions = {line.hint.lower() for line in view.lines} | {line.text.lower() for line in view.lines if line.is_label}
    for text in (copied, bare, rest if hint.lower() in captions else ""):
        if spans := locate(text, view.text):
            return spans
    head, *more = _GAP.split(bare)
    if not more or len(head.split()) < 2:
        return []
    for start in locate(head, view.text)[:1]:
        if not more[-1].strip():
            return [Span(start.start, view.spans[view.index(start.end)].end)]
        ends = locate(more[-1] + copied[-1:], view.text) or locate(more[-1], view.text)
        return [Span(start.start, end.end) for end in ends if end.start >= start.end][:1]
    return []


def _numbers(copied: str, spec: FieldSpec, view: View) -> list[Found]:
    """A number may be copied with its words, bare, or rewritten as a machine number."""
    written = _SIGNED_NUMBER.findall(copied)
    if len(written) != 1:
        return []
    literal = [number for span in locate(copied, view.text) for number in numbers_in(view, span)]
    is_bare = not literal or copied == written[0]
    wanted = Decimal(written[0]) if _MACHINE_NUMBER.fullmatch(written[0]) else convert(copied, spec, view.document)
    prices = find_prices(view.nodes, view.document) if spec.kind == "money" else []
    found = []
    for span in numbers_in(view):
        if not (number := _number_at(span, spec, view, prices)):
            continue
        if span in literal or (is_bare and same(number.value, wanted)):
            found.append(number)
    return [number for number in found if _may_be_paid(number, spec, view, prices)]


def _number_at(span: Span, spec: FieldSpec, view: View, prices: list[Price]) -> Found | None:
    """A price is read from its element, which knows about raised cents and currency signs."""
    node, digits = view.node(span), re.sub(r"\D", "", view.at(span))
    for price in prices:
        written = re.sub(r"\D", "", price.raw)
        if digits in (written, written[:-2]) and (price.node is node or price.node in node.iterancestors()):
            return Found(price.amount, price.raw, span, price.node, price)
    return read_at(span, spec, view)


def _may_be_paid(number: Found, spec: FieldSpec, view: View, prices: list[Price]) -> bool:
    """What the markup says of an amount is stronger than the model's opinion."""
    words = set(words_of(spec.name))
    role = number.price.role if number.price else "regular" if view.line(number.span).hint == STRUCK else ""
    if words & _FORMER:
        return role == "regular" or not any(price.role == "regular" for price in prices)
    if spec.name == "price" and any(price.role == "current" for price in prices):
        return role == "current"
    return view.line(number.span).hint != STRUCK


def _lines_meaning(copied: str, spans: list[Span], spec: FieldSpec, view: View) -> list[Found]:
    """The model wrote a date, a choice or a yes in its own way, or copied a part: which lines say the same?"""
    wanted = convert(copied, spec, view.document)
    pointed = {view.index(span.start) for span in spans}
    found = []
    for index, span in enumerate(view.spans):
        if span.end - span.start > _MAX_TYPED_LINE or (wanted is None and index not in pointed):
            continue
        if spec.kind == "boolean" and wanted is not False and words_of(view.at(span)) == _bare_name(spec):
            found.append(Found(True, view.at(span), span, view.node(span)))
        elif (line := read_at(span, spec, view)) and (wanted is None or same(line.value, wanted, loosely=True)):
            found.append(line)
    return found


def _bare_name(spec: FieldSpec) -> list[str]:
    """A badge that says "Remote" is the yes of a field named is_remote."""
    return [word for word in words_of(spec.name) if word not in ("is", "has")]


def _addresses(copied: str, view: View) -> Iterator[Found]:
    spans = _copies(copied, view)
    for span in spans:
        if link := links.link_around(node := view.node(span), view):
            yield Found(link[0], link[1].raw or "", span, node if link[1].node is None else link[1].node)
        elif re.fullmatch(r"https?://\S+", view.at(span)):
            yield Found(view.at(span), view.at(span), span, node)
    url = None if spans else view.document.resolve(copied)
    if url and (evidence := links.links_in(view).get(url)) and evidence.node is not None:
        yield Found(url, evidence.raw or "", Span(0, 0), evidence.node)

"""Checks of single values and records against what the examples showed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from extractor.dom.document import Document, Node
from extractor.rules.conversions import opinion, same
from extractor.rules.drift import Drift, quoted
from extractor.rules.format import Checks, FieldCheck, Source
from extractor.rules.html.finding import Found
from extractor.rules.html.paths import is_labelled
from extractor.rules.html.places import STRUCK, bare
from extractor.rules.patterns import NUMBER, wording
from extractor.rules.signals import could_hold, is_advert_mark, is_plain, is_telling, labelled_field, shares_word, stems
from extractor.schemas import FieldSpec
from extractor.values.amounts import parse_amount
from extractor.values.conversions import NUMERIC

ANY = "*"
"""Among the wordings of a place: its text varied freely."""

_NO_CHECK = FieldCheck()


def value_wording(text: str, spec: FieldSpec) -> str | None:
    """The shape of the text around a value; None for kinds whose text is all value."""
    if spec.kind in NUMERIC:
        return wording(text)
    if spec.kind in ("date", "datetime"):
        label, colon, _ = text.partition(":")
        # The count of numbers tells one date from two.
        return (f"{label}: " if colon and not NUMBER.search(label) else "") + "#" * len(NUMBER.findall(text))
    return None


def check_reduction(values: Mapping[str, Any], nodes: Sequence[Node]) -> None:
    """A regular price that is not the higher one is no reduction, or the two have changed places."""
    price, regular = values.get("price"), values.get("regular_price")
    if isinstance(regular, Decimal) and isinstance(price, Decimal) and regular <= price:
        raise Drift(f"the regular price {regular} is not above the price {price}", nodes)


class Checker:
    """The checks of one rule set under one schema. Each method raises Drift or returns."""

    def __init__(self, checks: Checks, specs: Sequence[FieldSpec]) -> None:
        self.checks = checks
        self._specs = specs
        self._witnesses = [spec for spec in specs if spec.name in checks.witnesses]
        self._unwitnessed_prices = any(spec.kind == "money" and spec not in self._witnesses for spec in specs)
        self._text_fields = {spec.name for spec in specs if spec.kind == "text"}
        self._holders = {place: name for name, check in checks.fields.items() for place in check.places}
        self._phrases = {
            shape: name for name, check in checks.fields.items() for shape in check.wordings if stems(shape)
        }

    def of(self, name: str) -> FieldCheck:
        return self.checks.fields.get(name, _NO_CHECK)

    def is_familiar(self, text: str, spec: FieldSpec, source: Source) -> bool:
        """Whether the text that gave a value looks like those in the examples."""
        check = self.of(spec.name)
        if check.wordings:
            return value_wording(text, spec) in check.wordings
        return not check.plain or source.pattern is not None or is_plain(text)

    def check_found(self, found: Found, spec: FieldSpec, nodes: Sequence[Node], document: Document) -> None:
        """The type of what a field's path found, and the shape of the text around it."""
        if reason := self._objection(found, spec, nodes, document):
            raise Drift(reason, nodes, is_harmless=self._starts_with_price(found, spec, nodes, document))

    def _objection(self, found: Found, spec: FieldSpec, nodes: Sequence[Node], document: Document) -> str | None:
        if found.hit is None or found.source is None or not found.hit.text:
            return None
        text, check = found.hit.text, self.of(spec.name)
        if found.value is None:
            is_blank = not self.checks.strict and spec.kind in NUMERIC and not NUMBER.search(text)
            if wording(text) not in check.blanks and not is_blank:
                return f"{spec.name} cannot be read from {quoted(text)}"
        elif found.value == 0 and spec in self._witnesses and opinion(spec, nodes, document) is None:
            return f"{spec.name} is {quoted(text)}, which looks like a placeholder"
        elif check.single and (other := next((hit for hit in found.others if hit.text != text), None)):
            return f"{spec.name} could be {quoted(text)} or {quoted(other.text)}"
        elif not self.is_familiar(text, spec, found.source) and not self._is_excused(found, spec, nodes, document):
            return f"the place of {spec.name} holds {quoted(text)}, which is unlike the examples"
        return None

    def _starts_with_price(self, found: Found, spec: FieldSpec, nodes: Sequence[Node], document: Document) -> bool:
        """Whether the first amount found is the one that the rules' own teacher reads: "£7 – £12", "From £7"."""
        if found.hit is None or spec.kind != "money" or not self.checks.strict:
            return False
        first = parse_amount(found.hit.text, document)
        return first is not None and first == opinion(spec, nodes, document)

    def _is_excused(self, found: Found, spec: FieldSpec, nodes: Sequence[Node], document: Document) -> bool:
        """A few samples cannot show every wording, and each new example may cost model calls."""
        if self.checks.strict:
            return False
        if spec.kind == "text":
            if found.source and is_labelled(found.source.path):
                return True
            return is_plain(found.text.rstrip(".…")) or len(found.text.split()) > 2
        if spec.kind == "money":
            return spec in self._witnesses and same(opinion(spec, nodes, document), found.value)
        return shares_word(found.text, self.of(spec.name).wordings)

    def check_text(
        self, place: str, text: str, values: Mapping[str, Any], nodes: Sequence[Node], document: Document
    ) -> bool:
        """One piece of a record's text. True if it is harmless whatever else the record holds."""
        known = self.checks.places.get(place)
        holder = self._holders.get(place)
        if holder and holder not in values and self.checks.strict:
            raise Drift(f"a record has {quoted(text)} in the place of {holder}, but no value", nodes)
        if not self.checks.strict and (name := self._phrases.get(wording(text))):
            if name not in values:
                raise Drift(f"a record has {quoted(text)}, which the rules do not read and may be {name}", nodes)
            return False
        if known is not None and wording(text) in known:
            return holder is None
        if known is not None and ANY in known and not (holder and holder not in values):
            self._check_free_text(text, values, nodes)
            if not is_telling(text):
                return holder is None
        elif self.checks.strict:
            what = "a place that no example had" if known is None else "a place that held other words"
            raise Drift(f"a record has {quoted(text)} at {quoted(place)}, {what}", nodes)
        else:
            self._check_unread(place, text, values, nodes, document)
        self.check_opinions(values, nodes, document)
        return False

    def _check_free_text(self, text: str, values: Mapping[str, Any], nodes: Sequence[Node]) -> None:
        """A place whose words vary, such as a badge's, may come to hold a field or mark an advert."""
        name = labelled_field(text)
        if name in self._text_fields and name not in values:
            raise Drift(f"a record has {quoted(text)}, which the rules do not read and may be {name}", nodes)
        if self.checks.strict and is_advert_mark(text):
            raise Drift(f"a record is marked {quoted(text)}", nodes)

    def _check_unread(
        self, place: str, text: str, values: Mapping[str, Any], nodes: Sequence[Node], document: Document
    ) -> None:
        is_new = place not in self.checks.places
        if is_new and place.endswith(STRUCK) and self._unwitnessed_prices:
            raise Drift(f"a record has a price struck through, {quoted(text)}, which no example had", nodes)
        for spec in self._specs:
            if spec.name in values:
                continue
            check = self.of(spec.name)
            named = is_new and stems(spec.name) and stems(spec.name) <= stems(place)
            renamed = is_new and any("." in own and bare(own) == bare(place) for own in check.places)
            displaced = spec.kind == "text" and place in check.places and check.fill == 1
            if named or renamed or displaced or could_hold(text, spec, check.wordings, document):
                raise Drift(f"a record has {quoted(text)}, which the rules do not read and may be {spec.name}", nodes)

    def check_attributes(self, places: Sequence[str], nodes: Sequence[Node]) -> None:
        if self.checks.strict and (new := next((place for place in places if place not in self.checks.places), None)):
            raise Drift(f"a record has an attribute that no example had: {quoted(new)}", nodes)

    def check_opinions(self, values: Mapping[str, Any], nodes: Sequence[Node], document: Document) -> None:
        """Compare a record that is new in some way with the built-in readers that agreed with its teacher."""
        for spec in self._witnesses:
            theirs, ours = opinion(spec, nodes, document), values.get(spec.name)
            if not same(theirs, ours) and (theirs is not None or self.checks.strict):
                said = "nothing" if ours is None else quoted(ours)
                shown = "none" if theirs is None else quoted(theirs)
                raise Drift(f"the rules give {said} for {spec.name} where the record shows {shown}", nodes)

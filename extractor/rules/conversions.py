"""Named conversions to a typed value: of a piece of text, and of whole elements by the built-in value readers."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from extractor.dom.document import Document, Node
from extractor.dom.urls import without_tracking
from extractor.rules.format import Source
from extractor.rules.patterns import NUMBER, cut, wording
from extractor.schemas import FieldSpec
from extractor.values.conversions import PARSERS, fit
from extractor.values.currency import currency_of
from extractor.values.images import image_of
from extractor.values.money import choose_prices, find_prices, parse_amount
from extractor.values.rating import find_rating, find_review_count
from extractor.values.stock import find_availability

_MAX_TYPED_TEXT = 400
_MACHINE_NUMBER = re.compile(r"-?[0-9]{1,18}(?:\.[0-9]{1,18})?")
# Most prices, in a form that means the same in every language.
_USUAL_PRICE = re.compile(
    r"[$€£]? ?([0-9]{1,9}|[1-9][0-9]{0,2}(?:,[0-9]{3}(?=\.)|\.[0-9]{3}(?=,)))[.,]([0-9]{2}) ?[$€£]?"
)
_SPLIT_CENTS = re.compile(r"(.*\d)\D{1,4}(\d\d)\D*")
Reader = Callable[[Sequence[Node], Document], Any]


def run(source: Source, text: str, spec: FieldSpec, document: Document) -> Any | None:
    """What `source` makes of the folded text that its path found."""
    if source.pattern is not None:
        text = cut(source.pattern, text)
    if not text or (source.convert not in ("text", "url", "link") and len(text) > _MAX_TYPED_TEXT):
        return None
    if source.map is not None:
        return fit(source.map.get(text, source.map.get(wording(text))), spec)
    value = CONVERSIONS[source.convert](text, document)
    if source.scale is not None and isinstance(value, Decimal):
        value *= Decimal(repr(source.scale)).normalize()
    return fit(value, spec)


def same(got: Any, wanted: Any, *, loosely: bool = False) -> bool:
    """Whether two values are equal. `loosely` forgives what copying changes: case and spacing."""
    if got == wanted:
        return True
    if isinstance(got, list) and isinstance(wanted, list):
        return len(got) == len(wanted) and all(same(a, b, loosely=loosely) for a, b in zip(got, wanted, strict=True))
    if isinstance(got, dict) and isinstance(wanted, dict):
        return all(same(got.get(key), wanted.get(key), loosely=loosely) for key in got.keys() | wanted.keys())
    if isinstance(got, str) and isinstance(wanted, str):
        return loosely and "".join(got.casefold().split()) == "".join(wanted.casefold().split())
    if isinstance(got, date) and isinstance(wanted, date):
        return loosely and _as_datetime(got) == _as_datetime(wanted)
    numbers = [Decimal(str(n)) for n in (got, wanted) if type(n) in (int, float, Decimal)]
    return len(numbers) == 2 and numbers[0] == numbers[1]


def _as_datetime(value: date) -> datetime:
    return value if isinstance(value, datetime) else datetime.combine(value, time())


def _money(text: str, document: Document) -> Decimal | None:
    """Of two amounts in one text, either could be the wrong one."""
    if usual := _USUAL_PRICE.fullmatch(text):
        return Decimal(f"{usual[1].replace(',', '').replace('.', '')}.{usual[2]}")
    return parse_amount(text, document) if len(NUMBER.findall(text)) == 1 else None


def _split_money(text: str, document: Document) -> Decimal | None:
    """A price whose cents stand in an element of their own."""
    parts = _SPLIT_CENTS.fullmatch(text)
    whole = _money(parts[1], document) if parts else None
    return whole + Decimal(parts[2]).scaleb(-2) if parts and whole is not None and whole % 1 == 0 else None


def _of_one_number(kind: str) -> Callable[[str, Document], Any]:
    return lambda text, document: PARSERS[kind](text, document) if len(NUMBER.findall(text)) == 1 else None


def _link(text: str, document: Document) -> str | None:
    url = document.resolve(text)
    return without_tracking(url) if url else None


CONVERSIONS: dict[str, Callable[[str, Document], Any]] = {
    "text": lambda text, document: text,
    "money": _money,
    "split_money": _split_money,
    "number": _of_one_number("number"),
    "integer": _of_one_number("integer"),
    "decimal": lambda text, document: Decimal(text) if _MACHINE_NUMBER.fullmatch(text) else None,
    **{kind: PARSERS[kind] for kind in ("date", "url", "currency", "boolean")},
    "link": _link,
    "enum": lambda text, document: text,
}
DEFAULTS = {kind: kind for kind in CONVERSIONS} | {"datetime": "date"}
"""The usual conversion for each kind of field."""


def _price(nodes: Sequence[Node], document: Document) -> Any:
    price = choose_prices(find_prices(nodes, document))[0]
    return price.amount if price else None


def _regular_price(nodes: Sequence[Node], document: Document) -> Any:
    price = choose_prices(find_prices(nodes, document))[1]
    return price.amount if price else None


def _currency(nodes: Sequence[Node], document: Document) -> Any:
    price = choose_prices(find_prices(nodes, document))[0]
    return currency_of(price.symbol, document) if price else None


def _without_evidence(find: Callable[[Sequence[Node], Document], tuple[Any, Any] | None]) -> Reader:
    return lambda nodes, document: (find(nodes, document) or (None,))[0]


READERS: dict[str, Reader] = {
    "price": _price,
    "regular_price": _regular_price,
    "price_currency": _currency,
    "availability": _without_evidence(find_availability),
    "rating": _without_evidence(find_rating),
    "review_count": _without_evidence(find_review_count),
    "address": lambda nodes, document: without_tracking(document.url),
    "image": lambda nodes, document: image_of(nodes[0], document),
}


def reader_for(spec: FieldSpec) -> str | None:
    """The name of the reader that knows how to find this field in a record, if there is one."""
    if spec.many:
        return None
    if spec.kind == "money":
        return "regular_price" if spec.name == "regular_price" else "price"
    if spec.kind == "enum":
        return "availability" if fit("InStock", spec) is not None else None
    return spec.name if spec.name in ("rating", "review_count") and spec.kind in ("number", "integer") else None


def opinion(spec: FieldSpec, nodes: Sequence[Node], document: Document) -> Any:
    """The field's value in a record, by the built-in reader for it."""
    name = reader_for(spec)
    return fit(READERS[name](nodes, document), spec) if name else None

"""Named conversions from a piece of text to a typed value."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from extractor.dom.document import Document
from extractor.dom.text import fold
from extractor.dom.urls import without_tracking
from extractor.locales.answers import NO, YES
from extractor.rules.patterns import NUMBER, cut, wording
from extractor.rules.ruleset import Source
from extractor.schemas import FieldSpec
from extractor.values.amounts import normal, scan
from extractor.values.currency import currency_of
from extractor.values.dates import parse_date
from extractor.values.money import parse_amount
from extractor.values.numbers import parse_integer, parse_number
from extractor.values.stock import availability_of

NUMERIC = frozenset({"integer", "number", "money"})

_MAX_TYPED_TEXT = 400
_MACHINE_NUMBER = re.compile(r"-?[0-9]{1,18}(?:\.[0-9]{1,18})?")
# Most prices, in a form that means the same in every language.
_USUAL_PRICE = re.compile(
    r"[$€£]? ?([0-9]{1,9}|[1-9][0-9]{0,2}(?:,[0-9]{3}(?=\.)|\.[0-9]{3}(?=,)))[.,]([0-9]{2}) ?[$€£]?"
)
_SPLIT_CENTS = re.compile(r"(.*\d)\D{1,4}(\d\d)\D*")
_NOT_IN_ENUM_NAME = re.compile(r"[\W_]+")


def convert(text: str, spec: FieldSpec, document: Document) -> Any | None:
    """A string as the page shows it, as a value of the field's type (of one member, if it is a list); else None."""
    text = fold(text)
    if not text or spec.kind == "object":
        return None
    if spec.kind == "money":
        return fit(parse_amount(text, document.language), spec)
    if spec.kind in NUMERIC:
        return fit((parse_integer if spec.kind == "integer" else parse_number)(text, document.language), spec)
    return fit(CONVERSIONS[DEFAULTS[spec.kind]](text, document), spec)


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


def fit(value: Any, spec: FieldSpec) -> Any | None:
    """A converted value in the exact type of its field; None if it has no such form."""
    if value is None:
        return None
    match spec.kind:
        case "integer" | "number" | "money":
            return _fit_number(value, spec.kind)
        case "date":
            return value.date() if isinstance(value, datetime) else value if isinstance(value, date) else None
        case "datetime":
            return value if isinstance(value, date) else None
        case "boolean":
            return value if isinstance(value, bool) else None
        case "enum":
            return _choice(value, spec.choices)
    return value if isinstance(value, str) else None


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


def _fit_number(value: Any, kind: str) -> Decimal | float | int | None:
    number = value if type(value) is Decimal else Decimal(str(value)) if type(value) in (int, float) else None
    if number is None or not number.is_finite() or number.adjusted() > 30:
        return None
    if kind == "integer":
        return int(number) if number == number.to_integral_value() else None
    return number if kind == "money" else float(number)


def _choice(value: Any, choices: tuple[Any, ...]) -> Any | None:
    """The choice that `value` names, whatever its case and separators; a stock phrase names an availability."""
    if value in choices:
        return choices[choices.index(value)]
    name = _NOT_IN_ENUM_NAME.sub("", str(value)).casefold()
    for choice in choices:
        if name and name == _NOT_IN_ENUM_NAME.sub("", str(choice)).casefold():
            return choice
    stock = availability_of(value) if isinstance(value, str) else None
    return _choice(stock, choices) if stock and stock != value else None


def _money(text: str, document: Document) -> Decimal | None:
    """Of two amounts in one text, either could be the wrong one."""
    if usual := _USUAL_PRICE.fullmatch(text):
        return Decimal(f"{usual[1].replace(',', '').replace('.', '')}.{usual[2]}")
    return parse_amount(text, document.language) if len(NUMBER.findall(text)) == 1 else None


def _split_money(text: str, document: Document) -> Decimal | None:
    """A price whose cents stand in an element of their own."""
    parts = _SPLIT_CENTS.fullmatch(text)
    whole = _money(parts[1], document) if parts else None
    return whole + Decimal(parts[2]).scaleb(-2) if parts and whole is not None and whole % 1 == 0 else None


def _number(text: str, document: Document) -> Decimal | None:
    return parse_number(text, document.language) if len(NUMBER.findall(text)) == 1 else None


def _integer(text: str, document: Document) -> int | None:
    return parse_integer(text, document.language) if len(NUMBER.findall(text)) == 1 else None


def _currency(text: str, document: Document) -> str | None:
    """The currency of a price, or of a sign or code that stands alone."""
    amounts = scan(normal(text), document.language)
    return currency_of(next((amount.sign for amount in amounts if amount.sign), None) if amounts else text, document)


def _link(text: str, document: Document) -> str | None:
    url = document.resolve(text)
    return without_tracking(url) if url else None


def _boolean(text: str, document: Document) -> bool | None:
    word = text.casefold().strip(" .!")
    return True if word in YES else False if word in NO else None


CONVERSIONS: dict[str, Callable[[str, Document], Any]] = {
    "text": lambda text, document: text,
    "money": _money,
    "split_money": _split_money,
    "number": _number,
    "integer": _integer,
    "decimal": lambda text, document: Decimal(text) if _MACHINE_NUMBER.fullmatch(text) else None,
    "date": lambda text, document: parse_date(text, document.language),
    "url": lambda text, document: document.resolve(text),
    "link": _link,
    "currency": _currency,
    "boolean": _boolean,
    "enum": lambda text, document: text,
}
DEFAULTS = {kind: kind for kind in CONVERSIONS} | {"datetime": "date"}
"""The usual conversion for each kind of field."""

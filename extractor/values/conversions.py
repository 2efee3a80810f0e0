"""Text as a page shows it, as a value of a field's type."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from extractor.dom.document import Document
from extractor.dom.text import fold
from extractor.locales.answers import NO, YES
from extractor.schemas import FieldSpec
from extractor.values.amounts import normal, parse_amount, scan
from extractor.values.currency import currency_of
from extractor.values.dates import parse_date
from extractor.values.numbers import parse_integer, parse_number
from extractor.values.stock import availability_of

NUMERIC = frozenset({"integer", "number", "money"})

_NOT_IN_ENUM_NAME = re.compile(r"[\W_]+")


def convert(text: str, spec: FieldSpec, document: Document) -> Any | None:
    """A string as the page shows it, as a value of the field's type (of one member, if it is a list); else None."""
    text = fold(text)
    if not text or spec.kind == "object":
        return None
    return fit(PARSERS[spec.kind](text, document) if spec.kind in PARSERS else text, spec)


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


def _parse_currency(text: str, document: Document) -> str | None:
    """The currency of a price, or of a sign or code that stands alone."""
    amounts = scan(normal(text), document)
    return currency_of(next((amount.sign for amount in amounts if amount.sign), None) if amounts else text, document)


def parse_boolean(text: str) -> bool | None:
    word = text.casefold().strip(" .!")
    return True if word in YES else False if word in NO else None


PARSERS: dict[str, Callable[[str, Document], Any]] = {
    "money": parse_amount,
    "integer": lambda text, document: parse_integer(text, document.language),
    "number": lambda text, document: parse_number(text, document.language),
    **dict.fromkeys(("date", "datetime"), lambda text, document: parse_date(text, document.language)),
    "url": lambda text, document: document.resolve(text),
    "currency": _parse_currency,
    "boolean": lambda text, _: parse_boolean(text),
}
"""For each kind of field that is not plain text."""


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

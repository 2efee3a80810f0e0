"""schema.org values as the types that a schema's fields ask for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any

from extractor.dom.document import Document
from extractor.schemas import FieldSpec
from extractor.structured.entity import Entity, as_list, name_of, plain_text, short_name
from extractor.structured.vocabulary import ADDRESS_LINES
from extractor.values.conversions import convert, fit, parse_boolean
from extractor.values.money import machine_amount
from extractor.values.numbers import parse_number

MAX_LIST_VALUES = 5000

_SEPARATORS = re.compile(r"[\W_]+")
_MACHINE_NUMBER = re.compile(r"-?\d{1,20}(?:\.\d{1,20})?")
_DURATION = re.compile(r"P(?:0Y0M)?(?:(\d{1,6})D)?(?:T(?:(\d{1,6})H)?(?:(\d{1,6})M)?(?:([\d.]{1,9})S)?)?")
_TERM = re.compile(r"https?://schema\.org/\w+")
_VALUE_KEYS = {
    "url": ("url", "contentUrl", "@id"),
    "money": ("price", "lowPrice", "value", "minValue"),
    "number": ("value", "ratingValue", "price"),
    "integer": ("value", "ratingValue"),
    "currency": ("priceCurrency", "currency"),
}


@lru_cache(maxsize=2048)
def bare(text: str) -> str:
    """Letters and digits alone, in lower case: `recipe_ingredient` and `recipeIngredient` are the same."""
    return _SEPARATORS.sub("", text.casefold())


def typed_values(held: Any, spec: FieldSpec, document: Document) -> list[Any]:
    """The values of a property that can be read as the field's kind."""
    texts = [text for text in map(plain_text, _scalars(held, spec)) if text]
    if spec.kind == "text" and spec.many and spec.name == "keywords":
        texts = [word.strip() for text in texts for word in text.split(",") if word.strip()]
    if spec.kind == "text" and not spec.many and spec.name.endswith(("instructions", "ingredient", "ingredients")):
        texts = ["\n".join(texts)] if texts else []
    return [value for text in texts if (value := _typed(text, spec, document)) is not None]


def _scalars(held: Any, spec: FieldSpec) -> Iterator[str]:
    """Plain values in order. A list of steps gives its steps, and any other thing the value that stands for it."""
    waiting = as_list(held)[::-1]
    for _ in range(MAX_LIST_VALUES):
        if not waiting:
            return
        value = waiting.pop()
        if isinstance(value, Entity):
            waiting += as_list(_stand_in(value, spec))[::-1]
        elif value is not None:
            yield str(value)


def _stand_in(entity: Entity, spec: FieldSpec) -> Any:
    if spec.kind == "text" and entity.is_a("PostalAddress"):
        return ", ".join(filter(None, map(entity.text, ADDRESS_LINES)))
    if spec.kind == "text" and entity.is_a("Person", "Organization"):
        return name_of(entity)
    step = ("text",) if entity.is_a("HowToStep", "HowToDirection", "Answer") else ()
    keys = _VALUE_KEYS.get(spec.kind, (*step, "itemListElement", "name", "text", "value", "item", "address", "url"))
    return next((entity[key] for key in keys if entity.get(key) not in (None, "")), None)


def _typed(text: str, spec: FieldSpec, document: Document) -> Any:
    match spec.kind:
        case "integer" | "number" | "money":
            return fit(_number(text, spec, document), spec)
        case "date" | "datetime" | "url":
            return convert(text, spec, document)
        case "boolean":
            return parse_boolean(short_name(text))
        case "currency":
            return text.upper() if len(text) == 3 and text.isalpha() else None
        case "enum":
            return next((one for one in spec.choices if bare(str(one)) in (bare(text), bare(short_name(text)))), None)
    return short_name(text) if _TERM.fullmatch(text) else text


def _number(text: str, spec: FieldSpec, document: Document) -> Decimal | None:
    if duration := _DURATION.fullmatch(text):
        # A number has no unit, so a duration is given only to a field that names one.
        if "minute" not in f"{spec.name} {spec.description}".lower():
            return None
        days, hours, minutes, seconds = (int(part.partition(".")[0] or 0) for part in duration.groups("0"))
        return Decimal((days * 24 + hours) * 60 + minutes + seconds // 60)
    if _MACHINE_NUMBER.fullmatch(text):
        return Decimal(text)
    return machine_amount(text) if spec.kind == "money" else parse_number(text, document.language)

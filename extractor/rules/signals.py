"""Named signs that a text holds something of a certain kind."""

from __future__ import annotations

import re

from extractor.reading.document import Document
from extractor.reading.values.amounts import normal, scan
from extractor.reading.values.stock import availability_of
from extractor.rules.conversions import convert
from extractor.rules.patterns import NUMBER
from extractor.schemas import FieldSpec

SHORT = 60
"""Longer texts are prose, in which a price or a stock phrase says nothing about the item."""

_WORD = re.compile(r"[^\W\d_]{2,}")
_LETTERS = re.compile(r"[^\W\d_]{4}")
_STEM = 4


def has_price(text: str) -> bool:
    """A number beside a currency sign or code."""
    return NUMBER.search(text) is not None and any(amount.sign for amount in scan(normal(text), ""))


def is_telling(text: str) -> bool:
    """A short text with a price or a stock phrase in it."""
    return len(text) <= SHORT and (has_price(text) or availability_of(text) is not None)


def is_plain(text: str) -> bool:
    """Text such as a name: not cut short, and no bare number, price or stock phrase."""
    if text.endswith(("...", "…")):
        return False
    if len(text) > 24:
        return True
    if _LETTERS.search(text) is None and (NUMBER.fullmatch(text) or has_price(text)):
        return False
    return availability_of(text) is None


def shares_word(text: str, others: list[str]) -> bool:
    """Whether `text` has a word of one of `others`, endings aside."""
    return bool(stems(text) & stems(" ".join(others)))


def stems(text: str) -> set[str]:
    return {word[:_STEM] for word in _WORD.findall(text.casefold())}


def could_hold(text: str, spec: FieldSpec, wordings: list[str], document: Document) -> bool:
    """Whether a text that no rule read might be the value of a field that a record lacks."""
    if len(text) > SHORT:
        return False
    label, colon, _ = text.partition(":")
    if colon and stems(label) and stems(label) <= stems(spec.name):
        return True
    if spec.kind == "money":
        return has_price(text) and spec.name != "regular_price"
    if spec.kind in ("integer", "number"):
        return NUMBER.search(text) is not None and shares_word(text, wordings or [spec.name, spec.description])
    return spec.kind in ("date", "datetime", "enum") and convert(text, spec, document) is not None

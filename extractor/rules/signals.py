"""Named signs that a text holds something of a certain kind."""

from __future__ import annotations

import re

from extractor.dom.document import Document
from extractor.records.labels import FIELD_WORDS, card_word
from extractor.rules.patterns import NUMBER
from extractor.schemas import FieldSpec
from extractor.values.amounts import normal, scan
from extractor.values.conversions import convert
from extractor.values.rating_text import rating_of, review_count_of
from extractor.values.stock import availability_of

SHORT = 60
"""Longer texts are prose, in which a price or a stock phrase says nothing about the item."""

_WORD = re.compile(r"[^\W\d_]{2,}")
_LETTERS = re.compile(r"[^\W\d_]{4}")
_LABEL_END = re.compile(r"[:：#\d]")
_STEM = 4


def has_price(text: str) -> bool:
    """A number beside a currency sign or code."""
    return NUMBER.search(text) is not None and any(amount.sign for amount in scan(normal(text), ""))


def is_telling(text: str) -> bool:
    """A short text with a price, a stock phrase, a rating or a count of reviews in it."""
    if len(text) > SHORT:
        return False
    return has_price(text) or any(read(text) is not None for read in (availability_of, rating_of, review_count_of))


def labelled_field(text: str) -> str | None:
    """The product field that a text's label names, as in "Art.-Nr.: 12"."""
    return FIELD_WORDS.whole(_LABEL_END.split(text, maxsplit=1)[0]) if len(text) <= SHORT else None


def is_advert_mark(text: str) -> bool:
    return card_word(text) == "sponsored"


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
    if colon and ((stems(label) and stems(label) <= stems(spec.name)) or labelled_field(text) == spec.name):
        return True
    if spec.kind == "money":
        return has_price(text) and spec.name != "regular_price"
    if spec.kind in ("integer", "number"):
        return NUMBER.search(text) is not None and shares_word(text, wordings or [spec.name, spec.description])
    return spec.kind in ("date", "datetime", "enum") and convert(text, spec, document) is not None

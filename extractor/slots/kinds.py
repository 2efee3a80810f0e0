"""General kinds of value, such as a date or a phone number: how their text looks, and which words ask for them."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from extractor.locales.answers import NO, YES
from extractor.locales.lists import word_set
from extractor.rules.signals import has_price
from extractor.values.dates import parse_date

PROSE_LENGTH = 120
MAX_TYPED = 80

PHONE = re.compile(
    r"(?<![\w.,/-])(?:\+\d{1,3}[ .-]?)?(?:\(\d{1,5}\)[ .-]?|\d{1,5}[ ./-]+)(?:\d{2,4}[ .-]){1,3}\d{2,5}(?!\w)"
)
EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
YEAR = re.compile(r"(?<![\w.,$€£])(?:1[5-9]|20)\d\d(?![\w%]|[.,]\d)")
_WEB_ADDRESS = re.compile(r"(?:https?://\S+|(?:[a-z0-9-]+\.)+[a-z]{2,6}(?:/\S*)?)", re.IGNORECASE)
_LOOSE_DATE = re.compile(
    r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?[ ,-]+\d|\b\d\d?([/.-])\d\d?\1(?:\d\d){1,2}\b"
    r"|\b\d\d?(?:st|nd|rd|th)?[ -](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b|\d \w+ ago\b",
    re.IGNORECASE,
)
_STREET = re.compile(
    r"^\d{1,5}(?:-?\w{1,4})?,? (?:[NSEW]\.? )?\w[^/]{1,40}\b(?:st|street|ave?|avenue|r(?:oa)?d|blvd|boulevard"
    r"|dr|drive|lane|ln|way|hwy|highway|pkwy|pl|place|sq|square|court|ct|plaza|broadway)\b"
    r"|^\d{1,4},? (?:rue|avenue|boulevard|place) "
    r"|(?:stra(?:ss|ß)e|str\.|weg|platz|gasse|straat|laan|gatan|vej) \d"
    r"|^(?:via|viale|calle|rua|avenida|ul\.) .{3,40}\d",
    re.IGNORECASE,
)
POSTCODE = re.compile(r"[^\W\d],? [A-Z]{2},? \d{5}\b|, \d{4,5} [A-ZÀ-Ý][a-zà-ÿ]{2}|\b[A-Z]{1,2}\d\w? \d[A-Z]\w\b")
_TOWN_AND_REGION = re.compile(
    r"(?!.* [|·•–-] )[A-ZÀ-Ý][^\W\d][^\d,]{1,30}, [A-Z]{2}(?:,? \d{5})?(?:, [A-Z][^\d,]{1,20})?"
)


def _is_date(text: str) -> bool:
    return bool(_LOOSE_DATE.search(text) or (YEAR.search(text) and parse_date(text, "en-us")))


def _is_phone(text: str) -> bool:
    found = PHONE.search(text)
    digits = sum(map(str.isdigit, found[0])) if found else 0
    return 7 <= digits <= 15 and not found[0].startswith(("978", "979")) and not _is_date(text) if found else False


def _is_address(text: str) -> bool:
    return bool(_STREET.search(text) or ("," in text and POSTCODE.search(text) and text[0].isdigit()))


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


@dataclass(frozen=True, slots=True)
class Kind:
    """`words` name the kind itself, and `members` narrower things of it, which are no synonyms of each other."""

    name: str
    words: frozenset[str]
    members: frozenset[str]
    fits: Callable[[str], object]
    weight: float
    """What the look alone says for a field of this kind."""
    is_strict: bool = True
    """A value that lacks the look is not of the kind."""
    longest: int = 40
    """A longer text holds such a value at most, and is not one."""


def _kind(name: str, words: str, members: str, fits: Callable[[str], object], weight: float, **more: int) -> Kind:
    return Kind(name, word_set(words), word_set(members), fits, weight, not more.get("loose"), more.get("longest", 40))


MONEY = _kind("money", "price cost fee fare", "salary rent wage pay deposit", has_price, 0.55, loose=True)
DATE = _kind("date", "date day when", "deadline birthday", _is_date, 0.55, loose=True)
YEARS = _kind("year", "year", "", lambda text: len(text) <= 6 and YEAR.search(text), 0.55)
WEB = _kind("web address", "website homepage url web", "", _WEB_ADDRESS.fullmatch, 0.55, longest=200)
ADDRESS = _kind("address", "address", "street", _is_address, 0.6, loose=True, longest=160)
PLACE = _kind(
    "place", "location where place", "city town venue", _TOWN_AND_REGION.fullmatch, 0.5, loose=True, longest=60
)
PROSE = _kind(
    "prose", "description summary about overview", "body text", lambda text: len(text) > PROSE_LENGTH, 0.45, loose=True,
    longest=10**6,
)  # fmt: skip
QUANTITY = _kind("quantity", "", "count age", _has_digit, 0.05, longest=60)
_UNITS = {
    ("weight", "weight mass", ""): "lbs?|pounds?|kg|kilos?|g|grams?|oz|ounces?|tons?",
    ("duration", "duration runtime", ""): "h|hrs?|hours?|mins?|minutes?|secs?|seconds?|days?|weeks?",
    ("area", "area", ""): r"m²|m2|sq\.? ?(?:m|ft|feet)|acres?|ha",
    ("length", "", "height width length depth distance"): "mm|cm|m|km|in|inch(?:es)?|ft|feet|mi|miles?|['′]",
}
MEASURES = tuple(
    _kind(*names, re.compile(rf"\d ?(?:{units})(?![^\W\d])", re.IGNORECASE).search, 0.5, loose=True)
    for names, units in _UNITS.items()
)
NUMERIC_KINDS = (MONEY, YEARS, *MEASURES, QUANTITY)
"""Those whose values have digits, whatever else they look like."""
KINDS = (
    _kind("phone", "phone telephone tel call", "mobile fax", _is_phone, 0.65),
    _kind("email", "email mail", "", EMAIL.search, 0.65, longest=MAX_TYPED),
    *(DATE, MONEY, WEB, ADDRESS, YEARS, PLACE, PROSE, *MEASURES, QUANTITY),
)


@lru_cache(maxsize=16384)
def kinds_of(text: str) -> frozenset[str]:
    """The names of the kinds that a text looks like."""
    is_plain = not _has_digit(text) and "." not in text and "," not in text
    kinds = {kind.name for kind in ([PROSE] if is_plain else KINDS) if len(text) <= kind.longest and kind.fits(text)}
    return frozenset(kinds | ({"boolean"} if text.casefold() in YES or text.casefold() in NO else set()))

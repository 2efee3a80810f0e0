"""Numbers as people write them, by the page's language."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import lru_cache

from extractor.locales.lists import in_language
from extractor.locales.values import MULTIPLIERS

MAX_DIGITS = 18

# Digits in groups of three between spaces or apostrophes, or digits with points and commas.
# The first digit stands outside the choice, which makes the search several times faster.
NUMBER = re.compile(r"\d(?:(?<![A-Za-z\d]\d)\d{0,2}(?:[ ']\d{3}(?!\d))+(?:[.,]\d+)?|\d*(?:[.,']\d+)*)")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}")
_MULTIPLIER = re.compile(rf" ?({'|'.join(MULTIPLIERS)})(?![^\W\d_\u3040-\ud7af])")
# Arabic, Persian, the scripts of India, Thai, Lao, Tibetan, Burmese, Khmer and Mongolian.
_ZEROS = "٠۰०০੦૦୦௦౦೦൦๐໐༠၀០᠐"
_PLAIN = {
    **{ord(zero) + digit: ord("0") + digit for zero in _ZEROS for digit in range(10)},
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u200a\u202f\u3000"), ord(" ")),
    **dict.fromkeys(map(ord, "’‘ʼ´"), ord("'")),
    **dict.fromkeys(map(ord, "−–—‒"), ord("-")),
    **dict(zip(map(ord, "￥￦￡〜٫٬،"), map(ord, "¥₩£~.,,"), strict=True)),
    **dict.fromkeys(map(ord, "\u00ad\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u2060\u2066\u2067\u2068\u2069\ufeff")),
}
_NOT_PLAIN = re.compile(f"[{''.join(map(chr, _PLAIN))}]")


def plain(text: str) -> str:
    """`text` with one form of each digit, space, dash and apostrophe."""
    return text.translate(_PLAIN) if not text.isascii() and _NOT_PLAIN.search(text) else text


@lru_cache(maxsize=256)
def decimal_mark(language: str) -> str:
    """The decimal mark of a language tag; empty when the language is unknown."""
    primary, _, region = language.lower().partition("-")
    if not primary:
        return ""
    if stated := in_language(primary, "numbers.decimal_mark"):
        is_other = region in in_language(primary, "numbers.other_mark_in")
        return "," if (stated[0] == ",") != is_other else "."
    from babel import UnknownLocaleError  # slow, and needed only for a language with no file
    from babel.numbers import get_decimal_symbol

    try:
        return "," if get_decimal_symbol(primary) == "," else "."
    except (UnknownLocaleError, ValueError):
        return "."


def to_decimal(digits: str, mark: str) -> Decimal | None:
    """The value of one match of NUMBER. `mark` decides only what the digits leave open, as in "1.226"."""
    if len(digits) > MAX_DIGITS + 8:
        return None
    if digits.isdecimal():
        return Decimal(digits) if len(digits) <= MAX_DIGITS else None
    spaced = " " in digits or "'" in digits
    if digits[-3:-2] == "'":  # Spanish cents: 12'95
        digits = f"{digits[:-3]},{digits[-2:]}"
    digits = digits.replace(" ", "").replace("'", "")
    place = max(digits.rfind("."), digits.rfind(","))
    if place < 0:
        return Decimal(digits)
    whole, last, fraction = digits[:place], digits[place], digits[place + 1 :]
    if whole.isdecimal():
        groups = len(fraction) == 3 and len(whole) <= 3 and whole[0] != "0" and last != mark and not spaced
        return Decimal(whole + fraction if groups else f"{whole}.{fraction}")
    if last in whole and len(fraction) == 3:
        whole, fraction = digits, ""
    elif last in whole:
        return None
    whole = whole.replace(".", ",")
    if not _GROUPED.fullmatch(whole):
        return None
    return Decimal(whole.replace(",", "") + (f".{fraction}" if fraction else ""))


def parse_number(text: str, language: str = "") -> Decimal | None:
    """The first number in `text`, with its sign."""
    text = plain(text)
    if not (found := NUMBER.search(text)):
        return None
    before = text[max(0, found.start() - 2) : found.start()]
    digits = "0." + found[0] if before.lstrip(" -") == "." and found[0].isdecimal() else found[0]
    value = to_decimal(digits, decimal_mark(language))
    negative = before.endswith("-") and not before[0].isalnum()
    return -value if value and negative else value


def parse_integer(text: str, language: str = "") -> int | None:
    """The first number in `text` if it is whole, such as "1,204" or "1.2k"."""
    text = plain(text)
    if not (found := NUMBER.search(text)):
        return None
    if multiplier := _MULTIPLIER.match(text, found.end()):
        value = parse_number(text, language)
        value = value and value * MULTIPLIERS[multiplier[1]]
    else:
        # A whole number has no decimals, so three digits after a mark are thousands in any language.
        value = parse_number(text)
    return int(value) if value is not None and value == value.to_integral_value() else None

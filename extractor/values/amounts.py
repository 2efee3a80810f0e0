"""Amounts of money in one line of text, each with its currency sign."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import NamedTuple

from extractor.locales import currencies
from extractor.locales.values import MULTIPLIERS, RANGE_WORDS
from extractor.values.numbers import MAX_DIGITS, NUMBER, decimal_mark, plain, to_decimal

# What stands between the texts of two elements in one line, and between lines.
SOFT, HARD = "\x1f", "\n"

_ALL_SIGNS = frozenset({*currencies.CODES, *currencies.SIGNS, *currencies.SHARED_SIGNS})
_LETTER = "A-Za-zÀ-žЀ-ӿ"
_SIGN = (
    r"[A-Za-z]{0,3}[$¥](?:US|CA)?(?![A-Za-z])|[$¥€£₩₴₸₾₽₺₹฿₫₱₪₦৳₨円원元]|S/\.?|:-|人民币|บาท|د\.إ|ر\.س"
    rf"|[{_LETTER}]+\.?"
)
_SIGN_AFTER = re.compile(rf"(?:[.,]-{{1,2}}|\.(?= ))?([ {SOFT}]{{0,3}})({_SIGN})")
_SIGN_BEFORE = re.compile(rf"((?<![{_LETTER}])(?:{_SIGN})|[$¥€£₩₴₽₺₹])([ {SOFT}]{{0,3}})\Z")
_CENTS_AFTER_SIGN = re.compile(r",?(\d\d)(?![\d.,%€]| [€%])")
_RANGE_OPENING = re.compile(rf"(?:^|[{SOFT}{HARD}:(]|\b(?:von|de|da|od|от|från|fra|van)) ?$")
_MYRIADS = re.compile(r"(\d{1,6}(?:\.\d{1,3})?) ?([万萬만]) ?(\d,?\d{3}|\d{1,3})?(?= ?[円元원])")
_MACHINE = re.compile(rf"\d{{1,{MAX_DIGITS}}}(?:\.\d{{1,{MAX_DIGITS}}})?")
_SIGN_REACH = 12
# Elsewhere "68.-" is a price with no cents; in these languages it numbers the entries of a list.
_DASH_NUMBERS_LISTS = ("es", "pt")


class Amount(NamedTuple):
    """`start` and `end` are places in the text, and take in the sign."""

    value: Decimal
    sign: str | None
    start: int
    end: int


def is_sign(text: str) -> bool:
    return text in _ALL_SIGNS


def parse_amount(text: str, language: str = "") -> Decimal | None:
    """The first amount in visible text. One with a currency sign goes before a bare number."""
    text = " ".join(normal(text).split())
    amounts = scan(text, language)
    signed = (amount for amount in amounts if amount.sign)
    bare = (amount for amount in amounts if not text[amount.end : amount.end + 2].lstrip().startswith("%"))
    found = next(signed, None) or next(bare, None)
    return found.value if found else None


def machine_amount(value: object) -> Decimal | None:
    """An amount from markup or JSON, where a point is the decimal mark. Sloppy ones ("1.299,00 €") are read too."""
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal):
        return None
    if not isinstance(value, str):
        amount = Decimal(repr(round(value, 6))) if isinstance(value, float) else Decimal(value)
        return amount if amount.is_finite() and 0 <= amount < 10**MAX_DIGITS else None
    text = value.strip()
    if _MACHINE.fullmatch(text):
        return Decimal(text)
    return None if text.startswith("-") or len(text) > 40 else parse_amount(text)


def normal(text: str) -> str:
    """`text` with plain digits, and with sums in ten thousands ("1万2800円") written out."""
    if text.isascii():
        return text
    return _MYRIADS.sub(_write_out, plain(text))


def scan(text: str, language: str) -> list[Amount]:
    """Every number in normal text, with the sign that belongs to it if there is one."""
    amounts: list[Amount] = []
    taken = 0
    for number in NUMBER.finditer(text):
        start, end = number.span()
        if start < taken:
            continue
        digits = number[0]
        if text[start - 1 : start] == "." and text[start - 2 : start - 1] in ("$", "£") and digits.isdecimal():
            digits, start = "0." + digits, start - 1
        sign, start = _sign_before(text, start, taken)
        if sign in ("$", "£") and " " in digits and decimal_mark(language) == "." and "." not in digits:
            digits = digits.partition(" ")[0]  # "$5 100 count": English does not group with spaces
            end = number.start() + len(digits)
        after, after_end = _sign_after(text, end, digits)
        if after and digits.isdecimal() and len(digits) < 4 and _is_foreign_word(after, language, text, after_end):
            after = None
        if after and not sign:
            sign, end = after, after_end
            if sign == "€" and digits.replace(" ", "").isdecimal() and (cents := _CENTS_AFTER_SIGN.match(text, end)):
                digits, end = f"{digits},{cents[1]}", cents.end()
        elif after in currencies.CODES and sign in currencies.SHARED_SIGNS:  # "$20.00 CAD"
            sign, end = after, after_end
        elif text.startswith((",-", ".-"), end) and (sign or language[:2] not in _DASH_NUMBERS_LISTS):
            sign, end = sign or ",-", end + 2
        if (value := to_decimal(digits, _mark(sign, language))) is not None:
            if sign and amounts and start == number.start() and _opens_range(amounts[-1], value, text, start):
                amounts[-1] = amounts[-1]._replace(sign=sign)
            amounts.append(Amount(value, sign, start, end))
            taken = end
    return amounts


def _is_foreign_word(sign: str, language: str, text: str, end: int) -> bool:
    home = currencies.HOME_LANGUAGES.get(sign)
    goes_on = text[end : end + 1] not in ("", SOFT, HARD)
    return home is not None and not language.startswith(home) and (goes_on or (sign == "Ft" and bool(language)))


def _opens_range(low: Amount, high: Decimal, text: str, high_start: int) -> bool:
    """Whether a bare number shares the sign of the next, as in "10 - 20 €" and not in "Size 10 - 20 €"."""
    if low.sign or high_start - low.end > 8 or text[low.end : high_start].strip(" " + SOFT) not in RANGE_WORDS:
        return False
    return low.value < high < low.value * 50 and bool(_RANGE_OPENING.search(text, max(0, low.start - 6), low.start))


def _write_out(found: re.Match[str]) -> str:
    return str(int(Decimal(found[1]) * MULTIPLIERS[found[2]]) + int((found[3] or "0").replace(",", "")))


def _known(word: str) -> str | None:
    if word in _ALL_SIGNS:
        return word
    if word[-1] == "." and word[:-1] in _ALL_SIGNS:
        return word[:-1]
    return word[-1] if word[-1] in "$¥" else None


def _sign_before(text: str, start: int, taken: int) -> tuple[str | None, int]:
    if start == taken or not (found := _SIGN_BEFORE.search(text, max(taken, start - _SIGN_REACH), start)):
        return None, start
    sign = _known(found[1])
    if not sign or sign in currencies.TRAILING_SIGNS or (found[1][-1] == "." and sign != found[1]):
        return None, start
    if sign[-1].isalpha() and _is_model_name(text, start, sign, found[2]):
        return None, start
    if sign in currencies.SHARED_SIGNS:  # "CAD $20", "US $20"
        words = text[max(taken, found.start() - 5) : found.start()].rpartition(HARD)[2].split()
        if words and words[-1] in currencies.CODES:
            return words[-1], text.rindex(words[-1], 0, found.start())
        # One letter apart from its sign is a size, as in "S $35".
        if words and len(words[-1]) > 1 and words[-1].isupper() and words[-1] + sign in currencies.SIGNS:
            return words[-1] + sign, text.rindex(words[-1], 0, found.start())
    return sign, found.end(1) - len(sign)


def _is_model_name(text: str, start: int, sign: str, gap: str) -> bool:
    """Whether letters before digits are more likely a name ("R105", "RM750x") than a currency."""
    number = NUMBER.match(text, start)
    if number is None or text[number.end() : number.end() + 1].isalpha():
        return True
    if sign == "R":
        return not re.search(r"[.,]\d\d$|[ ,]\d{3}$", number[0])
    return not gap and len(sign) < 3 and number[0].isdecimal() and not text.startswith((",-", ".-"), number.end())


def _sign_after(text: str, end: int, digits: str) -> tuple[str | None, int]:
    if not (found := _SIGN_AFTER.match(text, end)):
        return None, end
    sign = _known(found[2])
    if not sign or sign in currencies.LEADING_SIGNS or not found[2].startswith(sign):
        return None, end
    stop = found.start(2) + len(sign)
    if sign not in currencies.TRAILING_SIGNS and _next_number_owns(text, stop, found[1], digits, sign):
        return None, end
    if sign == "$" and text[stop : stop + 4].strip() in currencies.CODES:  # "20,00 $ CAD"
        return text[stop : stop + 4].strip(), min(len(text), stop + 4)
    return sign, stop


def _next_number_owns(text: str, stop: int, gap: str, digits: str, sign: str) -> bool:
    """Whether a sign between two numbers leads the second, as in "pack of 2 $12.99"."""
    next_gap = re.match(rf"[ {SOFT}]{{0,3}}", text[stop : stop + 3])
    next_gap_text = next_gap[0] if next_gap else ""
    if not (following := NUMBER.match(text, stop + len(next_gap_text))):
        return False
    if SOFT in gap and not next_gap_text and sign in ("€", "EUR") and not following[0].isdecimal():
        return True  # a name that ends in a number, then "€80.90" in an element of its own
    own = _SIGN_AFTER.match(text, following.end())
    if own and own[2].startswith(sign) and sign not in ("$", "£"):
        return False
    if (distance := _distance(gap)) != (next_distance := _distance(next_gap_text)):
        return next_distance < distance
    return sign in ("$", "£", "¥") or (digits.isdecimal() and not following[0].isdecimal())


def _distance(gap: str) -> int:
    return 2 if SOFT in gap else len(gap[:1])


def _mark(sign: str | None, language: str) -> str:
    """The mark that three more digits may follow as decimals. For most money they are thousands."""
    if sign in currencies.THREE_DECIMALS:
        return decimal_mark(language) or "."
    mark = decimal_mark(language)
    if sign is None or (mark == "." and sign in currencies.POINT_SIGNS) or (mark == "," and sign in ("€", "EUR")):
        return mark
    return ""

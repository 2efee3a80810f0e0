"""Amounts of money in one line of text, each with its currency sign."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import NamedTuple

from extractor.dom.document import Document
from extractor.locales import currencies
from extractor.locales.matching import any_of
from extractor.locales.values import MULTIPLIERS, RANGE_OPENINGS, RANGE_WORDS
from extractor.values.currency import currency_of, page_currency
from extractor.values.numbers import MAX_DIGITS, NUMBER, decimal_mark, plain, to_decimal

# What stands between the texts of two elements in one line, and between lines.
SOFT, HARD = "\x1f", "\n"

_ALL_SIGNS = frozenset({*currencies.CODES, *currencies.SIGNS, *currencies.SHARED_SIGNS})
_LETTER = "A-Za-zÀ-žЀ-ӿ"
_WORD = re.compile(rf"[{_LETTER}]+\.?|[A-Za-z]{{0,3}}[$¥]")
_SYMBOLS = [one for one in (*_ALL_SIGNS, *currencies.LOCAL_SIGNS) if not _WORD.fullmatch(one)]
_SIGN = rf"[A-Za-z]{{0,3}}+[$¥](?:US|CA)?(?![A-Za-z])|{any_of(_SYMBOLS)}|[$¥]|[{_LETTER}]++\.?"
_SIGN_ENDINGS = {(sign + dot)[-2:] for sign in (*_ALL_SIGNS, *currencies.LOCAL_SIGNS) for dot in ("", ".")}
_SIGN_AFTER = re.compile(rf"(?:[.,]-{{1,2}}|\.(?= ))?([ {SOFT}]{{0,3}})({_SIGN})")
_SIGN_BEFORE = re.compile(rf"((?<![{_LETTER}])(?:{_SIGN})|[$¥€£₩₴₽₺₹])([ {SOFT}]{{0,3}})\Z")
_CENTS_AFTER_SIGN = re.compile(rf",?(\d\d)(?![\d.,%€]| [€%])| (\d\d)(?![^{SOFT}{HARD}])")
_CENTS_AFTER_SPACE = re.compile(r"[.,] \d\d(?!\d|[.,]\d)")
_SPACED_GROUPS = re.compile(r"(?: \d{3}(?!\d))+([.,]\d\d(?!\d))?")
_THREE_AFTER_MARK = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_RANGE_OPENING = re.compile(rf"(?:^|[{SOFT}{HARD}:(]|\b(?:{'|'.join(RANGE_OPENINGS)})) ?$", re.IGNORECASE)
_MYRIADS = re.compile(r"(\d\d{0,5}(?:\.\d{1,3})?) ?([万萬만]) ?(\d,?\d{3}|\d{1,3})?(?= ?[円元원])")
_PENCE = re.compile(r"(\d\d?(?:\.\d\d?)?)([p¢])(?!\w)")
_PENCE_OPENING = re.compile(rf"(?:^|[{SOFT}{HARD}(]|\b(?:was|now|only|save|from|price):? )\Z", re.IGNORECASE)
_MACHINE = re.compile(rf"\d{{1,{MAX_DIGITS}}}(?:\.\d{{1,{MAX_DIGITS}}})?")
_EDGES = ("", SOFT, HARD)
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


def parse_amount(text: str, page: Document | str = "") -> Decimal | None:
    """The first amount in a page's text, or a language's. One with a currency sign goes before a bare number."""
    text = " ".join(normal(text).split())
    amounts = scan(text, page)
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
    return text if text.isascii() else _MYRIADS.sub(_write_out, plain(text))


def scan(text: str, page: Document | str) -> list[Amount]:
    """Every number in normal text, with the sign that belongs to it. A mere language knows of no local currency."""
    line = _Line(text, page, None) if isinstance(page, str) else _Line(text, page.language, page)
    amounts: list[Amount] = []
    for number in NUMBER.finditer(text):
        taken = amounts[-1].end if amounts else 0
        if number.start() >= taken and (amount := line.amount_at(number, taken)):
            is_trailing = amount.sign and amount.start == number.start()
            if is_trailing and amounts and _opens_range(amounts[-1], amount.value, text, amount.start):
                amounts[-1] = amounts[-1]._replace(sign=amount.sign)
            amounts.append(amount)
    return amounts


class _Line(NamedTuple):
    text: str
    language: str
    document: Document | None

    def amount_at(self, number: re.Match[str], taken: int) -> Amount | None:
        text, digits, (start, end) = self.text, number[0], number.span()
        if text[end : end + 1] in ("p", "¢") and (small := self._in_pence(number)):
            return small
        if _lacks_zero(text, start, digits):
            digits, start = "0." + digits, start - 1
        elif start and text[start - 1].isalpha() and (groups := self._groups_after_letters(start, end, taken)):
            digits, end = digits + groups, end + len(groups)
        elif cents := _CENTS_AFTER_SPACE.match(text, end):
            # "118, 99 TL" is one amount only where nothing else is said. "1. 25 €" is the first entry of a list.
            whole = self._signed(digits + cents[0].replace(" ", ""), start, cents.end(), taken)
            is_alone = whole and text[whole.start - 1 : whole.start] in _EDGES and text[whole.end :][:1] in _EDGES
            if whole and is_alone and (cents[0][0] == "," or whole.start < start or not whole.sign or len(digits) > 2):
                return whole
        return self._signed(digits, start, end, taken)

    def _in_pence(self, number: re.Match[str]) -> Amount | None:
        """ "85p" and "99¢". The first only on its own or after a label, because of "60p" in a camera's name."""
        text, start = self.text, number.start()
        if not (found := _PENCE.match(text, start)) or text[start - 1 : start] in (".", "£", "$"):
            return None
        if found[2] == "p":
            is_british = self.document is None or page_currency(self.document) in (None, "GBP")
            if len(found[1]) == 1 or self.language[:2] not in ("", "en"):  # "2p" is a tent's size
                return None
            if not is_british or not _PENCE_OPENING.search(text, max(start - 16, 0), start):
                return None
        return Amount(Decimal(found[1]) / 100, "£" if found[2] == "p" else "$", start, found.end())

    def _groups_after_letters(self, start: int, end: int, taken: int) -> str:
        """The rest of "R1 273.00", which NUMBER leaves out because of names such as "A4 100 sheets"."""
        groups = _SPACED_GROUPS.match(self.text, end) if end - start <= 3 else None
        found = groups and _word_before(self.text, start, taken)
        if not (groups and found and self._known(found[1])) or self._sign_after(groups.end(), "")[0]:
            return ""
        return groups[0] if groups[1] or len(found[1]) > 1 or self._is_at_home(found[1]) else ""

    def _signed(self, digits: str, first: int, end: int, taken: int) -> Amount | None:
        text, language = self.text, self.language
        sign, start = self._sign_before(first, end, taken)
        if sign in ("$", "£") and " " in digits and decimal_mark(language) == "." and "." not in digits:
            digits = digits.partition(" ")[0]  # "$5 100 count": English does not group with spaces
            end = first + len(digits)
        after, after_end = self._sign_after(end, digits)
        if after and digits.isdecimal() and len(digits) < 4 and _is_foreign_word(after, language, text, after_end):
            after = None
        if after and not sign:
            sign, end = after, after_end
            if sign == "€" and digits.replace(" ", "").isdecimal() and (cents := _CENTS_AFTER_SIGN.match(text, end)):
                is_own = cents[1] or (text[start - 1 : start] in _EDGES and text[end - 2].isdecimal())
                digits, end = (f"{digits},{cents[1] or cents[2]}", cents.end()) if is_own else (digits, end)
        elif after in currencies.CODES and sign in currencies.SHARED_SIGNS:  # "$20.00 CAD"
            sign, end = after, after_end
        elif text.startswith((",-", ".-"), end) and (sign or language[:2] not in _DASH_NUMBERS_LISTS):
            sign, end = sign or ",-", end + 2
        unclear = _THREE_AFTER_MARK.fullmatch(digits)
        value = to_decimal(digits, self.mark(sign, unclear[1]) if unclear else "")
        return None if value is None else Amount(value, sign, start, end)

    def mark(self, sign: str | None, written: str) -> str:
        """The mark that three more digits may follow as decimals. For most money they are thousands."""
        mark, document = decimal_mark(self.language), self.document
        if document is None:
            code = currencies.SIGNS.get(sign or "") or {"$": "USD"}.get(sign or "", sign)
        else:
            code = currency_of(sign, document) if sign else page_currency(document)
        if code in currencies.THREE_DECIMALS:
            return written if sign and (written == "." or code == "TND") else mark or "."
        if code in currencies.NO_DECIMALS:
            return ""
        is_as_written = code in currencies.POINT_CURRENCIES or (sign == "$" and code is None)
        return mark if sign is None or (mark == "." and is_as_written) or (mark == "," and code == "EUR") else ""

    def _is_at_home(self, sign: str) -> bool:
        codes = currencies.LOCAL_SIGNS.get(sign) or currencies.SHARED_SIGNS.get(sign)
        return bool(codes and self.document and page_currency(self.document) in codes)

    def _known(self, word: str) -> str | None:
        for sign in (word, word.removesuffix(".")):
            # One Latin letter is a litre, a gram or a size at home too.
            is_local = sign in currencies.LOCAL_SIGNS and (len(sign) > 1 or not sign.isascii())
            if sign in _ALL_SIGNS or (is_local and self._is_at_home(sign)):
                return sign
        return word[-1] if word[-1] in "$¥" else None

    def _sign_before(self, start: int, end: int, taken: int) -> tuple[str | None, int]:
        text = self.text
        if not (found := _word_before(text, start, taken)):
            return None, start
        sign = self._known(found[1])
        is_local = sign not in _ALL_SIGNS
        if not sign or sign in currencies.TRAILING_SIGNS or (found[1][-1] == "." and sign != found[1] and not is_local):
            return None, start
        if sign[-1].isalpha() and _is_model_name(text, start, end, sign, found[2]):
            return None, start
        if sign in currencies.SHARED_SIGNS:  # "CAD $20", "US $20"
            words = text[max(taken, found.start() - 5) : found.start()].rpartition(HARD)[2].split()
            if words and words[-1] in currencies.CODES:
                return words[-1], text.rindex(words[-1], 0, found.start())
            # One letter apart from its sign is a size, as in "S $35".
            if words and len(words[-1]) > 1 and words[-1].isupper() and words[-1] + sign in currencies.SIGNS:
                return words[-1] + sign, text.rindex(words[-1], 0, found.start())
        return sign, found.start(1) if is_local else found.end(1) - len(sign)

    def _sign_after(self, end: int, digits: str) -> tuple[str | None, int]:
        text = self.text
        if not (found := _SIGN_AFTER.match(text, end)):
            return None, end
        sign = self._known(found[2])
        if not sign or sign in currencies.LEADING_SIGNS or not found[2].startswith(sign):
            return None, end
        stop = found.start(2) + len(sign)
        if sign not in currencies.TRAILING_SIGNS and _next_number_owns(text, stop, found[1], digits, sign):
            return None, end
        if sign == "$" and text[stop : stop + 4].strip() in currencies.CODES:  # "20,00 $ CAD"
            return text[stop : stop + 4].strip(), min(len(text), stop + 4)
        return sign, stop


def with_local_sign(amount: Amount, text: str, sign: str, document: Document) -> Amount:
    """A bare number as an amount in a sign that its element vouches for, which may settle its separator."""
    unclear = _THREE_AFTER_MARK.fullmatch(text, amount.start, amount.end)
    value = unclear and to_decimal(unclear[0], _Line(text, document.language, document).mark(sign, unclear[1]))
    return amount._replace(value=value or amount.value, sign=sign)


def _word_before(text: str, start: int, taken: int) -> re.Match[str] | None:
    """What may be a sign before a number. Its last letters rule out most words, and so spare the slow search."""
    reach = max(taken, start - _SIGN_REACH)
    ending = text[reach:start].rstrip(" " + SOFT)[-2:]
    return _SIGN_BEFORE.search(text, reach, start) if ending in _SIGN_ENDINGS or ending[-1:] in _SIGN_ENDINGS else None


def _lacks_zero(text: str, start: int, digits: str) -> bool:
    """As in "$.75" and ".75 €", but not in "Rs.75" or after an ellipsis."""
    is_bare = text[start - 1 : start] == "." and digits.isdecimal()
    return is_bare and (start == 1 or text[start - 2] in f"{SOFT}{HARD} (€£$")


def _is_foreign_word(sign: str, language: str, text: str, end: int) -> bool:
    home = currencies.HOME_LANGUAGES.get(sign)
    goes_on = text[end : end + 1] not in _EDGES
    return home is not None and not language.startswith(home) and (goes_on or (sign == "Ft" and bool(language)))


def _opens_range(low: Amount, high: Decimal, text: str, high_start: int) -> bool:
    """Whether a bare number shares the sign of the next, as in "10 - 20 €" and not in "Size 10 - 20 €"."""
    if low.sign or high_start - low.end > 8 or text[low.end : high_start].strip(" " + SOFT) not in RANGE_WORDS:
        return False
    return low.value < high < low.value * 50 and bool(_RANGE_OPENING.search(text, max(0, low.start - 12), low.start))


def _write_out(found: re.Match[str]) -> str:
    return str(int(Decimal(found[1]) * MULTIPLIERS[found[2]]) + int((found[3] or "0").replace(",", "")))


def _is_model_name(text: str, start: int, end: int, sign: str, gap: str) -> bool:
    """Whether letters before digits are more likely a name ("R105", "RM750x") than a currency."""
    number = text[start:end]
    if text[end : end + 1].isalpha():
        return True
    if sign == "R":
        return not re.search(r"[.,]\d\d$|[ ,]\d{3}$", number)
    return not gap and len(sign) < 3 and number.isdecimal() and not text.startswith((",-", ".-"), end)


def _next_number_owns(text: str, stop: int, gap: str, digits: str, sign: str) -> bool:
    """Whether a sign between two numbers leads the second, as in "pack of 2 $12.99"."""
    ahead = text[stop : stop + 3]
    next_gap = ahead.removesuffix(ahead.lstrip(" " + SOFT))
    if not (following := NUMBER.match(text, stop + len(next_gap))):
        return False
    if SOFT in gap and not next_gap and sign in ("€", "EUR") and not following[0].isdecimal():
        return True  # a name that ends in a number, then "€80.90" in an element of its own
    own = _SIGN_AFTER.match(text, following.end())
    # A price in two currencies, "12 лв. 6,14 €", has a sign after each amount.
    is_signed = own and (own[2].startswith(sign) or (next_gap and own[2] in currencies.SIGNS))
    if is_signed and sign not in ("$", "£"):
        return False
    if (distance := _distance(gap)) != (next_distance := _distance(next_gap)):
        return next_distance < distance
    return sign in ("$", "£", "¥") or (digits.isdecimal() and not following[0].isdecimal())


def _distance(gap: str) -> int:
    return 2 if SOFT in gap else len(gap[:1])

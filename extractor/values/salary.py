"""A salary as people write it: a sum or a range, its currency, and the time that it pays for."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal

from extractor.dom.document import Document
from extractor.locales import jobs as words
from extractor.locales.currencies import CODES
from extractor.locales.matching import any_of, says
from extractor.locales.values import MULTIPLIERS
from extractor.values.amounts import Amount, normal, scan
from extractor.values.currency import currency_of
from extractor.values.numbers import plain

_MAX_TEXT = 400
_FACTORS = {word.lower(): factor for word, factor in MULTIPLIERS.items()} | words.LARGE_UNITS
_SHORT_SUM = r"(?<![\d.,])(\d{1,3},\d{3}|\d{1,4}(?:[.,]\d\d?)?)"
_FACTOR = rf"((?:{'|'.join(sorted(_FACTORS, key=len, reverse=True))})(?![^\W_\u3040-\ud7af]))\.?"
_SCALED = re.compile(
    rf"(?:{_SHORT_SUM}( ?(?:{'|'.join(sorted(words.RANGE))}) ?\D{{0,3}}?))?{_SHORT_SUM} ?{_FACTOR}", re.I
)
_WORD = re.compile(r"[^\W\d_]+")
_ABBREVIATION = re.compile(r"\bp[./] ?([amhw])\b")
_AFTER_PER = re.compile(rf"(?:/ ?|\bp(?:ar|er|r)\.? )({'|'.join(words.PERIODS_AFTER_PER)})\b")
_PENSION_PLAN = re.compile(r"(?<![$€£\d])401 ?\(?k\)?", re.IGNORECASE)
_NOT_PERIOD = re.compile(any_of(words.NOT_PERIODS))
_ADDED = re.compile(r"[^\W\d] (?:\+|plus) (?:an? |up to )?\Z", re.IGNORECASE)
_CLAUSE_END = re.compile(rf"[+,;(|·•&]|\. |\b{any_of(words.PLUS)}\b")
_WORKING_TIME = re.compile(rf"\b\d{{1,2}}(?:[.,]\d)?[ -]?(?:{'|'.join(words.COUNTED)})\b.{{0,14}}")


@dataclass(frozen=True, slots=True)
class Salary:
    """ "From" a sum gives no `high`, and "up to" no `low`. A plain sum is both."""

    low: Decimal | None
    high: Decimal | None
    currency: str | None
    period: str | None

    def values(self) -> dict[str, object]:
        names = ("salary_min", "salary_max", "salary_currency", "salary_period")
        pairs = zip(names, (self.low, self.high, self.currency, self.period), strict=True)
        return {name: value for name, value in pairs if value is not None}


def parse_salary(text: str, document: Document, *, labelled: bool = False) -> Salary | None:
    """The first sum of money in `text`. Under a label that says "salary", a large number needs no currency sign."""
    text = _PENSION_PLAN.sub("", " ".join(plain(text[:_MAX_TEXT]).split()))
    text = normal(_SCALED.sub(_written_out, text))
    amounts = [amount for amount in scan(text, document) if amount.value and not _is_perk(amount, text)]
    place = next((place for place, amount in enumerate(amounts) if amount.sign), None)
    if place is None and labelled:
        place = next((place for place, one in enumerate(amounts) if one.value >= 500 and not _is_year(one, text)), None)
    if place is None:
        return None
    first = last = amounts[place]
    if place + 1 < len(amounts) and _lacks_thousands(first, amounts[place + 1]):
        scaled = first._replace(value=first.value * 1000)
        first = last = scaled if _are_range(scaled, amounts[place + 1], text) else first
    if place and _are_range(amounts[place - 1], first, text):
        first = amounts[place - 1]
    elif place + 1 < len(amounts) and _are_range(first, amounts[place + 1], text):
        last = amounts[place + 1]
    before, after = text[: first.start].lower(), text[last.end :].lower()
    sign = last.sign if last.sign in CODES else first.sign or last.sign  # "$50,000 - $60,000 USD"
    is_ceiling = first is last and _ends_with(before, words.UP_TO)
    is_floor = first is last and (_ends_with(before, words.FROM) or _is_open_ended(after))
    later = next((amount.start for amount in amounts if amount.sign and amount.start > last.start), len(text))
    return Salary(
        None if is_ceiling else first.value,
        None if is_floor and not is_ceiling else last.value,
        currency_of(sign, document) if sign else None,
        period_in(text[last.end : min(later, last.end + 40)]) or period_in(before[-40:], is_before=True),
    )


def period_in(text: str, *, is_before: bool = False) -> str | None:
    """The period named nearest to the sum. "40 hours a week" is working time, and names none."""
    text = _WORKING_TIME.sub(" ", _ABBREVIATION.sub(r"p\1", _NOT_PERIOD.sub(" ", text.lower())))
    found = _WORD.findall(_AFTER_PER.sub(lambda short: f" {words.PERIODS_AFTER_PER[short[1]]}", text))
    for word in reversed(found) if is_before else found:
        if period := next((period for period, names in words.PERIODS.items() if word in names), None):
            return period
    for period, names in words.PERIODS.items():
        if any(name in text for name in names if len(name) > 1 and name[-1] >= "\u3040"):
            return period
    return None


def _written_out(found: re.Match[str]) -> str:
    """ "50-60k" as "50000-60000". "LPA" is lakhs per annum."""

    def scaled(digits: str) -> str:
        number = digits.replace(",", "") if len(digits.partition(",")[2]) == 3 else digits.replace(",", ".")
        return str(int(Decimal(number) * _FACTORS[found[4].lower()]))

    return (
        (scaled(found[1]) + found[2] if found[1] else "")
        + scaled(found[3])
        + (" pa" if found[4].lower() == "lpa" else "")
    )


def _is_perk(amount: Amount, text: str) -> bool:
    """As in "Competitive + £3,000" and "$5,000 sign-on bonus"."""
    is_added = _ADDED.search(text, max(amount.start - 15, 0), amount.start) is not None
    return is_added or says(_CLAUSE_END.split(text[amount.end : amount.end + 35].lower())[0], words.PERKS)


def _lacks_thousands(first: Amount, second: Amount) -> bool:
    """As in "£45-55,000"."""
    return 10 <= first.value < 1000 and second.value % 500 == 0 and 1 < second.value / first.value / 1000 < 3


def _is_open_ended(after: str) -> bool:
    """ "£40,000+" is, and "£40,000 + pension" is not."""
    return after.lstrip().startswith(words.OR_MORE) and not re.match(r" \+ ?\w", after)


def _is_year(amount: Amount, text: str) -> bool:
    return text[amount.start : amount.end].isdecimal() and 1990 <= amount.value <= 2099 and amount.value % 50 != 0


def _are_range(first: Amount, second: Amount, text: str) -> bool:
    between = text[first.end : second.start].lower().replace("/", " ").split()
    is_joined = 0 < len(between) <= 3 and between[-1] in words.RANGE
    is_joined = is_joined and (len(between) == 1 or period_in(" ".join(between[:-1])) is not None)
    is_joined = is_joined or (0 < len(between) <= 3 and between[0].strip(".:") in words.MAXIMUM)
    return is_joined and first.value <= second.value <= 20 * first.value


def _ends_with(text: str, phrases: tuple[str, ...]) -> bool:
    text = " " + text.rstrip(" .:")
    return any(text.endswith(phrase if phrase[0] >= "\u3040" else f" {phrase}") for phrase in phrases)

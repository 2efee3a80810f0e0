"""Dates as pages write them. A date needs its day, month and year: nothing is filled in from today."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, timezone

from extractor.locales import dates as words
from extractor.locales.lists import in_language
from extractor.values.numbers import plain

MAX_TEXT = 2000

_WORD = r"([^\W\d_]{3,14})\.?"
_ORDINAL = f"(?:{'|'.join(words.ORDINALS)}|[.º°])?"
_OF = f"(?:(?:{'|'.join(words.OF)}) )?"
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)[日일]?")
_YEAR_LAST = re.compile(r"(?<![\d.])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d|\.\d)")
_DAY_MONTH = re.compile(rf"(?<!\d)(\d\d?){_ORDINAL}[ -]?{_OF}{_WORD},?[ -]{_OF}(\d{{4}})(?!\d)")
_MONTH_DAY = re.compile(rf"(?<![^\W\d_]){_WORD} (\d\d?){_ORDINAL},? (\d{{4}})(?!\d)")
_YEAR_MONTH = re.compile(rf"(?<!\d)(\d{{4}})\.? {_WORD} (\d\d?)(?!\d)")
_DAY_IN_FIGURES = re.compile(
    r"(?<![\d.])\d\d?\.\d\d?\.(?!\d)|(?<![\d/])(?:[0-3]\d/[01]\d|[01]\d/[0-3]\d)(?![\w/])|\d ?[月월] ?\d\d? ?[日일]"
)
_DAY_BY_NAME = re.compile(rf"\b(?=\d\d?{_ORDINAL} {_OF}{_WORD}|{_WORD} \d\d?(?!\d))")
_TIME = re.compile(
    rf"(?:\D{{0,12}}?)(?P<half>{'|'.join(words.MORNING + words.AFTERNOON)})? ?(?P<hour>\d\d?)"
    r"(?:[:h時时시] ?(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?|(?= ?[ap]\.?m\b))"
    r" ?(?:(?P<ampm>[ap])\.?m\b\.?)? ?(?P<utc>z\b|utc|gmt)?(?P<offset>[+-]\d\d:?\d\d)?"
)

_Parts = tuple[int, int, int, re.Match[str]]


def parse_date(text: str, language: str = "") -> date | datetime | None:
    """The first whole date in `text`, with its time if one follows. 03/04/2025 needs a language that settles it."""
    text = " ".join(plain(text[:MAX_TEXT]).lower().split())
    for year, month, day, found in sorted(_candidates(text, language.lower()), key=lambda parts: parts[3].start()):
        try:
            value = date(year, month, day)
        except ValueError:
            continue
        clock = _time_at(text, found.end())
        return value if clock is None else datetime.combine(value, clock)
    return None


def names_a_day(text: str) -> bool:
    """Whether a short text holds a day of some year: "12 March", "12.03.", "3月12日"."""
    text = plain(text).lower()
    if _YEAR_FIRST.search(text) or _YEAR_LAST.search(text) or _DAY_IN_FIGURES.search(text):
        return True
    names = (found[1] or found[2] for found in _DAY_BY_NAME.finditer(text))
    # Elsewhere, three letters are too often another word: "set", "out", "ago".
    return any(name in (words.all_months() if len(name) > 3 else words.months("en")) for name in names)


def _candidates(text: str, language: str) -> Iterator[_Parts]:
    for found in _YEAR_FIRST.finditer(text):
        yield int(found[1]), int(found[2]), int(found[3]), found
    for found in _YEAR_LAST.finditer(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        if len(found[4]) == 2:
            if len(found[1] + found[3]) < 4 and found[2] != "/":  # a version number, as likely as not
                continue
            year += 2000 if year < 70 else 1900
        if (month_first := _month_first(first, second, found[2], language)) is not None:
            yield (year, first, second, found) if month_first else (year, second, first, found)
    for pattern, (year_at, month_at, day_at) in (
        (_DAY_MONTH, (3, 2, 1)),
        (_MONTH_DAY, (3, 1, 2)),
        (_YEAR_MONTH, (1, 2, 3)),
    ):
        for found in pattern.finditer(text):
            if month := _month(found[month_at], language):
                yield int(found[year_at]), month, int(found[day_at]), found


def _month_first(first: int, second: int, mark: str, language: str) -> bool | None:
    if first > 12 or second > 12 or first == second:
        return second > 12
    if mark == ".":
        return False
    region, month_first_in = language.partition("-")[2], in_language(language, "dates.month_first_in")
    if not language or (month_first_in and not region) or region in in_language(language, "dates.either_first_in"):
        return None
    return region in month_first_in


def _month(word: str, language: str) -> int | None:
    return words.months(language.partition("-")[0]).get(word) or words.all_months().get(word)


def _time_at(text: str, place: int) -> time | None:
    if not (found := _TIME.match(text, place)):
        return None
    hour = int(found["hour"])
    if found["ampm"] or found["half"]:
        hour = hour % 12 + 12 * (found["ampm"] == "p" or found["half"] in words.AFTERNOON)
    try:
        zone = UTC if found["utc"] else None
        # In "19:00-21:00" the second time is the end, not an offset.
        if (offset := found["offset"]) and (found["second"] or found["utc"] or text[place] == "t"):
            zone = timezone(int(offset[0] + "1") * timedelta(hours=int(offset[1:3]), minutes=int(offset[-2:])))
        return time(hour, int(found["minute"] or 0), int(found["second"] or 0), tzinfo=zone)
    except ValueError:
        return None

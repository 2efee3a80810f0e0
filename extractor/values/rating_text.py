"""What one short text says of a rating, out of 5, or of a number of reviews."""

from __future__ import annotations

import re
from functools import lru_cache

from extractor.dom.text import fold
from extractor.locales import values as words
from extractor.locales.values import COUNTERS, MULTIPLIERS, POINTS
from extractor.values.numbers import NUMBER, parse_integer, plain
from extractor.values.phrases import Phrases, tokens_of

MAX_TEXT = 120

_RATING_WORDS, _REVIEW_WORDS = Phrases({"rating": words.RATING_WORDS}), Phrases({"review": words.REVIEW_WORDS})
_RATERS = Phrases({"raters": words.RATERS})
_VALUE = r"(\d(?<![\d.,/]\d)\d{0,2}(?:[.,]\d{1,4})?)"
_OUT_OF = "|".join(map(re.escape, words.OUT_OF))
_SCALED = re.compile(rf"{_VALUE} ?(?:[^\W\d]{{1,9}} )?(?:{_OUT_OF}) ?(5|10|100)(?:[.,]0)?(?![\d/]|[.,]\d)", re.I)
_SCALE_FIRST = re.compile(rf"5 ?(?:{'|'.join(words.AFTER_SCALE)}) ?(\d(?:[.,]\d\d?)?)")
_LONE = re.compile(r"(\d(?<![\d.,]\d)(?:[.,]\d\d?)?)(?![\d.,%]|[ ']\d{3})")
_BY_STAR = re.compile(r"[★☆⭐]\ufe0f? ?(\d[.,]\d\d?)(?!\d)|(?<![\d.,])(\d(?:[.,]\d\d?)?) ?[★⭐]")
BRACKETED = re.compile(rf"[(\[] ?(\d[\d.,' ]{{0,10}}[kK万]?)\+? ?[{COUNTERS}×x]? ?[)\]]")
_CLAUSE = re.compile(r"[·•|()（）、，]| [-–—/] (?!(?:5|10|100)\b)|[,;] ")
WHOLE = re.compile(r"\d{1,3}(?:[., ]?\d{3}){0,2}")
AVERAGE = re.compile(r"[0-5][.,]\d\d?")
_AFTER_AVERAGE = re.compile(f"^ ?[{POINTS}]")
_ENDS_IN_AVERAGE = re.compile(r"(\d.{0,40}[^\d.,])([0-5][.,]\d\d?)[ )★⭐]{0,3}")
_POINTS = re.compile(rf"([1-5]\.\d\d?) ?[{POINTS}]")
PERCENT = re.compile(r"(?<![\d.,])(\d{2,3}) ?%")
HINT = re.compile(r"[\d★]")


@lru_cache(maxsize=4096)
def rating_of(text: str, known: bool = False) -> float | None:
    """The rating in a short text, out of 5. `known` says that the markup calls the text a rating."""
    if len(text := fold(plain(text))) > MAX_TEXT:
        return None
    if found := _SCALE_FIRST.search(text) or _POINTS.fullmatch(text):
        return _within(as_float(found[1]), 5)
    if found := _SCALED.search(text):
        alone = not BRACKETED.sub("", text.replace(found[0], "")).strip(" ★☆⭐")
        # A bare "2/5" may number a slide.
        alone = alone and (not found[1].isdecimal() or text != found[0])
        if known or alone or _RATING_WORDS.within(text) or _REVIEW_WORDS.within(text):
            return _within(as_float(found[1]), int(found[2]))
    if ("★" in text or "⭐" in text) and (found := _BY_STAR.search(text)):
        return _within(as_float(found[1] or found[2]), 5)
    if (found := PERCENT.search(text)) and found.end() == len(text) and _RATING_WORDS.whole(text):
        return _within(as_float(found[1]), 100)
    if (found := _LONE.search(text)) and review_count_of(text) != as_float(found[1]):
        tokens = tokens_of(text.rstrip(POINTS))
        listed = sum(hit.end - hit.start for hit in (*_RATING_WORDS.find(tokens), *_REVIEW_WORDS.find(tokens)))
        if _RATING_WORDS.within(text) and len(tokens) - tokens.count("#") - listed <= known:
            return _within(as_float(found[1]), 5)
    return None


@lru_cache(maxsize=4096)
def review_count_of(text: str) -> int | None:
    """The number beside a word for reviews: "1,204 reviews", "Reviews (12)"."""
    if len(text := fold(plain(text))) > MAX_TEXT or not _REVIEW_WORDS.within(text):
        return None
    text = _SCALED.sub("", text)
    numbers = list(NUMBER.finditer(text))
    for number in reversed(numbers):
        rest = text[number.end() :]
        hits = _REVIEW_WORDS.find(tokens_of(re.sub(r"^(?:[kK万]\b)?\+?", "", rest)))
        is_average = AVERAGE.fullmatch(number[0]) and rest[:1] not in MULTIPLIERS
        if hits and not hits[0].start and not is_average and not _CLAUSE.match(rest.lstrip()):
            return parse_integer(text[number.start() :])
    if len(numbers) == 1 and _REVIEW_WORDS.whole(text.rstrip(COUNTERS + ") ")) and not _RATING_WORDS.within(text):
        return parse_integer(text)
    return _count_after_label(text, numbers[-1]) if numbers else None


@lru_cache(maxsize=4096)
def clauses_of(text: str) -> tuple[str, ...]:
    """The parts of a line that says several things: "In stock · 4.5 stars (12 reviews)"."""
    parts = _CLAUSE.split(text) if len(text) <= MAX_TEXT else []
    return tuple(filter(HINT.search, parts)) if len(parts) > 1 else ()


@lru_cache(maxsize=4096)
def summary_of(text: str) -> tuple[float, int] | None:
    """The rating and the count of a line that has these two numbers only: "Rated 4.5 by 12 buyers", "4.5 ★ | 12"."""
    text = fold(plain(text[: MAX_TEXT + 1]))
    scale = _SCALED.search(text)
    line = text.replace(scale[0], scale[1], 1) if scale and scale[2] == "5" else text
    if (last := _ENDS_IN_AVERAGE.fullmatch(line)) and as_float(last[2]) <= 5 and len(NUMBER.findall(last[1])) == 1:
        count = review_count_of(last[1])
        return None if count is None else (as_float(last[2]), count)
    if len(text) > MAX_TEXT or not (first := _LONE.search(line)) or as_float(first[1]) > 5:
        return None
    before, after = line[: first.start()], line[first.end() :]
    numbers = NUMBER.findall(after)
    if len(numbers) != 1 or any(map(str.isdigit, before)) or not AVERAGE.fullmatch(first[1]):
        return None
    has_star = "★" in line or "⭐" in line
    count = review_count_of(_AFTER_AVERAGE.sub("", after))
    is_bare = (
        has_star
        and not any(map(str.isalpha, line.rstrip(COUNTERS)))
        and WHOLE.fullmatch(after.strip(" ★☆⭐\ufe0f|·•" + COUNTERS))
    )
    if count is None and (is_bare or _RATERS.within(after)):
        count = parse_integer(after)
    is_rating = has_star or scale or _RATING_WORDS.within(line) or _REVIEW_WORDS.within(after)
    return (as_float(first[1]), count) if is_rating and count is not None else None


def _count_after_label(text: str, number: re.Match[str]) -> int | None:
    """The number that ends "4.5, reviews: 12". After a word that may also mean the rating, it could be that."""
    tokens = tokens_of(text[: number.start()])
    hits = _REVIEW_WORDS.find(tokens)
    if not hits or hits[-1].end != len(tokens) or text[number.end() :].strip(COUNTERS + ") "):
        return None
    is_label = not hits[-1].start or tokens[hits[-1].start - 1] == "#" or text[: number.start()].endswith(": ")
    return parse_integer(number[0]) if is_label and not _RATING_WORDS.find(tokens[hits[-1].start :]) else None


def as_float(text: str) -> float:
    return float(text.replace(",", "."))


def _within(value: float, scale: int) -> float | None:
    return value * 5 / scale if value <= scale else None

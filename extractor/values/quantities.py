"""Units in stock, and the measure that a unit price is for."""

from __future__ import annotations

import re

from extractor.locales import variants as words
from extractor.values.phrases import Phrases, tokens_of

_COUNTS = Phrases({"count": "|".join(words.STOCK_COUNTS)})
_NOT_COUNTS = Phrases({"other": words.NOT_A_COUNT})
_AFTER_COUNT = {phrase.partition("#")[2].strip() for phrase in words.STOCK_COUNTS}
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_WHOLE = re.compile(r"\d{1,6}|\d{1,3}[.,]\d{3}")
_BOUND = re.compile(r"[<>≥≤~]\s*\d|\d\s*\+|\d\s*[-–]\s*\d|\d以上")
_MEASURE = "|".join(map(re.escape, sorted(words.MEASURES, key=len, reverse=True)))
_AMOUNT = rf"(?:(\d{{1,4}}(?:[.,]\d{{1,3}})?) ?)?((?:sq\.? ?)?(?:{_MEASURE}))(?![^\W_])"
_UNIT_AFTER = re.compile(rf"\W{{0,4}}?(?:/|\b(?:per|pro|je|por|par|le|au|al|за)\b) ?{_AMOUNT}", re.IGNORECASE)
_UNIT_BEFORE = re.compile(rf"(?<![^\W_]){_AMOUNT}\.? ?(?:[=:]|あたり|当たり|당)? ?\(?$", re.IGNORECASE)
# Quick tests of all the cards' text, so that those of most lists need no closer look. The first takes lower case.
MAY_SHOW_STOCK_COUNT = re.compile(rf"\d(?<![.,]\d\d)\s*(?:{'|'.join(sorted(map(re.escape, _AFTER_COUNT)))})")
MAY_SHOW_UNIT = re.compile(
    r"(?:/|\b(?:per|pro|je|au|le))\s*(?:\d{1,4}\s*)?(?:k?g|[mc]?l|m²?|oz|lb|[Ll]it|[Kk]ilo)\b|[gl]\s+=\s"
)


def stock_count_of(text: str) -> int | None:
    """The number in "In stock (8 available)" or "Only 3 left"; None for "10+ in stock" and "3 days left"."""
    numbers = _NUMBER.findall(text) if len(text) < 120 else []
    if not numbers or _BOUND.search(text) or _NOT_COUNTS.within(text):
        return None
    tokens = tokens_of(text)
    for hit in _COUNTS.find(tokens):
        place = tokens[: tokens.index("#", hit.start)].count("#")
        before = text[: text.index(numbers[place])].rstrip() if place < len(numbers) else "$"
        if before[-1:] not in ("$", "€", "£", "¥", "#") and _WHOLE.fullmatch(numbers[place]):
            return int(re.sub(r"\D", "", numbers[place]))
    return None


def unit_around(before: str, after: str) -> str | None:
    """The measure in the texts around an amount: "100 g" for "€4.38 / 100g", and "kg" for "1 kg = €9"."""
    found = _UNIT_AFTER.match(after) or _UNIT_BEFORE.search(before[-40:].rstrip())
    if found is None:
        return None
    return found[2] if found[1] in (None, "1") else f"{found[1]} {found[2]}"

"""Values inside longer texts: "Only 4 seats left", "Ida Roth · 3 May 2027", "by Ida Roth (1999)"."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from extractor.rules.patterns import NUMBER
from extractor.slots.items import Key, Value
from extractor.slots.kinds import EMAIL, PHONE, kinds_of

MAX_TEXT = 250
_MAX_PARTS = 8
_MIN_DISTINCT = 3
_TEMPLATE_SHARE = 0.8
_SEPARATORS = frozenset({"|", "·", "•", "-", "–", "—", "(", ")", ";"})
_WHOLE = frozenset({"phone", "email", "web address"})
_DATE = re.compile(r"[^\W\d]{3,9}\.? \d\d?(?:st|nd|rd|th)?, \d{4}|\d\d?\.? [^\W\d]{3,9}\.?,? \d{4}")
_TOKEN = re.compile(rf"{PHONE.pattern}|{_DATE.pattern}|[()]|[^\s()]*[^\s(),;:]|[,;:]")
_WORD_BEFORE = re.compile(r"([^\W\d_]+)\W{0,2}$")
_WORDS_AFTER = re.compile(r"\W?([^\W\d_]+(?: [^\W\d_]+)?)")


def parts_of(values: Mapping[int, Value]) -> dict[Key, dict[int, Value]]:
    """The parts that the values of one slot have in common, by item."""
    short = {index: value for index, value in values.items() if len(value.text) <= MAX_TEXT and " " in value.text}
    if len(short) < _TEMPLATE_SHARE * len(values):
        return {}
    split = {index: list(_TOKEN.finditer(value.text)) for index, value in short.items()}
    distinct = {short[index].text: {token[0] for token in found} for index, found in split.items()}
    counts = Counter(token for found in distinct.values() for token in found if not token[0].isdigit())
    shared = {token for token, count in counts.items() if count >= _TEMPLATE_SHARE * len(distinct)}
    marks = (shared if len(distinct) >= _MIN_DISTINCT else shared & {",", "by", "By"}) | _SEPARATORS
    parts: defaultdict[Key, dict[int, Value]] = defaultdict(dict)
    for index, value in short.items():
        for key, text, hint in (*_between(value.text, split[index], marks), *_typed(value.text)):
            if text != value.text:
                parts[key].setdefault(index, replace(value, text=text, hint=hint or value.hint, members=()))
    return parts


def _between(text: str, tokens: list[re.Match[str]], marks: frozenset[str] | set[str]) -> Iterator[tuple[Key, str, str]]:
    """The stretches between the template's own words and marks, each with the words that lead to it."""
    lead: list[str] = []
    run: list[re.Match[str]] = []
    seen = Counter[str]()
    for token in (*tokens, None):
        if token is not None and token[0] not in marks:
            run.append(token)
            continue
        if run and seen.total() < _MAX_PARTS:
            seen[before := " ".join(lead[-1:])] += 1
            words = " ".join(word for word in lead[-3:] if any(map(str.isalpha, word)))
            yield ("between", before, seen[before]), text[run[0].start() : run[-1].end()], words
        lead = [*([] if run else lead), *([token[0]] if token else [])]
        run = []


def _typed(text: str) -> Iterator[tuple[Key, str, str]]:
    """Phone numbers, e-mail addresses and dates; then each other number, named by the words around it."""
    rest = text
    for name, pattern in (("phone", PHONE), ("email", EMAIL), ("date", _DATE)):
        if (found := pattern.search(rest)) and name in kinds_of(found[0]):
            yield (name,), found[0], ""
            rest = rest.replace(found[0], " ")
    if rest == text and not _WHOLE.isdisjoint(kinds_of(text)):
        return
    for number in list(NUMBER.finditer(rest))[:_MAX_PARTS]:
        before, after = _WORD_BEFORE.search(rest[: number.start()][-30:]), _WORDS_AFTER.match(rest, number.end())
        if words := after[1] if after else before[1] if before else "":
            yield ("number", words[:3].casefold()), number[0], words

"""Values inside longer texts: "Only 4 seats left", "Ida Roth · 3 May 2027", "by Ida Roth (1999)"."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain

from extractor.rules.patterns import NUMBER
from extractor.slots.kinds import EMAIL, PHONE, kinds_of
from extractor.slots.values import Key, Value

Cut = tuple[Key, str, str]
"""A part's key, its text, and the words that name it."""

MAX_TEXT = 250
_MAX_PARTS = 8
_MIN_DISTINCT = 3
_TEMPLATE_SHARE = 0.8
_SEPARATORS = frozenset({"|", "·", "•", "-", "–", "—", "(", ")", ";"})
_WHOLE = frozenset({"phone", "email", "web address"})
_DATE = re.compile(r"[^\W\d]{3,9}\.? \d\d?(?:st|nd|rd|th)?, \d{4}|\d\d?\.? [^\W\d]{3,9}\.?,? \d{4}")
_TOKEN = re.compile(rf"{PHONE.pattern}|{_DATE.pattern}|[()]|[^\s()]*[^\s(),;:]|[,;:]")
_INNER_LABEL = re.compile(r" ([A-ZÀ-Ý][^\W\d]+\.?): ")
_STRONG_SEPARATOR = re.compile(r" [|·•–—-] ")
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
        inner = [found for found in _INNER_LABEL.finditer(value.text) if len(values) == 1 or found[1] in shared]
        if inner and value.label:
            cuts = _after_labels(value, inner)
        elif value.members:
            cuts = chain((cut for cut in _typed(value.text) if cut[0][0] != "number"), _coarse(value.text))
        else:
            cuts = chain(_typed(value.text), _coarse(value.text), _between(value.text, split[index], marks))
        for key, text, hint in cuts:
            if text and text != value.text:
                label = hint if key[0] == "inner" else value.label
                parts[key].setdefault(
                    index, replace(value, text=text, label=label, hint=hint or value.hint, members=())
                )
    return parts


def _after_labels(value: Value, labels: list[re.Match[str]]) -> Iterator[Cut]:
    """Several facts in one text: "6-5 Weight: 205 lbs" under the label "Height"."""
    names, starts = [value.label, *(found[1] for found in labels)], [0, *(found.end() for found in labels)]
    for name, start, end in zip(names, starts, [*(found.start() for found in labels), len(value.text)], strict=True):
        yield ("inner", name), value.text[start:end].strip(" ,;"), name


def _coarse(text: str) -> Iterator[Cut]:
    """Stretches that keep their commas: between strong separators, and before a phone number."""
    pieces = _STRONG_SEPARATOR.split(text)
    yield from ((("piece", index), piece, "") for index, piece in enumerate(pieces[:_MAX_PARTS]))
    if (found := PHONE.search(text)) and "phone" in kinds_of(found[0]):
        yield ("piece", "before phone"), text[: found.start()].strip(" ,|·•-"), ""


def _between(text: str, tokens: list[re.Match[str]], marks: set[str]) -> Iterator[Cut]:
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


def _typed(text: str) -> Iterator[Cut]:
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

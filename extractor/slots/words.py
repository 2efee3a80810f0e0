"""How alike two names are, by their words alone: "Pub. date" and publication_date, "Directed by" and director."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import takewhile

from extractor.locales.lists import word_set

Words = tuple[str, ...]

STOP_WORDS = word_set(
    "a an the of for in on at to by from with and or as is are it its this that which our your my s per has have no"
)
_TOKEN = re.compile(r"[^\W\d_]+|\d+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ings?|ions?|ers?|ors?|ed|es|e|s|y)$")
_VOWELS = frozenset("aeiou")
_NUMBER_WEIGHT = 0.4
_ASIDE = re.compile(r"[(\[/,|&–]| - ")
_PARTICIPLE = re.compile(r"\w{3,}(?:ed|able)|left|spoken|made|built|sold")
_EMPTY_NOUNS = word_set(
    """name names type types kind style category class family group level status range format list tags options
    info information detail details description specs specification specifications requirement requirements"""
)
_NOT_ITS_OWN = word_set("previous former ex next other similar related")


@lru_cache(maxsize=16384)
def tokens(text: str) -> Words:
    """Lower-case words and numbers, without accents."""
    text = unicodedata.normalize("NFKD", _CAMEL_HUMP.sub(" ", text)).casefold()
    return tuple(_TOKEN.findall("".join(letter for letter in text if not unicodedata.combining(letter))))


def content_words(text: str) -> Words:
    """Without stop words, unless it has no others."""
    return tuple(word for word in tokens(text) if word not in STOP_WORDS) or tokens(text)


@lru_cache(maxsize=65536)
def word_similarity(first: str, second: str) -> float:
    """1 for one word, less for two forms of it or for an abbreviation, and 0 for different words."""
    if first == second:
        return 1.0
    short, long = sorted((first, second), key=len)
    if not short.isalpha() or len(short) < 2:
        return 0.0
    if short >= "\u3040":  # No spaces between words, so a label is one token.
        return 0.8 if short in long else 0.0
    if short[0] != long[0]:
        return 0.6 if len(short) > 4 and len(long) > len(short) + 2 and long.endswith(short) else 0.0
    if long in (f"{short}s", f"{short}es", f"{short[:-1]}ies"):
        return 1.0
    if _ENDING.sub("", short) in (_ENDING.sub("", long), long) or _ENDING.sub("", long) == short:
        return 0.9
    shared = next((index for index, letter in enumerate(short) if letter != long[index]), len(short))
    # One that holds all of the other is a compound: a "Herstellernummer" is no "Hersteller".
    if 5 <= shared < len(short) and len(long) >= shared + 3 and len(short) > 6:
        return 0.75
    if shared == len(short) >= 3 and len(long) >= 2 * len(short):
        return 0.7
    letters = iter(long)
    is_contraction = len(short) <= 4 < len(long) and _VOWELS.isdisjoint(short) and all(one in letters for one in short)
    return 0.75 if is_contraction and (len(short) > 2 or short[-1] == long[-1]) else 0.0


def share_found(wanted: Sequence[str], among: Collection[str]) -> float:
    """How much of `wanted` stands among other words, from 0 to 1."""
    if not wanted or not among:
        return 0.0
    weights = [_NUMBER_WEIGHT if word.isdigit() else 1.0 for word in wanted]
    found = (max(word_similarity(word, other) for other in among) for word in wanted)
    return sum(weight * match for weight, match in zip(weights, found, strict=True)) / sum(weights)


def name_similarity(name: Words, label: Words, allowed: Collection[str] = ()) -> float:
    """How well a label says `name`. Each further word in it counts against it, unless it is `allowed`."""
    if not name or not label:
        return 0.0
    if "".join(name) == "".join(label):
        return 1.0
    if len(name) > 2 and ("".join(word[0] for word in name),) == label:
        return 0.8
    ours, theirs = ({word for word in words if word.isdigit()} for words in (name, label))
    if ours and theirs and ours.isdisjoint(theirs):  # "ISBN-10" is no isbn_13
        return 0.0
    if not (recall := share_found(name, label)):
        return 0.0
    precision = share_found(label, {*name, *allowed})
    # "Fuel type" is no "fuel tank": where one word stands in place of another, it names another thing.
    return recall * (0.38 + 0.62 * precision) * (0.5 if recall <= 0.5 and precision <= 0.5 else 1)


def names_another_thing(name: Words, label: str, allowed: Collection[str]) -> bool:
    """Whether an English label has the name only to say which of something else it means.

    "Manufacturer part number" is a number, and "Country of manufacturer" a country; "Listed height" is a height.
    """
    words = tokens(_ASIDE.split(label, maxsplit=1)[0])
    if not (own := [index for index, word in enumerate(words) if share_found([word], name)]):
        return False
    before, after = words[: own[0]], words[own[-1] + 1 :]
    heads = [*takewhile(lambda word: word not in STOP_WORDS, after), *(before[-2:-1] if "of" in before[-1:] else ())]
    nouns = (word for word in heads if word.isalpha() and len(word) > 2 and not _PARTICIPLE.fullmatch(word))
    others = [*_NOT_ITS_OWN.intersection(before), *(word for word in nouns if word not in _EMPTY_NOUNS)]
    return any(not share_found([word], allowed) for word in others)

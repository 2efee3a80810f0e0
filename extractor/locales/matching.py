"""Finding the phrases of a word list in a text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby

_MAX_LISTS = 1_000
_known: dict[int, tuple[tuple[str, ...], re.Pattern[str]]] = {}


def _pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    """By identity, since hashing a long list takes more time than the search. The entry keeps the list alive."""
    if (entry := _known.get(id(phrases))) is None:
        if len(_known) > _MAX_LISTS:
            _known.clear()
        entry = _known[id(phrases)] = phrases, _compiled(phrases)
    return entry[1]


@cache
def _compiled(phrases: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(any_of(phrases))


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of `phrases`. It is a tree of their letters, many times faster than a flat list."""
    phrases = sorted(set(phrases))
    branches = [
        re.escape(first) + any_of(phrase[1:] for phrase in group)
        for first, group in groupby(filter(None, phrases), key=lambda phrase: phrase[0])
    ]
    is_optional = bool(branches) and "" in phrases
    return f"(?:{'|'.join(branches)}){'?' * is_optional}" if len(branches) > 1 or is_optional else "".join(branches)


def says(text: str, phrases: tuple[str, ...]) -> bool:
    """Whether the text holds one of `phrases`."""
    return bool(_pattern(phrases).search(text.lower().replace("’", "'")))


def is_one_of(text: str, phrases: tuple[str, ...]) -> bool:
    """Whether the text is one of `phrases`, give or take a colon."""
    return bool(_pattern(phrases).fullmatch(text.lower().strip(" :：!.")))

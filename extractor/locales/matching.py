"""Finding the phrases of a word list in a text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import groupby

_MAX_LISTS = 1_000


class _Matcher:
    def __init__(self, phrases: tuple[str, ...]) -> None:
        self.phrases = frozenset(phrases)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(any_of(self.phrases))


_by_content = cache(_Matcher)
_by_identity: dict[int, tuple[tuple[str, ...], _Matcher]] = {}


def _matcher(phrases: tuple[str, ...]) -> _Matcher:
    """By identity, since hashing a long list takes more time than the search. The entry keeps the list alive."""
    if (entry := _by_identity.get(id(phrases))) is None:
        if len(_by_identity) > _MAX_LISTS:
            _by_identity.clear()
        entry = _by_identity[id(phrases)] = phrases, _by_content(phrases)
    return entry[1]


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of `phrases`. It is a tree of their letters, many times faster than a flat list."""
    if len(phrases := sorted(set(phrases))) == 1:
        return re.escape(phrases[0])
    branches = [
        re.escape(first) + any_of(phrase[1:] for phrase in group)
        for first, group in groupby(filter(None, phrases), key=lambda phrase: phrase[0])
    ]
    is_optional = bool(branches) and "" in phrases
    return f"(?:{'|'.join(branches)}){'?' * is_optional}" if len(branches) > 1 or is_optional else "".join(branches)


def says(text: str, phrases: tuple[str, ...]) -> bool:
    """Whether the text holds one of `phrases`."""
    return bool(_matcher(phrases).pattern.search(text.lower().replace("’", "'")))


def is_one_of(text: str, phrases: tuple[str, ...]) -> bool:
    """Whether the text is one of `phrases`, give or take a colon."""
    return text.lower().strip(" :：!.") in _matcher(phrases).phrases

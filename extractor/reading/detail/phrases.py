"""The word lists of product pages, as patterns."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache


@cache
def _pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(alternatives(phrases))


def alternatives(phrases: Iterable[str]) -> str:
    """A pattern for any of `phrases`, longest first."""
    return "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))


def says(text: str, phrases: tuple[str, ...]) -> bool:
    """Whether the text holds one of `phrases`."""
    return bool(_pattern(phrases).search(text.lower().replace("’", "'")))


def is_one_of(text: str, phrases: tuple[str, ...]) -> bool:
    """Whether the text is one of `phrases`, give or take a colon."""
    return bool(_pattern(phrases).fullmatch(text.lower().strip(" :：!.")))

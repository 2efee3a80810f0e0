"""Finding listed phrases in short texts, in scripts with and without spaces."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"\d+(?:[.,]\d+)*|[{_CJK}]|[^\W\d_{_CJK}]+|[/%=#+×]")
_ACCENTS = re.compile("[\\u0300-\\u036f]")
MAX_TEXT = 300
MIN_UNACCENTED = 9


class Hit(NamedTuple):
    """A phrase's meaning and its place, counted in tokens."""

    meaning: str
    start: int
    end: int


@lru_cache(maxsize=8192)
def tokens_of(text: str) -> tuple[str, ...]:
    """Lower-case words. Each Chinese, Japanese or Korean character is a word, and each number is "#"."""
    text = text[:MAX_TEXT].lower()
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\u0307", "")
    return tuple("#" if token[0].isdigit() else token for token in _TOKEN.findall(text))


def _spellings(phrase: str) -> tuple[str, ...]:
    """Capitals often go without accents, and Greek ones always. A short Latin word may then be another word."""
    if (
        phrase.isascii()
        or (highest := max(phrase)) >= "\u0400"
        or (highest < "\u0370" and len(phrase) < MIN_UNACCENTED)
    ):
        return (phrase,)
    return phrase, _ACCENTS.sub("", unicodedata.normalize("NFD", phrase))


class Phrases:
    """Phrases by meaning. Each value lists its phrases between "|" or line ends; "#" stands for a number."""

    def __init__(self, phrases: Mapping[str, str]) -> None:
        self._phrases = phrases

    @cached_property
    def _index(self) -> dict[str, list[tuple[tuple[str, ...], str]]]:
        index: dict[str, list[tuple[tuple[str, ...], str]]] = {}
        for meaning, phrases in self._phrases.items():
            for phrase in phrases.replace("\n", "|").split("|"):
                for tokens in filter(None, map(tokens_of.__wrapped__, _spellings(phrase.strip()))):
                    index.setdefault(tokens[0], []).append((tokens, meaning))
        for entries in index.values():
            entries.sort(key=lambda entry: -len(entry[0]))
        return index

    def find(self, tokens: tuple[str, ...]) -> list[Hit]:
        """The phrases in `tokens` from left to right, the longest at each place."""
        index, hits, free = self._index, [], 0
        for start, token in enumerate(tokens):
            if start >= free and token in index:
                for phrase, meaning in index[token]:
                    if tokens[start : start + len(phrase)] == phrase:
                        free = start + len(phrase)
                        hits.append(Hit(meaning, start, free))
                        break
        return hits

    def within(self, text: str) -> str | None:
        """The meaning of the first phrase anywhere in `text`."""
        hits = self.find(tokens_of(text))
        return hits[0].meaning if hits else None

    def whole(self, text: str) -> str | None:
        """The meaning of `text` if it is nothing but listed phrases and numbers."""
        tokens = tokens_of(text)
        hits = self.find(tokens)
        if not hits:
            return None
        covered = {place for hit in hits for place in range(hit.start, hit.end)}
        rest = (token for place, token in enumerate(tokens) if place not in covered)
        return None if any(token.isalpha() for token in rest) else hits[0].meaning

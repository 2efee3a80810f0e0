"""Finding listed phrases in short texts, in scripts with and without spaces."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, NamedTuple

from extractor.locales.lists import phrases

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"([{_CJK}/%=#+×]|[^\W\d_{_CJK}]+)|\d+(?:[.,]\d+)*")
_ASCII_TOKEN = re.compile(r"([a-z]+|[/%=#+])|[0-9]+(?:[.,][0-9]+)*")
_ACCENTS = re.compile("[\\u0300-\\u036f]")
MAX_TEXT = 300
MIN_UNACCENTED = 9

_Branch = dict[str | None, Any]
"""The branch after each next token; and under None, the meaning of the phrase that ends here."""


class Hit(NamedTuple):
    """A phrase's meaning and its place, counted in tokens."""

    meaning: str
    start: int
    end: int


@lru_cache(maxsize=8192)
def tokens_of(text: str) -> tuple[str, ...]:
    """Lower-case words. Each Chinese, Japanese or Korean character is a word, and each number is "#"."""
    text = text[:MAX_TEXT].lower()
    if text.isascii():
        found = _ASCII_TOKEN.findall(text)
    else:
        found = _TOKEN.findall(unicodedata.normalize("NFKC", text).replace("\u0307", ""))
    return tuple([word or "#" for word in found])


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
    def _tree(self) -> _Branch:
        root: _Branch = {}
        for meaning, listed in self._phrases.items():
            for spelling in chain.from_iterable(map(_spellings, phrases(listed))):
                branch = root
                for token in tokens_of.__wrapped__(spelling):
                    branch = branch.setdefault(token, {})
                branch.setdefault(None, meaning)
        return root

    def find(self, tokens: tuple[str, ...]) -> list[Hit]:
        """The phrases in `tokens` from left to right, the longest at each place."""
        root, hits, free = self._tree, [], 0
        for start, token in enumerate(tokens):
            if token in root and start >= free and (hit := self._longest(tokens, start)):
                hits.append(hit)
                free = hit.end
        return hits

    def _longest(self, tokens: tuple[str, ...], start: int) -> Hit | None:
        branch, hit = self._tree, None
        for end, token in enumerate(tokens[start:], start + 1):
            if token not in branch:
                break
            branch = branch[token]
            if None in branch:
                hit = Hit(branch[None], start, end)
        return hit

    def within(self, text: str) -> str | None:
        """The meaning of the first phrase anywhere in `text`."""
        hits = self.find(tokens_of(text))
        return hits[0].meaning if hits else None

    def whole(self, text: str) -> str | None:
        """The meaning of `text` if it is nothing but listed phrases and numbers."""
        tokens, root = tokens_of(text), self._tree
        meaning, free = None, 0
        for start, token in enumerate(tokens):
            if start < free:
                continue
            if token in root and (hit := self._longest(tokens, start)):
                meaning, free = meaning or hit.meaning, hit.end
            elif token.isalpha():
                return None
        return meaning

"""Text around a value: its wording, and patterns that cut the value out of a sentence.

A pattern is literal text in which `{}` stands for the value and `*` for anything. It is matched by plain searching
from left to right, so that no edit can make it slow.
"""

from __future__ import annotations

import re
from functools import lru_cache

NUMBER = re.compile(r"\d+(?:[.,'’]\d+| \d{3}(?!\d))*")
VALUE = "{}"

_MAX_WORDING = 80
_MAX_CONTEXT = 40
_WILDCARD = re.compile(r"(\*|\{\})")
_UNSTABLE = re.compile(NUMBER.pattern + r"|[*{}]")
_LAST_TOKEN = re.compile(r"(?:[^\W\d]+|[^\w\s]+)\s*$")
_FIRST_TOKEN = re.compile(r"\s*(?:[^\W\d]+|[^\w\s]+)")


def wording(text: str) -> str:
    """The shape of a text: "Only # seats left"."""
    return NUMBER.sub("#", text)[:_MAX_WORDING]


def cut(pattern: str, text: str) -> str:
    """The part of `text` that stands at the pattern's `{}`; empty if the pattern does not fit."""
    first, *rest = _parts(pattern)
    if not text.startswith(first):
        return ""
    position, value = len(first), ""
    for index in range(0, len(rest), 2):
        wildcard, literal = rest[index : index + 2]
        if index + 2 < len(rest):
            end = text.find(literal, position)
        else:
            end = len(text) - len(literal) if text.endswith(literal) else -1
        if end < position:
            return ""
        if wildcard == VALUE:
            value = text[position:end]
        position = end + len(literal)
    return value.strip()


def patterns_for(text: str, start: int, end: int) -> list[str]:
    """Patterns that cut `text[start:end]` out of `text`, those that say most about its surroundings first."""
    wanted = text[start:end].strip()
    pairs = [(head, tail) for head in _heads(text[:start]) for tail in _tails(text[end:])]
    patterns = dict.fromkeys(head + VALUE + tail for head, tail in pairs)
    return [pattern for pattern in patterns if pattern != VALUE and cut(pattern, text) == wanted]


@lru_cache(maxsize=1024)
def _parts(pattern: str) -> list[str]:
    return _WILDCARD.split(pattern)


def _heads(before: str) -> list[str]:
    if not before:
        return [""]
    heads = [_UNSTABLE.sub("*", before)] if len(before) <= _MAX_CONTEXT else []
    if (token := _LAST_TOKEN.search(before[-_MAX_CONTEXT:])) and not _UNSTABLE.search(token[0]):
        heads.append(f"*{token[0]}" * min(before.count(token[0]), 10))
    return heads + (["* " * before.count(" ")] if before.endswith(" ") and before.count(" ") <= 3 else [])


def _tails(after: str) -> list[str]:
    if not after:
        return [""]
    tails = [_UNSTABLE.sub("*", after)] if len(after) <= _MAX_CONTEXT else []
    if (token := _FIRST_TOKEN.match(after[:_MAX_CONTEXT])) and not _UNSTABLE.search(token[0]):
        tails.append(f"{token[0]}*")
    return tails + ([" *"] if after.startswith(" ") else [])

"""Finding the JSON in what a model wrote."""

from __future__ import annotations

import json
import re
from typing import Any

from extractor.llm.errors import BadReply, TooLong

_MAX_REPAIR_CHARS = 50_000
_MAX_STARTS = 8
_THINKING_TAG = "(?:think|thinking|thought|reasoning)"
_START_OF_THINKING = re.compile(rf"\s*<{_THINKING_TAG}>", re.IGNORECASE)
_END_OF_THINKING = re.compile(f"</{_THINKING_TAG}>", re.IGNORECASE)
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[][{}]', re.DOTALL)
# A number stays the text that the model wrote: it is looked for on the page, and parsed there.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False)


def without_thinking(text: str) -> str:
    """What follows a model's thinking; nothing if the thinking never ends. Drafts in it are not the answer."""
    text = _END_OF_THINKING.split(text)[-1]
    return "" if _START_OF_THINKING.match(text) else text


def parse_reply(text: str) -> Any:
    """The first object or list of objects, also after prose or thinking, in a fence, or with small faults.

    JSON that stops early raises TooLong and is never mended, since half a value looks like a value.
    """
    text = without_thinking(text)
    position = 0
    for _ in range(_MAX_STARTS):
        if not (start := re.compile(r"\{|\[\s*[{\]]").search(text, position)):
            break
        position = _closing(text, start.start())
        if (value := _decode(text[start.start() : position])) is not None:
            return value
    raise BadReply(f"the model's reply holds no JSON: {text.strip()[:80]!r}")


def _closing(text: str, start: int) -> int:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text, start):
        depth += (token[0] in "{[") - (token[0] in "}]")
        if depth == 0:
            return token.end()
    raise TooLong("the model's reply stops in the middle")


def _decode(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except RecursionError:
        return None
    except ValueError:
        return _repair(text) if len(text) <= _MAX_REPAIR_CHARS and ":" in text else None


def _repair(text: str) -> Any:
    from json_repair import repair_json

    try:
        value = _DECODER.decode(str(repair_json(text)))
    except (ValueError, RecursionError):
        return None
    return value if value and isinstance(value, dict | list) else None

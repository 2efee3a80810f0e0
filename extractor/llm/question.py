"""One thing to ask a model, and its size."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Any

Message = dict[str, str]

_LETTERS_A_TOKEN = 4
_TOKENS_A_MESSAGE = 6
_WORD = re.compile(r"[A-Za-z]+")


@dataclass(frozen=True, slots=True)
class Question:
    """`reply_tokens` is ample for a good answer; it stops a model that rambles."""

    messages: list[Message]
    reply_schema: dict[str, Any]
    reply_tokens: int

    @property
    def tokens(self) -> int:
        """The messages' size, on the high side."""
        return sum(estimate_tokens(message["content"]) + _TOKENS_A_MESSAGE for message in self.messages)


def estimate_tokens(text: str) -> int:
    """On the high side: small vocabularies spend a token on each digit and sign, and more on other scripts."""
    words = sum(math.ceil(len(word) / _LETTERS_A_TOKEN) for word in _WORD.findall(text))
    rest = _WORD.sub("", text).replace(" ", "")
    return words + (len(rest) + len(rest.encode("utf-8", "replace"))) // 2

"""Page text and numbers as a person should see them."""

from __future__ import annotations

import re
from typing import Any

import orjson

# Control characters, which could drive a terminal, and the marks that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def escape_controls(text: str) -> str:
    """`text` with each control character spelled as JSON spells it. Tabs and line ends stay."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def one_line(value: Any, limit: int = 200) -> str:
    """Any value as escaped text on one line of at most `limit` characters."""
    if value is None:
        return "–"
    text = value if isinstance(value, str) else orjson.dumps(value).decode()
    text = escape_controls(" ".join(text[: 4 * limit].split()))
    return text if len(text) <= limit else text[: limit - 1] + "…"


def amount(value: Any, currency: Any = None) -> str:
    """16.9 as "16.90", with its currency if there is one; nothing is rounded."""
    text = f"{value:.2f}" if isinstance(value, float) and round(value, 2) == value else one_line(value, 40)
    return f"{text} {one_line(currency, 10)}" if currency and value is not None else text


def counted(number: int, noun: str) -> str:
    """Such as "1 item" or "1,200 items"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{round(seconds, 1 if seconds < 10 else 0):g} s"
    minutes = round(seconds / 60)
    return f"{round(seconds / 60, 1):g} min" if minutes < 100 else f"{minutes // 60} h {minutes % 60:02} min"

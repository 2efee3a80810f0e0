"""A cursor over JSON text of any size, which decodes one value at a time."""

from __future__ import annotations

import json
import re
from typing import IO, Any

MAX_VALUE = 1 << 18

_BLANK = r"[\s\ufeff]+|(?:#|//|```)[^\n]*|/\*.*?\*/"
_SPACE = re.compile(f"(?:{_BLANK})*+", re.DOTALL)
_SPACE_AND_COMMAS = re.compile(f"(?:,|{_BLANK})*+", re.DOTALL)
_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*+"|[\[\]{},\n]')


def _integer(digits: str) -> int | str:
    """An integer past 64 bits is an identifier, and most readers of JSON would round it."""
    return int(digits) if len(digits) < 19 else digits


DECODER = json.JSONDecoder(parse_int=_integer, parse_constant=lambda _: None)


class JsonCursor:
    """Keeps at least MAX_VALUE characters ahead in memory. Comments count as white space."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text
        self._buffer = ""
        self._at = 0
        self._ended = False
        self._line = 1
        self._counted = 0

    @property
    def line(self) -> int:
        """The number of the line that the cursor is on."""
        self._line += self._buffer.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def peek(self, skipped: re.Pattern[str] = _SPACE) -> str:
        """The next significant character; empty at the end."""
        while True:
            if not self._ended and len(self._buffer) - self._at < MAX_VALUE:
                self._refill()
            mark = self._buffer[self._at : self._at + 1]
            if mark in '"{' or not (space := skipped.match(self._buffer, self._at)) or space.end() == self._at:
                return mark
            self._at = space.end()

    def step(self) -> None:
        """Pass the character that `peek` gave."""
        self._at += 1

    def next_entry(self) -> str:
        """As `peek`, but past any commas."""
        return self.peek(_SPACE_AND_COMMAS)

    def value(self) -> Any:
        """Decode the value after `peek`. Raises ValueError, without moving, if it is broken or too large."""
        if self._buffer[self._at] in "'h":  # the decoder's own error would count every line in the buffer
            raise ValueError("not in double quotes")
        try:
            value, self._at = DECODER.raw_decode(self._buffer, self._at)
        except RecursionError:
            raise ValueError("nested too deeply") from None
        return value

    def skip_broken(self) -> str:
        """Pass a broken value, up to the comma or bracket that ends it, and return its text."""
        start, end, depth = self._at, len(self._buffer), 0
        first_line_end = None
        for token in _TOKEN.finditer(self._buffer, start + (self._buffer[start : start + 1] in ("]", "}"))):
            mark = token[0]
            if depth == 0 and mark in (",", "\n", "]", "}"):
                end = token.start()
                break
            depth += (mark in ("[", "{")) - (mark in ("]", "}"))
            if mark == "\n" and first_line_end is None:
                first_line_end = token.start()
            if depth == 0 and mark == "]" and self._buffer[start] == "{":
                end = first_line_end or token.start()  # the list's own bracket: this object was never closed
                break
        else:
            end = first_line_end or end
        self._at = max(end, start + 1)
        return self._buffer[start : self._at].strip()

    def _refill(self) -> None:
        self._line = self.line
        more = self._text.read(2 * MAX_VALUE)
        self._buffer, self._at, self._counted, self._ended = self._buffer[self._at :] + more, 0, 0, not more

"""JSON as sites really write it, and JavaScript literals. They are parsed as data: nothing is ever run.

A value is refused when its text is longer than MAX_CHARS (MAX_LOOSE_CHARS if it is not valid JSON, since that takes
the slow parser) or when it nests deeper than MAX_DEPTH.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

MAX_CHARS = 10_000_000
MAX_LOOSE_CHARS = 500_000
MAX_DEPTH = 100
_MAX_FAILURES = 6
"""Parts of one value that the fast decoder may try in vain. Each failure costs a pass over the text."""

_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_JSON_START = re.compile(r'(?:\[\s*+){0,9}+\{\s*+"|(?:\[\s*+){1,9}+"')
_GAP = re.compile(r"(?:[\s\ufeff]++|//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+\*/)*+")
_STRINGS = {quote: re.compile(rf"(?:[^{quote}\\]++|\\.)*+{quote}", re.DOTALL) for quote in "\"'`"}
_AFTER_STRING = re.compile(r"[ \t]*+(?:[,:;)}\]\r\n]|//|/\*|\Z)")
_WORD = re.compile(r"void 0|[!+-]?[\w$.@]++(?:(?<=\d[eE])[+-]\d++)?")
_NUMBER = re.compile(r"[+-]?(?:(?:0|[1-9]\d{0,30})(\.\d*)?|(\.\d+))([eE][+-]?\d{1,2})?")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "", "f": " ", "\n": ""}
_CONSTANTS = {"true": True, "false": False, "!0": True, "!1": False, "True": True, "False": False}
_CODE = re.compile(r"""[^"'`()\[\]{},]++""")


class NotData(ValueError):
    """The text is no literal, or is past a limit. `position` is how far it was read."""

    def __init__(self, reason: str, position: int) -> None:
        super().__init__(reason)
        self.position = position


def parse_json(text: str) -> Any:
    """The first value in `text`, or None when it is hopeless or past a limit."""
    try:
        return parse_literal(text)[0]
    except NotData:
        return None


def parse_literal(text: str, start: int = 0, names: Mapping[str, Any] | None = None) -> tuple[Any, int]:
    """The value at `start` and the position after it. Bare words are looked up in `names`, else they are None."""
    if len(text) > MAX_CHARS:
        raise NotData(f"longer than {MAX_CHARS} characters", len(text))
    parser = _LooseParser(text, start, names or {})
    return parser.value(0), parser.at


def _is_deeper(value: Any, levels: int) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(levels):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
    return bool(level)


def _unescape(found: re.Match[str]) -> str:
    code = found[1] or found[2]
    return chr(int(code, 16)) if code else _ESCAPES.get(found[3], found[3])


class _LooseParser:
    """Takes bare keys, any quotes, comments, and missing or trailing commas. Code in a value's place is None."""

    def __init__(self, text: str, start: int, names: Mapping[str, Any]) -> None:
        self.text, self.at, self.names = text, start, names
        self.limit, self.failures = start + MAX_LOOSE_CHARS, 0

    def peek(self) -> str:
        if gap := _GAP.match(self.text, self.at):
            self.at = gap.end()
        return self.text[self.at : self.at + 1]

    def value(self, depth: int) -> Any:
        first = self.peek()
        if not first or depth >= MAX_DEPTH or (depth and self.at > self.limit):
            raise NotData("cut short, too long or too deep", self.at)
        if self.failures < _MAX_FAILURES and _JSON_START.match(self.text, self.at) and (found := self._json(depth)):
            return found
        if first == "{":
            return self._object(depth + 1)
        if first == "[":
            return self._array(depth + 1)
        return self._string() if first in _STRINGS else self._word(depth)

    def _json(self, depth: int) -> Any:
        """An object or a list that is valid JSON, as most parts of a broken one are; else None."""
        text, start = self.text, self.at
        try:
            value, self.at = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError):
            self.failures += 1
            return None
        levels = MAX_DEPTH - depth
        if text.count("{", start, self.at) + text.count("[", start, self.at) > levels and _is_deeper(value, levels):
            raise NotData(f"nested deeper than {MAX_DEPTH} levels", self.at)
        return value

    def _object(self, depth: int) -> dict[str, Any]:
        self.at += 1
        result = {}
        while self._more("}"):
            key = self._string() if self.peek() in _STRINGS else self._take(_WORD)
            if self.peek() != ":":
                raise NotData("a key without a value", self.at)
            self.at += 1
            result[key] = None if self.peek() in (",", "}") else self._member(depth)
        return result

    def _array(self, depth: int) -> list[Any]:
        self.at += 1
        result = []
        while self._more("]"):
            result.append(self._member(depth))
        return result

    def _member(self, depth: int) -> Any:
        value = self.value(depth)
        if self.peek() in ("(", "+", "|", "&", "?", "*", "/", "-", "=", "."):
            self._skip_code()
            return None
        return value

    def _more(self, closer: str) -> bool:
        while (char := self.peek()) in (",", ";"):
            self.at += 1
        self.at += char == closer
        return char != closer

    def _string(self) -> str:
        pattern = _STRINGS[self.text[self.at]]
        self.at = start = self.at + 1
        self._take(pattern)
        # An inch mark or a quotation that the site forgot to escape does not end a JSON string.
        while self.text[start - 1] == '"' and not _AFTER_STRING.match(self.text, self.at):
            self._take(pattern)
        text = self.text[start : self.at - 1]
        if "\\" not in text:
            return text
        try:  # many times faster, for the escapes that JSON has too
            text = _DECODER.decode(f'"{text}"')
        except ValueError:
            text = _ESCAPE.sub(_unescape, text)
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _word(self, depth: int) -> Any:
        word = self._take(_WORD)
        if number := _NUMBER.fullmatch(word):
            return float(word) if any(number.groups()) else int(word)
        if word.isdigit():
            return word  # A barcode written as a number: its leading zero matters.
        if depth and word in ("new", "function"):
            self._skip_code()
        return _CONSTANTS.get(word, self.names.get(word))

    def _skip_code(self) -> None:
        """Move to the comma or bracket that ends an expression."""
        depth = 0
        while (char := self.peek()) and self.at <= self.limit:
            if not depth and char in ",}])":
                return
            if char in "()[]{},":
                depth += (char in "([{") - (char in ")]}")
                self.at += 1
            else:
                self.at += char in _STRINGS
                self._take(_STRINGS.get(char, _CODE))
        raise NotData("cut short or too long", self.at)

    def _take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.at)
        if not found:
            raise NotData("not a literal", self.at if pattern is _WORD else len(self.text))
        self.at = found.end()
        return found[0]

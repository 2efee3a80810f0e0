"""Writing CSV so that a spreadsheet neither runs nor rewrites a page's text."""

from __future__ import annotations

import re
from decimal import Decimal

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
# What a spreadsheet would turn into a number or a date: 00123, 4006381333931, 12E5, 1.10, 3/4, 10:30, MAR1.
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|sept|oct|nov|dec)"
_REWRITTEN = re.compile(
    rf" *+(?![1-9]\d{{0,10}}\Z|0\Z)(?:[.,]?\d[\d.,:/% -]*+(?:e[+-]?\d+)?|{_MONTH}[ -]?\d+|\d+[ -]?{_MONTH})",
    re.IGNORECASE,
)


def guard(text: str) -> str:
    """`text` as a CSV cell that stays text: a would-be formula after an apostrophe, a would-be number after a tab."""
    if _FORMULA.match(text):
        return "'" + text
    return "\t" + text if _REWRITTEN.fullmatch(text) else text


def csv_cell(value: str | bool | int | float | Decimal | None, *, guarded: bool = True, point: str = ".") -> str:
    """One value as CSV spells it. `point` is the decimal mark."""
    if isinstance(value, str):
        return guard(value) if guarded else value
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return guard(str(value)) if guarded and value >= 10**15 else str(value)  # Excel keeps 15 digits
    return format(Decimal(str(value)), "f").replace(".", point)

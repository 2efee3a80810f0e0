"""Tables for a terminal. Every cell is made harmless, and no markup in it has a meaning."""

from __future__ import annotations

import re
import shutil
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from extractor.reports.display import fit, harmless, one_line
from extractor.reports.output import open_output

_GAP = "  "
_NARROWEST = 14
_OFF_A_TERMINAL = 120
# Every row has the same host, which would fill the column.
_ADDRESS = re.compile(r"https?://[^/\s]+(/\S+)")
_MONEY = ("price", "regular_price")


def screen_width() -> int:
    return shutil.get_terminal_size((_OFF_A_TERMINAL, 0)).columns - sys.stdout.isatty()


def show(lines: Iterable[str]) -> None:
    with open_output("-") as out:
        out.writelines(harmless(line) + "\n" for line in lines)


def _cells(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def table(head: Sequence[str], rows: Iterable[Sequence[Any]], width: int) -> Iterator[str]:
    """The widest columns are cut first. Those at the right that still find no room are named below the table."""
    lines = [[one_line(cell) for cell in row] for row in (head, *rows)]
    widths = [max(map(_cells, column)) for column in zip(*lines, strict=True)]
    least = [min(wanted, _NARROWEST * (2 if index == 0 else 1)) for index, wanted in enumerate(widths)]
    while len(widths) > 1 and sum(least) + len(_GAP) * (len(widths) - 1) > width:
        del widths[-1], least[-1]
    while sum(widths) + len(_GAP) * (len(widths) - 1) > width and widths != least:
        widths[max(range(len(widths)), key=lambda index: widths[index] - least[index])] -= 1
    for line in lines:
        yield _GAP.join(map(fit, line, widths)).rstrip()
    if left_out := lines[0][len(widths) :]:
        yield f"(no room for {', '.join(left_out)})"


def item_table(items: Sequence[Mapping[str, Any]], width: int) -> Iterator[str]:
    """A column for each field that has a value."""
    names = dict.fromkeys(name for item in items for name in item if name != "_meta")
    filled = [name for name in names if any(item.get(name) is not None for item in items)]
    return table(filled, ([_shown(name, item.get(name)) for name in filled] for item in items), width)


def _shown(name: str, value: Any) -> Any:
    if name in _MONEY and isinstance(value, int | float) and round(value, 2) == value:
        return f"{value:.2f}"
    if isinstance(value, str) and (address := _ADDRESS.fullmatch(value)):
        return f"…{address[1]}"
    return value

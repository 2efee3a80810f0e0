"""Tables for a terminal. Every cell is escaped, and no markup in it has a meaning."""

from __future__ import annotations

import io
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from extractor.reports.display import escape_controls, one_line
from extractor.reports.output import open_output

_GAP = 2
_NARROWEST = 14
_OFF_A_TERMINAL = 120
# Every row has the same host, which would fill the column.
_URL = re.compile(r"https?://[^/\s]+(/\S+)")
_MONEY = ("price", "regular_price")


def screen_width() -> int:
    return shutil.get_terminal_size((_OFF_A_TERMINAL, 0)).columns - sys.stdout.isatty()


def show(lines: Iterable[str]) -> None:
    with open_output("-") as out:
        out.writelines(escape_controls(line) + "\n" for line in lines)


def table(head: Sequence[str], rows: Iterable[Sequence[Any]], width: int) -> Iterator[str]:
    """The widest columns are cut first. Those at the right that still find no room are named below the table."""
    lines = [[Text(one_line(cell), no_wrap=True, overflow="ellipsis") for cell in row] for row in (head, *rows)]
    least = [min(max(cell.cell_len for cell in column), _NARROWEST) + _GAP for column in zip(*lines, strict=True)]
    count = max(sum(used <= width + _GAP - _NARROWEST for used in accumulate(least)), 1)
    grid = Table.grid(padding=(0, _GAP))
    for line in lines:
        grid.add_row(*line[:count])
    console = Console(file=io.StringIO(), width=width, height=len(lines))
    yield from ("".join(part.text for part in line).rstrip() for line in console.render_lines(grid))
    if left_out := lines[0][count:]:
        yield f"(no room for {', '.join(map(str, left_out))})"


def item_table(items: Sequence[Mapping[str, Any]], width: int) -> Iterator[str]:
    """A column for each field that has a value."""
    names = dict.fromkeys(name for item in items for name in item if name != "_meta")
    filled = [name for name in names if any(item.get(name) is not None for item in items)]
    return table(filled, ([_shown(name, item.get(name)) for name in filled] for item in items), width)


def _shown(name: str, value: Any) -> Any:
    if name in _MONEY and isinstance(value, int | float) and round(value, 2) == value:
        return f"{value:.2f}"
    if isinstance(value, str) and (url := _URL.fullmatch(value)):
        return f"…{url[1]}"
    return value

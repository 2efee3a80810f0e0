"""Seeds in plain text: one URL a line, or a table with commas, semicolons, tabs or bars."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

from extractor.errors import InputError
from extractor.seeds.entries import (
    COMMENT_MARKS,
    BadRow,
    Entry,
    Seed,
    entry,
    is_full_url,
    is_url,
    shown,
    url_column_rank,
)
from extractor.seeds.table import SAMPLE_ROWS, Layout, Row, find_layout, read_rows

_DELIMITERS = "\t;,|"
_BETWEEN_URLS = re.compile(r"(?<![,;\s])[,;\s]++(?=https?://)")
_END_COMMENT = re.compile(r"\s(?:#|//\s).*")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")


def read_delimited(text: IO[str], *, is_table: bool) -> Iterator[Entry]:
    """`is_table` says that the file is named like one, so that it may have columns even without a header."""
    head = list(islice(text, SAMPLE_ROWS))
    lines = chain(head, text)
    tables = [(mark, layout) for mark in _DELIMITERS if (layout := _layout(head, mark, is_table=is_table))]
    if not tables:
        return read_lines(_without_titles(head, lines))
    delimiter, layout = max(tables, key=lambda table: _merit(head, *table))
    return read_rows(_rows(lines, delimiter), layout, "line")


def read_lines(lines: Iterable[tuple[int, str]]) -> Iterator[Entry]:
    """Numbered lines of one URL each, or of several with commas, semicolons or spaces between them."""
    for number, raw in lines:
        line = raw.strip()
        if " " not in line and line.count("://") == 1 and line[-1] not in ",;":
            found = entry(line, {}, f"line {number}")
            if isinstance(found, Seed):
                yield found
                continue
        line = line.strip("\ufeff\x1a\0,; \t")
        if line and not line.startswith(COMMENT_MARKS):
            yield from _loose_line(line, f"line {number}")


def _loose_line(line: str, position: str) -> Iterator[Entry]:
    line = _BULLET.sub("", _END_COMMENT.sub("", line)).rstrip(",; \t")
    if "://" not in line and any(url_column_rank(name) == 0 for name in re.split(f"[{_DELIMITERS}]", line)):
        return  # a header with nothing under it, or the header again where two files were joined
    for part in _BETWEEN_URLS.split(line):
        if " " in part and is_url(part):
            yield BadRow(position, f"{shown(part)} holds a space: write it as %20, or put # before a remark")
        else:
            yield entry(part, {}, position)


def _without_titles(head: list[str], lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    layout = find_layout([(number, [line]) for number, line in enumerate(head, 1)])
    return islice(enumerate(lines, 1), layout.header_row if layout else 0, None)


def _layout(head: list[str], delimiter: str, *, is_table: bool) -> Layout | None:
    """The layout, if `delimiter` parts the lines into columns and is not just a character of some URLs."""
    if not any(delimiter in line for line in head):
        return None
    sample = list(_rows(head, delimiter, is_whole=False))
    layout = find_layout(sample)
    if layout is None or layout.names:
        return layout if layout and len(layout.names) > 1 else None
    rows = [cells for _, cells in sample if any(map(is_url, cells))]
    if all(sum(map(is_full_url, cells)) == sum(map(bool, cells)) for cells in rows):
        return None  # nothing but URLs: each is a seed
    with_columns = sum(len(cells) > 1 for cells in rows)
    return layout if (is_table or delimiter == "\t") and with_columns > len(rows) / 2 else None


def _merit(head: list[str], delimiter: str, layout: Layout) -> tuple[int, ...]:
    """A header that names the URL column decides. Else the right delimiter parts most rows, and no quoted cell."""
    rows = [cells for number, cells in _rows(head, delimiter, is_whole=False) if number > layout.header_row]
    is_named = url_column_rank(layout.name(layout.url_column)) is not None
    parted = sum(len(cells) > 1 and any(is_url(cell) and " " not in cell.strip() for cell in cells) for cells in rows)
    return is_named * len(layout.names), parted, -sum('"' in "".join(cells) for cells in rows), len(layout.names)


def _rows(lines: Iterable[str], delimiter: str, *, is_whole: bool = True) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if is_whole and reader.line_num > number and _swallowed_rows(cells, delimiter):
                raise InputError(f'line {number} of the seeds opens a quote (") that swallows the next rows: close it')
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        if is_whole:
            raise InputError(f'line {number} of the seeds is not valid CSV ({error}): is a quote (") open?') from error


def _swallowed_rows(cells: list[str], delimiter: str) -> bool:
    """A cell of several lines is a note, unless its later lines are themselves rows with a URL."""
    later = (line.split(delimiter) for cell in cells for line in cell.split("\n")[1:])
    return any(len(row) > 1 and any(map(is_full_url, row)) for row in later)

"""Seeds in rows and columns, from CSV or a worksheet: finding the header and the URL column."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from extractor.seeds.entries import COMMENT_MARKS, BadRow, Entry, entry, is_full_url, is_url, url_column_rank

SAMPLE_ROWS = 200

Row = tuple[int, Sequence[Any]]  # its number in the file, and its cells


@dataclass(frozen=True, slots=True)
class Layout:
    """`names` is the header, which is row number `header_row`; a table without one has no names and row 0."""

    url_column: int
    names: tuple[str, ...] = ()
    header_row: int = 0

    def name(self, column: int) -> str:
        return (self.names[column] if column < len(self.names) else "") or f"column_{column + 1}"


def find_layout(sample: Sequence[Row]) -> Layout | None:
    """The layout that the first rows show; None if they hold no URL."""
    rows = [row for row in sample if not _is_blank(row[1])]
    data = [cells for _, cells in rows if not _is_comment(cells)]
    # A title may hold a URL too ("Exported from https://..."), so a row that names the column is looked for first.
    for index, (number, cells) in enumerate(rows):
        below = [cells for _, cells in rows[index + 1 :]]
        if not any(map(is_full_url, cells)) and (column := _named_column(cells, below)) is not None:
            return Layout(column, _names(cells), number) if _is_first_header(rows[:index], column) else Layout(column)
    column = _fullest_column(data)
    if column is None:
        return None
    first = next(index for index, (_, cells) in enumerate(rows) if is_url(_cell(cells, column)))
    if first and _could_be_header(rows[first - 1][1], column):
        return Layout(column, _names(rows[first - 1][1]), rows[first - 1][0])
    return Layout(column)


def read_rows(rows: Iterable[Row], layout: Layout, place: str) -> Iterator[Entry]:
    """The entries under the header. `place` is what a row is called in messages: "line", or "sheet Shops, row"."""
    column = layout.url_column
    others = [(index, name) for index, name in enumerate(layout.names) if name and index != column]
    named = {column, *(index for index, _ in others)}
    for number, cells in rows:
        if number <= layout.header_row:
            continue
        url = _cell(cells, column)
        if url is None:
            if not _is_blank(cells) and not _is_comment(cells):
                yield BadRow(f"{place} {number}", f"the column {layout.name(column)!r} is empty")
            continue
        extra = {name: _cell(cells, index) for index, name in others}
        if len(cells) > len(named):
            unnamed = ((index, _cell(cells, index)) for index in range(len(cells)) if index not in named)
            extra.update((layout.name(index), value) for index, value in unnamed if value is not None)
        found = entry(str(url), extra, f"{place} {number}")
        if isinstance(found, BadRow) and (_is_comment(cells) or str(url).lstrip("\ufeff") == layout.name(column)):
            continue  # a comment, or the header again where two files were joined
        if column == 0 or not _is_comment(cells) or not str(cells[0]).startswith("# "):  # "#1" is a rank
            yield found


def _cell(cells: Sequence[Any], column: int) -> Any:
    value = cells[column] if column < len(cells) else None
    return value.strip() or None if isinstance(value, str) else value


def _is_blank(cells: Sequence[Any]) -> bool:
    return all(_cell(cells, column) is None for column in range(len(cells)))


def _is_comment(cells: Sequence[Any]) -> bool:
    return str(_cell(cells, 0)).startswith(COMMENT_MARKS)


def _named_column(cells: Sequence[Any], below: Sequence[Sequence[Any]]) -> int | None:
    """The best-named column of those that have URLs under them."""
    ranks = [(url_column_rank(cell), column) for column, cell in enumerate(cells) if isinstance(cell, str)]
    for _, column in sorted((rank, column) for rank, column in ranks if rank is not None):
        if any(is_url(_cell(row, column)) for row in below):
            return column
    return None


def _is_first_header(above: Sequence[Row], column: int) -> bool:
    """A header with seeds above it must not make them a title."""
    return not any(is_full_url(_cell(cells, column)) for _, cells in above)


def _fullest_column(rows: Sequence[Sequence[Any]]) -> int | None:
    width = max(map(len, rows), default=0)
    scores = [sum(is_url(_cell(row, at)) + is_full_url(_cell(row, at)) for row in rows) for at in range(width)]
    return scores.index(max(scores)) if any(scores) else None


def _could_be_header(cells: Sequence[Any], column: int) -> bool:
    """Words over the URL column and beside it. A mistyped URL there makes a bad row instead."""
    name = _cell(cells, column)
    filled = sum(_cell(cells, index) is not None for index in range(len(cells)))
    return isinstance(name, str) and filled > 1 and not {".", "/"} & set(name)


def _names(cells: Sequence[Any]) -> tuple[str, ...]:
    names: list[str] = []
    for column in range(len(cells)):
        name = " ".join(str(_cell(cells, column) or "").lstrip("\ufeff").split())
        names.append(f"{name}_{column + 1}" if name and name in names else name)
    return tuple(names)

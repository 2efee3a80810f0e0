"""Seeds in an xlsx workbook: every visible sheet that holds URLs."""

from __future__ import annotations

import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import date, datetime, time, timedelta
from itertools import chain, islice
from typing import IO, Any

from extractor.errors import InputError
from extractor.seeds.entries import Entry, is_full_url
from extractor.seeds.table import SAMPLE_ROWS, Row, find_layout, read_rows
from extractor.sources import require

# openpyxl sees the links behind cells only when it loads a workbook whole, so larger ones are streamed without them.
_MAX_LOADED_BYTES = 2 << 20
_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, OSError, SyntaxError, TypeError, ValueError)


def read_workbook(stream: IO[bytes], name: str) -> Iterator[Entry]:
    """The entries of each sheet in turn. A formula gives its last computed value."""
    openpyxl = require("openpyxl", "excel")
    try:
        with zipfile.ZipFile(stream) as archive:
            streamed = sum(part.file_size for part in archive.infolist()) > _MAX_LOADED_BYTES
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which seeds do not need
            book = openpyxl.load_workbook(stream, read_only=streamed, data_only=True)
        with closing(book):
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    yield from _read_sheet(_streamed_rows(sheet) if streamed else _loaded_rows(sheet), sheet.title)
    except _DAMAGE as error:
        raise InputError(f"{name} is not a readable xlsx workbook ({error}): save it as .xlsx or CSV") from error


def _read_sheet(rows: Iterator[Row], title: str) -> Iterator[Entry]:
    sample = list(islice(rows, SAMPLE_ROWS))
    if layout := find_layout(sample):
        yield from read_rows(chain(sample, rows), layout, f"sheet {title!r}, row")


def _streamed_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state a wrong size
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        yield number, [_json_value(value) for value in values]


def _loaded_rows(sheet: Any) -> Iterator[Row]:
    for number, cells in enumerate(sheet.iter_rows(), 1):
        yield number, _with_link(cells, [_json_value(cell.value) for cell in cells])


def _with_link(cells: Sequence[Any], values: list[Any]) -> list[Any]:
    """In a row that spells out no URL, a cell that is a link stands for its target."""
    if not any(map(is_full_url, values)):
        for column, cell in enumerate(cells):
            if cell.hyperlink and is_full_url(cell.hyperlink.target):
                fragment = f"#{cell.hyperlink.location}" if cell.hyperlink.location else ""
                values[column] = cell.hyperlink.target + fragment
    return values


def _json_value(value: Any) -> Any:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    too_large = isinstance(value, int) and abs(value) >= 1 << 63
    return str(value) if too_large or isinstance(value, timedelta) else value

"""An Excel workbook with typed cells, built on disk a row at a time."""

from __future__ import annotations

import shutil
import tempfile
from datetime import datetime
from pathlib import Path
from typing import IO, Any

from extractor.feeds import REQUIRES
from extractor.feeds.base import Exporter
from extractor.feeds.columns import Column, Columns
from extractor.feeds.values import to_cell, to_moment
from extractor.sources import require

MAX_ROWS = 1_048_576
MAX_CELL_LENGTH = 32_767
_WIDTHS = {"text": 28, "url": 36, "datetime": 19, "object": 36}
_FORMATS = {
    "header": {"bold": True, "bottom": 1},
    "text": {"num_format": "@"},
    "money": {"num_format": "#,##0.00####"},
    "integer": {"num_format": "0"},
    "date": {"num_format": "yyyy-mm-dd"},
    "datetime": {"num_format": "yyyy-mm-dd hh:mm:ss"},
}


class XlsxExporter(Exporter):
    """Text is always written as text, so none becomes a formula. A full sheet continues on the next."""

    def __init__(self, file: IO[bytes], *, max_rows: int = MAX_ROWS, **options: Any) -> None:
        super().__init__(file, **options)
        xlsxwriter = require(*REQUIRES["xlsx"])
        # A zip archive is written by seeking, which a gzipped or piped feed cannot do.
        self._folder = tempfile.TemporaryDirectory(prefix="extractor-xlsx-")
        self._path = Path(self._folder.name, "items.xlsx")
        settings = {"constant_memory": True, "tmpdir": self._folder.name, "use_zip64": True}
        self._book = xlsxwriter.Workbook(self._path, settings)
        self._formats = {name: self._book.add_format(style) for name, style in _FORMATS.items()}
        self._max_rows = min(max_rows, MAX_ROWS)
        self._columns: Columns | None = None
        self._sheet: Any = None
        self._row = 0

    def export_item(self, item: Any) -> None:
        values = self.as_dict(item)
        columns = self._columns = self._columns or self.columns(values)
        if self._sheet is None or self._row + 1 >= self._max_rows:
            self._add_sheet(columns)
        self._row += 1
        for index, (column, value) in enumerate(zip(columns.all, columns.values(values), strict=True)):
            if value is not None:
                self._write(index, column, to_cell(value, column.spec.kind))

    def finish_exporting(self) -> None:
        if self._sheet is None:
            self._add_sheet(self.columns({}))
        with self._folder:
            self._end_sheet()
            self._book.close()
            with self._path.open("rb") as workbook:
                shutil.copyfileobj(workbook, self.file)

    def _add_sheet(self, columns: Columns) -> None:
        self._end_sheet()
        number = len(self._book.worksheets()) + 1
        self._sheet, self._row = self._book.add_worksheet("Items" if number == 1 else f"Items {number}"), 0
        self._sheet.freeze_panes(1, 0)
        for index, column in enumerate(columns.all):
            self._sheet.set_column(index, index, max(len(column.title) + 4, _WIDTHS.get(column.spec.kind, 12)))
            self._write_text(index, column.title, column, "header")

    def _end_sheet(self) -> None:
        if self._row and self._columns and self._columns.all:
            self._sheet.autofilter(0, 0, self._row, len(self._columns.all) - 1)

    def _write(self, index: int, column: Column, value: Any) -> None:
        kind = column.spec.kind
        if isinstance(value, bool):
            self._sheet.write_boolean(self._row, index, value)
        elif not isinstance(value, str) and abs(value) < 10**15:  # Excel keeps 15 digits
            style = self._formats[kind] if kind in ("money", "integer") else None
            self._sheet.write_number(self._row, index, value, style)
        elif kind not in ("date", "datetime") or not self._write_moment(index, str(value)):
            self._write_text(index, str(value), column, "text")

    def _write_moment(self, index: int, text: str) -> bool:
        try:
            moment = to_moment(text)
        except (ValueError, OverflowError):
            return False
        if moment.year <= 1900:  # where Excel's calendar begins
            return False
        style = self._formats["datetime" if isinstance(moment, datetime) else "date"]
        self._sheet.write_datetime(self._row, index, moment, style)
        return True

    def _write_text(self, index: int, text: str, column: Column, style: str) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):
            text += " "  # or xlsxwriter would take it for its own markup, and write it unescaped
        if len(text) > MAX_CELL_LENGTH // 2 and len(units := text.encode("utf-16-le")) > 2 * MAX_CELL_LENGTH:
            self.warn_once(f"Some {column.title} values were cut to Excel's {MAX_CELL_LENGTH:,} characters a cell")
            text = units[: 2 * (MAX_CELL_LENGTH - 1)].decode("utf-16-le", "ignore") + "…"
        # Excel shows a long cell of the text format as "###".
        self._sheet.write_string(self._row, index, text, self._formats[style] if len(text) < 256 else None)

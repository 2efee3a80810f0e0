"""CSV that opens right in Excel, and that a later run can append to."""

from __future__ import annotations

import codecs
import csv
from dataclasses import dataclass
from typing import IO, Any, Self

from scrapy.crawler import Crawler

from extractor.errors import InputError
from extractor.feeds.base import Exporter
from extractor.feeds.columns import OTHER, Columns
from extractor.feeds.spreadsheet import csv_cell
from extractor.feeds.values import to_cell
from extractor.schemas.fields import Kind


@dataclass(frozen=True, slots=True)
class Style:
    delimiter: str = ","
    point: str = "."
    for_excel: bool = True


STYLES = {"excel": Style(), "excel-semicolon": Style(";", ","), "plain": Style(for_excel=False)}


def csv_style(name: str | None) -> Style:
    """The style that the setting EXTRACTOR_CSV_STYLE names."""
    if name and name not in STYLES:
        raise InputError(f"EXTRACTOR_CSV_STYLE is {name!r}: use one of {', '.join(STYLES)}")
    return STYLES[name or "excel"]


class CsvExporter(Exporter):
    """The header, and the mark that tells Excel of UTF-8, are written once a file. Later runs follow that header."""

    def __init__(
        self,
        file: IO[bytes],
        *,
        style: str | None = None,
        delimiter: str | None = None,
        include_headers_line: bool = True,
        **options: Any,
    ) -> None:
        super().__init__(file, **options)
        self._style = csv_style(style)
        self._delimiter = delimiter or self._style.delimiter
        self._with_header = include_headers_line
        encoding = codecs.lookup(self.encoding or "utf-8").name
        # These two would write their mark before every row.
        self._encoding = {"utf-8-sig": "utf-8", "utf-16": "utf-16-le"}.get(encoding, encoding)
        self._with_mark = encoding != self._encoding or (encoding == "utf-8" and self._style.for_excel)
        self._columns: Columns | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **options: Any) -> Self:
        options.setdefault("style", crawler.settings.get("EXTRACTOR_CSV_STYLE"))
        return super().from_crawler(crawler, file, **options)

    def export_item(self, item: Any) -> None:
        values = self.as_dict(item)
        columns = self._columns = self._columns or self._begin(values)
        pairs = zip(columns.values(values), columns.all, strict=True)
        self._writer.writerow([self._cell(value, column.spec.kind) for value, column in pairs])

    def finish_exporting(self) -> None:
        self._columns = self._columns or self._begin({})

    def write(self, text: str) -> None:
        """For `csv.writer`."""
        self.file.write(text.encode(self._encoding, "replace"))

    def _begin(self, first_item: dict[str, Any]) -> Columns:
        columns = self.columns(first_item)
        if earlier := self.earlier_start():
            columns = self._follow(earlier, columns) if self._with_header else self._as_wide(earlier, columns)
        self._writer = csv.writer(self, delimiter=self._delimiter)
        if not earlier and columns.all:
            self.write("\ufeff" if self._with_mark else "")
            if self._with_header:
                self._writer.writerow(map(self._cell, columns.titles))
        return columns

    def _follow(self, earlier: bytes, columns: Columns) -> Columns:
        """Take over the delimiter and the header of the file, which a spreadsheet may have saved since."""
        if self._encoding != "utf-16-le":
            self.end_torn_line(b"\r\n")
        line = self._text(earlier).partition("\n")[0].partition("\r")[0]
        if self._delimiter not in line and (other := next((mark for mark in ",;\t" if mark in line), None)):
            self._delimiter = other
            self._style = Style(other, "," if other == ";" else ".", self._style.for_excel)
        guarded = {self._cell(title): title for title in columns.titles}
        header = [guarded.get(title, title) for title in next(csv.reader([line], delimiter=self._delimiter))]
        missing = [title for title in columns.titles if title not in header and title != OTHER.title]
        if not missing:
            return columns.under(header)
        self.warn_once(f"The CSV file has no column for {', '.join(missing)}; see its last column, or use a new file")
        kept = Columns(column for column in columns.all if column.title not in missing)
        return kept.under(header if OTHER.title in header else [*header, OTHER.title])

    def _as_wide(self, earlier: bytes, columns: Columns) -> Columns:
        """A file with no header that was begun before the schema had its derived fields goes on without them."""
        first = next(csv.reader(self._text(earlier).splitlines(keepends=True), delimiter=self._delimiter), [])
        kept = [column for column in columns.all if not column.spec.find.derived]
        return Columns(kept) if len(first) == len(kept) else columns

    def _text(self, earlier: bytes) -> str:
        return earlier.decode(self._encoding, "replace").lstrip("\ufeff")

    def _cell(self, value: Any, kind: Kind = "text") -> str:
        if value is None:
            return ""
        is_date = kind in ("date", "datetime") and isinstance(value, str) and value[:1].isdigit()
        return csv_cell(to_cell(value, kind), guarded=self._style.for_excel and not is_date, point=self._style.point)

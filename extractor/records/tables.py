"""Rows of a table whose headings say what each cell is."""

from __future__ import annotations

from dataclasses import replace

from extractor.dom.document import Document, Node
from extractor.dom.text import join, lines_of, pieces_of, text_of
from extractor.extractors.result import Evidence, Record
from extractor.locales.listings import NO_WORDS, YES_WORDS
from extractor.records.labels import (
    Column,
    card_stock,
    columns_of,
    columns_over,
    is_price_heading,
    is_row,
    span_of,
    table_of,
)
from extractor.values.money import Price, find_prices
from extractor.values.numbers import parse_integer
from extractor.values.rating_text import rating_of
from extractor.values.stock import availability_of

Cells = list[tuple[Column, Node]]


class Tables:
    """Reads each table's headings once."""

    def __init__(self) -> None:
        self._columns: dict[Node, list[Column]] = {}

    def is_heading_row(self, row: Node) -> bool:
        cells = self.cells_of(row)
        return any(column.field == "price" and is_price_heading(cell) for column, cell in cells)

    def cells_of(self, row: Node) -> Cells:
        """The row's cells with their columns; empty if they do not line up with the headings."""
        real = table_of(row) if is_row(row) else None
        if (table := row.getparent() if real is None else real) is None:
            return []
        if table not in self._columns:
            self._columns[table] = columns_over(table) if real is None else columns_of(table)
        columns, cells, place = self._columns[table], [], 0
        for cell in row.iterchildren("td", "th") if row.tag == "tr" else row:
            if place >= len(columns):
                return []
            cells.append((columns[place], cell))
            place += span_of(cell)
        return cells if place == len(columns) else []


def read_cells(cells: Cells, record: Record, document: Document) -> list[Price] | None:
    """Put the labelled cells into `record`, and return the row's prices; None if no column is for them."""
    prices: list[Price] = []
    fields = {column.field for column, _ in cells}
    for column, cell in cells:
        if column.field in ("price", "regular_price"):
            prices += (
                _in_column(price, column, "price" in fields) for price in find_prices([cell], document, bare=True)
            )
        elif column.field and (value := cell_value(column.field, text := _text(column, cell, document))) is not None:
            record.values.setdefault(column.field, value)
            record.evidence.setdefault(column.field, Evidence("page", text, cell))
    if "total" in fields:  # a cart or an invoice
        return []
    return prices if fields & {"price", "regular_price"} else None


def _text(column: Column, cell: Node, document: Document) -> str:
    """Under "Name / code", the code is the one line that has a digit and no space."""
    lines = [join(line) for line in lines_of(pieces_of([cell], document))] if column.field == "sku" else []
    if len(lines) < 2:
        return text_of(cell, document)
    codes = [line for line in lines if " " not in line and any(map(str.isdigit, line))]
    return codes[0] if len(codes) == 1 else ""


def _in_column(price: Price, column: Column, has_price_column: bool) -> Price:
    price = replace(price, symbol=price.symbol or column.sign)
    if price.role == "current" and column.field == "regular_price" and has_price_column:
        return replace(price, role="regular", label="list")
    return replace(price, role="other", label="net") if price.role == "current" and column.net else price


def cell_value(field: str, text: str) -> object:
    """The value of a text whose heading names its field."""
    if not text.strip("-–—") or len(text) > 80:
        return None
    if field in ("sku", "brand"):
        return text
    if field == "gtin":
        digits = text.replace("-", "")
        return digits if digits.isdecimal() and len(digits) in (8, 12, 13, 14) else None
    if field == "availability":
        if text.lower() in NO_WORDS:
            return "OutOfStock"
        return "InStock" if text.lower() in YES_WORDS or text.strip("+>").isdecimal() else _stock(text)
    if field == "rating":
        return rating_of(text, True) or rating_of(f"{text} stars")
    return parse_integer(text) if field == "review_count" else None


def _stock(text: str) -> str | None:
    return availability_of(text) or card_stock(text)

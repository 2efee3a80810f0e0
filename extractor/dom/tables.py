"""What the headings of a table call its cells, be it a <table>, one by its ARIA roles, or rows of plain elements."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice

from extractor.dom.document import Node
from extractor.dom.text import text_of
from extractor.dom.tree import holds, is_larger

MAX_COLUMNS = 60
MAX_DRAWN_COLUMNS = 12
_MAX_HEADING_ELEMENTS = 15
"""For each cell of a row that is not marked as headings. A larger one lays out a page."""

Known = Callable[[str], object]
"""Says whether a text is a label that the caller knows. Such a one needs no markup or colon to count as a label."""


class Tables:
    """Reads each table's headings once."""

    def __init__(self, known: Known | None = None) -> None:
        self._known = known
        self._found: dict[Node, list[str]] = {}
        self._heading_rows: dict[Node, bool] = {}

    def headings_of(self, table: Node) -> list[str]:
        """One for each column; empty if the table has none."""
        if table not in self._found:
            is_drawn = table.tag != "table" and table.get("role") not in ("table", "grid")
            self._found[table] = self._drawn(table) if is_drawn else self._marked_up(table)
        return self._found[table]

    def is_heading_row(self, row: Node) -> bool:
        """Whether `row` holds its table's headings, for the first time or again."""
        if row not in self._heading_rows:
            cells = self.cells_of(row)
            self._heading_rows[row] = bool(cells) and all(text_of(cell) == heading for heading, cell in cells)
        return self._heading_rows[row]

    def cells_of(self, row: Node) -> list[tuple[str, Node]]:
        """The row's cells with their headings; empty if they do not line up."""
        table = table_of(row) if is_row(row) else row.getparent()
        headings, cells, place = [] if table is None else self.headings_of(table), [], 0
        for cell in _cells(row) if headings else ():
            if place >= len(headings):
                return []
            cells.append((headings[place], cell))
            place += _span(cell)
        return cells if place == len(headings) else []

    def heading_of(self, cell: Node) -> str:
        """The heading over a cell that is not one itself."""
        row = cell.getparent()
        cells = [] if row is None or self.is_heading_row(row) else self.cells_of(row)
        return next((heading for heading, one in cells if one is cell), "")

    def _marked_up(self, table: Node) -> list[str]:
        for row in islice(filter(is_row, table.iter("*")), 3):
            cells = _cells(row)
            if 1 < len(cells) <= MAX_COLUMNS and table_of(row) is table:
                if holds(row, "table"):
                    break
                is_marked = cells[-1].tag == "th" or cells[-1].get("role") == "columnheader"
                is_marked = is_marked or ((parent := row.getparent()) is not None and parent.tag == "thead")
                if not is_marked and (not self._known or is_larger(row, _MAX_HEADING_ELEMENTS * len(cells))):
                    continue
                texts = [text for cell in cells for text in [text_of(cell)] * _span(cell)]
                known = self._count_known(texts)
                if known > 1 or (is_marked and (known or not self._known)):
                    return texts
        # Tables made for narrow screens repeat each heading in an attribute of its cells, and may have no others.
        first = islice(next(table.iter("tr"), ()), MAX_COLUMNS)
        texts = [cell.get("data-label") or cell.get("data-th") or cell.get("data-title") or "" for cell in first]
        return texts if (self._count_known(texts) if self._known else any(texts)) else []

    def _drawn(self, parent: Node) -> list[str]:
        """Only known labels can tell a line of headings over the children of `parent` from a first record."""
        for row in (parent[0], parent.getprevious()) if self._known and len(parent) else ():
            if row is not None and 2 < len(row) <= MAX_DRAWN_COLUMNS and not any(len(cell) > 1 for cell in row):
                texts = [text_of(cell) for cell in row]
                if not any(map(str.isdigit, "".join(texts))) and self._count_known(texts) > 1:
                    return texts
        return []

    def _count_known(self, texts: list[str]) -> int:
        return sum(map(bool, map(self._known, texts))) if self._known else 0


def is_row(node: Node) -> bool:
    return node.tag == "tr" or node.get("role") == "row"


def table_of(row: Node) -> Node | None:
    """The table around a row, be it a <table> or an element in that role."""
    if row.tag == "tr":
        return next(row.iterancestors("table"), None)
    return next((node for node in islice(row.iterancestors(), 3) if node.get("role") in ("table", "grid")), None)


def _cells(row: Node) -> list[Node]:
    return list(islice(row.iterchildren("td", "th") if row.tag == "tr" else row, MAX_COLUMNS + 1))


def _span(cell: Node) -> int:
    span = cell.get("colspan", "1")
    return min(int(span), MAX_COLUMNS) if span.isdecimal() and len(span) < 4 else 1

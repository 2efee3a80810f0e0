"""Grids written a field at a time: a row of pictures, a row of names, then a row of prices."""

from __future__ import annotations

from extractor.dom.document import Node
from extractor.records.shapes import Run
from extractor.records.survey import Survey, links_of, wording_of

MAX_BAND = 4


def columns_in(parent: Node, survey: Survey) -> list[Run]:
    """The records of `parent` if its children are such rows: the cells that stand under each other."""
    runs: list[Run] = []
    band: list[list[Node]] = []
    for row in parent:
        cells = [cell for cell in row if len(cell) or (cell.text or "").strip()]
        if row not in survey.priced:
            band = [*band[1 - MAX_BAND :], cells]
            continue
        rows = [above for above in band if len(above) == len(cells)]
        if not rows or any(cell not in survey.priced or wording_of([cell]) for cell in cells):
            return []
        columns = [list(column) for column in zip(*rows, cells, strict=True)]
        # One product's old and new price, under its picture and name, are not two products.
        links = {links_of(column) for column in columns}
        if () in links or len(links) < len(columns) or (not runs and len(columns) < 2):
            return []
        runs += columns
        band = []
    return runs

"""Writing changes as a table, JSON Lines or CSV, one at a time."""

from __future__ import annotations

import shutil
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import IO, Any

from rich.cells import cell_len, set_cell_size

from extractor.history.changes import KINDS, LABELS, Change, FieldChange
from extractor.reports import formats
from extractor.reports.display import amount, one_line
from extractor.state.runs import Record

_ROWS_MEASURED = 500
_UNSEEN_SHOWN = 20


def summary(counts: Mapping[str, int]) -> str:
    """Such as "3 changed (2 price down, 1 sold out), 1 new, 0 removed, 120 unchanged"."""
    labels = ", ".join(f"{counts[label]:,} {label}" for label in LABELS if counts.get(label))
    parts = [f"{counts.get(kind, 0):,} {kind}" for kind in (*KINDS, "unchanged") if kind in KINDS[:3] or kind in counts]
    return ", ".join([f"{parts[0]} ({labels})" if labels else parts[0], *parts[1:]])


def headline(change: Change) -> str:
    """The one label that says most."""
    return change.fields[0].label if change.fields else change.kind


def name_of(change: Change) -> str:
    """A variant's name holds its options."""
    options = change.item.get("options")
    name = one_line(change.title or change.url)
    return (
        f"{name} ({one_line(', '.join(map(str, options.values())))})" if options and isinstance(options, dict) else name
    )


def details(change: Change) -> str:
    """What changed, or else the price; and the note."""
    parts = [_field_details(field) for field in change.fields]
    if not parts and change.price is not None:
        parts = [amount(change.price, change.item.get("currency"))]
    return "; ".join([*parts, one_line(change.note)] if change.note else parts)


def _field_details(change: FieldChange) -> str:
    name = one_line(change.field, 40)
    if change.percent is not None:
        return f"{name} {amount(change.old)} → {amount(change.new)} ({change.percent:+,.10g}%)"
    return f"{name} {one_line(change.old, 40)} → {one_line(change.new, 40)}"


def write_changes(changes: Iterable[Change], form: str, out: IO[str]) -> None:
    formats.write(form, out, table=_table(changes), jsonl=map(_record, changes), csv=_csv_rows(changes))


def _table(changes: Iterable[Change]) -> Iterator[str]:
    rows = _table_rows(changes)
    first = list(islice(rows, _ROWS_MEASURED))
    if not first:
        return
    first.insert(0, ("CHANGE", "SITE", "ITEM", "DETAILS"))
    widths = [13, 30, max(30, shutil.get_terminal_size((160, 0)).columns // 3)]
    if len(first) <= _ROWS_MEASURED:
        widths = [min(limit, max(cell_len(row[at]) for row in first)) for at, limit in enumerate(widths)]
    for row in chain(first, rows):
        yield "  ".join([*map(_fit, row, widths), row[-1]]).rstrip()


def _table_rows(changes: Iterable[Change]) -> Iterator[tuple[str, ...]]:
    """One blocked site would bury the real changes under its unseen items, so only the first few are listed."""
    unseen = 0
    for change in changes:
        unseen += change.kind == "not seen"
        if change.kind != "not seen" or unseen <= _UNSEEN_SHOWN:
            yield headline(change), one_line(change.site), name_of(change), details(change)
    if unseen > _UNSEEN_SHOWN:
        yield "not seen", "", f"and {unseen - _UNSEEN_SHOWN:,} more", "the CSV and JSON Lines formats list them all"


def _fit(text: str, width: int) -> str:
    """`text` cut or padded to `width` cells of a terminal, where a Chinese character takes two."""
    return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"


def _record(change: Change) -> Record:
    fields = {field.field: {"old": field.old, "new": field.new, "what": field.label} for field in change.fields}
    note = change.note or None
    return {"change": change.kind, "site": change.site, "fields": fields, "note": note, "item": change.item}


def _csv_rows(changes: Iterable[Change]) -> Iterator[tuple[Any, ...]]:
    """One row for each changed field, and for each item that came or went."""
    yield "change", "what", "site", "item", "url", "field", "old", "new", "percent", "note"
    for change in changes:
        item = (change.site, change.title, change.url)
        for field in change.fields:
            yield change.kind, field.label, *item, field.field, field.old, field.new, field.percent, change.note
        if not change.fields:
            prices = (None, change.price) if change.kind == "new" else (change.price, None)
            yield change.kind, change.kind, *item, None if change.price is None else "price", *prices, None, change.note

"""Writing changes as a table, JSON Lines or CSV, one at a time."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import IO, Any

from extractor.history.changes import KINDS, LABELS, Change, FieldChange
from extractor.reports import formats
from extractor.reports.display import amount, fit, one_line
from extractor.state.runs import Record

_CSV_HEADER = ("change", "what", "site", "item", "url", "field", "old", "new", "percent", "note")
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


def write_table(changes: Iterable[Change], out: IO[str]) -> None:
    rows = _table_rows(changes)
    first = list(islice(rows, _ROWS_MEASURED))
    if not first:
        return
    first.insert(0, ("CHANGE", "SITE", "ITEM", "DETAILS"))
    limits = (13, 30, max(30, shutil.get_terminal_size((160, 0)).columns // 3))
    widths = [min(limit, max(_rough_width(row[at]) for row in first)) for at, limit in enumerate(limits)]
    if len(first) > _ROWS_MEASURED:
        widths = list(limits)
    for row in chain(first, rows):
        out.write("  ".join([*map(fit, row, widths), row[-1]]).rstrip() + "\n")


def _table_rows(changes: Iterable[Change]) -> Iterator[tuple[str, ...]]:
    """One blocked site would bury the real changes under its unseen items, so only the first few are listed."""
    unseen = 0
    for change in changes:
        unseen += change.kind == "not seen"
        if change.kind != "not seen" or unseen <= _UNSEEN_SHOWN:
            yield headline(change), one_line(change.site), name_of(change), details(change)
    if unseen > _UNSEEN_SHOWN:
        yield "not seen", "", f"and {unseen - _UNSEEN_SHOWN:,} more", "the CSV and JSON Lines formats list them all"


def _rough_width(text: str) -> int:
    return len(text) + sum(character > "\u1100" for character in text)


def write_json_lines(changes: Iterable[Change], out: IO[str]) -> None:
    formats.write_json_lines(map(_record, changes), out)


def _record(change: Change) -> Record:
    fields = {field.field: {"old": field.old, "new": field.new, "what": field.label} for field in change.fields}
    note = change.note or None
    return {"change": change.kind, "site": change.site, "fields": fields, "note": note, "item": change.item}


def write_csv(changes: Iterable[Change], out: IO[str]) -> None:
    """One row for each changed field, and for each item that came or went."""
    formats.write_csv(_CSV_HEADER, chain.from_iterable(map(_csv_rows, changes)), out)


def _csv_rows(change: Change) -> Iterator[tuple[Any, ...]]:
    item = (change.site, change.title, change.url)
    for field in change.fields:
        yield change.kind, field.label, *item, field.field, field.old, field.new, field.percent, change.note
    if not change.fields:
        prices = (None, change.price) if change.kind == "new" else (change.price, None)
        yield change.kind, change.kind, *item, None if change.price is None else "price", *prices, None, change.note


WRITERS: dict[str, Callable[[Iterable[Change], IO[str]], None]] = {
    "table": write_table,
    "jsonl": write_json_lines,
    "csv": write_csv,
}

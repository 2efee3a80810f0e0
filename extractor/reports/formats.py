"""The three forms of a command's result: a table, JSON Lines or CSV."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from csv import writer as csv_writer
from datetime import datetime
from pathlib import Path
from typing import IO, Any

import orjson

from extractor.errors import InputError
from extractor.feeds.spreadsheet import csv_cell
from extractor.feeds.values import to_cell
from extractor.reports.display import escape_controls
from extractor.reports.output import open_output
from extractor.sources import name_of

_BY_ENDING = {".csv": "csv", ".jsonl": "jsonl", ".jl": "jsonl", ".ndjson": "jsonl", ".txt": "table", "": "table"}


def choose_format(output: str, named: str | None) -> str:
    """From the options -o and --format."""
    form = named or _BY_ENDING.get(Path(output).suffix.lower())
    if form is None or form not in _BY_ENDING.values():
        raise InputError(f"cannot write {named or output}: --format is one of table, jsonl, csv")
    return form


def open_result(output: str, form: str, inputs: Iterable[str]) -> AbstractContextManager[IO[str]]:
    """`inputs` names what the command reads. A CSV file gets the byte order mark that Excel needs."""
    if output != "-" and name_of(output) in inputs:
        raise InputError(f"-o would overwrite {output}, which is being read")
    return open_output(output, encoding="utf-8-sig" if form == "csv" else "utf-8")


def write(form: str, out: IO[str], *, table: Iterable[str], jsonl: Iterable[Any], csv: Iterable[Sequence[Any]]) -> None:
    """The table's lines, the records, or the header and the rows. Only the one that `form` names is read."""
    if form == "table":
        out.writelines(f"{line}\n" for line in table)
    elif form == "jsonl":
        out.writelines(escape_controls(orjson.dumps(one, option=orjson.OPT_UTC_Z).decode()) + "\n" for one in jsonl)
    else:
        csv_writer(out).writerows(map(_cell, row) for row in csv)


def _cell(value: Any) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%dT%H:%M:%SZ}"
    cell = to_cell(value, "text")
    return csv_cell(escape_controls(cell) if isinstance(cell, str) else cell)

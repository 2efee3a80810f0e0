"""Taking rows out of a file that is appended to: a job's own before it writes them again, or those that it replaced."""

from __future__ import annotations

import re
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from extractor.errors import ExtractorError

_LINES = ("jsonl", "jsonlines", "jl")
_RUN_ID = re.compile(rb"\d{8}T\d{6}Z-[0-9a-f]{6}")
_KEY = re.compile(rb"\b[0-9a-f]{16}\b")


def size_of(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def take_back(path: Path, start: int, kind: str, run: str, end: int | None, flushed: int = 0) -> Path | None:
    """The job's part begins at `start`, and reaches to `end` if the file was closed. Other runs' rows are kept.

    After a kill it reaches at least to `flushed`. Later rows that may be anyone's are moved to the file that it gives.
    """
    if size_of(path) <= start:
        return None
    has_rows = kind in _LINES or kind == "csv"
    if not has_rows and end is not None and size_of(path) > end:
        raise ExtractorError(f"{path} has grown since this job wrote it, and cannot be mended: name another feed")
    aside, names_itself = path.with_name(f"{path.name}.{run}.unclaimed"), False
    with path.open("rb") as reading, path.open("r+b") as writing, ExitStack() as files:
        reading.seek(start)
        writing.seek(start)
        rows = _csv_rows(reading) if kind == "csv" else iter(reading if has_rows else ())
        header, copy = next(rows, b"") if kind == "csv" and not start else b"", None
        for row in rows:
            names_itself |= run.encode() in row
            if run.encode() in row or not row.endswith(b"\n" if kind == "csv" else b"}\n"):
                continue
            # With FEED_EXPORT_FIELDS a row may name no run, and then only its place tells whose it is.
            is_later = reading.tell() > (flushed if end is None else end)
            if _RUN_ID.search(row) or (is_later and (end is not None or names_itself)):
                writing.write(header + row)
                header = b""
            elif is_later:
                copy = copy or files.enter_context(aside.open("ab"))
                copy.write(row)
        writing.truncate()
    return aside if copy else None


def take_out(path: Path, kind: str, keys: Collection[int], runs: Collection[str], moved: Callable[[int], None]) -> None:
    """Remove the rows that these runs wrote with these keys. `moved` is told first from where the rows will move."""
    if kind not in (*_LINES, "csv") or not size_of(path):
        return
    hexes, ids = {b"%016x" % key for key in keys}, {run.encode() for run in runs}
    draft, first = path.with_name(f".{path.name}.new"), None
    with path.open("rb") as reading, draft.open("wb") as writing:
        for row in _csv_rows(reading) if kind == "csv" else reading:
            if hexes.isdisjoint(_KEY.findall(row)) or ids.isdisjoint(_RUN_ID.findall(row)):
                writing.write(row)
            elif first is None:
                first = writing.tell()
    if first is None:
        draft.unlink()
        return
    moved(first)
    shutil.copymode(path, draft)
    draft.replace(path)


def _csv_rows(lines: Iterable[bytes]) -> Iterator[bytes]:
    """A row goes on for as long as a quote is open."""
    parts: list[bytes] = []
    quotes = 0
    for line in lines:
        parts.append(line)
        quotes += line.count(b'"')
        if not quotes % 2:
            yield b"".join(parts)
            parts.clear()

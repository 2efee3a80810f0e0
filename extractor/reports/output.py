"""Where a command's result goes: standard output, or a file that is replaced only once the result is whole."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO

from extractor.errors import ExtractorError, InputError
from extractor.files import replacing
from extractor.sources import local_path, scheme_of


@contextmanager
def open_output(name: str, *, encoding: str = "utf-8") -> Iterator[IO[str]]:
    """A text stream to the file `name`, or to standard output for "-"."""
    if scheme_of(name) not in ("", "file"):
        raise InputError(f"-o takes a local file, not a {scheme_of(name)} URL")
    try:
        with _standard_output() if name == "-" else _file(local_path(name), encoding) as out:
            yield out
    except OSError as error:
        raise ExtractorError(f"cannot write {'the output' if name == '-' else name}: {error.strerror}") from error


@contextmanager
def _standard_output() -> Iterator[IO[str]]:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    out = _Pipe()
    yield out
    out.flush()


class _Pipe(io.StringIO):
    """Standard output. Once `| head` has seen enough the rest is dropped, and alerts and exit statuses still come."""

    def write(self, text: str) -> int:
        with _reader_may_leave():
            sys.stdout.write(text)
        return len(text)

    def flush(self) -> None:
        with _reader_may_leave():
            sys.stdout.flush()


@contextmanager
def _reader_may_leave() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _file(path: Path, encoding: str) -> Iterator[IO[str]]:
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file")
    in_place = path.is_symlink() or (path.exists() and not path.is_file())  # a link, a pipe or a device
    target = nullcontext(path) if in_place else replacing(path)
    with target as draft, draft.open("w", encoding=encoding, errors="replace", newline="") as out:
        yield out

"""Reading a user's text file in whichever encoding their editor or spreadsheet saved it."""

from __future__ import annotations

import codecs
import io
import re
from pathlib import Path
from typing import IO

from w3lib.encoding import read_bom

_SAMPLE = 1 << 16
_OR_WESTERN = "extractor-windows-1252"
_CODE_PAGES = ["cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "gb18030", "cp949", "cp950", "cp1252"]
_NOT_UTF8 = re.compile("[\udc80-\udcff]+")


def _as_western(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_OR_WESTERN, _as_western)


def as_text(stream: IO[bytes]) -> io.TextIOWrapper:
    """A seekable stream as text with "\\n" line ends. In UTF-8, stray bytes are taken as Windows-1252."""
    encoding = _encoding_of(stream.read(_SAMPLE))
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding, errors=_OR_WESTERN if encoding == "utf-8-sig" else "replace")


def _encoding_of(head: bytes) -> str:
    if marked := read_bom(head)[0]:
        return "utf-8-sig" if marked == "utf-8" else marked[:-3]
    if head.count(0) > len(head) / 4:  # in UTF-16, every other byte of ASCII text is zero
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    # charset-normalizer misreads most short Western files. Their accented letters have plain ones between them.
    runs = [len(run) for run in _NOT_UTF8.findall(head.decode("utf-8", "surrogateescape"))]
    if max(runs, default=0) < 4 or 3 * sum(run for run in runs if run > 2) < sum(runs):
        return "utf-8-sig"
    from charset_normalizer import from_bytes

    best = from_bytes(head if len(head) < _SAMPLE else head.rpartition(b"\n")[0], cp_isolation=_CODE_PAGES).best()
    return best.encoding if best else "utf-8-sig"


def read_text(path: Path) -> str:
    """A whole small file."""
    with path.open("rb") as stream:
        return as_text(stream).read()

"""Reading a user's text file in whichever encoding their editor or spreadsheet saved it."""

from __future__ import annotations

import codecs
import io
from pathlib import Path
from typing import IO

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WINDOWS = "extractor-windows-1252"


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_WINDOWS, _as_windows)


def as_text(stream: IO[bytes]) -> io.TextIOWrapper:
    """A seekable stream as text with "\\n" line ends: UTF-8, -16 or -32; bytes that are not UTF-8 are Windows-1252."""
    head = stream.read(512)
    stream.seek(0)
    encoding = next((name for mark, name in _MARKS if head.startswith(mark)), None) or _unmarked_utf16(head)
    return io.TextIOWrapper(stream, encoding or "utf-8-sig", errors="replace" if encoding else _WINDOWS)


def _unmarked_utf16(head: bytes) -> str | None:
    """In UTF-16, every other byte of ASCII text is zero."""
    if head[1::2].count(0) > len(head) / 4:
        return "utf-16-le"
    return "utf-16-be" if head[::2].count(0) > len(head) / 4 else None


def read_text(path: Path) -> str:
    """A whole small file."""
    with path.open("rb") as stream:
        return as_text(stream).read()

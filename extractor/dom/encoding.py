"""Bytes to text, as a browser does it: byte order mark, header, meta tag, then detection."""

from __future__ import annotations

import re

_UTF8_HEADER = re.compile(r"""[\w/+.-]+\s*;\s*charset=["']?utf-?8["']?\s*""", re.IGNORECASE)
_SINGLE_QUOTED = re.compile(r"(charset=)'([\w-]+)'", re.IGNORECASE)
_BYTE_ORDER_MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")


def decode(body: bytes, content_type: str = "", url: str | None = None) -> tuple[str, str]:
    """The text and the name of its codec. The domain of `url` is a hint when nothing names the encoding."""
    if _UTF8_HEADER.fullmatch(content_type) and not body.startswith(_BYTE_ORDER_MARKS):
        return body.decode("utf-8", "replace"), "utf-8"
    from w3lib.encoding import html_to_unicode  # slow to import, and most pages take the way above

    codec, text = html_to_unicode(_SINGLE_QUOTED.sub(r"\1\2", content_type), body, url=url)
    return text, codec

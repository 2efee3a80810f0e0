"""Telling a compressed body that breaks off. Scrapy and Chromium both pass on as much of one as they can decode."""

from __future__ import annotations

import io
import re
import sys
import zlib
from collections.abc import Callable, Iterator

import brotli
from scrapy.exceptions import ResponseDataLossError
from scrapy.http import Response

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

BROKEN_OFF = "the response broke off before its end"

_CHUNK = 1 << 16
_TAIL = 4096
_GZIP = b"\x1f\x8b"
_END_TAG = re.compile(rb"</html\s*>", re.IGNORECASE)


def has_end_tag(html: bytes) -> bool:
    return bool(_END_TAG.search(html, max(len(html) - _TAIL, 0)))


def decoded_tail(response: Response, max_size: int) -> bytes:
    """The last bytes of the body, decompressed. Raises ResponseDataLossError if the stream is cut or damaged.

    A body past `max_size` is left for Scrapy to refuse.
    """
    outermost = b",".join(response.headers.getlist(b"Content-Encoding")).rpartition(b",")[2].strip().lower()
    if not response.body or outermost not in _DECODERS:
        return response.body[-_TAIL:]
    tail, size = b"", 0
    try:
        for chunk in _DECODERS[outermost](response.body):
            tail, size = (tail + chunk)[-_TAIL:], size + len(chunk)
            if size > max_size > 0:
                break
    except (EOFError, zlib.error, brotli.error, zstd.ZstdError) as error:
        # Some servers send the whole page and never finish the stream.
        if not tail.rstrip().lower().endswith(b"</html>"):
            raise ResponseDataLossError(BROKEN_OFF) from error
    return tail


def _inflate(data: bytes, bits: int) -> Iterator[bytes]:
    """A gzip stream may have several members. Anything else after the end is passed over."""
    decoder = zlib.decompressobj(bits)
    while True:
        yield (chunk := decoder.decompress(data, _CHUNK))
        data = decoder.unconsumed_tail
        if decoder.eof and decoder.unused_data.startswith(_GZIP):
            data, decoder = decoder.unused_data, zlib.decompressobj(bits)
        elif decoder.eof:
            return
        elif not chunk:
            raise EOFError


def _gzip(data: bytes) -> Iterator[bytes]:
    return _inflate(data, 16 + zlib.MAX_WBITS)


def _deflate(data: bytes) -> Iterator[bytes]:
    has_zlib_header = data[0] & 0x0F == zlib.DEFLATED and int.from_bytes(data[:2]) % 31 == 0
    return _inflate(data, zlib.MAX_WBITS if has_zlib_header else -zlib.MAX_WBITS)


def _brotli(data: bytes) -> Iterator[bytes]:
    decoder = brotli.Decompressor()
    while not decoder.is_finished():
        chunk, data = decoder.process(data, output_buffer_limit=_CHUNK), b""
        if not chunk and not decoder.is_finished():
            raise EOFError
        yield chunk


def _zstd(data: bytes) -> Iterator[bytes]:
    with zstd.ZstdFile(io.BytesIO(data)) as file:
        while chunk := file.read1(_CHUNK):
            yield chunk


_DECODERS: dict[bytes, Callable[[bytes], Iterator[bytes]]] = {
    b"gzip": _gzip,
    b"x-gzip": _gzip,
    b"deflate": _deflate,
    b"br": _brotli,
    b"zstd": _zstd,
}

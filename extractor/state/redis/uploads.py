"""Copies of the items that a kill would take with it: those of an upload, or of a file that is whole only at its end.

An upload is the items of one feed, or one batch of it. It stays in Redis until some worker has delivered it.
"""

from __future__ import annotations

import tempfile
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import orjson

from extractor.state.redis.link import Link

_BLOCKS_AT_ONCE = 100


class Upload(NamedTuple):
    name: str
    label: dict[str, Any]
    """Where it was meant to go."""


class PendingUploads:
    def __init__(self, link: Link) -> None:
        self._link = link

    def reserve(self, place: str) -> bool:
        """Whether this is the first time that a worker of the job names this destination."""
        return bool(self._link.step("reserve", place))

    def pack(self, upload: Upload, lines: bytes) -> None:
        self._link.step("pack", upload.name, orjson.dumps(upload.label), zlib.compress(lines, 1))

    def items(self, upload: Upload) -> Iterator[dict[str, Any]]:
        """All of them, or none if its first worker was only held up and has delivered it meanwhile."""
        name = f"parcel:{upload.name}"
        with tempfile.TemporaryFile() as copy:
            for blocks in self._link.pages_of(name, size=_BLOCKS_AT_ONCE):
                copy.writelines(map(zlib.decompress, blocks))
            if self._link.read("EXISTS", name):
                copy.seek(0)
                yield from map(orjson.loads, copy)

    def settle(self, upload: Upload, *, delivered: bool) -> None:
        """An upload that could not be delivered is left for another worker to try."""
        self._link.step("delivered" if delivered else "abandon", upload.name)

    def adopt(self) -> tuple[Upload | None, bool]:
        """Take over an upload that no living worker sees to. Also tells whether living workers have any."""
        in_hand, *found = self._link.step("adopt")
        return Upload(found[0].decode(), orjson.loads(found[1])) if found else None, bool(in_hand)

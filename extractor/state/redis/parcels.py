"""Copies of the items that a kill would take with it: those of an upload, or of a file that is whole only at its end.

A parcel is the items of one feed, or one batch of it. It stays in Redis until some worker has delivered it.
"""

from __future__ import annotations

import tempfile
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import orjson

from extractor.state.redis.link import Link

_BLOCKS_AT_ONCE = 100


class Parcel(NamedTuple):
    name: str
    label: dict[str, Any]
    """Where it was meant to go."""


class Parcels:
    def __init__(self, link: Link) -> None:
        self._link = link

    def reserve(self, place: str) -> bool:
        """Whether this is the first time that a worker of the job names this destination."""
        return bool(self._link.step("reserve", place))

    def pack(self, parcel: Parcel, lines: bytes) -> None:
        self._link.step("pack", parcel.name, orjson.dumps(parcel.label), zlib.compress(lines, 1))

    def items(self, parcel: Parcel) -> Iterator[dict[str, Any]]:
        """All of them, or none if its first worker was only held up and has delivered it meanwhile."""
        name = f"parcel:{parcel.name}"
        with tempfile.TemporaryFile() as copy:
            for blocks in self._link.pages_of(name, size=_BLOCKS_AT_ONCE):
                copy.writelines(map(zlib.decompress, blocks))
            if self._link.read("EXISTS", name):
                copy.seek(0)
                yield from map(orjson.loads, copy)

    def settle(self, parcel: Parcel, *, delivered: bool) -> None:
        """A parcel that could not be delivered is left for another worker to try."""
        self._link.step("delivered" if delivered else "abandon", parcel.name)

    def adopt(self) -> tuple[Parcel | None, bool]:
        """Take over a parcel that no living worker sees to. Also tells whether living workers have any."""
        in_hand, *found = self._link.step("adopt")
        return Parcel(found[0].decode(), orjson.loads(found[1])) if found else None, bool(in_hand)

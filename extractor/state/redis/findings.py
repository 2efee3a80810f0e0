"""The findings that a job's workers share. findings.lua has their steps."""

from __future__ import annotations

from collections.abc import Sequence

from extractor.state.findings import FindingStore
from extractor.state.redis.link import Link, in_parts


class RedisFindings(FindingStore):
    def __init__(self, link: Link) -> None:
        self._link = link

    def note(self, seed: int, keys: Sequence[int], owner: int, counter: str = "") -> list[int]:
        answers = (self._link.step("note_found", seed, counter, owner, *part) for part in in_parts(keys))
        return [int(one) for owners in answers for one in owners]

    def owners(self, keys: Sequence[int]) -> list[int | None]:
        answers = (self._link.read("HMGET", "found", *part) for part in in_parts(keys))
        return [None if one is None else int(one) for owners in answers for one in owners]

    def counts(self, seed: int) -> dict[str, int]:
        return {name.decode(): int(count) for name, count in self._link.step("found_counts", seed)}

    def count(self, seed: int, counter: str) -> int:
        return int(self._link.read("HGET", "found_counts", f"{seed} {counter}") or 0)

    def hold(self, seed: int, counter: str, members: Sequence[str]) -> None:
        self._change("hold", seed, counter, members)

    def held(self, seed: int, counter: str, limit: int) -> list[str]:
        start = _start(seed, counter)
        members = self._link.read("ZRANGEBYLEX", "held", f"[{start}", f"({start[:-1]}\1", "LIMIT", 0, limit)
        return [member.decode().removeprefix(start) for member in members]

    def drop(self, seed: int, counter: str, members: Sequence[str]) -> None:
        self._change("drop_held", seed, counter, members)

    def _change(self, step: str, seed: int, counter: str, members: Sequence[str]) -> None:
        for part in in_parts(_start(seed, counter) + member for member in members):
            self._link.step(step, seed, counter, *part)


def _start(seed: int, counter: str) -> str:
    return f"{seed} {counter}\0"

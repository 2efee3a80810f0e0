"""The frontier that a job's workers share. frontier.lua has its steps; all times are the server's."""

from __future__ import annotations

import itertools
import logging
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import orjson

from extractor.state.frontier import Admission, Frontier, rank
from extractor.state.redis.link import PAGE, Link, in_parts
from extractor.state.tallies import OVER_LIMIT, Ending, Tally
from extractor.state.tasks import Task

logger = logging.getLogger(__name__)

_ASK_AGAIN_SECONDS = 1


@dataclass(slots=True)
class _Lease:
    name: bytes
    unkept: set[int] = field(default_factory=set)
    """The keys claimed under it whose items have not reached the feeds."""

    def arguments(self) -> tuple[bytes, str]:
        return self.name, " ".join(map(str, self.unkept))


class RedisFrontier(Frontier):
    """A lease that was not renewed in time goes to the next worker that asks, and its first holder has no more say."""

    shared = True

    def __init__(self, link: Link) -> None:
        self.link = link
        self._leases: dict[int, _Lease] = {}
        self.admitted = 0

    def add(self, tasks: Sequence[Task], max_pages: int | None, reason: str = OVER_LIMIT) -> list[Admission]:
        admissions: list[Admission] = []
        for part in in_parts(tasks):
            rows = (_row(task, sequence) for sequence, task in enumerate(part, self.admitted + 1))
            limit = "" if max_pages is None else max_pages
            admitted, answers = self.link.step("add", limit, reason, *itertools.chain.from_iterable(rows))
            self.admitted = int(admitted)
            admissions += [answer.decode() for answer in answers]
        return admissions

    def spend_page(self, max_pages: int) -> bool:
        return bool(self.link.step("spend_page", max_pages))

    def lease(self, busy: Collection[str]) -> Task | None:
        while leased := self.link.step("lease", *busy):
            name, data, deaths, kept, admitted = leased
            task, self.admitted = Task.load(data, int(deaths)), int(admitted)
            task.items += int(kept)
            if task.id not in self._leases:
                self._leases[task.id] = _Lease(name)
                return task
            # This worker lost it while held up, and is still at that attempt, whose items may have been refused.
            self.link.step("release", name, "", task.dump(), _ASK_AGAIN_SECONDS)
        return None

    def renew(self, tasks: Collection[Task]) -> None:
        self._leases = {task.id: self._leases[task.id] for task in tasks if task.id in self._leases}
        self.link.step("renew", *(lease.name for lease in self._leases.values()))

    def release(self, task: Task, due: float) -> None:
        self._settle("release", task, task.dump(), max(due - time.time(), 0))

    def finish(self, task: Task, ending: Ending, line: bytes) -> None:
        total, extra = ending.total or "", orjson.dumps(task.extra) if ending.keeps_extra(task) else b""
        to_redo = task.dump() if ending.trouble not in (None, "gone") else b""
        trouble = (ending.trouble or "", ending.reason, ending.evidence, ending.doubt, ending.empty)
        self._settle("finish", task, task.tally_id, ending.items, total, *trouble, extra, line, to_redo)

    def _settle(self, step: str, task: Task, *arguments: Any) -> None:
        lease = self._leases.pop(task.id, None)
        if lease and not self.link.step(step, *lease.arguments(), *arguments):
            logger.warning("This worker was held up for longer than a lease, so %r has gone to another", task.url)

    def pending(self) -> int:
        return int(self.link.step("pending"))

    def unfinished(self) -> Iterator[Task]:
        cursor = None
        while cursor != 0:
            self.link.step("beat")
            cursor, tasks = self.link.read("HSCAN", "tasks", cursor or 0, "COUNT", PAGE)
            yield from map(Task.load, tasks.values())

    def note_listed(self, task: Task, marks: Mapping[int, int], batch: int) -> dict[int, int]:
        seed, earlier = task.tally_id, dict[int, int]()
        for part in in_parts(marks.items()):
            pairs = itertools.chain.from_iterable((key ^ seed, mark) for key, mark in part)
            found = self.link.step("note_listed", seed, task.list_url or task.seed, batch, *pairs)
            earlier.update((int(key) ^ seed, int(mark or 0)) for key, mark in found)
        return earlier

    def claim(self, task: Task | None, key: int) -> bool:
        if task is None:
            return not self.link.read("SISMEMBER", "emitted", key)
        lease = self._leases.get(task.id)
        if lease is None or not self.link.step("claim", lease.name, key, task.seed_id, task.tally_id):
            return False
        lease.unkept.add(key)
        return True

    def keep(self, keys: Collection[int]) -> None:
        for part in in_parts(keys):
            self.link.step("keep", *part)
        for lease in self._leases.values():
            if lease.unkept:
                lease.unkept.difference_update(keys)

    def emitted(self) -> Iterator[int]:
        cursor = None
        while cursor != 0:
            self.link.step("beat")
            cursor, keys = self.link.read("SSCAN", "emitted", cursor or 0, "COUNT", PAGE)
            yield from map(int, keys)

    def inherit(self, pages: Iterable[int], keys: Iterable[int]) -> None:
        for step, values in (("inherit_pages", pages), ("keep", keys)):
            for part in in_parts(values):
                self.link.step(step, *part)

    def take_turn(self, site: str, interval: float, burst: int) -> float:
        return float(self.link.step("take_turn", site, interval, burst))

    def pause(self, site: str, seconds: float) -> None:
        self.link.step("pause", site, seconds)

    def tallies(self) -> Iterator[Tally]:
        for seeds in self.link.pages_of("order"):
            for stored in map(orjson.loads, self.link.read("HMGET", "seeds", *seeds)):
                total, extra = stored.pop("total", None), stored.pop("extra", "{}")
                parent = int(stored.pop("parent", 0))
                stored.setdefault("evidence", "an earlier release found no way on")  # version 1 kept none
                yield Tally(**stored, total=total and int(total), parent=parent, extra=orjson.loads(extra))

    def joins(self) -> Iterator[tuple[int, int]]:
        for pair in self.link.entries_of("joins", "ZRANGE"):
            seed, first = pair.split()
            yield int(seed), int(first)

    def get(self, name: str) -> Any:
        return orjson.loads(self.link.read("HGET", "facts", name) or "null")

    def put(self, name: str, value: Any) -> None:
        self.link.step("put", name, orjson.dumps(value))

    def page_lines(self) -> Iterator[bytes]:
        return map(b"".join, self.link.pages_of("pages"))

    def kept_out(self) -> Iterator[tuple[Task, str]]:
        for entry in self.link.entries_of("over"):
            task, _, reason = entry.partition(b"\n")
            yield Task.load(task), reason.decode() or OVER_LIMIT

    def troubled(self) -> Iterator[Task]:
        return map(Task.load, self.link.entries_of("troubled"))

    def close(self) -> None:
        self.link.leave()


def _row(task: Task, sequence: int) -> tuple[Any, ...]:
    """The arguments of `add_one` in the script."""
    tallies = task.seed_id, task.seed, task.tally_id, task.list_url
    return task.id, *tallies, task.site, rank(task, sequence), task.role, int(bool(task.card)), task.dump()

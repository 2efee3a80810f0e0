"""The frontier of one process. It commits nothing itself: the crawl commits it together with the journal."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import orjson

from extractor.state.database import Database
from extractor.state.frontier import Admission, Frontier, rank
from extractor.state.tallies import OVER_LIMIT, Ending, Tally
from extractor.state.tasks import Task

_TROUBLE = "reason = iif(trouble IS NULL, ?2, reason), trouble = coalesce(trouble, ?1)"
_MAX_CLOCKS = 10_000


class SqliteFrontier(Frontier):
    """A leased task has no rank. The file is locked, so a lease found on opening is that of a dead process."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._claimed: set[int] = set()
        self._buckets: dict[str, float] = {}
        self._pauses: dict[str, float] = database.get("pauses") or {}
        self._admitted: int = database.get("admitted") or 0
        self._pending: int = database.run("SELECT count(*) FROM tasks").fetchone()[0]
        database.run("UPDATE tasks SET rank = 1, deaths = deaths + ? WHERE rank IS NULL", (database.was_killed,))
        database.run("INSERT OR REPLACE INTO sites SELECT DISTINCT site, 0 FROM tasks")

    def add(self, tasks: Sequence[Task], max_pages: int | None) -> list[Admission]:
        admissions = [self._add(task, max_pages) for task in tasks]
        for site in {task.site for task, admission in zip(tasks, admissions, strict=True) if admission == "queued"}:
            self._wake(site, time.time())
        self._db.put("admitted", self._admitted)
        return admissions

    def _add(self, task: Task, max_pages: int | None) -> Admission:
        run, seed = self._db.run, task.seed_id
        if not run("INSERT OR IGNORE INTO seen VALUES (?, ?)", (task.id, seed)).rowcount:
            (first,) = run("SELECT seed FROM seen WHERE id = ?", (task.id,)).fetchone()
            if first != seed and task.role in ("seed", "next"):
                join = "INSERT INTO seeds (id, url, joined) VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET joined = 1"
                run(join, (seed, task.seed))
            if first != seed and not task.card:
                run("INSERT OR IGNORE INTO joins VALUES (?, ?)", (seed, first))
            return "seen"
        over = max_pages is not None and self._admitted >= max_pages
        run(
            "INSERT INTO seeds (id, url, open) VALUES (?, ?, ?3) ON CONFLICT DO UPDATE SET open = open + ?3",
            (seed, task.seed, not over),
        )
        if over:
            run(f"UPDATE seeds SET {_TROUBLE} WHERE id = ?3", ("partial", OVER_LIMIT, seed))
            return "over"
        self._admitted += 1
        self._pending += 1
        run("INSERT INTO tasks VALUES (?, ?, ?, 0, ?)", (task.id, task.site, rank(task, self._admitted), task.dump()))
        return "queued"

    def _wake(self, site: str, at: float) -> None:
        self._db.run("INSERT INTO sites VALUES (?, ?2) ON CONFLICT DO UPDATE SET turn = min(turn, ?2)", (site, at))

    def spend_page(self, max_pages: int) -> bool:
        if self._admitted >= max_pages:
            return False
        self._admitted += 1
        self._db.put("admitted", self._admitted)
        return True

    def lease(self, busy: Collection[str]) -> Task | None:
        now = time.time()
        while True:
            due = self._db.run("SELECT site FROM sites WHERE turn <= ? ORDER BY turn LIMIT ?", (now, len(busy) + 1))
            site = next((site for (site,) in due.fetchall() if site not in busy), None)
            if site is None:
                return None
            if task := self._lease_from(site, now):
                return task

    def _lease_from(self, site: str, now: float) -> Task | None:
        """Take the site's best task, and set the site's next turn whether there is one or not."""
        run, task = self._db.run, None
        turn: float | None = self._pauses.get(site, 0)
        if self._pauses.get(site, 0) <= now:
            best = "SELECT task, deaths FROM tasks WHERE site = ? AND rank <= ? ORDER BY rank DESC LIMIT 1"
            if row := run(best, (site, now)).fetchone():
                task, turn = Task.load(*row), now
                run("UPDATE tasks SET rank = NULL WHERE id = ?", (task.id,))
            else:
                turn = run("SELECT min(rank) FROM tasks WHERE site = ?", (site,)).fetchone()[0]
        if turn is None:
            run("DELETE FROM sites WHERE site = ?", (site,))
        else:
            run("UPDATE sites SET turn = ? WHERE site = ?", (turn, site))
        return task

    def renew(self, tasks: Collection[Task]) -> None:
        """The file's lock is the lease."""

    def release(self, task: Task, due: float) -> None:
        self._db.run("UPDATE tasks SET rank = ?, deaths = 0, task = ? WHERE id = ?", (due, task.dump(), task.id))
        self._wake(task.site, due)

    def finish(self, task: Task, ending: Ending, line: bytes) -> None:
        extra = orjson.dumps(task.extra) if ending.total else None
        self._pending -= self._db.run("DELETE FROM tasks WHERE id = ?", (task.id,)).rowcount
        self._db.run(
            f"UPDATE seeds SET {_TROUBLE}, pages = pages + 1, items = items + ?3, total = coalesce(total, ?4),"
            " open = open - 1, extra = coalesce(extra, ?5) WHERE id = ?6",
            (ending.trouble, ending.reason, ending.items, ending.total, extra, task.seed_id),
        )

    def pending(self) -> int:
        return self._pending

    def unfinished(self) -> Iterator[Task]:
        return (Task.load(*row) for row in self._db.run("SELECT task, deaths FROM tasks"))

    def note_listed(self, task: Task, keys: Collection[int], batch: int) -> int:
        seed = task.seed_id
        rows = [(key ^ seed, batch) for key in keys]
        new = self._db.run_many("INSERT OR IGNORE INTO listed VALUES (?, ?)", rows)
        self._db.run("UPDATE seeds SET listed = listed + ? WHERE id = ?", (new, seed))
        if new == len(rows):
            return new
        return sum(
            bool(self._db.run("SELECT 1 FROM listed WHERE key = ? AND batch = ?", row).fetchone()) for row in rows
        )

    def claim(self, task: Task, key: int) -> bool:
        # A claim is stored only with its item, so a kill between the two loses nothing.
        if key in self._claimed or self._db.run("SELECT 1 FROM emitted WHERE key = ?", (key,)).fetchone():
            return False
        self._claimed.add(key)
        return True

    def keep(self, keys: Collection[int]) -> None:
        self._db.run_many("INSERT OR IGNORE INTO emitted VALUES (?)", [(key,) for key in keys])
        self._claimed.difference_update(keys)

    def inherit(self, pages: Iterable[int], keys: Iterable[int]) -> None:
        self._db.run_many("INSERT OR IGNORE INTO seen VALUES (?, 0)", ((page,) for page in pages))
        self._db.run_many("INSERT OR IGNORE INTO emitted VALUES (?)", ((key,) for key in keys))

    def take_turn(self, site: str, interval: float, burst: int) -> float:
        now = time.time()
        # The bucket is one number: the time at which it will be full again.
        full_at = max(self._buckets.get(site, 0), now)
        wait = max(self._pauses.get(site, 0), full_at - (burst - 1) * interval if interval else 0) - now
        if wait > 0:
            return wait
        if interval:
            self._buckets = _current(self._buckets, now) if len(self._buckets) > _MAX_CLOCKS else self._buckets
            self._buckets[site] = full_at + interval
        return 0

    def pause(self, site: str, seconds: float) -> None:
        now = time.time()
        self._pauses = _current(self._pauses, now) | {site: max(self._pauses.get(site, 0), now + seconds)}
        self._db.put("pauses", self._pauses)

    def tallies(self) -> Iterator[Tally]:
        columns = "url, pages, items, listed, total, joined, open, trouble, reason, extra"
        for *row, extra in self._db.run(f"SELECT {columns} FROM seeds ORDER BY rowid"):
            tally = Tally(*row)
            tally.extra = orjson.loads(extra) if extra else {}
            yield tally

    def joins(self) -> Iterator[tuple[int, int]]:
        return iter(self._db.run("SELECT seed, first FROM joins"))

    def get(self, name: str) -> Any:
        return self._db.get(name)

    def put(self, name: str, value: Any) -> None:
        self._db.put(name, value)


def _current(clocks: dict[str, float], now: float) -> dict[str, float]:
    return {site: until for site, until in clocks.items() if until > now}

"""The frontier of one process. It commits nothing itself: the crawl commits it together with the journal."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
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
        self._claimed: dict[int, int] = {}
        self._buckets: dict[str, float] = {}
        self._pauses: dict[str, float] = database.get("pauses") or {}
        self.admitted = database.get("admitted") or 0
        self._pending: int = database.run("SELECT count(*) FROM tasks").fetchone()[0]
        database.run("UPDATE tasks SET rank = 1, deaths = deaths + ? WHERE rank IS NULL", (database.was_killed,))
        database.run("INSERT OR REPLACE INTO sites SELECT DISTINCT site, 0 FROM tasks")

    def add(self, tasks: Sequence[Task], max_pages: int | None, reason: str = OVER_LIMIT) -> list[Admission]:
        admissions = [self._add(task, max_pages, reason) for task in tasks]
        for site in {task.site for task, admission in zip(tasks, admissions, strict=True) if admission == "queued"}:
            self._wake(site, time.time())
        self._db.put("admitted", self.admitted)
        return admissions

    def _add(self, task: Task, max_pages: int | None, reason: str) -> Admission:
        run, tally = self._db.run, task.tally_id
        if not run("INSERT OR IGNORE INTO seen VALUES (?, ?)", (task.id, tally)).rowcount:
            self._note_seen(task)
            return "seen"
        over = max_pages is not None and self.admitted >= max_pages
        self._open_tally(task, not over)
        if over:
            run(f"UPDATE seeds SET {_TROUBLE} WHERE id = ?3", ("partial", reason, tally))
            return "over"
        self.admitted += 1
        self._pending += 1
        run("INSERT INTO tasks VALUES (?, ?, ?, 0, ?)", (task.id, task.site, rank(task, self.admitted), task.dump()))
        return "queued"

    def _open_tally(self, task: Task, opened: int) -> None:
        parent = task.seed_id if task.tally_id != task.seed_id else 0
        if parent:
            self._db.run("INSERT OR IGNORE INTO seeds (id, url) VALUES (?, ?)", (parent, task.seed))
        self._db.run(
            "INSERT INTO seeds (id, url, parent, open) VALUES (?, ?, ?, ?4) ON CONFLICT DO UPDATE SET open = open + ?4",
            (task.tally_id, task.list_url if parent else task.seed, parent, opened),
        )

    def _note_seen(self, task: Task) -> None:
        run, seed = self._db.run, task.seed_id
        query = "SELECT seed, iif(parent, parent, seed) FROM seen LEFT JOIN seeds ON seeds.id = seed WHERE seen.id = ?"
        first_list, first_seed = run(query, (task.id,)).fetchone()
        if first_list != task.tally_id and task.role in ("seed", "next"):
            self._open_tally(task, 0)
            run("UPDATE seeds SET joined = 1 WHERE id = ?", (task.tally_id,))
        if first_seed != seed and not task.card:
            run("INSERT OR IGNORE INTO joins VALUES (?, ?)", (seed, first_seed))
        if task.role == "detail":
            self._share(task, task.id, first_seed)

    def _share(self, task: Task, key: int, first_seed: int) -> None:
        """Count an item once for a seed that is not the first to lead to it."""
        if first_seed not in (0, task.seed_id):
            new = self._db.run("INSERT OR IGNORE INTO listed VALUES (?, 0, 0)", (~(key ^ task.seed_id),)).rowcount
            self._db.run("UPDATE seeds SET shared = shared + ? WHERE id = ?", (new, task.tally_id))

    def _wake(self, site: str, at: float) -> None:
        self._db.run("INSERT INTO sites VALUES (?, ?2) ON CONFLICT DO UPDATE SET turn = min(turn, ?2)", (site, at))

    def spend_page(self, max_pages: int) -> bool:
        if self.admitted >= max_pages:
            return False
        self.admitted += 1
        self._db.put("admitted", self.admitted)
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
        extra = orjson.dumps(task.extra) if ending.keeps_extra(task) else None
        found = ending.evidence, ending.doubt, ending.empty
        self._pending -= self._db.run("DELETE FROM tasks WHERE id = ?", (task.id,)).rowcount
        self._db.run(
            f"UPDATE seeds SET {_TROUBLE}, pages = pages + 1, items = items + ?3, total = coalesce(total, ?4),"
            " open = open - 1, extra = coalesce(extra, ?5), evidence = iif(?7 = '', evidence, ?7),"
            " doubt = iif(doubt = '', ?8, doubt), empty = empty + ?9 WHERE id = ?6",
            (ending.trouble, ending.reason, ending.items, ending.total, extra, task.tally_id, *found),
        )

    def pending(self) -> int:
        return self._pending

    def unfinished(self) -> Iterator[Task]:
        return (Task.load(*row) for row in self._db.run("SELECT task, deaths FROM tasks"))

    def note_listed(self, task: Task, marks: Mapping[int, int], batch: int) -> dict[int, int]:
        run, seed = self._db.run, task.tally_id
        rows = [(key ^ seed, batch, mark) for key, mark in marks.items()]
        new = self._db.run_many("INSERT OR IGNORE INTO listed VALUES (?, ?, ?)", rows)
        run("UPDATE seeds SET listed = listed + ? WHERE id = ?", (new, seed))
        query = "SELECT mark FROM listed WHERE key = ? AND batch != ?"
        earlier = ((key, run(query, (key ^ seed, batch)).fetchone()) for key in (marks if new < len(rows) else ()))
        return {key: row[0] for key, row in earlier if row}

    def claim(self, task: Task | None, key: int) -> bool:
        # A claim is stored only with its item, so a kill between the two loses nothing.
        row = self._db.run("SELECT seed FROM emitted WHERE key = ?", (key,)).fetchone()
        if (first_seed := row[0] if row else self._claimed.get(key)) is None:
            self._claimed[key] = task.seed_id if task else 0
        elif task:
            self._share(task, key, first_seed)
        return first_seed is None

    def keep(self, keys: Collection[int]) -> None:
        rows = [(key, self._claimed.pop(key, 0)) for key in keys]
        self._db.run_many("INSERT OR IGNORE INTO emitted VALUES (?, ?)", rows)

    def emitted(self) -> Iterator[int]:
        return (key for (key,) in self._db.run("SELECT key FROM emitted"))

    def inherit(self, pages: Iterable[int], keys: Iterable[int]) -> None:
        self._db.run_many("INSERT OR IGNORE INTO seen VALUES (?, 0)", ((page,) for page in pages))
        self._db.run_many("INSERT OR IGNORE INTO emitted VALUES (?, 0)", ((key,) for key in keys))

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
        columns = ", ".join(Tally.__slots__)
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

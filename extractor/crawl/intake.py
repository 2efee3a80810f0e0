"""What a crawl starts from: its seeds, or what an earlier run left undone, and the user's examples."""

from __future__ import annotations

import asyncio
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from extractor.chain import load_examples
from extractor.crawl.record import TODO_FILE
from extractor.dom.urls import canonical
from extractor.errors import InputError
from extractor.seeds import BadRow, Seed, read_seeds
from extractor.state import runs
from extractor.state.tasks import Task, digest

if TYPE_CHECKING:
    from extractor.crawl.session import Crawl

SEEDS_UNREAD = "extractor/seeds_unread"
_BATCH = 500
_SHOWN_ROWS = 20


class Intake:
    """Seeds are streamed into the frontier, on disk, while the crawl already runs."""

    def __init__(self, crawl: Crawl) -> None:
        self._crawl = crawl
        arguments = crawl.arguments
        self.examples = load_examples(arguments.examples) if arguments.examples else []
        self.shown = re.sub(r"//[^/@\s]*@", "//", arguments.seeds)[:200]
        named = crawl.crawler.settings["JOBDIR"]
        self.job_folder = Path(named).expanduser() if named else None
        self.earlier = self._earlier_run(arguments.rerun) if arguments.rerun else None
        if self.earlier:
            self.shown = self.earlier.seeds_argument
            # A rerun is a job of its own, also where the command still names the first run's folder.
            self.job_folder = self._rerun_folder(self.earlier.id)
        self._rows = iter(()) if self.earlier else self._checked(read_seeds(arguments.seeds, crawl.crawler.settings))
        self.bad_rows = 0
        self.first_bad_rows: list[str] = []
        self.done = False

    def _earlier_run(self, name: str) -> runs.Run:
        crawl = self._crawl
        run = self._last_run() if name == "last" else runs.find_run(crawl.state, name)
        if (run.spider, run.schema) != (crawl.crawler.spidercls.name, crawl.schema.__name__):
            raise InputError(f"run {run.id} was of the spider {run.spider} with the schema {run.schema}")
        if not run.finished:
            raise InputError(f"run {run.id} did not end, so what it left undone is not known; resume it by its JOBDIR")
        if run.stats.get(SEEDS_UNREAD):
            raise InputError(f"run {run.id} stopped before all its seeds were read: resume it, or start anew")
        return run

    def _last_run(self) -> runs.Run:
        """The last on these seeds, if seeds are named. A rerun that can be resumed stands for the run that it mends."""
        crawl, run = self._crawl, runs.find_run(self._crawl.state, "last")
        wanted = (crawl.crawler.spidercls.name, self.shown)
        if self.shown and (run.spider, run.seeds_argument) != wanted:
            alike = [other for other in runs.list_runs(crawl.state) if (other.spider, other.seeds_argument) == wanted]
            if not alike:
                raise InputError(f"there is no run of {wanted[0]} on {self.shown} to rerun")
            run = alike[-1]
        folder = self._rerun_folder(run.rerun_of) if run.rerun_of else None
        if run.rerun_of and run.finish_reason != "finished" and folder and folder.is_dir():
            return runs.find_run(crawl.state, run.rerun_of)
        return run

    def _rerun_folder(self, earlier: str) -> Path | None:
        return self.job_folder and self.job_folder / f"rerun-of-{earlier}"

    def _checked(self, rows: Iterator[Seed | BadRow]) -> Iterator[Seed | BadRow]:
        """Read as far as the first usable seed."""
        head: list[Seed | BadRow] = []
        for row in rows:
            head.append(row)
            if isinstance(row, Seed):
                return itertools.chain(head, rows)
        found = "".join(f"\n  {_worded(row)}" for row in head[:_SHOWN_ROWS] if isinstance(row, BadRow))
        raise InputError(f"there is no usable seed in {self.shown}{found}")

    async def load(self) -> None:
        crawl = self._crawl
        if self.earlier:
            self._inherit(self.earlier)
        tasks = self._undone(self.earlier) if self.earlier else self._seed_tasks()
        while batch := list(itertools.islice(tasks, _BATCH)):
            if crawl.closing:
                return
            crawl.books.add(batch)
            crawl.books.commit()
            crawl.wake()
            await asyncio.sleep(0)
        self.done = True

    def _seed_tasks(self) -> Iterator[Task]:
        for row in self._rows:
            if isinstance(row, Seed):
                yield Task(row.url, row.url, extra=row.extra)
                continue
            self.bad_rows += 1
            if self.bad_rows <= _SHOWN_ROWS:
                self.first_bad_rows.append(_worded(row))
            if self.bad_rows > self._crawl.books.counts["events/bad_seed"]:  # not reported before a resume
                self._crawl.books.event("bad_seed", "", _worded(row))

    def _undone(self, run: runs.Run) -> Iterator[Task]:
        with (run.folder / TODO_FILE).open("rb") as lines:
            yield from map(Task.load, lines)

    def _inherit(self, run: runs.Run) -> None:
        """Neither fetch a page again that earlier runs read, nor emit one of their items."""
        frontier = self._crawl.frontier
        undone = {task.id for task in self._undone(run)}
        from_the_start = {seed["url"] for seed in run.seeds() if seed.get("short_of_total")}
        while True:
            read = (page for page in run.pages() if page["seed"] not in from_the_start)
            pages = (id for page in read if (id := digest(canonical(page["url"]))) not in undone)
            # A card that stood in for its page does not keep the whole item out.
            metas = (item.get("_meta") or {} for item in run.items())
            frontier.inherit(pages, (int(m["key"], 16) for m in metas if m.get("key") and m.get("read_by") != "card"))
            if not run.rerun_of:
                return
            run = runs.find_run(self._crawl.state, run.rerun_of)


def _worded(row: BadRow) -> str:
    return f"{row.position}: {row.reason}"

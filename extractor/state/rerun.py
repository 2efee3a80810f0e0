"""Going on from what an earlier run left undone."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import Self

from scrapy.crawler import Crawler

from extractor.arguments import Arguments, Schemas
from extractor.components import shared
from extractor.configuration import state_folder
from extractor.errors import InputError
from extractor.state import runs
from extractor.state.frontier import Frontier
from extractor.state.tallies import Tally
from extractor.state.tasks import Task, url_id

SEEDS_UNREAD = "extractor/seeds_unread"


class Rerun:
    """`earlier` is None unless the argument `rerun` names a run."""

    def __init__(self, state: Path, job_folder: Path | None, spider: str, schema: str, arguments: Arguments) -> None:
        self._state, self.job_folder = state, job_folder
        self.earlier: runs.Run | None = None
        if arguments.rerun:
            is_last = arguments.rerun == "last"
            run = self._last(spider, arguments.shown_seeds) if is_last else runs.find_run(state, arguments.rerun)
            _check(run, spider, schema, arguments.selection)
            # A rerun is a job of its own, also where the command still names the first run's folder.
            self.earlier, self.job_folder = run, self._folder(run.id)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        schema, named = shared(crawler, Schemas).own, crawler.settings["JOBDIR"]
        names = crawler.spidercls.name, schema.__name__ if schema else ""
        return cls(state_folder(crawler.settings), Path(named) if named else None, *names, shared(crawler, Arguments))

    def _last(self, spider: str, seeds: str) -> runs.Run:
        """The last on these seeds, if seeds are named. A rerun that can be resumed stands for the run that it mends."""
        run = runs.find_run(self._state, "last")
        if seeds and (run.spider, run.seeds_argument) != (spider, seeds):
            alike = [one for one in runs.list_runs(self._state) if (one.spider, one.seeds_argument) == (spider, seeds)]
            if not alike:
                raise InputError(f"there is no run of {spider} on {seeds} to rerun")
            run = alike[-1]
        folder = self._folder(run.rerun_of) if run.rerun_of else None
        if run.rerun_of and run.finish_reason != "finished" and folder and folder.is_dir():
            return runs.find_run(self._state, run.rerun_of)
        return run

    def _folder(self, earlier: str) -> Path | None:
        return self.job_folder and self.job_folder / f"rerun-of-{earlier}"

    def undone(self) -> Iterator[Task]:
        assert self.earlier
        return undone_tasks(self.earlier)

    def earlier_runs(self) -> Iterator[runs.Run]:
        """The earlier run, and those that it was a rerun of."""
        run = self.earlier
        while run:
            yield run
            run = runs.find_run(self._state, run.rerun_of) if run.rerun_of else None

    def inherit(self, frontier: Frontier, stand_ins: Collection[int]) -> None:
        """Neither fetch a page again that earlier runs read, nor emit one of their items.

        `stand_ins` are the keys of cards that were emitted for pages still to do. They keep no whole item out.
        """
        undone = {url_id(task.url) for task in self.undone()}
        anew = {url for url, seed in self._short_seeds.items() if _starts_anew(seed)}
        for run in self.earlier_runs():
            read = (page for page in run.pages() if page["seed"] not in anew or page.get("role") == "detail")
            pages = (id for page in read if (id := url_id(page["url"])) not in undone)
            frontier.inherit(pages, (key for key in run.item_keys() if key not in stand_ins))

    def carry_over(self, tally: Tally) -> Tally:
        """What the earlier run showed of a seed still holds, unless the seed had to start anew."""
        if seed := self._short_seeds.get(tally.url):
            tally.empty *= not seed["items"]
        if self.earlier and not (tally.evidence or (seed and _starts_anew(seed))):
            tally.evidence = "the pages that the earlier run missed were read"
        return tally

    @cached_property
    def _short_seeds(self) -> dict[str, runs.Record]:
        seeds = self.earlier.seeds() if self.earlier else ()
        return {seed["url"]: seed for seed in seeds if seed["verdict"] != "complete"}


def _starts_anew(seed: runs.Record) -> bool:
    return bool(seed.get("start_anew") or seed.get("short_of_total"))


def undone_tasks(run: runs.Run) -> Iterator[Task]:
    with (run.folder / runs.TODO_FILE).open("rb") as lines:
        yield from map(Task.load, lines)


def _check(run: runs.Run, spider: str, schema: str, selection: str) -> None:
    if (run.spider, run.schema) != (spider, schema):
        raise InputError(f"run {run.id} was of the spider {run.spider} with the schema {run.schema}")
    if run.selection != selection:
        had = run.selection or "no scope, include, exclude or variants"
        raise InputError(f"run {run.id} had {had}: give its rerun the same")
    if not run.finished:
        raise InputError(f"run {run.id} did not end, so what it left undone is not known; resume it by its JOBDIR")
    if run.stats.get(SEEDS_UNREAD):
        raise InputError(f"run {run.id} stopped before all its seeds were read: resume it, or start anew")

"""One side of a diff: the items of a run or of a JSON Lines feed, and what is known of how complete they are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from extractor.errors import InputError
from extractor.history.coverage import doubt_about
from extractor.history.identity import meta_of
from extractor.sources import local_path, name_of, open_source, scheme_of, suffix_of
from extractor.state.runs import Record, Run, find_run, list_runs, read_records

_FEED_SUFFIXES = (".jsonl", ".jl", ".jsonlines", ".ndjson")
_OTHER_FEEDS = (".json", ".csv", ".xlsx", ".parquet", ".xml")


@dataclass
class Provenance:
    """`runs` are those whose seed verdicts apply to the items; `doubt` says why there may be none.

    The items of `superseded` runs, which lie in the same file as those of a later run, do not count.
    """

    runs: list[Run] = field(default_factory=list)
    doubt: str = ""
    superseded: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


Sink = Callable[[Iterator[Record]], int]
"""Takes all the items, and gives their number."""


class RunSnapshot:
    """The items in a run's own record."""

    def __init__(self, run: Run) -> None:
        self.name, self._run = run.id, run

    def read_into(self, sink: Sink) -> Provenance:
        doubt = doubt_about(self._run, sink(self._run.items()))
        return Provenance([] if doubt else [self._run], doubt)


class FeedSnapshot:
    """The items in a feed. Each names its run in `_meta.run`, whose record may still be in the state folder."""

    def __init__(self, spec: str, state_dir: str | Path, settings: Mapping[Any, Any]) -> None:
        self.name = name_of(spec)
        self._spec, self._state_dir, self._settings = spec, state_dir, settings
        self._counts: Counter[str] = Counter()
        self._first_seeds: dict[str, Any] = {}

    def _items(self) -> Iterator[Record]:
        with open_source(self._spec, self._settings) as stream:
            start = stream.read(256).removeprefix(b"\xef\xbb\xbf").lstrip()
            if start and (not start.startswith(b"{") or start[1:2] in b"\r\n"):
                raise InputError(f"{self.name} is not JSON Lines: name a .jsonl feed, or a run")
            stream.seek(0)
            for item in read_records(stream, self.name):
                run = str(meta_of(item).get("run") or "")
                self._counts[run] += 1
                self._first_seeds.setdefault(run, meta_of(item).get("seed"))
                yield item

    def read_into(self, sink: Sink) -> Provenance:
        sink(self._items())
        runs = [run for run in list_runs(self._state_dir) if run.id in self._counts]
        latest = {run.scope: run for run in runs if not run.rerun_of}
        current = [run for run in runs if not _came_before(run, latest.get(run.scope))]
        unknown = self._counts.keys() - {run.id for run in runs}
        pruned = [name for name in unknown if any(self._was_repeated(name, run) for run in latest.values())]
        provenance = Provenance(
            doubt="the feed's run is not in the state folder" if self._counts else "the feed is empty",
            superseded=[*pruned, *(run.id for run in runs if run not in current)],
        )
        for run in current:
            held = sum(self._counts[other.id] for other in current if other.scope == run.scope)
            if doubt := doubt_about(run, held):
                provenance.doubt = doubt
            else:
                provenance.runs.append(run)
        if provenance.superseded:
            provenance.notes.append(f"{self.name} holds several runs of the same crawl; only the latest counts.")
        if len(unknown) - len(pruned) > 1:
            provenance.notes.append(f"{self.name} holds several runs that are not in the state folder; all count.")
        return provenance

    def _was_repeated(self, name: str, later: Run) -> bool:
        """Whether a run whose record has been pruned is an earlier night of the same crawl as `later`."""
        stamp, later_stamp = name.partition("-")[0], later.id.partition("-")[0]
        return "" < stamp < later_stamp and any(seed.get("url") == self._first_seeds[name] for seed in later.seeds())


Snapshot = RunSnapshot | FeedSnapshot


def open_snapshot(name: str, state_dir: str | Path, settings: Mapping[Any, Any]) -> Snapshot:
    """What a user means by `name`: a run, or a feed file (which may be gzipped, or on S3)."""
    if name not in ("last", "previous"):
        is_feed = scheme_of(name) or suffix_of(name) in _FEED_SUFFIXES + _OTHER_FEEDS
        if is_feed or (len(name) < 256 and local_path(name).is_file()):
            return FeedSnapshot(name, state_dir, settings)
    return RunSnapshot(find_run(state_dir, name))


def _came_before(run: Run, latest: Run | None) -> bool:
    """The workers of one job run at the same time, so none of them takes another's place."""
    end = run.finished or run.started
    return bool(latest and latest is not run and latest.started and end and end <= latest.started)

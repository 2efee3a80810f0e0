"""One side of a diff: the items of a run or of a JSON Lines feed, and what is known of how complete they are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from extractor.errors import InputError
from extractor.review.identity import meta_of
from extractor.sources import local_path, name_of, open_source, scheme_of, suffix_of
from extractor.state.runs import Record, Run, find_run, list_runs, read_records

_FEED_SUFFIXES = (".jsonl", ".jl", ".jsonlines", ".ndjson")
_OTHER_FEEDS = (".json", ".csv", ".xlsx", ".parquet", ".xml")


@dataclass
class Standing:
    """`witnesses` are the runs whose seed verdicts speak for the items; `doubt` says why there may be none.

    The items of `superseded` runs, which lie in the same file as those of a later run, do not count.
    """

    witnesses: list[Run] = field(default_factory=list)
    doubt: str = ""
    superseded: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class RunSnapshot:
    """The items in a run's own record."""

    def __init__(self, run: Run) -> None:
        self.name = run.id
        self._run = run

    def items(self) -> Iterator[Record]:
        return self._run.items()

    def standing(self) -> Standing:
        doubt = _doubt(self._run)
        return Standing([] if doubt else [self._run], doubt)


class FeedSnapshot:
    """The items in a feed. Each names its run in `_meta.run`, whose record may still be in the state folder."""

    def __init__(self, spec: str, state_dir: str | Path, settings: Mapping[Any, Any]) -> None:
        self.name = name_of(spec)
        self._spec, self._state_dir, self._settings = spec, state_dir, settings
        self._counts: Counter[str] = Counter()

    def items(self) -> Iterator[Record]:
        self._counts.clear()
        with open_source(self._spec, self._settings) as stream:
            start = stream.read(256).removeprefix(b"\xef\xbb\xbf").lstrip()
            if start and (not start.startswith(b"{") or start[1:2] in b"\r\n"):
                raise InputError(f"{self.name} is not JSON Lines: name a .jsonl feed, or a run")
            stream.seek(0)
            for item in read_records(stream, self.name):
                self._counts[str(meta_of(item).get("run") or "")] += 1
                yield item

    def standing(self) -> Standing:
        """Valid once the items have been read."""
        runs = [run for run in list_runs(self._state_dir) if run.id in self._counts]
        latest = {run.scope: run for run in runs if not run.rerun_of}
        standing = Standing(doubt="the feed's run is not in the state folder" if self._counts else "the feed is empty")
        for index, run in enumerate(runs):
            if run.scope in latest and latest[run.scope] in runs[index + 1 :]:
                standing.superseded.append(run.id)
            elif doubt := _doubt(run) or self._shortfall(run):
                standing.doubt = doubt
            else:
                standing.witnesses.append(run)
        if standing.superseded:
            standing.notes.append(f"{self.name} holds several runs of the same crawl; only the latest counts.")
        elif len(self._counts) - len(runs) > 1:
            standing.notes.append(f"{self.name} holds several runs that are not in the state folder; all count.")
        return standing

    def _shortfall(self, run: Run) -> str:
        """One batch of a feed, or a filtered copy, lacks items that the site still has."""
        is_whole = self._counts[run.id] >= sum(1 for _ in run.items())
        return "" if is_whole else "the feed holds only part of its run"


Snapshot = RunSnapshot | FeedSnapshot


def open_snapshot(name: str, state_dir: str | Path, settings: Mapping[Any, Any]) -> Snapshot:
    """What a user means by `name`: a run, or a feed file (which may be gzipped, or on S3)."""
    if name not in ("last", "previous"):
        is_feed = scheme_of(name) or suffix_of(name) in _FEED_SUFFIXES + _OTHER_FEEDS
        if is_feed or (len(name) < 256 and local_path(name).is_file()):
            return FeedSnapshot(name, state_dir, settings)
    return RunSnapshot(find_run(state_dir, name))


def _doubt(run: Run) -> str:
    if run.rerun_of:
        return "the run is a rerun of some pages"
    return "" if run.finished else "the run did not finish"

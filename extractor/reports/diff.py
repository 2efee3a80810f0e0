"""The changes from one set of items to another."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from extractor.history.changes import Change, field_changes, updated
from extractor.history.coverage import Coverage
from extractor.history.identity import check_field_names
from extractor.history.matching import NEW, OLD, Matcher, temporary_database
from extractor.reports.snapshot import Snapshot
from extractor.state.runs import Record

if TYPE_CHECKING:
    from extractor.history.database import Database


class Diff:
    """`counts`, by kind of change and by label, is final once `changes` has been read to its end."""

    def __init__(self, title: str, changes: Iterator[Change], counts: Counter[str], notes: Sequence[str] = ()) -> None:
        self.title, self.counts, self.notes = title, counts, notes
        self._changes = changes

    def changes(self) -> Iterator[Change]:
        for change in self._changes:
            self.counts[change.kind] += 1
            self.counts.update({field.label for field in change.fields} - {"changed"})
            yield change


@contextmanager
def compare_items(
    old: Snapshot, new: Snapshot, *, key: Sequence[str] = (), ignore: Collection[str] = ()
) -> Iterator[Diff]:
    """The differences from `old` to `new`. `key` names the fields that identify an item within its site."""
    with temporary_database() as database:
        found = _Comparison(database, old, new, key, ignore)
        yield Diff(f"{old.name} to {new.name}", found.changes(), found.counts, found.notes)


@contextmanager
def stored_changes(database: Database, ignore: Collection[str] = ()) -> Iterator[Diff]:
    """What the last crawl changed in a database."""
    from extractor.history.timelines import last_changes  # with SQLAlchemy, which a diff of runs does without

    with database.open() as (connection, layout), closing(last_changes(connection, layout)) as stored:
        check_field_names(ignore, layout.fields)
        changes = (replace(one, fields=[f for f in one.fields if f.field not in ignore]) for one in stored)
        wanted = (one for one in changes if one.fields or one.kind != "changed")
        yield Diff(f"The last crawl to {database.name}", wanted, Counter())


class _Comparison:
    def __init__(
        self, database: sqlite3.Connection, old: Snapshot, new: Snapshot, key: Sequence[str], ignore: Collection[str]
    ) -> None:
        self._ignore = frozenset(ignore)
        self._matcher = matcher = Matcher(database, key)
        self._coverage = Coverage(database, matcher)
        sources = []
        fields: dict[str, None] = {}
        for side, snapshot in ((OLD, old), (NEW, new)):
            matcher.add(side, _noting_fields(snapshot.items(), fields))
            sources.append(snapshot.provenance())
            matcher.leave_out(side, sources[side].superseded)
        check_field_names((*key, *ignore), [name for name in fields if name != "_meta"])
        matcher.match()
        for side in (OLD, NEW):
            for run in sources[side].runs:
                self._coverage.add_run(side, run)
        self._no_verdict = "its seed was not crawled" if sources[NEW].runs else sources[NEW].doubt
        self.counts = Counter(unchanged=matcher.count_equal())
        self.notes = [note for source in sources for note in source.notes]

    def changes(self) -> Iterator[Change]:
        """Changed, new, removed and unseen items in turn; each in the order of its run."""
        for old, new in self._matcher.pairs():
            item = updated(old, new)
            if fields := field_changes(old, item, self._ignore):
                yield Change("changed", item, fields)
            else:
                self.counts["unchanged"] += 1
        for item in self._matcher.unpaired(NEW):
            verdict = self._coverage.verdict(OLD, item)
            is_certain = verdict in (None, "complete", "gone")
            yield Change("new", item, note="" if is_certain else f"its seed was {verdict} before")
        for wanted in ("removed", "not seen"):
            for item in self._matcher.unpaired(OLD):
                kind, note = self._coverage.absence(item)
                if kind == wanted:
                    yield Change(kind, item, note=note or (self._no_verdict if kind == "not seen" else ""))


def _noting_fields(items: Iterator[Record], fields: dict[str, None]) -> Iterator[Record]:
    for item in items:
        if not item.keys() <= fields.keys() and len(fields) < 1000:
            fields |= dict.fromkeys(item)
        yield item

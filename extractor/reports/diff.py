"""The changes from one set of items to another."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import chain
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
    fields: dict[str, None] = {}
    with temporary_database() as database:
        matcher = Matcher(database, key)
        before = old.read_into(lambda items: matcher.add(OLD, _noting_fields(items, fields)))
        now = new.read_into(lambda items: matcher.add(NEW, _noting_fields(items, fields)))
        check_field_names((*key, *ignore), [name for name in fields if name != "_meta"])
        matcher.leave_out(OLD, before.superseded)
        matcher.leave_out(NEW, now.superseded)
        matcher.match()
        coverage = Coverage(database, matcher)
        for side, source in ((OLD, before), (NEW, now)):
            for run in source.runs:
                coverage.add_run(side, run)
        counts = Counter(unchanged=matcher.count_equal())
        no_verdict = "its seed was not crawled" if now.runs else now.doubt
        changes = chain(_changed(matcher, ignore, counts), _came_and_went(matcher, coverage, no_verdict))
        yield Diff(f"{old.name} to {new.name}", changes, counts, before.notes + now.notes)


@contextmanager
def stored_changes(database: Database, ignore: Collection[str] = ()) -> Iterator[Diff]:
    """What the last crawl changed in a database."""
    from extractor.history.timelines import last_changes  # with SQLAlchemy, which a diff of runs does without

    with database.open() as (connection, layout), closing(last_changes(connection, layout)) as stored:
        check_field_names(ignore, layout.fields)
        changes = (replace(one, fields=[f for f in one.fields if f.field not in ignore]) for one in stored)
        wanted = (one for one in changes if one.fields or one.kind != "changed")
        yield Diff(f"The last crawl to {database.name}", wanted, Counter())


def _changed(matcher: Matcher, ignore: Collection[str], counts: Counter[str]) -> Iterator[Change]:
    for old, new in matcher.pairs():
        item = updated(old, new)
        if fields := field_changes(old, item, ignore):
            yield Change("changed", item, fields)
        else:
            counts["unchanged"] += 1


def _came_and_went(matcher: Matcher, coverage: Coverage, no_verdict: str) -> Iterator[Change]:
    """New, removed and unseen items in turn; each in the order of its run."""
    for item in matcher.unpaired(NEW):
        verdict = coverage.verdict(OLD, item)
        is_certain = verdict in (None, "complete", "gone")
        yield Change("new", item, note="" if is_certain else f"its seed was {verdict} before")
    for wanted in ("removed", "not seen"):
        for item in matcher.unpaired(OLD):
            kind, note = coverage.absence(item)
            if kind == wanted:
                yield Change(kind, item, note=note or (no_verdict if kind == "not seen" else ""))


def _noting_fields(items: Iterator[Record], fields: dict[str, None]) -> Iterator[Record]:
    for item in items:
        if not item.keys() <= fields.keys() and len(fields) < 1000:
            fields |= dict.fromkeys(item)
        yield item

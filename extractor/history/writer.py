"""Bringing the database up to date with a run, in one transaction.

The run's items are matched with the stored ones as `diff` matches two runs, and only differences are written. What was
seen before the stored state is passed over. So writing a run twice, or late, adds nothing.
"""

from __future__ import annotations

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

import orjson
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from extractor.history import tables
from extractor.history.changes import field_changes, slug, updated
from extractor.history.columns import in_utc, seed_columns, to_text
from extractor.history.coverage import Coverage, doubt_about
from extractor.history.database import Database, stream
from extractor.history.identity import meta_of, site_of_item, values_of
from extractor.history.matching import NEW, OLD, Encoded, Matcher, batches, temporary_database
from extractor.state.runs import Record, Run

_BATCH = 1000


def write_runs(database: Database, runs: Sequence[tuple[Run, str]]) -> Counter[str]:
    """Gives the number of rows added to `changes`, by kind.

    With each run comes the name under which the workers of its job have staged their items; empty if it ran alone.
    """
    counts: Counter[str] = Counter()
    with database.open(writing=True) as (connection, layout):
        # Of the workers of one job, the first to come here takes the items of all.
        runs = [(run, job) for run, job in runs if not job or _staged_ids(connection, job) or not run.item_count]
        if runs:
            last = sa.select(sa.func.coalesce(sa.func.max(tables.changes.c.change_id), 0)).scalar_subquery()
            connection.execute(tables.state.update().values(last_crawl_after=last))
        for run, job in runs:
            items = _take_staged(connection, job) if job else run.items()
            counts += _Writer(connection, layout, run, database.key).write(items)
    return counts


def stage(database: Database, job: str, lines: Iterable[bytes]) -> None:
    """Keep one worker's items, as JSON Lines, until the job is finished."""
    with database.open(writing=True) as (connection, _):
        for batch in batches(lines):
            connection.execute(tables.staged.insert(), {"job": job, "lines": b"".join(batch)})


def _staged_ids(connection: sa.Connection, job: str) -> list[int]:
    return sorted(connection.scalars(sa.select(tables.staged.c.id).where(tables.staged.c.job == job)))


def _take_staged(connection: sa.Connection, job: str) -> Iterator[Record]:
    for number in _staged_ids(connection, job):
        take = tables.staged.delete().where(tables.staged.c.id == number).returning(tables.staged.c.lines)
        yield from map(orjson.loads, connection.execute(take).scalar_one().splitlines())


def describe_counts(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {kind.replace('_', ' ')}" for kind, count in counts.most_common()) or "no change"


class _Writer:
    def __init__(self, connection: sa.Connection, layout: tables.Layout, run: Run, key: Sequence[str]) -> None:
        self._connection, self._layout, self._run, self._key = connection, layout, run, key
        self._items = layout.items
        self._ended = run.finished or datetime.now(UTC)
        self._started = run.started or self._ended
        self._counts: Counter[str] = Counter()
        self._waiting: defaultdict[tuple[Any, ...], list[Record]] = defaultdict(list)
        self._update = self._items.update().where(self._items.c.item_id == sa.bindparam("ID"))
        self._insert, self._insert_change = self._items.insert(), tables.changes.insert()

    def write(self, items: Iterable[Record]) -> Counter[str]:
        with temporary_database() as scratch:
            matcher = Matcher(scratch, self._key)
            matcher.add_encoded(OLD, self._stored(removed=False))
            doubt = doubt_about(self._run, matcher.add(NEW, items))
            matcher.match()
            self._mark_seen(matcher.equal_metas())
            for old, new in matcher.pairs():
                if self._is_later(new, old):
                    self._change(old, new)
            self._add_or_restore(matcher)
            self._remove(scratch, matcher, doubt)
        self._flush()
        return self._counts

    def _stored(self, *, removed: bool) -> Iterator[Encoded]:
        """`_meta.as_of` is when the stored state was last known to hold."""
        c = self._items.c
        query = sa.select(
            c.item_id, c.site, c.item_json, c.source_url, c.seed, c.removed_at if removed else c.last_seen
        )
        query = query.where(c.removed_at.is_not(None) if removed else c.removed_at.is_(None)).order_by(c.item_id)
        for item_id, site, text, source_url, seed, as_of in stream(self._connection, query):
            yield site, {"item_id": item_id, "source_url": source_url, "seed": seed, "as_of": as_of}, text

    def _mark_seen(self, metas: Iterable[tuple[Record, Record]]) -> None:
        """Most items are unchanged, and those of one page mostly have ids in a row: one statement serves them."""
        update = self._items.update().where(self._items.c.item_id.between(sa.bindparam("ID"), sa.bindparam("LAST")))
        for meta, pairs in groupby(metas, lambda pair: pair[1] | {"key": None}):
            sighting = self._sighting(meta)
            ids = (old["item_id"] for old, _ in pairs if sighting["last_seen"] >= _as_of(old))
            for _, in_a_row in groupby(enumerate(ids), lambda pair: pair[1] - pair[0]):
                numbers = [item_id for _, item_id in in_a_row]
                self._queue(update, sighting | {"ID": numbers[0], "LAST": numbers[-1]})

    def _add_or_restore(self, matcher: Matcher) -> None:
        """Removed items are matched apart, so that none of them makes a present item's key ambiguous."""
        removed = sa.select(self._items.c.item_id).where(self._items.c.removed_at.is_not(None)).limit(1)
        if next(matcher.unpaired(NEW), None) is None or self._connection.scalar(removed) is None:
            self._add(matcher.unpaired(NEW))
            return
        with temporary_database() as scratch:
            second = Matcher(scratch, self._key)
            second.add_encoded(OLD, self._stored(removed=True))
            second.add(NEW, matcher.unpaired(NEW))
            second.match()
            for pairs in (second.equal(), second.pairs()):
                for old, new in pairs:
                    if self._is_later(new, old):
                        self._log_presence(old["_meta"]["item_id"], new, "new")
                        self._change(old, new)
            self._add(second.unpaired(NEW))

    def _add(self, items: Iterable[Record]) -> None:
        # `changes` may still name an item whose row the user has deleted.
        highest = (sa.select(sa.func.max(table.c.item_id)) for table in (self._items, tables.changes))
        first = max(self._connection.scalar(query) or 0 for query in highest) + 1
        for item_id, item in enumerate(items, first):
            row = {"item_id": item_id, "site": to_text(site_of_item(item)), "first_seen": self._time(meta_of(item))}
            self._queue(self._insert, row | self._values(item) | self._sighting(meta_of(item)))
            self._log_presence(item_id, item, "new")

    def _change(self, old: Record, new: Record) -> None:
        item_id, item = old["_meta"]["item_id"], updated(old, new)
        self._queue(
            self._update, {"ID": item_id, "removed_at": None} | self._values(item) | self._sighting(meta_of(item))
        )
        for change in field_changes(old, item, ()):
            if field := self._layout.fields.get(change.field):
                values = field.to_change(change.old), field.to_change(change.new)
                self._log(item_id, item, slug(change.label), field.name, *values)

    def _remove(self, scratch: sqlite3.Connection, matcher: Matcher, doubt: str) -> None:
        coverage = Coverage(scratch, matcher)
        if not doubt:
            sharing = sa.select(tables.seeds.c.url).where(tables.seeds.c.shares_items)
            coverage.add_sharing(url for (url,) in stream(self._connection, sharing))
            coverage.add_run(NEW, self._run)
            for item in matcher.unpaired(OLD):
                if _as_of(meta_of(item)) < self._started and coverage.absence(item)[0] == "removed":
                    self._queue(self._update, {"ID": item["_meta"]["item_id"], "removed_at": self._ended})
                    self._log_presence(item["_meta"]["item_id"], item, "removed")
        self._write_seeds(coverage, doubt)

    def _write_seeds(self, coverage: Coverage, doubt: str) -> None:
        seeds = tables.seeds
        insert: Any = (sqlite if self._connection.dialect.name == "sqlite" else postgresql).insert(seeds)
        new = insert.excluded
        # Only a whole run that read a seed to its end shows that the seed shares no item any more.
        still_shares = seeds.c.shares_items & (sa.true() if doubt else new.verdict != "complete")
        values = {name: new[name] for name in ("verdict", "reason", "evidence", "time", "run")}
        upsert = insert.on_conflict_do_update(
            index_elements=[seeds.c.seed_id],
            set_=values | {"shares_items": new.shares_items | still_shares},
            where=seeds.c.time <= new.time,
        )
        for seed in self._run.seeds():
            row = {name: to_text(seed.get(name)) for name in ("url", "verdict", "reason", "evidence")}
            shares = not doubt and coverage.shares_items(NEW, seed)
            when = {"time": self._ended, "run": self._run.id}
            self._queue(upsert, row | when | {"seed_id": tables.seed_id(seed["url"]), "shares_items": shares})

    def _values(self, item: Record) -> Record:
        """A field that the schema has lost keeps its last value."""
        fields = self._layout.fields
        row = {fields[name].column: fields[name].to_column(value) for name, value in item.items() if name in fields}
        return row | {"item_json": orjson.dumps(values_of(item)).decode()}

    def _sighting(self, meta: Record) -> Record:
        return {
            "last_seen": self._time(meta),
            "run": meta.get("run") or self._run.id,
            "seed": to_text(meta.get("seed")),
            "source_url": to_text(meta.get("source_url")),
            "seed_columns": seed_columns(meta),
        }

    def _time(self, meta: Record) -> datetime:
        try:
            return in_utc(datetime.fromisoformat(meta["fetched_at"]))
        except (KeyError, TypeError, ValueError):  # a user's pipeline may have replaced `_meta`
            return self._started

    def _is_later(self, new: Record, old: Record) -> bool:
        return self._time(meta_of(new)) >= _as_of(meta_of(old))

    def _log_presence(self, item_id: int, item: Record, kind: str) -> None:
        """With the price at which the item came or went."""
        name = self._layout.roles.price
        price = to_text(item.get(name or ""))
        old, new = (None, price) if kind == "new" else (price, None)
        self._log(item_id, item, kind, None if price is None else name, old, new)

    def _log(self, item_id: int, item: Record, kind: str, field: str | None, old: str | None, new: str | None) -> None:
        time = self._ended if kind == "removed" else self._time(meta_of(item))
        row = {"item_id": item_id, "time": time, "run": meta_of(item).get("run") or self._run.id}
        self._queue(self._insert_change, row | {"kind": kind, "field": field, "old": old, "new": new})
        self._counts[kind] += 1

    def _queue(self, statement: Any, row: Record) -> None:
        """Rows with the same columns are sent together."""
        rows = self._waiting[statement, *row]
        rows.append(row)
        if len(rows) >= _BATCH:
            self._flush()

    def _flush(self) -> None:
        for (statement, *_), rows in self._waiting.items():
            self._connection.execute(statement, rows)
        self._waiting.clear()


def _as_of(meta: Record) -> datetime:
    return datetime.fromisoformat(meta["as_of"])

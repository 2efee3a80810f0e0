"""Comparing two sets of items of any size, in a temporary SQLite file.

Items that are the same on both sides are set aside first. The rest are paired by a key, the surest key first, and only
where that key names one item on each side: items that cannot be told apart are never passed off as one that changed.
"""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import count
from typing import Any

import orjson

from extractor.dom.urls import canonical
from extractor.errors import ExtractorError, InputError
from extractor.history.changes import Change, Kind, field_changes
from extractor.history.identity import identify, meta_of, roles_of
from extractor.reports.snapshot import Snapshot
from extractor.state.runs import Record

_OLD, _NEW = 0, 1
_CONCLUSIVE = ("complete", "gone")

# The columns of `keys` are hashes, each of the site and a value. A user's own key goes in `code`.
_TABLES = """
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -16000; PRAGMA temp_store = FILE;
CREATE TABLE keys (id INTEGER PRIMARY KEY, side, run, content, link, code, title, words);
CREATE TABLE bodies (id INTEGER PRIMARY KEY, item BLOB);
CREATE TABLE open (id INTEGER PRIMARY KEY);
CREATE TABLE pairs (new INTEGER PRIMARY KEY, old INTEGER);
CREATE TABLE verdicts (side, seed TEXT, verdict TEXT, PRIMARY KEY (side, seed)) WITHOUT ROWID;
CREATE TABLE rejected (key INTEGER PRIMARY KEY);
"""
# What a pair must have in common, and what it must not disagree on.
_PASSES = (
    (("link", "code"), ()),
    (("code",), ()),
    (("link",), ("code",)),
    (("link", "title"), ("code",)),
    (("title",), ("link", "code")),
    (("words",), ("link", "code")),
)


@contextmanager
def compare_items(
    old: Snapshot, new: Snapshot, *, key: Sequence[str] = (), ignore: Collection[str] = ()
) -> Iterator[Diff]:
    """The differences from `old` to `new`. `key` names the fields that identify an item within its site."""
    try:
        with closing(sqlite3.connect("")) as database:
            yield Diff(database, old, new, key, ignore)
    except sqlite3.OperationalError as error:
        raise ExtractorError(f"cannot compare the items in the temporary folder (TMPDIR): {error}") from error


class Diff:
    """`counts`, by kind of change and by label, is final once `changes` has been read to its end."""

    def __init__(
        self, database: sqlite3.Connection, old: Snapshot, new: Snapshot, key: Sequence[str], ignore: Collection[str]
    ) -> None:
        self.counts: Counter[str] = Counter()
        self.notes: list[str] = []
        self._database, self._key, self._ignore = database, tuple(key), frozenset(ignore)
        self._fields: dict[str, None] = {}
        self._doubts: dict[int, str] = {}
        self._ids = count()
        database.executescript(_TABLES)
        self._load(_OLD, old)
        self._load(_NEW, new)
        self._check_names()
        self._set_aside_unchanged()
        for common, agreeing in _PASSES:
            self._pair(common, agreeing)

    def changes(self) -> Iterator[Change]:
        """Changed, new, removed and unseen items in turn; each in the order of its run."""
        for change in self._all_changes():
            self.counts[change.kind] += 1
            self.counts.update({field.label for field in change.fields} - {"changed"})
            yield change

    def _all_changes(self) -> Iterator[Change]:
        pairs = "SELECT a.item, b.item FROM pairs JOIN bodies a ON a.id = old JOIN bodies b ON b.id = new ORDER BY new"
        for before, after in self._database.execute(pairs):
            item = orjson.loads(after)
            if fields := field_changes(orjson.loads(before), item, self._ignore):
                yield Change("changed", item, fields)
            else:
                self.counts["unchanged"] += 1
        for item in self._unpaired(_NEW):
            verdict = self._verdict(_OLD, item)
            yield Change(
                "new", item, note=f"its seed was {verdict} before" if verdict not in (None, *_CONCLUSIVE) else ""
            )
        for wanted in ("removed", "not seen"):
            for item in self._unpaired(_OLD):
                kind, note = self._absence(item)
                if kind == wanted:
                    yield Change(kind, item, note=note)

    def _load(self, side: int, snapshot: Snapshot) -> None:
        keys: list[tuple[Any, ...]] = []
        bodies: list[tuple[int, bytes]] = []

        def store() -> None:
            self._database.executemany("INSERT INTO keys VALUES (?, ?, ?, ?, ?, ?, ?, ?)", keys)
            self._database.executemany("INSERT INTO bodies VALUES (?, ?)", bodies)
            keys.clear()
            bodies.clear()

        for item, number in zip(snapshot.items(), self._ids, strict=False):
            bodies.append((number, orjson.dumps(item)))
            keys.append((number, side, hash(str(meta_of(item).get("run"))), *self._hashes(item)))
            if len(keys) >= 500:
                store()
        store()
        self._load_standing(side, snapshot)

    def _load_standing(self, side: int, snapshot: Snapshot) -> None:
        standing, many = snapshot.standing(), self._database.executemany
        self.notes += standing.notes
        self._doubts[side] = "its seed was not crawled" if standing.witnesses else standing.doubt
        many("DELETE FROM keys WHERE side = ? AND run = ?", [(side, hash(run)) for run in standing.superseded])
        for run in standing.witnesses:
            verdicts = ((side, canonical(str(seed.get("url"))), str(seed.get("verdict"))) for seed in run.seeds())
            many("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?)", verdicts)
            if side == _NEW:
                many("INSERT OR IGNORE INTO rejected VALUES (?)", map(_reject_key, run.rejects()))

    def _hashes(self, item: Record) -> tuple[int | None, ...]:
        """Content, link, code, title and words."""
        roles = roles_of(tuple(item))
        site, link, code, title = identify(item, roles)
        values = {name: value for name, value in item.items() if name != "_meta"}
        if not values.keys() <= self._fields.keys() and len(self._fields) < 1000:
            self._fields |= dict.fromkeys(values)
        content = hash((site, orjson.dumps(values)))
        if self._key:
            own = [_lookup(item, name) for name in self._key]
            return content, None, hash((site, *map(str, own))) if own.count(None) < len(own) else None, None, None
        words = [value for name in roles.steady if isinstance(value := item[name], str)]
        return (
            content,
            hash((site, link)) if link else None,
            hash((site, code)) if code else None,
            hash((site, title)) if title else None,
            hash((site, *words)) if words else None,
        )

    def _check_names(self) -> None:
        for name in (*self._key, *self._ignore):
            if self._fields and name not in self._fields and name.partition(".")[0] not in (*self._fields, "_meta"):
                raise InputError(f"the items have no field {name!r}; they have {', '.join(map(repr, self._fields))}")

    def _set_aside_unchanged(self) -> None:
        """Exact repeats on one side, as in a feed that was appended to, count once."""
        run = self._database.execute
        run(
            """CREATE TABLE contents AS SELECT content, min(id) AS first, count(*) - count(DISTINCT side) AS repeats,
               count(DISTINCT side) AS sides FROM keys GROUP BY content"""
        )
        run("INSERT INTO open SELECT first FROM contents WHERE sides = 1 ORDER BY first")
        unchanged, repeats = run("SELECT total(sides = 2), total(repeats) FROM contents").fetchone()
        self.counts["unchanged"] = int(unchanged)
        if repeats:
            run("DELETE FROM keys WHERE id NOT IN (SELECT min(id) FROM keys GROUP BY content, side)")

    def _pair(self, common: tuple[str, ...], agreeing: tuple[str, ...]) -> None:
        """A key is counted over all items, unchanged ones too: variants that share a URL are not told apart by it."""
        present = " AND ".join(f"{column} IS NOT NULL" for column in common)
        agree = "".join(f" AND min({column}) IS max({column})" for column in agreeing)
        self._database.executescript(
            f"""CREATE TABLE found AS SELECT max(id) AS new, min(id) AS old FROM keys
                WHERE {common[0]} IN (SELECT {common[0]} FROM open CROSS JOIN keys USING (id) WHERE {present})
                AND {present} GROUP BY {", ".join(common)}
                HAVING count(*) = 2 AND sum(side) = 1 AND sum(id IN open) = 2 {agree} ORDER BY new;
            INSERT INTO pairs SELECT new, old FROM found;
            DELETE FROM open WHERE id IN (SELECT new FROM found UNION ALL SELECT old FROM found);
            DROP TABLE found;"""
        )

    def _unpaired(self, side: int) -> Iterator[Record]:
        query = (
            "SELECT item FROM open CROSS JOIN keys USING (id) JOIN bodies USING (id) WHERE side = ? ORDER BY open.id"
        )
        return (orjson.loads(item) for (item,) in self._database.execute(query, (side,)))

    def _verdict(self, side: int, item: Record) -> str | None:
        seed = canonical(str(meta_of(item).get("seed")))
        row = self._database.execute(
            "SELECT verdict FROM verdicts WHERE side = ? AND seed = ?", (side, seed)
        ).fetchone()
        return str(row[0]) if row else None

    def _absence(self, item: Record) -> tuple[Kind, str]:
        """An item is removed only if the new run looked everywhere that it could have been."""
        verdict = self._verdict(_NEW, item)
        if verdict not in _CONCLUSIVE:
            return "not seen", f"its seed's verdict is {verdict}" if verdict else self._doubts[_NEW]
        if self._database.execute("SELECT 1 FROM rejected WHERE key = ?", _loose_key(item)).fetchone():
            return "not seen", "it was found, but rejected by the schema"
        return "removed", "its seed is gone" if verdict == "gone" else ""


def _lookup(item: Record, name: str) -> Any:
    """A field, or a dotted path such as "venue.city" or "_meta.shop"."""
    if name in item:
        return item[name]
    found: Any = item
    for step in name.split("."):
        found = found.get(step) if isinstance(found, dict) else None
    return found


def _loose_key(item: Record) -> tuple[int]:
    site, link, code, title = identify(item, roles_of(tuple(item)))
    return (hash((site, link or code or title)),)


def _reject_key(reject: Record) -> tuple[int]:
    item = reject.get("item")
    return _loose_key((item if isinstance(item, dict) else {}) | {"_meta": {"source_url": reject.get("url")}})

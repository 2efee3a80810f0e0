"""Which new item is which old one, for any number of items, in a temporary SQLite file.

Items that are equal on both sides are set aside first. The rest are paired by a key, the most reliable key first, and
only where that key names one item on each side. Items that cannot be told apart are never taken for one that changed.
"""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import islice, starmap
from typing import Any, TypeVar

import orjson

from extractor.dom.urls import canonical
from extractor.errors import ExtractorError
from extractor.history.identity import identify, meta_of, roles_of, site_of_item, text_of, values_of
from extractor.history.url_ids import UrlId, url_id
from extractor.state.runs import Record

OLD, NEW, _BOTH = 0, 1, 2

_T = TypeVar("_T")
_WORD = re.compile(r"\w+")
_BODIES = "a.meta, a.json, b.meta, b.json"
_TABLES = """
CREATE TABLE items (id INTEGER PRIMARY KEY, side, run, seed, content, site, meta, json);
CREATE TABLE open (id INTEGER PRIMARY KEY, side);
CREATE TABLE equal (old INTEGER PRIMARY KEY, new);
CREATE TABLE pairs (new INTEGER PRIMARY KEY, old);
"""
# Each is a hash, and counts within one site. A user's own key is in `code`.
_KEYS = ("code", "gtin", "link", "url_id", "seed", "title", "options", "group_id", "text", "image")

Encoded = tuple[str, Record, str]
"""An item's site, its `_meta`, and its other values as JSON. sqlite3 binds text several times as fast as bytes."""


@contextmanager
def temporary_database() -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect("")) as database:
            database.executescript(
                "PRAGMA page_size = 16384; PRAGMA cache_size = -16000; PRAGMA temp_store = FILE;"
                "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
            )
            yield database
    except sqlite3.OperationalError as error:
        raise ExtractorError(f"cannot compare the items in the temporary folder (TMPDIR): {error}") from error


def batches(rows: Iterable[_T], size: int = 500) -> Iterator[list[_T]]:
    rows = iter(rows)
    while batch := list(islice(rows, size)):
        yield batch


class Matcher:
    """Add the old items, then the new ones, then call `match`. `key` names fields that replace all our own keys."""

    def __init__(self, database: sqlite3.Connection, key: Sequence[str] = ()) -> None:
        self._database, self._key = database, tuple(key)
        database.executescript(_TABLES)

    def add(self, side: int, items: Iterable[Record]) -> int:
        """Gives the number of items."""
        return self.add_encoded(side, map(_encode, items))

    def add_encoded(self, side: int, items: Iterable[Encoded]) -> int:
        insert = f"INSERT INTO items VALUES (NULL, {side}, ?, ?, ?, ?, ?, ?)"
        return self._database.executemany(insert, starmap(_row, items)).rowcount

    def leave_out(self, side: int, runs: Iterable[str]) -> None:
        self._database.executemany("DELETE FROM items WHERE side = ? AND run = ?", [(side, hash(run)) for run in runs])

    def match(self) -> None:
        """Exact repeats on one side, as in a feed that was appended to, count once."""
        self._database.executescript(
            f"""CREATE TABLE contents AS SELECT min(id) FILTER (WHERE side = {OLD}) AS old,
                min(id) FILTER (WHERE side = {NEW}) AS new FROM items GROUP BY content;
            INSERT INTO equal SELECT old, new FROM contents WHERE old + new IS NOT NULL ORDER BY old;
            INSERT INTO open SELECT coalesce(old, new), old IS NULL FROM contents WHERE old + new IS NULL ORDER BY 1;
            DROP TABLE contents;
            CREATE TABLE seeds (side, seed, items, PRIMARY KEY (side, seed)) WITHOUT ROWID;
            INSERT INTO seeds SELECT side, seed, count(*) FROM items GROUP BY side, seed;"""
        )
        if self._database.execute("SELECT count(DISTINCT side) < 2 FROM open").fetchone()[0]:
            return
        self._store_keys()
        codes = ("code", "gtin")
        # What a pair must have in common, what it must not disagree on, and what else must hold.
        for common, agreeing, check in (
            (("link", "code"), (), None),
            (("code",), (), None),
            (("code", "options"), (), None),
            (("group_id", "options"), ("code",), None),
            (("gtin",), ("code",), None),
            (("link",), ("code", "options"), None),
            (("link", "title"), ("code",), None),
            (("link", "text"), ("code",), None),
            (("link", "title", "image"), ("code",), None),
            (("url_id",), (*codes, "options"), self._url_id_is_reliable),
            (("seed",), (*codes, "url_id", "options"), _seed_is_the_item),
            (("title",), ("link", "code"), None),
            (("title",), (*codes, "url_id"), _stable_fields_agree),
            (("text",), (*codes, "url_id"), None),
            (("image",), (*codes, "url_id", "options"), _one_title_extends_the_other),
        ):
            self._pair(common, agreeing, check)

    def count_equal(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM equal").fetchone()[0])

    def count_from_seed(self, side: int, seed: Any) -> int:
        """How many items name this seed in their `_meta`."""
        query = "SELECT items FROM seeds WHERE side = ? AND seed = ?"
        row = self._database.execute(query, (side, hash(str(seed)))).fetchone()
        return int(row[0]) if row else 0

    def equal(self) -> Iterator[tuple[Record, Record]]:
        """Old and new, where only `_meta` differs; in the old order."""
        return ((_decode(*row[:2]), _decode(*row[2:])) for row in self._select(_BODIES, "equal", "old"))

    def equal_metas(self) -> Iterator[tuple[Record, Record]]:
        """Only the `_meta` of those, which is much quicker."""
        return ((orjson.loads(old), orjson.loads(new)) for old, new in self._select("a.meta, b.meta", "equal", "old"))

    def pairs(self) -> Iterator[tuple[Record, Record]]:
        """Old and new, where a value differs; in the new order."""
        return ((_decode(*row[:2]), _decode(*row[2:])) for row in self._select(_BODIES, "pairs", "new"))

    def unpaired(self, side: int) -> Iterator[Record]:
        query = "SELECT meta, json FROM open CROSS JOIN items USING (id) WHERE open.side = ? ORDER BY id"
        return starmap(_decode, self._database.execute(query, (side,)))

    def _select(self, columns: str, table: str, order: str) -> sqlite3.Cursor:
        return self._database.execute(
            f"""SELECT {columns} FROM {table} CROSS JOIN items a ON a.id = old
                CROSS JOIN items b ON b.id = new ORDER BY {table}.{order}"""
        )

    def _store_keys(self) -> None:
        """Also of the equal items: variants that share a URL are not told apart by it, though only one has changed."""
        self._database.execute(f"CREATE TABLE keys (id INTEGER PRIMARY KEY, side, site, {', '.join(_KEYS)})")
        bodies = self._database.execute(
            f"""SELECT id, {_BOTH}, site, meta, json FROM equal CROSS JOIN items ON id = old
                UNION ALL SELECT id, open.side, site, meta, json FROM open CROSS JOIN items USING (id)"""
        )
        keys = self._own_key if self._key else _keys
        rows = ((number, side, site, *keys(_decode(meta, json))) for number, side, site, meta, json in bodies)
        # Binding None is many times slower than binding a number.
        self._database.executemany(f"INSERT INTO keys VALUES (?, ?, ?{', nullif(?, 0)' * len(_KEYS)})", rows)

    def _own_key(self, item: Record) -> list[int]:
        own = [_lookup(item, name) for name in self._key]
        return [hash(tuple(map(str, own))) if own.count(None) < len(own) else 0] + [0] * (len(_KEYS) - 1)

    def _pair(
        self, common: tuple[str, ...], agreeing: tuple[str, ...], check: Callable[[Record, Record], bool] | None
    ) -> None:
        present = " AND ".join(f"{column} IS NOT NULL" for column in common)
        agree = "".join(f" AND min({column}) IS max({column})" for column in agreeing)
        group = f"GROUP BY site, {', '.join(common)}"
        shared = f"""SELECT {common[0]} FROM open CROSS JOIN keys USING (id) WHERE {present} {group}
                     HAVING count(*) = 2 AND sum(open.side) = 1"""
        if not self._database.execute(f"SELECT EXISTS ({shared})").fetchone()[0]:
            return
        self._database.executescript(
            f"""CREATE TABLE found AS SELECT max(id) AS new, min(id) AS old FROM keys
                WHERE {common[0]} IN ({shared}) AND {present} {group}
                HAVING count(*) = 2 AND sum(side) = 1 AND sum(id IN (SELECT id FROM open)) = 2 {agree} ORDER BY new"""
        )
        found = self._select(f"new, old, {_BODIES}" if check else "new, old", "found", "rowid")
        accepted = (row[:2] for row in found if not check or check(_decode(*row[2:4]), _decode(*row[4:])))
        for batch in batches(accepted):
            self._database.executemany("INSERT INTO pairs VALUES (?, ?)", batch)
            self._database.executemany("DELETE FROM open WHERE id IN (?, ?)", batch)
        self._database.execute("DROP TABLE found")

    @cached_property
    def _url_id_counts(self) -> dict[int, list[int]]:
        """For each site: its items' URLs, those of them that have a number, and the different numbers."""
        query = f"""SELECT site, count(DISTINCT link), count(DISTINCT link) FILTER (WHERE url_id IS NOT NULL),
                    count(DISTINCT url_id) FROM keys WHERE side != {NEW} GROUP BY site"""
        return {site: counts for site, *counts in self._database.execute(query)}

    def _url_id_is_reliable(self, old: Record, new: Record) -> bool:
        """The site's other URLs show whether such a number names an item, or a category, a size or a copy."""
        urls, numbered, numbers = self._url_id_counts[hash(site_of_item(old))]
        found = [one for one in map(_url_id_of, (old, new)) if one]
        is_usual = urls >= 3 and numbered >= 0.8 * urls
        if numbers < 0.9 * numbered or not (is_usual or all(one.confident for one in found)):
            return False
        roles = roles_of(tuple(new))
        same = (name and new[name] is not None and new[name] == old.get(name) for name in (roles.price, roles.image))
        return not all(one.from_title for one in found) or any(same)


def _encode(item: Record) -> Encoded:
    return site_of_item(item), meta_of(item), orjson.dumps(values_of(item)).decode()


def _row(site: str, meta: Record, json: str) -> tuple[int | str, ...]:
    run, seed = hash(str(meta.get("run"))), hash(str(meta.get("seed")))
    return run, seed, hash((site, json)), hash(site), orjson.dumps(meta).decode(), json


def _decode(meta: str, json: str) -> Record:
    item: Record = orjson.loads(json)
    if meta != "{}":
        item["_meta"] = orjson.loads(meta)
    return item


def _keys(item: Record) -> list[int]:
    """In the order of _KEYS; 0 where there is none."""
    roles, meta = roles_of(tuple(item)), meta_of(item)
    link, code, title = identify(item, roles)
    found = url_id(link, title or "") if link else None
    options = item.get("options") and orjson.dumps(item["options"], option=orjson.OPT_SORT_KEYS)
    text = tuple([value for name in roles.descriptive if isinstance(value := item[name], str)])
    values = (
        code,
        text_of(item, roles.gtin),
        link,
        found and found.value,
        link and item[roles.link or ""] == meta.get("source_url") and str(meta.get("seed")),
        title and (title, options or None),
        options,
        text_of(item, "group_id"),
        text and (text, options or None),
        text_of(item, roles.image),
    )
    return [hash(value) if value else 0 for value in values]


def _url_id_of(item: Record) -> UrlId | None:
    link, _, title = identify(item, roles_of(tuple(item)))
    return url_id(link or "", title or "")


def _seed_is_the_item(old: Record, new: Record) -> bool:
    """The user watches the item's own page, which now redirects."""
    return identify(old, roles_of(tuple(old))).link == canonical(str(meta_of(new).get("seed")))


def _stable_fields_agree(old: Record, new: Record) -> bool:
    """One title at two URLs is two items if, say, the employer or the date differs."""
    roles = roles_of(tuple(new))
    pairs = ((old.get(name), new[name]) for name in roles.stable if name != roles.title)
    return all(before == after for before, after in pairs if isinstance(before, str) and isinstance(after, str))


def _one_title_extends_the_other(old: Record, new: Record) -> bool:
    """By words alone: another number is another size or model."""
    titles = (identify(item, roles_of(tuple(item))).title or "" for item in (old, new))
    short, long = sorted((set(_WORD.findall(title)) for title in titles), key=len)
    return bool(short) and short <= long and all(map(str.isalpha, long - short)) and _stable_fields_agree(old, new)


def _lookup(item: Record, name: str) -> Any:
    """A field, or a dotted path such as "venue.city" or "_meta.shop"."""
    if name in item:
        return item[name]
    found: Any = item
    for step in name.split("."):
        found = found.get(step) if isinstance(found, dict) else None
    return found

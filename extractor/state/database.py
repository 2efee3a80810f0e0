"""A job's SQLite file. The frontier and the journal share it, so that one commit covers both."""

from __future__ import annotations

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import orjson

from extractor.errors import ExtractorError
from extractor.state.frontier import StorageError

VERSION = 2
FILE = "job.sqlite"
# Removing a file works on a full disk too, so this tells a kill from every orderly end.
_RUNNING = "running"

# A new file is made by all of them in turn, and an older one by those that it lacks.
_VERSION_1 = """
CREATE TABLE facts (name TEXT PRIMARY KEY, value BLOB) WITHOUT ROWID;
CREATE TABLE journal (stream TEXT, lines BLOB);
CREATE TABLE tasks (id INTEGER PRIMARY KEY, site TEXT, rank REAL, deaths INTEGER DEFAULT 0, task BLOB);
CREATE INDEX queue ON tasks (site, rank);
CREATE TABLE sites (site TEXT PRIMARY KEY, turn REAL) WITHOUT ROWID;
CREATE INDEX turns ON sites (turn);
CREATE TABLE seen (id INTEGER PRIMARY KEY, seed INTEGER);
CREATE TABLE joins (seed INTEGER, first INTEGER, PRIMARY KEY (seed, first)) WITHOUT ROWID;
CREATE TABLE listed (key INTEGER PRIMARY KEY, batch INTEGER);
CREATE TABLE emitted (key INTEGER PRIMARY KEY);
CREATE TABLE seeds (
    id INTEGER UNIQUE, url TEXT, pages INTEGER DEFAULT 0, items INTEGER DEFAULT 0, listed INTEGER DEFAULT 0,
    total INTEGER, joined INTEGER DEFAULT 0, open INTEGER DEFAULT 0, trouble TEXT, reason TEXT DEFAULT '',
    extra BLOB
);
"""
_VERSION_2 = """
ALTER TABLE seeds ADD evidence TEXT DEFAULT '';
ALTER TABLE seeds ADD doubt TEXT DEFAULT '';
ALTER TABLE seeds ADD empty INTEGER DEFAULT 0;
ALTER TABLE listed ADD mark INTEGER DEFAULT 0;
ALTER TABLE seeds ADD shared INTEGER DEFAULT 0;
ALTER TABLE seeds ADD parent INTEGER DEFAULT 0;
ALTER TABLE emitted ADD seed INTEGER DEFAULT 0;
CREATE TABLE found (key INTEGER PRIMARY KEY, owner INTEGER);
CREATE TABLE found_counts (seed INTEGER, name TEXT, count INTEGER, PRIMARY KEY (seed, name)) WITHOUT ROWID;
CREATE TABLE held (seed INTEGER, name TEXT, member TEXT, PRIMARY KEY (seed, name, member)) WITHOUT ROWID;
UPDATE seeds SET evidence = 'an earlier release found no way on';
"""


class Database:
    """With no folder, it is a temporary file that goes with the process."""

    def __init__(self, folder: Path | None) -> None:
        self.durable = folder is not None
        self._name = str(folder / FILE) if folder else "in the temporary folder"
        self._broken: StorageError | None = None
        try:
            if folder:
                folder.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(self._name if folder else "", timeout=1)
            self._prepare()
            self._marker = folder / _RUNNING if folder else None
            self.was_killed = bool(self._marker and self._marker.exists())
            if self._marker:
                self._marker.touch()
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise ExtractorError(f"another crawl is using the job in {folder}") from error
            raise StorageError(f"cannot open the job's state {self._name}: {error}") from error

    def _prepare(self) -> None:
        run = self._connection.execute
        run("PRAGMA locking_mode = EXCLUSIVE")
        run("PRAGMA journal_mode = WAL" if self.durable else "PRAGMA journal_mode = OFF")
        run("PRAGMA synchronous = NORMAL" if self.durable else "PRAGMA synchronous = OFF")
        run("PRAGMA wal_autocheckpoint = 8000")
        run("PRAGMA cache_size = -8000")
        version = run("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise ExtractorError(f"{self._name} has format {version}, and this release reads up to {VERSION}: upgrade")
        if steps := "".join((_VERSION_1, _VERSION_2)[version:]):
            self._connection.executescript(f"BEGIN; {steps} PRAGMA user_version = {VERSION}; COMMIT;")

    def run(self, sql: str, values: Sequence[Any] = ()) -> sqlite3.Cursor:
        try:
            return self._connection.execute(sql, values)
        except sqlite3.DatabaseError as error:
            raise self._break(error) from error

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> int:
        """Gives the number of rows changed."""
        try:
            return self._connection.executemany(sql, rows).rowcount
        except sqlite3.DatabaseError as error:
            raise self._break(error) from error

    def commit(self) -> None:
        """After a failed write nothing more is committed: the file stays as it was after the last whole page."""
        if self._broken:
            raise self._broken
        try:
            self._connection.commit()
        except sqlite3.DatabaseError as error:
            raise self._break(error) from error

    def _break(self, error: sqlite3.DatabaseError) -> StorageError:
        self._broken = self._broken or StorageError(f"cannot write the job's state {self._name}: {error}")
        return self._broken

    def get(self, name: str) -> Any:
        row = self.run("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return orjson.loads(row[0]) if row else None

    def put(self, name: str, value: Any) -> None:
        self.run("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, orjson.dumps(value)))

    def append(self, stream: str, lines: bytes) -> None:
        """Add to the journal, from which a resumed job rebuilds its feeds and its run record."""
        if self.durable:
            self.run("INSERT INTO journal VALUES (?, ?)", (stream, zlib.compress(lines, 1)))

    def journal(self, stream: str) -> Iterator[bytes]:
        """What was appended, in blocks of whole lines."""
        for (block,) in self.run("SELECT lines FROM journal WHERE stream = ? ORDER BY rowid", (stream,)):
            yield zlib.decompress(block)

    def close(self) -> None:
        if self._marker:
            self._marker.unlink(missing_ok=True)
        self._connection.close()

"""The items of single pages as earlier runs read them, with what tells whether each page has changed since."""

from __future__ import annotations

import json
import logging
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from extractor.errors import InputError

logger = logging.getLogger(__name__)

VERSION = 1
_AT_ONCE = 200
_WAIT_SECONDS = 10
_TYPE = "__type__"
_TYPES: dict[str, Callable[[str], Any]] = {
    "Decimal": Decimal,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
}


@dataclass(slots=True)
class EarlierPage:
    url: str
    """Where it was read, after any redirect."""
    read_at: float
    lastmod: str
    etag: str
    read_by: str
    evidence: str
    records: list[dict[str, Any]]
    """Each has the item's "values" and "conflicts"."""


class EarlierItems:
    """A store that cannot be read or written costs only the time that it would have saved."""

    def __init__(self, path: Path, seconds: float) -> None:
        """Pages older than `seconds` are dropped. Raises InputError for the file of a later release."""
        self._path = path
        self._waiting: list[tuple[int, float, str]] = []
        self._database: sqlite3.Connection | None = None
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._database = database = sqlite3.connect(path, _WAIT_SECONDS)
            if (version := database.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
                database.close()
                raise InputError(f"{path} has format version {version}, and this release reads {VERSION}: upgrade it")
            with database:
                database.execute("CREATE TABLE IF NOT EXISTS pages (key INTEGER PRIMARY KEY, read_at REAL, page TEXT)")
                database.execute(f"PRAGMA user_version = {VERSION}")
                database.execute("DELETE FROM pages WHERE read_at < ?", [time.time() - seconds])
        except (sqlite3.Error, OSError) as error:
            self._give_up(error)

    def get(self, key: int) -> EarlierPage | None:
        try:
            row = self._database and self._database.execute("SELECT page FROM pages WHERE key = ?", [key]).fetchone()
        except sqlite3.Error as error:
            self._give_up(error)
            return None
        return EarlierPage(**json.loads(row[0], object_hook=_typed)) if row else None

    def put(self, key: int, page: EarlierPage) -> None:
        """A page with a value of a type that the store lacks is not kept."""
        with suppress(TypeError):
            self._waiting.append((key, page.read_at, json.dumps(asdict(page), default=_tagged)))
        if len(self._waiting) >= _AT_ONCE:
            self._flush()

    def close(self) -> None:
        self._flush()
        if self._database:
            self._database.close()
            self._database = None

    def _flush(self) -> None:
        rows, self._waiting = self._waiting, []
        try:
            if self._database:
                with self._database:
                    self._database.executemany("INSERT OR REPLACE INTO pages VALUES (?, ?, ?)", rows)
        except sqlite3.Error as error:
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        logger.warning("%s cannot be used, so no more pages are skipped. It is safe to delete: %s", self._path, error)
        if self._database:
            self._database.close()
        self._database = None


def _tagged(value: Any) -> dict[str, str]:
    if type(value).__name__ not in _TYPES:
        raise TypeError(type(value).__name__)
    return {_TYPE: type(value).__name__, "text": str(value)}


def _typed(data: dict[str, Any]) -> Any:
    return _TYPES[data[_TYPE]](data["text"]) if data.keys() == {_TYPE, "text"} and data[_TYPE] in _TYPES else data

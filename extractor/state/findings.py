"""What a crawl of a whole site has found so far: keys, counts, and the links that it holds back."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence

from extractor.state.database import Database


class FindingStore(ABC):
    """Everything belongs to one seed, by its id. Every method is atomic, and may raise StorageError."""

    @abstractmethod
    def note(self, seed: int, keys: Sequence[int], owner: int, counter: str = "") -> list[int]:
        """Give the keys that have no owner to this one, and add their number to `counter`. Gives each key's owner.

        A page that is read again after a kill so finds that its own keys are new to it, and counts nothing twice.
        """

    @abstractmethod
    def owners(self, keys: Sequence[int]) -> list[int | None]:
        """None for a key that was never noted."""

    @abstractmethod
    def counts(self, seed: int) -> dict[str, int]:
        """The counters that are not zero."""

    @abstractmethod
    def count(self, seed: int, counter: str) -> int:
        """One counter."""

    @abstractmethod
    def hold(self, seed: int, counter: str, members: Sequence[str]) -> None:
        """Add to a set. `counter` is its name, and counts its members."""

    @abstractmethod
    def held(self, seed: int, counter: str, limit: int) -> list[str]:
        """The first members in the order of their text."""

    @abstractmethod
    def drop(self, seed: int, counter: str, members: Sequence[str]) -> None:
        """Take members out of a set."""


class SqliteFindings(FindingStore):
    """It is committed together with the frontier."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def note(self, seed: int, keys: Sequence[int], owner: int, counter: str = "") -> list[int]:
        new = self._db.run_many("INSERT OR IGNORE INTO found VALUES (?, ?)", [(key, owner) for key in keys])
        self._count(seed, counter, new)
        return [owner] * new if new == len(keys) else [one or 0 for one in self.owners(keys)]

    def owners(self, keys: Sequence[int]) -> list[int | None]:
        rows = (self._db.run("SELECT owner FROM found WHERE key = ?", (key,)).fetchone() for key in keys)
        return [row and row[0] for row in rows]

    def counts(self, seed: int) -> dict[str, int]:
        return dict(self._db.run("SELECT name, count FROM found_counts WHERE seed = ? AND count", (seed,)))

    def count(self, seed: int, counter: str) -> int:
        row = self._db.run("SELECT count FROM found_counts WHERE seed = ? AND name = ?", (seed, counter)).fetchone()
        return row[0] if row else 0

    def hold(self, seed: int, counter: str, members: Sequence[str]) -> None:
        rows = [(seed, counter, member) for member in members]
        self._count(seed, counter, self._db.run_many("INSERT OR IGNORE INTO held VALUES (?, ?, ?)", rows))

    def held(self, seed: int, counter: str, limit: int) -> list[str]:
        query = "SELECT member FROM held WHERE seed = ? AND name = ? ORDER BY member LIMIT ?"
        return [member for (member,) in self._db.run(query, (seed, counter, limit))]

    def drop(self, seed: int, counter: str, members: Sequence[str]) -> None:
        rows = [(seed, counter, member) for member in members]
        self._count(seed, counter, -self._db.run_many("DELETE FROM held WHERE (seed, name, member) = (?, ?, ?)", rows))

    def _count(self, seed: int, counter: str, amount: int) -> None:
        if counter and amount:
            query = "INSERT INTO found_counts VALUES (?, ?, ?3) ON CONFLICT DO UPDATE SET count = count + ?3"
            self._db.run(query, (seed, counter, amount))

"""The frontier: the requests still to make, and all else that a job must remember. Its rules are here.

A task is leased, not removed, when it is handed out, and finished only when its items are safe. Each site has a queue
of its own, ordered by rank, highest first. A rank of 2 or more is the time from which a waiting task is due;
pages found on the way rank between 0 and 1 and seeds below 0, so that started seeds are finished first. A
request's priority puts it above or below both.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Literal

from extractor.errors import ExtractorError
from extractor.state.tallies import OVER_LIMIT, Ending, Tally
from extractor.state.tasks import Task

# A page that was in flight when this many workers died is fetched alone, so that no other is blamed with it.
SUSPECT_DEATHS = 2
MAX_DEATHS = 4
_MAX_PRIORITY = 10_000

Admission = Literal["queued", "seen", "over"]


class StorageError(ExtractorError):
    """The job's state cannot be read or written. What was stored before is whole."""


def rank(task: Task, sequence: int) -> float:
    """The rank of the `sequence`th task of a job, counted from 1."""
    priority: int = max(-_MAX_PRIORITY, min((task.request or {}).get("priority", 0), _MAX_PRIORITY))
    if priority > 0:
        return 1 + (priority + 1 / sequence) / (_MAX_PRIORITY + 2)
    return priority * 1e10 - sequence if priority or task.role == "seed" else 1 / sequence


def is_suspect(task: Task) -> bool:
    return task.deaths >= SUSPECT_DEATHS


def is_deadly(task: Task) -> bool:
    return task.deaths >= MAX_DEATHS


class Frontier(ABC):
    """Every method is atomic, and raises StorageError when the store is out of reach or full."""

    shared: ClassVar[bool] = False
    """Other workers use it too."""
    admitted: int
    """Pages counted against `max_pages`, as last heard."""

    @abstractmethod
    def add(self, tasks: Sequence[Task], max_pages: int | None, reason: str = OVER_LIMIT) -> list[Admission]:
        """Queue the tasks whose id is new, as far as `max_pages` allows, and keep their seeds' tallies.

        A new task opens its tally, and its seed's. One past the limit makes its tally partial, for `reason`. A seed
        or "next" page that another list has seen marks its own as joined. Of the tasks that another seed has seen,
        one without a card is noted for `joins`, and an item's page counts as shared.
        """

    @abstractmethod
    def spend_page(self, max_pages: int) -> bool:
        """Count one more batch of a list against `max_pages`, if there is room."""

    @abstractmethod
    def lease(self, busy: Collection[str]) -> Task | None:
        """The best due task of the site that has waited longest, among those that are neither busy nor paused."""

    @abstractmethod
    def renew(self, tasks: Collection[Task]) -> None:
        """Say that this worker is alive and still holds these. Called several times within a lease."""

    @abstractmethod
    def release(self, task: Task, due: float) -> None:
        """Give a leased task back, as it now is, to be leased again from the time `due`."""

    @abstractmethod
    def finish(self, task: Task, ending: Ending, line: bytes) -> None:
        """End a leased task. `line` is its line of the page log."""

    @abstractmethod
    def pending(self) -> int:
        """Tasks that are waiting or leased."""

    @abstractmethod
    def unfinished(self) -> Iterator[Task]:
        """The tasks that `pending` counts."""

    @abstractmethod
    def note_listed(self, task: Task, marks: Mapping[int, int], batch: int) -> dict[int, int]:
        """Note records as shown by the task's list, each key with a mark of its values.

        Gives the keys that another `batch` has noted before, with the marks that they had then.
        """

    @abstractmethod
    def claim(self, task: Task | None, key: int) -> bool:
        """Whether the item with this key should be emitted: no other page has emitted it, or is about to.

        If another seed's page has, it counts as shared. A start item has no task.
        """

    @abstractmethod
    def keep(self, keys: Collection[int]) -> None:
        """These items have gone to the feeds. A negative key is a further one of an item that has its own."""

    @abstractmethod
    def emitted(self) -> Iterator[int]:
        """All keys that were kept or inherited."""

    @abstractmethod
    def inherit(self, pages: Iterable[int], keys: Iterable[int]) -> None:
        """Take these task ids as seen and these item keys as emitted, by an earlier run."""

    @abstractmethod
    def take_turn(self, site: str, interval: float, burst: int) -> float:
        """Take a token from the site's bucket and give 0, or give the seconds to wait before asking again.

        With an `interval` of 0 there is no bucket, and only a pause counts.
        """

    @abstractmethod
    def pause(self, site: str, seconds: float) -> None:
        """Give no turn and no lease for this site for so long."""

    @abstractmethod
    def tallies(self) -> Iterator[Tally]:
        """One for each seed and each further list."""

    @abstractmethod
    def joins(self) -> Iterator[tuple[int, int]]:
        """Pairs of seed ids, once each: a seed, and another that was first to reach one of its pages."""

    @abstractmethod
    def get(self, name: str) -> Any:
        """A JSON value that was `put`, or None."""

    @abstractmethod
    def put(self, name: str, value: Any) -> None:
        """Remember a fact about the whole job."""

    def page_lines(self) -> Iterator[bytes]:
        """The page log of all workers, where the frontier is shared."""
        return iter(())

    def kept_out(self) -> Iterator[tuple[Task, str]]:
        """The tasks that `add` kept out, each with the reason, where the frontier is shared."""
        return iter(())

    def troubled(self) -> Iterator[Task]:
        """The finished tasks that a rerun should try again, where the frontier is shared."""
        return iter(())

    def close(self) -> None:  # noqa: B027
        """Let go of the store."""

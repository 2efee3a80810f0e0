"""What is counted for each seed, and the verdict that follows from it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from extractor.state.tasks import Task, seed_id

Verdict = Literal["complete", "partial", "blocked", "gone", "failed"]

OVER_LIMIT = "max_pages was reached"
TOO_DEEP = "max_depth was reached"


@dataclass(frozen=True, slots=True)
class Ending:
    """What a finished page adds to its tally. The first trouble, doubt and total are kept, and the last evidence."""

    items: int = 0
    total: int | None = None
    trouble: Verdict | None = None
    reason: str = ""
    evidence: str = ""
    doubt: str = ""
    empty: int = 0

    def keeps_extra(self, task: Task) -> bool:
        """Whether the tally needs the seed's own columns."""
        return bool(task.extra) and bool(self.total or self.doubt or self.empty or task.role == "next")


@dataclass(slots=True)
class Tally:
    """Of a seed, or of a list that a link of the seed leads to."""

    url: str
    pages: int = 0
    items: int = 0
    listed: int = 0
    """Different records that its lists showed, whether or not another seed had them first."""
    total: int | None = None
    joined: bool = False
    """Its list runs on in pages that another seed reached first."""
    open: int = 0
    trouble: Verdict | None = None
    reason: str = ""
    evidence: str = ""
    """What shows that it is whole."""
    doubt: str = ""
    """Why it may not be whole, though no page of it failed. Reaching the stated total settles that."""
    empty: int = 0
    """Pages that its sitemap or its links named, and that gave no item."""
    shared: int = 0
    """Items that it led to, and that another seed emitted."""
    parent: int = 0
    """The id of its seed, if it is not one."""
    extra: dict[str, Any] = field(default_factory=dict)
    """The seed's own columns, kept where a rerun may have to start from the seed."""

    def verdict(self) -> tuple[Verdict, str]:
        """The verdict, with the evidence for it or the doubt."""
        if self.trouble:
            return self.trouble, self.reason
        if self.open:
            return "partial", f"the crawl stopped with {self.open} of its pages still to do"
        if self.total and self.listed < self.total and not self.joined:
            return "partial", f"the page states {self.total} results, but {self.listed} were found"
        if is_reached(self.total, self.listed):
            return "complete", f"the stated total of {self.total} was reached"
        if self.doubt:
            return "partial", self.doubt
        if self.joined:
            return "complete", "its list goes on in another seed's pages"
        if self.empty and not (self.parent or self.items or self.shared):
            return "partial", f"none of the {self.empty} pages that it leads to gave an item"
        if self.evidence or (self.parent and not self.listed):
            return "complete", self.evidence
        return "partial", "nothing shows that its list has ended: the last page leads to one that was already read"

    @property
    def must_start_anew(self) -> bool:
        """Whether a rerun has to begin at the seed, since no one page can be named as missing."""
        if self.doubt and not is_reached(self.total, self.listed):
            return True
        return not (self.trouble or self.open) and self.verdict()[0] == "partial"


def is_reached(total: int | None, listed: int) -> bool:
    """Sponsored cards may add a few. A "total" that is far exceeded was something else, such as a page's size."""
    return bool(total and total <= listed <= total * 1.1 + 2)


def seed_tallies(tallies: Callable[[], Iterable[Tally]], joins: Iterable[tuple[int, int]]) -> Iterator[Tally]:
    """One for each seed, with its lists added in. It is complete only if they are."""
    lists: dict[int, Tally] = {}
    for tally in tallies():
        if tally.parent:
            _add(lists.setdefault(tally.parent, Tally("", parent=tally.parent)), tally)

    def whole() -> Iterator[Tally]:
        for tally in tallies():
            if not tally.parent:
                if lists and (more := lists.get(seed_id(tally.url))):
                    _add(tally, more)
                yield tally

    return with_shared_trouble(whole, joins)


def _add(whole: Tally, part: Tally) -> None:
    verdict, why = part.verdict()
    if verdict != "complete" and not whole.trouble:
        whole.trouble, whole.reason = "partial", why if part.trouble else f"{part.url}: {why}"
    if part.must_start_anew:
        whole.doubt, whole.total = whole.doubt or why, None
    for name in ("pages", "items", "shared", "empty"):
        setattr(whole, name, getattr(whole, name) + getattr(part, name))


def with_shared_trouble(tallies: Callable[[], Iterable[Tally]], joins: Iterable[tuple[int, int]]) -> Iterator[Tally]:
    """The tallies, where a seed that relies on another seed's pages is partial unless that seed is complete."""
    relying: dict[int, list[int]] = defaultdict(list)
    for seed, first in joins:
        relying[first].append(seed)
    short = (tally for tally in (tallies() if relying else ()) if tally.verdict()[0] != "complete")
    spreading = [(seed_id(tally.url), tally) for tally in short if seed_id(tally.url) in relying]
    causes: dict[int, Tally] = {}
    while spreading:
        first, cause = spreading.pop()
        for seed in relying.pop(first, ()):
            causes.setdefault(seed, cause)
            spreading.append((seed, cause))
    for tally in tallies():
        if causes and (other := causes.get(seed_id(tally.url))) and tally.verdict()[0] == "complete":
            verdict, why = other.verdict()
            tally.trouble, tally.reason = "partial", f"it shares pages with the {verdict} seed {other.url} ({why})"
        yield tally

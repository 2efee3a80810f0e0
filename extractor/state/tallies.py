"""What is counted for each seed, and the verdict that follows from it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from extractor.state.tasks import seed_id

Verdict = Literal["complete", "partial", "blocked", "gone", "failed"]

OVER_LIMIT = "max_pages was reached"
TOO_DEEP = "max_depth was reached"


@dataclass(frozen=True, slots=True)
class Ending:
    """What a finished page adds to its seed's tally. The first trouble and total are kept, and the last evidence."""

    items: int = 0
    total: int | None = None
    trouble: Verdict | None = None
    reason: str = ""
    evidence: str = ""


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
    shared: int = 0
    """Items that it led to, and that another seed emitted."""
    parent: int = 0
    """The id of its seed, if it is not one."""
    extra: dict[str, Any] = field(default_factory=dict)
    """The seed's own columns, kept where a total is stated, since a rerun may have to start from the seed."""

    def verdict(self) -> tuple[Verdict, str]:
        """The verdict, and why the seed stopped."""
        if self.trouble:
            return self.trouble, self.reason
        if self.open:
            return "partial", f"the crawl stopped with {self.open} of its pages still to do"
        if self.total and self.listed < self.total and not self.joined:
            return "partial", f"the page states {self.total} results, but {self.listed} were found"
        if self.joined:
            return "complete", "its list goes on in another seed's pages"
        return "complete", "every page was read" if self.listed or self.items else "no items were found"


def seed_tallies(tallies: Callable[[], Iterable[Tally]], joins: Iterable[tuple[int, int]]) -> Iterator[Tally]:
    """One for each seed, with its lists added in. It is complete only if they are."""
    lists: dict[int, Tally] = {}
    for tally in tallies():
        if tally.parent:
            _add(lists.setdefault(tally.parent, Tally("")), tally)

    def whole() -> Iterator[Tally]:
        for tally in tallies():
            if not tally.parent:
                if lists and (more := lists.get(seed_id(tally.url))):
                    _add(tally, more)
                yield tally

    return with_shared_trouble(whole, joins)


def _add(whole: Tally, part: Tally) -> None:
    verdict, why = part.verdict()
    if verdict != "complete" and whole.verdict()[0] == "complete":
        whole.trouble, whole.reason = "partial", why if part.trouble else f"{part.url}: {why}"
    whole.pages, whole.items, whole.shared = (
        whole.pages + part.pages,
        whole.items + part.items,
        whole.shared + part.shared,
    )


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

"""What the earlier pages of a list tell of the next one. It travels in the next page's task."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from extractor.state.tasks import Task

EDGE = 8


@dataclass(slots=True)
class Listed:
    """The keys of the records that one page showed, in order."""

    keys: list[int] = field(default_factory=list)
    repeated: int = 0
    """How many of them an earlier page showed too."""

    @property
    def new(self) -> int:
        return len(self.keys) - self.repeated


@dataclass(slots=True)
class ListState:
    url: str = ""
    """Of the page before."""
    listed: int = 0
    total: int | None = None
    size: int = 0
    """Records on the page before."""
    smallest: int = 0
    """The fewest on any page."""
    was_short: bool = False
    """The page before had fewer than all before it, as a last page has."""
    number: int | None = None
    """The number that a pager gave the next page."""
    last: int | None = None
    later: list[str] = field(default_factory=list)
    """Known URLs of the pages after the next."""
    by_api: bool = False
    has_more: bool = False
    """The page before came from an API; and that said that there is more."""
    head: list[int] = field(default_factory=list)
    tail: list[int] = field(default_factory=list)
    """The first and last keys of the page before."""
    overlap: int | None = None
    """Records with which each page so far has repeated the end of the one before."""
    heading: str = ""
    is_closed: bool = False
    """The pages of this list have their end tags."""
    gaps: int = 0
    """Pages in a row that could not be read."""
    suspect: str = ""
    """How the page before looked, if it gave nothing and may or may not be past the end."""
    scope: int = 0
    """Tells apart the lists that one sitemap names, which share a tally."""

    def dump(self) -> dict[str, Any]:
        return {name: value for name, usual in _DEFAULTS.items() if (value := getattr(self, name)) != usual}


_DEFAULTS = {name: getattr(ListState(), name) for name in ListState.__slots__}


def scope_of(task: Task) -> int:
    return task.id if task.role == "entry" else (task.before or {}).get("scope", 0)

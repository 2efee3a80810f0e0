"""What every reader returns, whether it is built in, a set of rules or a model."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from extractor.dom.document import Node

if TYPE_CHECKING:
    from extractor.structured import Entity

PageKind = Literal["listing", "detail", "index", "other"]


@dataclass(slots=True)
class Evidence:
    """Where a value came from: a source such as "page" or "json-ld", the text as it stood there, and its element."""

    source: str
    raw: str | None = None
    node: Node | None = None


@dataclass(slots=True)
class Record:
    """One item before validation. `values` are typed, and a value that is not there is left out."""

    values: dict[str, Any]
    evidence: dict[str, Evidence] = field(default_factory=dict)
    nodes: list[Node] = field(default_factory=list)
    """The item's own part of the page: one element, or a run of siblings."""
    conflicts: list[str] = field(default_factory=list)
    """Where sources disagreed, in words."""
    identity: str = field(default="", compare=False)
    """What tells it from another item with the same values, where those may not."""
    entities: list[Entity] | None = field(default=None, compare=False, repr=False)
    """The markup that describes this item. None if the reader did not look."""
    searched: set[object] = field(default_factory=set, compare=False, repr=False)
    """The declared fields whose candidates have been tried, so that none is tried twice."""


@dataclass(slots=True)
class Reading:
    """A page's records. An index has none: its `entries` are the URLs of the pages that hold them."""

    kind: PageKind
    records: list[Record] = field(default_factory=list)
    reader: str = "builtin"
    """One of "structured", "builtin", "rules", "slots" and "model"."""
    confident: bool = True
    """False when the evidence was thin, so that a model or a rendered page is worth asking."""
    entries: list[str] = field(default_factory=list)
    entries_elsewhere: list[str] = field(default_factory=list, kw_only=True)
    """The entries that are on other sites, which a crawl does not follow."""
    note: str = ""
    """Why the page gave nothing, or what was left out, in words for the page log."""
    shortfall: str = ""
    """Why the page is known to hold records that are not here. It makes the seed partial."""
    continues_at: str | None = None
    """The URL of the next part of this page's article."""
    unread_cards: int = 0
    """Cards of the main list that are built like its records and gave none. Adverts and category tiles do not count."""

    @property
    def count(self) -> int:
        """Records, or entries."""
        return len(self.records) or len(self.entries)

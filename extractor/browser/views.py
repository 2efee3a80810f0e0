"""What a tab shows at one moment, and what the crawl can ask of a tab."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from extractor.api.calls import Exchange
from extractor.dom.document import Document, Node
from extractor.extractors.result import Reading


@dataclass(slots=True)
class View:
    """`exchanges` are the requests that the page's scripts made since the view before."""

    document: Document
    exchanges: list[Exchange] = field(default_factory=list)
    changed: bool = True
    waiting: bool = False
    """A request of the page had no answer yet."""
    covered: bool = False
    """A dialog that could not be answered lies over the page."""
    unanswered: list[str] = field(default_factory=list)
    """The URLs of the scripts' requests that are still on their way."""
    errors: list[str] = field(default_factory=list)
    """Those that its scripts have not caught, since the view before."""
    navigated: bool = False
    """The step loaded a new page."""
    passing: bool = False
    """The scroll has not yet reached the last record."""
    other_frames: list[str] = field(default_factory=list)
    """Where the list is in a frame: the URLs of the frames beside it that are made like it."""
    links: list[str | None] = field(default_factory=list)
    """From `open_cards`: where each leads, "" if nowhere, None if it takes no click. It may stop before the last."""


@dataclass(slots=True)
class WaitHistory:
    """What waiting on its first pages has shown about a template, so that later ones need not wait as long."""

    prompt: int = 0
    """Pages in a row on which waiting for the page's timers changed no item."""
    late: bool = False
    endless_requests: set[str] = field(default_factory=set)


@dataclass(frozen=True, slots=True, kw_only=True)
class RenderOptions:
    """How to render one page."""

    reason: str
    parse: Callable[[str, str], Document]
    """From HTML and URL."""
    peek: Callable[[Document], Awaitable[Reading]]
    is_whole: Callable[[Document, Reading], bool]
    refusal: Callable[[str], Awaitable[str | None]]
    """Why the tab may not go on to a URL."""
    history: WaitHistory
    wait_for: str | None = None


@dataclass(frozen=True, slots=True)
class Mark:
    """An element to outline in a picture: a record, or with `names` the place of those fields."""

    node: Node
    names: list[str]


class Steps(Protocol):
    """A page that is still open, live or from the cache."""

    view: View

    async def click(self, node: Node) -> View:
        """Press an element of the current view, and wait for what it brings."""

    async def scroll(self, last: Node) -> View:
        """Scroll on from the last record until the page changes, or to the end (`changed` is then False)."""

    async def linger(self, *, patiently: bool = False) -> View:
        """Wait for whatever the steps so far have left running, timers included; `patiently`, for any change."""

    async def open_cards(self, cards: Sequence[tuple[Node, Node]]) -> View:
        """Click cards, each given with the element of its name, without going where they lead."""

    def close(self, *, broken: bool = False) -> None:
        """May be called more than once."""

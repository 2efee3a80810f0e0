"""A rendered page in the cache: recorded with each step that is taken in it, and played back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from extractor.api.calls import Exchange
from extractor.browser.views import RenderOptions, Steps, View
from extractor.dom.document import Node
from extractor.state.pages import Entry

_MAX_RECORDING = 100_000_000


class Stale(Exception):
    """The stored page lacks a step that this crawl wants to take. It has been removed."""


class Recording:
    """A live page that notes each view in its cache entry."""

    def __init__(self, steps: Steps, entry: Entry) -> None:
        self._steps, self._entry, self._size = steps, entry, 0
        self.view = self._note("load", steps.view)

    async def click(self, node: Node) -> View:
        return self._note("click", await self._steps.click(node))

    async def scroll(self, last: Node) -> View:
        return self._note("scroll", await self._steps.scroll(last))

    async def linger(self, *, patiently: bool = False) -> View:
        return self._note("linger", await self._steps.linger(patiently=patiently))

    async def open_cards(self, cards: Sequence[tuple[Node, Node]]) -> View:
        """It may draw the page anew, so that no other crawl could take the same steps."""
        self._size = _MAX_RECORDING + 1
        return self._note("cards", await self._steps.open_cards(cards))

    def close(self, *, broken: bool = False) -> None:
        self._steps.close(broken=broken)

    def _note(self, action: str, view: View) -> View:
        self.view = view
        html = view.document.html if view.changed or action == "load" else None
        self._size += len(html or "")
        exchanges = [asdict(exchange) for exchange in view.exchanges]
        stored = {"action": action, "url": view.document.url, "html": html, "exchanges": exchanges}
        self._entry.views.append(stored | {"frames": view.other_frames, "passing": view.passing})
        if self._size > _MAX_RECORDING:
            self._entry.views.clear()
        return view


class Playback:
    """A stored page that takes the same steps again."""

    def __init__(self, entry: Entry, options: RenderOptions, remove: Callable[[str], None]) -> None:
        self._entry, self._options, self._remove = entry, options, remove
        self._left = entry.views[::-1]
        self.view = self._show(self._left.pop())

    async def click(self, node: Node) -> View:
        self._skip_idle_steps(before="click")
        return self._step("click")

    async def scroll(self, last: Node) -> View:
        return self._step("scroll")

    async def linger(self, *, patiently: bool = False) -> View:
        self._skip_idle_steps(before="linger")
        return self._step("linger")

    async def open_cards(self, cards: Sequence[tuple[Node, Node]]) -> View:
        self._remove(self._entry.key)
        raise Stale

    def close(self, *, broken: bool = False) -> None:
        """There is nothing to give back."""

    def _skip_idle_steps(self, *, before: str) -> None:
        while self._left and self._left[-1]["action"] not in (before, "click") and self._left[-1]["html"] is None:
            self._left.pop()

    def _step(self, action: str) -> View:
        if self._left and (action == "click" or self._left[-1]["action"] == action):
            self.view = self._show(self._left.pop())
        elif self._left or (self._entry.whole and action != "click"):
            self.view = View(self.view.document, changed=False)
        else:
            self._remove(self._entry.key)
            raise Stale
        return self.view

    def _show(self, stored: dict[str, Any]) -> View:
        exchanges, changed = [Exchange(**exchange) for exchange in stored["exchanges"]], stored["html"] is not None
        document = self._options.parse(stored["html"], stored["url"]) if changed else self.view.document
        return View(
            document, exchanges, changed, passing=stored.get("passing", False), other_frames=stored.get("frames", [])
        )

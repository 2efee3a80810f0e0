"""Stored pages, so that a rerun costs no fetch. A rendered page is stored with every step that was taken in it."""

from __future__ import annotations

import hashlib
import logging
import time
import zlib
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

import orjson
from scrapy import Request
from scrapy.settings import BaseSettings

from extractor.api.calls import Exchange
from extractor.browser.views import Order, Steps, View
from extractor.checked import Checked
from extractor.dom.document import Node

logger = logging.getLogger(__name__)

VERSION = 1
KEPT_HEADERS = ("Content-Type", "ETag", "Last-Modified")
_MAX_RECORDING = 100_000_000
# An expired page is still good for a conditional request, for this many times the expiry.
_KEPT_EXPIRIES = 14
_WHO_ASKS = ("USER_AGENT", "EXTRACTOR_LANGUAGE", "EXTRACTOR_COOKIES", "EXTRACTOR_HEADERS", "EXTRACTOR_PROXIES")


class Stale(Exception):
    """The stored page lacks a step that this crawl wants to take. It has been removed."""


@dataclass(slots=True)
class Entry:
    """`body` holds bytes as Latin-1. `whole` is False for a rendered page that was left before its list ended."""

    key: str
    way: str
    url: str
    stored_at: float
    headers: dict[str, str]
    body: str
    views: list[dict[str, Any]] = field(default_factory=list)
    whole: bool = True


class PageCache:
    def __init__(self, folder: Path, seconds: float, identity: str) -> None:
        self._folder, self._seconds, self._identity = folder, seconds, identity

    @classmethod
    def from_settings(cls, settings: BaseSettings, state: Path) -> Self | None:
        given = Checked(settings)
        if not given.flag("EXTRACTOR_CACHE"):
            return None
        return cls(state / "pages", given.number("EXTRACTOR_CACHE_SECONDS"), repr([given.text(n) for n in _WHO_ASKS]))

    def key(self, request: Request) -> str:
        order: Order | None = request.meta.get("order")
        asked = (
            self._identity,
            request.meta["way"],
            order and order.wait_for,
            request.method,
            request.url,
            request.body,
        )
        return hashlib.sha256(repr(asked).encode()).hexdigest()

    def is_fresh(self, entry: Entry) -> bool:
        return time.time() - entry.stored_at < self._seconds

    def load(self, key: str) -> Entry | None:
        """A damaged or newer file counts as missing: the page can be fetched again."""
        try:
            data = orjson.loads(zlib.decompress(self._path(key).read_bytes()))
            return Entry(**data["entry"]) if data["version"] == VERSION else None
        except (OSError, ValueError, zlib.error):
            return None

    def store(self, entries: list[Entry], *, whole: bool) -> None:
        for entry in entries:
            if entry.way == "browser" and not entry.views:
                continue
            entry.whole = whole
            path = self._path(entry.key)
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(zlib.compress(orjson.dumps({"version": VERSION, "entry": entry}), 3))
            except OSError as error:
                logger.warning("The cache cannot store %s: %s", path, error.strerror)

    def remove(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def prune(self) -> None:
        oldest = time.time() - max(self._seconds, 24 * 3600) * _KEPT_EXPIRIES
        for path in self._folder.glob("*/*"):
            with suppress(OSError):  # another crawl was first
                if path.stat().st_mtime < oldest:
                    path.unlink()

    def _path(self, key: str) -> Path:
        return self._folder / key[:2] / key


class Recording:
    """A live page that notes each view in its cache entry."""

    def __init__(self, steps: Steps, entry: Entry) -> None:
        self._steps, self._entry, self._size = steps, entry, 0
        self.view = self._note("load", steps.view)

    async def click(self, node: Node) -> View:
        return self._note("click", await self._steps.click(node))

    async def scroll(self, last: Node) -> View:
        return self._note("scroll", await self._steps.scroll(last))

    async def linger(self) -> View:
        return self._note("linger", await self._steps.linger())

    def close(self, *, broken: bool = False) -> None:
        self._steps.close(broken=broken)

    def _note(self, action: str, view: View) -> View:
        self.view = view
        html = view.document.html if view.changed or action == "load" else None
        self._size += len(html or "")
        exchanges = [asdict(exchange) for exchange in view.exchanges]
        self._entry.views.append({"action": action, "url": view.document.url, "html": html, "exchanges": exchanges})
        if self._size > _MAX_RECORDING:
            self._entry.views.clear()
        return view


class Playback:
    """A stored page that takes the same steps again."""

    def __init__(self, cache: PageCache, entry: Entry, order: Order) -> None:
        self._cache, self._entry, self._order = cache, entry, order
        self._left = entry.views[::-1]
        self.view = self._show(self._left.pop())

    async def click(self, node: Node) -> View:
        self._skip_idle_steps(before="click")
        return self._step("click")

    async def scroll(self, last: Node) -> View:
        return self._step("scroll")

    async def linger(self) -> View:
        self._skip_idle_steps(before="linger")
        return self._step("linger")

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
            self._cache.remove(self._entry.key)
            raise Stale
        return self.view

    def _show(self, stored: dict[str, Any]) -> View:
        exchanges = [Exchange(**exchange) for exchange in stored["exchanges"]]
        if stored["html"] is None:
            return View(self.view.document, exchanges, changed=False)
        return View(self._order.parse(stored["html"], stored["url"]), exchanges)

"""One task while this worker holds it: how it is being fetched, and what has come of it so far."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, Literal

from scrapy.http import Request, Response

from extractor.browser.errors import Interrupted
from extractor.browser.views import Steps
from extractor.crawl.record import now
from extractor.state.tallies import Verdict
from extractor.state.tasks import Task

if TYPE_CHECKING:
    from extractor.crawl.cache import Entry
    from extractor.crawl.routes import NumberedSource

Outcome = Literal["extracted", "empty", "blocked", "failed", "disallowed", "skipped"]


class PageOver(Exception):
    """The page ends here. `verdict` is what that would make of a seed; None if nothing is missing."""

    def __init__(self, outcome: Outcome, reason: str, verdict: Verdict | None) -> None:
        super().__init__(reason)
        self.outcome, self.reason, self.verdict = outcome, reason, verdict


class TryAgain(Exception):
    """A failure that may pass. It counts as one of the page's attempts."""


class ComeBack(Exception):
    """The task has changed, and goes through the scheduler again."""


class Item(dict[str, Any]):
    """An item on its way through the pipelines."""

    __slots__ = ("key", "visit")
    key: int
    visit: Visit


class Visit:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.site = task.site
        self.seed = task.seed
        self.began = self.active_at = time.monotonic()
        self.fetched_by = self.fetched_at = self.read_by = self.rendered_because = ""
        self.status: int | None = None
        self.source: NumberedSource | None = None
        self.steps: Steps | None = None
        self.total: int | None = None
        self.found = self.rejected = 0
        self.notes: list[str] = []
        self.shortfall = ""
        """Why the page's list is not complete."""
        self.to_cache: list[Entry] = []
        self._in_pipelines = 0
        self._drained: asyncio.Future[None] | None = None
        self._waits: set[asyncio.Timeout] = set()
        self.interrupted = False

    def answered(self, response: Response) -> None:
        """Take this as the response that the page is read from."""
        way = "browser" if self.steps else "api" if response.meta["way"] == "api" else "http"
        self.fetched_by = "cache" if "cached" in response.flags else way
        self.fetched_at = response.meta.get("fetched_at") or now()
        self.status = response.status
        self.touch()

    def touch(self) -> None:
        """Tell the watchdog that the visit is not stuck."""
        self.active_at = time.monotonic()

    def close_page(self, *, broken: bool = False) -> None:
        if self.steps:
            self.steps.close(broken=broken)
            self.steps = None

    def expect(self, items: int) -> None:
        self._in_pipelines += items

    def item_done(self) -> None:
        self._in_pipelines -= 1
        if not self._in_pipelines and self._drained and not self._drained.done():
            self._drained.set_result(None)

    async def drained(self) -> None:
        """Wait until each item has been exported or dropped."""
        if self._in_pipelines:
            self._drained = asyncio.get_running_loop().create_future()
            await self._drained

    @asynccontextmanager
    async def interruptible(self) -> AsyncIterator[None]:
        """Inside, `interrupt` ends any wait with Interrupted."""
        if self.interrupted:
            raise Interrupted
        wait = asyncio.timeout(None)
        try:
            async with wait:
                self._waits.add(wait)
                yield
        except TimeoutError:
            if wait.expired():
                raise Interrupted from None
            raise
        finally:
            self._waits.discard(wait)

    def interrupt(self) -> None:
        if not self.interrupted:
            self.interrupted = True
            for wait in self._waits:
                wait.reschedule(0)


def visit_of(message: Request | Response | Any) -> Visit | None:
    """The visit that a request belongs to. Takes a response or a failure too."""
    request = message if isinstance(message, Request) else getattr(message, "request", None)
    visit: Visit | None = request.meta.get("visit") if request else None
    return visit

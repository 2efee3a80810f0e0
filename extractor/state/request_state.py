"""A request while this worker holds its lease: how it is being fetched, and what has come of it so far."""

from __future__ import annotations

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from contextvars import ContextVar
from typing import Any, Literal

from pydantic import BaseModel
from scrapy.http import Request, Response

from extractor.browser.errors import Interrupted
from extractor.browser.views import Steps
from extractor.state.earlier_items import EarlierPage
from extractor.state.pages import Entry
from extractor.state.record import timestamp
from extractor.state.requests import STATE
from extractor.state.tallies import Verdict
from extractor.state.tasks import Task

Outcome = Literal["extracted", "empty", "blocked", "failed", "disallowed", "skipped"]

# Keys of `meta` on a request in flight.
WAY = "extractor_way"
"""One of "http", "browser", "api" and "robots"."""
RENDER = "extractor_render"
"""RenderOptions, where the way is "browser"."""
SAME_PAGE = "extractor_same_page"
"""Set on a request that goes on with the page whose response yielded it."""

DROPPED = "the request was dropped before it was fetched, as by DEPTH_LIMIT, allowed_domains or a middleware"
READ_BY_CALLBACK = "the spider's callback read it"


class PageOver(Exception):
    """The page ends here. `verdict` is what that would make of a seed; None if nothing is missing."""

    def __init__(self, outcome: Outcome, reason: str, verdict: Verdict | None) -> None:
        super().__init__(reason)
        self.outcome, self.reason, self.verdict = outcome, reason, verdict


class TryAgain(Exception):
    """A failure that may pass. It counts as one of the page's attempts."""


class Again(Exception):
    """The page goes on with another request: this one, or else its first once more."""

    def __init__(self, request: Request | None = None, *, release_for: float | None = 0) -> None:
        """The lease is given back for so many seconds in between, or kept if that is None."""
        self.request, self.release_for = request, release_for


class RequestState:
    def __init__(self, task: Task, origin: Request, schema: type[BaseModel] | None = None) -> None:
        self.task, self.site, self.seed = task, task.site, task.seed
        self.origin = origin
        """The request as it was first yielded."""
        self.schema = schema
        """None for a request that is not extracted."""
        self.began = self.active_at = time.monotonic()
        self.on_end = ExitStack()

        # The lease
        self.request: Request | None = None
        """The one that the engine is working on."""
        self.errback: Any = None
        """Ours, which is called in place of its own."""
        self.answered = False
        """It has left the downloader."""
        self.successor: Request | None = None
        self.release_for: float | None = None
        self.offered: dict[int, Request] = {}
        """Pages that were yielded, and have not reached the scheduler."""
        self.yielded: Counter[int] = Counter()
        """How often the response has yielded each request or item that may repeat."""
        self.interrupted = False
        self._waits: set[asyncio.Timeout] = set()

        # The page
        self.fetched_by = self.fetched_at = self.read_by = self.rendered_because = self.response_url = ""
        self.status: int | None = None
        self.steps: Steps | None = None
        self.page: Any = None
        """Its PageReader, kept from the plain response to the rendered one."""
        self.unread = False
        """It has reached the spider, and the extraction middleware is not through with it."""
        self.fallback: Response | None = None
        """Stands in if the page cannot be rendered."""
        self.error: BaseException | None = None
        self.to_cache: list[Entry] = []
        self.total: int | None = None
        self.found = self.rejected = 0
        self.notes: list[str] = []
        self.shortfall = task.shortfall
        """Why the page's list is not complete."""
        self.evidence = ""
        """What shows that its list ends here."""
        self.doubt = ""
        """Why its list may not be whole, where fetching this page again would not tell."""
        self.is_cut = False
        self.leads_on = False
        """It has named a further page."""
        self.earlier: EarlierPage | None = None
        """What an earlier run read, where the page has not changed since."""
        self.own_outputs = 0
        """Items and requests that the spider's callback gave."""
        self.aliases: dict[int, list[int]] = {}
        """For an item's key, the further keys by which it is known."""
        self.ending: PageOver | None = None

    def send(self) -> Request:
        """The request to hand to the engine next."""
        request = self.successor or self.origin.copy()
        request.meta[STATE] = self
        if self.task.attempts:
            # The HTTP cache would give the answer that failed.
            request.meta.update(retry_times=self.task.attempts, dont_cache=True)
        self.request, self.successor, self.release_for = request, None, None
        self.answered, self.ending, self.error, self.unread = False, None, None, False
        self.yielded.clear()
        return request

    def without_own_marks(self, request: Request) -> Request:
        """A new request that was made from this page's, without what was added to that in flight."""
        added = (STATE, "own_headers", "download_slot", "retry_times", "cache_key", "cache_entry", "cache_timestamp")
        meta = {k: v for k, v in request.meta.items() if k not in added and not str(k).startswith("extractor_")}
        errback = self.origin.errback if request.errback == self.errback else request.errback
        fresh = request.replace(meta=meta, errback=errback)
        for name in request.meta.get("own_headers", ()):
            fresh.headers.pop(name, None)
        return fresh

    def received(self, response: Response, way: str, stored_at: float | None) -> None:
        """Take this as the response that the page is read from."""
        self.fetched_by = "unchanged" if self.earlier else "cache" if "cached" in response.flags else way
        self.fetched_at = timestamp(stored_at or time.time())
        self.status, self.response_url = response.status, response.url
        self.touch()

    def conclusion(self) -> PageOver:
        """How the page has ended, once all of its items have passed the pipelines."""
        if self.ending:
            return self.ending
        if not self.answered:
            return PageOver("skipped", DROPPED, "partial")
        if self.unread:
            return failed("a spider middleware did not pass on all of the page's output")
        notes, has_items = list(dict.fromkeys(self.notes))[-3:], bool(self.found or self.task.items)
        if self.doubt:
            notes.append(self.doubt)
        if self.rejected:
            notes.append(f"the schema rejected {self.rejected} of its items")
        if self.shortfall:
            return PageOver("extracted", self.shortfall, "partial") if has_items else failed(self.shortfall)
        if self.rejected and self.rejected >= self.found and not self.task.items:
            return failed(notes[-1])
        if has_items:
            return PageOver(
                "extracted", "; ".join(notes or ["its items were seen before"] * (not self.task.items)), None
            )
        if not self.schema:
            return PageOver("extracted", READ_BY_CALLBACK, None)
        return PageOver("empty", "; ".join(notes) or "no items were found on the page", None)

    def touch(self) -> None:
        """Tell the watchdog that the page is not stuck."""
        self.active_at = time.monotonic()

    def close_page(self, *, broken: bool = False) -> None:
        if self.steps:
            self.steps.close(broken=broken)
            self.steps = None

    def close(self) -> None:
        self.close_page()
        self.on_end.close()
        self.request = self.successor = self.page = self.fallback = self.error = None
        self.to_cache = []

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


current_state: ContextVar[RequestState | None] = ContextVar("current_state", default=None)
"""The page whose output is being processed. Scrapy tells neither the scheduler nor a pipeline which that is."""


def failed(reason: str) -> PageOver:
    return PageOver("failed", reason, "failed")


def state_of(message: Request | Response | Any) -> RequestState | None:
    """That of a request in flight. Takes a response or a failure too."""
    request = message if isinstance(message, Request) else getattr(message, "request", None)
    state = request.meta.get(STATE) if request else None
    return state if isinstance(state, RequestState) else None

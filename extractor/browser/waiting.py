"""How long a page that has just been opened is waited for, and what that teaches about its template."""

from __future__ import annotations

import time
from typing import Any

from extractor.browser.views import WaitHistory

# Seconds. With whole items on the page, how long its other business is waited for:
SETTLE_SECONDS = 5.0
# With nothing going on, how long a page gets to show items, or to replace its placeholders:
GRACE, PLACEHOLDER_GRACE = 1.0, 8.0
PROMPT_PAGES = 2
_SHARE_OF_DEADLINE = 0.6
_MAX_ENDLESS = 20


class WaitPolicy:
    """The wait for one page, in rounds. A page is "whole" while it shows items that lack nothing."""

    def __init__(self, history: WaitHistory, page_seconds: float) -> None:
        self._history = history
        self._began = self._now = time.monotonic()
        self._give_up_at = self._began + page_seconds * _SHARE_OF_DEADLINE
        self._whole_since: float | None = None
        self._waited = False
        self.ignored = sorted(history.endless_requests)

    @property
    def _whole(self) -> bool:
        return self._whole_since is not None

    @property
    def _skips_timers(self) -> bool:
        """On this template, waiting for timers has never changed an item."""
        return self._whole and self._history.prompt >= PROMPT_PAGES and not self._history.late

    @property
    def _seconds_left(self) -> float:
        end = self._give_up_at if self._whole_since is None else self._whole_since + SETTLE_SECONDS
        return end - self._now

    def begin_round(self, *, whole: bool) -> None:
        self._now = time.monotonic()
        self._whole_since = (self._whole_since or self._now) if whole else None

    def is_over(self, *, idle: bool, changed: bool) -> bool:
        has_rested = self._skips_timers or (self._waited and (self._whole or not changed))
        return (idle and has_rested) or self._seconds_left <= 0

    def wait_again(self, *, placeholders: bool) -> dict[str, Any]:
        """The options for the page's `settle`."""
        self._waited = True
        grace = 0 if self._whole else PLACEHOLDER_GRACE if placeholders else GRACE
        times = {"limit": self._seconds_left * 1000, "grace": grace * 1000}
        return times | {"eager": True, "withTimers": not self._skips_timers, "ignore": self.ignored}

    def weigh_change(self, *, of_items: bool) -> bool:
        """Whether a change is a reason to wait on. After a while one that touches no item, as an advert's, is not."""
        self._history.late |= self._whole and of_items
        return of_items or self._now - self._began < SETTLE_SECONDS

    def learn(self, state: dict[str, Any]) -> None:
        """`state` is the page's last report."""
        if not (self._whole and self._waited):
            return
        self._history.prompt += 1
        if not state["idle"]:
            self._history.endless_requests.update(state["pending"][:_MAX_ENDLESS] + ["load"] * state["loading"])

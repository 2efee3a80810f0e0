"""How fast each site is asked: its token bucket, its Crawl-delay, its pauses, and when to leave it alone."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Self

from scrapy.crawler import Crawler
from scrapy.utils.datatypes import LocalCache

from extractor.checked import Checked
from extractor.components import shared
from extractor.dom.urls import site_of
from extractor.overrides import Overrides
from extractor.state.frontier import Frontier
from extractor.state.job import Job
from extractor.state.tallies import Verdict

logger = logging.getLogger(__name__)

# For a 429 that gives no usable Retry-After.
DEFAULT_PAUSE = 5.0
# After so many pages in a row without any answer, a site is rested between pages; then it is given up.
RESTED_FROM, MAX_UNANSWERED = 3, 10


@dataclass(slots=True)
class _Site:
    crawl_delay: float = 0
    answering: bool = False
    blocks: int = 0
    unanswered: int = 0
    why_unanswered: str = ""


def retry_after(value: str | None) -> float | None:
    """The seconds that a Retry-After header asks for."""
    text = (value or "").strip()
    if text.isascii() and text.replace(".", "", 1).isdigit():
        return float(text)
    try:
        when = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    # A date is rounded down to the second.
    return max(when.replace(tzinfo=when.tzinfo or UTC).timestamp() - time.time(), 0) + 1


class Pace:
    """Buckets and pauses live in the frontier, so workers share them."""

    def __init__(
        self,
        frontier: Frontier,
        overrides: Overrides,
        *,
        rate: float,
        burst: int,
        max_pause: float,
        max_blocks: int,
        retry_seconds: float = 1,
    ) -> None:
        self._retry_seconds = retry_seconds
        self._frontier, self._overrides = frontier, overrides
        self._rate, self._burst, self._max_blocks = rate, burst, max_blocks
        self.max_pause = max_pause
        self._sites: LocalCache[str, _Site] = LocalCache(50_000)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        given = Checked(crawler.settings)
        return cls(
            shared(crawler, Job).frontier,
            shared(crawler, Overrides),
            rate=given.number("EXTRACTOR_RATE"),
            burst=given.whole("EXTRACTOR_BURST", 1),
            max_pause=given.number("EXTRACTOR_MAX_PAUSE"),
            max_blocks=given.whole("EXTRACTOR_MAX_BLOCKS"),
            retry_seconds=given.number("EXTRACTOR_RETRY_SECONDS"),
        )

    def _site(self, site: str) -> _Site:
        if site not in self._sites:
            self._sites[site] = _Site()
        return self._sites[site]

    def interval(self, url: str) -> float:
        """The seconds from one request to the next, in the long run."""
        pinned = self._overrides.for_url(url).rate
        rate = self._rate if pinned is None else pinned
        return max(1 / rate if rate else 0, self._site(site_of(url)).crawl_delay)

    async def wait_turn(self, url: str, while_waiting: Callable[[], None], *, take: bool = True) -> None:
        """Return when one more request may go to this URL's site. Without `take`, only wait for a pause to end."""
        site = site_of(url)
        interval = self.interval(url) if take else 0
        while wait := self._frontier.take_turn(site, interval, 1 if self._site(site).crawl_delay else self._burst):
            while_waiting()
            await asyncio.sleep(min(wait, 1))

    def set_crawl_delay(self, site: str, seconds: float) -> None:
        self._site(site).crawl_delay = seconds
        self.request_ended(site, answered=True)

    def request_ended(self, site: str, *, answered: bool) -> None:
        state = self._site(site)
        state.answering = answered
        if answered:
            state.unanswered = 0
        if state.crawl_delay:
            # Counted from the answer, it holds however long the request took to leave.
            self._frontier.pause(site, state.crawl_delay)

    def one_at_a_time(self, site: str) -> bool:
        """Until a site has answered, it may be dead, and must not take up many of the downloader's places."""
        state = self._site(site)
        return bool(state.crawl_delay) or not state.answering or state.blocks > 0

    def pause(self, site: str, asked: float | None) -> None:
        seconds = min(DEFAULT_PAUSE if asked is None else asked, self.max_pause)
        logger.info("%s asks for fewer requests: pausing it for %.0f s", site, seconds)
        self._frontier.pause(site, seconds)

    def page_ended(self, site: str, *, blocked: bool) -> None:
        state = self._site(site)
        state.blocks = state.blocks + 1 if blocked else 0

    def page_unanswered(self, site: str, why: str = "") -> None:
        """The rests let a short outage pass before it has used up the attempts of every waiting page."""
        state = self._site(site)
        state.unanswered, state.why_unanswered = state.unanswered + 1, why
        if RESTED_FROM <= state.unanswered < MAX_UNANSWERED:
            self._frontier.pause(site, min(state.unanswered * self._retry_seconds, self.max_pause))

    def reason_to_leave(self, site: str) -> tuple[Verdict, str] | None:
        state = self._site(site)
        if self._max_blocks and state.blocks >= self._max_blocks:
            return "blocked", f"the site is left alone after blocking {self._max_blocks} pages in a row"
        if state.unanswered >= MAX_UNANSWERED:
            given_up = f"the site is given up after {MAX_UNANSWERED} pages in a row without an answer"
            return "failed", f"{given_up}; {state.why_unanswered}" if state.why_unanswered else given_up
        return None

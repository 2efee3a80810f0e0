"""Hold a site's first pages until there are enough of them to compare.

A held page is an unfinished call of `ExtractorChain.read`. Its request is not acknowledged meanwhile, so a crawl that
is killed fetches it again.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from extractor.chain.page import Page
from extractor.slots.finder import PAGES

ExpectsMore = Callable[[str], bool]
"""Whether more pages of a site are queued or being fetched."""

MAX_IDLE_SECONDS = 15.0
"""The pages that are expected may be waiting for the held ones."""
_POLL_SECONDS = 0.05
_MIN_PAGES = 4
_MAX_ELEMENTS = 12_000


@dataclass(eq=False)
class Batch:
    pages: list[Page] = field(default_factory=list)
    grew_at: float = 0.0
    elements: int = 0

    @property
    def is_full(self) -> bool:
        """Large pages take long to compare, so fewer must do."""
        return len(self.pages) >= (PAGES if self.elements < _MAX_ELEMENTS else _MIN_PAGES)


@dataclass
class Batcher:
    expects_more: ExpectsMore | None = None
    _open: dict[str, Batch] = field(default_factory=dict)

    async def join(self, page: Page) -> list[Page]:
        """The pages of its site that arrived with this one, once no more are worth waiting for."""
        site = page.site.name
        batch = self._open.setdefault(site, Batch())
        batch.pages.append(page)
        batch.grew_at, batch.elements = time.monotonic(), batch.elements + page.document.html.count("</")
        try:
            while self._open.get(site) is batch and not batch.is_full:
                await asyncio.sleep(_POLL_SECONDS if self.expects_more else 0)
                if time.monotonic() - batch.grew_at > MAX_IDLE_SECONDS or not (
                    self.expects_more and self.expects_more(site)
                ):
                    break
        finally:
            if self._open.get(site) is batch:
                del self._open[site]
        return batch.pages

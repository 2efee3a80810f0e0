"""Hold a site's first pages until there are enough of them to compare.

A held page is an unfinished call of `ExtractorChain.read`. Its request is not acknowledged meanwhile, so a crawl that
is killed fetches it again.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field

from extractor.chain.page import Page
from extractor.slots.finder import PAGES

Hold = Callable[[], AbstractContextManager[Callable[[], float]]]
"""Tells the crawl that the page being read is held. It gives a function for the seconds worth waiting for another."""

_POLL_SECONDS = 0.05
_MIN_PAGES = 4
_MAX_ELEMENTS = 8_000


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
    hold: Hold | None = None
    _open: dict[str, Batch] = field(default_factory=dict)

    async def join(self, page: Page) -> list[Page]:
        """The pages of its site that arrived with this one, once no more are worth waiting for."""
        site = page.site.name
        batch = self._open.setdefault(site, Batch())
        batch.pages.append(page)
        batch.grew_at, batch.elements = time.monotonic(), batch.elements + page.document.html.count("</")
        if batch.is_full:
            del self._open[site]
        try:
            with self.hold() if self.hold else nullcontext(lambda: 0.0) as worth_waiting:
                await asyncio.sleep(0)
                while self._open.get(site) is batch:
                    if time.monotonic() - batch.grew_at >= worth_waiting():
                        break
                    await asyncio.sleep(_POLL_SECONDS)
        finally:
            if self._open.get(site) is batch:
                del self._open[site]
        return batch.pages

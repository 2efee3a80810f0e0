"""What this crawl has found out about fetching each template: which way is enough, and where its data comes from.

Routes last for one run. The next run checks them against a rendered page again, which is cheap and catches a site
whose API has changed its meaning.
"""

from __future__ import annotations

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from scrapy.utils.datatypes import LocalCache

from extractor.api.calls import Call, JsonPath, Slot
from extractor.api.decoder import Decoder
from extractor.api.numbering import Numbering, Pattern, patterns
from extractor.browser.views import WaitHistory
from extractor.dom.urls import site_of, template_of
from extractor.extraction.site_scripts import SiteScripts
from extractor.extractors.result import Record

_MAX_ROUTES = 2_000


@dataclass(frozen=True, slots=True, kw_only=True)
class NumberedSource:
    """The data behind a list whose pages have addresses: a request for each, or state embedded in the page."""

    decoder: Decoder
    size: int
    flags: list[JsonPath]
    numbering: Numbering | None
    """None where the plain page holds the link to the next."""
    call: Call | None = None
    counter: tuple[Slot, int] | None = None
    state: str | None = None

    def number_of(self, url: str) -> int:
        assert self.numbering
        return dict(patterns(url)).get(self.numbering.pattern, self.numbering.number)

    def call_for(self, url: str) -> Call:
        assert self.call and self.counter and self.numbering
        slot, step = self.counter
        pages = (self.number_of(url) - self.numbering.number) // self.numbering.step
        return self.call.with_value(slot, int(self.call.slots()[slot]) + pages * step)


@dataclass(slots=True)
class Route:
    needs_browser: str = ""
    """Why a plain response is not enough."""
    cleared: Counter[str] = field(default_factory=Counter)
    """For each hint of an incomplete page, how far rendering has shown it to mean nothing."""
    gates: int = 0
    """Times that the browser had to fetch a cookie."""
    gate_opened_at: float = 0
    goes_on: bool = False
    """A list of this template has gone on in the browser."""
    has_controls: bool = False
    """A button was pressed on a page of this template."""
    idle_scrolls: int = 0
    """Scrolls to the end that brought nothing, or -1 once one has brought something."""
    failures_to_learn: int = 0
    state: NumberedSource | None = None
    examples: list[tuple[Any, list[Record]]] = field(default_factory=list)
    history: WaitHistory = field(default_factory=WaitHistory)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Held by the page that is finding out what the template needs."""


class Routes:
    def __init__(self) -> None:
        self._routes: LocalCache[tuple[str, str], Route] = LocalCache(_MAX_ROUTES)
        self._numbered: LocalCache[Pattern, NumberedSource] = LocalCache(_MAX_ROUTES)
        self._scripts: LocalCache[str, SiteScripts] = LocalCache(_MAX_ROUTES)

    def scripts_of(self, url: str) -> SiteScripts:
        if (site := site_of(url)) not in self._scripts:
            self._scripts[site] = SiteScripts()
        return self._scripts[site]

    def of(self, url: str) -> Route:
        key = (site_of(url), template_of(url))
        if key not in self._routes:
            self._routes[key] = Route()
        return self._routes[key]

    def source(self, url: str) -> NumberedSource | None:
        for pattern, number in patterns(url) if self._numbered else ():
            if (source := self._numbered.get(pattern)) and source.numbering:
                return None if (number - source.numbering.number) % source.numbering.step else source
        return self.of(url).state

    def remember(self, url: str, source: NumberedSource) -> None:
        if source.numbering:
            self._numbered[source.numbering.pattern] = source
        else:
            self.of(url).state = source

    def forget(self, url: str, source: NumberedSource) -> None:
        route = self.of(url)
        if source.numbering and self._numbered.get(source.numbering.pattern) is source:
            del self._numbered[source.numbering.pattern]
        elif route.state is source:
            route.state = None

"""What is known of fetching each template: which way is enough, and where its data comes from."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from scrapy.utils.datatypes import LocalCache

from extractor.api.calls import Call, Exchange, JsonPath, Slot
from extractor.api.decoder import Decoder
from extractor.api.item_calls import CallPattern, parts_of
from extractor.api.numbering import Numbering, Pattern, patterns
from extractor.api.steps import Stepper
from extractor.browser.views import WaitHistory
from extractor.dom.urls import site_of, template_of
from extractor.extraction.site_scripts import SiteScripts
from extractor.extractors.result import Record
from extractor.rules.json.items import ItemRules
from extractor.state.tasks import Task

_MAX_ROUTES = 2_000
MAX_LISTS = 500
"""Of one template, that are kept for the next run."""


@dataclass(frozen=True, slots=True, kw_only=True)
class NumberedSource:
    """The data behind a list whose pages have URLs: a request for each, or state embedded in the page."""

    decoder: Decoder
    size: int
    flags: list[JsonPath]
    numbering: Numbering | None
    """None where the plain page holds the link to the next."""
    call: Call | None = None
    counter: tuple[Slot, int] | None = None
    state: str | None = None

    def serves(self, url: str) -> bool:
        """For a page of its template. State with no numbering serves them all."""
        if self.numbering is None:
            return self.state is not None
        number = dict(patterns(url)).get(self.numbering.pattern)
        return number is not None and (number - self.numbering.number) % self.numbering.step == 0

    def number_of(self, url: str) -> int:
        assert self.numbering
        return dict(patterns(url)).get(self.numbering.pattern, self.numbering.number)

    def call_for(self, url: str) -> Call:
        assert self.call and self.counter and self.numbering
        slot, step = self.counter
        pages = (self.number_of(url) - self.numbering.number) // self.numbering.step
        return self.call.with_value(slot, int(self.call.slots()[slot]) + pages * step)


@dataclass(frozen=True, slots=True)
class KnownList:
    """How a later run gets a list from its first page on. It has URLs for its pages, batches, or one answer in all."""

    source: NumberedSource
    stepper: Stepper | None = None
    served: int = 0
    """The records in the plain page, which come before the first batch."""
    envelope: dict[str, Any] | None = None
    """For a list in one answer: what that says beside the records."""
    draws_links: bool = False
    """A script adds links that a crawl of the whole site needs."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ItemSource:
    """The data behind the pages of single items."""

    calls: tuple[CallPattern, ...]
    rules: ItemRules
    uses_page: bool = False
    uses_state: bool = False
    """The plain page is needed too, and the state that it embeds."""
    is_portable: bool = True
    """It works without the browser's cookies."""

    @property
    def call(self) -> Call | None:
        """The first, if it is made in the page's place."""
        return None if self.uses_page else self.calls[0].call

    def fits(self, url: str) -> bool:
        return self.uses_page or self.calls[0].call_for({"url": parts_of(url)}) is not None

    def call_for(self, url: str) -> Call:
        call = self.calls[0].call_for({"url": parts_of(url)})
        assert call
        return call


Source = NumberedSource | ItemSource


@dataclass(slots=True)
class ItemExample:
    """A rendered page: the calls that it made, the values that it showed, and its plain HTML once that is needed."""

    url: str
    exchanges: list[Exchange]
    values: dict[str, Any]
    html: str | None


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
    item: ItemSource | None = None
    item_examples: list[ItemExample] = field(default_factory=list)
    unexplained_items: int = 0
    """Examples in a row that no source gave."""
    items_replayed: int = 0
    lists: dict[str, KnownList] = field(default_factory=dict)
    """By the URL of the first page."""
    is_recalled: bool = False
    fingerprint: str = ""
    """Of its scripts. A route without one is not kept."""
    checked_at: float = 0
    """For a stored route: when it was learned from a browser."""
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

    def items(self) -> Iterable[tuple[tuple[str, str], Route]]:
        """Each route, with its site and its template."""
        return list(self._routes.items())

    def source(self, task: Task) -> Source | None:
        url = task.url
        for pattern, number in patterns(url) if self._numbered else ():
            if (source := self._numbered.get(pattern)) and source.numbering:
                return None if (number - source.numbering.number) % source.numbering.step else source
        route = self.of(url)
        # Only the page itself has the breadcrumbs that show whether it is under the seed.
        is_item = route.item and task.role != "next" and not (task.discovery or {}).get("check")
        return route.item if is_item and route.item and route.item.fits(url) else route.state

    def remember(self, url: str, source: NumberedSource) -> None:
        if source.numbering:
            self._numbered[source.numbering.pattern] = source
        else:
            self.of(url).state = source

    def forget(self, url: str, source: Source) -> None:
        route = self.of(url)
        route.lists = {first: known for first, known in route.lists.items() if known.source is not source}
        if isinstance(source, ItemSource):
            route.item = None if route.item is source else route.item
        elif source.numbering and self._numbered.get(source.numbering.pattern) is source:
            del self._numbered[source.numbering.pattern]
        elif route.state is source:
            route.state = None

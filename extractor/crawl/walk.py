"""Walking down a list in an open page: scroll, click, and collect at every step."""

from __future__ import annotations

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from extractor.browser.views import Steps, View
from extractor.crawl import triage
from extractor.crawl.harvest import Harvest
from extractor.crawl.refusals import Refusals
from extractor.crawl.replaying import Replayer
from extractor.crawl.sheet import Sheet
from extractor.crawl.signs import lacks_price
from extractor.crawl.visit import ComeBack, Item, TryAgain, Visit
from extractor.net.pace import retry_after
from extractor.reading.document import Document, Node
from extractor.reading.result import Record
from extractor.reading.urls import canonical
from extractor.schemas import Product

if TYPE_CHECKING:
    from extractor.crawl.session import Crawl

MAX_IDLE_SCROLLS, MAX_IDLE_CLICKS, MAX_REFUSALS = 40, 2, 3
_PROVEN = 2


@dataclass(slots=True)
class _Idle:
    """What has been tried since the last new item."""

    scrolls: int = 0
    at_end: bool = False
    clicks: int = 0
    refusals: int = 0


class Walk:
    """Progress means new items: not height, and not a changed page."""

    def __init__(
        self, crawl: Crawl, visit: Visit, harvest: Harvest, sheet: Sheet, read: Callable[[Document], Awaitable[Sheet]]
    ) -> None:
        assert visit.steps
        self._crawl, self._visit, self._harvest, self._read = crawl, visit, harvest, read
        self._page: Steps = visit.steps
        self._route = crawl.routes.of(visit.task.url)
        self._refusals = Refusals(visit.steps.view)
        self._held: dict[int, Record] = {}
        self._idle = _Idle()
        self._clicked = False
        self.sheet = sheet
        self.step = 0

    async def run(self, replayer: Replayer | None) -> AsyncIterator[list[Item]]:
        """Raises ComeBack when the page's own API can take over."""
        view: View | None = self._page.view
        while view:
            records, entries = self._harvest.unseen(self.sheet)
            progress = bool(records.keys() - self._held.keys() or entries)
            if progress and not self._count_step():
                break
            ready = self._release(records)
            yield await self._harvest.take(self.sheet, ready, entries)
            self._visit.touch()
            may_leave = not self._held and (self.step or not self.sheet.next_url)
            if (
                replayer
                and may_leave
                and await replayer.watch(self.sheet, [*ready.values()], view.exchanges, self.step)
            ):
                raise ComeBack
            self._wait_out_refusal(view, progress)
            view = await self._advance(view)
        yield await self._harvest.take(self.sheet, self._held, {})

    def _count_step(self) -> bool:
        """False if a limit forbids taking the new items."""
        self._idle = _Idle()
        if not (self._harvest.seen or self._held):
            return True
        self.step += 1
        if not self._clicked:
            self._route.idle_scrolls = -1
        return self._harvest.may_step(self.step)

    def _release(self, records: dict[int, Record]) -> dict[int, Record]:
        """Keep back a product whose price may still come as it scrolls into view, for as long as it is on the page."""
        wants_price = issubclass(self._crawl.schema, Product)
        names = {record.values.get("name") for record in records.values()}
        gone = {key: record for key, record in self._held.items() if record.values.get("name") not in names}
        self._held = {key: record for key, record in records.items() if wants_price and lacks_price(record)}
        return gone | {key: record for key, record in records.items() if key not in self._held}

    def _wait_out_refusal(self, view: View, progress: bool) -> None:
        refused = self._refusals.find(view, clicked=self._clicked)
        if progress or not refused or (refused.status == 404 and self.step):  # as many lists end
            return
        times = self._idle.refusals + 1
        self._idle = _Idle(refusals=times)
        asked = retry_after(refused.retry_after)
        self._crawl.pace.pause(self._visit.site, asked if asked is not None or refused.status == 429 else times)
        if times >= MAX_REFUSALS:
            raise TryAgain(f"the request for more of the list failed with {refused.status or 'no answer'}")

    async def _advance(self, before: View) -> View | None:
        """Scroll to the end, then press the control. None when neither is left to try."""
        idle, control = self._idle, self.sheet.control
        scrolls = not idle.at_end and idle.scrolls < MAX_IDLE_SCROLLS and self._scroll_may_help()
        if not scrolls and (control is None or idle.clicks >= MAX_IDLE_CLICKS):
            if idle.refusals:
                raise TryAgain("the list did not go on after a refused request")
            return None
        self._clicked = not scrolls
        if self._clicked or before.exchanges or idle.refusals:
            await self._crawl.pace.wait_turn(self._visit.task.url, self._visit.touch)
        if scrolls or control is None:
            view = await self._page.scroll(self._last_node())
            idle.scrolls, idle.at_end = idle.scrolls + 1, not view.changed
            if idle.at_end and self._route.idle_scrolls >= 0:
                self._route.idle_scrolls += 1
        else:
            view = await self._page.click(control)
            idle.clicks += 1
        if view.changed:
            triage.check_walls(self._crawl, self._visit, view.document)
            self.sheet = await self._read(view.document)
        return view

    def _scroll_may_help(self) -> bool:
        """Not where scrolling has twice brought nothing on this template, and the list has another way on."""
        sheet = self.sheet
        is_paged = sheet.next_url or sheet.has_pager or self._visit.task.role == "next"
        return not ((is_paged or sheet.control is not None) and self._route.idle_scrolls >= _PROVEN)

    def _last_node(self) -> Node:
        reading, document = self.sheet.reading, self.sheet.document
        if nodes := next((record.nodes for record in reversed(reading.records) if record.nodes), None):
            return nodes[-1]
        wanted = {canonical(url) for url in reading.entries[-1:]}
        links = [a for a in document.root.iter("a") if canonical(document.resolve(a.get("href")) or "") in wanted]
        return links[-1] if links else document.root

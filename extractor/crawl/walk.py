"""Walking down a list in an open page: scroll, click, and collect at every step."""

from __future__ import annotations

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from extractor.api.promises import Promises
from extractor.browser.views import Steps, View
from extractor.crawl import triage
from extractor.crawl.harvest import Harvest
from extractor.crawl.refusals import Refusals
from extractor.crawl.replaying import Replayer
from extractor.crawl.sheet import Sheet
from extractor.crawl.signs import lacks_price
from extractor.crawl.visit import ComeBack, Item, PageOver, TryAgain, Visit
from extractor.dom.document import Document, Node
from extractor.dom.urls import canonical
from extractor.extractors.result import Record
from extractor.net.pace import retry_after
from extractor.pagination.controls import find_lone_button, find_number_after
from extractor.pagination.labels import page_number, short_text
from extractor.schemas import Product

if TYPE_CHECKING:
    from extractor.crawl.session import Crawl

MAX_IDLE_SCROLLS, MAX_IDLE_CLICKS, MAX_REFUSALS = 40, 2, 3
_PROVEN = 2
_PROMISED = "the page's data source says that the list goes on, but the page gave no more"


@dataclass(slots=True)
class _Idle:
    """What has been tried since the last new item."""

    scrolls: int = 0
    at_end: bool = False
    lingered: bool = False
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
        self._promises = Promises()
        self._pressed_number: int | None = None
        self._from_start = sheet.is_first
        self._clicked = self._prices_come_late = False
        # A page may be read before its timers have run, and one of them may bring the control.
        self._stirred = self._route.has_controls
        self.sheet = sheet
        self.step = 0

    async def run(self, replayer: Replayer | None) -> AsyncIterator[list[Item]]:
        """Raises ComeBack when the page's own API can take over."""
        view: View | None = self._page.view
        while view:
            records, entries = self._harvest.unseen(self.sheet)
            fresh = [record for key, record in records.items() if key not in self._held]
            progress = bool(fresh or entries)
            self._promises.watch(view.exchanges, fresh)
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
        # A total that the page states is checked with the seed's verdict.
        if self._is_cut_short() and not self._visit.total:
            self._visit.shortfall = self._visit.shortfall or _PROMISED
        yield await self._harvest.take(self.sheet, self._held, {})

    @property
    def _found(self) -> int:
        return len(self._harvest.seen) + len(self._held)

    def _is_cut_short(self) -> bool:
        """Whether the page, or the data behind it, says that there is more, and no link leads to it."""
        if not self._from_start or self.sheet.next_url:
            return False
        return (self._visit.total or 0) > self._found or self._promises.more_than(self._found)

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
        # What is sold out often has no price, so it waits only where other products have had to.
        self._prices_come_late |= wants_price and any(map(lacks_price, records.values()))
        unpriced = {key: record for key, record in records.items() if record.values.get("price") is None}
        self._held = unpriced if self._prices_come_late else {}
        return gone | {key: record for key, record in records.items() if key not in self._held}

    def _wait_out_refusal(self, view: View, progress: bool) -> None:
        if not progress and (wall := self._refusals.find_wall(view)):
            raise PageOver("blocked", f"the request for more of the list was refused: {wall}", "blocked")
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
        idle = self._idle
        if not idle.at_end and idle.scrolls < MAX_IDLE_SCROLLS and self._scroll_may_help():
            view = await self._scroll(before)
        elif self._should_linger():
            view = await self._linger()
        elif idle.clicks < MAX_IDLE_CLICKS and (control := self._control()) is not None:
            view = await self._click(control)
        elif idle.refusals:
            raise TryAgain("the list did not go on after a refused request")
        else:
            return None
        if view.changed:
            triage.check_walls(self._crawl, self._visit, view.document)
            self.sheet = await self._read(view.document)
        return view

    async def _scroll(self, before: View) -> View:
        idle = self._idle
        if before.exchanges or idle.refusals:
            await self._crawl.pace.wait_turn(self._visit.task.url, self._visit.touch)
        view = await self._page.scroll(self._last_node())
        idle.scrolls, idle.at_end = idle.scrolls + 1, not view.changed
        if idle.at_end and self._route.idle_scrolls >= 0:
            self._route.idle_scrolls += 1
        self._clicked = False
        self._stirred |= view.changed
        return view

    async def _click(self, control: Node) -> View:
        await self._crawl.pace.wait_turn(self._visit.task.url, self._visit.touch)
        self._idle.clicks += 1
        self._pressed_number = page_number(short_text(control))
        self._clicked = self._stirred = self._route.has_controls = True
        return await self._page.click(control)

    async def _linger(self) -> View:
        view = await self._page.linger()
        self._stirred = False
        # A dialog that had locked the scrolling may have gone.
        if view.changed and not self._idle.lingered:
            self._idle.at_end = False
        self._idle.lingered = True
        return view

    def _should_linger(self) -> bool:
        """Let the page finish before the list is called ended, a click is repeated, or unpriced items are left."""
        is_due = self._stirred or (not self._idle.lingered and self._is_cut_short())
        return is_due and bool(self.sheet.control is None or self._idle.clicks or self._held)

    def _control(self) -> Node | None:
        """The page's own control, or one that only this walk can tell from other buttons."""
        sheet = self.sheet
        if sheet.control is not None or sheet.next_url:
            return sheet.control
        if self._pressed_number:
            return find_number_after(sheet.document, self._pressed_number)
        if self._is_cut_short() and not sheet.has_pager:
            return find_lone_button(sheet.document, sheet.reading)
        return None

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

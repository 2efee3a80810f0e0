"""Walking down a list in an open page: scroll, click, and collect at every step."""

from __future__ import annotations

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass

from extractor.api.has_more import HasMoreFlags
from extractor.browser.views import Steps, View
from extractor.dom.document import Document, Node
from extractor.dom.urls import canonical
from extractor.extraction import triage
from extractor.extraction.collector import Collector, Output
from extractor.extraction.hints import lacks_price
from extractor.extraction.reader import Reader
from extractor.extraction.refusals import Refusals
from extractor.extraction.replay import Replayer
from extractor.extraction.result import PageResult
from extractor.extractors.result import Record
from extractor.net.pace import Pace, retry_after
from extractor.pagination.controls import find_lone_button, find_number_after
from extractor.pagination.labels import page_number, short_text
from extractor.schemas import Product
from extractor.state.request_state import PageOver, RequestState, TryAgain

MAX_IDLE_SCROLLS, MAX_IDLE_CLICKS, MAX_REFUSALS = 40, 2, 3
_PROVEN = 2
_HAS_MORE = "the page's data source says that the list goes on, but the page gave no more"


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
        self,
        state: RequestState,
        reader: Reader,
        collector: Collector,
        pace: Pace,
        result: PageResult,
        read: Callable[[Document], Awaitable[PageResult]],
    ) -> None:
        assert state.steps
        self._state, self._collector, self._pace, self._read = state, collector, pace, read
        self._wants_price = issubclass(reader.schema, Product)
        self._page: Steps = state.steps
        self._route = reader.routes.of(state.task.url)
        self._refusals = Refusals(state.steps.view)
        self._held: dict[int, Record] = {}
        self._idle = _Idle()
        self._has_more = HasMoreFlags()
        self._pressed_number: int | None = None
        self._from_start = result.is_first
        self._clicked = self._prices_come_late = False
        # A page may be read before its timers have run, and one of them may bring the control.
        self._stirred = self._route.has_controls
        self.result = result
        self.step = 0

    async def run(self, replayer: Replayer | None) -> AsyncIterator[Output]:
        """Raises Again when the page's own API can take over."""
        view: View | None = self._page.view
        while view:
            records, entries = self._collector.unseen(self.result)
            fresh = [record for key, record in records.items() if key not in self._held]
            progress = bool(fresh or entries)
            self._has_more.watch(view.exchanges, fresh)
            if progress and not self._count_step():
                break
            ready = self._release(records)
            yield self._collector.take(self.result, ready, entries)
            self._state.touch()
            may_leave = not self._held and (self.step or not self.result.next_url)
            if (
                replayer
                and may_leave
                and await replayer.watch(self.result, [*ready.values()], view.exchanges, self.step)
            ):
                raise replayer.next_batch()
            self._wait_out_refusal(view, progress)
            view = await self._advance(view)
        # A total that the page states is checked with the seed's verdict.
        if self._is_cut_short() and not self._state.total:
            self._state.shortfall = self._state.shortfall or _HAS_MORE
        yield self._collector.take(self.result, self._held, {})

    @property
    def _found(self) -> int:
        return len(self._collector.seen) + len(self._held)

    def _is_cut_short(self) -> bool:
        """Whether the page, or the data behind it, says that there is more, and no link leads to it."""
        if not self._from_start or self.result.next_url:
            return False
        return (self._state.total or 0) > self._found or self._has_more.more_than(self._found)

    def _count_step(self) -> bool:
        """False if a limit forbids taking the new items."""
        self._idle = _Idle()
        if not (self._collector.seen or self._held):
            return True
        self.step += 1
        if not self._clicked:
            self._route.idle_scrolls = -1
        return self._collector.may_step(self.step)

    def _release(self, records: dict[int, Record]) -> dict[int, Record]:
        """Keep back a product whose price may still come as it scrolls into view, for as long as it is on the page."""
        names = {record.values.get("name") for record in records.values()}
        gone = {key: record for key, record in self._held.items() if record.values.get("name") not in names}
        # What is sold out often has no price, so it waits only where other products have had to.
        self._prices_come_late |= self._wants_price and any(map(lacks_price, records.values()))
        unpriced = {key: record for key, record in records.items() if record.values.get("price") is None}
        self._held = unpriced if self._prices_come_late else {}
        return gone | {key: record for key, record in records.items() if key not in self._held}

    def _wait_out_refusal(self, view: View, progress: bool) -> None:
        if not progress and (block := self._refusals.find_block(view)):
            raise PageOver("blocked", f"the request for more of the list was refused: {block}", "blocked")
        refused = self._refusals.find(view, clicked=self._clicked)
        if progress or not refused or (refused.status == 404 and self.step):  # as many lists end
            return
        times = self._idle.refusals + 1
        self._idle = _Idle(refusals=times)
        asked = retry_after(refused.retry_after)
        self._pace.pause(self._state.site, asked if asked is not None or refused.status == 429 else times)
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
            triage.check_blocks(self._state.task, view.document)
            self.result = await self._read(view.document)
        return view

    async def _scroll(self, before: View) -> View:
        idle = self._idle
        if before.exchanges or idle.refusals:
            await self._pace.wait_turn(self._state.task.url, self._state.touch)
        view = await self._page.scroll(self._last_node())
        idle.scrolls, idle.at_end = idle.scrolls + 1, not view.changed
        if idle.at_end and self._route.idle_scrolls >= 0:
            self._route.idle_scrolls += 1
        self._clicked = False
        self._stirred |= view.changed
        return view

    async def _click(self, control: Node) -> View:
        await self._pace.wait_turn(self._state.task.url, self._state.touch)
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
        return is_due and bool(self.result.control is None or self._idle.clicks or self._held)

    def _control(self) -> Node | None:
        """The page's own control, or one that only this walk can tell from other buttons."""
        result = self.result
        if result.control is not None or result.next_url:
            return result.control
        if self._pressed_number:
            return find_number_after(result.document, self._pressed_number)
        if self._is_cut_short() and not result.has_pager:
            return find_lone_button(result.document, result.reading)
        return None

    def _scroll_may_help(self) -> bool:
        """Not where scrolling has twice brought nothing on this template, and the list has another way on."""
        result = self.result
        is_paged = result.next_url or result.has_pager or self._state.task.role == "next"
        return not ((is_paged or result.control is not None) and self._route.idle_scrolls >= _PROVEN)

    def _last_node(self) -> Node:
        reading, document = self.result.reading, self.result.document
        if nodes := next((record.nodes for record in reversed(reading.records) if record.nodes), None):
            return nodes[-1]
        wanted = {canonical(url) for url in reading.entries[-1:]}
        links = [a for a in document.root.iter("a") if canonical(document.resolve(a.get("href")) or "") in wanted]
        return links[-1] if links else document.root

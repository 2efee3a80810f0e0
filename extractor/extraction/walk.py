"""Walking down a list in an open page: scroll, click, and collect at every step."""

from __future__ import annotations

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass

from extractor.api.batches import Batches
from extractor.browser.views import Steps, View
from extractor.dom.document import Document, Node
from extractor.extraction import triage
from extractor.extraction.card_links import CardLinks, name_node
from extractor.extraction.collector import Collector, Output
from extractor.extraction.hints import BATCHES, lacks_price
from extractor.extraction.progress import Progress
from extractor.extraction.reader import Reader
from extractor.extraction.refusals import Refusals
from extractor.extraction.replay import Replayer
from extractor.extraction.result import PageResult
from extractor.extractors.blocks import is_unfinished
from extractor.extractors.result import Reading, Record
from extractor.net.pace import Pace, retry_after
from extractor.pagination.below import last_node
from extractor.pagination.controls import find_link, find_link_saying, find_lone_button, find_number_after, is_load_more
from extractor.pagination.tabs import TabQueue, has_unread_tabs
from extractor.schemas import Product
from extractor.state.request_state import PageOver, RequestState, TryAgain

MAX_IDLE_SCROLLS, MAX_IDLE_CLICKS, MAX_REFUSALS = 40, 2, 3
MAX_PASSES, MAX_UNSHOWN = 2_000, 10
_PROVEN = 2
_HAS_MORE = "the page's data source says that the list goes on, but the page gave no more"


@dataclass(slots=True)
class _Idle:
    """What has been tried since the last new item."""

    scrolls: int = 0
    passes: int = 0
    """Scrolls down through the list itself. A long one whose cards change on the way takes many."""
    at_end: bool = False
    lingered: bool = False
    lingered_on: bool = False
    """Again, after a click."""
    clicks: int = 0
    refusals: int = 0


class Walk:
    """Progress means new items: not height, and not a changed page. It ends with evidence, or with a doubt."""

    def __init__(
        self,
        state: RequestState,
        reader: Reader,
        collector: Collector,
        pace: Pace,
        result: PageResult,
        read: Callable[[Document], Awaitable[PageResult]],
        *,
        details: bool,
    ) -> None:
        assert state.steps
        self._state, self._collector, self._pace, self._read = state, collector, pace, read
        self._wants_price = issubclass(reader.schema, Product)
        self._page: Steps = state.steps
        self._route = reader.routes.of(state.task.url)
        self._refusals = Refusals(state.steps.view)
        self._held: dict[int, Record] = {}
        self._idle = _Idle()
        self._batches = Batches(result.document.url)
        self._progress = Progress(self._batches, state.steps.view, result)
        self._cards, self._tabs = CardLinks() if details else None, TabQueue()
        self._has_tabs = state.task.role != "next" and has_unread_tabs(result.document, result.reading)
        has_source = result.next_url and reader.routes.source(state.task.child(result.next_url, "next"))
        self._is_drawn = bool(self._route.needs_browser) and not has_source
        self._is_at_limit, self._is_covered = False, state.steps.view.covered
        self._from_start = result.is_first
        self._clicked = self._prices_come_late = False
        # A page may be read before its timers have run, and one of them may bring the control.
        self._stirred = self._route.has_controls
        self.result = result
        self.step = 0
        self.lost = ""
        """A part of the list that did not come, and that another attempt may bring."""

    async def run(self, replayer: Replayer | None) -> AsyncIterator[Output]:
        """Raises Again when the page's own API can take over."""
        state = self._state
        view: View | None = self._page.view
        first_tab, short_tabs = None, []
        if view and view.other_frames and self.result.is_list:
            yield self._collector.follow(view.other_frames, "link")
        while view:
            async for batch in self._walk(view, None if self._has_tabs else replayer):
                yield batch
            yield self._collector.take(self.result, self._held, {})
            self._held, first_tab = {}, first_tab or self.result
            if self._is_at_limit:
                return
            if self._has_tabs or not state.total or self._found < state.total:
                self.lost = self.lost or self._progress.lost()
                self._doubt(self._unreached())
            short_tabs += [self._progress] * (self._has_tabs and self._progress.has_more)
            view = await self._next_tab()
        self.result = first_tab or self.result
        if self._found < state.task.at_least:
            self.lost = self.lost or "the API has records past a batch that came empty"
        if not all(tab.counts_all_tabs(self._found) for tab in short_tabs):
            self._doubt(_HAS_MORE)
        if self._cards and self._cards.lead_nowhere:
            self._doubt("a card has no link, and a click on it led to no page of its own")
        if self._found and not (self.result.next_url or state.shortfall or self.lost):
            evidence = self._progress.evidence(self.result, is_later_page=state.task.role == "next")
            state.evidence = "every tab of the list was read to its end" if self._tabs.opened else evidence

    async def _walk(self, first: View, replayer: Replayer | None) -> AsyncIterator[Output]:
        """To the end of the list, or of the tab that is open."""
        view: View | None = first
        while view:
            has_moved = self._progress.watch(view, self.result, stepped=view is not first or bool(self._tabs.opened))
            await self._open_cards()
            records, entries = self._collector.unseen(self.result)
            is_new = bool(entries) or any(key not in self._held for key in records)
            if is_new and not self._count_step():
                self._is_at_limit = True
                return
            # Another tab, or a list that a click on a card has reset, may pass through records that are taken.
            if progress := is_new or (has_moved and bool(self._tabs.opened or (self._cards and self._cards.found))):
                self._went_on()
            ready = self._release(records)
            yield self._collector.take(self.result, ready, entries)
            self._state.touch()
            may_leave = not (self._held or self._progress.skipped()) and (self.step or not self.result.next_url)
            is_retracing = self._cards and self._cards.found and not ready
            if (
                replayer
                and not is_retracing
                and may_leave
                and await replayer.watch(self.result, [*ready.values()], view.exchanges, self.step)
            ):
                raise replayer.next_batch()
            self._press_link_instead()
            self._wait_out_refusal(view, progress)
            view = await self._advance(view)

    def _went_on(self) -> None:
        self._idle = _Idle()
        self._progress.went_on()

    def _press_link_instead(self) -> None:
        """A tab's next page belongs to the open page, as does that of a link which has worked like a button."""
        result, label = self.result, self._progress.link
        if result.next_url and (self._tabs.opened or label):
            result.control, result.next_url = find_link(result.document, result.next_url), None
            if result.control is None:
                self._doubt("the link to the list's next page could not be pressed")
        elif label and result.control is None:
            page = self._progress.page
            result.control = None if page else find_link_saying(result.document, label)

    async def _open_cards(self) -> None:
        cards = self._cards
        while cards and (waiting := cards.add_to(self.result.reading)):
            self._went_on()
            await self._pace.wait_turn(self._state.task.url, self._state.touch)
            view = await self._page.open_cards([(record.nodes[0], name_node(record)) for record in waiting])
            cards.learn(self.result.document, waiting, view.links)
            self._state.touch()
            if (await self._look_at(view)).changed:
                self._progress.start_over()
            if cards.found and not self._route.needs_browser:
                self._route.needs_browser = "a script opens the pages of the cards"

    async def _next_tab(self) -> View | None:
        tab = self._tabs.next(self.result.document, self.result.reading) if self._has_tabs else None
        if self._tabs.missed:
            self._doubt("not all of the list's tabs could be opened")
        if tab is None:
            return None
        self._batches.begin_list()
        self._progress, self._idle = Progress(self._batches, self._page.view, self.result), _Idle()
        self._clicked = self._stirred = True
        await self._pace.wait_turn(self._state.task.url, self._state.touch)
        return await self._look_at(await self._page.click(tab))

    def _doubt(self, why: str) -> None:
        self._state.shortfall = self._state.shortfall or why

    def _unreached(self) -> str:
        result = self.result
        # A total that the page states is checked with the seed's verdict.
        if self._is_cut_short() and not (self._has_tabs or self._state.total):
            return _HAS_MORE
        if self._tabs.did_not_open(result.document):
            return "a tab of the list did not open"
        if self._tabs.opened and not result.reading.count and is_unfinished(result.document):
            return "a tab of the list did not finish loading"
        is_paged = result.next_url or result.has_pager or self._state.total
        if self._is_covered and not (self.step or is_paged) and self._found in BATCHES:
            return "a dialog that was not answered covers the list, and may keep it from going on"
        return self._progress.unreached(result)

    @property
    def _found(self) -> int:
        return len(self._collector.seen) + len(self._held)

    def _is_cut_short(self) -> bool:
        """Whether the page, or the data behind it, says that there is more, and no link leads to it."""
        if not self._from_start or self.result.next_url:
            return False
        is_short = (self._state.total or 0) > self._found and not self._has_tabs
        return is_short or self._progress.has_more

    def _count_step(self) -> bool:
        """False if a limit forbids taking the new items."""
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
        is_the_end = refused and (self._progress.is_past_the_end or (refused.status == 404 and self.step))
        if progress or not refused or is_the_end:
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
        elif (
            idle.clicks < MAX_IDLE_CLICKS + min(self._batches.unshown, MAX_UNSHOWN)
            and (control := self._control()) is not None
        ):
            view = await self._click(control)
        elif idle.refusals:
            raise TryAgain("the list did not go on after a refused request")
        else:
            return None
        return await self._look_at(view)

    async def _look_at(self, view: View) -> View:
        if view.changed:
            triage.check_blocks(self._state.task, view.document)
            self.result = await self._read(view.document)
            if self._tabs.opened and not self._tabs.shows_list(self.result.document, self.result.reading):
                self.result = PageResult(view.document, Reading("other"))
        return view

    async def _scroll(self, before: View) -> View:
        idle = self._idle
        if before.exchanges or idle.refusals:
            await self._pace.wait_turn(self._state.task.url, self._state.touch)
        last = last_node(self.result.document, self.result.reading)
        view = await self._page.scroll(self.result.document.root if last is None else last)
        idle.passes += view.passing
        idle.scrolls += not view.passing or idle.passes > MAX_PASSES
        idle.at_end = not view.changed
        if idle.at_end and self._route.idle_scrolls >= 0:
            self._route.idle_scrolls += 1
        self._clicked = False
        self._stirred |= view.changed
        return view

    async def _click(self, control: Node) -> View:
        await self._pace.wait_turn(self._state.task.url, self._state.touch)
        self._idle.clicks += 1
        self._progress.press(self.result.document, control)
        self._clicked = self._stirred = self._route.has_controls = True
        return await self._page.click(control)

    async def _linger(self) -> View:
        view = await self._page.linger(patiently=self._progress.awaits_answer and not self._idle.lingered_on)
        self._stirred = False
        # A dialog that had locked the scrolling may have gone.
        if view.changed and not self._idle.lingered:
            self._idle.at_end = False
        self._idle.lingered, self._idle.lingered_on = True, bool(self._idle.clicks)
        return view

    def _should_linger(self) -> bool:
        """Let the page finish before the list is called ended, a click is repeated, or unpriced items are left."""
        is_due = self._stirred or (not self._idle.lingered and self._is_cut_short())
        return is_due and bool(self.result.control is None or self._idle.clicks or self._held)

    def _control(self) -> Node | None:
        """The page's own control, or one that only this walk can tell from other buttons."""
        result = self.result
        if result.next_url:
            # A link that a script draws to show more may have a URL that the server ignores.
            link = find_link(result.document, result.next_url) if self._is_drawn and not self._idle.clicks else None
            return link if link is not None and is_load_more(link) and not self._progress.navigated else None
        if result.control is not None:
            return result.control
        if self._progress.page:
            return find_number_after(result.document, self._progress.page)
        is_known_to_go_on = self._is_cut_short()
        if result.has_pager or not (is_known_to_go_on or self.step):
            return None
        button = find_lone_button(result.document, result.reading)
        return button if button is not None and (is_known_to_go_on or self._progress.is_new(button, result)) else None

    def _scroll_may_help(self) -> bool:
        """Not where scrolling has twice brought nothing on this template, and the list has another way on."""
        result = self.result
        is_paged = result.next_url or result.has_pager or self._state.task.role == "next"
        return not ((is_paged or result.control is not None) and self._route.idle_scrolls >= _PROVEN)

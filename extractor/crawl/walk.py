"""Walking down a list in an open page: scroll, click, and collect at every step."""

from __future__ import annotations

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TYPE_CHECKING

from extractor.browser.views import View
from extractor.crawl.harvest import Harvest
from extractor.crawl.replaying import Replayer
from extractor.crawl.sheet import Sheet
from extractor.crawl.signs import lacks_price
from extractor.crawl.visit import ComeBack, Item, TryAgain, Visit
from extractor.net.pace import retry_after
from extractor.reading.document import Document, Node
from extractor.reading.result import Record
from extractor.reading.urls import canonical, same_site
from extractor.replay.calls import Exchange
from extractor.schemas import Product

if TYPE_CHECKING:
    from extractor.crawl.session import Crawl

# In a row, and with no new item:
MAX_IDLE_SCROLLS, MAX_IDLE_CLICKS, MAX_REFUSALS = 40, 2, 3
_PROVEN = 2


class Walk:
    """Progress means new items: not height, and not a changed page."""

    def __init__(
        self,
        crawl: Crawl,
        visit: Visit,
        harvest: Harvest,
        replayer: Replayer | None,
        read: Callable[[Document], Awaitable[Sheet]],
    ) -> None:
        self._crawl, self._visit, self._harvest, self._replayer, self._read = crawl, visit, harvest, replayer, read
        self._route = crawl.routes.of(visit.task.url)
        self._held: dict[int, Record] = {}
        self._endpoints: set[str] = set()
        self.step = 0
        self.sheet: Sheet

    async def run(self, sheet: Sheet) -> AsyncIterator[list[Item]]:
        """Raises ComeBack when the page's own API can take over."""
        steps = self._visit.steps
        assert steps
        self.sheet = sheet
        view, at_end, clicked = steps.view, False, False
        idle_scrolls = idle_clicks = refusals = 0
        while True:
            records, entries = self._harvest.unseen(self.sheet)
            if progress := bool(records.keys() - self._held.keys() or entries):
                if self._harvest.seen or self._held:
                    self.step += 1
                    self._route.idle_scrolls = self._route.idle_scrolls if clicked else -1
                    if not self._harvest.may_step(self.step):
                        break
                at_end, idle_scrolls, idle_clicks, refusals = False, 0, 0, 0
            ready = self._release(records)
            yield await self._harvest.take(self.sheet, ready, entries)
            self._visit.touch()
            if await self._can_hand_over(ready, view):
                raise ComeBack
            if not progress and (refused := self._refused(view, clicked)):
                refusals += 1
                at_end, idle_clicks = False, 0
                self._back_off(refused, refusals)
            elif refusals and at_end and self.sheet.control is None:
                raise TryAgain("the list did not go on after a refused request")
            self._endpoints.update(exchange.endpoint for exchange in view.exchanges if len(exchange.text) > 200)
            clicked = at_end or idle_scrolls >= MAX_IDLE_SCROLLS or not self._scroll_may_help()
            if clicked and (self.sheet.control is None or idle_clicks >= MAX_IDLE_CLICKS):
                if refusals:
                    raise TryAgain("the list did not go on after a refused request")
                break
            if clicked or view.exchanges or refusals:
                await self._crawl.pace.wait_turn(self._visit.task.url, self._visit.touch)
            if clicked and self.sheet.control is not None:
                view, idle_clicks = await steps.click(self.sheet.control), idle_clicks + 1
            else:
                view, idle_scrolls = await steps.scroll(self._last_node()), idle_scrolls + 1
                at_end = not view.changed
                self._route.idle_scrolls += at_end and self._route.idle_scrolls >= 0
            if view.changed:
                self.sheet = await self._read(view.document)
        yield await self._harvest.take(self.sheet, self._held, {})

    def _release(self, records: dict[int, Record]) -> dict[int, Record]:
        """Keep back a product whose price may still come as it scrolls into view, for as long as it is on the page."""
        wants_price = issubclass(self._crawl.schema, Product)
        names = {record.values.get("name") for record in records.values()}
        gone = {key: record for key, record in self._held.items() if record.values.get("name") not in names}
        self._held = {key: record for key, record in records.items() if wants_price and lacks_price(record)}
        return gone | {key: record for key, record in records.items() if key not in self._held}

    async def _can_hand_over(self, ready: dict[int, Record], view: View) -> bool:
        if not self._replayer or self._held or (self.sheet.next_url and not self.step):
            return False
        return await self._replayer.watch(self.sheet, list(ready.values()), view.exchanges, self.step)

    def _scroll_may_help(self) -> bool:
        """Not where scrolling has twice brought nothing on this template, and the list has another way on."""
        sheet = self.sheet
        has_other_way = (
            sheet.next_url or sheet.control is not None or sheet.has_pager or self._visit.task.role == "next"
        )
        return not (has_other_way and self._route.idle_scrolls >= _PROVEN)

    def _last_node(self) -> Node:
        reading, document = self.sheet.reading, self.sheet.document
        if nodes := next((record.nodes for record in reversed(reading.records) if record.nodes), None):
            return nodes[-1]
        wanted = {canonical(url) for url in reading.entries[-1:]}
        links = [
            link for link in document.root.iter("a") if canonical(document.resolve(link.get("href")) or "") in wanted
        ]
        return links[-1] if links else document.root

    def _refused(self, view: View, clicked: bool) -> Exchange | None:
        """A failed request that the step made for more of the list."""
        for exchange in view.exchanges:
            if exchange.status >= 400 or not exchange.status:
                ours = same_site(exchange.url, view.document.url)
                is_passing = exchange.status == 429 or exchange.status >= 500 or not exchange.status
                if exchange.endpoint in self._endpoints or (ours and (is_passing or clicked)):
                    return None if exchange.status == 404 and self.step else exchange
        return None

    def _back_off(self, refused: Exchange, times: int) -> None:
        asked = retry_after(refused.retry_after)
        self._crawl.pace.pause(self._visit.site, asked if asked is not None or refused.status == 429 else times)
        if times >= MAX_REFUSALS:
            raise TryAgain(f"the request for more of the list failed with {refused.status or 'no answer'}")

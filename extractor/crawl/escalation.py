"""Getting a page's first reading by the cheapest way that is enough, and remembering which that was."""

from __future__ import annotations

import time
from collections.abc import Iterable
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

from scrapy.http import Response

from extractor.browser.errors import Disallowed, NoBrowser
from extractor.crawl import triage
from extractor.crawl.fetching import fetch, render_mode, rendered_request, script_request
from extractor.crawl.sheet import Sheet, make_sheet, paging_of
from extractor.crawl.signs import (
    BATCHES,
    CLEARED,
    SHELL,
    Sign,
    Weight,
    can_draw,
    cleared_with,
    few_linked_scripts,
    find_signs,
    is_bare,
    is_gate,
    is_shell,
    shows_more,
    text_size,
)
from extractor.crawl.visit import ComeBack, PageOver, TryAgain, Visit
from extractor.dom.document import Document
from extractor.dom.urls import same_site
from extractor.extractors.blocks import is_consent_page, is_unfinished
from extractor.net.pace import retry_after
from extractor.rules import Drift
from extractor.threads import off_the_loop

if TYPE_CHECKING:
    from extractor.crawl.replaying import Replayer
    from extractor.crawl.session import Crawl

_COOKIE = "a script must set a cookie"
_CONSENT = "a consent form stands before the page"
_MAX_GATES = 3


class Escalation:
    """Pages of one template that arrive together wait while one of them finds out what the template needs."""

    def __init__(self, crawl: Crawl, visit: Visit) -> None:
        self._crawl, self._visit, self._task = crawl, visit, visit.task
        self._route = crawl.routes.of(visit.task.url)
        self._turn = AsyncExitStack()
        self._probed: list[Sign] = []
        self._last_read: Document | None = None
        self.mode = render_mode(crawl, visit.task.url)

    async def first_sheet(self, response: Response) -> Sheet:
        visit = self._visit
        if visit.steps:
            sheet = await self._rendered(response)
            await self._learn_source(sheet, None)
            return sheet
        if visit.source and visit.source.call:
            return await self._from_source(response)
        document = await off_the_loop(len(response.body), lambda: self._parse(response))
        if self.mode == "auto" and is_gate(document, response.status):
            return await self._through_gate(document)
        triage.check_page(self._crawl, visit, response.status, document)
        return await (self._from_source(document) if visit.source else self._plain(document))

    async def list_went_on(self) -> None:
        self._route.goes_on |= bool(self._probed)
        await self.let_others_go()

    def list_did_not_go_on(self) -> None:
        if not self._route.goes_on:
            self._clear(one for sign in self._probed if sign.about_more for one in cleared_with(sign))

    def _clear(self, signs: Iterable[Sign]) -> None:
        self._route.cleared.update({sign.name: CLEARED for sign in signs})

    async def let_others_go(self) -> None:
        await self._turn.aclose()

    async def close(self) -> None:
        self._now_reading(None)
        await self.let_others_go()

    def _now_reading(self, document: Document | None) -> None:
        if self._last_read and self._last_read is not document:
            self._last_read.forget()
        self._last_read = document

    async def read(self, document: Document, *, provisional: bool = False) -> Sheet:
        self._now_reading(document)
        chain = self._crawl.chain
        reading = await chain.read(document, provisional=provisional)
        paging = await off_the_loop(len(document.html), lambda: paging_of(document, reading))
        next_url = await chain.choose_next(document, paging) if reading.count else paging.next_url
        return make_sheet(document, reading, paging, next_url, first_page=self._task.role != "next")

    def replayer(self) -> Replayer:
        from extractor.crawl.replaying import Replayer

        return Replayer(self._crawl, self._visit)

    def _parse(self, response: Response) -> Document:
        document = self._crawl.parse(response.body, response.url, self._task.extra, triage.content_type(response))
        _ = document.root
        return document

    async def _await_turn(self) -> None:
        """Start over if the page before has found a way for this one."""
        route = self._route
        await self._turn.enter_async_context(route.lock)
        source = self._crawl.routes.source(self._task.url)
        is_rendered_anyway = route.needs_browser and not source
        if source is not self._visit.source or is_rendered_anyway or route.gate_opened_at > self._visit.began:
            raise ComeBack

    async def _through_gate(self, gate: Document) -> Sheet:
        """Plain requests get the browser's cookies, so they may well pass from now on."""
        await self._await_turn()
        reason = _CONSENT if is_consent_page(gate) else _COOKIE
        sheet = await self._render(reason)
        self._route.gates, self._route.gate_opened_at = self._route.gates + 1, time.monotonic()
        if self._route.gates >= _MAX_GATES:
            self._route.needs_browser = reason
        await self._learn_source(sheet, gate)
        await self.let_others_go()
        return sheet

    async def _plain(self, document: Document) -> Sheet:
        route = self._route
        sheet = await self.read(document, provisional=self.mode == "auto")
        triage.check_unanswered(self._visit, sheet, covered=False)
        signs = find_signs(sheet, self._crawl.schema, route.cleared, first_page=self._task.role != "next")
        if self.mode != "auto" and signs and signs[0].weight == Weight.CERTAIN:
            self._visit.shortfall = f"{signs[0].reason}, and render=never"
        if self.mode != "auto" or not signs:
            return sheet
        await self._await_turn()
        signs = [sign for sign in signs if route.cleared[sign.name] < CLEARED]
        if len(signs) == 1 and signs[0] in BATCHES.values() and await self._scripts_are_idle(document):
            self._clear(BATCHES.values())
            signs = []
        if not signs or (route.goes_on and any(sign.about_more for sign in signs)):
            await self.let_others_go()
        return await self._probe(sheet, signs) if signs else sheet

    async def _scripts_are_idle(self, document: Document) -> bool:
        """Reading a script or two is far cheaper than starting a browser."""
        if self._crawl.running_pool or (urls := few_linked_scripts(document)) is None:
            return False
        try:
            for url in urls:
                response = await fetch(self._crawl, script_request(self._visit, url))
                if can_draw(response.body.decode("latin-1")):
                    return False
        except self._crawl.fetch_errors:
            return False
        return True

    async def _probe(self, plain: Sheet, signs: list[Sign]) -> Sheet:
        """Render the page, and remember for its template whether that showed more."""
        visit, route, sign = self._visit, self._route, signs[0]
        served = (visit.fetched_by, visit.status, visit.to_cache[:])
        try:
            rendered = await self._render(sign.reason)
        except self._crawl.fetch_errors as error:
            self._do_without(plain, sign, error)
            visit.fetched_by, visit.status, visit.to_cache = served
            return plain
        self._probed = signs
        if shows_more(rendered.reading, plain.reading):
            route.needs_browser = sign.reason
            await self._learn_source(rendered, plain.document)
            await self.let_others_go()
            return rendered
        if rendered.next_url and not plain.next_url:
            route.needs_browser = "a script draws the link to the next page"
        asked = visit.steps and any(exchange.text for exchange in visit.steps.view.exchanges)
        inert = not asked and abs(text_size(rendered.document) - text_size(plain.document)) < 20
        for shown in signs:
            if not shown.about_more:
                # One empty category says nothing about the others that the same script draws.
                is_answered = inert or plain.reading.count
                route.cleared[shown.name] += CLEARED if is_answered else shown is not SHELL
        if rendered.reading.count < plain.reading.count and not any(shown.about_more for shown in signs):
            visit.close_page()
            visit.fetched_by, visit.status = served[:2]
            return plain
        return rendered

    def _do_without(self, plain: Sheet, sign: Sign, error: Exception) -> None:
        """The page could not be rendered. Raises the error again where another attempt, or nothing, is better."""
        visit, why = self._visit, f"{sign.reason}, and it could not be rendered: {error}"
        visit.close_page(broken=True)
        if sign.weight == Weight.GUESS:
            self._route.cleared[sign.name] += 1
            visit.notes.append(why)
            return
        is_final = isinstance(error, NoBrowser | Disallowed | PageOver) or not self._crawl.has_attempts(visit)
        if not is_final or not (plain.reading.count or isinstance(error, NoBrowser)):
            raise error
        visit.shortfall = why

    async def _render(self, reason: str) -> Sheet:
        response = await fetch(self._crawl, rendered_request(self._crawl, self._visit, reason))
        self._visit.answered(response)
        return await self._rendered(response)

    async def _rendered(self, response: Response) -> Sheet:
        visit = self._visit
        document = visit.steps.view.document if visit.steps else self._parse(response)
        triage.check_page(self._crawl, visit, response.status, document)
        sheet = await self.read(document)
        triage.check_unanswered(visit, sheet, covered=bool(visit.steps and visit.steps.view.covered))
        if visit.steps and not sheet.reading.count and not self._task.guessed and is_shell(document):
            self._check_own_requests(document)
        return sheet

    def _check_own_requests(self, document: Document) -> None:
        """A page that is empty because its data did not come is not an empty list."""
        assert self._visit.steps
        for exchange in self._visit.steps.view.exchanges:
            status = exchange.status
            if not exchange.failed or status == 404 or not (status or same_site(exchange.url, document.url)):
                continue
            if status == 429:
                self._crawl.pace.pause(self._visit.site, retry_after(exchange.retry_after))
            if status in (401, 403):
                raise PageOver("blocked", f"the page's own request was refused with {status}", "blocked")
            raise TryAgain(f"the page's own request failed with {status or 'no answer'}")
        if is_bare(document) and (self._visit.steps.view.waiting or is_unfinished(document)):
            raise TryAgain("the page did not finish loading")

    async def _learn_source(self, sheet: Sheet, served: Document | None) -> None:
        if self.mode == "auto" and self._visit.steps:
            await self.replayer().learn_numbered(sheet, self._visit.steps.view.exchanges, served)

    async def _from_source(self, answer: Response | Document) -> Sheet:
        """A page of a list whose data source is known. What the source cannot tell, the browser does."""
        routes, url, source = self._crawl.routes, self._task.url, self._visit.source
        assert source
        try:
            return self.replayer().read_numbered(source, answer)
        except Drift as drift:
            reason = f"the page's data source was not enough: {drift}"
        self._visit.to_cache.clear()
        await self._await_turn()
        sheet = await self._render(reason)
        await self._learn_source(sheet, answer if isinstance(answer, Document) else None)
        if sheet.next_url and routes.source(url) is source:
            routes.forget(url, source)
        await self.let_others_go()
        return sheet

"""Getting a page's first reading by the cheapest way that is enough, and remembering which that was."""

from __future__ import annotations

import time
from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from scrapy.http import Response

from extractor.browser.errors import Disallowed, NoBrowser
from extractor.browser.launcher import Browser
from extractor.browser.views import View
from extractor.dom.document import Document
from extractor.dom.urls import same_site
from extractor.extraction import triage
from extractor.extraction.fetching import SOURCE, Fetcher
from extractor.extraction.hints import (
    BATCHES,
    CLEARED,
    DRAWN,
    SHELL,
    THIN,
    Hint,
    Weight,
    can_draw,
    cleared_with,
    few_linked_scripts,
    find_hints,
    is_bare,
    is_gate,
    is_shell,
    shows_more,
    text_size,
)
from extractor.extraction.item_sources import ItemReplayer
from extractor.extraction.reader import Reader
from extractor.extraction.recall import Recall
from extractor.extraction.replay import Replayer
from extractor.extraction.result import PageResult
from extractor.extraction.routes import ItemSource, NumberedSource, Source
from extractor.extractors.blocks import is_consent_page, is_unfinished
from extractor.extractors.result import Reading
from extractor.net.pace import Pace, retry_after
from extractor.rules import Drift
from extractor.state.log import CrawlLog
from extractor.state.pages import Entry
from extractor.state.request_state import Again, PageOver, RequestState, TryAgain
from extractor.state.status import RunStatus
from extractor.threads import off_the_loop

_COOKIE = "a script must set a cookie"
_CONSENT = "a consent form stands before the page"
_MAX_GATES = 3
_CONGESTED_SECONDS = 2


Answer = Response | Exception
"""What came of asking for the page rendered."""


class Escalation:
    """Pages of one template that arrive together wait while one of them finds out what the template needs."""

    def __init__(
        self,
        state: RequestState,
        reader: Reader,
        fetcher: Fetcher,
        replayer: Replayer,
        log: CrawlLog,
        pace: Pace,
        browser: Browser,
        status: RunStatus,
    ) -> None:
        self._state, self._task, self._reader, self._fetcher = state, state.task, reader, fetcher
        self._replayer, self._pace, self._browser, self._status = replayer, pace, browser, status
        self._route = reader.routes.of(state.task.url)
        self._items = ItemReplayer(state, reader, fetcher, log)
        self.recall = Recall(state, reader, fetcher, replayer, log)
        self._source: Source | None = None
        self._has_turn = False
        self._once_rendered: Callable[[Answer], Awaitable[PageResult]] | None = None
        self._probed: list[Hint] = []
        self._last_read: Document | None = None
        self.mode = fetcher.mode(state)
        state.on_end.callback(self._close)

    async def first_result(self, answer: Answer) -> PageResult:
        """Raises Again with a request for the rendered page, and is then called with what that brings."""
        if self._once_rendered:
            go_on, self._once_rendered, self._state.fallback = self._once_rendered, None, None
            return await go_on(answer)
        assert isinstance(answer, Response)
        if self._state.steps:
            return await self._rendered_and_learned(None, answer)
        self._source = source = answer.meta.get(SOURCE)
        if source and source.call:
            return await self._from_source(source, answer)
        document = self._reader.parse_response(answer, self._task)
        is_whole = answer.status == 200 and not (source or self._state.is_cut)
        if is_whole and (known := await self._reader.read_known(document, self._task)):
            self._now_reading(document)
            return await self._plain(known, answer)
        await off_the_loop(len(answer.body), lambda: document.root)
        if self.mode == "auto" and is_gate(document, answer.status):
            await self._await_turn()
            reason = _CONSENT if is_consent_page(document) else _COOKIE
            raise self._render(reason, partial(self._past_gate, document, reason))
        triage.check_page(self._task, answer.status, document)
        if source:
            return await self._from_source(source, document)
        return await self._plain(await self.read(document, provisional=self.mode == "auto"), answer)

    def list_went_on(self) -> None:
        self._route.goes_on |= bool(self._probed)
        self.let_others_go()

    def list_did_not_go_on(self) -> None:
        if not self._route.goes_on and not self._state.shortfall:
            self._clear(one for hint in self._probed if hint.about_more for one in cleared_with(hint))

    def distrust(self) -> None:
        """A page in doubt has not shown that pages of its template are empty in the browser too."""
        for hint in self._probed:
            self._route.cleared.pop(hint.name, None)

    def _clear(self, hints: Iterable[Hint]) -> None:
        self._route.cleared.update({hint.name: CLEARED for hint in hints})

    def let_others_go(self) -> None:
        if self._has_turn:
            self._has_turn = False
            self._route.lock.release()

    def _close(self) -> None:
        self._now_reading(None)
        self.let_others_go()

    def _now_reading(self, document: Document | None) -> None:
        if self._last_read and self._last_read is not document:
            self._last_read.forget()
        self._last_read = document

    async def read(self, document: Document, *, provisional: bool = False) -> PageResult:
        self._now_reading(document)

        def trust(reading: Reading) -> bool:
            return not self._state.is_cut and bool(reading.count or not is_bare(document))

        return await self._reader.read(document, self._task, provisional=provisional, trust=trust)

    async def _await_turn(self) -> None:
        """Start over if the page before has found a way for this one."""
        route = self._route
        # Scrapy schedules nothing while it holds too many responses, not even the render that all are waiting for.
        if route.lock.locked() and self._status.is_congested:
            raise Again(release_for=_CONGESTED_SECONDS)
        await route.lock.acquire()
        self._has_turn = True
        source = self._reader.routes.source(self._task)
        is_rendered_anyway = route.needs_browser and not source and not self._items.wants_examples
        if source is not self._source or is_rendered_anyway or route.gate_opened_at > self._state.began:
            raise Again

    def _render(self, reason: str, then: Callable[[Answer], Awaitable[PageResult]]) -> Again:
        self._once_rendered = then
        request = self._fetcher.rendered(self._state, reason)
        request.meta["dont_retry"] = self._state.fallback is not None
        return Again(request, release_for=None)

    async def _past_gate(self, gate: Document, reason: str, answer: Answer) -> PageResult:
        """Plain requests get the browser's cookies, so they may well pass from now on."""
        result = await self._rendered(answer)
        self._route.gates, self._route.gate_opened_at = self._route.gates + 1, time.monotonic()
        if self._route.gates >= _MAX_GATES:
            self._route.needs_browser = reason
        await self._learn_source(result, gate)
        return result

    async def _plain(self, result: PageResult, response: Response) -> PageResult:
        route, state, document = self._route, self._state, result.document
        triage.check_unanswered(self._task, result, covered=False)
        if self.mode != "auto" and result.reading.kind == "detail" and result.reading.count:
            return result
        is_first, details = self._task.role != "next", self._fetcher.details and self._task.role != "detail"
        hints = find_hints(result, self._reader.schema, route.cleared, first_page=is_first, details=details)
        if self.mode != "auto" and hints and hints[0].weight == Weight.CERTAIN:
            is_own = state.origin.meta.get("playwright") or state.origin.method != "GET"
            why_not = "the spider fetches it in its own way" if is_own else "render=never"
            state.shortfall = f"{hints[0].reason}, and {why_not}"
        if self.mode != "auto" or not (hints := self._unanswered(hints, result)):
            return result
        await self._await_turn()
        if recalled := await self._recalled(result):
            return recalled
        hints = self._unanswered([hint for hint in hints if route.cleared[hint.name] < CLEARED], result)
        if len(hints) == 1 and hints[0] in BATCHES.values() and await self._scripts_are_idle(document):
            self._clear(BATCHES.values())
            hints = []
        if not hints or (route.goes_on and any(hint.about_more for hint in hints)):
            self.let_others_go()
        if not hints:
            return result
        state.fallback, served = response, (state.fetched_by, state.status, state.to_cache[:])
        raise self._render(hints[0].reason, partial(self._compare, result, hints, served))

    async def _recalled(self, plain: PageResult) -> PageResult | None:
        """The page as an earlier run's route gives it. Raises Again where that is by another request."""
        await self.recall.restore(plain)
        if self._reader.routes.source(self._task):
            raise Again
        if not self.recall.knows_list:
            return None
        self.let_others_go()
        if (result := await self.recall.read_list(plain)) is None:
            await self._await_turn()
        return result

    def _unanswered(self, hints: list[Hint], result: PageResult) -> list[Hint]:
        """In the crawl of a whole site, its other templates may have answered a hint."""
        if not (step := self._task.discovery) or self._task.role == "seed":
            return hints
        scripts = self._reader.routes.scripts_of(self._task.url)
        hints = scripts.unanswered(hints, result.document, is_guess=step["kind"] == "probe")
        if self._task.role == "link" and all(hint.about_more for hint in hints):
            scripts.note_served(result)
        return hints

    async def _scripts_are_idle(self, document: Document) -> bool:
        """Reading a script or two is far cheaper than starting a browser."""
        if self._browser.running or (urls := few_linked_scripts(document)) is None:
            return False
        bodies = await self._fetcher.scripts(self._state, urls)
        return bodies is not None and not any(can_draw(body.decode("latin-1")) for body in bodies)

    async def _compare(
        self, plain: PageResult, hints: list[Hint], served: tuple[str, int | None, list[Entry]], answer: Answer
    ) -> PageResult:
        """Remember for the page's template whether rendering showed more."""
        state, route, hint = self._state, self._route, hints[0]
        try:
            rendered = await self._rendered(answer)
        except self._fetcher.retries.fetch_errors as error:
            self._do_without(plain, hint, error)
            state.fetched_by, state.status, state.to_cache = served
            return plain
        self._probed = hints
        showed_more = shows_more(rendered.reading, plain.reading)
        self._reader.routes.scripts_of(self._task.url).note_rendered(plain, showed_more=showed_more)
        if showed_more:
            route.needs_browser = hint.reason
            await self._learn_source(rendered, plain.document)
            return rendered
        if rendered.next_url and not plain.next_url:
            route.needs_browser = "a script draws the link to the next page"
        asked = state.steps and any(exchange.text for exchange in state.steps.view.exchanges)
        inert = not asked and abs(text_size(rendered.document) - text_size(plain.document)) < 20
        for shown in hints:
            if not shown.about_more:
                # One empty category says nothing about the others that the same script draws.
                is_answered = inert or plain.reading.count
                route.cleared[shown.name] += CLEARED if is_answered else shown is not SHELL
        if plain.reading.count and not route.needs_browser and not {DRAWN, THIN}.isdisjoint(hints):
            await self.recall.note_scripts()
        if rendered.reading.count < plain.reading.count and not any(shown.about_more for shown in hints):
            state.close_page()
            state.fetched_by, state.status = served[:2]
            return plain
        return rendered

    def _do_without(self, plain: PageResult, hint: Hint, error: Exception) -> None:
        """The page could not be rendered. Raises the error again where another attempt, or nothing, is better."""
        state, why = self._state, f"{hint.reason}, and it could not be rendered: {error}"
        state.close_page(broken=True)
        if hint.weight == Weight.GUESS:
            self._route.cleared[hint.name] += 1
            state.notes.append(why)
            return
        is_final = isinstance(error, NoBrowser | Disallowed | PageOver) or not self._fetcher.retries.has_attempts(state)
        if not is_final or not (plain.reading.count or isinstance(error, NoBrowser)):
            raise error
        state.shortfall = why

    async def _rendered(self, answer: Answer) -> PageResult:
        state = self._state
        if isinstance(answer, Exception):
            raise answer
        if answer.meta.get("dont_retry") and answer.status in self._fetcher.retries.statuses:
            raise TryAgain(f"HTTP {answer.status}")
        document = state.steps.view.document if state.steps else self._reader.parse_response(answer, self._task)
        triage.check_page(self._task, answer.status, document)
        result = await self.read(document)
        triage.check_unanswered(self._task, result, covered=bool(state.steps and state.steps.view.covered))
        if state.steps and not result.reading.count and not self._task.guessed and is_shell(document):
            self._check_own_requests(state.steps.view)
        return result

    def _check_own_requests(self, view: View) -> None:
        """A page that is empty because its data did not come is not an empty list."""
        for exchange in view.exchanges:
            status = exchange.status
            if not exchange.failed or status == 404 or not (status or same_site(exchange.url, view.document.url)):
                continue
            if status == 429:
                self._pace.pause(self._state.site, retry_after(exchange.retry_after))
            if status in (401, 403):
                raise PageOver("blocked", f"the page's own request was refused with {status}", "blocked")
            raise TryAgain(f"the page's own request failed with {status or 'no answer'}")
        if is_bare(view.document) and (view.waiting or is_unfinished(view.document)):
            raise TryAgain("the page did not finish loading")

    async def _rendered_and_learned(self, served: Document | None, answer: Answer) -> PageResult:
        result = await self._rendered(answer)
        await self._learn_source(result, served)
        if isinstance(self._source, NumberedSource) and result.next_url:
            self._reader.routes.forget(self._task.url, self._source)  # unless a new one has taken its place
        return result

    async def _learn_source(self, result: PageResult, served: Document | None) -> None:
        if self.mode == "auto" and self._state.steps:
            exchanges = self._state.steps.view.exchanges
            if result.reading.kind == "detail":
                await self._items.learn(result, exchanges, served)
                await self.recall.note_scripts()
            elif source := await self._replayer.learn_numbered(result, exchanges, served):
                await self.recall.keep_numbered(source, result)
        self.let_others_go()

    async def _from_source(self, source: Source, answer: Response | Document) -> PageResult:
        """A page whose data source is known. What the source cannot tell, the browser does."""
        try:
            if not isinstance(source, ItemSource):
                return self._replayer.read_numbered(source, answer)
            result = await self._items.read(source, answer)
            if not (self._browser.running and self._items.is_due_for_comparison()):
                if source.uses_page and source.calls:
                    self._state.fetched_by = "api"
                return result
            reason, is_instructive = "the page's data source is compared with the screen now and then", False
        except Drift as drift:
            reason = f"the page's data source was not enough: {drift}"
            is_instructive = not isinstance(source, ItemSource) or self._items.may_learn
        self._state.to_cache.clear()
        if is_instructive:
            await self._await_turn()
        served = answer if isinstance(answer, Document) else None
        raise self._render(reason, partial(self._rendered_and_learned, served))

"""Reading one page: from its first response, up the ladder of fetching as far as needed, to its items."""

from __future__ import annotations

from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

from scrapy.http import Response

from extractor.browser.errors import Disallowed, NoBrowser
from extractor.crawl import triage
from extractor.crawl.fetching import fetch, off_the_loop, render_mode, rendered_request
from extractor.crawl.harvest import Harvest
from extractor.crawl.sheet import Sheet, make_sheet, paging_of
from extractor.crawl.signs import CLEARED, Sign, find_signs, sets_cookie, text_size
from extractor.crawl.visit import ComeBack, Item, PageOver, TryAgain, Visit
from extractor.net.pace import retry_after
from extractor.reading.document import Document
from extractor.reading.result import Reading
from extractor.reading.sitemaps import read_link_list
from extractor.reading.urls import same_site
from extractor.replay.sources import same_values
from extractor.rules import Drift

if TYPE_CHECKING:
    from extractor.crawl.replaying import Replayer
    from extractor.crawl.session import Crawl

MAX_SITEMAP_NESTING = 5
MAX_FALLBACKS = 3


class PageReader:
    def __init__(self, crawl: Crawl, visit: Visit) -> None:
        self._crawl, self._visit, self._task = crawl, visit, visit.task
        self._route = crawl.routes.of(visit.task.url)
        self._mode = render_mode(crawl, visit.task.url)
        self._probed: list[Sign] = []
        self._holding = AsyncExitStack()
        self.harvest = Harvest(crawl, visit)

    async def batches(self, response: Response) -> AsyncGenerator[list[Item]]:
        """The page's items, a list at a time. Raises PageOver, TryAgain or ComeBack where it does not end well."""
        async with self._holding:
            async for batch in self._batches(response):
                yield batch

    async def _batches(self, response: Response) -> AsyncGenerator[list[Item]]:
        visit, harvest = self._visit, self.harvest
        visit.answered(response)
        if self._task.call:
            async for batch in self._replayed_batch(response):
                yield batch
            return
        if (sheet := await self._first_sheet(response)) is None:
            return
        triage.check_redirect(visit, sheet)
        if self._task.role == "detail":
            self._keep_own_item(sheet)
        if self._crawl.observer:
            await self._crawl.observer(self._crawl, visit, sheet)
        if visit.steps and sheet.reading.kind != "detail" and self._task.role != "detail":
            from extractor.crawl.walk import Walk

            may_replay = self._mode == "auto" and self._task.fallbacks < MAX_FALLBACKS
            walk = Walk(self._crawl, visit, harvest, self._replayer() if may_replay else None, self._read)
            async for batch in walk.run(sheet):
                if walk.step and self._probed:
                    self._route.goes_on = True
                    await self._holding.aclose()
                yield batch
            sheet = walk.sheet
            if not walk.step and not self._route.goes_on:
                self._route.cleared.update({sign.name: CLEARED for sign in self._probed if sign.about_more})
        else:
            visit.close_page()
            yield await harvest.take(sheet, *harvest.unseen(sheet))
        visit.close_page()
        harvest.follow_next(sheet)
        visit.notes += filter(None, [sheet.reading.note])
        visit.shortfall = visit.shortfall or sheet.reading.shortfall

    async def _first_sheet(self, response: Response) -> Sheet | None:
        visit = self._visit
        if visit.steps:
            sheet = await self._rendered(response)
            await self._learn_source(sheet, None)
            return sheet
        if visit.source and visit.source.call:
            return await self._from_source(response)
        if response.status == 200 and await self._follow_link_list(response):
            return None
        if not triage.is_html(response):
            triage.check_status(self._crawl, visit, response.status, None)
            kind = triage.content_type(response).partition(";")[0] or "an unknown type"
            raise PageOver("skipped", f"not HTML: {kind}", "failed" if self._task.role in ("seed", "next") else None)
        document = await off_the_loop(len(response.body), lambda: self._parse(response))
        if self._mode == "auto" and response.status != 200 and sets_cookie(document):
            return await self._render("a script must set a cookie", document)
        self._check(response.status, document)
        return await (self._from_source(document) if visit.source else self._plain(document))

    def _parse(self, response: Response) -> Document:
        document = self._crawl.parse(response.body, response.url, self._task.extra, triage.content_type(response))
        _ = document.root
        return document

    def _check(self, status: int, document: Document) -> None:
        triage.check_status(self._crawl, self._visit, status, document)
        triage.check_content(self._crawl, self._visit, document)

    async def _follow_link_list(self, response: Response) -> bool:
        if self._task.role not in ("seed", "entry"):
            return False
        links = await off_the_loop(len(response.body), lambda: read_link_list(response.body, response.url))
        if links is None:
            return False
        if self._task.depth >= MAX_SITEMAP_NESTING:
            raise PageOver("failed", f"sitemaps are nested more than {MAX_SITEMAP_NESTING} deep", "failed")
        self._visit.found += len(links.urls)
        await self.harvest.follow(links.urls, "entry", depth=self._task.depth + 1, is_sitemap=links.kind == "index")
        if not links.complete:
            self._visit.shortfall = f"the {links.kind} breaks off after {len(links.urls)} addresses"
        return True

    async def _read(self, document: Document, *, provisional: bool = False) -> Sheet:
        ladder, first_page = self._crawl.ladder, self._task.role != "next"
        reading = await ladder.read(document, provisional=provisional)
        paging = await off_the_loop(len(document.html), lambda: paging_of(document, reading))
        is_open = not paging.sure and (reading.records or reading.entries)
        next_url = await ladder.choose_next(document, paging) if is_open else paging.next_url
        return make_sheet(document, reading, paging, next_url, first_page=first_page)

    async def _plain(self, document: Document) -> Sheet:
        """The plain page if it is enough. Pages that arrive together wait while one finds that out."""
        visit, route = self._visit, self._route
        sheet = await self._read(document, provisional=self._mode == "auto")
        signs = find_signs(sheet, self._crawl.schema, first_page=self._task.role != "next")
        if self._mode != "auto":
            visit.shortfall = next((f"{sign.reason}, and render=never" for sign in signs if sign.certain), "")
            return sheet
        if not self._open(signs):
            return sheet
        await self._holding.enter_async_context(route.lock)
        if self._crawl.routes.source(self._task.url) or route.needs_browser:
            raise ComeBack
        signs = self._open(signs)
        if not signs or (route.goes_on and all(sign.about_more for sign in signs)):
            await self._holding.aclose()
        return await self._probe(sheet, signs) if signs else sheet

    def _open(self, signs: list[Sign]) -> list[Sign]:
        return [sign for sign in signs if self._route.cleared[sign.name] < CLEARED]

    async def _probe(self, plain: Sheet, signs: list[Sign]) -> Sheet:
        """Render the page, and remember for its template whether that showed more."""
        visit, route, sign = self._visit, self._route, signs[0]
        fetched_by, usable = visit.fetched_by, bool(plain.reading.records or plain.reading.entries)
        try:
            rendered = await self._render(sign.reason, plain.document, learn=False)
        except self._crawl.fetch_errors as error:
            is_final = isinstance(error, NoBrowser | Disallowed | PageOver) or not self._crawl.has_attempts(visit)
            if not (is_final or sign.name == "batch") or not (usable or isinstance(error, NoBrowser)):
                raise
            visit.close_page(broken=True)
            visit.fetched_by, visit.to_cache = fetched_by, visit.to_cache[:1]
            why = f"{sign.reason}, and it could not be rendered: {error}"
            if sign.certain or not (sign.about_more or sign.name == "empty"):
                visit.shortfall = why
            else:
                visit.notes.append(why)
            return plain
        self._probed = signs
        if _shows_more(rendered.reading, plain.reading):
            route.needs_browser = sign.reason
            await self._learn_source(rendered, plain.document)
            await self._holding.aclose()
            return rendered
        if rendered.next_url and not plain.next_url:
            route.needs_browser = "a script draws the link to the next page"
        asked = visit.steps and any(exchange.text for exchange in visit.steps.view.exchanges)
        inert = not asked and abs(text_size(rendered.document) - text_size(plain.document)) < 20
        for shown in signs:
            if not shown.about_more:
                route.cleared[shown.name] += CLEARED if inert else not shown.shell
        if usable and not (rendered.reading.records or rendered.reading.entries):
            visit.close_page()
            visit.fetched_by = fetched_by
            return plain
        return rendered

    async def _render(self, reason: str, served: Document | None, *, learn: bool = True) -> Sheet:
        response = await fetch(self._crawl, rendered_request(self._crawl, self._visit, reason))
        self._visit.answered(response)
        sheet = await self._rendered(response)
        if learn:
            await self._learn_source(sheet, served)
        return sheet

    async def _rendered(self, response: Response) -> Sheet:
        steps = self._visit.steps
        document = steps.view.document if steps else self._parse(response)
        self._check(response.status, document)
        sheet = await self._read(document)
        for exchange in steps.view.exchanges if steps and not (sheet.reading.records or sheet.reading.entries) else ():
            if same_site(exchange.url, document.url) and (exchange.status in (0, 429) or exchange.status >= 500):
                if exchange.status == 429:
                    self._crawl.pace.pause(self._visit.site, retry_after(exchange.retry_after))
                raise TryAgain(f"the page's own request failed with {exchange.status or 'no answer'}")
            if same_site(exchange.url, document.url) and exchange.status in (400, 401, 403) and not self._task.guessed:
                self._visit.shortfall = f"the page's own request failed with {exchange.status}"
        return sheet

    def _keep_own_item(self, sheet: Sheet) -> None:
        """An item's page gives that item alone, merged with its card."""
        reading = sheet.reading
        if reading.kind != "detail" or not reading.records:
            sheet.reading = Reading("other", note=reading.note or "it is not the page of one item")
        elif self._task.card:
            self.harvest.merge_card(reading.records[0])

    def _replayer(self) -> Replayer:
        from extractor.crawl.replaying import Replayer

        return Replayer(self._crawl, self._visit)

    async def _learn_source(self, sheet: Sheet, served: Document | None) -> None:
        if self._mode == "auto" and self._visit.steps:
            await self._replayer().learn_numbered(sheet, self._visit.steps.view.exchanges, served)

    async def _from_source(self, answer: Response | Document) -> Sheet:
        """A page of a list whose data source is known. What the source cannot tell, the browser does."""
        routes, url, source = self._crawl.routes, self._task.url, self._visit.source
        assert source
        try:
            return self._replayer().read_numbered(source, answer)
        except Drift as drift:
            reason = f"the page's data source was not enough: {drift}"
        self._visit.to_cache.clear()
        async with self._route.lock:
            if routes.source(url) is not source:
                raise ComeBack
            sheet = await self._render(reason, answer if isinstance(answer, Document) else None)
            if sheet.next_url and routes.source(url) is source:
                routes.forget(url, source)
            return sheet

    async def _replayed_batch(self, response: Response) -> AsyncGenerator[list[Item]]:
        task, harvest = self._task, self.harvest
        assert task.call
        self._visit.rendered_because, may_end = task.call["because"], task.call["may_end"]
        try:
            sheet, following = self._replayer().read_batch(response)
        except Drift as drift:
            raise back_to_the_browser(self._visit, str(drift)) from drift
        if sheet.reading.records and not harvest.may_step(task.step + 1):
            return
        yield await harvest.take(sheet, *harvest.unseen(sheet))
        if sheet.reading.records and not harvest.new_to_seed:
            if not may_end:
                raise back_to_the_browser(self._visit, "it repeated an earlier batch")
        elif following:
            task.call, task.attempts = following, 0
            raise ComeBack


def back_to_the_browser(visit: Visit, why: str) -> ComeBack:
    """Change the task so that its page is rendered, and its list walked past the batches that were read."""
    task = visit.task
    task.step += bool(task.call)
    task.call, task.attempts, task.fallbacks = None, 0, task.fallbacks + 1
    task.render = f"the page's data source was not enough: {why}"
    visit.to_cache.clear()
    return ComeBack()


def _shows_more(rendered: Reading, plain: Reading) -> bool:
    return not same_values(rendered.records, plain.records) or not set(rendered.entries) <= set(plain.entries)

"""Reading one page, from its first response to its items and the pages that it leads to."""

from __future__ import annotations

from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING

from scrapy.http import Response

from extractor.crawl import triage
from extractor.crawl.escalation import Escalation
from extractor.crawl.harvest import Harvest
from extractor.crawl.sheet import Sheet
from extractor.crawl.visit import ComeBack, Item, PageOver, Visit
from extractor.extractors.result import Reading
from extractor.rules import Drift
from extractor.threads import off_the_loop

if TYPE_CHECKING:
    from extractor.crawl.session import Crawl

MAX_SITEMAP_NESTING = 5
MAX_FALLBACKS = 3


class PageReader:
    def __init__(self, crawl: Crawl, visit: Visit) -> None:
        self._crawl, self._visit, self._task = crawl, visit, visit.task
        self._escalation = Escalation(crawl, visit)
        self.harvest = Harvest(crawl, visit)

    async def batches(self, response: Response) -> AsyncGenerator[list[Item]]:
        """The page's items, a list at a time. Raises PageOver, TryAgain or ComeBack where it does not end well."""
        visit = self._visit
        visit.answered(response)
        is_api = self._task.call or (visit.source and visit.source.call)
        if not (is_api or visit.steps or await self._is_page(response)):
            return
        try:
            async for batch in self._replayed(response) if self._task.call else self._shown(response):
                yield batch
        finally:
            await self._escalation.close()

    async def _is_page(self, response: Response) -> bool:
        """False for a sitemap or a feed, whose pages are then queued."""
        task = self._task
        if response.status == 200 and task.role in ("seed", "entry"):
            from extractor.navigation.sitemaps import read_link_list

            if links := await off_the_loop(len(response.body), lambda: read_link_list(response.body, response.url)):
                if task.depth >= MAX_SITEMAP_NESTING:
                    raise PageOver("failed", f"sitemaps are nested more than {MAX_SITEMAP_NESTING} deep", "failed")
                self._visit.found += len(links.urls)
                await self.harvest.follow(links.urls, "entry", depth=task.depth + 1, is_sitemap=links.kind == "index")
                if not links.complete:
                    self._visit.shortfall = f"the {links.kind} breaks off after {len(links.urls)} addresses"
                return False
        if triage.is_html(response):
            return True
        triage.check_status(self._crawl, self._visit, response.status, None)
        kind = triage.content_type(response).partition(";")[0] or "an unknown type"
        raise PageOver("skipped", f"not HTML: {kind}", "failed" if task.role in ("seed", "next") else None)

    async def _shown(self, response: Response) -> AsyncGenerator[list[Item]]:
        visit, task, harvest, escalation = self._visit, self._task, self.harvest, self._escalation
        sheet = await escalation.first_sheet(response)
        triage.check_redirect(visit, sheet)
        if task.role == "detail":
            self._keep_own_item(sheet)
        if self._crawl.observer:
            await self._crawl.observer(self._crawl, visit, sheet)
        if visit.steps and sheet.reading.kind != "detail" and task.role != "detail":
            from extractor.crawl.walk import Walk

            may_replay = escalation.mode == "auto" and task.fallbacks < MAX_FALLBACKS
            walk = Walk(self._crawl, visit, harvest, sheet, escalation.read)
            async for batch in walk.run(escalation.replayer() if may_replay else None):
                if walk.step:
                    await escalation.list_went_on()
                yield batch
            escalation.list_did_not_go_on()
            visit.close_page()
            sheet = walk.sheet
        else:
            visit.close_page()
            yield await harvest.take(sheet, *harvest.unseen(sheet))
        # Only now, so that a list's items reach the feed in its order.
        harvest.follow_next(sheet)

    def _keep_own_item(self, sheet: Sheet) -> None:
        """An item's page gives that item alone, merged with its card."""
        reading = sheet.reading
        if reading.kind != "detail" or not reading.records:
            sheet.reading = Reading("other", note=reading.note or "it is not the page of one item")
        elif self._task.card:
            self.harvest.merge_card(reading.records[0])

    async def _replayed(self, response: Response) -> AsyncGenerator[list[Item]]:
        task, harvest = self._task, self.harvest
        assert task.call
        self._visit.rendered_because, may_end = task.call["because"], task.call["may_end"]
        try:
            sheet, following = self._escalation.replayer().read_batch(response)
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

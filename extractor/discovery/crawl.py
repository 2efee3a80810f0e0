"""Discovery in a running crawl: from responses and page results to Requests, and on to the next round."""

from __future__ import annotations

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from extractor.arguments import Arguments
from extractor.components import shared
from extractor.discovery import catalogue, sitemaps
from extractor.discovery.findings import Findings
from extractor.discovery.losses import is_loss
from extractor.discovery.menus import new_links, opened_menus
from extractor.discovery.pages import PageJudge, new_items
from extractor.discovery.planner import Planner
from extractor.discovery.steps import Link, Step, UrlFilter
from extractor.discovery.summary import conclude
from extractor.discovery.variants import split_into_variants
from extractor.dom.document import Document
from extractor.errors import PageRefused
from extractor.extraction import triage
from extractor.extraction.links import Links
from extractor.extraction.result import PageResult
from extractor.extractors.result import Reading, Record
from extractor.extractors.variants.model import variant_records
from extractor.navigation import urls
from extractor.navigation.catalogues import Entry
from extractor.navigation.links import Topic, locale_of_links, topic_of
from extractor.navigation.pages import (
    SitePage,
    is_front_page,
    leads_on,
    may_lead_on,
    survey_page,
)
from extractor.navigation.sitemaps import read_link_list, robots_sitemaps
from extractor.net.pace import Pace
from extractor.state.job import Job
from extractor.state.log import printable
from extractor.state.queue import RequestQueue
from extractor.state.request_state import PageOver, RequestState
from extractor.state.rerun import Rerun
from extractor.state.tallies import Tally
from extractor.state.tasks import Task, seed_id
from extractor.threads import off_the_loop

logger = logging.getLogger(__name__)

_LINKS_AT_ONCE = 1_000
_IN_USE = "discovery"


class Discovery:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._arguments, job = crawler, shared(crawler, Arguments), shared(crawler, Job)
        self._store, self._frontier, self._links = job.findings, job.frontier, shared(crawler, Links)
        self._wanted = UrlFilter(self._arguments.include, self._arguments.exclude)
        self._rerun, self._pace = shared(crawler, Rerun), shared(crawler, Pace)
        self._recalled = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        discovery, queue = cls(crawler), shared(crawler, RequestQueue)
        queue.on_queued, queue.on_ending = discovery._queued, discovery._ending
        return discovery

    def _findings(self, task: Task) -> Findings:
        return Findings(self._store, task.seed)

    def _requests(self, state: RequestState, links: Iterable[Link]) -> list[Request]:
        return self._requests_for(state, (link.task(state.task) for link in links))

    def _requests_for(self, state: RequestState, tasks: Iterable[Task]) -> list[Any]:
        return [request for task in tasks if (request := self._links.follow(state, task))]

    def wanted(self, found: list[str]) -> list[str]:
        """Those of a sitemap's URLs that `include` and `exclude` allow."""
        return [url for url in found if not self._wanted.refusal(url)] if self._wanted else found

    # Pages

    async def of_page(self, state: RequestState, result: PageResult, mode: str) -> AsyncIterator[list[Any]]:
        """The Requests for a page's categories and variants. Raises PageOver unless its items are to be taken."""
        async for requests in self._of_site_page(state, result, mode):
            yield requests
        if self._arguments.variants and not state.earlier:
            yield self._requests_for(state, await split_into_variants(state, result))

    async def _of_site_page(self, state: RequestState, result: PageResult, mode: str) -> AsyncIterator[list[Request]]:
        task, document, reading = state.task, result.document, result.reading
        if is_root := task.role == "seed":
            page = await self.as_root(state, result)
        else:
            page = await _survey(state, result) if task.discovery and task.role in ("link", "entry") else None
        if page is None:
            return
        if is_root:
            self._begin(task, document)
        elif Step.of(task).kind == "category" and urls.is_home(document.url) and not urls.is_home(task.url):
            self._findings(task).leave_out([(task.url, "redirects to the home page", task.url)])
        topic = _topic(state)
        judge = PageJudge(self._findings(task), Step.of(task), topic, self._wanted)
        links = (
            judge.start(document, page, may_render=mode != "never", is_rendered=bool(state.steps)) if is_root else []
        )
        visit = judge.visit(document, reading, page)
        yield self._requests(state, links + visit.links)
        if page.role == "hub" and result.next_url:
            judge.further_page(document.url, result.next_url)
        if Step.of(task).kind == "menu":
            async for opened in opened_menus(state, self._pace, self._findings(task)):
                shown = await off_the_loop(len(opened.html), partial(new_links, opened, document, topic))
                yield self._requests(state, judge.visit(opened, reading, replace(page, links=shown)).links)
        if visit.instead:
            raise _done(state, visit.instead)
        if page.role == "item":
            state.evidence = "it is the page of one item"

    async def as_root(self, state: RequestState, result: PageResult) -> SitePage | None:
        """A seed's page, if the seed means everything under it."""
        scope, document = self._arguments.scope, result.document
        is_home, is_item = urls.is_home(state.task.url), result.reading.kind == "detail" and result.reading.confident
        if scope == "list" or (scope == "auto" and is_item and not is_home):
            return None
        is_home = is_home or is_front_page(document)
        if scope == "auto" and not (is_home or may_lead_on(result.reading, _is_paged(result))):
            return None
        page = await _survey(state, result, is_home=is_home)
        return page if scope == "site" or leads_on(document, page, _topic(state)) else None

    def _begin(self, task: Task, document: Document) -> None:
        """The seed's task tells all that follow from it what they are part of."""
        top = "" if urls.is_home(task.url) or urls.is_home(document.url) else document.url
        task.discovery = Step("root", top, document.language[:2], document.memo(locale_of_links), owner=task.id).dump()
        self._frontier.put(_IN_USE, True)
        self._queued(task)
        logger.info("Crawling everything under %s; -a scope=list would read only its own list", printable(task.url))

    def new_to_site(
        self, task: Task, records: dict[int, Record], entries: dict[int, str]
    ) -> tuple[dict[int, Record], dict[int, str]]:
        """Those of a list's records and entries that no other list of the seed has shown."""
        if task.is_file or task.role == "detail":
            return records, entries
        findings = self._findings(task)
        items = [*(record.values for record in records.values()), *({"url": url} for url in entries.values())]
        is_new = new_items(findings, Step.of(task), items, self._wanted)
        if self._rerun.earlier:
            is_new = [new and not old for new, old in zip(is_new, findings.were_emitted(items), strict=True)]
        kept = {key for key, new in zip([*records, *entries], is_new, strict=True) if new}
        return {k: one for k, one in records.items() if k in kept}, {k: url for k, url in entries.items() if k in kept}

    # Files

    async def of_file(
        self, state: RequestState, response: Response, take: Callable[[PageResult], list[Any]]
    ) -> AsyncGenerator[list[Any]]:
        """The output of a robots.txt, a sitemap or a page of a catalogue. `take` gives that of some records."""
        step, findings = Step.of(state.task), self._findings(state.task)
        triage.check_status(state.task, response.status, None)
        if step.kind == "robots":
            named = robots_sitemaps(response.body, response.url)
            yield self._requests(state, sitemaps.after_robots(findings, step, state.task.url, named))
            raise _done(state, f"it names {len(named)} sitemaps")
        if step.kind == "sitemap":
            async for requests in self._of_sitemap(state, response, step):
                yield requests
            return
        batch = catalogue.read(findings, step, response.body.decode("utf-8-sig", "replace"))
        readings = self._readings(batch.entries)
        yield [one for reading in readings for one in take(PageResult(Document("", response.url), reading))]
        yield self._requests(state, batch.links)
        if not batch.entries:
            raise _done(state, batch.note)
        state.evidence = "it is a page of the catalogue"

    def _readings(self, entries: list[Entry]) -> list[Reading]:
        """As cards, those whose own pages are wanted; and the others as they are."""
        details, variants = self._arguments.details, self._arguments.variants
        cards = [entry.record for entry in entries if details or (variants and entry.variants is None)]
        whole = [
            record
            for entry in entries
            if not details and (entry.variants or not variants)
            for record in (
                variant_records(entry.record, entry.variants) if variants and entry.variants else [entry.record]
            )
        ]
        return [Reading("listing", cards, "structured"), Reading("other", whole, "structured")]

    async def _of_sitemap(self, state: RequestState, response: Response, step: Step) -> AsyncIterator[list[Request]]:
        found = await off_the_loop(len(response.body), partial(read_link_list, response.body, response.url))
        if found is None:
            raise PageRefused("it is not a sitemap")
        findings, topic, url = self._findings(state.task), _topic(state), state.task.url
        if found.kind == "index":
            yield self._requests(state, sitemaps.parts_of(step, found, topic))
        for start in range(0, 0 if found.kind == "index" else len(found.urls), _LINKS_AT_ONCE):
            part = found.urls[start : start + _LINKS_AT_ONCE]
            yield self._requests(state, sitemaps.sort_out(findings, step, url, part, topic, self._wanted))
            await asyncio.sleep(0)
        state.found += len(found.urls)
        if not found.complete:
            raise PageOver("extracted", f"the sitemap breaks off after {len(found.urls)} URLs", "partial")
        raise _done(state, f"it names {len(found.urls)} {'sitemaps' if found.kind == 'index' else 'pages'}")

    # Rounds

    def _queued(self, task: Task) -> None:
        if self._rerun.earlier and not self._recalled:
            self._recall_earlier_items()
        self._findings(task).count(("queued",), [task.id])

    def _recall_earlier_items(self) -> None:
        """A rerun must know them under their URLs in other categories too."""
        self._recalled = True
        self._frontier.put(_IN_USE, True)
        for run in self._rerun.earlier_runs():
            seeds = {seed["url"] for seed in run.seeds() if "discovery" in seed}
            for item in run.items():
                if (meta := item.get("_meta") or {}).get("seed") in seeds and meta.get("read_by") != "card":
                    Findings(self._store, meta["seed"]).note_emitted(item)

    def _ending(self, state: RequestState, over: PageOver) -> PageOver:
        """The seed's last page queues the next round before it ends, so the seed never looks finished in between."""
        task, step, findings = state.task, Step.of(state.task), self._findings(state.task)
        if task.role == "link":
            if step.probe == task.id:
                findings.count(("tried", step.group), [task.id])
            is_amiss = over.verdict or over.outcome == "skipped"
            if is_amiss and not is_loss(findings, step, task.url, over):
                # A sitemap that is not in its usual place, or a catalogue that is closed, is no failure.
                outcome = "skipped" if task.is_file and over.outcome != "extracted" else over.outcome
                state.evidence, over = over.reason, PageOver(outcome, over.reason, None)
        findings.count(("ended",), [task.id])

        def follow(link: Link) -> None:
            for request in self._requests(state, [link]):
                self._crawler.engine.crawl(request)

        Planner(findings, follow).plan()
        return over

    # The end

    def conclude(self, tally: Tally) -> dict[str, Any] | None:
        """What the seed's record says of its site, if it was crawled whole. The tally gains its doubts or evidence."""
        counts = Findings(self._store, tally.url).counts() if self._lists is not None else None
        return conclude(tally, counts, (self._lists or {}).get(seed_id(tally.url), [])) if counts else None

    @cached_property
    def _lists(self) -> dict[int, list[Tally]] | None:
        """Each seed's lists, once the crawl has ended; None if no site was crawled whole."""
        if not self._frontier.get(_IN_USE):
            return None
        lists: dict[int, list[Tally]] = defaultdict(list)
        for tally in self._frontier.tallies():
            if tally.parent and tally.listed:
                lists[tally.parent].append(tally)
        return lists


def _topic(state: RequestState) -> Topic:
    assert state.schema
    return topic_of(state.schema)


async def _survey(state: RequestState, result: PageResult, *, is_home: bool = False) -> SitePage:
    document, is_paged = result.document, _is_paged(result)
    if result.reading.kind == "detail" and not (document.is_parsed or is_home or state.task.role == "seed"):
        return SitePage("item", [], has_items=True)  # Known rules have read it, and an item's links are not followed.
    facts = {"is_home": is_home, "is_paged": is_paged, "is_seed": state.task.role == "seed"}
    survey = partial(survey_page, document, result.reading, _topic(state), **facts)
    return await off_the_loop(len(document.html), survey)


def _is_paged(result: PageResult) -> bool:
    return bool(result.next_url or result.has_pager or result.total) or result.control is not None


def _done(state: RequestState, what: str) -> PageOver:
    """The end of a page that has no items to give, and lacks none."""
    state.evidence = what
    return PageOver("extracted" if state.found else "empty", what, None)

"""Looking at one URL, or one saved page, the way a crawl would."""

from __future__ import annotations

import asyncio
import json
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel, ValidationError
from scrapy.crawler import Crawler
from scrapy.settings import Settings

from extractor.arguments import Arguments
from extractor.browser.views import Mark
from extractor.chain import ExtractorChain
from extractor.components import shared
from extractor.configuration import overrides_folder
from extractor.discovery.crawl import Discovery
from extractor.dom.document import Document
from extractor.dom.limits import MAX_PAGE_SIZE
from extractor.errors import ExtractorError, InputError, PageRefused
from extractor.extraction.fetching import Fetcher
from extractor.extraction.reader import Reader, Readers
from extractor.extraction.result import PageResult, make_result, paging_of
from extractor.extraction.routes import Route
from extractor.extractors.result import Reading
from extractor.llm import ModelError
from extractor.overrides import Overrides
from extractor.pipelines.validate import error_list, json_values
from extractor.reports.samples.sample import Sample, take_sample
from extractor.reports.samples.sitemaps import SitemapSize, measure_sitemaps
from extractor.schemas import load_schema
from extractor.sources import open_source
from extractor.state.database import Database
from extractor.state.job import JobLedger
from extractor.state.queue import RequestQueue
from extractor.state.request_state import RequestState
from extractor.state.sites import FileSiteStore
from extractor.state.tasks import Task

SAMPLE_PAGES = 4
SITE_PAGES, MOST_SITE_PAGES = 10, 24
"""For a whole site; and with those added for pages that only lead on to others."""
_OUTLINED_RECORDS = 60


@dataclass(slots=True)
class Inspection:
    schema: type[BaseModel]
    details: bool = False
    sample: Sample = field(default_factory=lambda: Sample([]))
    results: list[tuple[Task, PageResult]] = field(default_factory=list)
    """Each page as it was first read. The tasks go on changing, so they tell how each list went on."""
    needs_browser: bool = False
    """A rendered page gave more than the plain one, or the browser was asked for."""
    rendered_because: str = ""
    renders_aside: int = 0
    sitemaps: SitemapSize | None = None
    picture: bytes | None = None
    no_picture: str = "no page could be read"

    @property
    def steps(self) -> int:
        """Batches that a click or a scroll brought. A page that was read again counts once."""
        return sum({task.id: task.step for task, _ in self.results}.values())

    @property
    def first(self) -> PageResult | None:
        """None for a sitemap or a feed, and for a page that could not be read."""
        return next((result for task, result in self.results if task.role == "seed"), None)


def inspect_url(url: str, settings: Settings, arguments: Mapping[str, str], *, picture: bool) -> Inspection:
    found = Inspection(load_schema(arguments["schema"]))
    routes: list[Route] = []

    async def observe(sender: Crawler, state: RequestState, result: PageResult) -> None:
        reader, fetcher = shared(sender, Readers).of(state.schema), shared(sender, Fetcher)
        routes.append(reader.routes.of(state.task.url))
        found.needs_browser |= fetcher.mode(state) == "always"
        found.details = shared(sender, Arguments).details or shared(sender, Arguments).variants
        found.results.append((state.task, result))
        found.rendered_because = found.rendered_because or state.rendered_because
        if state.task.role == "seed" and await shared(sender, Discovery).as_root(state, result):
            found.sitemaps = await measure_sitemaps(fetcher, state, result.document.url)
        if found.sitemaps and "max_pages" not in arguments:
            hubs = sum(task.role == "link" and not one.reading.count for task, one in found.results)
            shared(sender, RequestQueue).allow(min(SITE_PAGES + 2 * hubs, MOST_SITE_PAGES))
        if picture and len(found.results) == 1:
            found.renders_aside = int(not state.steps)
            failures: tuple[type[Exception], ...] = (*fetcher.retries.fetch_errors, PageRefused, ModelError)
            try:
                found.picture = await _picture(reader, fetcher, state, result)
            except failures as error:
                found.no_picture = str(error)

    settings.set("EXTRACTOR_FIELD_SOURCES", True, "cmdline")
    if picture:
        settings.set("EXTRACTOR_BLOCK_RESOURCES", ["media"], "spider")
    found.sample = take_sample(
        settings, {"max_pages": str(SAMPLE_PAGES), **arguments, "seeds": json.dumps([url])}, observe
    )
    found.needs_browser |= any(route.needs_browser or route.goes_on for route in routes)
    return found


async def _picture(reader: Reader, fetcher: Fetcher, state: RequestState, result: PageResult) -> bytes:
    """Of the crawl's own tab. A page that needed none is rendered once more, aside."""
    from extractor.browser.tab import Tab  # with Playwright, which a served site does not need otherwise

    if isinstance(state.steps, Tab):
        return await state.steps.picture(_marks(result.reading))
    aside = RequestState(Task(state.task.url, state.seed), state.origin, state.schema)
    try:
        await fetcher.download(aside, fetcher.rendered(aside, "a screenshot"))
        if not isinstance(aside.steps, Tab):
            raise PageRefused("the browser shows no page at this address")
        return await aside.steps.picture(_marks(await reader.chain.read(aside.steps.view.document)))
    finally:
        aside.close_page()


def _marks(reading: Reading) -> list[Mark]:
    marks = []
    for record in reading.records[:_OUTLINED_RECORDS]:
        marks += [Mark(node, []) for node in record.nodes]
        fields: dict[object, Mark] = {}
        for name, evidence in record.evidence.items():
            if evidence.node is not None and record.values.get(name) is not None:
                fields.setdefault(evidence.node, Mark(evidence.node, [])).names.append(name)
        marks += fields.values()
    return marks


def fetch_pages(urls: Sequence[str], settings: Settings, arguments: Mapping[str, str]) -> list[Document]:
    """The pages as a crawl gets them, rendered if they need it. Raises ExtractorError if none can be had."""
    documents: dict[int, Document] = {}

    async def observe(sender: Crawler, state: RequestState, result: PageResult) -> None:
        if state.task.role == "seed":
            documents.setdefault(state.task.id, result.document)

    settings.setdict({"EXTRACTOR_LLM_MODEL": "", "EXTRACTOR_STRATEGY": "auto"}, "cmdline")
    sample = take_sample(
        settings, {"max_pages": str(len(urls)), "scope": "list", **arguments, "seeds": json.dumps(urls)}, observe
    )
    if not documents:
        raise ExtractorError(f"no page could be read: {'; '.join(page['reason'] for page in sample.tried[:3])}")
    return list(documents.values())


def read_saved(path: Path) -> bytes:
    if not os.path.lexists(path):
        raise InputError(f"there is no file {path} (if you mean a web address, begin it with https://)")
    with open_source(str(path)) as file:
        return file.read(MAX_PAGE_SIZE + 1)


def inspect_file(path: Path, url: str, settings: Settings, schema: str) -> Inspection:
    """A saved page is only parsed: nothing in it is run, and nothing that it names is fetched."""
    html = read_saved(path)
    found = Inspection(load_schema(schema))
    try:
        result = asyncio.run(_extract_saved(html, url, settings, found))
    except ModelError as error:
        raise ExtractorError(f"the model failed: {error}") from error
    found.results.append((Task(url, url), result))
    for record in result.reading.records:
        try:
            found.sample.items.append(json_values(found.schema.model_validate(record.values, by_name=True)))
        except ValidationError as error:
            found.sample.rejects.append({"errors": error_list(error)})
    return found


async def _extract_saved(html: bytes, url: str, settings: Settings, found: Inspection) -> PageResult:
    settings.set("EXTRACTOR_FIELD_SOURCES", True, "cmdline")
    state = Path(settings["EXTRACTOR_STATE_DIR"])
    overrides = Overrides.load(overrides_folder(settings))
    counts: Counter[str] = Counter()
    chain = ExtractorChain(
        found.schema,
        settings,
        store=FileSiteStore(state / "sites"),
        overrides=overrides,
        ledger=JobLedger(Database(None)),
        count=lambda name, amount: counts.update({f"extractor/{name}": amount}),
        event=lambda kind, site, detail: found.sample.events.append({"kind": kind, "detail": detail}),
    )
    try:
        document = Document(html, url, currency=overrides.for_url(url).currency)
        reading = await chain.read(document)
    finally:
        await chain.close()
    if not reading.records and not chain.can_fill:
        raise ExtractorError("nothing on the page suits the schema: try --suggest, or set EXTRACTOR_LLM_MODEL")
    found.sample.stats, found.sample.has_model = dict(counts), chain.has_model
    paging = paging_of(document, reading)
    return make_result(document, reading, paging, paging.next_url, first_page=True)

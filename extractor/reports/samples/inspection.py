"""Looking at one address, or one saved page, the way a crawl would."""

from __future__ import annotations

import asyncio
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel, ValidationError
from scrapy.settings import Settings

from extractor.browser.views import Mark
from extractor.chain import build_chain
from extractor.crawl.fetching import fetch, render_mode, rendered_request
from extractor.crawl.routes import Route
from extractor.crawl.session import Crawl, overrides_folder
from extractor.crawl.sheet import Sheet, make_sheet, paging_of
from extractor.crawl.stores import JobLedger
from extractor.crawl.visit import Visit
from extractor.dom.document import Document
from extractor.dom.limits import MAX_PAGE_SIZE
from extractor.errors import ExtractorError, InputError, PageRefused
from extractor.extractors.result import Reading
from extractor.llm import ModelError
from extractor.overrides import Overrides
from extractor.pipelines.validate import json_values
from extractor.reports.samples.sample import Sample, take_sample
from extractor.schemas import load_schema
from extractor.state.database import Database
from extractor.state.sites import FileSiteStore
from extractor.state.tasks import Task

SAMPLE_PAGES = 4
_OUTLINED_RECORDS = 60


@dataclass(slots=True)
class Inspection:
    schema: type[BaseModel]
    details: bool = False
    sample: Sample = field(default_factory=lambda: Sample([]))
    sheets: list[tuple[Task, Sheet]] = field(default_factory=list)
    """Each page as it was first read. The tasks go on changing, so they tell how each list went on."""
    needs_browser: bool = False
    """A rendered page gave more than the plain one, or the browser was asked for."""
    rendered_because: str = ""
    renders_aside: int = 0
    picture: bytes | None = None
    no_picture: str = "no page could be read"

    @property
    def steps(self) -> int:
        """Batches that a click or a scroll brought. A page that was read again counts once."""
        return sum({task.id: task.step for task, _ in self.sheets}.values())

    @property
    def first(self) -> Sheet | None:
        """None for a sitemap or a feed, and for a page that could not be read."""
        return next((sheet for task, sheet in self.sheets if task.role == "seed"), None)


def inspect_url(url: str, settings: Settings, arguments: Mapping[str, str], *, picture: bool) -> Inspection:
    found = Inspection(load_schema(arguments["schema"]))

    routes: list[Route] = []

    async def observe(crawl: Crawl, visit: Visit, sheet: Sheet) -> None:
        routes.append(crawl.routes.of(visit.task.url))
        found.needs_browser |= render_mode(crawl, visit.task.url) == "always"
        found.details = crawl.arguments.details
        found.sheets.append((visit.task, sheet))
        found.rendered_because = found.rendered_because or visit.rendered_because
        if picture and len(found.sheets) == 1:
            found.renders_aside = int(not visit.steps)
            failures: tuple[type[Exception], ...] = (*crawl.fetch_errors, PageRefused, ModelError)
            try:
                found.picture = await _picture(crawl, visit, sheet)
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


async def _picture(crawl: Crawl, visit: Visit, sheet: Sheet) -> bytes:
    """Of the crawl's own tab. A page that needed none is rendered once more, aside."""
    from extractor.browser.tab import Tab  # with Playwright, which a served site does not need otherwise

    if isinstance(visit.steps, Tab):
        return await visit.steps.picture(_marks(sheet.reading))
    aside = Visit(Task(visit.task.url, visit.seed))
    try:
        await fetch(crawl, rendered_request(crawl, aside, "a screenshot"))
        if not isinstance(aside.steps, Tab):
            raise PageRefused("the browser shows no page at this address")
        return await aside.steps.picture(_marks(await crawl.chain.read(aside.steps.view.document)))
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


def inspect_file(path: Path, url: str, settings: Settings, schema: str) -> Inspection:
    """A saved page is only parsed: nothing in it is run, and nothing that it names is fetched."""
    try:
        with path.open("rb") as file:
            html = file.read(MAX_PAGE_SIZE + 1)
    except FileNotFoundError:
        raise InputError(f"there is no file {path} (if you mean a web address, begin it with https://)") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    found = Inspection(load_schema(schema))
    try:
        sheet = asyncio.run(_read_saved(html, url, settings, found))
    except ModelError as error:
        raise ExtractorError(f"the model failed: {error}") from error
    found.sheets.append((Task(url, url), sheet))
    for record in sheet.reading.records:
        try:
            found.sample.items.append(json_values(found.schema.model_validate(record.values, by_name=True)))
        except ValidationError as error:
            errors = [{"field": ".".join(map(str, e["loc"])), "message": e["msg"]} for e in error.errors()]
            found.sample.rejects.append({"errors": errors})
    return found


async def _read_saved(html: bytes, url: str, settings: Settings, found: Inspection) -> Sheet:
    settings.set("EXTRACTOR_FIELD_SOURCES", True, "cmdline")
    state = Path(settings["EXTRACTOR_STATE_DIR"])
    overrides = Overrides.load(overrides_folder(settings["EXTRACTOR_OVERRIDES"], state))
    counts: Counter[str] = Counter()
    chain = build_chain(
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
        raise ExtractorError(f"the page has no schema.org data for {found.schema.__name__}: set EXTRACTOR_LLM_MODEL")
    found.sample.stats, found.sample.has_model = dict(counts), chain.has_model
    paging = paging_of(document, reading)
    return make_sheet(document, reading, paging, paging.next_url, first_page=True)

"""One crawl with the user's settings, in a state folder that is thrown away, and all that it recorded."""

from __future__ import annotations

import shutil
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings

from extractor.components import shared
from extractor.configuration import state_folder
from extractor.dom.urls import site_of
from extractor.errors import ExtractorError
from extractor.extraction.reader import Readers
from extractor.extraction.result import PageResult
from extractor.net.pace import Pace
from extractor.runner import run_to_the_end
from extractor.signals import page_read
from extractor.state.job import Job
from extractor.state.request_state import RequestState
from extractor.state.rerun import undone_tasks
from extractor.state.runs import Record, Run
from extractor.state.status import RunStatus
from extractor.state.tallies import OVER_LIMIT
from extractor.state.tasks import Task

# Everything by which a crawl would leave a trace or join a job.
_NO_TRACE: dict[str, Any] = {
    "JOBDIR": None,
    "EXTRACTOR_PAGE_LOG": "",
    "EXTRACTOR_REJECTS": "",
    "EXTRACTOR_NOTIFY": "",
    "EXTRACTOR_CACHE": False,
    "EXTRACTOR_DISTRIBUTED": False,
    "EXTRACTOR_PROGRESS": False,
}
_LEARNED = ("sites", "overrides")

Observer = Callable[[Crawler, RequestState, PageResult], Awaitable[None]]
"""A receiver of `page_read`, whose parameters are named `sender`, `state` and `result`."""


@dataclass(slots=True)
class Sample:
    items: list[Record]
    pages: list[Record] = field(default_factory=list)
    seeds: list[Record] = field(default_factory=list)
    events: list[Record] = field(default_factory=list)
    rejects: list[Record] = field(default_factory=list)
    todo: list[Task] = field(default_factory=list)
    """What a full crawl would go on with."""
    stats: dict[str, Any] = field(default_factory=dict)
    seconds: float = 0
    intervals: dict[str, float] = field(default_factory=dict)
    """For each site, the seconds between requests that the rate and its robots.txt ask for."""
    has_model: bool = False

    def stat(self, name: str) -> Any:
        return self.stats.get(f"extractor/{name}", 0)

    @property
    def is_complete(self) -> bool:
        return all(seed["verdict"] == "complete" for seed in self.seeds)

    @property
    def tried(self) -> list[Record]:
        """The pages that were within the sample's limit."""
        return [page for page in self.pages if (page["outcome"], page["reason"]) != ("skipped", OVER_LIMIT)]


def leave_no_trace(settings: Settings, user: Settings | None, folder: str) -> None:
    """Make `folder` the state folder, with a copy of the rules and overrides that the `user`'s settings lead to."""
    for source in (state_folder(user) / name for name in _LEARNED) if user else ():
        try:
            if source.is_dir():
                shutil.copytree(source, Path(folder, source.name))
        except OSError as error:
            raise ExtractorError(f"cannot read what was learned in {source.parent}: {error}") from error
    settings.setdict(_NO_TRACE | {"EXTRACTOR_STATE_DIR": folder}, "cmdline")


@contextmanager
def scratch(settings: Settings, *, learned: bool = True) -> Iterator[Settings]:
    """Settings for samples, whose items go to none of the user's own systems."""
    with TemporaryDirectory(prefix="extractor-") as folder:
        own = settings.copy()
        leave_no_trace(own, settings if learned else None, folder)
        own.setdict({"FEEDS": {}, "ITEM_PIPELINES": {}}, "cmdline")
        # What goes wrong is in the sample. -L brings the log back.
        own.set("LOG_LEVEL", "CRITICAL", "spider")
        yield own


def take_sample(settings: Settings, arguments: Mapping[str, str], observer: Observer | None = None) -> Sample:
    """Crawl, which a process can do once. Raises ExtractorError if the crawl could not run, or was stopped."""
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler("items")
    if observer:
        crawler.signals.connect(observer, page_read)
    run_to_the_end(process, crawler, dict(arguments))
    if failure := shared(crawler, RunStatus).failure:
        raise failure
    run = Run.load(shared(crawler, Job).record.folder) if crawler.spider else None
    if not (run and run.started and run.finished) or run.finish_reason == "shutdown":
        raise ExtractorError("the crawl was stopped before its end")
    pages = list(run.pages())
    return Sample(
        items=list(run.items()),
        pages=pages,
        seeds=list(run.seeds()),
        events=list(run.events()),
        rejects=list(run.rejects()),
        todo=list(undone_tasks(run)),
        stats=run.stats,
        seconds=(run.finished - run.started).total_seconds(),
        intervals={site_of(page["seed"]): shared(crawler, Pace).interval(page["seed"]) for page in pages},
        has_model=any(reader.chain.has_model for reader in shared(crawler, Readers).by_schema.values()),
    )

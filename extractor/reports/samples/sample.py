"""One crawl with the user's settings, in a state folder that is thrown away, and all that it recorded."""

from __future__ import annotations

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from extractor.crawl.running import run_to_the_end
from extractor.crawl.session import Crawl, Observer
from extractor.dom.urls import site_of
from extractor.errors import ExtractorError
from extractor.state.runs import Record, Run
from extractor.state.tallies import OVER_LIMIT

# Everything by which a crawl would leave a trace, join a job, or hand its items to the user's own systems.
_NO_TRACE: dict[str, Any] = {
    "FEEDS": {},
    "ITEM_PIPELINES": {},
    "JOBDIR": None,
    "EXTRACTOR_PAGE_LOG": "",
    "EXTRACTOR_REJECTS": "",
    "EXTRACTOR_CACHE": False,
    "EXTRACTOR_DISTRIBUTED": False,
    "EXTRACTOR_PROGRESS": False,
}
_LEARNED = ("sites", "overrides")


@dataclass(slots=True)
class Sample:
    items: list[Record]
    pages: list[Record] = field(default_factory=list)
    seeds: list[Record] = field(default_factory=list)
    events: list[Record] = field(default_factory=list)
    rejects: list[Record] = field(default_factory=list)
    stats: dict[str, Any] = field(default_factory=dict)
    seconds: float = 0
    intervals: dict[str, float] = field(default_factory=dict)
    """For each site, the seconds between requests that the rate and its robots.txt ask for."""
    has_model: bool = False

    def stat(self, name: str) -> Any:
        return self.stats.get(f"extractor/{name}", 0)

    @property
    def tried(self) -> list[Record]:
        """The pages that were within the sample's limit."""
        return [page for page in self.pages if (page["outcome"], page["reason"]) != ("skipped", OVER_LIMIT)]


@contextmanager
def scratch(settings: Settings, *, learned: bool = True) -> Iterator[Settings]:
    """Settings for samples. With `learned`, they start from a copy of the user's rules and overrides."""
    state = Path(settings["EXTRACTOR_STATE_DIR"]).expanduser()
    with TemporaryDirectory(prefix="extractor-") as folder:
        try:
            for name in _LEARNED if learned else ():
                if (state / name).is_dir():
                    shutil.copytree(state / name, Path(folder, name))
        except OSError as error:
            raise ExtractorError(f"cannot read what was learned in {state}: {error}") from error
        own = settings.copy()
        own.setdict(_NO_TRACE | {"EXTRACTOR_STATE_DIR": folder}, "cmdline")
        # What goes wrong is in the sample. -L brings the log back.
        own.set("LOG_LEVEL", "CRITICAL", "spider")
        yield own


def take_sample(settings: Settings, arguments: Mapping[str, str], observer: Observer | None = None) -> Sample:
    """Crawl, which a process can do once. Raises ExtractorError if the crawl could not run, or was stopped."""
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler("items")

    def attach() -> None:
        Crawl.of(crawler).observer = observer

    crawler.signals.connect(attach, signals.spider_opened)
    run_to_the_end(process, crawler, dict(arguments))
    crawl: Crawl | None = getattr(crawler.spider, "crawl", None)
    if crawl and crawl.failure:
        raise crawl.failure
    run = Run.load(crawl.record.folder) if crawl else None
    if not (crawl and run and run.started and run.finished) or run.finish_reason == "shutdown":
        raise ExtractorError("the crawl was stopped before its end")
    pages = list(run.pages())
    return Sample(
        items=list(run.items()),
        pages=pages,
        seeds=list(run.seeds()),
        events=list(run.events()),
        rejects=list(run.rejects()),
        stats=run.stats,
        seconds=(run.finished - run.started).total_seconds(),
        intervals={site_of(page["seed"]): crawl.pace.interval(page["seed"]) for page in pages},
        has_model=crawl.chain.has_model,
    )

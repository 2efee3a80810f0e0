"""The crawl log: the run's counts, and its lines on pages, items, rejects and events."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Mapping
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.statscollectors import StatsCollector

from extractor.components import shared
from extractor.state import runs
from extractor.state.database import Database
from extractor.state.job import Job
from extractor.state.record import RunRecord, line, now
from extractor.state.tasks import Task

logger = logging.getLogger(__name__)

SHOWN_BAD_ROWS = 20
_MAX_REASON = 400
_NOT_FETCHED = dict.fromkeys(("fetched_by", "read_by", "rendered_because", "status"))


def printable(text: str) -> str:
    """Page text made safe for a log line or a terminal."""
    text = text[:_MAX_REASON]
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def page_line(task: Task, outcome: str, reason: str, how: Mapping[str, Any] = _NOT_FETCHED) -> bytes:
    entry = {"url": task.url, "outcome": outcome, "reason": reason, "items": task.items, "seed": task.seed}
    return line({**entry, **how, "attempts": task.attempts + bool(how["fetched_by"]), "role": task.role})


def todo_line(task: Task) -> bytes:
    """The task as a line for a rerun to start from."""
    return task.dump(progress=False) + b"\n"


class CrawlLog:
    """Lines wait in the run's record until the queue commits them."""

    def __init__(self, stats: StatsCollector, database: Database, record: RunRecord) -> None:
        self._stats, self._record = stats, record
        self.counts: Counter[str] = Counter(database.get("counts") or {})
        """Our stats. They are kept with the job, so a resumed run counts on."""
        self.pages_before = self.counts["pages"]
        self.bad_rows = 0
        self.first_bad_rows: list[str] = []
        for name, value in self.counts.items():
            stats.set_value(f"extractor/{name}", value)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        job = shared(crawler, Job)
        return cls(crawler.stats, job.database, job.record)

    def count(self, name: str, amount: Any = 1) -> None:
        self.counts[name] += amount
        self._stats.set_value(f"extractor/{name}", self.counts[name])

    def event(self, kind: str, site: str, detail: str) -> None:
        detail = printable(detail)
        self.count(f"events/{kind}")
        self._record.add(runs.EVENTS_FILE, line({"at": now(), "kind": kind, "site": site, "detail": detail}))
        level = logging.INFO if kind in ("learned", "slot", "api") else logging.WARNING
        logger.log(level, "%s: %s", site or kind.replace("_", " "), detail)

    def bad_row(self, detail: str) -> None:
        self.bad_rows += 1
        if self.bad_rows <= SHOWN_BAD_ROWS:
            self.first_bad_rows.append(detail)
        if self.bad_rows > self.counts["events/bad_seed"]:  # not reported before a resume
            self.event("bad_seed", "", detail)

    def item(self, values: dict[str, Any]) -> None:
        self._record.add(runs.ITEMS_FILE, line(values))
        self.counts["items"] += 1

    def reject(self, values: dict[str, Any], errors: list[dict[str, str]], meta: Mapping[str, Any]) -> None:
        self.count("rejects")
        where = {"url": meta.get("source_url"), "seed": meta.get("seed")}
        self._record.add(runs.REJECTS_FILE, line({"item": values, "errors": errors} | where))

    def page(self, task: Task, outcome: str, entry: bytes, *, redo: bool) -> None:
        self.count("pages")
        self.count(f"pages/{outcome}")
        self._record.add(runs.PAGES_FILE, entry)
        if redo:
            self._record.add(runs.TODO_FILE, todo_line(task))

    def flush(self) -> None:
        self.count("items", 0)
        self._record.flush()

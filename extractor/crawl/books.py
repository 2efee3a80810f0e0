"""The crawl's books: every task that enters ends with one line, and nothing is finished before its items are safe."""

from __future__ import annotations

import logging
import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler

from extractor.crawl.record import TODO_FILE, RunRecord, line, now
from extractor.crawl.visit import Item, PageOver, Visit, visit_of
from extractor.state import runs
from extractor.state.database import Database
from extractor.state.frontier import Admission, Frontier
from extractor.state.tallies import OVER_LIMIT, Ending, Verdict
from extractor.state.tasks import Task

logger = logging.getLogger(__name__)

_MAX_REASON = 400
_NOT_VISITED = dict.fromkeys(("fetched_by", "read_by", "rendered_because", "status"))


def printable(text: str) -> str:
    """Page text made safe for a log line or a terminal."""
    text = text[:_MAX_REASON]
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def page_line(task: Task, outcome: str, reason: str, visit: Visit | None = None) -> bytes:
    entry = {"url": task.url, "outcome": outcome, "reason": reason, "items": task.items, "seed": task.seed}
    how = {name: getattr(visit, name) or None for name in _NOT_VISITED} if visit else _NOT_VISITED
    return line(entry | how | {"attempts": task.attempts + bool(how["fetched_by"])})


def afresh(task: Task) -> bytes:
    """The task as a line for a rerun to start from."""
    return task.dump(progress=False) + b"\n"


class Books:
    def __init__(
        self, crawler: Crawler, frontier: Frontier, database: Database, record: RunRecord, max_pages: int | None
    ) -> None:
        self._stats, self._frontier, self._database, self._record = crawler.stats, frontier, database, record
        self._max_pages = max_pages
        self._retry_seconds = crawler.settings.getfloat("EXTRACTOR_RETRY_SECONDS")
        self._keys: list[int] = []
        self.counts: Counter[str] = Counter(database.get("counts") or {})
        """Our stats. They are kept with the job, so a resumed run counts on."""
        self._unsettled: dict[int, int] = dict(database.get("unsettled") or ())
        """For each leased task that has emitted items, a count that is newer than the frontier's."""
        self.pages_before = self.counts["pages"]
        self.visits: dict[int, Visit] = {}
        self.per_site: Counter[str] = Counter()
        self.ended_at = time.monotonic()
        self.flush_feeds: Callable[[], None] = lambda: None
        for name, value in self.counts.items():
            self._stats.set_value(f"extractor/{name}", value)
        crawler.signals.connect(self._item_scraped, signals.item_scraped)
        crawler.signals.connect(self._item_dropped, signals.item_dropped)
        crawler.signals.connect(self._item_error, signals.item_error)

    def count(self, name: str, amount: Any = 1) -> None:
        self.counts[name] += amount
        self._stats.set_value(f"extractor/{name}", self.counts[name])

    def event(self, kind: str, site: str, detail: str) -> None:
        detail = printable(detail)
        self.count(f"events/{kind}")
        self._record.add(runs.EVENTS_FILE, line({"at": now(), "kind": kind, "site": site, "detail": detail}))
        level = logging.INFO if kind in ("learned", "api") else logging.WARNING
        logger.log(level, "%s: %s", site or kind.replace("_", " "), detail)

    def reject(self, item: Item, errors: list[dict[str, str]]) -> None:
        item.visit.rejected += 1
        self.count("rejects")
        values = {name: value for name, value in item.items() if name != "_meta"}
        where = {"url": item["_meta"]["source_url"], "seed": item.visit.seed}
        self._record.add(runs.REJECTS_FILE, line({"item": values, "errors": errors} | where))

    def _item_scraped(self, item: Any, response: Any) -> None:
        self._record.add(runs.ITEMS_FILE, line(item if isinstance(item, dict) else _as_dict(item)))
        self.counts["items"] += 1
        if visit := visit_of(response):
            self._keys.append(item.key if isinstance(item, Item) else _key_of(item))
            visit.task.items += 1
            self._unsettled[visit.task.id] = visit.task.items
            visit.touch()
            visit.item_done()

    def _item_dropped(self, response: Any) -> None:
        if visit := visit_of(response):
            visit.item_done()

    def _item_error(self, response: Any, failure: Any) -> None:
        if visit := visit_of(response):
            visit.shortfall = visit.shortfall or f"a pipeline failed on an item: {failure.value!r}"
            visit.item_done()

    def add(self, tasks: Sequence[Task]) -> list[Admission]:
        admissions = self._frontier.add(tasks, self._max_pages)
        for task, admission in zip(tasks, admissions, strict=True):
            if admission == "over":
                self._log_page(task, "skipped", page_line(task, "skipped", OVER_LIMIT), redo=True)
        return admissions

    def begin(self, task: Task) -> Visit:
        visit = self.visits[task.id] = Visit(task)
        self.per_site[visit.site] += 1
        return visit

    def note_lease(self) -> None:
        """Store the lease before the page is fetched, so that a page that kills the process is known."""
        if self._database.durable:
            self.commit()

    def items_of(self, task: Task) -> int:
        return self._unsettled.get(task.id, task.items)

    def credit(self, task: Task) -> bool:
        """Give back a task that emitted items before a kill, with their count. It made progress, so is no suspect."""
        if task.id not in self._unsettled:
            return False
        task.items = self._unsettled.pop(task.id)
        self._frontier.release(task, time.time())
        return True

    def postpone(self, visit: Visit, seconds: float = 0) -> None:
        """Give the task back to the frontier."""
        self._end(visit, lambda: self._frontier.release(visit.task, time.time() + seconds))

    def retry(self, visit: Visit) -> None:
        visit.task.attempts += 1
        self.postpone(visit, min(self._retry_seconds * 2 ** (visit.task.attempts - 1), 60) * random.uniform(0.5, 1.5))

    def finish(self, visit: Visit, over: PageOver) -> None:
        task, reason = visit.task, printable(over.reason)
        entry = page_line(task, over.outcome, reason, visit)
        trouble = _trouble(task, over)
        why = reason if task.role == "seed" else f"{task.url}: {reason}"
        ending = Ending(task.items, visit.total, trouble, why if trouble else "")
        self._log_page(task, over.outcome, entry, redo=trouble not in (None, "gone"))
        if over.verdict:
            logger.warning("%s %s: %s", over.outcome.capitalize(), printable(task.url), reason)
        self._end(visit, lambda: self._frontier.finish(task, ending, entry))

    def _log_page(self, task: Task, outcome: str, entry: bytes, *, redo: bool) -> None:
        self.count("pages")
        self.count(f"pages/{outcome}")
        self._record.add(runs.PAGES_FILE, entry)
        if redo:
            self._record.add(TODO_FILE, afresh(task))

    def _end(self, visit: Visit, settle: Callable[[], None]) -> None:
        self.drop(visit)
        self._unsettled.pop(visit.task.id, None)
        if self._frontier.shared:
            self.commit()
            settle()
        else:
            settle()
            self.commit()

    def drop(self, visit: Visit) -> None:
        """Let go of the visit and leave its lease as it is."""
        visit.close_page()
        if self.visits.get(visit.task.id) is visit:
            del self.visits[visit.task.id]
            self.ended_at = time.monotonic()
            self.per_site[visit.site] -= 1
            if not self.per_site[visit.site]:
                del self.per_site[visit.site]

    def commit(self) -> None:
        """Store, as one step, the items so far, their keys, and all that the frontier has been told."""
        self.count("items", 0)
        self.flush_feeds()
        self._record.flush()
        if self._keys:
            self._frontier.keep(self._keys)
            self._keys = []
        if self._database.durable:
            self._database.put("counts", self.counts)
            self._database.put("unsettled", list(self._unsettled.items()))
            self._database.commit()


def _trouble(task: Task, over: PageOver) -> Verdict | None:
    """What a page's verdict means for its seed. An item that a sitemap names and that is gone is not missing."""
    verdict = over.verdict
    if task.is_sitemap and (verdict or over.outcome == "skipped"):
        return "partial"
    if verdict is None or (verdict == "gone" and task.role in ("entry", "detail")):
        return None
    return verdict if task.role == "seed" and not task.items else "partial"


def _as_dict(item: Any) -> dict[str, Any]:
    from itemadapter import ItemAdapter

    return ItemAdapter(item).asdict()


def _key_of(item: Any) -> int:
    """For an item that a user's pipeline has replaced."""
    meta = _as_dict(item).get("_meta") or {}
    return int(meta.get("key", "0"), 16)

"""The end of a crawl: a line for each page that is left, a verdict for each seed, and the exit status."""

from __future__ import annotations

import logging
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler

from extractor.checked import Checked
from extractor.components import shared
from extractor.discovery.crawl import Discovery
from extractor.errors import ExtractorError
from extractor.extensions.progress import shows_progress
from extractor.extensions.summary import Summary
from extractor.extraction.reader import Readers
from extractor.signals import run_ended, run_recorded
from extractor.state import runs
from extractor.state.frontier import StorageError
from extractor.state.job import Job
from extractor.state.log import CrawlLog, page_line, todo_line
from extractor.state.queue import RequestQueue
from extractor.state.record import line, now
from extractor.state.rerun import SEEDS_UNREAD, Rerun
from extractor.state.status import RunStatus
from extractor.state.tallies import Tally, seed_tallies
from extractor.state.tasks import Task

logger = logging.getLogger(__name__)

_NO_MODEL = (
    "nothing could fill the schema {schema}: the pages have no schema.org data for it, and no slots that suit it. "
    "See `scrapy inspect URL --suggest`, give -a examples=FILE, or name a model with EXTRACTOR_LLM_MODEL"
)


class Verdicts:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._job = crawler, shared(crawler, Job)
        self._frontier, self._record = self._job.frontier, self._job.record
        self._queue, self._log = shared(crawler, RequestQueue), shared(crawler, CrawlLog)
        self._status, self._readers = shared(crawler, RunStatus), shared(crawler, Readers)
        self._discovery = shared(crawler, Discovery)
        self._summary, self._rerun = Summary(crawler), shared(crawler, Rerun)
        self._keep_runs = Checked(crawler.settings).whole("EXTRACTOR_KEEP_RUNS")
        self._reason = "shutdown"
        self._open_items: Counter[str] = Counter()
        self._cards_left = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        verdicts = cls(crawler)
        crawler.signals.connect(verdicts._closed, signals.spider_closed)
        crawler.signals.connect(verdicts._stopped, signals.engine_stopped)
        return verdicts

    def _closed(self, reason: str) -> None:
        self._reason = reason

    async def _stopped(self) -> None:
        """The feeds are stored by now."""
        await self.conclude(self._reason)

    async def conclude(self, reason: str) -> None:
        status = self._status
        try:
            self._record_seeds(reason)
            items = self._summary.items if self._frontier.shared else self._log.counts["items"]
            ending = {"finished": now(), "finish_reason": reason, "items": items}
            self._record.save_info(**ending, exit_status=1)  # which stands if the process dies in the next step
            recorded = {"folder": self._record.folder, "reason": self._reason}
            await self._crawler.signals.send_catch_log_async(run_recorded, **recorded)
            self._record_end(ending)
        except StorageError as error:
            status.failure, status.exit_status = status.failure or error, 1
            with suppress(StorageError):  # it has been said, and the record then shows a run that did not end
                self._record.save_info(finish_reason="failed", exit_status=1)
        finally:
            self._job.close()
        text = "\n".join(lines := list(self._summary.lines(reason)))
        if shows_progress(self._crawler.settings):
            print(text, file=sys.stderr)
        else:
            logger.log(logging.WARNING if status.exit_status else logging.INFO, "%s", text)
        ended = {"folder": self._record.folder, "summary": lines, "error": status.failure}
        await self._crawler.signals.send_catch_log_async(run_ended, **ended)

    def allow_empty_feed(self) -> bool:
        """Whether the run will end with status 0 and has the job's whole result, for which an old feed would pass."""
        if self._status.failure or self._lacks_seeds or self._rerun.earlier:
            return False
        with suppress(StorageError):  # the run then fails
            return all(
                tally.verdict()[0] == "complete" and not (self._frontier.shared and tally.items)
                for tally, _ in self._concluded()
            )
        return False

    @property
    def _lacks_seeds(self) -> bool:
        return bool(self._log.bad_rows) or not self._status.seeds_read

    def _record_seeds(self, reason: str) -> None:
        status, counts = self._status, self._log.counts
        if not (self._frontier.shared and isinstance(status.failure, StorageError)):
            for state in list(self._queue.in_flight.values()):
                state.ending = None
                self._queue.release(state)
            self._queue.commit()
        if self._frontier.shared:
            self._take_the_jobs_logs()
        self._log_unfinished(f"the crawl stopped first ({reason})")
        self._record.rewrite(runs.SEEDS_FILE, self._seed_lines())
        if set(self._summary.verdicts) - {"complete", "gone"}:
            self._record.rewrite(runs.KEYS_FILE, (b"%d\n" % key for key in self._frontier.emitted()))
        unfilled = [schema for schema, reader in self._readers.by_schema.items() if not reader.chain.can_fill]
        is_short = set(self._summary.verdicts) - {"complete"}
        if unfilled and is_short and counts["pages/empty"] and not (counts["items"] or self._summary.items):
            status.failure = status.failure or ExtractorError(_NO_MODEL.format(schema=unfilled[0].__name__))

    def _record_end(self, ending: runs.Record) -> None:
        status, stats, verdicts = self._status, self._crawler.stats, self._summary.verdicts
        is_short = set(verdicts) - {"complete"} or self._lacks_seeds
        exit_status = 1 if status.failure else 3 if is_short else 0
        for verdict, count in verdicts.items():
            stats.set_value(f"extractor/seeds/{verdict}", count)
        if not status.seeds_read:
            stats.set_value(SEEDS_UNREAD, True)
        self._record.save_info(**ending, exit_status=exit_status, stats=stats.get_stats())
        status.exit_status = exit_status
        self._record.drop_old_runs(self._keep_runs)

    def _take_the_jobs_logs(self) -> None:
        """Every worker's record ends with the page log of all."""
        frontier = self._frontier
        frontier.pending()  # with the store out of reach, this worker's own lines stay
        skipped = (page_line(task, "skipped", reason) for task, reason in frontier.kept_out())
        self._record.rewrite(runs.PAGES_FILE, chain(frontier.page_lines(), skipped))
        undone = chain(frontier.troubled(), (task for task, _ in frontier.kept_out()))
        self._record.rewrite(runs.TODO_FILE, map(todo_line, undone))

    def _log_unfinished(self, why: str) -> None:
        unfinished = self._frontier.unfinished()
        while tasks := list(islice(unfinished, 1000)):
            self._summary.pages_left += len(tasks)
            for task in tasks:
                task.items = self._queue.items_of(task)
                self._cards_left |= bool(task.card)
                if task.items:
                    self._open_items[task.seed] += task.items
            self._record.write(runs.PAGES_FILE, (page_line(task, "skipped", why) for task in tasks))
            self._record.write(runs.TODO_FILE, map(todo_line, tasks))

    def _concluded(self) -> Iterator[tuple[Tally, runs.Record | None]]:
        """Each seed's final tally, and what its record says of its site."""
        frontier = self._frontier
        for tally in seed_tallies(lambda: map(self._rerun.carry_over, frontier.tallies()), frontier.joins()):
            tally.items += self._open_items[tally.url]
            if self._cards_left and tally.items + tally.shared < tally.listed and tally.verdict()[0] == "complete":
                tally.trouble, tally.reason = "partial", "the crawl stopped with detail pages still to do"
            yield tally, self._discovery.conclude(tally)

    def _seed_lines(self) -> Iterator[bytes]:
        for tally, site in self._concluded():
            verdict, reason = tally.verdict()
            self._summary.add(tally)
            entry = {"url": tally.url, "verdict": verdict, "reason": reason, "pages": tally.pages}
            entry |= {"items": tally.items + tally.shared, "shared": tally.shared}
            entry["evidence"] = reason if verdict == "complete" else None
            if site:
                entry["discovery"] = site
            if tally.must_start_anew or (verdict == "partial" and site and site["in_doubt"]):
                self._record.write(runs.TODO_FILE, [todo_line(Task(tally.url, tally.url, extra=tally.extra))])
                entry["start_anew"] = True
            yield line(entry | {"stated_total": tally.total})

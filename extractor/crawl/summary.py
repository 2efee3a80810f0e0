"""The end of a crawl: a verdict for each seed, the exit status, and a few lines on what to do next."""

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
from extractor.crawl.books import afresh, page_line, printable
from extractor.crawl.intake import SEEDS_UNREAD
from extractor.crawl.progress import shows_progress
from extractor.crawl.record import TODO_FILE, line, now
from extractor.crawl.session import Crawl
from extractor.errors import ExtractorError
from extractor.state import runs
from extractor.state.frontier import StorageError
from extractor.state.tallies import OVER_LIMIT, with_shared_trouble
from extractor.state.tasks import Task

logger = logging.getLogger(__name__)

_NAMED_SEEDS = 8
_NO_MODEL = (
    "nothing could fill the schema {schema}: the pages have no schema.org data for it. "
    "Name a model with EXTRACTOR_LLM_MODEL, or teach by example with -a examples=FILE"
)


class Summary:
    def __init__(self, crawl: Crawl) -> None:
        self._crawl = crawl
        self._keep_runs = Checked(crawl.crawler.settings).whole("EXTRACTOR_KEEP_RUNS")
        self._reason = "shutdown"
        self._verdicts: Counter[str] = Counter()
        self._named: list[str] = []
        self._left = self._empty_seeds = 0
        self._open_items: Counter[str] = Counter()
        self._cards_left = False
        self._whole: Counter[str] = Counter()
        """Pages and items by the seeds' tallies, which in a shared job are those of all workers."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        summary = cls(Crawl.of(crawler))
        summary._crawl.record.open()  # this is the last extension, so the others have checked their settings
        crawler.signals.connect(summary._closed, signals.spider_closed)
        crawler.signals.connect(summary._stopped, signals.engine_stopped)
        return summary

    def _closed(self, reason: str) -> None:
        self._reason = reason

    async def _stopped(self) -> None:
        """The feeds are stored by now."""
        crawl = self._crawl
        if crawl.running_pool:
            await crawl.running_pool.close()
        await crawl.chain.close()
        self.conclude(self._reason)

    def conclude(self, reason: str) -> None:
        crawl = self._crawl
        try:
            self._close_books(reason)
        except StorageError as error:
            crawl.failure, crawl.exit_status = crawl.failure or error, 1
            with suppress(StorageError):  # it has been said, and the record then shows a run that did not end
                crawl.record.save_info(finish_reason="failed", exit_status=1)
        finally:
            crawl.record.close()
            crawl.frontier.close()
            crawl.database.close()
        text = "\n".join(self._lines(reason))
        if shows_progress(crawl.crawler.settings):
            print(text, file=sys.stderr)
        else:
            logger.log(logging.WARNING if crawl.exit_status else logging.INFO, "%s", text)

    def _close_books(self, reason: str) -> None:
        crawl, record, counts = self._crawl, self._crawl.record, self._crawl.books.counts
        if not (crawl.frontier.shared and isinstance(crawl.failure, StorageError)):
            for visit in list(crawl.books.visits.values()):
                crawl.books.postpone(visit)
            crawl.books.commit()
        if crawl.frontier.shared:
            self._take_the_jobs_logs()
        self._log_unfinished(f"the crawl stopped first ({reason})")
        record.rewrite(runs.SEEDS_FILE, self._seed_lines())
        if counts["pages/empty"] and not (counts["items"] or self._whole["items"]) and not crawl.chain.can_fill:
            crawl.failure = crawl.failure or ExtractorError(_NO_MODEL.format(schema=crawl.schema.__name__))
        is_short = set(self._verdicts) - {"complete"} or crawl.intake.bad_rows or not crawl.intake.done
        status = 1 if crawl.failure else 3 if is_short else 0
        stats = crawl.crawler.stats
        for verdict, count in self._verdicts.items():
            stats.set_value(f"extractor/seeds/{verdict}", count)
        if not crawl.intake.done:
            stats.set_value(SEEDS_UNREAD, True)
        record.save_info(finished=now(), finish_reason=reason, exit_status=status, stats=stats.get_stats())
        crawl.exit_status = status
        record.drop_old_runs(self._keep_runs)
        if crawl.cache:
            crawl.cache.prune()

    def _take_the_jobs_logs(self) -> None:
        """Every worker's record ends with the page log of all."""
        frontier, record = self._crawl.frontier, self._crawl.record
        frontier.pending()  # with the store out of reach, this worker's own lines stay
        over = (page_line(task, "skipped", OVER_LIMIT) for task in frontier.over_limit())
        record.rewrite(runs.PAGES_FILE, chain(frontier.page_lines(), over))
        record.rewrite(TODO_FILE, map(afresh, chain(frontier.troubled(), frontier.over_limit())))

    def _log_unfinished(self, why: str) -> None:
        crawl, unfinished = self._crawl, self._crawl.frontier.unfinished()
        while tasks := list(islice(unfinished, 1000)):
            self._left += len(tasks)
            for task in tasks:
                task.items = crawl.books.items_of(task)
                self._cards_left |= bool(task.card)
                if task.items:
                    self._open_items[task.seed] += task.items
            crawl.record.write(runs.PAGES_FILE, (page_line(task, "skipped", why) for task in tasks))
            crawl.record.write(TODO_FILE, map(afresh, tasks))

    def _seed_lines(self) -> Iterator[bytes]:
        frontier = self._crawl.frontier
        for tally in with_shared_trouble(frontier.tallies, frontier.joins()):
            tally.items += self._open_items[tally.url]
            if self._cards_left and tally.items < tally.listed and tally.verdict()[0] == "complete":
                tally.trouble, tally.reason = "partial", "the crawl stopped with detail pages still to do"
            verdict, reason = tally.verdict()
            self._verdicts[verdict] += 1
            self._whole.update(pages=tally.pages, items=tally.items)
            is_empty = verdict == "complete" and not (tally.listed or tally.items or tally.joined)
            self._empty_seeds += is_empty
            if (verdict != "complete" or is_empty) and len(self._named) < _NAMED_SEEDS:
                self._named.append(f"  {'empty' if is_empty else verdict}: {printable(tally.url)}: {printable(reason)}")
            entry = {"url": tally.url, "verdict": verdict, "reason": reason, "pages": tally.pages, "items": tally.items}
            if verdict == "partial" and not (tally.trouble or tally.open):
                self._crawl.record.write(TODO_FILE, [afresh(Task(tally.url, tally.url, extra=tally.extra))])
                entry["short_of_total"] = True
            yield line(entry | {"stated_total": tally.total})

    def _lines(self, reason: str) -> Iterator[str]:
        crawl, counts = self._crawl, self._crawl.books.counts
        if reason == "finished" and counts["pages"] == crawl.books.pages_before:
            if crawl.resumed:
                yield "This job was finished already, so nothing was fetched. For a new crawl, name a new JOBDIR."
            elif crawl.frontier.shared:
                yield "Other workers have done all of this job. For a new crawl, choose a new job name."
            elif crawl.intake.earlier:
                yield f"Run {crawl.intake.earlier.id} left nothing to do."
        pages = {name[6:]: count for name, count in counts.items() if name.startswith("pages/")}
        totals = f"{counts['items']:,} items from {counts['pages']:,} pages"
        totals += f" ({_listed(pages)})"
        if crawl.frontier.shared and self._verdicts:
            whole = f"{self._whole['items']:,} items from {self._whole['pages']:,} pages"
            totals = f"This worker: {totals}. The job {crawl.arguments.job}: {whole}"
        yield f"{totals}. Seeds: {_listed(self._verdicts)}." if self._verdicts else f"{totals}."
        yield from self._named
        if (more := self._verdicts.total() - self._verdicts["complete"] + self._empty_seeds - len(self._named)) > 0:
            yield f"  and {more:,} more, in {crawl.record.folder / runs.SEEDS_FILE}"
        if crawl.intake.bad_rows:
            yield f"{crawl.intake.bad_rows:,} rows of the seeds could not be used:"
            yield from (f"  {printable(row)}" for row in crawl.intake.first_bad_rows)
        if counts["rejects"]:
            yield f"{counts['rejects']:,} items did not fit the schema: see {crawl.record.path(runs.REJECTS_FILE)}"
        if counts["llm/calls"]:
            tokens = counts["llm/tokens_in"] + counts["llm/tokens_out"]
            yield f"Model: {counts['llm/calls']:,} calls, {tokens:,} tokens, ${counts['llm/dollars']:.4f}."
        yield from self._advice(reason)
        yield f"Run {crawl.record.id}; page log: {crawl.record.path(runs.PAGES_FILE)}"
        if crawl.failure:
            yield f"error: {crawl.failure}"

    def _advice(self, reason: str) -> Iterator[str]:
        crawl, counts = self._crawl, self._crawl.books.counts
        if counts["events/budget"] or counts["events/model_stopped"]:
            yield "The model was stopped before the end, and the crawl went on without it; the log says why."
        if counts["events/logged_out"]:
            yield "The saved login stopped working: make a new one with the `login` command."
        elif counts["pages/blocked"]:
            yield "Pages were blocked. Try a lower EXTRACTOR_RATE, or ask the site for access."
        if not (counts["items"] or self._whole["items"]) and crawl.crawler.settings["FEEDS"]:
            yield "There were no items, so no existing feed was replaced. `inspect URL` shows what a page gives."
        can_resume = crawl.database.durable or crawl.frontier.shared
        if can_resume and (self._left or crawl.failure or not crawl.intake.done):
            others = "Any other workers go on with it. " * crawl.frontier.shared
            why = "its output was not delivered" if reason == "finished" and crawl.failure else reason
            yield f"The job is not finished ({why}). {others}The same command resumes it."
        elif not crawl.intake.done:
            yield f"The crawl stopped ({reason}) before all seeds were read. With JOBDIR set, it could be resumed."
        elif set(self._verdicts) - {"complete", "gone"}:
            rerun = f"-a rerun={crawl.record.id}" + ", a new job name" * crawl.frontier.shared
            yield f"To fetch only what is missing, run it again with {rerun} and -o to append."


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "none"

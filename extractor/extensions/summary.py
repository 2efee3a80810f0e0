"""A few lines at the end of a crawl: how it went, and what to do next."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from scrapy.crawler import Crawler

from extractor.components import shared
from extractor.state import runs
from extractor.state.job import Job
from extractor.state.log import CrawlLog, printable
from extractor.state.status import RunStatus
from extractor.state.tallies import Tally

_NAMED_SEEDS = 8
_STATED_TOTAL = re.compile(r"the stated total of \d+")


class Summary:
    def __init__(self, crawler: Crawler) -> None:
        job, self._log, self._status = shared(crawler, Job), shared(crawler, CrawlLog), shared(crawler, RunStatus)
        self._record, self._has_feeds = job.record, bool(crawler.settings["FEEDS"])
        self._resumed, self._shared, self._durable = job.resumed, job.frontier.shared, job.database.durable
        self._named: list[str] = []
        self._worth_naming = 0
        self._evidence: Counter[str] = Counter()
        self.verdicts: Counter[str] = Counter()
        self.pages_left = 0
        self.pages = self.items = 0
        """By the seeds' tallies, which in a shared job are those of all workers."""

    def add(self, tally: Tally) -> None:
        verdict, reason = tally.verdict()
        self.verdicts[verdict] += 1
        self.pages, self.items = self.pages + tally.pages, self.items + tally.items
        is_empty = verdict == "complete" and not (tally.listed or tally.items or tally.joined or tally.shared)
        if verdict == "complete" and not is_empty:
            self._evidence[_STATED_TOTAL.sub("the stated total", reason)] += 1
        else:
            self._worth_naming += 1
            if len(self._named) < _NAMED_SEEDS:
                self._named.append(f"  {'empty' if is_empty else verdict}: {printable(tally.url)}: {printable(reason)}")

    def lines(self, reason: str) -> Iterator[str]:
        log, counts, record = self._log, self._log.counts, self._record
        if reason == "finished" and counts["pages"] == log.pages_before:
            if self._resumed:
                yield "This job was finished already, so nothing was fetched. For a new crawl, name a new JOBDIR."
            elif self._shared:
                yield "Other workers have done all of this job. For a new crawl, choose a new job name."
            elif earlier := record.info["rerun_of"]:
                yield f"Run {earlier} left nothing to do."
        pages = {name[6:]: count for name, count in counts.items() if name.startswith("pages/")}
        totals = f"{counts['items']:,} items from {counts['pages']:,} pages ({_listed(pages)})"
        if self._shared and self.verdicts:
            totals = (
                f"This worker: {totals}. The job {record.info['job']}: {self.items:,} items from {self.pages:,} pages"
            )
        yield f"{totals}. Seeds: {_listed(self.verdicts)}." if self.verdicts else f"{totals}."
        for evidence, count in self._evidence.most_common(_NAMED_SEEDS):
            yield f"  {count:,} complete: {printable(evidence)}"
        yield from self._named
        if more := self._worth_naming - len(self._named):
            yield f"  and {more:,} more, in {record.folder / runs.SEEDS_FILE}"
        if log.bad_rows:
            yield f"{log.bad_rows:,} rows of the seeds could not be used:"
            yield from (f"  {printable(row)}" for row in log.first_bad_rows)
        if counts["rejects"]:
            yield f"{counts['rejects']:,} items did not fit the schema: see {record.path(runs.REJECTS_FILE)}"
        if counts["llm/calls"]:
            tokens = counts["llm/tokens_in"] + counts["llm/tokens_out"]
            yield f"Model: {counts['llm/calls']:,} calls, {tokens:,} tokens, ${counts['llm/dollars']:.4f}."
        yield from self._advice(reason)
        yield f"Run {record.id}; page log: {record.path(runs.PAGES_FILE)}"
        if self._status.failure:
            yield f"error: {self._status.failure}"

    def _advice(self, reason: str) -> Iterator[str]:
        counts, status = self._log.counts, self._status
        if counts["events/budget"] or counts["events/model_stopped"]:
            yield "The model was stopped before the end, and the crawl went on without it; the log says why."
        if counts["events/logged_out"]:
            yield "The saved login stopped working: make a new one with the `login` command."
        elif counts["pages/blocked"]:
            yield "Pages were blocked. Try a lower EXTRACTOR_RATE, or ask the site for access."
        if not (counts["items"] or self.items) and self._has_feeds and status.exit_status:
            yield "There were no items, so no existing feed was replaced. `inspect URL` shows what a page gives."
        if (self._durable or self._shared) and (self.pages_left or status.failure or not status.seeds_read):
            others = "Any other workers go on with it. " * self._shared
            why = "its output was not delivered" if reason == "finished" and status.failure else reason
            yield f"The job is not finished ({why}). {others}The same command resumes it."
        elif not status.seeds_read:
            yield f"The crawl stopped ({reason}) before all seeds were read. With JOBDIR set, it could be resumed."
        elif set(self.verdicts) - {"complete", "gone"}:
            rerun = f"-a rerun={self._record.id}" + ", a new job name" * self._shared
            yield f"To fetch only what is missing, run it again with {rerun} and -o to append."


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "none"

"""The seed loader: the `seeds` argument as Requests, read as they are needed, and the credentials in their URLs."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler

from extractor.arguments import Arguments
from extractor.components import shared
from extractor.dom.urls import site_of
from extractor.errors import InputError
from extractor.seeds import BadRow, Seed, read_seeds
from extractor.seeds.credentials import Credentials, split_credentials
from extractor.state.job import Job
from extractor.state.log import SHOWN_BAD_ROWS, CrawlLog
from extractor.state.requests import STATE
from extractor.state.rerun import Rerun
from extractor.state.tasks import Task

# A stat of the run and a fact of the job. The credentials themselves are in neither.
HAS_CREDENTIALS = "extractor/seeds_have_credentials"


class SeedLoader:
    def __init__(self, crawler: Crawler, arguments: Arguments, rerun: Rerun) -> None:
        """Reads as far as the first usable seed, and raises InputError if there is none."""
        self._crawler, self._seeds = crawler, arguments.seeds
        self._rows: Iterator[Seed | BadRow] = iter(())
        self._credentials: dict[str, Credentials] = {}
        self._all_read = not arguments.seeds
        self._rerun_needs_them = bool(rerun.earlier and rerun.earlier.stats.get(HAS_CREDENTIALS))
        if self._rerun_needs_them and not arguments.seeds:
            raise InputError("the seeds of that run held a password, which is not stored: give -a seeds= again")
        if arguments.seeds and not arguments.rerun:
            self._rows = _checked(read_seeds(arguments.seeds, crawler.settings), arguments.shown_seeds)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler, shared(crawler, Arguments), shared(crawler, Rerun))

    def requests(self) -> Iterator[Request]:
        # Not before now: the seeds are checked before the job is opened.
        log = shared(self._crawler, CrawlLog)
        for row in self._rows:
            if isinstance(row, BadRow):
                log.bad_row(_worded(row))
                continue
            url, credentials = split_credentials(row.url)
            # A site has one set of cookies, and each of its pages is fetched once.
            if credentials and self._remember(url, credentials) != credentials:
                log.bad_row(f"{url}: an earlier seed has another user or password for this site")
                continue
            try:
                yield Request(url, meta={STATE: Task(url, url, extra=row.extra)})
            except ValueError as error:
                log.bad_row(f"{url}: {error}")
        self._all_read = True

    def credentials(self, url: str, seed: str) -> Credentials | None:
        """For a URL on the seed's own site, and never over http where the seed has https."""
        if (site := site_of(url)) != site_of(seed) or (seed.startswith("https:") and url.startswith("http:")):
            return None
        if site not in self._credentials and not self._all_read and self._may_lack_credentials():
            for row in read_seeds(self._seeds, self._crawler.settings):
                if isinstance(row, Seed) and (credentials := split_credentials(row.url)[1]):
                    self._remember(row.url, credentials)
            self._all_read = True
        return self._credentials.get(site)

    def _may_lack_credentials(self) -> bool:
        """In a rerun, after a resume and among workers, a page may come before its seed has been read here."""
        job = shared(self._crawler, Job)
        if job.record.info.get("rerun_of"):
            return self._rerun_needs_them
        return (job.resumed or job.frontier.shared) and bool(job.frontier.get(HAS_CREDENTIALS))

    def _remember(self, url: str, credentials: Credentials) -> Credentials:
        """Gives the first that were named for the URL's site."""
        if not self._credentials:
            self._crawler.stats.set_value(HAS_CREDENTIALS, True)
            shared(self._crawler, Job).frontier.put(HAS_CREDENTIALS, True)
        return self._credentials.setdefault(site_of(url), credentials)


def _checked(rows: Iterator[Seed | BadRow], shown: str) -> Iterator[Seed | BadRow]:
    head: list[Seed | BadRow] = []
    for row in rows:
        head.append(row)
        if isinstance(row, Seed):
            return itertools.chain(head, rows)
    found = "".join(f"\n  {_worded(row)}" for row in head[:SHOWN_BAD_ROWS] if isinstance(row, BadRow))
    raise InputError(f"there is no usable seed in {shown}{found}")


def _worded(row: BadRow) -> str:
    return f"{row.position}: {row.reason}"

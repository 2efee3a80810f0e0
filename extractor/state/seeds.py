"""The seed loader: the `seeds` argument as Requests, read as they are needed."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler

from extractor.arguments import Arguments
from extractor.components import shared
from extractor.errors import InputError
from extractor.seeds import BadRow, Seed, read_seeds
from extractor.state.log import SHOWN_BAD_ROWS, CrawlLog
from extractor.state.requests import STATE
from extractor.state.tasks import Task


class SeedLoader:
    def __init__(self, crawler: Crawler, arguments: Arguments) -> None:
        """Reads as far as the first usable seed, and raises InputError if there is none."""
        self._crawler = crawler
        self._rows: Iterator[Seed | BadRow] = iter(())
        if arguments.seeds and not arguments.rerun:
            self._rows = _checked(read_seeds(arguments.seeds, crawler.settings), arguments.shown_seeds)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler, shared(crawler, Arguments))

    def requests(self) -> Iterator[Request]:
        # Not before now: the seeds are checked before the job is opened.
        log = shared(self._crawler, CrawlLog)
        for row in self._rows:
            if isinstance(row, BadRow):
                log.bad_row(_worded(row))
                continue
            try:
                yield Request(row.url, meta={STATE: Task(row.url, row.url, extra=row.extra)})
            except ValueError as error:
                log.bad_row(f"{row.url}: {error}")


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

"""Seeing a visit through: its items into the pipelines, and whatever happens into the books."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import TYPE_CHECKING

from scrapy.exceptions import DownloadCancelledError, IgnoreRequest
from scrapy.http import Response

from extractor.browser.errors import Disallowed, Interrupted
from extractor.crawl.books import printable
from extractor.crawl.cache import Stale
from extractor.crawl.page import PageReader, back_to_the_browser
from extractor.crawl.visit import ComeBack, Item, PageOver, TryAgain, Visit
from extractor.errors import PageRefused
from extractor.llm import ModelError
from extractor.state.frontier import StorageError
from extractor.state.tallies import OVER_LIMIT, TOO_DEEP

if TYPE_CHECKING:
    from extractor.crawl.session import Crawl

logger = logging.getLogger(__name__)

# Rounds of the event loop: about what a page takes to pass its items on.
_HEAD_START = 20


async def see_through(crawl: Crawl, visit: Visit, result: Response | BaseException) -> AsyncIterator[Item]:
    """`result` is the response, or the error that is left after Scrapy's retries."""
    reader, ending = PageReader(crawl, visit), None
    try:
        if isinstance(result, Response):
            await _take_turns(crawl)
            try:
                async with aclosing(reader.batches(result)) as batches:
                    while (batch := await _next_batch(visit, batches)) is not None:
                        visit.expect(len(batch))
                        for item in batch:
                            yield item
                        await visit.drained()
                        if visit.steps and batch:
                            crawl.books.commit()
            except Exception as error:  # noqa: BLE001 - whatever it is, it becomes this page's logged outcome
                ending = _ending(crawl, visit, error, downloaded=True)
        else:
            ending = _ending(crawl, visit, result, downloaded=False)
        visit.close_page()
        ending = ending or _good_ending(visit)
        has_card = visit.task.card and not visit.task.card_sent
        if isinstance(ending, PageOver) and has_card and not visit.found and ending.verdict != "gone":
            visit.expect(1)
            yield reader.harvest.card_alone(ending.reason)[0]
            await visit.drained()
        _book(crawl, visit, ending)
    except StorageError as error:
        crawl.fail(error)
    finally:
        # A visit that was cut off in any other way stays in the books, where the watchdog finds it.
        visit.close_page()
        if crawl.failure:
            crawl.books.drop(visit)


async def _take_turns(crawl: Crawl) -> None:
    """Let pages that arrived together start one after another.

    Side by side they would also end together, and the process would then idle while all their next pages load.
    """
    async with crawl.turnstile:
        for _ in range(_HEAD_START):
            await asyncio.sleep(0)


async def _next_batch(visit: Visit, batches: AsyncGenerator[list[Item]]) -> list[Item] | None:
    async with visit.interruptible():
        return await anext(batches, None)


def _good_ending(visit: Visit) -> PageOver:
    task, notes = visit.task, list(dict.fromkeys(visit.notes))[-3:]
    if visit.rejected:
        notes.append(f"the schema rejected {visit.rejected} of its items")
    if visit.shortfall:
        if visit.found or task.items:
            return PageOver("extracted", visit.shortfall, "partial")
        return PageOver("failed", visit.shortfall, "failed")
    if visit.rejected and visit.rejected >= visit.found:
        return PageOver("failed", notes[-1], "failed")
    if visit.found or task.items:
        return PageOver("extracted", "; ".join(notes or ["its items were seen before"] * (not task.items)), None)
    return PageOver("empty", "; ".join(notes) or "no items were found on the page", None)


def _ending(crawl: Crawl, visit: Visit, error: BaseException, *, downloaded: bool) -> BaseException:
    """What the error means: one of PageOver, TryAgain, ComeBack and Interrupted."""
    if isinstance(error, StorageError):
        raise error
    if isinstance(error, PageOver | ComeBack | Interrupted):
        return error
    if isinstance(error, Stale):
        return ComeBack()
    words = str(error) or type(error).__name__
    if not downloaded and visit.fetched_by == "api":
        if visit.source:
            crawl.routes.forget(visit.task.url, visit.source)
        return back_to_the_browser(visit, words)
    if isinstance(error, (TryAgain, *crawl.passing_errors)):
        if downloaded and crawl.has_attempts(visit):
            return TryAgain(words)
        return PageOver(
            "failed", words if isinstance(error, TryAgain) else f"{type(error).__name__}: {words}", "failed"
        )
    if isinstance(error, Disallowed):
        return PageOver("disallowed", words, "blocked")
    if not isinstance(error, IgnoreRequest | DownloadCancelledError | PageRefused | ModelError):
        logger.error("Reading %s failed", printable(visit.task.url), exc_info=error)
        words = f"{type(error).__name__}: {words}"
    return PageOver("failed", f"the model failed: {words}" if isinstance(error, ModelError) else words, "failed")


def _is_not_the_pages_fault(ending: BaseException) -> bool:
    """A limit, the schema or the model ended it. That is when the user tries again, and wants the page at hand."""
    reason = ending.reason if isinstance(ending, PageOver) else ""
    return reason in (OVER_LIMIT, TOO_DEEP) or reason.startswith(("the model failed", "the schema rejected"))


def _book(crawl: Crawl, visit: Visit, ending: BaseException) -> None:
    books = crawl.books
    if crawl.failure:
        return
    went_well = isinstance(ending, ComeBack) or (isinstance(ending, PageOver) and not ending.verdict)
    if crawl.cache and (went_well or _is_not_the_pages_fault(ending)):
        crawl.cache.store(visit.to_cache, whole=went_well and isinstance(ending, PageOver))
    if isinstance(ending, PageOver):
        crawl.pace.page_ended(visit.site, blocked=ending.outcome == "blocked")
        books.finish(visit, ending)
    elif isinstance(ending, TryAgain):
        logger.info("Trying %s again later: %s", printable(visit.task.url), printable(str(ending)))
        books.retry(visit)
    else:
        books.postpone(visit)

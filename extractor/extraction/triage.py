"""Answers that end a page before it is read: errors, blocks, files that are not HTML, and items that are gone."""

from __future__ import annotations

import re

from scrapy.http import Response

from extractor.dom.document import Document
from extractor.dom.urls import canonical, split
from extractor.extraction.result import PageResult
from extractor.extractors.blocks import block_reason, gone_reason, is_consent_page, is_login_page
from extractor.state.request_state import PageOver, TryAgain, failed
from extractor.state.tasks import Task

LOGIN_WALL = "the page asks for a login"
_ITEM_PATH = re.compile(r"/(?:p|dp|ip|itm|products?|produkte?|produits?|productos?|items?|artikel)/[^/]+|[-_/]p?\d{4,}")
_SECTION = re.compile(r"/(?:[a-z]+|[a-z]{2}[-_][a-z]{2})")
_SAME_LIST = re.compile(r"/(?:index\.\w+|page/1|all)$")
_PAGE_FILE = re.compile(r"\.(?:s?html?|php|aspx?|jsp)$")


class NotFound(PageOver):
    """A later page of a list. Whether that is the list's end depends on the pages before it."""

    def __init__(self, *, is_soft: bool) -> None:
        super().__init__("failed", "gone: the page was not found", "gone")
        self.is_soft = is_soft


def content_type(response: Response) -> str:
    return (response.headers.get(b"Content-Type") or b"").decode("latin-1")


def is_html(response: Response) -> bool:
    """By the header; where that says little, by the first bytes."""
    kind, start = content_type(response).lower(), response.body[:512].lstrip().lower()
    if start.startswith((b"%pdf", b"\x89png", b"pk\x03\x04", b"gif8", b"\xff\xd8")):
        return False
    return "html" in kind or start.startswith((b"<!doctype html", b"<html")) or (not kind and start.startswith(b"<"))


def check_status(task: Task, status: int, document: Document | None) -> None:
    if document and (reason := block_reason(document, status)):
        raise PageOver("blocked", reason, "blocked")
    if status == 204:
        raise PageOver("skipped", "HTTP 204: no content", "failed")
    if task.role == "next" and (status in (404, 410) or (status == 400 and task.guessed)):
        raise NotFound(is_soft=False)
    if status == 403 and document and is_login_page(document):
        raise PageOver("blocked", LOGIN_WALL, "blocked")
    if status >= 300:
        raise status_ending(status)


def status_ending(status: int) -> PageOver:
    if status in (404, 410):
        return PageOver("failed", f"gone: HTTP {status}", "gone")
    if status in (401, 403, 429, 451):
        return PageOver("blocked", LOGIN_WALL if status == 401 else f"HTTP {status}", "blocked")
    return failed(f"HTTP {status}")


def check_page(task: Task, status: int, document: Document) -> None:
    check_status(task, status, document)
    if reason := gone_reason(document):
        raise NotFound(is_soft=True) if task.role == "next" else _gone(task, reason)
    if is_login_page(document):
        raise PageOver("blocked", LOGIN_WALL, "blocked")


def check_blocks(task: Task, document: Document) -> None:
    """For what a click or a scroll has brought up."""
    check_status(task, 200, document)
    if is_login_page(document):
        raise PageOver("blocked", LOGIN_WALL, "blocked")


def check_unanswered(task: Task, result: PageResult, *, covered: bool) -> None:
    """A page that shows no items while it waits for an answer is not an empty list."""
    if result.reading.count:
        return
    if is_consent_page(result.document):
        raise PageOver("blocked", "a consent form stands in for the page", "blocked")
    if covered and task.role == "seed":
        raise PageOver("blocked", "the page shows no items, and a dialog that was not answered covers it", "blocked")


def check_redirect(task: Task, result: PageResult) -> None:
    """An item's URL that now shows a list must not have other items filed under it."""
    landed = result.document.url
    if landed == task.url or result.reading.kind == "detail" or task.role == "next":
        return
    asked, shown = (split(canonical(url))[2].rstrip("/").lower() for url in (task.url, landed))
    if _SAME_LIST.sub("", asked) == shown or asked == shown or _SECTION.fullmatch(asked):
        return
    was_item = task.role == "detail" or (_ITEM_PATH.search(asked) and not _ITEM_PATH.search(shown))
    if (was_item and result.is_list) or asked.startswith(shown + "/"):
        raise _gone(task, f"it redirects to {landed}")


def _gone(task: Task, reason: str) -> Exception:
    """Against a list that has just shown the item, only the status counts: an outage may look like this."""
    return TryAgain(reason) if task.card else PageOver("failed", f"gone: {reason}", "gone")


def not_html(task: Task, response: Response) -> Exception:
    """A sitemap may name a PDF or an image. Where a page belongs, nothing at all or a line of JSON is an error."""
    kind = content_type(response).partition(";")[0] or "an unknown type"
    is_message = not response.body.strip() or "json" in kind or kind == "text/plain"
    is_file = "." in (name := split(task.url)[2].rpartition("/")[2]) and not _PAGE_FILE.search(name)
    if task.role != "seed" and is_message and not is_file:
        return TryAgain(f"not HTML: {kind}")
    is_needed = task.role in ("seed", "next") or task.card
    return PageOver("skipped", f"not HTML: {kind}", "failed" if is_needed else None)

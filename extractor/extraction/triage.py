"""Answers that end a page before it is read: errors, blocks, files that are not HTML, and items that are gone."""

from __future__ import annotations

import re

from scrapy.http import Response

from extractor.dom.document import Document
from extractor.dom.urls import canonical, split
from extractor.extraction.result import PageResult
from extractor.extractors.blocks import block_reason, gone_reason, is_consent_page, is_login_page
from extractor.state.request_state import PageOver, failed
from extractor.state.tasks import Task

LOGIN_WALL = "the page asks for a login"
_ITEM_PATH = re.compile(r"/(?:p|dp|ip|itm|products?|produkte?|produits?|productos?|items?|artikel)/[^/]+|[-_/]p?\d{4,}")
_SECTION = re.compile(r"/(?:[a-z]+|[a-z]{2}[-_][a-z]{2})")
_SAME_LIST = re.compile(r"/(?:index\.\w+|page/1|all)$")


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
    if status in (400, 404, 410) and task.guessed:
        raise PageOver("empty", "past the end of the list", None)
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
        if task.role == "next":
            raise PageOver("empty", f"past the end of the list: {reason}", None)
        raise PageOver("failed", f"gone: {reason}", "gone")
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
        raise PageOver("failed", f"gone: it redirects to {landed}", "gone")

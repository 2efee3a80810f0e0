"""Answers that end a page before it is read: errors, walls, files that are not HTML, and items that are gone."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from scrapy.http import Response

from extractor.crawl.sheet import Sheet
from extractor.crawl.visit import PageOver, Visit
from extractor.dom.document import Document
from extractor.dom.urls import canonical, split
from extractor.extractors.blocks import block_reason, gone_reason, is_consent_page, is_login_page

if TYPE_CHECKING:
    from extractor.crawl.session import Crawl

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


def check_status(crawl: Crawl, visit: Visit, status: int, document: Document | None) -> None:
    if document and (reason := block_reason(document, status)):
        raise PageOver("blocked", reason, "blocked")
    if status == 204:
        raise PageOver("skipped", "HTTP 204: no content", "failed")
    if status < 300:
        return
    if status in (400, 404, 410) and visit.task.guessed:
        raise PageOver("empty", "past the end of the list", None)
    if status in (404, 410):
        raise PageOver("failed", f"gone: HTTP {status}", "gone")
    if status == 401 or (status == 403 and document and is_login_page(document)):
        raise _login_wall(crawl, visit)
    if status in (403, 429, 451):
        raise PageOver("blocked", f"HTTP {status}", "blocked")
    raise PageOver("failed", f"HTTP {status}", "failed")


def check_page(crawl: Crawl, visit: Visit, status: int, document: Document) -> None:
    check_status(crawl, visit, status, document)
    if reason := gone_reason(document):
        if visit.task.role == "next":
            raise PageOver("empty", f"past the end of the list: {reason}", None)
        raise PageOver("failed", f"gone: {reason}", "gone")
    if is_login_page(document):
        raise _login_wall(crawl, visit)


def check_walls(crawl: Crawl, visit: Visit, document: Document) -> None:
    """For what a click or a scroll has brought up."""
    check_status(crawl, visit, 200, document)
    if is_login_page(document):
        raise _login_wall(crawl, visit)


def check_unanswered(visit: Visit, sheet: Sheet, *, covered: bool) -> None:
    """A page that shows no items while it waits for an answer is not an empty list."""
    if sheet.reading.count:
        return
    if is_consent_page(sheet.document):
        raise PageOver("blocked", "a consent form stands in for the page", "blocked")
    if covered and visit.task.role == "seed":
        raise PageOver("blocked", "the page shows no items, and a dialog that was not answered covers it", "blocked")


def check_redirect(visit: Visit, sheet: Sheet) -> None:
    """An item's address that now shows a list must not have other items filed under it."""
    task, landed = visit.task, sheet.document.url
    if landed == task.url or sheet.reading.kind == "detail" or task.role == "next":
        return
    asked, shown = (split(canonical(url))[2].rstrip("/").lower() for url in (task.url, landed))
    if _SAME_LIST.sub("", asked) == shown or asked == shown or _SECTION.fullmatch(asked):
        return
    was_item = task.role == "detail" or (_ITEM_PATH.search(asked) and not _ITEM_PATH.search(shown))
    if (was_item and sheet.is_list) or asked.startswith(shown + "/"):
        raise PageOver("failed", f"gone: it redirects to {landed}", "gone")


def _login_wall(crawl: Crawl, visit: Visit) -> PageOver:
    if not crawl.network.login.covers(visit.task.url):
        return PageOver("blocked", "the page asks for a login", "blocked")
    crawl.books.event("logged_out", visit.site, f"the saved login no longer works, at {visit.task.url}")
    return PageOver("blocked", "logged out: the saved login no longer works", "blocked")

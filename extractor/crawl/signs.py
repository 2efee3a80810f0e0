"""Signs that a plain response is not the whole page. A rendered page then shows whether a sign meant anything."""

from __future__ import annotations

import re
from dataclasses import dataclass

from pydantic import BaseModel

from extractor.crawl.sheet import Sheet
from extractor.reading.document import Document
from extractor.reading.result import Reading, Record
from extractor.reading.text import text_of
from extractor.reading.walls import is_unfinished
from extractor.schemas import Article, JobPosting, Product

# A sign is cleared at this weight: by one rendered page that did nothing at all, or three that showed no more items.
CLEARED = 3
_SHELL_TEXT = 200
_BATCH_SIZES = frozenset({10, 12, 15, 16, 18, 20, 24, 25, 28, 30, 32, 36, 40, 48, 50, 60, 64, 72, 96, 100})
_RUNS = re.compile(r"<script(?![^>]{0,200}json)|\sonload=", re.IGNORECASE)
_SCROLLS = re.compile(
    r"IntersectionObserver|onscroll|['\"]scroll['\"]|\.scroll\(|infinite.?scroll|sentinel", re.IGNORECASE
)
_ASKS = re.compile(r"\bfetch\(|XMLHttpRequest|\$\.(?:ajax|get)|\baxios\b|hx-get=")
_SETS_COOKIE = re.compile(r"document\.cookie\s*=")


@dataclass(frozen=True, slots=True)
class Sign:
    name: str
    reason: str
    certain: bool = True
    """Without a browser, the page cannot be called complete."""
    about_more: bool = False
    """The items on the page look right, and the list may go on."""
    shell: bool = False


def lacks_price(record: Record) -> bool:
    return record.values.get("price") is None and record.values.get("availability") != "OutOfStock"


def lacks_prices(reading: Reading, schema: type[BaseModel]) -> bool:
    missing = sum(map(lacks_price, reading.records)) if issubclass(schema, Product) else 0
    return missing > 0 and missing * 4 >= len(reading.records)


def is_whole(document: Document, reading: Reading, schema: type[BaseModel]) -> bool:
    """Whether a rendered page has its items. For a user's schema, which may need a model, text must do."""
    if reading.records or reading.entries:
        return not lacks_prices(reading, schema)
    built_in = issubclass(schema, Product | Article | JobPosting)
    return not built_in and not is_unfinished(document) and text_size(document) >= _SHELL_TEXT


def sets_cookie(document: Document) -> bool:
    """A small page whose script sets a cookie, as a gate before the real one."""
    return len(document.html) < 20_000 and bool(_SETS_COOKIE.search(document.html))


def text_size(document: Document) -> int:
    """Of the page's own content, without its frame."""
    root = document.root
    if (main := next(root.iter("main"), None)) is not None:
        return len(text_of(main))
    frame = sum(len(text_of(node)) for node in root.iterfind("body/*") if node.tag in ("header", "nav", "footer"))
    return sum(len(text_of(body)) for body in root.iterfind("body")) - frame


def find_signs(sheet: Sheet, schema: type[BaseModel], *, first_page: bool) -> list[Sign]:
    """The strongest first."""
    document, reading, html = sheet.document, sheet.reading, sheet.document.html
    count = len(reading.records) or len(reading.entries)
    if not count:
        if not (_RUNS.search(html) or "<iframe" in html):
            return []
        shell = text_size(document) < _SHELL_TEXT or is_unfinished(document)
        return [Sign("shell" if shell else "empty", "the plain page shows no items", certain=shell, shell=shell)]
    signs = []
    if lacks_prices(reading, schema) and _RUNS.search(html):
        signs.append(Sign("prices", "prices are missing from the plain page", certain=False))
    elif not reading.sure and _RUNS.search(html):
        signs.append(Sign("thin", "the plain page shows little of its items", certain=False))
    if reading.kind == "detail" or sheet.next_url:
        return signs
    if sheet.control is not None:
        signs.append(Sign("control", "the list goes on by a control that has no link", about_more=True))
    if not first_page or sheet.has_pager or not _RUNS.search(html):
        return signs
    if sheet.total and sheet.total > count:
        signs.append(Sign("total", f"the page states {sheet.total} results and shows {count}", about_more=True))
    elif sheet.total is None and (_SCROLLS.search(html) or _ASKS.search(html) or is_unfinished(document)):
        # A short list proves nothing about a longer one of the same template.
        name = "script" if count not in _BATCH_SIZES else f"script {count}"
        signs.append(Sign(name, "a script may load more of the list", certain=False, about_more=True))
    elif sheet.total is None and count in _BATCH_SIZES:
        signs.append(Sign("batch", f"a list of just {count} may be a first batch", certain=False, about_more=True))
    return signs

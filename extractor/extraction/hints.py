"""Hints that a plain response is not the whole page. A rendered page then shows whether a hint meant anything."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum

from pydantic import BaseModel

from extractor.api.sources import same_values
from extractor.dom.document import Document
from extractor.dom.text import text_of
from extractor.dom.urls import same_site
from extractor.extraction.result import PageResult
from extractor.extractors.blocks import block_reason, is_consent_page, is_unfinished
from extractor.extractors.result import Reading, Record
from extractor.pagination.frames import find_next_frame
from extractor.pagination.parts import attribute_names_next
from extractor.pagination.tabs import has_unread_tabs
from extractor.schemas import Article, JobPosting, Product

# A hint is cleared at this count: by one rendered page that asked for no data, or three that showed no more items.
CLEARED = 3
_SHELL_TEXT = 200
_BATCH_SIZES = (
    8,
    9,
    10,
    12,
    15,
    16,
    18,
    20,
    21,
    24,
    25,
    27,
    28,
    30,
    32,
    36,
    40,
    42,
    45,
    48,
    50,
    60,
    64,
    72,
    80,
    96,
    100,
)
_SCROLLS = re.compile(r"IntersectionObserver|onscroll|['\"]scroll['\"]|\.scroll\(|[iI]nfinite.?[sS]croll")
_DRAWS = ("fetch(", "XMLHttpRequest", ".ajax(", ".getJSON(", "innerHTML", "insertAdjacent", "textContent", ".append")
_IMPORT = re.compile(r"import\b(?<!\wimport)")
_SETS_COOKIE = re.compile(r"document\.cookie\s*=")
_GATE_SIZE = 20_000
_FEW_SCRIPTS = 2


class Weight(IntEnum):
    GUESS = 1
    """Worth one look. If the page cannot be rendered, the plain one stands."""
    LIKELY = 2
    """If the page cannot be rendered, it is not called complete."""
    CERTAIN = 3
    """Nor is it under render=never."""


@dataclass(frozen=True, slots=True)
class Hint:
    name: str
    reason: str
    weight: Weight
    about_more: bool = False
    """The items on the page look right, and the list may go on."""

    @property
    def is_of_the_page(self) -> bool:
        """One list whose button brings nothing says nothing about the button of another."""
        return self.about_more and self.weight == Weight.CERTAIN


SHELL = Hint("shell", "the plain page shows no items", Weight.CERTAIN)
EMPTY = Hint("empty", SHELL.reason, Weight.GUESS)
_PRICES = Hint("prices", "prices are missing from the plain page", Weight.LIKELY)
THIN = Hint("thin", "the plain page shows little of its items", Weight.GUESS)
DRAWN = Hint("drawn", "a script may change the items", Weight.GUESS)
_MORE = "the list has no pager, so a script may load more of it"
BATCHES = {size: Hint(f"batch {size}", _MORE, Weight.GUESS, about_more=True) for size in _BATCH_SIZES}
_CONTROL = Hint("control", "the list goes on by a control that has no link", Weight.CERTAIN, about_more=True)
_TABS = Hint("tabs", "other tabs hold parts of the list", Weight.CERTAIN, about_more=True)
_FRAME = Hint("frame", "a frame loads the next part of the list", Weight.CERTAIN, about_more=True)
_NAMED = Hint("named", "the page names the next part of its list for a script", Weight.CERTAIN, about_more=True)
_UNLINKED = Hint("unlinked", "the cards have no links, so a script may open their pages", Weight.LIKELY, True)


def find_hints(
    result: PageResult, schema: type[BaseModel], cleared: Mapping[str, int], *, first_page: bool, details: bool = False
) -> list[Hint]:
    """Those that are not cleared yet, the strongest first."""
    hints = [*_of_the_items(result, schema, cleared), *_of_more(result, first_page)]
    if details and lacks_links(result.reading) and _may_handle_clicks(result.document):
        hints.append(_UNLINKED)
    if not first_page and result.is_list:  # a last page with a card or two is thin in a browser as well
        hints = [hint for hint in hints if hint is not THIN]
    return sorted((hint for hint in hints if cleared.get(hint.name, 0) < CLEARED), key=lambda hint: -hint.weight)


def _of_the_items(result: PageResult, schema: type[BaseModel], cleared: Mapping[str, int]) -> Iterator[Hint]:
    document, reading = result.document, result.reading
    if not reading.count:
        if document.memo(_scripts) or next(document.root.iter("iframe"), None) is not None:
            yield SHELL if is_shell(document) else EMPTY
    elif lacks_prices(reading, schema) and document.memo(_scripts):
        yield _PRICES
    elif not reading.confident and cleared.get(THIN.name, 0) >= CLEARED:
        return
    elif not reading.confident and document.memo(_scripts):
        yield THIN
    elif issubclass(schema, Article) or cleared.get(DRAWN.name, 0) >= CLEARED:
        return
    elif (document.is_parsed or can_draw(document.html)) and any(map(can_draw, document.memo(_scripts))):
        yield DRAWN


def _of_more(result: PageResult, first_page: bool) -> Iterator[Hint]:
    count = result.reading.count
    if count and first_page and has_unread_tabs(result.document, result.reading) and result.document.memo(_scripts):
        yield _TABS
    if not count or not result.is_list or result.next_url:
        return
    scripts = result.document.memo(_scripts)
    if result.control is not None:
        yield _CONTROL
    elif find_next_frame(result.document, result.reading):
        yield _FRAME
    elif not first_page or result.has_pager or not scripts:
        return
    elif result.total is not None:
        if result.total > count:
            yield Hint("total", f"the page states {result.total} results and shows {count}", Weight.CERTAIN, True)
    elif attribute_names_next(result.document):
        yield _NAMED
    elif any(map(_SCROLLS.search, scripts)) or is_unfinished(result.document):
        # A short list proves nothing about a longer one of the same template.
        yield Hint(f"scrolls {count}" if count in _BATCH_SIZES else "scrolls", _MORE, Weight.GUESS, True)
    elif size := next((one for one in (count, _places(result.reading)) if one in BATCHES), None):
        yield BATCHES[size]


def _places(reading: Reading) -> int:
    """Those of the list's grid. An advert may take a record's."""
    grid = reading.records[0].nodes[0].getparent() if reading.records and reading.records[0].nodes else None
    return 0 if grid is None or len(grid) < reading.count else len(grid)


def cleared_with(hint: Hint) -> list[Hint]:
    """A list that did not go on answers for the shorter lists of its template, but not for the longer ones."""
    batches = list(BATCHES.values())
    return batches[: batches.index(hint) + 1] if hint in batches else [hint] * (not hint.is_of_the_page)


def can_draw(script: str) -> bool:
    return any(word in script for word in _DRAWS) or bool(_IMPORT.search(script))


def drawing_scripts(document: Document) -> list[str]:
    """The inline ones."""
    return list(filter(can_draw, document.memo(_scripts)))


def few_linked_scripts(document: Document) -> list[str] | None:
    """The URLs of the page's scripts, if they are few, its own, and all that might draw anything."""
    sources = [document.resolve(node.get("src")) for node in document.root.iter("script") if node.get("src")]
    own = [url for url in sources if url and same_site(url, document.url)]
    is_all = len(own) == len(sources) <= _FEW_SCRIPTS and not any(map(can_draw, document.memo(_scripts)))
    return own if is_all else None


def _scripts(document: Document) -> list[str]:
    """The text of each script that would run; empty for one that is linked."""
    return [node.text or "" for node in document.root.iter("script") if "json" not in node.get("type", "")]


def _may_handle_clicks(document: Document) -> bool:
    return bool(document.memo(_scripts)) or "onclick" in document.html


def lacks_price(record: Record) -> bool:
    return record.values.get("price") is None and record.values.get("availability") != "OutOfStock"


def lacks_links(reading: Reading) -> bool:
    linked = sum(bool(record.values.get("url")) for record in reading.records)
    return reading.kind == "listing" and 2 * linked < len(reading.records) and bool(reading.records[0].nodes)


def lacks_prices(reading: Reading, schema: type[BaseModel]) -> bool:
    missing = sum(map(lacks_price, reading.records)) if issubclass(schema, Product) else 0
    return missing > 0 and missing * 4 >= len(reading.records)


def is_whole(document: Document, reading: Reading, schema: type[BaseModel]) -> bool:
    """Whether a rendered page has its items. For a user's schema, which may need a model, text must do."""
    if reading.count:
        return not lacks_prices(reading, schema)
    return not issubclass(schema, Product | Article | JobPosting) and not is_shell(document)


def shows_more(rendered: Reading, plain: Reading) -> bool:
    """Other records or values. A sharper image, or a longer text, is not worth a browser for every page."""

    def essence(reading: Reading) -> list[Record]:
        return [Record({**record.values, "image": None, "description": None}) for record in reading.records]

    return not same_values(essence(rendered), essence(plain)) or not set(rendered.entries) <= set(plain.entries)


def is_gate(document: Document, status: int) -> bool:
    """A small page whose script or consent form sets a cookie, without which the site gives nothing."""
    if status < 300 and is_consent_page(document):
        return True
    if len(document.html) > _GATE_SIZE:
        return False
    is_refused, scripts = status in (401, 403, 503), document.memo(_scripts)
    if any(map(_SETS_COOKIE.search, scripts)):
        return is_refused or (status < 300 and is_shell(document))
    return is_refused and bool(scripts) and _asks_for_scripts(document) and not block_reason(document, status)


def _asks_for_scripts(document: Document) -> bool:
    """What a linked script does cannot be seen, but a gate tells those who do not run it."""
    notices = ("".join(map(str, node.itertext())) for node in document.root.iter("noscript"))
    return is_bare(document) and "javascript" in " ".join([text_of(document.root), *notices]).lower()


def is_shell(document: Document) -> bool:
    return is_bare(document) or is_unfinished(document)


def is_bare(document: Document) -> bool:
    return text_size(document) < _SHELL_TEXT


def text_size(document: Document) -> int:
    """Of the page's own content, without its frame."""
    root = document.root
    if (main := next(root.iter("main"), None)) is not None:
        return len(text_of(main))
    frame = sum(len(text_of(node)) for node in root.iterfind("body/*") if node.tag in ("header", "nav", "footer"))
    return sum(len(text_of(body)) for body in root.iterfind("body")) - frame

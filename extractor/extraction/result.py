"""One reading of a page, or of one batch of its list, with the way on from it."""

from __future__ import annotations

from dataclasses import dataclass, field

from extractor.dom.document import Document, Node
from extractor.dom.urls import same_site
from extractor.extractors.result import Reading
from extractor.pagination import Paging, find_paging, stated_total
from extractor.pagination.below import unfolding_button
from extractor.pagination.extent import Extent
from extractor.pagination.totals import least_total


@dataclass(slots=True)
class PageResult:
    document: Document
    reading: Reading
    next_url: str | None = None
    control: Node | None = None
    has_pager: bool = False
    total: int | None = None
    guessed: bool = False
    """`next_url` was counted on, and the page may not exist."""
    has_more: bool | None = None
    """What the API said of a further page."""
    is_first: bool = False
    """No part of the list comes before it."""
    extent: Extent = field(default_factory=Extent)

    @property
    def is_list(self) -> bool:
        return self.reading.kind in ("listing", "index")


def paging_of(document: Document, reading: Reading) -> Paging:
    return Paging() if reading.kind == "detail" else find_paging(document, reading)


def make_result(
    document: Document, reading: Reading, paging: Paging, next_url: str | None, *, first_page: bool
) -> PageResult:
    """A total counts only from the first page of a list: a crawl that starts later is not short of it."""
    is_list = reading.kind in ("listing", "index")
    is_first = is_list and first_page and paging.is_first
    total = stated_total(document, reading) if is_first else None
    if is_first and total is None and not (next_url or paging.has_pager):
        total = least_total(document, reading)
    control = paging.control.node if paging.control and is_list else None
    if is_list and control is None and not (next_url or paging.has_pager):
        control = unfolding_button(document, reading)
    # A link that is only a guess gives way to a control.
    if not (next_url and same_site(next_url, document.url) and (paging.confident or control is None)):
        next_url = None
    return PageResult(
        document, reading, next_url, control, paging.has_pager, total, is_first=is_first, extent=paging.extent
    )

"""How a list goes on: by a link, or by a button that only a browser can work."""

from __future__ import annotations

from dataclasses import dataclass, field

from extractor.dom.document import Document, Node
from extractor.extractors.result import Reading
from extractor.pagination import marks
from extractor.pagination.controls import Control, find_control
from extractor.pagination.extent import Extent, extent_of
from extractor.pagination.frames import find_next_frame
from extractor.pagination.labels import Label
from extractor.pagination.links import CONFIDENT, NEXT_LINK, Link, guess_by_url, rank_links
from extractor.pagination.neighbourhood import Neighbourhood
from extractor.pagination.pagers import Pager, choose_pager, position_near
from extractor.pagination.selects import SelectPager, find_select_pager
from extractor.pagination.steps import Step, place_of, step_between
from extractor.pagination.survey import Survey
from extractor.pagination.totals import stated_total
from extractor.scoring import NOTHING

__all__ = ["Control", "Link", "Paging", "find_paging", "stated_total"]

MAX_CANDIDATES = 12


@dataclass(frozen=True, slots=True)
class Paging:
    """Unless `confident`, `next_url` is a best guess or None, and `candidates` holds the links to choose from."""

    next_url: str | None = None
    confident: bool = True
    candidates: list[Link] = field(default_factory=list)
    control: Control | None = None
    """Given only when there is no confident link."""
    has_pager: bool = False
    """The list is split into pages, even if this is the last."""
    is_first: bool = True
    extent: Extent = field(default_factory=Extent)


def find_paging(document: Document, reading: Reading | None = None) -> Paging:
    """How the page's list goes on. With the page's `reading`, a bare "Next" is trusted on a list and not on an item."""
    found = Survey(document, _cards_of(reading))
    pager = choose_pager(found, found.links.numbered)
    kind = reading.kind if reading else None
    entries, least = set(reading.entries if reading else ()), NEXT_LINK.weights[NOTHING]
    ranked = rank_links(found, pager, kind)
    # Each entry of an index has a "More" of its own.
    ranked = [link for link in ranked if link.score >= least + CONFIDENT or link.candidate.url not in entries]
    links = [link.candidate for link in ranked]
    best = links[0] if ranked and ranked[0].score >= least else None
    if best and ranked[0].score >= least + CONFIDENT and NEXT_LINK.is_clear(ranked, lambda link: place_of(link.url)):
        return Paging(best.url, has_pager=True, is_first=_is_first(found, pager), extent=extent_of(found, pager))
    if kind != "detail" and (select := find_select_pager(document)):
        return _by_select(found, select)
    if kind == "listing" and reading and (frame := find_next_frame(document, reading)) and frame.is_page:
        return Paging(frame.url, has_pager=True, is_first=_is_first(found, pager))
    if best is None and kind != "detail" and (best := guess_by_url(found)):
        links = [best, *(link for link in links if link.url != best.url)]
    pager = pager or choose_pager(found, found.lookalikes.numbered)
    control = None if kind == "detail" else find_control(found, pager, Neighbourhood(document, reading))
    candidates = links[:MAX_CANDIDATES]
    position = position_near(control.node) if control and control.kind == "next" else None
    is_first = position[0] <= 1 if position else _is_first(found, pager)
    has_pager = bool(best or pager or not is_first or (control and control.kind == "next"))
    extent = extent_of(found, pager)
    return Paging(best.url if best else None, not candidates, candidates, control, has_pager, is_first, extent)


def _by_select(found: Survey, select: SelectPager) -> Paging:
    """By URL where it has one. If that is the page's own, the server has ignored it and a script must act."""
    url, extent = found.target(select.next_url(found.document)), Extent(select.current, select.last)
    url = url if url and place_of(url) != found.here else None
    control = None if url or select.following is None else Control("next", select.following)
    return Paging(url, control=control, has_pager=True, is_first=select.current == 1, extent=extent)


def _cards_of(reading: Reading | None) -> list[Node]:
    """A listing's cards without the last, which may have run on into the pager for want of an end tag."""
    records = reading.records[:-1] if reading and reading.kind == "listing" else []
    return [node for record in records if len(record.nodes) == 1 for node in record.nodes]


def _is_first(found: Survey, pager: Pager | None) -> bool:
    if pager and pager.row.current is not None:
        return pager.current <= 1
    if found.here.is_inside:
        return False
    for link in found.links.labelled:
        is_back = link.marks & marks.BACK or link.label is Label.ELSEWHERE
        if is_back and not link.marks & marks.DISABLED and (url := found.target(link.href)):
            there = place_of(url)
            if step_between(found.here, there) is Step.BACK and not (there.page == 0 and found.here.page is None):
                return False
    return True

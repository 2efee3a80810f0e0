"""Choosing the link to the next page by adding up signals from its label, its surroundings and its address."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from extractor.dom.document import Node
from extractor.extractors.result import PageKind
from extractor.pagination import marks
from extractor.pagination.labels import Label, short_text, usable_href
from extractor.pagination.pagers import Pager, position_near
from extractor.pagination.steps import Step, changes_view, place_of, step_between
from extractor.pagination.survey import Clickable, Survey, unlabelled_links

FOLLOW = 4.0
SURE = 5.0
PLAUSIBLE = 1.0

_LABELS = {
    Label.NEXT_PAGE: 5.0,
    Label.NEXT: 3.5,
    Label.LOAD_MORE: 3.0,
    Label.ARROW: 2.0,
    Label.DOUBLE_ARROW: 2.0,
    Label.SHOW_MORE: 2.0,
    Label.MORE: 1.5,
    Label.ONWARD: 1.5,
}
_STEPS = {
    Step.NEXT: 3.0,
    Step.LATER: 3.0,
    Step.COUNTED: 1.5,
    Step.VARIED: 0.5,
    Step.SKIP: -1.0,
    Step.UNRELATED: -1.5,
    Step.BACK: -2.5,
    Step.VIEW: -4.0,
}
_SIGNALS = {
    "rel=next": 3.0,
    "named next": 2.0,
    "number after the current one": 4.0,
    "in a pager": 1.5,
    "page holds a list": 2.0,
    "page holds one item": -1.5,
    "in a gallery": -4.0,
    "leads to a neighbour": -6.0,
    "another list": -2.0,
    "changes the view": -0.5,
    "pager says otherwise": -2.0,
    "pager has ended": -3.0,
}
_PAGED = (Step.NEXT, Step.LATER)


@dataclass(frozen=True, slots=True)
class Ranked:
    url: str
    text: str
    score: float


def rank_links(found: Survey, pager: Pager | None, kind: PageKind | None) -> list[Ranked]:
    """The links that may lead to the next page, best first. Links with one address pool their signals."""
    signals: dict[str, dict[str, float]] = defaultdict(dict)
    texts: dict[str, str] = {}
    for clickable in found.clickables:
        if (
            clickable.href
            and not _pages_an_aside(clickable.node, found, kind)
            and (url := found.target(clickable.href))
        ):
            for name, weight in _link_signals(found, clickable, url, pager):
                signals[url][name] = max(weight, signals[url].get(name, weight))
            texts[url] = texts.get(url) or clickable.text
    if pager and _pages_an_aside(pager.row.box, found, kind):
        pager = None
    by_number = found.target(usable_href(pager.following.node)) if pager and pager.following else None
    if pager and pager.following and by_number:
        signals[by_number].update(_named("number after the current one", "in a pager"))
        texts.setdefault(by_number, short_text(pager.following.node))
    ranked = []
    for url, own in signals.items():
        step = step_between(found.here, place_of(url), pager.current if pager else None)
        if step is Step.SAME:
            continue
        if url == by_number:
            own["address"] = max(_STEPS[step], 0)
        else:
            own.update(_address_signals(found, url, step, kind))
            if by_number and place_of(by_number) != place_of(url):
                own.update(_named("pager says otherwise"))
            elif pager and pager.is_at_end and own.keys() == {"rel=next", "address"}:
                own.update(_named("pager has ended"))
        ranked.append(Ranked(url, texts[url], sum(own.values())))
    return sorted(ranked, key=lambda link: (-link.score, place_of(link.url).offset or 0))


def guess_by_address(found: Survey, kind: PageKind | None) -> Ranked | None:
    """The link to this same list one page on, whatever it says. It is followed, but never as a sure one."""
    if kind == "detail":
        return None
    here = found.here
    onward = []
    for link in unlabelled_links(found):
        is_open = link.label is Label.NONE and not link.marks & (marks.DISABLED | marks.BACK | marks.LAST)
        if is_open and (url := found.target(link.href)):
            there = place_of(url)
            is_later = there.page == (1 if here.page is None else here.page) + 1 or (there.offset or 0) > (
                here.offset or 0
            )
            if is_later and (there.path, there.query) == (here.path, here.query):
                onward.append((there.offset or 0, Ranked(url, link.text, FOLLOW)))
    return min(onward, key=lambda pair: pair[0])[1] if onward else None


def _pages_an_aside(node: Node, found: Survey, kind: PageKind | None) -> bool:
    """On an item's own page, a pager among its reviews, comments or recommendations is theirs."""
    if kind != "detail" or marks.marks_of_names(found.here.path) & marks.ASIDE:  # a page of reviews
        return False
    return bool(marks.surroundings(node, 8) & marks.ASIDE)


def _named(*names: str) -> Iterator[tuple[str, float]]:
    return ((name, _SIGNALS[name]) for name in names)


def _link_signals(found: Survey, link: Clickable, url: str, pager: Pager | None) -> Iterator[tuple[str, float]]:
    is_rel_next = "next" in link.node.get("rel", "").lower().split()
    if link.marks & marks.DISABLED or link.label is Label.UNWANTED:
        return
    if link.label is Label.ELSEWHERE and not is_rel_next and not link.marks & marks.NEXT:
        return
    if link.label in (Label.NONE, Label.ARROW, Label.DOUBLE_ARROW) and _points_elsewhere(link.marks):
        return
    around = marks.surroundings(link.node)
    is_paged = step_between(found.here, place_of(url)) in _PAGED
    if link.label in _LABELS:
        yield "label", _LABELS[link.label]
    elif link.marks & (marks.RIGHT | marks.LOAD_MORE) and not link.text:
        yield "label", _LABELS[Label.ARROW]
    if is_rel_next:
        yield from _named("rel=next")
    elif link.marks & marks.NEXT:
        yield from _named("named next")
    in_row = pager is not None and pager.row.box in islice(link.node.iterancestors(), 4)
    if in_row or around & marks.PAGER or position_near(link.node):
        yield from _named("in a pager")
    if around & marks.GALLERY and not is_paged:
        yield from _named("in a gallery")
    is_titled = link.label is Label.NONE and len(link.text or link.node.get("title", "")) > 20
    if (link.label is Label.NEIGHBOUR or around & marks.NEIGHBOUR or is_titled) and not is_paged:
        yield from _named("leads to a neighbour")


def _points_elsewhere(own: int) -> bool:
    return bool(own & (marks.BACK | marks.LAST)) and not own & marks.NEXT


def _address_signals(found: Survey, url: str, step: Step, kind: PageKind | None) -> Iterator[tuple[str, float]]:
    there = place_of(url)
    yield "address", _STEPS[step]
    if step in _PAGED:
        if found.here.path and there.path != found.here.path:  # a home page shows the start of another list
            yield from _named("another list")
        if changes_view(found.here, there):
            yield from _named("changes the view")
    elif kind == "detail":
        yield from _named("page holds one item")
    elif kind in ("listing", "index") and step is not Step.VIEW:
        yield from _named("page holds a list")

"""Choosing the link to the next page by the features of its label, its surroundings and its URL."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from extractor.dom.document import Node
from extractor.extractors.result import PageKind
from extractor.locales.urls import OFFSET, PAGE
from extractor.pagination import marks
from extractor.pagination.labels import Label, short_text, usable_href
from extractor.pagination.pagers import Pager, position_near
from extractor.pagination.steps import Step, changes_view, place_of, step_between
from extractor.pagination.survey import Clickable, Survey, describe
from extractor.scoring import Scored, Scorer

NEXT_LINK = Scorer("next link", margin=1.0)
CONFIDENT, PLAUSIBLE = 1.0, -3.0
"""How far above the score at which a link is followed it is beyond doubt, and how far below worth asking about."""

_NOT_ONWARD = (Label.NUMBER, Label.ELSEWHERE, Label.NEIGHBOUR, Label.UNWANTED)
_LABELS = {
    one: f"label: {one.name.lower().replace('_', ' ')}" for one in Label if one not in (Label.NONE, *_NOT_ONWARD)
}
_PAGED = (Step.NEXT, Step.LATER)
_NAMES_PAGE = re.compile(rf"[?&/_,;#-](?:{'|'.join(sorted(PAGE | OFFSET))})[/=_-]?\d", re.IGNORECASE)
_MAX_UNLABELLED = 300


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    text: str


def rank_links(found: Survey, pager: Pager | None, kind: PageKind | None) -> list[Scored[Link]]:
    """The links that may lead to the next page, best first. Links with one URL pool their features."""
    features: dict[str, set[str]] = defaultdict(set)
    texts: dict[str, str] = {}
    for link in found.links.labelled:
        if link.href and not _pages_an_aside(link.node, found, kind) and (url := found.target(link.href)):
            for name in _link_features(found, link, url, pager):
                features[url].add(name)
            texts[url] = texts.get(url) or link.text
    if pager and _pages_an_aside(pager.row.box, found, kind):
        pager = None
    by_number = found.target(usable_href(pager.following.node)) if pager and pager.following else None
    if pager and pager.following and by_number:
        features[by_number] |= {"number after the current one", "in a pager"}
        texts.setdefault(by_number, short_text(pager.following.node))
    candidates = []
    for url, own in sorted(features.items(), key=lambda link: place_of(link[0]).offset or 0):
        step = step_between(found.here, place_of(url), pager.current if pager else None)
        if step is not Step.SAME:
            own -= {*sorted(own & {*_LABELS.values()}, key=lambda name: (NEXT_LINK.weights[name], name))[:-1]}
            more = _url_features(found, url, step, kind, is_by_number=url == by_number)
            more["pager says otherwise"] = by_number is not None and place_of(by_number) != place_of(url)
            more["pager has ended"] = bool(
                pager and pager.is_at_end and own == {"rel=next"} and sum(more.values()) == 1
            )
            candidates.append((Link(url, texts[url]), dict.fromkeys(sorted(own), True) | more))
    return NEXT_LINK.rank(candidates, slack=-PLAUSIBLE)


def _url_features(found: Survey, url: str, step: Step, kind: PageKind | None, *, is_by_number: bool) -> dict[str, bool]:
    """The pager's own next number needs no support from its URL, which can only add to it."""
    there, is_paged = place_of(url), step in _PAGED
    if is_by_number:
        return {f"step: {step.name.lower()}": is_paged or step in (Step.COUNTED, Step.VARIED)}
    return {
        f"step: {step.name.lower()}": True,
        # A home page shows the start of another list.
        "another list": is_paged and bool(found.here.path) and there.path != found.here.path,
        "changes the view": is_paged and changes_view(found.here, there),
        "page holds one item": not is_paged and kind == "detail",
        "page holds a list": not is_paged and kind in ("listing", "index") and step is not Step.VIEW,
    }


def guess_by_url(found: Survey) -> Link | None:
    """The link to this same list one page on, whatever it says. It is followed, but never with confidence.

    A blog calls its older posts "previous", and the last page may be the next.
    """
    judged = (link.node for link in found.links.labelled if link.label is not Label.ELSEWHERE)
    here, known = found.here, {*judged, *found.links.numbered}
    named = (node for node in found.document.root.iter("a") if _NAMES_PAGE.search(node.get("href", "")))
    onward = []
    for node in islice(named, _MAX_UNLABELLED):
        if node in known or not (url := found.target(usable_href(node))):
            continue
        there, following = place_of(url), (1 if here.page is None else here.page) + 1
        is_later = there.page == following or (there.offset or 0) > (here.offset or 0)
        if is_later and (there.path, there.query) == (here.path, here.query):
            link = describe(node, short_text(node))
            is_onward = link.label not in _NOT_ONWARD and not link.marks & (marks.BACK | marks.LAST)
            if (is_onward or (link.label is Label.ELSEWHERE and there.page)) and not link.marks & marks.DISABLED:
                onward.append(Link(url, link.text))
    return min(onward, key=lambda link: place_of(link.url).offset or 0, default=None)


def _pages_an_aside(node: Node, found: Survey, kind: PageKind | None) -> bool:
    """On an item's own page, a pager among its reviews, comments or recommendations is theirs."""
    if kind != "detail" or marks.marks_of_names(found.here.path) & marks.ASIDE:  # a page of reviews
        return False
    return bool(marks.surroundings(node, 8) & marks.ASIDE)


def _link_features(found: Survey, link: Clickable, url: str, pager: Pager | None) -> Iterator[str]:
    is_rel_next = "next" in link.node.get("rel", "").lower().split()
    if link.marks & marks.DISABLED or link.label is Label.UNWANTED:
        return
    is_back = link.label in (Label.NONE, Label.ARROW, Label.DOUBLE_ARROW) and link.marks & (marks.BACK | marks.LAST)
    if (is_back or (link.label is Label.ELSEWHERE and not is_rel_next)) and not link.marks & marks.NEXT:
        return
    around = marks.surroundings(link.node)
    is_paged = step_between(found.here, place_of(url)) in _PAGED
    if link.label in _LABELS:
        yield _LABELS[link.label]
    elif link.marks & (marks.RIGHT | marks.LOAD_MORE) and not link.text:
        yield _LABELS[Label.ARROW]
    if is_rel_next:
        yield "rel=next"
    elif link.marks & marks.NEXT:
        yield "named next"
    if (pager and pager.row.is_near(link.node)) or around & marks.PAGER or position_near(link.node):
        yield "in a pager"
    if around & marks.GALLERY and not is_paged:
        yield "in a gallery"
    is_titled = link.label is Label.NONE and len(link.text or link.node.get("title", "")) > 20
    if (link.label is Label.NEIGHBOUR or around & marks.NEIGHBOUR or is_titled) and not is_paged:
        yield "leads to a neighbour"

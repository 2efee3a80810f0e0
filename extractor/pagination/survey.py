"""One pass over a page's links and buttons, keeping the few that may have to do with paging."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse, islice

from extractor.dom.document import Document, Node
from extractor.dom.urls import is_route, same_site
from extractor.locales.urls import OFFSET, PAGE
from extractor.pagination import marks
from extractor.pagination.labels import Label, label_of, short_text, spoken_texts, usable_href
from extractor.pagination.numbers import Row, find_rows
from extractor.pagination.steps import Place, place_of

_MAY_PAGE = re.compile(r"[?#(]|pag|seite|[/_-]p?\d{1,3}(?:\.\w{1,5}|/)?$")
_NAMES_PAGE = re.compile(rf"[?&/_,;#-](?:{'|'.join(sorted(PAGE | OFFSET))})[/=_-]?\d", re.IGNORECASE)
_MAX_UNLABELLED = 300
_TELLING = marks.NEXT | marks.LOAD_MORE
_VAGUE = (Label.NONE, Label.ARROW, Label.DOUBLE_ARROW, Label.MORE, Label.SHOW_MORE, Label.NEXT)


@dataclass(frozen=True, slots=True)
class Clickable:
    """`href` is None unless it leads to another URL."""

    node: Node
    text: str
    label: Label
    marks: int
    href: str | None


@dataclass(slots=True)
class Survey:
    document: Document
    here: Place
    clickables: list[Clickable] = field(default_factory=list)
    numbered: list[Node] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)

    def target(self, href: str | None) -> str | None:
        """Where a link leads, if that is on this site. An anchor is dropped and a route is kept."""
        url = self.document.resolve(href)
        if url is None or not same_site(url, self.document.url):
            return None
        start, _, fragment = url.partition("#")
        return url if is_route(fragment) else start


def survey(document: Document, cards: Sequence[Node] = ()) -> Survey:
    """`cards` are the list's own records, whose many links and buttons never page it."""
    found = Survey(document, place_of(document.url))
    number, nothing = Label.NUMBER, Label.NONE  # an enum member is slow to look up
    for node in outside(cards, document.root, ("a", "button", "link")):
        text = short_text(node)
        label = label_of(text)
        if label is number:
            found.numbered.append(node)
        elif label is not nothing or _may_be_icon(node, text):
            clickable = describe(node, text, label)
            if clickable.label is not Label.NONE or clickable.marks & (_TELLING | marks.RIGHT):
                found.clickables.append(clickable)
    options = (next(select.iter("option"), None) for select in document.root.iter("select"))
    found.numbered += [option for option in options if option is not None and usable_href(option)]
    found.rows = find_rows(found.numbered)
    return found


def outside(cards: Sequence[Node], root: Node, tags: Sequence[str]) -> Iterator[Node]:
    """The elements with these tags, apart from those in `cards`."""
    inside = {node for card in cards for node in card.iter(*tags)}
    return filterfalse(inside.__contains__, root.iter(*tags))


def _may_be_icon(node: Node, text: str) -> bool:
    if node.tag == "link":
        return "next" in (rel := node.get("rel", "").lower()) or "prev" in rel
    if len(text) >= 3:
        return bool(marks.marks_of_names(node.get("class")) & _TELLING) or node.get("rel") == "next"
    # A link around a photo is the commonest link without text, and its URL shows that it needs no closer look.
    is_photo = len(node) and node[0].tag in ("img", "picture") and not 0 < len(node[0].get("alt", "")) < 16
    return not is_photo or node.get("rel") == "next" or _MAY_PAGE.search(node.get("href", "#")) is not None


def unlabelled_links(found: Survey) -> list[Clickable]:
    """Links that say nothing known, but whose URL names a page. For other languages, and for fancy wording."""
    known = {clickable.node for clickable in found.clickables}.union(found.numbered)
    links = (node for node in found.document.root.iter("a") if _NAMES_PAGE.search(node.get("href", "")))
    return [
        describe(node, short_text(node), Label.NONE) for node in islice(links, _MAX_UNLABELLED) if node not in known
    ]


def describe(node: Node, text: str, label: Label) -> Clickable:
    """Look closer at a node: an "aria-label" may say what a bare arrow or a bare "next" leads to."""
    if label in _VAGUE:
        spoken = (label_of(spoken) for spoken in spoken_texts(node))
        label = next((found for found in spoken if found not in (Label.NONE, Label.NUMBER, Label.ARROW)), label)
    return Clickable(node, text, label, marks.close_marks(node), usable_href(node))

"""One pass over a page's links and buttons, keeping the few that may have to do with paging."""

from __future__ import annotations

from dataclasses import dataclass, field

from extractor.reading.document import Document, Node
from extractor.reading.paging import marks
from extractor.reading.paging.labels import Label, label_of, short_text, spoken_texts, usable_href
from extractor.reading.paging.numbers import Row, find_rows
from extractor.reading.paging.steps import Place, place_of
from extractor.reading.urls import is_route, same_site

_TELLING = marks.NEXT | marks.LOAD_MORE
_VAGUE = (Label.NONE, Label.ARROW, Label.DOUBLE_ARROW, Label.MORE, Label.SHOW_MORE, Label.NEXT)


@dataclass(frozen=True, slots=True)
class Clickable:
    """`href` is None unless it leads to another address."""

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


def survey(document: Document) -> Survey:
    found = Survey(document, place_of(document.url))
    for node in document.root.iter("a", "button", "link"):
        text = short_text(node)
        label = label_of(text)
        if label is Label.NUMBER:
            found.numbered.append(node)
        elif label is not Label.NONE or _may_be_icon(node, text):
            clickable = describe(node, text, label)
            if clickable.label is Label.NUMBER:
                found.numbered.append(node)
            elif clickable.label is not Label.NONE or clickable.marks & (_TELLING | marks.RIGHT):
                found.clickables.append(clickable)
    options = (next(select.iter("option"), None) for select in document.root.iter("select"))
    found.numbered += [option for option in options if option is not None and usable_href(option)]
    found.rows = find_rows(found.numbered)
    return found


def _may_be_icon(node: Node, text: str) -> bool:
    if node.tag == "link":
        return "next" in (rel := node.get("rel", "").lower()) or "prev" in rel
    if len(text) < 3:
        # A link around a photo is the commonest link without text, and not worth a closer look.
        return not (len(node) and node[0].tag in ("img", "picture") and _is_photo_link(node))
    return bool(marks.marks_of_names(node.get("class")) & _TELLING) or node.get("rel") == "next"


def _is_photo_link(node: Node) -> bool:
    href = node.get("href", "")
    return len(href) > 12 and "?" not in href and "-" in href[-12:] and "pag" not in href and node.get("rel") is None


def describe(node: Node, text: str, label: Label) -> Clickable:
    """Look closer at a node: an "aria-label" may say what a bare arrow or a bare "next" leads to."""
    if label in _VAGUE:
        spoken = (label_of(spoken) for spoken in spoken_texts(node))
        label = next((found for found in spoken if found not in (Label.NONE, Label.NUMBER, Label.ARROW)), label)
    return Clickable(node, text, label, marks.close_marks(node), usable_href(node))

"""The few links, buttons and things dressed as buttons that may have to do with paging."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse

from extractor.dom.document import Document, Node
from extractor.dom.tree import holds, is_inside
from extractor.dom.urls import same_site
from extractor.pagination import marks
from extractor.pagination.labels import MAX_LABEL, Label, label_of, short_text, spoken_texts, usable_href
from extractor.pagination.steps import place_of, without_anchor

_MAY_PAGE = re.compile(r"[?#(]|pag|seite|[/_-]p?\d{1,3}(?:\.\w{1,5}|/)?$")
_CUSTOM_BUTTON = re.compile(r"</([a-z]{1,20}(?:-[a-z]{1,20}){0,3}-button)>")
_VAGUE = (Label.ARROW, Label.DOUBLE_ARROW, Label.MORE, Label.SHOW_MORE, Label.NEXT)
_FORWARD = (*_VAGUE, Label.NEXT_PAGE, Label.LOAD_MORE)


@dataclass(frozen=True, slots=True)
class Clickable:
    """`href` is None unless it leads to another URL."""

    node: Node
    text: str
    label: Label
    marks: int
    href: str | None


@dataclass(frozen=True, slots=True)
class Found:
    labelled: list[Clickable] = field(default_factory=list)
    numbered: list[Node] = field(default_factory=list)


class Survey:
    """Each pass over the page is made when it is first needed."""

    def __init__(self, document: Document, cards: Sequence[Node] = ()) -> None:
        """`cards` are the list's own records, whose many links and buttons never page it."""
        self.document, self.here, self._cards = document, place_of(document.url), cards

    def target(self, href: str | None) -> str | None:
        """Where a link leads, if that is on this site."""
        url = self.document.resolve(href)
        return without_anchor(url) if url and same_site(url, self.document.url) else None

    def is_below_cards(self, node: Node) -> bool:
        return bool(self._cards) and self._cards[-1] in node.xpath("preceding::*")

    def outside_cards(self, *tags: str) -> Iterator[Node]:
        inside = {node for card in self._cards for node in card.iter(*tags)}
        return filterfalse(inside.__contains__, self.document.root.iter(*tags))

    @cached_property
    def links(self) -> Found:
        """Links and buttons."""
        found, number, nothing = Found(), Label.NUMBER, Label.NONE  # an enum member is slow to look up
        for node in self.outside_cards("a", "button", "link"):
            label = label_of(text := short_text(node))
            if label is number:
                found.numbered.append(node)
            elif label is not nothing or _may_be_icon(node, text):
                clickable = describe(node, text)
                if clickable.label is not nothing or clickable.marks & (marks.NEXT | marks.LOAD_MORE | marks.RIGHT):
                    found.labelled.append(clickable)
        options = (next(select.iter("option"), None) for select in self.document.root.iter("select"))
        found.numbered.extend(option for option in options if option is not None and usable_href(option))
        return found

    @cached_property
    def lookalikes(self) -> Found:
        """Other elements, and those with tags such as <sl-button>."""
        found, html = Found(), self.document.html
        custom = set(_CUSTOM_BUTTON.findall(html)) if "-button>" in html else ()
        for node in self.outside_cards("div", "span", "li", "p", "td", "input", *custom):
            text = text if (text := node.text) and not text.isspace() else _text_of_wrapper(node)
            if not text or len(text) > 4 * MAX_LABEL:
                continue
            label = label_of(" ".join(text.split()))
            if label is Label.NUMBER:
                found.numbered.append(node)
            elif label in _FORWARD and not (is_inside(node, "a", "button") or holds(node, "a", "button")):
                found.labelled.append(describe(node, short_text(node) or text))
        return found


def describe(node: Node, text: str) -> Clickable:
    """Look closer at a node: an "aria-label" may say what a bare arrow or a bare "next" leads to."""
    if (label := label_of(text)) is Label.NONE or label in _VAGUE:
        spoken = map(label_of, spoken_texts(node))
        label = next((found for found in spoken if found not in (Label.NONE, Label.NUMBER, Label.ARROW)), label)
    return Clickable(node, text, label, marks.close_marks(node), usable_href(node))


def _may_be_icon(node: Node, text: str) -> bool:
    if node.tag == "link":
        return "next" in (rel := node.get("rel", "").lower()) or "prev" in rel
    if len(text) >= 3:
        return marks.is_called_onward(node) or node.get("rel") == "next"
    # A link around a photo is the commonest link without text, and its URL shows that it needs no closer look.
    is_photo = len(node) and node[0].tag in ("img", "picture") and not 0 < len(node[0].get("alt", "")) < 16
    return not is_photo or node.get("rel") == "next" or _MAY_PAGE.search(node.get("href", "#")) is not None


def _text_of_wrapper(node: Node) -> str | None:
    if node.tag == "input":
        if node.get("type") == "image":
            return node.get("alt") or node.get("title") or ("›" if marks.marks_of(node) & marks.NEXT else None)
        return node.get("value") if node.get("type") in ("button", "submit") else None
    if node.get("role") == "button" or marks.is_called_onward(node):
        return short_text(node) or node.get("aria-label") or ("›" if marks.marks_of(node) & marks.NEXT else None)
    # An icon, then the label.
    return node[0].tail if len(node) == 1 and node[0].tag in ("i", "svg", "span") else None

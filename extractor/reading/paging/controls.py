"""Buttons, and things dressed as buttons, that continue the list by script."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from extractor.reading.document import Document, Node
from extractor.reading.paging import marks
from extractor.reading.paging.labels import MAX_LABEL, Label, label_of, short_text
from extractor.reading.paging.neighbourhood import Above, what_is_above
from extractor.reading.paging.pagers import Pager
from extractor.reading.paging.steps import place_of
from extractor.reading.paging.survey import Clickable, Survey, describe, usable_href
from extractor.reading.text import is_hidden

_MAX_TRIED = 30
_REPEATS_OF_A_CARD_BUTTON = 4
_MORE = {Label.LOAD_MORE: 4, Label.SHOW_MORE: 2, Label.MORE: 1}
_NEXT = {Label.NEXT_PAGE: 5, Label.NEXT: 2, Label.ARROW: 1, Label.DOUBLE_ARROW: 0}
_ABOVE = {Above.LIST: 2, Above.NOTHING: 0, Above.TEXT: -1}
_ENOUGH = 3
_NEVER_INSIDE = frozenset({"aside", "dialog", "template", "noscript", "select", "label", "summary"})


@dataclass(frozen=True, slots=True)
class Control:
    """Something to click: "more" extends the list and "next" replaces it."""

    kind: Literal["more", "next"]
    node: Node


def find_lookalikes(document: Document) -> tuple[list[Clickable], list[Node]]:
    """Elements other than links and buttons whose text is a paging label, and those whose text is a number."""
    labelled, numbered = [], []
    for node in document.root.iter("div", "span", "li", "p", "input", "td"):
        text = node.text
        if node.tag == "input":
            text = node.get("value") if node.get("type") in ("button", "submit") else None
        elif not text or text.isspace():
            if node.get("role") != "button" and not marks.marks_of_names(node.get("class")) & marks.NEXT:
                continue
            text = short_text(node) or "›" * bool(marks.marks_of(node) & marks.NEXT) or node.get("aria-label")
        if not text or len(text) > 4 * MAX_LABEL:
            continue
        text = " ".join(text.split())
        label = label_of(text)
        if label is Label.NUMBER:
            numbered.append(node)
        elif (label in _MORE or label in _NEXT) and next(node.iterancestors("a", "button"), None) is None:
            clickable = describe(node, text, label_of(short_text(node) or text))
            if next(node.iter("a", "button"), None) is None:
                labelled.append(clickable)
    return labelled, numbered


def find_control(found: Survey, lookalikes: list[Clickable], pager: Pager | None) -> Control | None:
    """The enabled control that continues the main list, if there is one."""
    scripted = [one for one in found.clickables if one.node.tag != "link" and _stays_here(found, one.href)]
    best: Control | None = None
    best_score = _ENOUGH - 1
    for clickable in _unrepeated(scripted + lookalikes):
        kind, score = _judge(clickable, pager)
        if score > best_score and _may_be_clicked(clickable.node, found.document):
            best, best_score = Control(kind, clickable.node), score
    following = pager.following.node if pager and pager.following else None
    if best is None and following is not None and _stays_here(found, usable_href(following)):
        is_aside = marks.surroundings(following) & marks.ASIDE or what_is_above(following) is Above.ASIDE
        if not is_aside and _may_be_clicked(following, found.document):
            return Control("next", following)
    return best


def _stays_here(found: Survey, href: str | None) -> bool:
    return href is None or ((url := found.target(href)) is not None and place_of(url) == found.here)


def _unrepeated(clickables: list[Clickable]) -> Iterator[Clickable]:
    """A button that every card has belongs to the card."""
    counts = Counter((one.text, one.label, one.node.get("class")) for one in clickables)
    rare = (one for one in clickables if counts[one.text, one.label, one.node.get("class")] < _REPEATS_OF_A_CARD_BUTTON)
    return islice((one for one in rare if one.label is not Label.ELSEWHERE), _MAX_TRIED * 10)


def _judge(clickable: Clickable, pager: Pager | None) -> tuple[Literal["more", "next"], int]:
    node, label, own = clickable.node, clickable.label, clickable.marks
    around = marks.surroundings(node, 4)
    in_pager = bool(around & marks.PAGER) or bool(pager and pager.row.box in islice(node.iterancestors(), 4))
    kind: Literal["more", "next"] = "more" if label in _MORE or own & marks.LOAD_MORE else "next"
    if label in (Label.UNWANTED, Label.NEIGHBOUR) or around & (marks.GALLERY | marks.NEIGHBOUR):
        return kind, 0
    if kind == "more":
        if node.get("aria-expanded") is not None or node.get("aria-haspopup") is not None:
            return kind, 0
        score = max(_MORE.get(label, 0), 3 * bool(own & marks.LOAD_MORE)) + in_pager
    elif own & (marks.BACK | marks.LAST) and not own & marks.NEXT and label not in (Label.NEXT, Label.NEXT_PAGE):
        return kind, 0
    elif label is Label.DOUBLE_ARROW and pager:  # it may jump to the end, and the next number cannot
        return kind, 0
    else:
        score = _NEXT.get(label, 0) + bool(own & (marks.NEXT | marks.RIGHT)) * (label is Label.NONE) + 2 * in_pager
        if _is_plain_text(node) and label is not Label.NEXT_PAGE and not (pager and pager.following):
            score -= 2 * (not own & marks.NEXT) + 1
    above = what_is_above(node) if score else Above.NOTHING
    return kind, 0 if above is Above.ASIDE else score + _ABOVE[above]


def _is_plain_text(node: Node) -> bool:
    """A pager on its last page often shows "Next" as a bare <span>."""
    hints = ("role", "onclick", "tabindex")
    return node.tag not in ("a", "button", "input") and all(node.get(name) is None for name in hints)


def _may_be_clicked(node: Node, document: Document) -> bool:
    if marks.close_marks(node) & marks.DISABLED or "pointer-events:none" in node.get("style", "").replace(" ", ""):
        return False
    for one in (node, *node.iterancestors()):
        if one.tag in _NEVER_INSIDE or one.get("inert") is not None or one.get("role") == "dialog":
            return False
        if one.get("data-extractor-hidden") is not None or is_hidden(one, document):
            return False
        if one.tag == "form" and _asks_for_details(one) and _submits(node):
            return False
    return True


def _submits(node: Node) -> bool:
    return node.tag in ("button", "input") and node.get("type", "submit").lower() == "submit"


def _asks_for_details(form: Node) -> bool:
    """A "Next" that sends such a form is a step of a checkout or a sign-up."""
    action = form.get("action", "").lower()
    if any(word in action for word in ("cart", "checkout", "order", "pay", "subscri", "regist", "signup")):
        return True
    return any(field.get("type") in ("email", "password", "tel") for field in form.iter("input"))

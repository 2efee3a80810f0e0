"""Buttons, and things dressed as buttons, that continue the list by script."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from extractor.dom.document import Document, Node, per_page
from extractor.dom.text import is_hidden
from extractor.dom.tree import holds, is_inside, is_larger, lineage
from extractor.extractors.result import Reading
from extractor.locales import consent
from extractor.locales import navigation as words
from extractor.pagination import marks
from extractor.pagination.labels import Label, label_of, page_number, short_text, spoken_texts, usable_href
from extractor.pagination.neighbourhood import Neighbourhood, Stand
from extractor.pagination.numbers import Row, find_rows
from extractor.pagination.pagers import Pager, position_near
from extractor.pagination.selects import find_select_pager
from extractor.pagination.steps import place_of
from extractor.pagination.survey import Clickable, Survey, describe

Kind = Literal["more", "next"]

_MAX_TRIED = 60
_REPEATS_OF_A_CARD_BUTTON = 4
_MORE = {Label.LOAD_MORE: 4, Label.SHOW_MORE: 2, Label.MORE: 1}
_NEXT = {Label.NEXT_PAGE: 5, Label.NEXT: 2, Label.ARROW: 1, Label.DOUBLE_ARROW: 1}
_STANDS = {Stand.BELOW_LIST: 2, Stand.ABOVE_LIST: 0, Stand.NO_LIST: 0, Stand.APART: -1}
_IN_PAGER = 2
_ENOUGH = 3
# ASP.NET and JSF wrap the whole page in one form, its login and newsletter boxes included.
_PAGE_STATES = ("__VIEWSTATE", "javax.faces.ViewState", "jakarta.faces.ViewState")
_A_PAGE = 20
_NEVER_INSIDE = frozenset({"dialog", "select", "label", "summary"})
_TOGGLE = re.compile(r"expand|toggle|collaps", re.IGNORECASE)
_TOGGLING = ("aria-expanded", "aria-haspopup", "data-toggle", "data-bs-toggle")


@dataclass(frozen=True, slots=True)
class Control:
    """Something to click: "more" extends the list and "next" replaces it."""

    kind: Kind
    node: Node


def find_control(found: Survey, pager: Pager | None, around: Neighbourhood) -> Control | None:
    """The enabled control that continues the main list, if there is one."""
    scripted = [one for one in found.links.labelled if one.node.tag != "link" and _stays_here(found, one.href)]
    best, best_score = None, _ENOUGH - 1
    for clickable in _unrepeated(scripted + found.lookalikes.labelled):
        kind: Kind = "more" if clickable.label in _MORE or clickable.marks & marks.LOAD_MORE else "next"
        score = _more_score(clickable) if kind == "more" else _next_score(clickable, pager)
        if score <= 0 or not _may_be_clicked(clickable.node, found.document):
            continue
        stand = around.stand_of(clickable.node)
        if stand is Stand.ASIDE or (kind == "more" and stand is Stand.ABOVE_LIST and score < _MORE[Label.LOAD_MORE]):
            continue
        score += _STANDS[stand]
        # Of a wrapper and the element in it, a click on the inner one reaches both.
        if score > best_score or (best and score == best_score and best.node in clickable.node.iterancestors()):
            best, best_score = Control(kind, clickable.node), score
    return best or _next_number(found, pager, around)


def find_number_after(document: Document, pressed: int) -> Node | None:
    """A row of numbers that has moved on from 1 looks like any other, but it marks the number that was pressed."""
    return _first_usable((row.button_after(pressed) for row in _rows(document) if row.current == pressed), document)


def find_link(document: Document, url: str) -> Node | None:
    """The option or last link to this URL that can be clicked, for a page whose script does what the URL does not."""
    found, select = Survey(document), find_select_pager(document)
    if select and found.target(select.next_url(document)) == url:
        return select.following
    links = [link for link in document.root.iter("a") if found.target(usable_href(link)) == url]
    return _first_usable(reversed(links), document)


def find_link_saying(document: Document, text: str) -> Node | None:
    """Once a script has moved a list on, the URL of its link no longer looks like the next page's."""
    links = [link for link in document.root.iter("a") if text and usable_href(link) and short_text(link) == text]
    return _first_usable(reversed(links), document)


def _first_usable(nodes: Iterable[Node | None], document: Document) -> Node | None:
    return next((node for node in nodes if node is not None and _may_be_clicked(node, document)), None)


def is_load_more(control: Node) -> bool:
    return label_of(short_text(control)) in _MORE or bool(marks.close_marks(control) & marks.LOAD_MORE)


def promised_page(document: Document, control: Node) -> int | None:
    """The number of the page that the control turns to, where its pager shows that there is one."""
    if (select := find_select_pager(document)) and select.following is control:
        return select.current + 1
    if number := page_number(short_text(control) or control.get("value", "")):
        return number
    if is_load_more(control):
        return None
    if position := position_near(control):
        return position[0] + 1 if position[0] < position[1] else None
    near = (row for row in _rows(document) if row.is_near(control))
    return next((row.current + 1 for row in near if row.current and row.button_after(row.current) is not None), None)


@per_page
def _rows(document: Document) -> list[Row]:
    found = Survey(document)
    return find_rows(found.links.numbered + found.lookalikes.numbered)


def find_lone_button(document: Document, reading: Reading) -> Node | None:
    """The only button right below the list, if its words are unknown and promise nothing else."""
    found = Survey(document, [node for record in reading.records for node in record.nodes])
    around = Neighbourhood(document, reading)
    buttons = list(filter(_is_bare_button, found.outside_cards("button", "a", "div", "span")))
    usable = (node for node in buttons[-_MAX_TRIED:] if _may_be_clicked(node, document))
    below = [node for node in usable if around.stand_of(node) is Stand.BELOW_LIST]
    if len(below) != 1:
        return None
    button = describe(below[0], text := short_text(below[0]))
    said = " ".join([text, *spoken_texts(button.node), button.node.get("class", ""), button.node.get("id", "")]).lower()
    is_other = _says_something_else(button) or any(stem in said for stem in consent.NEVER)
    is_open = button.label in (Label.NONE, Label.ONWARD) and not button.marks & marks.BACK
    return button.node if is_open and not is_other else None


def _is_bare_button(node: Node) -> bool:
    """It leads to no URL, sends no form, and opens no menu."""
    is_other = _is_plain_text(node) or usable_href(node) or _has(node, _TOGGLING)
    return not is_other and not is_inside(node, "form", "a", "button", "header", "footer")


def _has(node: Node, attributes: Iterable[str]) -> bool:
    return any(name in node.attrib for name in attributes)


def _next_number(found: Survey, pager: Pager | None, around: Neighbourhood) -> Control | None:
    node = pager.row.button_after(pager.current) if pager else None
    if node is None or not _stays_here(found, usable_href(node)) or not _may_be_clicked(node, found.document):
        return None
    stand = around.stand_of(node)
    is_placed = stand is Stand.BELOW_LIST or (stand is not Stand.ASIDE and marks.surroundings(node) & marks.PAGER)
    return Control("next", node) if is_placed else None


def _stays_here(found: Survey, href: str | None) -> bool:
    return href is None or ((url := found.target(href)) is not None and place_of(url) == found.here)


def _unrepeated(clickables: list[Clickable]) -> list[Clickable]:
    """A button that every card has belongs to the card."""
    possible = [one for one in clickables if one.label in _MORE or one.label in _NEXT or one.label is Label.NONE]
    keys = [(one.text, one.label, one.node.get("class")) for one in possible]
    counts = Counter(keys)
    rare = [one for one, key in zip(possible, keys, strict=True) if counts[key] < _REPEATS_OF_A_CARD_BUTTON]
    return rare[-_MAX_TRIED:]


def _more_score(clickable: Clickable) -> int:
    node = clickable.node
    is_toggle = _has(node, _TOGGLING) or _TOGGLE.search(node.get("data-action", ""))
    if (is_toggle and clickable.label is not Label.LOAD_MORE) or _says_something_else(clickable):
        return 0
    if clickable.label is Label.MORE and (_is_plain_text(node) or is_inside(node, "nav", "header", "footer")):
        return 0
    return max(_MORE.get(clickable.label, 0), _ENOUGH * bool(clickable.marks & marks.LOAD_MORE))


def _says_something_else(clickable: Clickable) -> bool:
    """A class such as "load-more" stays on a button that now says "No more products", or "Subscribe"."""
    said = clickable.text.lower().split()
    if clickable.label is not Label.NONE or not said:
        return False
    return any(word in words.NEGATIONS or word.startswith(words.COMMITS + words.NOT_THE_LIST) for word in said)


def _next_score(clickable: Clickable, pager: Pager | None) -> int:
    node, label, own = clickable.node, clickable.label, clickable.marks
    around = marks.surroundings(node, 4)
    is_worded = label in (Label.NEXT, Label.NEXT_PAGE)
    if around & (marks.GALLERY | marks.NEIGHBOUR) or (label is Label.NONE and len(clickable.text) > 2):
        return 0
    if not is_worded and not own & marks.NEXT and (own & (marks.BACK | marks.LAST) or _may_jump(clickable, pager)):
        return 0
    position = position_near(node)
    if position and position[0] >= position[1]:
        return 0
    in_row = pager is not None and pager.row.is_near(node)
    if _is_plain_text(node) and not own & marks.NEXT and _is_spent(node, pager if in_row else None):
        return 0
    return _NEXT.get(label, 1) + _IN_PAGER * bool(in_row or position or around & marks.PAGER)


def _may_jump(clickable: Clickable, pager: Pager | None) -> bool:
    """ "»" may lead to the last page, so the next number or a single arrow beside it goes first."""
    parent = clickable.node.getparent()
    beside = "" if parent is None else short_text(parent)
    return clickable.label is Label.DOUBLE_ARROW and (pager is not None or not {"›", ">"}.isdisjoint(beside.split()))


def _is_plain_text(node: Node) -> bool:
    is_button = node.tag in ("a", "input") or str(node.tag).endswith("button")
    return not is_button and not _has(node, ("role", "onclick", "tabindex", "data-page"))


def _is_spent(node: Node, pager: Pager | None) -> bool:
    """On its last page, a pager of links or buttons shows "Next" as plain text."""
    if pager is not None:
        return pager.following is None
    parent = node.getparent()
    return parent is not None and holds(parent, "a", "button")


def _may_be_clicked(node: Node, document: Document) -> bool:
    if marks.close_marks(node) & marks.DISABLED or "pointer-events:none" in node.get("style", "").replace(" ", ""):
        return False
    for one in lineage(node):
        if one.tag in _NEVER_INSIDE or one.get("inert") is not None or one.get("role") == "dialog":
            return False
        if one.tag == "form" and _submits(node) and _asks_for_details(one):
            return False
    return not is_hidden(node, document)


def _submits(node: Node) -> bool:
    return node.tag in ("button", "input") and node.get("type", "submit").lower() == "submit"


def _asks_for_details(form: Node) -> bool:
    """A "Next" that sends such a form is a step of a checkout or a sign-up."""
    action = re.split(r"\W+", form.get("action", "").partition("?")[0].lower())
    if any(word.startswith(words.COMMITS) for word in action):
        return True
    fields = list(form.iter("input"))
    is_whole_page = any(field.get("name") in _PAGE_STATES for field in fields) and is_larger(form, _A_PAGE)
    return not is_whole_page and any(field.get("type") in ("email", "password", "tel") for field in fields)

"""Tabs that each show a part of the page's list."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from extractor.dom.document import Document, Node, per_page
from extractor.dom.text import HEADING_TAGS, has_mark, is_hidden, mark_pattern, marks_of, text_of
from extractor.dom.tree import common_ancestor, is_inside, up_to
from extractor.extractors.result import Reading
from extractor.locales import navigation as words
from extractor.locales.lists import phrases_of
from extractor.pagination import marks
from extractor.pagination.labels import MAX_LABEL, Label, label_of, short_text, usable_href

MAX_TABS = 60
_MAX_OPENED = 300
_SIGN = re.compile(r"[\"' _=-](?:tab(?:s|list|bar|links?|[A-Z]\w*)?|pills?)[\"' _>-]|Tabs?\b")
_TAB_BAR = mark_pattern("tabs?|tab ?(?:list|bar|nav|buttons|links)|pills")
_ANOTHER_VIEW = mark_pattern("sort\\w*|order ?by|layout|view ?(?:mode|switch\\w*|toggle)|currency|language")
_TOGGLES = ("data-toggle", "data-bs-toggle")
_POINTERS = ("aria-controls", "data-bs-target", "data-target", "data-tabs-target", "data-tab", "href")
_PRESSABLE = ("button", "a", "label")
_EVERYTHING = frozenset("".join(filter(str.isalpha, text)) for text in phrases_of("site.everything")) | words.ALL
_MAX_BETWEEN = 150
"""Letters between tabs and a list that is in no panel: a count and a way to sort, but no other section."""


@dataclass(frozen=True, slots=True)
class TabBar:
    node: Node
    tabs: list[Node]

    @property
    def key(self) -> tuple[str, ...]:
        """The same in every view of the page, although counts on the tabs may change."""
        return tuple("".join(filter(str.isalpha, short_text(tab))) for tab in self.tabs)

    @property
    def selected(self) -> int | None:
        marked = [n for n, tab in enumerate(self.tabs) if is_selected(tab)]
        return marked[0] if len(marked) == 1 else None


def is_selected(tab: Node) -> bool:
    if (said := tab.get("aria-selected")) is not None:
        return said == "true"
    return tab.get("data-state") == "active" or bool(marks.close_marks(tab) & marks.CURRENT)


@per_page
def tab_bars(document: Document) -> list[TabBar]:
    """Those that stay on the page. Tabs that are links to other pages are a menu."""
    if not _SIGN.search(document.html):
        return []
    declared: dict[Node, list[Node]] = {}
    named = []
    for node in document.root.iter("*"):
        if node.get("role") == "tab" or any(node.get(name) in ("tab", "pill") for name in _TOGGLES):
            declared.setdefault(_bar_of(node), []).append(node)
        elif "ab" in (names := f"{node.get('class')} {node.get('id')}") or "pills" in names:
            named.append(node)
    found = [TabBar(node, tabs) for node, tabs in declared.items()]
    taken = {tab for bar in found for tab in bar.tabs}
    for node in named:
        if has_mark(node, _TAB_BAR) and (bar := _undeclared(node)) and taken.isdisjoint(bar.node.iter()):
            found.append(bar)
            taken.update(bar.tabs)
    usable = (TabBar(bar.node, [tab for tab in bar.tabs if _stays(tab, document)]) for bar in found)
    return [bar for bar in usable if 1 < len(bar.tabs) <= MAX_TABS and _is_of_content(bar, document)]


def _bar_of(tab: Node) -> Node:
    around = list(islice(tab.iterancestors(), 4))
    declared = next((node for node in around if node.get("role") == "tablist"), None)
    return declared if declared is not None else around[len(around[0]) == 1 and len(around) > 1]


def _undeclared(node: Node) -> TabBar | None:
    """An element that is named for tabs, or its first child, if it holds nothing but a row of short labels."""
    for bar in (node, *node[:1]):
        tabs = [child[0] if len(child) == 1 and child[0].tag in _PRESSABLE else child for child in bar[: MAX_TABS + 1]]
        is_row = len(tabs) > 1 and len({tab.tag for tab in tabs}) == 1
        if is_row and all(0 < len(short_text(tab)) < MAX_LABEL // 2 and _is_label(tab) for tab in tabs):
            return TabBar(bar, tabs)
    return None


def _is_label(tab: Node) -> bool:
    return next(tab.iterdescendants("a", "button", "select", "p", *HEADING_TAGS), None) is None


def _stays(tab: Node, document: Document) -> bool:
    """Whether it can be pressed, and leaves the page open. A script may keep a link from being followed."""
    said = short_text(tab).lower().split()
    if any(word in words.COMMITS for word in said):
        return False
    if marks.close_marks(tab) & marks.DISABLED and not is_selected(tab):
        return False
    is_link = any(map(usable_href, islice(tab.iter("a"), 1)))
    is_scripted = any(tab.get(name) for name in (*_TOGGLES, "hx-get")) or _panel_of(tab, document) is not None
    return not is_link or is_scripted or is_selected(tab)


def _is_of_content(bar: TabBar, document: Document) -> bool:
    """A slider's dots and a pager's numbers are declared as tabs too."""
    texts = [short_text(tab) for tab in bar.tabs]
    if all((label_of(text) is not Label.NONE and len(text) < 4) or not text for text in texts):
        return False
    if marks.surroundings(bar.node, 1) & marks.PAGER or "slide" in texts[0].lower():
        return False
    if _ANOTHER_VIEW.search(f"{marks_of(bar.node)}{bar.node.get('aria-label', '').lower()} "):
        return False
    return not is_inside(bar.node, "footer", "aside", "dialog") and not is_hidden(bar.node, document)


@per_page
def _ids(document: Document) -> dict[str, Node]:
    return {name: node for node in document.root.iter("*") if (name := node.get("id"))}


def _panel_of(tab: Node, document: Document) -> Node | None:
    named = (_ids(document).get(tab.get(name, "").removeprefix("#")) for name in _POINTERS)
    return next((panel for panel in named if panel is not None), None)


def tabs_of_list(document: Document, reading: Reading) -> list[TabBar]:
    """The bars whose tabs switch the list that was read, outermost first."""
    if reading.kind not in ("listing", "index") or not tab_bars(document):
        return []
    first = _first_card(document, reading)
    own = [bar for bar in tab_bars(document) if first is not None and _switches(bar, first, document)]
    place = {node: n for n, node in enumerate(document.root.iter())} if len(own) > 1 else {}
    return sorted(own, key=lambda bar: place.get(bar.node, 0))


def _first_card(document: Document, reading: Reading) -> Node | None:
    if reading.records and reading.records[0].nodes:
        return reading.records[0].nodes[0]
    urls = {*reading.entries, *(record.values.get("url") for record in reading.records)} - {None}
    return next((link for link in document.root.iter("a") if document.resolve(link.get("href")) in urls), None)


def _switches(bar: TabBar, card: Node, document: Document) -> bool:
    around = {card, *card.iterancestors()}
    panels = [panel for tab in bar.tabs if (panel := _panel_of(tab, document)) is not None]
    if panels or card in bar.node.iterancestors():
        return not around.isdisjoint(panels)
    top = common_ancestor(bar.node, card)
    if top is bar.node or (is_inside(bar.node, "header") and top.tag == "body"):
        return False
    between = list(islice(_between(bar.node, card, top), 400))
    if not between or between[-1] is not card:
        return False
    texts = (text for node in between[:-1] if node.tag != "option" for text in (node.text, node.tail) if text)
    in_panel = any(node.get("role") == "tabpanel" for node in up_to(card, top))
    return in_panel or sum(map(str.isalpha, "".join(texts))) <= _MAX_BETWEEN


def _between(bar: Node, card: Node, top: Node) -> Iterator[Node]:
    """The elements after the bar, up to and with the card, without those that hold no text of the page."""
    for level in up_to(bar, top):
        for sibling in level.itersiblings():
            for node in sibling.iter("*") if sibling.tag not in ("aside", "script", "style") else ():
                if node.tag not in ("script", "style"):
                    yield node
                if node is card:
                    return


def unread_tabs(bar: TabBar, document: Document, reading: Reading) -> list[int]:
    """The places of those that may show records which the reading lacks."""
    selected = bar.selected
    if selected is not None and bar.key[selected].lower() in _EVERYTHING:
        return []
    cards = [node for record in reading.records for node in record.nodes]
    holders = {outer for card in cards for outer in card.iterancestors()}
    panels = [_panel_of(tab, document) for tab in bar.tabs]

    def is_read(panel: Node | None) -> bool:
        """It holds records that were read, or text of another kind, such as a description."""
        if panel is None or panels.count(panel) > 1:
            return False
        is_prose = len(text_of(panel)) > _MAX_BETWEEN and len(list(islice(panel.iter("a", "img", "tr"), 3))) < 3
        return panel in holders or is_prose

    return [n for n, panel in enumerate(panels) if n != selected and not is_read(panel)]


def has_unread_tabs(document: Document, reading: Reading) -> bool:
    return any(unread_tabs(bar, document, reading) for bar in tabs_of_list(document, reading))


class TabQueue:
    """The tabs that are still to be opened. Those inside a tab come before its neighbours."""

    def __init__(self) -> None:
        self._bars: list[tuple[tuple[str, ...], list[int]]] = []
        self._last: tuple[tuple[str, ...], int] | None = None
        self.opened = 0
        self.missed = False
        """A bar has gone with tabs that were not opened."""

    def next(self, document: Document, reading: Reading) -> Node | None:
        """Call it when the tab on show has been read to its end."""
        known = {key for key, _ in self._bars}
        for bar in tabs_of_list(document, reading):
            if bar.key not in known:
                self._bars.append((bar.key, unread_tabs(bar, document, reading)))
        while self._bars:
            key, left = self._bars[-1]
            if left and (tabs := _tabs_by(key, document)) and self.opened < _MAX_OPENED:
                self.opened, self._last = self.opened + 1, (key, left.pop(0))
                return tabs[self._last[1]]
            self.missed |= bool(left)
            self._bars.pop()
        return None

    def shows_list(self, document: Document, reading: Reading) -> bool:
        """While a tab is empty, the best list on the page may be one of recommendations."""
        return bool(tabs_of_list(document, reading)) or not any(_tabs_by(key, document) for key, _ in self._bars)

    def did_not_open(self, document: Document) -> bool:
        """Whether the page marks another tab than the one that was given last."""
        bars = (bar for bar in tab_bars(document) if self._last and bar.key == self._last[0])
        return any(self._last and bar.selected not in (None, self._last[1]) for bar in bars)


def _tabs_by(key: tuple[str, ...], document: Document) -> list[Node]:
    return next((bar.tabs for bar in tab_bars(document) if bar.key == key), [])

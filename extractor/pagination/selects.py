"""A <select> that chooses the page of a list, or a combo box that a script draws in its place."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import islice
from urllib.parse import urlencode

from extractor.dom.document import Document, Node
from extractor.dom.text import is_hidden, marks_of, words_of
from extractor.dom.tree import is_inside, lineage
from extractor.locales import navigation as words
from extractor.locales import urls as names
from extractor.pagination import marks
from extractor.pagination.labels import page_number, short_text, usable_href

_OUT_OF = re.compile(r"(\D{0,12}\d{1,5})\D{1,8}(\d{1,5})\D{0,12}")
_RANGE = re.compile(r"\D{0,12}(\d{1,6}) ?[-–] ?(\d{1,6})\b.{0,20}")
_LAST = re.compile(r"\D{1,8}(\d{1,5})")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_PAGE_WORDS = (words.PAGE | words.CJK_PAGE | names.PAGE) - {"p"}
_NOT_SENT = ("submit", "button", "image", "reset", "file")


@dataclass(frozen=True, slots=True)
class SelectPager:
    node: Node
    current: int
    last: int
    following: Node | None
    """The next page's option. For a combo box, which has none until it is opened, the box."""

    def next_url(self, document: Document) -> str | None:
        """Where choosing the next page leads, if that takes no script and no posted form."""
        option, form = self.following, next(self.node.iterancestors("form"), None)
        if option is None or usable_href(option):
            return None if option is None else document.resolve(usable_href(option))
        is_field = self.node.tag == "select" and self.node.get("name")
        if not is_field or form is None or form.get("method", "get").lower() != "get":
            return None
        action = document.resolve(form.get("action")) if form.get("action") else document.url
        pairs = [
            (field.get("name", ""), value)
            for field in form.iter("input", "select")
            for value in ([_value_of(option)] if field is self.node else _sent_by(field))
        ]
        query = urlencode(pairs, encoding=document.encoding, errors="xmlcharrefreplace")
        return action and f"{re.split('[?#]', action)[0]}?{query}"


def find_select_pager(document: Document) -> SelectPager | None:
    """Its options count from 1, as those of a quantity do, so something must also say that they are pages."""
    for select in document.root.iter("select"):
        options = _pages_of(select)
        if options and _is_about_pages(select, len(options)) and _is_usable(select, document):
            chosen = next((n for n, option in enumerate(options, 1) if option.get("selected") is not None), 1)
            return SelectPager(select, chosen, len(options), next(iter(options[chosen:]), None))
    has_box = '"combobox"' in document.html or '"listbox"' in document.html
    boxes = filter(_is_combo_box, document.root.iter("div", "span", "input", "button") if has_box else ())
    return next(filter(None, (_as_pager(box, document) for box in islice(boxes, 20))), None)


def _is_combo_box(node: Node) -> bool:
    return node.get("role") == "combobox" or node.get("aria-haspopup") == "listbox"


def _as_pager(box: Node, document: Document) -> SelectPager | None:
    """Only the text after it tells how many pages there are."""
    shown = next((node for node in lineage(box, 3) if short_text(node)), box)
    before, after = _beside(shown)
    current, last = page_number(short_text(shown)), _LAST.fullmatch(after)
    is_named = not _PAGE_WORDS.isdisjoint(_WORD.findall(f"{before} {short_text(shown)}".lower()))
    if not (current and last and is_named and current <= int(last[1]) and _is_usable(shown, document)):
        return None
    return SelectPager(shown, current, int(last[1]), shown if current < int(last[1]) else None)


def _pages_of(select: Node) -> list[Node]:
    options: list[Node] = []
    row = 0
    for place, option in enumerate(select.iter("option")):
        text = short_text(option)
        out_of, rows = _OUT_OF.fullmatch(text), _RANGE.fullmatch(text)
        if rows and int(rows[1]) == row + 1:
            row = int(rows[2])
        elif page_number(out_of[1].strip() if out_of else text) != len(options) + 1:
            if place:
                return []
            continue  # "Go to page"
        options.append(option)
    return options if len(options) > 1 else []


def _is_about_pages(select: Node, count: int) -> bool:
    if select.get("name") == "p" or marks.surroundings(select, 3) & marks.PAGER:
        return True
    said = [marks_of(select), select.get("name", ""), select.get("aria-label", ""), select.get("title", "")]
    said += map(short_text, islice(select.iter("option"), 2))
    before, after = _beside(select)
    return not _PAGE_WORDS.isdisjoint(words_of(" ".join([*said, before]))) or str(count) in _WORD.findall(after)[:2]


def _beside(select: Node) -> tuple[str, str]:
    """The text right before and right after it, as in "Page [3] of 9"."""
    before = after = ""
    for node in lineage(select, 3):
        parent, previous, following = node.getparent(), node.getprevious(), node.getnext()
        lead = (parent is not None and parent.text) if previous is None else previous.tail
        before = before or (lead or "").strip() or (short_text(previous) if previous is not None else "")
        after = after or (node.tail or "").strip() or (short_text(following) if following is not None else "")
        if previous is not None and following is not None:
            break
    return (before if len(before) < 20 else ""), (after if len(after) < 20 else "")


def _is_usable(select: Node, document: Document) -> bool:
    is_aside = marks.surroundings(select) & marks.ASIDE and not marks.surroundings(select, 3) & marks.PAGER
    return not (is_aside or is_inside(select, "aside", "dialog") or is_hidden(select, document))


def _value_of(option: Node) -> str:
    return option.get("value", short_text(option))


def _sent_by(field: Node) -> list[str]:
    kind = field.get("type", "").lower()
    if not field.get("name") or field.get("disabled") is not None or kind in _NOT_SENT:
        return []
    if field.tag == "select":
        options = list(field.iter("option"))
        chosen = [option for option in options if option.get("selected") is not None]
        return list(map(_value_of, chosen or options[: field.get("multiple") is None]))
    if kind in ("checkbox", "radio"):
        return [field.get("value", "on")] * (field.get("checked") is not None)
    return [field.get("value", "")]

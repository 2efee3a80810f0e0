"""Telling the row of page numbers from other rows of numbers."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import islice

from extractor.dom.document import Node
from extractor.locales import navigation as words
from extractor.locales.totals import OF
from extractor.pagination import marks
from extractor.pagination.labels import MAX_LABEL, short_text, usable_href
from extractor.pagination.numbers import Number, Row, find_rows
from extractor.pagination.steps import Step, place_of, step_between
from extractor.pagination.survey import Survey

_POSITION = re.compile(
    rf"(?:\b(?:{'|'.join(sorted(words.PAGE))})\.?:? |第 ?)(\d{{1,5}}) ?(?:{'|'.join(sorted(OF))}) ?(\d{{1,6}})"
    r"|(?<![\d/.-])(\d{1,4}) ?/ ?(\d{1,5})(?![\d/])",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Pager:
    row: Row
    current: int
    following: Number | None

    @property
    def is_at_end(self) -> bool:
        return self.row.current == self.row.numbers[-1].value


def choose_pager(found: Survey, numbered: list[Node]) -> Pager | None:
    """The row that pages this list. A forum also shows a small row for each long thread, with no current number."""
    best, best_score = None, 1
    for row in find_rows(numbered):
        current = row.current if row.current is not None else _implied_current(found, row)
        if current is not None and (score := _credit(found, row, current)) > best_score:
            best, best_score = Pager(row, current, row.after(current)), score
    return best


def position_near(node: Node) -> tuple[int, int] | None:
    """The two numbers of a "Page 2 of 9" or a "2 / 9" beside the node."""
    for outer in islice(node.iterancestors(), 2):
        text = short_text(outer)
        if len(text) <= MAX_LABEL and (position := position_in(text, worded=False)):
            return position
    return None


def position_in(text: str, *, worded: bool) -> tuple[int, int] | None:
    """With `worded`, a bare "2 / 9" does not count: away from a pager it may be a rating or a slide."""
    found = _POSITION.search(text)
    return (int(found[1] or found[3]), int(found[2] or found[4])) if found and (found[1] or not worded) else None


def _implied_current(found: Survey, row: Row) -> int | None:
    """The number that links to this very page, or else what the URL says."""
    for number in row.numbers:
        if (url := found.target(usable_href(number.node))) and place_of(url) == found.here:
            return number.value
    if found.here.page is not None:
        return max(found.here.page, 1)
    return 1 if not found.here.is_inside and row.numbers[0].value <= 2 else None


def _credit(found: Survey, row: Row, current: int) -> int:
    around = marks.surroundings(row.box, 3) | marks.marks_of(row.numbers[-1].node) & (marks.PAGER | marks.GALLERY)
    credit = 2 * bool(around & marks.PAGER) + (row.current is not None)
    may_count_pages = row.numbers[0].value == 1 and not around & marks.ASIDE
    other = row.after(current) or next((number for number in reversed(row.numbers) if number.value != current), None)
    href = usable_href(other.node) if other else None
    if row.numbers[0].value == 0 or (href and found.target(href) is None):
        return 0
    if url := found.target(href):
        there = place_of(url)
        step = step_between(found.here, there, current)
        if step is Step.VIEW or (row.current is None and there.path != found.here.path and step is not Step.COUNTED):
            return 0
        if there.page is not None or there.offset is not None or step is Step.BACK:
            return credit + 2 + (there.path == found.here.path)
        may_count_pages = may_count_pages and step in (Step.COUNTED, Step.VARIED)
        credit += may_count_pages and step is Step.COUNTED and found.is_below_cards(row.box)
    return 0 if around & marks.GALLERY else credit + may_count_pages

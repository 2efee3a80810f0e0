"""Rows of page numbers: which one is the current page, and which comes after it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice, pairwise

from extractor.dom.document import Node
from extractor.dom.tree import lineage
from extractor.pagination import marks
from extractor.pagination.labels import page_number, short_text, usable_href

_MAX_ROWS = 40
_MAX_NODES = 600
_MAX_OTHER_TEXT = 160
_BUTTONS = ("button", "option", "input")


@dataclass(frozen=True, slots=True)
class Number:
    value: int
    node: Node
    """The link or button, or the element that holds the number as plain text."""
    clickable: bool


@dataclass(frozen=True, slots=True)
class Row:
    """Rising numbers side by side. They may yet be shoe sizes or the days of a month."""

    box: Node
    numbers: list[Number]
    current: int | None
    """The number that the row itself marks as the current one."""

    def after(self, current: int) -> Number | None:
        return next((number for number in self.numbers if number.value == current + 1), None)

    def button_after(self, current: int) -> Node | None:
        """The next number. After the last of a group, as ASP.NET draws ten at a time, "..." leads to the next group."""
        if number := self.after(current):
            return number.node
        last = self.numbers[-1]
        later = dropwhile(lambda node: node is not last.node, self.box.iter("*")) if current == last.value else ()
        return next((node for node in later if node.tag in ("a", "button") and short_text(node) in ("...", "…")), None)

    def is_near(self, node: Node) -> bool:
        return self.box in islice(node.iterancestors(), 4)


def find_rows(numbered: Iterable[Node]) -> list[Row]:
    """The rows that these nodes, each labelled with a number, stand in."""
    rows: list[Row] = []
    seen: dict[Node, list[Number] | None] = {}
    for node in numbered:
        for box in islice(node.iterancestors(), 4):
            is_new = box not in seen
            if is_new:
                seen[box] = _numbers_in(box)
            numbers = seen[box]
            if numbers is not None and len(numbers) < 2:
                continue
            if is_new and numbers and (row := _row(box, numbers)):
                rows.append(row)
            break
    return rows if len(rows) <= _MAX_ROWS else rows[: _MAX_ROWS // 2] + rows[-_MAX_ROWS // 2 :]


def _numbers_in(box: Node) -> list[Number] | None:
    """None if the box holds much besides numbers."""
    numbers, other_text = [], 0
    for count, (text, holder) in enumerate(_texts(box)):
        if count > _MAX_NODES or other_text > _MAX_OTHER_TEXT:
            return None
        value = page_number(" ".join(text.split())) if len(text) < 200 else None
        if value is None:
            other_text += len(text.strip())
            continue
        link = next((node for node in lineage(holder, 3) if node.tag in _BUTTONS or node.get("href") is not None), None)
        numbers.append(Number(value, holder if link is None else link, link is not None))
    return numbers


def _texts(node: Node, depth: int = 0) -> Iterator[tuple[str, Node]]:
    if node.text and not node.text.isspace():
        yield node.text, node
    elif node.tag == "input" and node.get("type") in ("submit", "button"):
        yield node.get("value", ""), node
    for child in islice(node, _MAX_NODES):
        if depth < 6 and child.tag not in ("select", "script", "style", "svg"):
            yield from _texts(child, depth + 1)
        if child.tail and not child.tail.isspace():
            yield child.tail, node


def _row(box: Node, numbers: list[Number]) -> Row | None:
    run = _longest_rise(numbers)
    if not any(second.value == first.value + 1 for first, second in pairwise(run)):
        return None
    marked = [number for number in run if marks.close_marks(number.node) & (marks.CURRENT | marks.DISABLED)]
    plain = [number for number in run if not number.clickable]
    if len(plain) == len(run):
        plain = [number for number in run if number.node.tag in ("b", "strong", "em")]
    elif len(plain) == 2 and plain[1] is run[-1]:  # "1 2 3 ... 40", where the last is only a count
        del plain[1]
    current = marked if len(marked) == 1 else plain if len(plain) == 1 else _odd_ones(run)
    return Row(box, run, current[0].value if len(current) == 1 else None)


def _odd_ones(run: list[Number]) -> list[Number]:
    """Where class names mean nothing, the current number is the one that is styled unlike all the others."""
    looks = [tuple((node.tag, node.get("class"), node.get("style")) for node in lineage(one.node, 2)) for one in run]
    counts = Counter(looks)
    if len(counts) != 2 or any(usable_href(number.node) for number in run):
        return []
    return [number for number, look in zip(run, looks, strict=True) if counts[look] == 1]


def _longest_rise(numbers: list[Number]) -> list[Number]:
    """Leaves out a count or a page size that stands before or after the page numbers."""
    runs: list[list[Number]] = []
    for number in numbers:
        if not runs or number.value < runs[-1][-1].value:
            runs.append([number])
        elif number.value > runs[-1][-1].value:
            runs[-1].append(number)
    return max(runs, key=len)

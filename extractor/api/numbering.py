"""Lists whose pages have URLs of their own: which number in the URL is which value in the request."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from extractor.api.calls import Call, Slot
from extractor.dom.urls import bare_name

_NUMBER = re.compile(r"(?<![\d%])(?<!%\d)\d{1,7}(?!\d)")
_PAGE_NAMES = frozenset({"page", "p", "pg", "pageno", "pagenum", "pagenumber", "pageindex", "currentpage", "paged"})
_OFFSET_NAMES = frozenset({"offset", "start", "skip", "from", "startindex", "begin"})

Pattern = tuple[str, str]
"""A URL before and after its page number."""


def patterns(url: str) -> Iterator[tuple[Pattern, int]]:
    """Each number in the URL that might be the page's, last first."""
    start = url.find("/", url.find("//") + 2)
    for found in reversed(list(_NUMBER.finditer(url, start if start > 0 else len(url)))):
        yield (url[: found.start()], url[found.end() :]), int(found[0])


@dataclass(frozen=True, slots=True)
class Numbering:
    """The numbers in a list's URLs go up by `step`: 1 for page numbers, more for offsets."""

    pattern: Pattern
    step: int
    number: int
    """That of the page it was learned on."""

    def page(self, number: int) -> int:
        """Counted from 1; too low by one where the site counts from 0."""
        return max(number, 1) if self.step == 1 else number // self.step + 1

    def url(self, number: int) -> str:
        return f"{self.pattern[0]}{number}{self.pattern[1]}"


def learn_numbering(url: str, next_url: str) -> Numbering | None:
    own = dict(patterns(url))
    for pattern, number in patterns(next_url):
        if pattern in own and number > own[pattern]:
            return Numbering(pattern, number - own[pattern], own[pattern])
    # A first page often has no number.
    new = [(pattern, number) for pattern, number in patterns(next_url) if number not in own.values()]
    if len(new) != 1 or len(list(patterns(next_url))) != len(own) + 1 or not new[0][1]:
        return None
    pattern, number = new[0]
    return Numbering(pattern, 1, number - 1) if number <= 2 else Numbering(pattern, number, 0)


def find_counter(call: Call, page: int, size: int) -> tuple[Slot, int] | None:
    """The slot that says which page `call` asks for, and its step. None unless exactly one can be meant."""
    found = []
    for slot, value in call.slots().items():
        if not str(value).isdecimal():
            continue
        name = bare_name(str(slot[-1])).removeprefix("page") or "page"
        as_page, as_offset = int(value) in (page, page - 1), int(value) - (page - 1) * size in (0, 1)
        if as_offset and name in _OFFSET_NAMES:
            return slot, size
        if as_page and (name in _PAGE_NAMES or f"page{name}" in _PAGE_NAMES):
            return slot, 1
        # On a first page, any 0 or 1 could pass for the counter.
        if page > 1 and (as_page or as_offset):
            found.append((slot, 1 if as_page else size))
    return found[0] if len(found) == 1 else None

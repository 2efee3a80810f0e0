"""Whether each request for more of a list, as a page in the browser made it, brought its batch."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import unescape
from typing import Any

from extractor.api.calls import Exchange, JsonPath, dig, parse_json
from extractor.api.ends import is_error, says_no_more
from extractor.api.has_more import own_texts
from extractor.dom.urls import bare_name, same_site
from extractor.extractors.result import Record
from extractor.locales import urls as names
from extractor.pagination.steps import place_of

_NAMES_THE_CALL = names.ROUTING | {"operationname", "op", "method", "wcajax"}
_NAMES_THE_PLACE = names.PAGE | names.OFFSET | names.CURSOR
_KEPT_ANSWERS = 12
_COMPARED_RECORDS = 120
_ENOUGH_RECORDS = 2
_CLOCK_DIGITS = 9
_OUT_OF_RANGE = (400, 416, 422)

_Kind = tuple[str, ...]
_Place = tuple[_Kind, tuple[str, ...]]


@dataclass(slots=True)
class _Answer:
    exchange: Exchange
    data: Any
    text: str
    """Without escapes."""
    kind: _Kind
    position: tuple[str, ...]
    names_page: bool
    """Otherwise `position` is whatever numbers the request holds."""
    was_in_vain: bool = False

    @property
    def place(self) -> _Place:
        return self.kind, self.position


@dataclass(slots=True)
class _Source:
    """A kind of request that has fed the list."""

    path: JsonPath | None
    """Of the records in its JSON."""
    sizes: list[int] = field(default_factory=list)

    def ends_short(self, *, after: int) -> bool:
        """Whether its last batch is shorter than so many full ones, or more, before it."""
        full = self.sizes[1:-1] or self.sizes[:-1]
        return len(self.sizes) > after and len(set(full)) == 1 and self.sizes[-1] < full[0]


class Batches:
    """Needs no rules: an answer feeds the list if it holds the texts of records on screen."""

    def __init__(self, page_url: str) -> None:
        self._page_url = page_url
        self._sources: dict[_Kind, _Source] = {}
        self._unexplained: list[_Answer] = []
        self._fail_anyway: set[_Kind] = set()
        self._given: dict[int, _Place] = {}
        self._lost: dict[_Place, str] = {}
        self._gaps: dict[_Place, str] = {}
        """Answers that are a usual end of a list, unless it then goes on."""
        self.unshown = 0
        """New batches in a row of which the page showed nothing, as when it hides what is sold out."""

    @property
    def lost(self) -> str:
        """What went wrong with a batch that no later request brought."""
        return next(iter(self._lost.values()), "")

    @property
    def came_to_an_end(self) -> bool:
        return bool(self._gaps)

    def is_awaited(self, url: str) -> bool:
        """Whether a request that has no answer yet is one for a batch."""
        asked = _answer(Exchange("GET", url, {}, "", 0, None, ""))
        is_known = any(kind[0] == asked.kind[0] for kind in self._sources)
        return is_known or (not self._sources and asked.names_page and same_site(url, self._page_url))

    def begin_list(self) -> None:
        """The page turns to another list, whose batches count from its start."""
        self._lost = {((why,), ()): why for why in self._lost.values()}
        self._gaps, self._given = {}, {}
        for source in self._sources.values():
            source.sizes.clear()

    def watch(
        self, exchanges: Sequence[Exchange], shown: Sequence[Record], *, in_vain: bool, threw: bool = False
    ) -> None:
        """Call it with every view.

        `in_vain` tells that a click or a scroll led to it and brought nothing new, `threw` that a script failed then.
        """
        answers = list(map(_answer, exchanges))
        self.unshown *= in_vain
        earlier, self._unexplained = self._unexplained, []
        texts = own_texts(shown[-_COMPARED_RECORDS:]) if earlier or answers else []
        for is_new, answer in [*((False, one) for one in earlier), *((True, one) for one in answers)]:
            is_known = answer.kind in self._sources
            if not answer.exchange.failed and _count(texts, answer.text) >= (1 if is_known else _ENOUGH_RECORDS):
                self._fed(answer, texts, is_late=not is_new)
                continue
            if is_new and is_known:
                self._judge(answer, self._sources[answer.kind], threw=threw)
            elif is_new and in_vain:
                answer.was_in_vain = True
                self._judge_first(answer)
            elif is_new and is_error(answer.data) and not answer.names_page:
                self._fail_anyway.add(answer.kind)
            if answer.text and not answer.exchange.failed:
                self._unexplained = [*self._unexplained[1 - _KEPT_ANSWERS :], answer]

    def _fed(self, answer: _Answer, texts: list[set[str]], *, is_late: bool) -> None:
        if answer.kind not in self._sources:
            self._sources[answer.kind] = _Source(None if answer.data is None else _path_of(answer.data, texts))
            for early in (one for one in self._unexplained if one.kind == answer.kind and one.was_in_vain):
                self._judge(early, self._sources[answer.kind])
                self._gaps.pop(early.place, None)
        source = self._sources[answer.kind]
        part = None if source.path is None else dig(answer.data, source.path)
        size = len(part) if isinstance(part, list | dict) else _count(texts, answer.text)
        if not is_late or not source.sizes or answer.place in self._lost or answer.place in self._gaps:
            self._arrived(answer, source, size)

    def _arrived(self, answer: _Answer, source: _Source, size: int) -> None:
        place = answer.place
        self._lost.pop(place, None)
        self._gaps.pop(place, None)
        first = self._given.get(hash(answer.text))
        if first is None:
            self._given[hash(answer.text)] = place
            passed = [gap for gap in self._gaps if gap[0] == answer.kind and not _is_beyond(gap[1], answer.position)]
            self._lost |= {gap: why for gap in passed if (why := self._gaps.pop(gap)) and gap[1]}
            source.sizes.append(size)
        elif first != place and answer.names_page and first[1]:
            self._gaps[place] = "was answered with an earlier batch"

    def _judge(self, answer: _Answer, source: _Source, *, threw: bool = False) -> None:
        """For an answer of a known source that holds no record on screen."""
        exchange = answer.exchange
        part = answer.text if source.path is None else dig(answer.data, source.path)
        if not exchange.failed and part and isinstance(part, list | dict):
            self.unshown += hash(answer.text) not in self._given
            self._arrived(answer, source, len(part))
            if threw and answer.place not in self._gaps:
                self._lost[answer.place] = "was answered, but the page's script failed to show the batch"
            return
        is_empty = not str(part or "").strip() and (source.path is None or _has_key(answer.data, source.path))
        if exchange.status in (204, 404):
            self._gaps[answer.place] = f"was answered with {exchange.status}"
        elif exchange.failed and not (exchange.status in _OUT_OF_RANGE and source.ends_short(after=1)):
            self._lost[answer.place] = f"failed with {exchange.status or 'no answer'}"
        elif (
            source.ends_short(after=1 + is_error(answer.data))
            or exchange.failed
            or says_no_more(answer.data, answer.text)
        ):
            self._gaps[answer.place] = "" if is_empty else "was not answered with a batch"
        elif is_error(answer.data):
            self._lost[answer.place] = f"was answered with an error under status {exchange.status}"
        elif is_empty:
            self._gaps[answer.place] = "was answered with an empty batch"
        else:
            self._lost[answer.place] = "was answered with something other than a batch"

    def _judge_first(self, answer: _Answer) -> None:
        """A list that was served has no source yet. Few of its page's requests are for a batch."""
        exchange = answer.exchange
        if self._sources or not same_site(exchange.url, self._page_url):
            return
        if says_no_more(answer.data, answer.text):
            self._gaps[answer.place] = ""
        elif answer.names_page and (exchange.status == 429 or exchange.status >= 500):
            self._lost[answer.place] = f"failed with {exchange.status}"
        elif is_error(answer.data) and not exchange.failed and answer.kind not in self._fail_anyway:
            self._lost[answer.place] = f"was answered with an error under status {exchange.status}"
        elif answer.names_page and answer.data is None and "<body" in answer.text and not exchange.failed:
            self._lost[answer.place] = "was answered with a page that holds no batch"
        elif answer.position and exchange.status in (200, 204, 404) and _is_blank(answer):
            self._gaps[answer.place] = ""


def _answer(exchange: Exchange) -> _Answer:
    data = parse_json(exchange.text)
    kind, named, numbers = [exchange.endpoint], [], []
    for slot, value in exchange.slots().items() if exchange.url.startswith("http") else ():
        name = bare_name(str(slot[-1]))
        if name in _NAMES_THE_CALL or (name == "query" and "{" in str(value)):
            kind.append(str(value))
        elif (name in _NAMES_THE_PLACE or name.endswith(("page", "offset", "cursor"))) and "/" not in str(value)[:9]:
            named.append(str(value))
        elif str(value).isdecimal() and len(str(value)) < _CLOCK_DIGITS:
            numbers.append(str(value))
    text = exchange.text if data is None else json.dumps(data, ensure_ascii=False)
    names_page = bool(named) or place_of(exchange.url).is_inside
    return _Answer(exchange, data, unescape(text), tuple(kind), tuple(named or numbers), names_page)


def _is_beyond(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Batches that were asked for together may arrive in any order."""
    return all(map(str.isdecimal, one + other)) and [*map(int, one)] > [*map(int, other)]


def _count(texts: list[set[str]], answer: str) -> int:
    return sum(any(text in answer or text.replace("\\", "") in answer for text in own) for own in texts)


def _path_of(data: Any, texts: list[set[str]]) -> JsonPath:
    """Of the smallest part of the data that holds most of the records."""

    def count(part: Any) -> int:
        return _count(texts, unescape(json.dumps(part, ensure_ascii=False)))

    path: JsonPath = ()
    whole = count(data)
    while isinstance(data, list | dict) and data:
        steps = data if isinstance(data, dict) else range(len(data))
        most, step = max(((count(data[step]), step) for step in steps), key=lambda pair: pair[0])
        if 2 * most <= whole or most < _ENOUGH_RECORDS:
            break
        path, data = (*path, step), data[step]
    return path


def _has_key(data: Any, path: JsonPath) -> bool:
    holder = dig(data, path[:-1])
    return isinstance(holder, dict) and path[-1] in holder if path else data is not None


def _is_blank(answer: _Answer) -> bool:
    """An empty list, bare or in an object. A beacon's answer is empty too, but a beacon is seldom a GET."""
    if isinstance(answer.data, dict):
        return any(value in ([], "") for value in answer.data.values())
    return answer.data == [] or (not answer.text.strip() and (answer.names_page or answer.exchange.method == "GET"))

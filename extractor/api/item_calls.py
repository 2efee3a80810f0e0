"""The calls behind an item's own page: which parts of them come from its URL, its HTML, or an earlier answer."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import parse_qsl, unquote

from extractor.api.calls import Call, Exchange, JsonPath, Slot, dig, leaves, parse_json
from extractor.dom.urls import split, without_tracking

MAX_CALLS = 4
_NUMBER = re.compile(r"\d+")
_CLOCK = re.compile(r"\d{10,13}|0\.\d{8,}")
_LAST_PART = re.compile(r"[^-_.,~+]*$")
_MAX_KEY = 300

Known = dict[str, Any]
"""Under "url" the parts of the page's URL, under "page" what its HTML holds, and the answers from "call0" on."""


def parts_of(url: str) -> dict[str, str]:
    """Segments are counted from the end, since the categories before an item's own vary in number."""
    whole = without_tracking(url)
    _, _, path, query, fragment = split(whole)
    route, _, route_query = fragment.lstrip("!").partition("?")
    parts: dict[str, str] = {}
    for place, segment in enumerate(reversed([unquote(one) for one in f"{path}/{route}".split("/") if one]), 1):
        stem, numbers = segment.removesuffix(".html").removesuffix(".htm"), _NUMBER.findall(segment)
        ends = {"stem": stem, "start": stem.partition("-")[0], "end": next(iter(_LAST_PART.findall(stem)))}
        ends |= {"first_number": numbers[0], "last_number": numbers[-1]} if numbers else {}
        parts |= {f"segment{place}_{name}": text for name, text in ends.items()}
    parts |= {f"query_{name}": value for name, value in parse_qsl(f"{query}&{route_query}")}
    return parts | {"path": unquote(path), "whole": whole}


@dataclass(frozen=True, slots=True)
class Fill:
    """A slot holds what is known at `path`, between `before` and `after`."""

    slot: Slot
    path: JsonPath
    before: str = ""
    after: str = ""

    def text(self, known: Known) -> str | None:
        value = dig(known, self.path)
        return f"{self.before}{value}{self.after}" if type(value) in (str, int) and value != "" else None


@dataclass(frozen=True, slots=True)
class CallPattern:
    call: Call
    fills: tuple[Fill, ...]

    def call_for(self, known: Known) -> Call | None:
        """None where a part is not known."""
        call, slots = self.call, self.call.slots()
        for fill in self.fills:
            if (text := fill.text(known)) is None or (is_number := type(slots[fill.slot]) is int) > text.isdecimal():
                return None
            call = call.with_value(fill.slot, int(text) if is_number else text)
        return call

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> CallPattern:
        fills = (Fill(**one | {"slot": tuple(one["slot"]), "path": tuple(one["path"])}) for one in data["fills"])
        return cls(Call(**data["call"]), tuple(fills))


def learn_calls(pages: Sequence[tuple[Known, Sequence[Exchange]]]) -> list[CallPattern]:
    """The calls that every page made in its own way. Their answers are added to what is known of each."""
    patterns: list[CallPattern] = []
    for exchange in pages[-1][1]:
        slots = _slots(exchange)
        twins = [twin for _, made in pages if (twin := _twin(exchange, slots, made))]
        if len(twins) < len(pages) or len(patterns) == MAX_CALLS:
            continue
        if fills := _fills(list(map(_slots, twins)), [known for known, _ in pages]):
            for (known, _), twin in zip(pages, twins, strict=True):
                known[answer_name(len(patterns))] = parse_json(twin.text)
            patterns.append(CallPattern(exchange.call, fills))
    return patterns


def answer_name(number: int) -> str:
    return f"call{number}"


def _slots(call: Call) -> dict[Slot, str]:
    return {slot: unquote(value) if slot[0] == "path" else str(value) for slot, value in call.slots().items()}


def _twin(call: Call, slots: Mapping[Slot, str], made: Sequence[Exchange]) -> Exchange | None:
    """Another page's call of the same build that has the most in common."""
    where = call.method, split(call.url)[:2]
    alike = [one for one in made if (one.method, split(one.url)[:2]) == where and _slots(one).keys() == slots.keys()]
    return max(alike, key=lambda one: len(_slots(one).items() & slots.items()), default=None)


def _fills(calls: Sequence[Mapping[Slot, str]], known: Sequence[Known]) -> tuple[Fill, ...]:
    """Empty if the calls are all the same, or differ in a way that nothing explains."""
    fills = []
    for slot in calls[-1]:
        values = [call[slot] for call in calls]
        if len(set(values)) == 1:
            continue
        options = _options(slot, values[-1], known[-1])
        if fill := next((one for one in options if list(map(one.text, known)) == values), None):
            fills.append(fill)
        elif not all(map(_CLOCK.fullmatch, values)):
            return ()
    return tuple(fills)


def _options(slot: Slot, value: str, known: Known) -> Iterator[Fill]:
    """The longest part first, and of equals one of the URL, which needs no request."""
    texts = ((path, str(leaf)) for path, leaf in leaves(known) if type(leaf) in (str, int))
    held = [(path, text) for path, text in texts if 0 < len(text) < _MAX_KEY and text in value]
    for path, text in sorted(held, key=lambda one: -len(one[1])):
        for before, _, after in (value.partition(text), value.rpartition(text)):
            yield Fill(slot, path, before, after)

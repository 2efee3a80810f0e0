"""How one request of a list leads to the next, learned from two that the page made."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urljoin

from extractor.api.calls import Call, JsonPath, Slot, dig, leaves
from extractor.dom.urls import same_site

# A larger step is a clock, not a counter.
_MAX_STEP = 1000
_CLOCK = 10**9


@dataclass(frozen=True, slots=True)
class Stepper:
    """Counters go up by a fixed step, cursors are copied from the last answer, or the answer holds the next link."""

    counters: list[tuple[Slot, int]]
    cursors: list[tuple[Slot, JsonPath]]
    link: JsonPath | None = None

    def next(self, call: Call, data: Any) -> Call | None:
        """None when the answer gives nothing to go on with."""
        if self.link is not None:
            link = dig(data, self.link)
            url = urljoin(call.url, link) if isinstance(link, str) and link else None
            return replace(call, url=url) if url and same_site(url, call.url) else None
        values = call.slots()
        for slot, step in self.counters:
            call = call.with_value(tuple(slot), int(values[tuple(slot)]) + step)
        for slot, path in self.cursors:
            if dig(data, path) in (None, "", False):
                return None
            call = call.with_value(tuple(slot), dig(data, path))
        return call


def learn_stepper(first: Call, first_data: Any, second: Call) -> Stepper | None:
    told = [(path, value) for path, value in leaves(first_data) if value not in (None, "") and value is not True]
    for path, value in told:
        if isinstance(value, str) and value[0] in "h/?" and second.url != first.url and _leads_to(first, value, second):
            return Stepper([], [], path)
    before, counters, cursors = first.slots(), [], []
    for slot, value in second.slots().items():
        if before.get(slot) == value:
            continue
        sources = [path for path, found in told if str(found) == str(value)]
        if (step := _step(before.get(slot), value)) and not _is_keyset(sources):
            counters.append((slot, step))
        elif sources and (len(str(value)) > 3 or _is_keyset(sources)):
            cursors.append((slot, min(sources, key=lambda path: (not _is_named_next([path]), len(path)))))
    return Stepper(counters, cursors) if counters or cursors else None


def _leads_to(call: Call, link: str, other: Call) -> bool:
    try:
        return urljoin(call.url, link) == other.url
    except ValueError:
        return False


def _step(before: Any, after: Any) -> int | None:
    if not (str(before).isdecimal() and str(after).isdecimal()) or int(after) > _CLOCK:
        return None
    return step if 0 < (step := int(after) - int(before)) <= _MAX_STEP else None


def _is_keyset(sources: list[JsonPath]) -> bool:
    """The number is the last record's own id, which need not go up in even steps."""
    return _is_named_next(sources) or any(-1 in path and str(path[-1]).lower().endswith("id") for path in sources)


def _is_named_next(paths: list[JsonPath]) -> bool:
    return any(word in str(path[-1]).lower() for path in paths for word in ("next", "cursor", "after", "token"))

"""Items' values over time, as tables with a small chart, JSON Lines or CSV."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import IO, Any

from extractor.history.identity import number_of, roles_of
from extractor.history.timelines import Point, Timeline
from extractor.reports import formats
from extractor.reports.display import amount, one_line
from extractor.reports.terminal import screen_width, table
from extractor.state.runs import Record

_BARS = "▁▂▃▄▅▆▇█"
_MAX_BARS = 40


def write_history(timelines: Iterable[Timeline], fields: Sequence[str], form: str, out: IO[str]) -> None:
    lines = chain.from_iterable(map(_block, timelines))
    formats.write(form, out, table=lines, jsonl=_records(timelines), csv=_csv_rows(timelines, fields))


def _records(timelines: Iterable[Timeline]) -> Iterator[Record]:
    for timeline in timelines:
        for point in timeline.points:
            where = {"item_id": timeline.item_id, "site": timeline.site}
            yield where | {"time": point.time, "run": point.run, "changes": point.kinds, "item": point.values}


def _csv_rows(timelines: Iterable[Timeline], fields: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    yield "item_id", "site", "time", "run", "change", *fields
    for one in _records(timelines):
        yield one["item_id"], one["site"], one["time"], one["run"], one["changes"], *map(one["item"].get, fields)


def _block(timeline: Timeline) -> Iterator[str]:
    roles = roles_of(tuple(timeline.values))
    title, url = (timeline.values.get(name or "") for name in (roles.title, roles.link))
    options = timeline.values.get("options")
    yield "  ".join(one_line(part) for part in (title, options, url or timeline.site) if part)
    if roles.price and (chart := _chart(timeline, roles.price)):
        yield chart
    changed = [name for point in timeline.points for name in point.fields]
    usual = [name for name in (roles.price, "currency", "availability") if name]
    names = [name for name in dict.fromkeys([*usual, *changed]) if name in changed or timeline.values.get(name)]
    rows = (
        [f"{point.time:%Y-%m-%d %H:%M}", ", ".join(point.kinds).replace("_", " "), *_shown(point, names, roles.prices)]
        for point in timeline.points
    )
    yield from table(["time (UTC)", "change", *names], rows, screen_width())
    verdict = timeline.seed["verdict"] if timeline.seed else "complete"
    doubt = "" if timeline.removed_at or verdict == "complete" else f"; its seed was {verdict} in the latest run"
    yield f"Last seen {timeline.last_seen:%Y-%m-%d %H:%M}{doubt}."
    yield ""


def _shown(point: Point, names: Sequence[str], prices: Sequence[str]) -> list[Any]:
    return [amount(point.values.get(name)) if name in prices else point.values.get(name) for name in names]


def _chart(timeline: Timeline, field: str) -> str:
    """A bar for each price in turn, of those in today's currency."""
    currency = timeline.values.get("currency")
    prices: list[float] = []
    for point in timeline.points:
        price = number_of(point.values.get(field))
        if price is not None and point.values.get("currency") in (currency, None) and prices[-1:] != [price]:
            prices.append(price)
    if not prices:
        return ""
    low, high = min(prices), max(prices)
    steps = (round((price - low) / (high - low) * (len(_BARS) - 1)) if high > low else 3 for price in prices)
    bars = "".join(_BARS[step] for step in steps)[-_MAX_BARS:]
    return f"{bars}  lowest {amount(low)}, highest {amount(high)}, latest {amount(prices[-1], currency)}"

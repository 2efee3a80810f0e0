"""A run's samples as the geometry of line charts. The template draws them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from extractor.history.identity import number_of
from extractor.reports.display import duration
from extractor.state.runs import Record

MAX_POINTS = 60

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Chart:
    """Positions are percentages of the plot, from its top left corner."""

    title: str
    summary: str
    line: str
    area: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def charts_of(samples: Iterable[Record]) -> list[Chart]:
    """Pages a minute, items a minute and memory; none if nothing was sampled."""
    kept = _thinned(samples)
    charts = []
    for name in ("pages", "items"):
        totals = [(sample["seconds"], sample[name]) for sample in kept]
        if rates := _rates(totals):
            average = totals[-1][1] / totals[-1][0] * 60
            charts.append(_chart(f"{name.capitalize()} a minute", f"average {average:,.0f}", rates))
    if memory := [(sample["seconds"], sample["memory_mb"]) for sample in kept if sample["memory_mb"]]:
        points = [(0.0, memory[0][1]), *memory]
        charts.append(_chart("Memory, MB", f"peak {max(value for _, value in memory):,.0f}", points))
    return charts


def _thinned(samples: Iterable[Record]) -> list[dict[str, float]]:
    """Evenly spaced samples, the last among them. Each carries the peak memory of those that it stands for."""
    kept: list[dict[str, float]] = []
    stride, held = 1, 0
    for raw in samples:
        sample = {name: number_of(raw.get(name)) or 0.0 for name in ("seconds", "pages", "items", "memory_mb")}
        if sample["seconds"] <= 0 or (kept and sample["seconds"] < kept[-1]["seconds"]):
            continue
        if kept and (held < stride or sample["seconds"] == kept[-1]["seconds"]):
            kept[-1], held = _merged(kept[-1], sample), held + 1
            continue
        if len(kept) == MAX_POINTS:
            kept, stride = [_merged(*pair) for pair in zip(kept[::2], kept[1::2], strict=True)], stride * 2
        kept.append(sample)
        held = 1
    return kept


def _merged(earlier: dict[str, float], later: dict[str, float]) -> dict[str, float]:
    return later | {"memory_mb": max(earlier["memory_mb"], later["memory_mb"])}


def _rates(totals: list[Point]) -> list[Point]:
    """The rate a minute in each interval. A sliver of a last interval joins the one before, or it would spike."""
    totals = [(0.0, 0.0), *totals]
    if len(totals) > 2 and totals[-1][0] - totals[-2][0] < (totals[-2][0] - totals[-3][0]) / 2:
        del totals[-2]
    rates = [(end, max(0.0, after - before) / (end - start) * 60) for (start, before), (end, after) in pairwise(totals)]
    return [(0.0, rates[0][1]), *rates] if rates else []


def _chart(title: str, summary: str, points: list[Point]) -> Chart:
    end, top = points[-1][0], _round_up(max(value for _, value in points))
    line = " ".join(f"{seconds / end * 100:.2f},{100 - value / top * 100:.2f}" for seconds, value in points)
    x_ticks = [(0.0, "0"), (50.0, duration(end / 2)), (100.0, duration(end))]
    y_ticks = [(100 - share * 100, _short(top * share)) for share in (0, 0.5, 1)]
    return Chart(title, summary, line, f"0,100 {line} 100,100", x_ticks, y_ticks)


def _round_up(value: float) -> float:
    unit = 10.0 ** math.floor(math.log10(max(value, 1)))
    return next(step * unit for step in (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10) if step * unit >= value)


def _short(value: float) -> str:
    if value >= 1e6:
        return f"{value / 1e6:g}M"
    return f"{value / 1e3:g}k" if value >= 1e3 else f"{value:g}"

"""The results as Markdown."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import median

from benchmarks.measuring import Measure
from benchmarks.trials import Trial
from benchmarks.works import Ratio, Work

Results = dict[Trial, list[Measure]]
"""A trial of which a run failed has no measures."""


def value_of(ratio: Ratio, results: Results) -> float | None:
    over = [ratio.figure(measure) for measure in results[ratio.over]]
    under = [ratio.figure(measure) for measure in results[ratio.under]] if ratio.under else [1.0]
    return median(over) / median(under) if over and under else None


def holds(ratio: Ratio, results: Results) -> bool:
    value = value_of(ratio, results)
    return value is not None and (ratio.least or 0) <= value <= (value if ratio.most is None else ratio.most)


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _head(*cells: str) -> str:
    return f"{_row(*cells)}\n{'|---' * len(cells)}|"


def medians(works: dict[str, Work], results: Results) -> Iterator[str]:
    yield _head("Work", "Crawler", "Pages", "Runs", "Seconds (range)", "Pages a minute", "CPU s", "Peak MB", "Also")
    for name, work in works.items():
        for trial in work.trials:
            runs = results[trial]
            cells = _cells(trial.pages, runs) if runs else ["failed", "", "", "", ""]
            yield _row(name, trial.name, f"{trial.pages:,}", str(len(runs)), *cells)


def _cells(pages: int, runs: list[Measure]) -> list[str]:
    seconds = [run.seconds for run in runs]
    figures = {name: median(run.figures[name] for run in runs) for name in runs[0].figures}
    return [
        f"{median(seconds):.2f} ({min(seconds):.2f} to {max(seconds):.2f})",
        f"{pages * 60 / median(seconds):,.0f}" if pages > 1 else "",
        f"{median(run.cpu for run in runs):.1f}",
        f"{median(run.peak for run in runs) / 1e6:,.0f}",
        ", ".join(f"{round(value, 1):,g} {name}" for name, value in figures.items() if value),
    ]


def ratios(works: dict[str, Work], results: Results) -> Iterator[str]:
    yield _head("Work", "Ratio", "Measured", "Target", "Holds")
    for name, work in works.items():
        for ratio in work.ratios:
            value = value_of(ratio, results)
            most = "" if ratio.most is None else f"at most {ratio.most:g}"
            target = f"at least {ratio.least:g}" if ratio.least else most
            verdict = "**no**" if not holds(ratio, results) else "yes" if target else ""
            yield _row(name, ratio.text, "failed" if value is None else f"{value:.2f}", target, verdict)

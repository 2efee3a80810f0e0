"""Run the project and its peers in turn on loopback sites, check every run's items, and print medians and ratios.

The tables go to standard output as Markdown. Exit status: 0 if every target holds, 3 if one does not, 1 if a run failed
or gave wrong items. Works that share a crawl share its runs.

Examples:
  python -m benchmarks
  python -m benchmarks big-static jobdir --runs 5
  python -m benchmarks spa-always --scale 0.2 --runs 1 --keep /tmp/runs
"""

from __future__ import annotations

import argparse
import os
import platform
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

import psutil

from benchmarks import tables
from benchmarks.measuring import BenchmarkError
from benchmarks.trials import Trial
from benchmarks.works import Work, works


def parse_options() -> argparse.Namespace:
    known = works()
    usual = [name for name, work in known.items() if not work.on_request]
    parser = argparse.ArgumentParser(
        "python -m benchmarks", None, __doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    others = ", ".join(name for name in known if name not in usual)
    add = parser.add_argument
    add("works", nargs="*", metavar="WORK", default=usual, help=f"default: {', '.join(usual)}\non request: {others}")
    add("--runs", type=int, default=3, metavar="N", help="default: 3")
    add("--scale", type=float, default=1, metavar="X", help="of the number of pages; the targets are meant for 1")
    add("--keep", type=Path, metavar="FOLDER", help="keep each run's items, state and log there")
    options = parser.parse_args()
    if unknown := set(options.works) - set(known):
        parser.error(f"there is no work {min(unknown)!r}; there are {', '.join(known)}")
    if options.runs < 1 or not 0 < options.scale < 1000:
        parser.error("--runs must be 1 or more, and --scale between 0 and 1000")
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    return options


def run_all(chosen: dict[str, Work], runs: int, keep: Path | None) -> tables.Results:
    """Round after round, so that a slow spell of the machine falls on all alike."""
    plan: dict[Trial, tuple[str, int]] = {}
    for name, work in chosen.items():
        for trial in work.trials:
            plan.setdefault(trial, (name, work.runs(runs)))
    results: tables.Results = {trial: [] for trial in plan}
    for done in range(max(times for _, times in plan.values())):
        for trial, (name, times) in plan.items():
            if done >= times or len(results[trial]) < done:
                continue
            place = (
                nullcontext(tempfile.mkdtemp(prefix=f"{name}-", dir=keep)) if keep else tempfile.TemporaryDirectory()
            )
            with place as folder:
                try:
                    results[trial].append(trial.run(Path(folder).absolute()))
                    outcome = f"{results[trial][-1].seconds:.2f} s"
                except BenchmarkError as error:
                    results[trial], outcome = [], f"FAILED: {error}"
            print(f"{name}, {trial.name}, run {done + 1}: {outcome}", *[folder] * bool(keep), file=sys.stderr)
    return results


def main() -> int:
    options = parse_options()
    known = works(options.scale)
    chosen = {name: known[name] for name in options.works}
    gigabytes = psutil.virtual_memory().total / 1e9
    machine = (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, {gigabytes:.0f} GB, "
        f"Python {platform.python_version()}; load {psutil.getloadavg()[0]:.1f} at the start; scale {options.scale:g}."
    )
    results = run_all(chosen, options.runs, options.keep)
    print(machine, "", *tables.medians(chosen, results), "", *tables.ratios(chosen, results), sep="\n")
    if not all(results.values()):
        return 1
    return 0 if all(tables.holds(ratio, results) for work in chosen.values() for ratio in work.ratios) else 3


if __name__ == "__main__":
    sys.exit(main())

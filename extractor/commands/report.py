"""`scrapy report`."""

from __future__ import annotations

import argparse
import sys

from extractor import cli
from extractor.errors import InputError


class Command(cli.Command):
    """Write a run's report as one HTML file.

    It shows each seed's verdict, failures by reason, fill rates, sample items, rejects, rules
    learned, cost and charts, and warns of what looks wrong beside the previous run.

    RUN is "last" (the default), "previous", a run's id or the start of one, or its folder.

    Examples:
      scrapy report
      scrapy report 20260301 -o monday.html
      scrapy report --list
    """

    usage = "[RUN] [-o FILE]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("-o", "--output", metavar="FILE", default="report.html", help="default: report.html; - for standard output")
        against = "the run to compare with (default: the last earlier one of the same seeds)"
        add("--against", metavar="RUN", help=against)
        add("--list", action="store_true", help="list the runs, and write no report")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from extractor.reports.assessment import Assessment
        from extractor.reports.output import open_output
        from extractor.reports.report import render_report
        from extractor.sources import name_of
        from extractor.state.runs import find_run

        state_dir = self.settings["EXTRACTOR_STATE_DIR"]
        if len(args) > 1:
            raise InputError("report takes one run; name the file to write with -o")
        if opts.list:
            _list_runs(state_dir)
            return
        run = find_run(state_dir, args[0] if args else "last")
        previous = find_run(state_dir, opts.against) if opts.against else run.previous()
        with open_output(opts.output) as out:
            found = Assessment(run, previous)
            out.write(render_report(found))
        lines = [f"{found.headline}.", *(f"  {warning}" for warning in found.warnings[:20])]
        if opts.output == "-":
            print(*lines, sep="\n", file=sys.stderr)
        else:
            print(*lines, f"Wrote {name_of(opts.output)}", sep="\n")


def _list_runs(state_dir: str) -> None:
    from extractor.reports.display import one_line
    from extractor.reports.output import open_output
    from extractor.state.runs import find_run, list_runs

    runs = list_runs(state_dir) or [find_run(state_dir)]  # which says where it looked
    with open_output("-") as out:
        for run in runs:
            ending = f"exit {run.exit_status}" if run.finished else "unfinished"
            seeds = f"rerun of {run.rerun_of}" if run.rerun_of else one_line(run.seeds_argument, 70)
            out.write(f"{run.id}  {run.spider:<9} {ending:<10}  {seeds}\n")

"""`scrapy diff`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from extractor import cli
from extractor.errors import InputError

if TYPE_CHECKING:
    from extractor.reports.snapshot import Snapshot

_FORMATS = {".csv": "csv", ".jsonl": "jsonl", ".jl": "jsonl", ".ndjson": "jsonl", ".txt": "table", "": "table"}


class Command(cli.Command):
    """Show the items that are new, changed or removed between two runs.

    OLD and NEW are each a run ("last", "previous", an id or the start of one, a folder) or a
    JSON Lines feed. With none, the last run is compared with the one before it of the same
    seeds; with one, that is compared with the last run.

    An item is "removed" only if the new run crawled its seed completely, or found the seed
    gone. Otherwise it is "not seen".

    Examples:
      scrapy diff
      scrapy diff monday.jsonl tuesday.jsonl -o changes.csv
      scrapy diff 20260301 last --ignore rating,review_count
      scrapy diff --key title,venue.city --format jsonl
    """

    def syntax(self) -> str:
        return "[OLD [NEW]] [options]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add(
            "-o", "--output", metavar="FILE", default="-", help="a .csv, .jsonl or .txt file (default: standard output)"
        )
        add("-f", "--format", help="table, jsonl or csv (default: by the file's ending, else table)")
        add("--key", metavar="FIELDS", action="append", default=[], help="the fields that identify an item on its site")
        add("--ignore", metavar="FIELDS", action="append", default=[], help="fields whose changes do not count")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from extractor.reports.diff import compare_items
        from extractor.reports.diff_formats import WRITERS, summary
        from extractor.reports.output import open_output
        from extractor.sources import name_of

        form = opts.format or _FORMATS.get(Path(opts.output).suffix.lower())
        if form not in WRITERS:
            raise InputError(f"cannot write {opts.format or opts.output}: --format is one of {', '.join(WRITERS)}")
        old, new = self._snapshots(args)
        if opts.output != "-" and name_of(opts.output) in (old.name, new.name):
            raise InputError(f"-o would overwrite {opts.output}, which is being compared")
        with (
            open_output(opts.output, encoding="utf-8-sig" if form == "csv" else "utf-8") as out,
            compare_items(old, new, key=_names(opts.key), ignore=_names(opts.ignore)) as diff,
        ):
            WRITERS[form](diff.changes(), out)
        stdout_is_data = opts.output == "-" and form != "table"
        lines = [*diff.notes, f"{old.name} to {new.name}: {summary(diff.counts)}"]
        print(*lines, sep="\n", file=sys.stderr if stdout_is_data else sys.stdout)

    def _snapshots(self, args: list[str]) -> tuple[Snapshot, Snapshot]:
        from extractor.reports.snapshot import open_snapshot

        assert self.settings is not None
        if len(args) > 2:
            raise InputError("diff takes two runs or feeds: OLD NEW")
        old, new = [*args, *("previous", "last")[len(args) :]]
        state_dir = self.settings["EXTRACTOR_STATE_DIR"]
        return open_snapshot(old, state_dir, self.settings), open_snapshot(new, state_dir, self.settings)


def _names(options: list[str]) -> list[str]:
    return [name.strip() for option in options for name in option.split(",") if name.strip()]

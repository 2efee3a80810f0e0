"""`scrapy diff`."""

from __future__ import annotations

import argparse
import sys
from typing import TYPE_CHECKING

from extractor import cli
from extractor.errors import InputError

if TYPE_CHECKING:
    from extractor.reports.snapshot import Snapshot


class Command(cli.Command):
    """Show the items that are new, changed or removed between two runs.

    OLD and NEW are each a run ("last", "previous", an id or the start of one, a folder) or a
    JSON Lines feed. With none, the last run is compared with the one before it of the same
    seeds; with one, that is compared with the last run.

    An item is "removed" only if the new run crawled its seed completely, or the seed was the
    item's own page and is gone. Otherwise it is "not seen", which raises no alert unless --only
    names it.

    KINDS are new, removed, price_up, price_down, sold_out, back_in_stock, changed (any other
    field) and not_seen, with commas.

    Examples:
      scrapy diff
      scrapy diff monday.jsonl tuesday.jsonl -o changes.csv
      scrapy diff 20260301 last --ignore rating,review_count
      scrapy diff --key title,venue.city --format jsonl
      scrapy diff --only price_down,back_in_stock --min-change 5% --notify ntfy://my-prices
    """

    def syntax(self) -> str:
        return "[OLD [NEW]] [options]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        cli.add_output_options(parser)
        add = parser.add_argument
        add("--key", metavar="FIELDS", action="append", default=[], help="the fields that identify an item on its site")
        add("--ignore", metavar="FIELDS", action="append", default=[], help="fields whose changes do not count")
        add("--only", metavar="KINDS", action="append", default=[], help="show only these kinds of change")
        add("--min-change", metavar="SIZE", help="leave out price changes below a share (5%%) or an amount (2.50)")
        add("--exit-code", action="store_true", help="exit with 4 if a change passes the filters, and 0 if none does")
        add("--notify", metavar="URL", action="append", default=[], help="send those changes to this Apprise URL")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from extractor.reports.alerts import Alerts, ChangeFilter
        from extractor.reports.diff import compare_items
        from extractor.reports.diff_formats import WRITERS, summary
        from extractor.reports.formats import choose_format, open_result
        from extractor.reports.notifications import Notifier
        from extractor.reports.terminal import show

        form, wanted = choose_format(opts.output, opts.format), ChangeFilter(_names(opts.only), opts.min_change)
        notifier = Notifier(opts.notify, "--notify") if opts.notify else None
        old, new = self._snapshots(args)
        alerts = Alerts(wanted)
        with (
            open_result(opts.output, form, (old.name, new.name)) as out,
            compare_items(old, new, key=_names(opts.key), ignore=_names(opts.ignore)) as diff,
        ):
            WRITERS[form](alerts.collect(diff.changes()), out)
        lines = [*diff.notes, f"{old.name} to {new.name}: {summary(diff.counts)}"]
        if wanted.is_active:
            lines.append(f"Passing the filters: {alerts.title or 'none'}")
        if opts.output == "-" and form != "table":
            print(*lines, sep="\n", file=sys.stderr)
        else:
            show(lines)
        if alerts.title and notifier:
            notifier.send(alerts.message())
        self.exitcode = 4 if alerts.title and opts.exit_code else 0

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

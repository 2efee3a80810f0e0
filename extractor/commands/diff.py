"""`scrapy diff`."""

from __future__ import annotations

import argparse
import sys
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from extractor import cli
from extractor.errors import InputError

if TYPE_CHECKING:
    from extractor.reports.diff import Diff


class Command(cli.Command):
    """Show the items that are new, changed or removed between two runs.

    OLD and NEW are each a run ("last", "previous", an id or the start of one, a folder) or a
    JSON Lines feed. With none, the last run is compared with the one before it of the same
    seeds; with one, that is compared with the last run. With a DATABASE, it shows what the last
    crawl changed there.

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
      scrapy diff prices.db --only price_down --min-change 5% --notify ntfy://my-prices
    """

    usage = "[OLD [NEW] | DATABASE] [options]"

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
        from extractor.reports.diff_formats import summary, write_changes
        from extractor.reports.formats import choose_format, open_result
        from extractor.reports.notifications import Notifier
        from extractor.reports.terminal import show

        form, wanted = choose_format(opts.output, opts.format), ChangeFilter(_names(opts.only), opts.min_change)
        notifier = Notifier(opts.notify, "--notify") if opts.notify else None
        inputs, differences = self._source(args, opts)
        alerts = Alerts(wanted)
        with open_result(opts.output, form, inputs) as out, differences as diff:
            write_changes(alerts.collect(diff.changes()), form, out)
        lines = [*diff.notes, f"{diff.title}: {summary(diff.counts)}"]
        if wanted.is_active:
            lines.append(f"Passing the filters: {alerts.title or 'none'}")
        if opts.output == "-" and form != "table":
            print(*lines, sep="\n", file=sys.stderr)
        else:
            show(lines)
        if alerts.title and notifier:
            notifier.send(alerts.message())
        self.exitcode = 4 if alerts.title and opts.exit_code else 0

    def _source(self, args: list[str], opts: argparse.Namespace) -> tuple[list[str], AbstractContextManager[Diff]]:
        """The names of what is read, and its differences."""
        from extractor.history.locations import is_database
        from extractor.reports.diff import compare_items, stored_changes
        from extractor.reports.snapshot import open_snapshot

        if any(map(is_database, args)):
            from extractor.history.database import Database

            if len(args) > 1 or opts.key:
                raise InputError("a database holds its own changes: name it alone, and without --key")
            database = Database.from_settings(args[0], self.settings)
            return [database.name], stored_changes(database, _names(opts.ignore))
        if len(args) > 2:
            raise InputError("diff takes two runs or feeds: OLD NEW")
        names, state_dir = [*args, *("previous", "last")[len(args) :]], self.settings["EXTRACTOR_STATE_DIR"]
        old, new = (open_snapshot(name, state_dir, self.settings) for name in names)
        return [old.name, new.name], compare_items(old, new, key=_names(opts.key), ignore=_names(opts.ignore))


def _names(options: list[str]) -> list[str]:
    return [name.strip() for option in options for name in option.split(",") if name.strip()]

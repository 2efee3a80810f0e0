"""`scrapy history`."""

from __future__ import annotations

import argparse
import sys
from typing import TYPE_CHECKING

from extractor import cli
from extractor.errors import InputError

if TYPE_CHECKING:
    from extractor.history.database import Database

_ITEMS_IN_A_TABLE = 20


class Command(cli.Command):
    """Show items' values over time, from a database that crawls wrote with -o.

    QUERY is an item's URL, SKU, GTIN or MPN, or words of its name; a former one will do.
    Without it, every item is meant. The table shows the first 20 items, the other formats all.

    Exit status: 0 if an item was found, 3 if not.

    Examples:
      scrapy history prices.db sencha
      scrapy history prices.db https://shop.example/p/815 -o sencha.csv
      scrapy history postgresql://me@db.example/prices --site shop.example --format jsonl
      scrapy history prices.db --import previous --import last
    """

    usage = "DATABASE [QUERY] [options]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        cli.add_output_options(parser)
        add = parser.add_argument
        add("--site", default="", help="only this site's items")
        imported = "write a recorded run to the database, and show nothing (may be repeated)"
        add("--import", dest="runs", metavar="RUN", action="append", default=[], help=imported)
        add("--schema", help="with --import: the run's schema, if it is your own")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from extractor.history.database import Database

        if not args:
            raise InputError("history takes a database and what to look for: scrapy history prices.db sencha")
        database, query = Database.from_settings(args[0], self.settings), " ".join(args[1:])
        if not opts.runs:
            self._show(database, query, opts)
        elif query:
            raise InputError("--import takes one run, and may be repeated; it goes with no QUERY")
        else:
            self._import(database, opts)

    def _show(self, database: Database, query: str, opts: argparse.Namespace) -> None:
        from extractor.history.timelines import find_items, timeline
        from extractor.reports.formats import choose_format, open_result
        from extractor.reports.history import write_history

        form = choose_format(opts.output, opts.format)
        with database.open() as (connection, layout):
            found = find_items(connection, layout, query, opts.site)
            shown = found[:_ITEMS_IN_A_TABLE] if form == "table" else found
            with open_result(opts.output, form, [database.name]) as out:
                write_history((timeline(connection, layout, one) for one in shown), list(layout.fields), form, out)
        if not found:
            print(f"No item in {database.name} matches.", file=sys.stderr)
            self.exitcode = 3
        elif len(shown) < len(found):
            print(f"{len(found) - len(shown):,} more items match: narrow the query, or use -f csv.", file=sys.stderr)

    def _import(self, database: Database, opts: argparse.Namespace) -> None:
        from extractor.history.writer import describe_counts, write_runs
        from extractor.schemas.loading import NAMED, load_schema
        from extractor.state.runs import find_run

        runs = [find_run(self.settings["EXTRACTOR_STATE_DIR"], name) for name in opts.runs]
        for run in sorted(runs, key=lambda run: run.started.timestamp() if run.started else 0):
            built_in = next((schema for schema in NAMED.values() if schema.__name__ == run.schema), None)
            if not (schema := opts.schema or built_in):
                raise InputError(f"run {run.id} has the schema {run.schema}: name it with --schema")
            database.prepare(load_schema(schema, self.settings))
            print(f"{run.id} to {database.name}: {describe_counts(write_runs(database, [(run, '')]))}")

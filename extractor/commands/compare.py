"""`scrapy compare`."""

from __future__ import annotations

import argparse
import sys
from itertools import chain, islice

from extractor import cli
from extractor.errors import InputError

_NO_MATCH = (
    "No product is in two shops under one GTIN, or one brand and MPN. "
    "Lists seldom show those: crawl with -a details=true."
)


class Command(cli.Command):
    """Put each product's prices in several shops side by side.

    Products are matched by GTIN, or by brand and MPN, and never by name. A * marks the lowest
    price that is not sold out, where all are in one currency. QUERY is as for `history`.

    Examples:
      scrapy compare prices.db
      scrapy compare prices.db sencha
      scrapy compare postgresql://me@db.example/prices -o shops.csv
    """

    usage = "DATABASE [QUERY] [options]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        cli.add_output_options(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from extractor.history.database import Database
        from extractor.history.offers import comparisons
        from extractor.reports.comparison import write_comparisons
        from extractor.reports.formats import choose_format, open_result

        if not args:
            raise InputError("compare takes a database: scrapy compare prices.db")
        form, database = choose_format(opts.output, opts.format), Database.from_settings(args[0], self.settings)
        with database.open() as (connection, layout), open_result(opts.output, form, [database.name]) as out:
            found = comparisons(connection, layout, " ".join(args[1:]))
            first = list(islice(found, 1))
            write_comparisons(chain(first, found), form, out)
        if not first:
            print(_NO_MATCH, file=sys.stderr)

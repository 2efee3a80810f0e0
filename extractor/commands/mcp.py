"""`scrapy mcp`."""

from __future__ import annotations

import argparse

from extractor import cli
from extractor.errors import InputError


class Command(cli.Command):
    """Serve extraction, inspection and history to an agent, by the Model Context Protocol on stdio.

    The tools are extract, more_items, inspect, history and compare; the last two read DATABASE.
    Crawls use your settings, rules and login, and leave no run, feed or database row behind.

    Examples:
      scrapy mcp
      scrapy mcp prices.db
      scrapy mcp --allow-private -s EXTRACTOR_PROFILE=fast
    """

    usage = "[DATABASE] [--allow-private]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        private = "let clients name addresses of this machine and of private networks"
        parser.add_argument("--allow-private", action="store_true", help=private)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from extractor.sources import require

        if len(args) > 1:
            raise InputError("mcp takes one database at most")
        require("mcp", "mcp")
        from extractor.history.database import Database
        from extractor.mcp_server.server import build_server
        from extractor.reports.samples.sample import scratch

        database = Database.from_settings(args[0], self.settings) if args else None
        with scratch(self.settings) as settings:
            own = {"EXTRACTOR_ALLOW_PRIVATE": opts.allow_private, "DNSCACHE_ENABLED": True, "LOG_LEVEL": "WARNING"}
            settings.setdict(own, "cmdline")
            build_server(settings, database).run("stdio")

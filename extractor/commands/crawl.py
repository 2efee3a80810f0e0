"""`scrapy crawl`, with honest exit statuses and one line for a wrong call."""

from __future__ import annotations

import argparse
import logging

from scrapy.commands.crawl import Command as ScrapyCrawl
from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from extractor.cli import keep_errors_short
from extractor.configuration import has_the_addon
from extractor.feeds import FEED_EXPORTERS, REQUIRES
from extractor.feeds.databases import is_database_feed
from extractor.feeds.uris import GZIP, zipped_format
from extractor.settings import BOT_NAME


class Command(ScrapyCrawl):
    """For any other project's spider it is Scrapy's own command."""

    settings: Settings
    _has_database = False

    def long_desc(self) -> str:
        return (
            "Run a spider: products, articles, jobs or items. Example: scrapy crawl products -a seeds=urls.json "
            "-O items.jsonl. Arguments (-a): seeds, schema, fields, prompt, details, variants, scope, include, "
            "exclude, max_pages, max_depth, render, wait_for, examples, rerun, job. "
            "Exit status: 0 if every seed is complete, 3 if one is not, 1 if the crawl could "
            "not run or deliver its output, 2 for a wrong call."
        )

    @property
    def _is_own_project(self) -> bool:
        return bool(self.settings["BOT_NAME"] == BOT_NAME)

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        if self._is_own_project:
            keep_errors_short(parser)

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        if self._is_own_project:
            _check_call(args)
            # Scrapy's greeting comes before anything can tell whether the log is wanted.
            logging.getLogger("scrapy.utils.log").addFilter(lambda record: record.levelno > logging.INFO)
        # Scrapy checks the format of -o and -O before any add-on has run.
        for name in REQUIRES:
            self.settings["FEED_EXPORTERS"].set(name, FEED_EXPORTERS[name], "default")
        databases = [uri for outputs in (opts.output, opts.overwrite_output) for uri in self._take_databases(outputs)]
        zipped = {uri for uri in (*(opts.output or ()), *(opts.overwrite_output or ())) if zipped_format(uri)}
        for outputs in filter(None, (opts.output, opts.overwrite_output)):
            outputs[:] = [f"{uri}:{zipped_format(uri)}" if uri in zipped else uri for uri in outputs]
        super().process_options(args, opts)
        if databases:
            self.settings.set("FEEDS", {uri: {} for uri in databases} | self.settings.getdict("FEEDS"), "cmdline")
        self._has_database = bool(databases)
        for uri, options in self.settings["FEEDS"].items():
            if uri in zipped:
                options.setdefault("postprocessing", [GZIP])
            if any(given.startswith("s3://") and given.startswith(str(uri)) for given in opts.output or ()):
                options.setdefault("overwrite", False)

    def _take_databases(self, outputs: list[str] | None) -> list[str]:
        """Scrapy would look for a format in them, and find one in a password."""
        found = [uri for uri in outputs or () if is_database_feed(uri, {}, self.settings)]
        if outputs:
            outputs[:] = [uri for uri in outputs if uri not in found]
        return found

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.crawler_process
        if len(args) == 1 and has_the_addon(self.settings):
            from extractor.runner import is_ours, run_crawl

            if is_ours(self.crawler_process, args[0]):
                self.exitcode = run_crawl(self.crawler_process, args[0], opts.spargs)
                return
        if self._has_database:
            raise UsageError("only the spiders of extractor's add-on write to a database", print_help=False)
        super().run(args, opts)


def _check_call(args: list[str]) -> None:
    if unknown := [arg for arg in args if arg.startswith("-")]:
        raise UsageError(f"unknown option {unknown[0]}")
    if len(args) != 1:
        raise UsageError("name one spider, and give the URLs with -a: scrapy crawl products -a seeds=urls.json")

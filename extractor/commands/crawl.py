"""`scrapy crawl`, with honest exit statuses and one line for a wrong call."""

from __future__ import annotations

import argparse

from scrapy.commands.crawl import Command as ScrapyCrawl

from extractor.crawl.feed_uris import GZIP, zipped_format
from extractor.exports import FEED_EXPORTERS, REQUIRES


class Command(ScrapyCrawl):
    """For any other project's spider it is Scrapy's own command."""

    def long_desc(self) -> str:
        return (
            "Run a spider: products, articles, jobs or items. Example: scrapy crawl products -a seeds=urls.json "
            "-O items.jsonl. Arguments (-a): seeds, schema, details, max_pages, max_depth, render, wait_for, "
            "examples, rerun, job. Exit status: 0 if every seed is complete, 3 if one is not, 1 if the crawl could "
            "not run or deliver its output, 2 for a wrong call."
        )

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        # Scrapy checks the format of -o and -O before any add-on has run.
        assert self.settings is not None
        for name in REQUIRES:
            self.settings["FEED_EXPORTERS"].set(name, FEED_EXPORTERS[name], "default")
        zipped = {uri for uri in (*(opts.output or ()), *(opts.overwrite_output or ())) if zipped_format(uri)}
        for outputs in filter(None, (opts.output, opts.overwrite_output)):
            outputs[:] = [f"{uri}:{zipped_format(uri)}" if uri in zipped else uri for uri in outputs]
        super().process_options(args, opts)
        for uri, options in self.settings["FEEDS"].items():
            if uri in zipped:
                options.setdefault("postprocessing", [GZIP])
            if any(given.startswith("s3://") and given.startswith(str(uri)) for given in opts.output or ()):
                options.setdefault("overwrite", False)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.crawler_process and self.settings
        if len(args) != 1 or not any("extractor" in str(addon) for addon in self.settings["ADDONS"]):
            super().run(args, opts)
            return
        from extractor.crawl.running import is_ours, run_crawl

        if is_ours(self.crawler_process, args[0]):
            self.exitcode = run_crawl(self.crawler_process, args[0], opts.spargs)
        else:
            super().run(args, opts)

"""`scrapy tune`."""

from __future__ import annotations

import argparse
import sys

from extractor import cli
from extractor.errors import InputError
from extractor.reports.samples.options import add_crawl_options, spider_arguments, whole_number


class Command(cli.Command):
    """Find how many browser contexts are worth having.

    It crawls the same sample of the seeds once to learn the sites and once at each width, with your
    settings and rate limit. It charts pages a minute, names the width just before the curve flattens,
    and checks that every width gave the same items. It leaves no run behind.

    Exit status: 0, or 3 if the items differed.

    Examples:
      scrapy tune urls.json
      scrapy tune urls.json -a render=always --widths 1,2,3,4,6 --pages 120
    """

    usage = "SEEDS [--widths 1,2,4,8] [--pages N] [--schema SCHEMA] [-a NAME=VALUE]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_crawl_options(parser)
        parser.add_argument("--widths", default="1,2,4,8", metavar="N,N", help="the widths to try (default: 1,2,4,8)")
        parser.add_argument("--pages", default="40", metavar="N", help="the size of the sample (default: 40)")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from extractor.reports.display import counted
        from extractor.reports.samples import tuning
        from extractor.reports.samples.sample import scratch
        from extractor.reports.terminal import screen_width, show

        arguments = spider_arguments(opts, self.settings)
        if len(args) + ("seeds" in arguments) != 1:
            raise InputError("tune takes the seeds once: a file, a URL or a JSON list")
        arguments |= {"seeds": args[0]} if args else {}
        pages = whole_number(arguments.get("max_pages", opts.pages), "--pages", 10_000)
        widths = sorted({whole_number(width, "--widths", 64) for width in opts.widths.split(",")})
        if len(widths) < 2:
            raise InputError("--widths takes at least two, such as 1,2,4")
        arguments["seeds"] = tuning.first_seeds(arguments["seeds"], pages, self.settings)
        with scratch(self.settings) as settings:
            print(f"Choosing up to {counted(pages, 'page')}…", file=sys.stderr)
            chosen, trials = tuning.choose_pages(settings, arguments, pages, widths[len(widths) // 2]), []
            for width in widths:
                print(f"Crawling with {counted(width, 'context')}…", file=sys.stderr)
                trials.append(tuning.crawl_at(width, settings, chosen))
        differences = list(tuning.differences(trials))
        same = f"Every width gave the same {counted(len(trials[0].sample.items), 'item')}."
        show([*tuning.chart(trials, screen_width()), "", *tuning.advice(trials, settings), *(differences or [same])])
        self.exitcode = 3 if differences else 0

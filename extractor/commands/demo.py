"""`scrapy demo`."""

from __future__ import annotations

import argparse

from extractor import cli
from extractor.errors import InputError
from extractor.reports.samples.options import whole_number

PORT = 8642


class Command(cli.Command):
    """Crawl a small bundled shop from its home page, and show its items.

    The shop runs on this machine only. One part is served with page links, one is drawn by a script,
    and one goes on by a button. It needs no key and no network, and leaves nothing behind.

    With --serve the shop stays up, for you to try the other commands on. With --night 2 it has other
    prices and stock, as if a night had passed.

    Examples:
      scrapy demo
      scrapy demo --serve             # then, in another terminal:
      scrapy crawl products -a seeds=http://127.0.0.1:8642/ -O items.jsonl
      scrapy demo --serve --night 2   # crawl again, then `scrapy diff` and `scrapy report`
    """

    usage = "[--serve] [--night N] [--port N]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--serve", action="store_true", help="only serve the shop, until Ctrl-C")
        parser.add_argument("--night", default="1", metavar="N", help="the shop as on this night (default: 1)")
        parser.add_argument("--port", metavar="N", help=f"default: {PORT} with --serve, else a free one")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from extractor.demo.server import serving
        from extractor.demo.tour import crawl_and_show, serve_and_wait

        if args:
            raise InputError("demo takes no address; to try a site of your own, use `inspect URL`")
        night = whole_number(opts.night, "--night", 1000)
        port = whole_number(opts.port, "--port", 65_535) if opts.port else PORT if opts.serve else 0
        with serving(port, night) as shop:
            if opts.serve:
                serve_and_wait(shop)
            else:
                self.exitcode = crawl_and_show(shop, self.settings)

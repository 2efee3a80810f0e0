"""`scrapy login`."""

from __future__ import annotations

import argparse
import shlex
from pathlib import Path
from urllib.parse import urlsplit

from extractor import cli
from extractor.errors import InputError


class Command(cli.Command):
    """Log in to a site in a real window, and save the login for crawls.

    Log in as usual, then press Enter here or close the window. The file holds the cookies and local
    storage (a Playwright storage state), so guard it like a password; only you may read it. The window
    has the crawl's user agent, language and proxy, since sites tie a login to those.

    It needs a display. For a server, make the file on your own machine and copy it over.

    Examples:
      scrapy login https://shop.example/account -o shop-login.json
      scrapy crawl products -a seeds=urls.json -s EXTRACTOR_COOKIES=shop-login.json -O items.jsonl
    """

    usage = "URL -o FILE"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("-o", "--output", metavar="FILE", help="where to save the login")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from extractor.browser.window import save_login

        if len(args) != 1 or not _is_address(args[0]):
            raise InputError("login takes one http or https address")
        if not opts.output or opts.output == "-":
            raise InputError("name the file for the login with -o FILE")
        save_login(args[0], Path(opts.output).expanduser(), self.settings)
        print(f"Saved the login. Crawl with -s EXTRACTOR_COOKIES={shlex.quote(opts.output)}")


def _is_address(text: str) -> bool:
    try:
        return urlsplit(text).scheme in ("http", "https") and bool(urlsplit(text).hostname)
    except ValueError:
        return False

"""`scrapy inspect`."""

from __future__ import annotations

import argparse
from pathlib import Path

from extractor import cli
from extractor.errors import ExtractorError, InputError
from extractor.reports.samples.options import add_crawl_options, spider_arguments, whole_number

_UNKNOWN_ADDRESS = "https://saved-page.invalid/"


class Command(cli.Command):
    """Try a site: its items, and what a full crawl would take.

    It crawls the first 4 pages (-a max_pages=N for more) as `crawl` would, obeying robots.txt and the
    rate limit, and shows the items, where each field came from, whether the site needs a browser, how
    it pages, and the likely cost. For a home page it reads 10 to 24 pages, and shows the plan for the
    whole site. It leaves no run and no rules behind.

    A saved page is only parsed: it is never opened in a browser.

    Exit status: 0 if there were items, 3 if not.

    Examples:
      scrapy inspect https://shop.example/
      scrapy inspect https://shop.example/c/tea
      scrapy inspect https://shop.example/c/tea -a details=true --screenshot tea.png
      scrapy inspect https://news.example/ --schema article
      scrapy inspect https://films.example/all -a fields="title,year:integer"
      scrapy inspect https://films.example/film/1 https://films.example/film/2 --suggest
      scrapy inspect saved.html --url https://shop.example/c/tea
    """

    usage = "URL|FILE [--schema SCHEMA] [-a NAME=VALUE] [--suggest] [--screenshot FILE]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_crawl_options(parser)
        parser.add_argument("--screenshot", metavar="FILE", help="write the page as a PNG, records and fields outlined")
        parser.add_argument("--url", help="where a saved page came from: for its links, and its site's rules")
        parser.add_argument("--suggest", action="store_true", help="list the slots of the pages, and draft a schema")
        parser.add_argument("--output", type=Path, metavar="FILE", help="for the drafted schema (default: schema.json)")
        parser.add_argument("--rows", default="10", metavar="N", help="how many items to show (default: 10)")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from extractor.reports.samples import findings, inspection
        from extractor.reports.samples.sample import scratch
        from extractor.reports.terminal import screen_width, show
        from extractor.sources import local_path, scheme_of

        if len(args) != 1 and not (args and opts.suggest):
            raise InputError("inspect takes one URL or one saved page")
        arguments, rows = spider_arguments(opts, self.settings), whole_number(opts.rows, "--rows", 100_000)
        is_saved = scheme_of(args[0]) in ("", "file")
        _check(opts, arguments, is_saved=is_saved)
        if opts.suggest:
            self._suggest(args, opts, arguments, is_saved=is_saved)
            return
        if any(pair.startswith("prompt=") for pair in opts.arguments):
            show([f"The schema for the prompt is kept in {arguments['schema']}", ""])
        with scratch(self.settings) as settings:
            if is_saved:
                url = opts.url or _UNKNOWN_ADDRESS
                found = inspection.inspect_file(local_path(args[0]), url, settings, arguments["schema"])
            else:
                found = inspection.inspect_url(args[0], settings, arguments, picture=bool(opts.screenshot))
        show((findings.describe_file if is_saved else findings.describe_url)(found, rows, screen_width()))
        self.exitcode = 0 if found.sample.items else 3
        if opts.screenshot:
            if found.picture is None:
                raise ExtractorError(f"there is no screenshot: {found.no_picture}")
            _write(Path(opts.screenshot).expanduser(), found.picture)
            show(["", f"Wrote {opts.screenshot}"])

    def _suggest(self, args: list[str], opts: argparse.Namespace, arguments: dict[str, str], *, is_saved: bool) -> None:
        from extractor.dom.document import Document
        from extractor.reports.samples import inspection, suggest
        from extractor.reports.samples.sample import scratch
        from extractor.reports.terminal import screen_width, show
        from extractor.sources import local_path

        if is_saved:
            documents = [Document(inspection.read_saved(local_path(arg)), opts.url or _UNKNOWN_ADDRESS) for arg in args]
        else:
            with scratch(self.settings) as settings:
                documents = inspection.fetch_pages(args, settings, arguments)
        suggestions = suggest.suggestions_for(documents)
        show(suggest.describe(suggestions, screen_width()))
        if path := suggest.write_schema(suggestions, opts.output and opts.output.expanduser()):
            show([f"Wrote {path}. Delete the fields that you do not want, and crawl with -a schema={path}"])
        self.exitcode = 0 if path else 3


def _check(opts: argparse.Namespace, arguments: dict[str, str], *, is_saved: bool) -> None:
    if opts.suggest and (opts.screenshot or arguments["schema"] != "product"):
        raise InputError("--suggest drafts a schema of its own, and takes no screenshot")
    if opts.output and not opts.suggest:
        raise InputError("--output names the file that --suggest writes")
    if is_saved and opts.screenshot:
        raise InputError("a saved page is never opened in a browser: for --screenshot, give its address")
    if is_saved and (unused := set(arguments) - {"schema"}):
        raise InputError(f"-a {min(unused)} needs an address; a saved page is only parsed")
    if opts.url and not (is_saved and opts.url.lower().startswith(("http://", "https://"))):
        raise InputError("--url takes the http or https address of a saved page")
    if opts.screenshot and not opts.screenshot.lower().endswith(".png"):
        raise InputError("--screenshot takes a file that ends in .png")
    if opts.screenshot and arguments.get("render") == "never":
        raise InputError("--screenshot needs the browser, which render=never rules out")


def _write(path: Path, picture: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(picture)
    except OSError as error:
        raise ExtractorError(f"cannot write {path}: {error.strerror}") from error

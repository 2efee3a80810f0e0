"""The `extractor` console command, and what all commands share."""

from __future__ import annotations

import argparse
import inspect
import os
import sys
from abc import abstractmethod
from typing import NoReturn

from scrapy.commands import ScrapyCommand
from scrapy.settings import Settings

from extractor.configuration import add_the_addon, configure
from extractor.errors import ExtractorError, InputError


def main() -> None:
    """Scrapy's command line with this project's settings, from any folder."""
    from scrapy.cmdline import execute

    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "extractor.settings")
    execute()


def complain(error: ExtractorError) -> int:
    """Say what is wrong without a traceback, and give the exit status for it."""
    print(f"error: {error}", file=sys.stderr)
    return 2 if isinstance(error, InputError) else 1


def keep_errors_short(parser: argparse.ArgumentParser) -> None:
    """A wrong option gives one line, without the usage before it."""

    def error(message: str) -> NoReturn:
        sys.exit(complain(InputError(f"{message}; see --help")))

    parser.error = error  # type: ignore[method-assign]


def add_output_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="FILE", default="-", help="a .csv, .jsonl or .txt file (default: standard output)")
    add("-f", "--format", help="table, jsonl or csv (default: by the file's ending, else table)")


class Command(ScrapyCommand):
    """A command whose docstring is its help."""

    requires_crawler_process = False
    settings: Settings
    usage = "[options]"

    def syntax(self) -> str:
        return self.usage

    def short_desc(self) -> str:
        return self.long_desc().partition("\n")[0].rstrip(".")

    def long_desc(self) -> str:
        return inspect.cleandoc(type(self).__doc__ or "")

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        keep_errors_short(parser)
        parser.formatter_class = argparse.RawDescriptionHelpFormatter

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        try:
            if unknown := [arg for arg in args if arg.startswith("-") and arg != "-"]:
                raise InputError(f"unknown option {unknown[0]}; see --help")
            configure(self.settings)
            add_the_addon(self.settings)
            self.execute(args, opts)
        except ExtractorError as error:
            self.exitcode = complain(error)
        except KeyboardInterrupt:
            print("\nStopped.", file=sys.stderr)
            self.exitcode = 130

    @abstractmethod
    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        """Do the work. An ExtractorError ends it with one line."""

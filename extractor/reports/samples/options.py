"""The options by which a command passes a schema and spider arguments on to its crawl."""

from __future__ import annotations

import argparse
import json

from scrapy.settings import Settings

from extractor.errors import InputError


def add_crawl_options(parser: argparse.ArgumentParser) -> None:
    schemas = "product (default), article, job, a JSON Schema file, or models.py:Class"
    parser.add_argument("--schema", help=schemas)
    argument = "a spider argument, as for crawl (may be repeated)"
    parser.add_argument("-a", dest="arguments", action="append", default=[], metavar="NAME=VALUE", help=argument)


def spider_arguments(opts: argparse.Namespace, settings: Settings) -> dict[str, str]:
    """`fields` and `prompt` become a `schema` here, so that a drafted one is kept in the user's own state folder."""
    from extractor.arguments import SCHEMA_NAMES, schema_in
    from extractor.chain.drafting import drafted_schema

    arguments = {"schema": opts.schema} if opts.schema else {}
    for pair in opts.arguments:
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"-a takes NAME=VALUE, not {pair!r}")
        if name in ("rerun", "job"):
            raise InputError(f"-a {name} belongs to a real crawl, not to a sample")
        arguments[name] = value
    schema = schema_in(arguments, lambda text: drafted_schema(text, settings)) or "product"
    others = {name: value for name, value in arguments.items() if name not in SCHEMA_NAMES}
    return others | {"schema": schema if isinstance(schema, str) else json.dumps(schema)}


def whole_number(text: str, option: str, most: int) -> int:
    if not (text.strip().isdecimal() and 1 <= int(text) <= most):
        raise InputError(f"{option} takes whole numbers from 1 to {most:,}, not {text!r}")
    return int(text)

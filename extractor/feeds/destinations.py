"""Checking every feed before the crawl starts. Scrapy would find out only when it stores them, or not at all."""

from __future__ import annotations

import os
from collections import defaultdict
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import apply_uri_params
from scrapy.utils.conf import feed_complete_default_values_from_settings
from w3lib.url import file_uri_to_path

from extractor.errors import ExtractorError, InputError
from extractor.feeds import APPENDABLE, REQUIRES
from extractor.feeds.s3 import S3Storage
from extractor.sources import require


def local_path(uri: str) -> Path | None:
    if uri.startswith("file:"):
        return Path(file_uri_to_path(uri))
    return Path(uri) if len(urlsplit(uri).scheme) < 2 else None


def check_destinations(crawler: Crawler) -> None:
    settings = crawler.settings
    for given, options in settings.getdict("FEEDS").items():
        uri = str(given)
        options = feed_complete_default_values_from_settings(options, settings, uri)
        kind = options["format"]
        if kind not in settings.getwithbase("FEED_EXPORTERS"):
            raise InputError(f"there is no feed format {kind!r}")
        if kind == "csv":
            from extractor.feeds.csv_feed import csv_style

            csv_style(settings["EXTRACTOR_CSV_STYLE"])
        if kind in REQUIRES:
            require(*REQUIRES[kind])
        if path := local_path(uri):
            _check_writable(path)
        elif uri.startswith("s3://"):
            S3Storage(crawler, _likely_place(crawler, uri, options), options).check()


def _likely_place(crawler: Crawler, uri: str, options: dict[str, Any]) -> str:
    """The URI with its blanks filled in, since the right to write may depend on a part of the name."""
    known = {name: getattr(crawler.spider, name) for name in dir(crawler.spider)}
    known |= dict.fromkeys(("time", "batch_time", "batch_id", "run"), 1)
    try:
        return apply_uri_params(uri, defaultdict(int, known) if options["uri_params"] else known)
    except KeyError as error:
        raise InputError(f"the feed {uri} has a blank for {error}, which is no argument of the spider") from None


def check_appendable(path: Path, kind: str) -> None:
    if kind not in APPENDABLE and path.is_file() and path.stat().st_size:
        raise InputError(f"appending would corrupt {path}: overwrite it with -O, or write JSON Lines or CSV")


def _check_writable(path: Path) -> None:
    existing = next(place for place in (path, *path.absolute().parents) if place.exists())
    if existing.is_dir() == (existing is path):
        raise ExtractorError(f"cannot write the feed {path}: {existing} is {'a' if existing is path else 'no'} folder")
    if not os.access(existing, os.W_OK):
        raise ExtractorError(f"cannot write the feed {path}: no permission for {existing}")

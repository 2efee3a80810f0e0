"""Telling the databases among the feeds. They are written at the end of the run, by `extensions.database`."""

from __future__ import annotations

from pathlib import PurePath
from typing import Any

from scrapy.settings import BaseSettings

from extractor.errors import InputError
from extractor.history.locations import database_name, is_database, is_postgresql
from extractor.sources import scheme_of

DATABASES = "EXTRACTOR_DATABASES"
"""The internal setting that lists them."""
STAGING_SCHEME = "extractor-staging"


def is_database_feed(uri: Any, options: dict[str, Any], settings: BaseSettings) -> bool:
    """Not where the user names a format, or has an exporter or a storage of their own for it."""
    if options.get("format") or not is_database(uri := str(uri)):
        return False
    if is_postgresql(uri) or scheme_of(uri) == "sqlite":
        return scheme_of(uri) not in settings["FEED_STORAGES"]
    return PurePath(uri).suffix[1:] not in settings["FEED_EXPORTERS"]


def take_databases(settings: BaseSettings, *, distributed: bool) -> None:
    """Take them out of FEEDS before anything can log a password.

    A worker holds only its share of the items. That share travels as a feed, to be delivered even if the worker dies.
    """
    feeds = settings.getdict("FEEDS")
    databases = [uri for uri, options in feeds.items() if is_database_feed(uri, options, settings)]
    if not databases:
        return
    for number, uri in enumerate(databases):
        if feeds.pop(uri).keys() - {"overwrite"} or "%(" in database_name(str(uri)):
            raise InputError(f"the database {database_name(str(uri))} takes no feed options, and no %(…)s in its name")
        if distributed:
            options = {"format": "jsonl", "fields": None, "batch_item_count": 0, "store_empty": False}
            feeds[f"{STAGING_SCHEME}://{number}/%(run)s"] = options
    settings.set("FEEDS", feeds, settings.getpriority("FEEDS") or 0)
    settings.set(DATABASES, list(map(str, databases)), "cmdline")
    settings["EXTENSIONS"].setdefault("extractor.extensions.database.Databases", 25)
    settings["FEED_STORAGES"].setdefault(STAGING_SCHEME, "extractor.extensions.database.StagingStorage")

"""What a feed's URI says beyond its place: a login, which must stay out of the log, and gzip."""

from __future__ import annotations

import logging
import re
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from scrapy.settings import BaseSettings

from extractor.errors import ExtractorError

GZIP = "scrapy.extensions.postprocessing.GzipPlugin"
# A secret key may hold a slash, so URL parsers cannot find it.
_S3_LOGIN = re.compile(r"s3://([^:/@]+):([^@]*)@")
_ANY_LOGIN = re.compile(r"(?<=://)[^\s/@]+@")


def zipped_format(uri: str) -> str:
    """The format inside a ".gz" name, such as "jsonl"; empty for any other name."""
    return PurePosixPath(uri[:-3]).suffix[1:] if uri.endswith(".gz") else ""


def with_tag(uri: str, tag: str) -> str:
    """A name beside this one: "items.TAG.jsonl.gz" for "items.jsonl.gz"."""
    ending = PurePosixPath(uri.removesuffix(".gz")).suffix + ".gz" * uri.endswith(".gz")
    return f"{uri.removesuffix(ending)}.{tag}{ending}"


def prepare_feeds(settings: BaseSettings) -> None:
    """Move what each URI says into its feed's options, before anything has logged it."""
    feeds = dict(_prepared(uri, dict(options)) for uri, options in settings.getdict("FEEDS").items())
    settings.set("FEEDS", feeds, settings.getpriority("FEEDS") or 0)
    logging.getLogger("scrapy.extensions.feedexport").addFilter(_tidy)
    for name in ("boto3", "botocore", "s3transfer"):  # their debug lines hold keys and tokens
        logging.getLogger(name).setLevel(logging.WARNING)


def _prepared(uri: Any, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    if login := _S3_LOGIN.match(str(uri)):
        uri = f"s3://{uri[login.end() :]}"
        options["s3_login"] = [unquote(part) for part in login.groups()]
    if str(uri).endswith(".gz"):
        options = {"format": zipped_format(str(uri)), "postprocessing": [GZIP]} | options
    return uri, options


def _tidy(record: logging.LogRecord) -> bool:
    """Scrapy logs a feed's whole URI, a name that S3 may not have got, and a traceback for a worded failure."""
    record.msg, record.args = _ANY_LOGIN.sub("", record.getMessage()), None
    if record.msg.startswith("Stored") and " in: s3://" in record.msg:
        return False
    return not (record.exc_info and isinstance(record.exc_info[1], ExtractorError))

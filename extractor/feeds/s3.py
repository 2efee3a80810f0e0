"""Feeds on S3. Scrapy's own storage learns of a wrong key only at the upload, and then deletes the data."""

from __future__ import annotations

import logging
import shutil
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import IO, Any, Self

from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import BlockingFeedStorage

from extractor.arguments import Arguments
from extractor.components import shared
from extractor.configuration import state_folder
from extractor.errors import ExtractorError, InputError
from extractor.feeds.uris import with_tag
from extractor.sources import require, s3_client
from extractor.state.job import Job

logger = logging.getLogger(__name__)

UNDELIVERED_FOLDER = "undelivered"
_MAX_PUT_BYTES = 5 * 10**9


@lru_cache(8)
def _client(crawler: Crawler, login: tuple[str, ...]) -> Any:
    """Making one takes a tenth of a second, too long for every batch."""
    return s3_client(crawler.settings, login)


def _failures() -> tuple[type[Exception], ...]:
    boto3, botocore = require("boto3.exceptions", "s3"), require("botocore.exceptions", "s3")
    return boto3.Boto3Error, botocore.BotoCoreError, botocore.ClientError, OSError, ValueError


def _worded(error: Exception) -> str:
    """An error's full message may quote the access key."""
    answer = getattr(error, "response", None) or getattr(error.__context__, "response", None) or {}
    code = answer.get("Error", {}).get("Code")
    return f"S3 answered {code}" if code else str(error).replace("\n", " ")


class S3Storage(BlockingFeedStorage):
    """Stores one object. With `overwrite` false, as after -o, one that another run wrote is left alone."""

    def __init__(self, crawler: Crawler, uri: str, feed_options: dict[str, Any]) -> None:
        self._crawler, self._uri, self._options = crawler, uri, feed_options
        self._bucket, _, self._key = uri.partition("://")[2].partition("/")
        if not self._bucket or not self._key or self._key.endswith("/"):
            raise InputError(f"the feed {uri} names no object: write s3://BUCKET/NAME.jsonl")
        acl = crawler.settings["FEED_STORAGE_S3_ACL"]
        self._acl = {"ACL": acl} if acl else {}
        self.stored_as = ""
        self.problem = ""
        """Why the upload failed, and where its data is."""

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, *, feed_options: dict[str, Any] | None = None) -> Self:
        return cls(crawler, uri, feed_options or {})

    @property
    def _s3(self) -> Any:
        return _client(self._crawler, tuple(self._options.get("s3_login", ())))

    def check(self) -> None:
        """Begin an upload and call it off: that needs the right to write, and changes no object."""
        failures = _failures()
        try:
            if self._lacks_bucket():
                raise ExtractorError(f"cannot write the feed {self._uri}: there is no bucket {self._bucket}")
            begun = self._s3.create_multipart_upload(Bucket=self._bucket, Key=self._key, **self._acl)
        except failures as error:
            raise ExtractorError(f"cannot write the feed {self._uri}: {_worded(error)}") from None
        with suppress(*failures):  # a right of its own, which the crawl does not need
            self._s3.abort_multipart_upload(Bucket=self._bucket, Key=self._key, UploadId=begun["UploadId"])

    def _lacks_bucket(self) -> bool:
        """Some servers would make a mistyped bucket. A user who may only write is not told, and that is no fault."""
        try:
            self._s3.head_bucket(Bucket=self._bucket)
        except require("botocore.exceptions", "s3").ClientError as error:
            return error.response["Error"]["Code"] in ("404", "NoSuchBucket")
        return False

    def _store_in_thread(self, file: IO[bytes]) -> None:
        run = self._options.get("run") or shared(self._crawler, Job).record.id
        # A rerun has only what the run before it missed.
        may_replace = self._options.get("overwrite", True) and not shared(self._crawler, Arguments).rerun
        with file:
            file.seek(0)
            try:
                key = self._upload(file, self._key, run) if may_replace else self._add(file, run)
            except _failures() as error:
                kept = self._keep(file, state_folder(self._crawler.settings) / UNDELIVERED_FOLDER / run)
                self.problem = f"the feed {self._uri} was not delivered ({_worded(error)}); {kept}"
                raise ExtractorError(self.problem) from None
        self.stored_as = f"s3://{self._bucket}/{key}"
        if key != self._key:
            logger.warning("S3 cannot append to %s, so this run's items are in %s", self._uri, self.stored_as)

    def _upload(self, file: IO[bytes], key: str, run: str) -> str:
        # By its name, since boto3 closes a file that it is given, even when it fails.
        self._s3.upload_file(file.name, self._bucket, key, ExtraArgs=self._acl | {"Metadata": {"run": run}})
        return key

    def _add(self, file: IO[bytes], run: str) -> str:
        """Replaces only an object of the same run: a resumed job's holds all of its earlier one. Gives the key."""
        beside, job = with_tag(self._key, run), shared(self._crawler, Job)
        try:
            is_free = self._s3.head_object(Bucket=self._bucket, Key=self._key)["Metadata"].get("run") == run
        except require("botocore.exceptions", "s3").ClientError as error:
            is_free = error.response["Error"]["Code"] == "404"
            # A job that may deliver again could not tell its own object, so it keeps to the name with its id.
            is_once = not (job.database.durable or job.frontier.shared)
            if not is_free and is_once and (key := self._add_unseen(file, beside, run)):
                return key
        return self._upload(file, self._key if is_free else beside, run)

    def _add_unseen(self, file: IO[bytes], beside: str, run: str) -> str | None:
        """A user who may not list is not told that an object is missing, but may write on condition that it is.

        Some stores ignore conditions. So one that cannot hold is tried first, on the name that is safe anyway.
        """
        if Path(file.name).stat().st_size > _MAX_PUT_BYTES:
            return None
        for key, condition in ((beside, {"IfMatch": f'"{"0" * 32}"'}), (self._key, {"IfNoneMatch": "*"})):
            try:
                with Path(file.name).open("rb") as body:
                    options = {"Metadata": {"run": run}} | self._acl | condition
                    self._s3.put_object(Bucket=self._bucket, Key=key, Body=body, **options)
                return key
            except require("botocore.exceptions", "s3").ClientError as error:
                if error.response["ResponseMetadata"]["HTTPStatusCode"] not in (403, 404, 412):
                    break
        return None

    def _keep(self, file: IO[bytes], folder: Path) -> str:
        """Outside the run's record, which is deleted in time."""
        copy = folder.joinpath(*(part for part in (self._bucket, *self._key.split("/")) if part.strip(".")))
        try:
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file.name, copy)
        except OSError as error:
            return f"no copy could be kept in {copy} ({error.strerror}), but the run's record has the items"
        return f"a copy is kept in {copy}"

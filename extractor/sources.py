"""Opening what a user names (a path, an http(s) URL, an s3:// object), and importing optional libraries."""

from __future__ import annotations

import gzip
import importlib
import io
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import MappingProxyType, ModuleType
from typing import IO, Any, cast
from urllib.parse import unquote, urlsplit

from extractor.errors import ExtractorError, InputError

NO_SETTINGS: Mapping[Any, Any] = MappingProxyType({})
MAX_DOWNLOAD_BYTES = 4 << 30
_CHUNK = 1 << 16


def require(module: str, extra: str) -> ModuleType:
    """Import an optional library, or say which extra installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        library = module.partition(".")[0]
        raise ExtractorError(
            f"{library} is not installed; it comes with the {extra} extra: pip install 'extractor[{extra}]'"
        ) from error


def s3_client(settings: Mapping[Any, Any] = NO_SETTINGS, login: Sequence[str] = ()) -> Any:
    """A boto3 S3 client. Each AWS_* value comes from `settings`, else the environment, else boto3's own search.

    `login` is a key and its secret from a URL, which beat them all.
    """
    boto3, config = require("boto3", "s3"), require("botocore.config", "s3")

    def value(name: str) -> str | None:
        return settings.get(name) or os.environ.get(name) or None

    # A session token is valid only with the secret that it was issued with.
    token = settings.get("AWS_SESSION_TOKEN") if settings.get("AWS_SECRET_ACCESS_KEY") else value("AWS_SESSION_TOKEN")
    key, secret = login or (value("AWS_ACCESS_KEY_ID"), value("AWS_SECRET_ACCESS_KEY"))
    return boto3.session.Session().client(
        "s3",
        aws_access_key_id=key,
        aws_secret_access_key=secret,
        aws_session_token=None if login else token or None,
        endpoint_url=settings.get("AWS_ENDPOINT_URL_S3") or settings.get("AWS_ENDPOINT_URL") or None,
        region_name=value("AWS_REGION_NAME") or value("AWS_REGION"),
        config=config.Config(connect_timeout=10, retries={"total_max_attempts": 3, "mode": "standard"}),
    )


def scheme_of(spec: str) -> str:
    """The lower-case scheme of a URL; empty for a path."""
    scheme, found, _ = spec.partition("://")
    return scheme.lower() if found and scheme.isalnum() else ""


def name_of(spec: str) -> str:
    """A source as messages name it: an absolute path, or a URL without its password and its (perhaps signed) query."""
    if scheme_of(spec) in ("", "file"):
        return str(local_path(spec))
    scheme, _, rest = spec.partition("://")
    host, slash, path = rest.partition("?")[0].partition("#")[0].partition("/")
    return f"{scheme}://{host.rpartition('@')[2]}{slash}{path}"


def suffix_of(spec: str) -> str:
    """The ending that tells a source's format, seen through ".gz": ".csv" for "https://host/Shops.CSV.gz?v=2"."""
    name = name_of(spec).lower().removesuffix(".gz")
    return Path(name.partition("://")[2].partition("/")[2] if scheme_of(name) else name).suffix


def local_path(spec: str) -> Path:
    """The absolute path that a path or a file:// URL names."""
    path = unquote(urlsplit(spec).path) if scheme_of(spec) == "file" else spec
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (Path.expanduser raises for an unknown user)


@contextmanager
def open_source(spec: str, settings: Mapping[Any, Any] = NO_SETTINGS) -> Iterator[IO[bytes]]:
    """A seekable binary stream of `spec`, unzipped if it is gzipped.

    A remote source is copied to a temporary file first: seeds are read as slowly as the crawl goes, and no server
    holds a connection open for that long.
    """
    with ExitStack() as stack:
        stream = stack.enter_context(_open(spec, settings))
        if not stream.seekable():  # a pipe
            pipe, stream = stream, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(pipe, stream)
            stream.seek(0)
        zipped = stream.read(2) == b"\x1f\x8b"
        stream.seek(0)
        try:
            yield cast("IO[bytes]", stack.enter_context(gzip.open(stream))) if zipped else stream
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{name_of(spec)} is a damaged gzip file: {error}") from error


def _open(spec: str, settings: Mapping[Any, Any]) -> IO[bytes]:
    scheme = scheme_of(spec)
    if scheme in ("", "file"):
        return _open_file(local_path(spec))
    if scheme not in ("http", "https", "s3"):
        raise InputError(f"cannot read {name_of(spec)}: use a path, or an http, https or s3 URL")
    with ExitStack() as stack:
        copy = stack.enter_context(tempfile.TemporaryFile())
        (_fetch_s3 if scheme == "s3" else _fetch_http)(spec, settings, copy)
        copy.seek(0)
        stack.pop_all()
        return copy


def _open_file(path: Path) -> IO[bytes]:
    try:
        return path.open("rb")
    except FileNotFoundError:
        raise InputError(f"there is no file {path}") from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder; name a file") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from error


def _fetch_http(url: str, settings: Mapping[Any, Any], target: IO[bytes]) -> None:
    import http.client
    import urllib.error

    from extractor.downloads import open_url

    try:
        with open_url(url, settings) as response:
            _copy(response, target, url)
            if response.length:
                raise http.client.IncompleteRead(b"", response.length)
    except InputError:
        raise
    except urllib.error.HTTPError as error:
        kind = InputError if error.code < 500 and error.code != 429 else ExtractorError
        raise kind(f"cannot download {name_of(url)}: the server answered {error.code}") from error
    except (ValueError, http.client.InvalidURL) as error:
        raise InputError(f"{name_of(url)} is not a valid URL") from error
    except (OSError, http.client.HTTPException) as error:
        raise ExtractorError(f"cannot download {name_of(url)}: {getattr(error, 'reason', error)}") from error


def _fetch_s3(url: str, settings: Mapping[Any, Any], target: IO[bytes]) -> None:
    errors = require("botocore.exceptions", "s3")
    bucket, _, key = url.partition("://")[2].partition("/")
    if not bucket or not key or "@" in bucket:
        raise InputError(f"{name_of(url)} names no object: write s3://BUCKET/KEY, with the keys in AWS_* settings")
    try:
        _copy(s3_client(settings).get_object(Bucket=bucket, Key=key)["Body"], target, url)
    except errors.ClientError as error:
        code = error.response.get("Error", {}).get("Code", "an error")
        kind = InputError if code in ("NoSuchKey", "NoSuchBucket") else ExtractorError
        raise kind(f"cannot download {url}: S3 answered {code}") from error
    except errors.BotoCoreError as error:
        raise ExtractorError(f"cannot download {url}: {error}") from error


def _copy(source: io.BufferedIOBase, target: IO[bytes], url: str) -> None:
    size = 0
    while chunk := source.read(_CHUNK):
        size += target.write(chunk)
        if size > MAX_DOWNLOAD_BYTES:
            raise InputError(f"{name_of(url)} is larger than {MAX_DOWNLOAD_BYTES >> 30} GB")

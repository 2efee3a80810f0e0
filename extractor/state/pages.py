"""Stored pages, so that a rerun costs no fetch. A rendered page is stored with every step that was taken in it."""

from __future__ import annotations

import hashlib
import logging
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson
from scrapy import Request
from scrapy.settings import BaseSettings

from extractor.checked import Checked

logger = logging.getLogger(__name__)

VERSION = 2
KEPT_HEADERS = ("Content-Type", "ETag", "Last-Modified")
# An expired page is still good for a conditional request, for this many times the expiry.
_KEPT_EXPIRIES = 14
_WHO_ASKS = ("USER_AGENT", "EXTRACTOR_LANGUAGE", "EXTRACTOR_COOKIES", "EXTRACTOR_HEADERS", "EXTRACTOR_PROXIES")


@dataclass(slots=True)
class Entry:
    """`body` holds bytes as Latin-1. `whole` is False for a rendered page that was left before its list ended."""

    key: str
    way: str
    url: str
    stored_at: float
    headers: dict[str, str]
    body: str
    views: list[dict[str, Any]] = field(default_factory=list)
    whole: bool = True
    login: str | None = None
    """A digest of the saved login that it was fetched with. Version 1 did not note it."""


class PageCache:
    def __init__(self, folder: Path, seconds: float, settings: BaseSettings, login: str, login_saved: float) -> None:
        """`login` is a digest of the saved login, whose file was last changed at `login_saved`."""
        given, self._login, self._login_saved = Checked(settings), login, login_saved
        self._folder, self._seconds, self._identity = folder, seconds, repr([given.text(n) for n in _WHO_ASKS])

    def key(self, request: Request, way: str, wait_for: str | None, *whose: object) -> str:
        """`whose` is whatever else tells one visitor from another."""
        asked = (self._identity, way, wait_for, request.method, request.url, request.body, *filter(None, whose))
        return hashlib.sha256(repr(asked).encode()).hexdigest()

    def is_fresh(self, entry: Entry) -> bool:
        return time.time() - entry.stored_at < self._seconds

    def load(self, key: str) -> Entry | None:
        """A damaged or newer file counts as missing, as does another login's: the page can be fetched again."""
        try:
            data = orjson.loads(zlib.decompress(self._path(key).read_bytes()))
            if data["version"] > VERSION:
                return None
            entry = Entry(**data["entry"])
        except (OSError, ValueError, zlib.error):
            return None
        is_ours = entry.stored_at > self._login_saved if entry.login is None else entry.login == self._login
        return entry if is_ours else None

    def store(self, entries: list[Entry], *, whole: bool) -> None:
        for entry in entries:
            if entry.way == "browser" and not entry.views:
                continue
            entry.whole, entry.login = whole, self._login
            path = self._path(entry.key)
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(zlib.compress(orjson.dumps({"version": VERSION, "entry": entry}), 3))
            except OSError as error:
                logger.warning("The cache cannot store %s: %s", path, error.strerror)

    def remove(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def prune(self) -> None:
        oldest = time.time() - max(self._seconds, 24 * 3600) * _KEPT_EXPIRIES
        for path in self._folder.glob("*/*"):
            with suppress(OSError):  # another crawl was first
                if path.stat().st_mtime < oldest:
                    path.unlink()

    def _path(self, key: str) -> Path:
        return self._folder / key[:2] / key

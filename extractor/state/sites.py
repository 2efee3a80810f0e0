"""What has been learned about each site, kept for later pages, other workers and later runs."""

from __future__ import annotations

import asyncio
import hashlib
import json
import logging
import re
import uuid
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import Any, Protocol

from filelock import FileLock, Timeout

from extractor.files import write_atomically

logger = logging.getLogger(__name__)

VERSION = 1
_POLL_SECONDS = 0.05
_MAX_NAME = 120


class SiteStore(Protocol):
    """Named JSON documents for each site."""

    def load(self, site: str, name: str) -> dict[str, Any] | None:
        """The stored document, or None if there is none that can be read."""

    def save(self, site: str, name: str, data: dict[str, Any]) -> None:
        """Replace the document, all at once."""

    def lock(self, site: str, name: str) -> AbstractAsyncContextManager[None]:
        """The right to change the document: one holder across coroutines and processes, freed if it dies."""


class _Damaged(ValueError):
    """The file is not a stored document."""


class _Newer(ValueError):
    """The file was written by a later release."""


class FileSiteStore:
    """One readable file for each document: FOLDER/SITE/NAME.json."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self._turns: defaultdict[Path, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._reported: set[str] = set()

    def path(self, site: str, name: str) -> Path:
        """Where the document lives."""
        return self.folder / _file_name(site) / f"{_file_name(name)}.json"

    def load(self, site: str, name: str) -> dict[str, Any] | None:
        path = self.path(site, name)
        try:
            return _read(path)
        except (_Damaged, _Newer, OSError) as error:
            self._report(f"{path} is not used: {error}")
            return None

    def save(self, site: str, name: str, data: dict[str, Any]) -> None:
        """A failure is logged, not raised: the crawl can go on with what it holds in memory."""
        path = self.path(site, name)
        text = json.dumps({"version": VERSION, "data": data}, indent=2, ensure_ascii=False) + "\n"
        try:
            self._set_aside_if_damaged(path)
            write_atomically(path, text)
        except (_Newer, OSError) as error:
            self._report(f"{path} is not updated, so what this run learns there is not kept: {error}")

    @asynccontextmanager
    async def lock(self, site: str, name: str) -> AsyncIterator[None]:
        path = self.path(site, name)
        async with self._turns[path]:
            # The kernel frees this lock when its holder dies.
            lock = FileLock(path.with_name(f".{path.stem}.lock"), thread_local=False)
            try:
                while not self._try(lock):  # noqa: ASYNC110 - the holder is another process
                    await asyncio.sleep(_POLL_SECONDS)
                yield
            finally:
                lock.release()

    def _try(self, lock: FileLock) -> bool:
        try:
            Path(lock.lock_file).parent.mkdir(parents=True, exist_ok=True)
            lock.acquire(blocking=False)
        except Timeout:
            return False
        except OSError as error:
            self._report(f"{lock.lock_file} cannot be locked, so other crawls may learn the same thing: {error}")
        return True

    def _set_aside_if_damaged(self, path: Path) -> None:
        try:
            _read(path)
        except _Damaged as error:
            copy = path.with_name(f"{path.name}.damaged-{uuid.uuid4().hex[:8]}")
            path.replace(copy)
            logger.warning("%s was damaged (%s); it is kept as %s", path, error, copy.name)

    def _report(self, message: str) -> None:
        if message not in self._reported:
            self._reported.add(message)
            logger.warning("%s", message)


def _read(path: Path) -> dict[str, Any] | None:
    try:
        stored = json.loads(path.read_bytes())
    except FileNotFoundError:
        return None
    except (ValueError, RecursionError) as error:
        raise _Damaged(f"it is not valid JSON: {error}") from error
    version = stored.get("version") if isinstance(stored, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise _Newer(f"it has format version {version}, and this release reads version {VERSION}")
    if version != VERSION or not isinstance(data := stored.get("data"), dict):
        raise _Damaged('it lacks "version" or "data"')
    return data


def _file_name(text: str) -> str:
    """A name that every file system takes. A digest keeps apart the names that had to be changed."""
    plain = text.replace(":", "_")
    safe = re.sub(r"[^a-zA-Z0-9._-]", "-", plain).strip(".")[:_MAX_NAME]
    if safe and safe == plain:
        return safe
    return f"{safe}-{hashlib.sha256(text.encode('utf-8', 'replace')).hexdigest()[:10]}"

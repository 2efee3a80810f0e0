"""Replies kept on disk, so that the same question is never paid for twice."""

from __future__ import annotations

import hashlib
import json
import logging
from pathlib import Path

from extractor.files import write_atomically

logger = logging.getLogger(__name__)

VERSION = 1


class ReplyCache:
    """One file for each reply. With no folder, nothing is kept."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    @staticmethod
    def key(*question: object) -> str:
        """A digest of everything that decides the reply."""
        return hashlib.sha256(json.dumps([VERSION, question], sort_keys=True, default=str).encode()).hexdigest()

    def get(self, key: str) -> str | None:
        """The reply's text. A file that cannot be read is a miss, and is replaced by the next reply."""
        if self._folder is None:
            return None
        try:
            stored = json.loads(_path(self._folder, key).read_bytes())
        except (OSError, ValueError):
            return None
        reply = stored.get("reply") if isinstance(stored, dict) and stored.get("version") == VERSION else None
        return reply if isinstance(reply, str) else None

    def put(self, key: str, reply: str) -> None:
        """Keep a reply that is whole and usable."""
        if self._folder is None:
            return
        try:
            write_atomically(_path(self._folder, key), json.dumps({"version": VERSION, "reply": reply}))
        except OSError as error:
            logger.warning("The model's replies are not cached from here on: %s", error)
            self._folder = None


def _path(folder: Path, key: str) -> Path:
    return folder / key[:2] / f"{key}.json"

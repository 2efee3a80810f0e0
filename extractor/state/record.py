"""Writing a run's record: the folder that `report`, `diff` and `rerun` read."""

from __future__ import annotations

import secrets
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

import orjson

from extractor.files import write_atomically
from extractor.state import runs
from extractor.state.database import Database
from extractor.state.frontier import StorageError

JOURNALED = (runs.ITEMS_FILE, runs.PAGES_FILE, runs.REJECTS_FILE, runs.EVENTS_FILE, runs.SAMPLES_FILE, runs.TODO_FILE)


def now() -> str:
    return timestamp(time.time())


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def new_run_id() -> str:
    return f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{secrets.token_hex(3)}"


def line(value: Any) -> bytes:
    return orjson.dumps(value, default=str, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_NON_STR_KEYS)


class RunRecord:
    """Lines go to their files and to the job's journal. A resumed job writes the files anew from the journal."""

    def __init__(self, state: Path, database: Database, info: dict[str, Any], copies: dict[str, str]) -> None:
        """`copies` names a second file for some streams. `info` begins run.json; a resumed job keeps its first."""
        self.info: dict[str, Any] = database.get("run") or info
        self.id: str = self.info["id"]
        self.folder = state / runs.RUNS_FOLDER / self.id
        self._database = database
        self._copies = {name: Path(path).expanduser() for name, path in copies.items() if path}
        self._waiting: dict[str, list[bytes]] = {name: [] for name in JOURNALED}
        self._files: dict[str, list[IO[bytes]]] = {}

    def open(self) -> None:
        """Called once the call is known to be right: a wrong one must not pass for the last run."""
        self._database.put("run", self.info)
        self._database.commit()
        self.save_info()
        for name in JOURNALED:
            self.rewrite(name, self._database.journal(name))

    def path(self, name: str) -> Path:
        """Where the user expects this stream."""
        return self._copies.get(name, self.folder / name)

    def add(self, name: str, data: bytes) -> None:
        self._waiting[name].append(data)

    def flush(self) -> None:
        for name, lines in self._waiting.items():
            if lines:
                block = b"".join(lines)
                lines.clear()
                self._database.append(name, block)
                self.write(name, [block])

    def write(self, name: str, blocks: Iterable[bytes]) -> None:
        """Past the journal, for what holds only until the job is resumed."""
        try:
            for block in blocks:
                for file in self._files[name]:
                    file.write(block)
            for file in self._files[name]:
                file.flush()
        except OSError as error:
            raise StorageError(f"cannot write {self.path(name)}: {error.strerror}") from error

    def rewrite(self, name: str, blocks: Iterable[bytes]) -> None:
        _close(self._files.pop(name, ()))
        try:
            for path in {self.folder / name, self.path(name)}:
                path.parent.mkdir(parents=True, exist_ok=True)
                self._files.setdefault(name, []).append(path.open("wb"))
        except OSError as error:
            raise StorageError(f"cannot write {error.filename}: {error.strerror}") from error
        self.write(name, blocks)

    def save_info(self, **more: Any) -> None:
        text = orjson.dumps(self.info | more, default=str, option=orjson.OPT_INDENT_2).decode()
        try:
            write_atomically(self.folder / runs.RUN_FILE, text + "\n")
        except OSError as error:
            raise StorageError(f"cannot write the run's record in {self.folder}: {error.strerror}") from error

    def close(self) -> None:
        for files in self._files.values():
            _close(files)

    def drop_old_runs(self, keep: int) -> None:
        """Keep the latest `keep` finished runs of this spider, schema and seeds."""
        if not keep or sum(1 for _ in self.folder.parent.iterdir()) <= keep:
            return
        alike = [run for run in runs.list_runs(self.folder.parent.parent) if run.scope == self.info["scope"]]
        for run in alike[:-keep]:
            if run.finished and run.id != self.id and not any(run.folder.glob(f"{runs.PENDING_PREFIX}*")):
                shutil.rmtree(run.folder, ignore_errors=True)


def _close(files: Iterable[IO[bytes]]) -> None:
    for file in files:
        with suppress(OSError):  # everything was flushed before, and a failure was reported then
            file.close()

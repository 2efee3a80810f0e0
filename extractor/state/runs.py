"""Reading the records that each crawl leaves in STATE_DIR/runs/RUN_ID/. Run ids sort by time."""

from __future__ import annotations

import json
import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import orjson

from extractor.errors import InputError

VERSION = 1

RUNS_FOLDER = "runs"
RUN_FILE = "run.json"
ITEMS_FILE = "items.jsonl"
PAGES_FILE = "pages.jsonl"
SEEDS_FILE = "seeds.jsonl"
REJECTS_FILE = "rejects.jsonl"
EVENTS_FILE = "events.jsonl"
SAMPLES_FILE = "samples.jsonl"
TODO_FILE = "todo.jsonl"
KEYS_FILE = "keys.txt"
PENDING_PREFIX = "pending-"
"""Begins the name of a marker: some database does not have this run yet."""

OWN_META = frozenset(
    {
        "source_url",
        "fetched_at",
        "fetched_by",
        "read_by",
        "seed",
        "run",
        "key",
        "conflicts",
        "fields",
        "unchanged_since",
    }
)
"""The crawl's own keys in an item's `_meta`. Any other is a column of the seed's row."""

Record = dict[str, Any]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    """One crawl. `finished` is None while it runs and after a kill. Its files are streamed, and may be absent."""

    folder: Path
    id: str
    spider: str = ""
    schema: str = ""
    fields: tuple[str, ...] = ()
    seeds_argument: str = ""
    scope: str = ""
    selection: str = ""
    started: datetime | None = None
    finished: datetime | None = None
    finish_reason: str | None = None
    exit_status: int | None = None
    rerun_of: str | None = None
    item_count: int | None = None
    """Of the whole job, where workers share it. Runs of older versions have none."""
    stats: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def load(cls, folder: Path) -> Run:
        """The run recorded in `folder`."""
        info = _read_info(folder / RUN_FILE)
        return cls(
            folder=folder,
            id=str(info.get("id") or folder.name),
            spider=str(info.get("spider") or ""),
            schema=str(info.get("schema") or ""),
            fields=tuple(map(str, info.get("fields") or ())),
            seeds_argument=str(info.get("seeds") or ""),
            scope=str(info.get("scope") or ""),
            selection=str(info.get("selection") or ""),
            started=_moment(info.get("started")),
            finished=_moment(info.get("finished")),
            finish_reason=info.get("finish_reason"),
            exit_status=info.get("exit_status"),
            rerun_of=info.get("rerun_of"),
            item_count=info.get("items"),
            stats=dict(info.get("stats") or {}),
        )

    def items(self) -> Iterator[Record]:
        return self._records(ITEMS_FILE)

    def item_keys(self) -> Iterator[int]:
        """Those of the whole job, where the run left something to do; else those of its own items."""
        if (path := self.folder / KEYS_FILE).exists():
            with path.open("rb") as lines:
                yield from map(int, lines)
        else:
            yield from (int(key, 16) for item in self.items() if (key := (item.get("_meta") or {}).get("key")))

    def pages(self) -> Iterator[Record]:
        return self._records(PAGES_FILE)

    def seeds(self) -> Iterator[Record]:
        """The seeds' verdicts, which are written when the run ends."""
        return self._records(SEEDS_FILE)

    def rejects(self) -> Iterator[Record]:
        return self._records(REJECTS_FILE)

    def events(self) -> Iterator[Record]:
        return self._records(EVENTS_FILE)

    def samples(self) -> Iterator[Record]:
        return self._records(SAMPLES_FILE)

    def previous(self) -> Run | None:
        """The latest earlier run of the same spider, schema and seeds argument that is not a rerun."""
        earlier = _load_all(folder for folder in _folders(self.folder.parent) if folder.name != self.folder.name)
        candidates = (run for run in earlier if run.scope == self.scope and not run.rerun_of)
        return max((run for run in candidates if run._order < self._order), key=lambda run: run._order, default=None)

    @property
    def _order(self) -> tuple[str, float, str]:
        """An id tells the time to the second; within one second, only `started` can."""
        return self.id.partition("-")[0], self.started.timestamp() if self.started else 0.0, self.id

    def _records(self, name: str) -> Iterator[Record]:
        path = self.folder / name
        if path.exists():
            with path.open("rb") as lines:
                yield from read_records(lines, str(path))


def read_records(lines: Iterable[bytes], name: str) -> Iterator[Record]:
    """The objects of a JSON Lines file. A killed run's torn last line is passed over, any other with a warning."""
    damaged = first_damaged = 0
    for number, line in enumerate(lines, 1):
        record = _decode(line)
        if isinstance(record, dict):
            yield record
        elif line.strip() and line.endswith(b"\n"):
            damaged, first_damaged = damaged + 1, first_damaged or number
    if damaged:
        logger.warning("Left out %d damaged line(s) of %s; the first is line %d", damaged, name, first_damaged)


def list_runs(state_dir: str | Path) -> list[Run]:
    """Every run that can be read, oldest first."""
    return sorted(_load_all(_folders(_runs_folder(state_dir))), key=lambda run: run._order)


def find_run(state_dir: str | Path, name: str = "last") -> Run:
    """The run that `name` means: "last", "previous" (the one to compare the last with), an id, its start, a folder."""
    root = _runs_folder(state_dir)
    if name in ("last", "previous"):
        last = _last(root)
        run = last if name == "last" else last.previous()
        if run is None:
            raise InputError(f"no run before {last.id} has the same spider, schema and seeds: name the runs by id")
        return run
    folders = _folders(root)
    matches = [folder for folder in folders if folder.name == name]
    if not matches and is_run_folder(Path(name)):
        return Run.load(Path(name).resolve())
    matches = matches or [folder for folder in folders if name and folder.name.startswith(name)]
    if len(matches) == 1:
        return Run.load(matches[0])
    latest = ", ".join(folder.name for folder in (matches or folders)[-3:])
    if matches:
        raise InputError(f"{len(matches)} runs begin with {name!r}; the latest are {latest}")
    raise InputError(f"there is no run {name!r} in {root}" + (f"; the latest are {latest}" if latest else ""))


def is_run_folder(path: Path) -> bool:
    try:
        return (path / RUN_FILE).is_file()
    except OSError:  # too long for a file name, or not ours to look into
        return False


def _runs_folder(state_dir: str | Path) -> Path:
    return Path(state_dir).expanduser().absolute() / RUNS_FOLDER


def _folders(root: Path) -> list[Path]:
    return sorted(path.parent for path in root.glob(f"*/{RUN_FILE}"))


def _last(root: Path) -> Run:
    """An unreadable last run is an error: the one before it must not pass for last night's."""
    folders = _folders(root)
    if not folders:
        raise InputError(f"there is no run in {root}: crawl first, or set EXTRACTOR_STATE_DIR")
    second = folders[-1].name.partition("-")[0]
    return max((Run.load(folder) for folder in folders if folder.name.startswith(second)), key=lambda run: run._order)


def _load_all(folders: Iterable[Path]) -> Iterator[Run]:
    for folder in folders:
        try:
            yield Run.load(folder)
        except InputError as error:
            logger.warning("Passing over a run: %s", error)


def _read_info(path: Path) -> Record:
    try:
        info = _decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if not isinstance(info, dict) or not isinstance(info.get("version"), int):
        raise InputError(f"{path} is damaged, or is not a run record")
    if info["version"] > VERSION:
        raise InputError(f"{path} has version {info['version']}, and this extractor reads up to {VERSION}: upgrade it")
    return info


def _decode(data: bytes) -> Any:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        try:  # orjson refuses a byte order mark, NaN and half a surrogate pair
            value = json.loads(data, parse_constant=lambda _: None)
            return orjson.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
        except (ValueError, RecursionError):
            return None


def _moment(text: Any) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
    except (TypeError, ValueError):
        return None
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)

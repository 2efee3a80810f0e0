"""`extract()`, and the stream of items that it gives."""

from __future__ import annotations

import asyncio
import os
import pickle
import time
from collections.abc import AsyncIterator, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, Generic, TypeVar, overload

import orjson
from pydantic import BaseModel

from extractor.arguments import NAMES, read_arguments
from extractor.errors import ExtractorError, InputError
from extractor.python_api.items import restore
from extractor.python_api.process import ITEMS_ENDING, POLL_SECONDS, STARTED_FILE, Child
from extractor.schemas import load_schema
from extractor.state.runs import RUNS_FOLDER, Record, Run, is_run_folder

Item = TypeVar("Item", bound=BaseModel)
Seeds = str | os.PathLike[str] | Mapping[str, Any] | Iterable[str | Mapping[str, Any]]
Schema = str | os.PathLike[str] | Mapping[str, Any]


@overload
def extract(
    seeds: Seeds, schema: type[Item], settings: Mapping[str, Any] | None = None, **arguments: Any
) -> ItemStream[Item]: ...
@overload
def extract(
    seeds: Seeds, schema: Schema = "product", settings: Mapping[str, Any] | None = None, **arguments: Any
) -> ItemStream[Any]: ...
def extract(
    seeds: Seeds,
    schema: Schema | type[BaseModel] = "product",
    settings: Mapping[str, Any] | None = None,
    **arguments: Any,
) -> ItemStream[Any]:
    """Crawl `seeds`, and give the items as they come. The crawl starts when the result is iterated.

    `seeds` is a URL, a list of URLs or of dicts with a "url", or a file of seeds. `schema` is "product", "article",
    "job", a pydantic class or a JSON Schema. `settings` and `arguments` are those of `scrapy crawl`'s -s and -a.
    """
    if not isinstance(settings, Mapping | None):
        raise InputError(f"settings is a dict of names and values, not {type(settings).__name__}")
    given = {name: value for name, value in {"seeds": seeds, **arguments}.items() if value is not None}
    is_drafted = schema == "product" and bool({"fields", "prompt"} & given.keys())
    item_class = None if is_drafted else load_schema(_path_as_text(schema), settings)
    texts = {name: _argument(name, value) for name, value in given.items()}
    read_arguments(texts)
    if unknown := texts.keys() - {*NAMES}:
        raise InputError(f"there is no argument {min(unknown)!r}; there are {', '.join(NAMES)}")
    return ItemStream(texts, settings or {}, item_class)


def _path_as_text(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _argument(name: str, value: Any) -> str:
    if isinstance(value, str | os.PathLike) or (name != "seeds" and isinstance(value, int | float)):
        return str(_path_as_text(value))
    if isinstance(value, bytes) or not isinstance(value, Iterable):
        wanted = "a URL, a list of URLs or a file" if name == "seeds" else "text or a number"
        raise InputError(f"{name} takes {wanted}, not {type(value).__name__}")
    plain = dict(value) if isinstance(value, Mapping) else list(value)
    return orjson.dumps(plain, default=str, option=orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY).decode()


class ItemStream(Generic[Item]):
    """One crawl's items, for one `for` or `async for`. Leaving the loop stops the crawl.

    A seed that is not complete raises nothing: look at `complete` and `seeds` afterwards.
    """

    def __init__(self, arguments: Mapping[str, str], settings: Mapping[str, Any], schema: type[Item] | None) -> None:
        self.complete = False
        """Every seed is complete, and every item has been given."""
        self.seeds: list[Record] = []
        """Each seed's line of the run's record: `url`, `verdict`, `reason`, `evidence`, `pages` and `items`."""
        self.meta: Record = {}
        """The `_meta` of the item that was given last: its page, its seed and that seed's columns."""
        self.run: Run | None = None
        """The run's record, with its `id`, `stats`, `pages()` and `rejects()`."""
        self.log = ""
        """The end of the crawl's log."""
        self._command = ["crawl", *(word for pair in arguments.items() for word in ("-a", "=".join(pair)))]
        self._settings, self._schema = dict(settings), schema
        self._child: Child | None = None
        self._stopped = False

    def __iter__(self) -> Iterator[Item]:
        child = self._start()
        try:
            with closing(self._follow(child)) as items:
                for item in items:
                    if item is None:
                        time.sleep(POLL_SECONDS)
                    else:
                        yield item
        finally:
            self._finish(child)

    async def __aiter__(self) -> AsyncIterator[Item]:
        child = self._start()
        try:
            with closing(self._follow(child)) as items:
                for item in items:
                    await asyncio.sleep(POLL_SECONDS if item is None else 0)
                    if item is not None:
                        yield item
        finally:
            child.stop()
            await asyncio.to_thread(self._finish, child)

    def stop(self) -> None:
        """Ask the crawl to end, from any thread. The loop still gets the items found so far."""
        self._stopped = True
        if self._child:
            self._child.stop()

    def _start(self) -> Child:
        if self._child:
            raise ExtractorError("these items have been read: keep them in a list, or call extract() again")
        self._child = Child(self._command, self._settings, self._schema)
        if self._stopped:
            self._child.stop()
        return self._child

    def _follow(self, child: Child) -> Generator[Item | None]:
        """Each item, and None whenever the next is not there yet. The crawl never waits for the caller."""
        while not (feed := _feed_of(child)) and child.status is None:
            yield None
        if feed := feed or _feed_of(child):
            schema = self._schema or pickle.loads((child.folder / STARTED_FILE).read_bytes())[1]
            for line in _lines(feed, child):
                if line is None:
                    yield None
                else:
                    values = orjson.loads(line)
                    self.meta = values.get("_meta") or {}
                    yield restore(schema, values)
        if not self._stopped:
            child.check()
        self.complete = child.status == 0

    def _finish(self, child: Child) -> None:
        try:
            child.wait()
            self.log = child.log()
            if feed := _feed_of(child):
                folder = pickle.loads((child.folder / STARTED_FILE).read_bytes())[0] / RUNS_FOLDER / feed.stem
                self.run = Run.load(folder) if is_run_folder(folder) else None
                self.seeds = list(self.run.seeds()) if self.run else []
        finally:
            child.remove()


def _feed_of(child: Child) -> Path | None:
    """It is named after the run."""
    return next(child.folder.glob(f"*{ITEMS_ENDING}"), None) if (child.folder / STARTED_FILE).exists() else None


def _lines(feed: Path, child: Child) -> Iterator[bytes | None]:
    with feed.open("rb") as file:
        line = b""
        while True:
            has_ended = child.status is not None  # asked before reading, so that no last line is missed
            while (line := line + file.readline()).endswith(b"\n"):
                yield line
                line = b""
            if has_ended:
                return
            yield None

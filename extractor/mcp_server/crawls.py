"""The tools that crawl. All that a client sends is untrusted: it names no file, no code and no private address."""

import asyncio
import secrets
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import orjson
from pydantic import Field
from scrapy.settings import SETTINGS_PRIORITIES, Settings

from extractor.errors import ExtractorError, InputError
from extractor.mcp_server.pages import MAX_PAGE_BYTES, offset_of, take_page
from extractor.net.addresses import Addresses
from extractor.pipelines.validate import json_values
from extractor.python_api.process import POLL_SECONDS, Child
from extractor.python_api.stream import extract
from extractor.schemas import load_schema
from extractor.seeds.entries import NotAUrl, clean_url, shown
from extractor.state.runs import Record

_CRAWLS_AT_ONCE = 2
_RESULTS_KEPT = 20
_META = ("source_url", "seed", "fetched_at", "conflicts")
_STOPPED = {"verdict": "partial", "reason": "the crawl was stopped at max_seconds"}

Url = Annotated[str, Field(max_length=2000, description="An http or https URL")]
Schema = Annotated[
    Literal["product", "article", "job"] | dict[str, Any],
    Field(description="A built-in type of item, or a JSON Schema of one item"),
]
Seconds = Annotated[int, Field(ge=1, le=600, description="The crawl is stopped after this long")]
Limit = Annotated[int, Field(ge=1, le=200, description="The most to return at once")]


@dataclass(frozen=True, slots=True)
class _Result:
    items: Path
    count: int
    complete: bool
    seeds: list[Record]


class CrawlTools:
    """`settings` name a state folder that is the server's own."""

    def __init__(self, settings: Settings) -> None:
        self._folder = Path(settings["EXTRACTOR_STATE_DIR"])
        self._addresses = Addresses.from_settings(settings)
        # A child finds the project's settings and the environment for itself.
        chosen = (name for name in settings if settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"])
        self._settings: Mapping[str, Any] = {str(name): settings[name] for name in chosen}
        self._slots = asyncio.Semaphore(_CRAWLS_AT_ONCE)
        self._results: dict[str, _Result] = {}

    async def extract(
        self,
        urls: Annotated[list[Url], Field(min_length=1, max_length=20, description="Lists, item pages or sitemaps")],
        schema: Schema = "product",
        details: Annotated[bool, Field(description="Also read each item's own page: more fields, slower")] = False,
        max_pages: Annotated[int, Field(ge=1, le=1000, description="Pages to fetch in all")] = 50,
        max_seconds: Seconds = 50,
        limit: Limit = 25,
    ) -> dict[str, Any]:
        """Crawl URLs and return typed items. Lists are followed through their pages, and scripts are run if needed.

        Only a URL whose verdict in `seeds` is "complete" has given all its items. Pass `next_cursor` to `more_items`.
        """
        seeds = [await self._checked(url) for url in urls]
        stream = extract(seeds, schema, self._settings, details=details, max_pages=max_pages)
        name, count = secrets.token_hex(4), 0
        path = self._folder / f"result-{name}.jsonl"
        async with self._slots:
            timer = asyncio.get_running_loop().call_later(max_seconds, stream.stop)
            try:
                with path.open("wb") as file:
                    async for item in stream:
                        meta = {key: stream.meta[key] for key in _META if key in stream.meta}
                        file.write(orjson.dumps(json_values(item) | {"_meta": meta}) + b"\n")
                        count += 1
            finally:
                timer.cancel()
        if stream.run:
            shutil.rmtree(stream.run.folder, ignore_errors=True)
        verdicts = stream.seeds or [{"url": url, **_STOPPED} for url in seeds]
        self._results[name] = _Result(path, count, stream.complete, verdicts)
        if len(self._results) > _RESULTS_KEPT:
            self._results.pop(next(iter(self._results))).items.unlink()
        return self.more_items(f"{name}:0", limit)

    def more_items(
        self, cursor: Annotated[str, Field(description="The last result's next_cursor")], limit: Limit = 25
    ) -> dict[str, Any]:
        """Return the next items of an earlier `extract`. Nothing is fetched again."""
        name, _, place = cursor.partition(":")
        if not (result := self._results.get(name)):
            raise InputError(f"cursor is unknown, or older than the last {_RESULTS_KEPT} crawls: call extract again")
        offset = offset_of(place)
        with result.items.open("rb") as lines:
            items, has_more = take_page(map(orjson.loads, islice(lines, offset, None)), limit)
        return {
            "complete": result.complete,
            "seeds": result.seeds,
            "total_items": result.count,
            "items": items,
            "next_cursor": f"{name}:{offset + len(items)}" if has_more else None,
        }

    async def inspect(self, url: Url, schema: Schema = "product", max_seconds: Seconds = 50) -> dict[str, Any]:
        """Try a URL's first pages: sample items, where each field came from, how it pages, and what a crawl takes."""
        command = ["inspect", await self._checked(url)]
        async with self._slots:
            child = Child(command, self._settings, load_schema(schema))
            try:
                async with asyncio.timeout(max_seconds):
                    while child.status is None:  # noqa: ASYNC110 (a process sets no event)
                        await asyncio.sleep(POLL_SECONDS)
                child.check()
                return {"has_items": child.status == 0, "report": child.output()[:MAX_PAGE_BYTES]}
            except TimeoutError:
                raise ExtractorError(f"the site's first pages took more than {max_seconds} s (max_seconds)") from None
            finally:
                child.stop()
                await asyncio.to_thread(child.remove)

    async def _checked(self, url: str) -> str:
        """For a plain answer at once. The crawl checks each connection for itself."""
        try:
            if not url.strip().lower().startswith(("http://", "https://")):
                raise NotAUrl("is not an http or https URL")
            url = clean_url(url)
        except NotAUrl as error:
            raise InputError(f"{shown(url)} {error}") from None
        if refusal := await self._addresses.refusal(url, url):
            raise InputError(f"{urlsplit(url).hostname} is refused: {refusal}; see `scrapy mcp --allow-private`")
        return url

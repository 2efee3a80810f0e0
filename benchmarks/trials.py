"""One thing to measure. A run counts only if its items are all there and all right."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.crawlers import FEED, SEEDS, STATE, Peer, Project
from benchmarks.measuring import BenchmarkError, Measure, measure
from benchmarks.server import requests_to, serving
from benchmarks.sites import Site
from benchmarks.tours import Tours
from benchmarks.whole_shop import WholeShop
from tests.llm.scripted import ScriptedModel
from tests.llm.tours import read_tour


def check_items(items: Iterable[dict[str, Any]], site: Site, origin: str) -> None:
    seen = bytearray(site.items)
    for item in items:
        try:
            number, true = site.expected(item, origin)
        except ValueError:
            number = -1
        if not 0 <= number < site.items or seen[number]:
            raise BenchmarkError(f"an item is repeated, or is not the site's: {item}")
        seen[number] = 1
        for name, value in true.items():
            if item.get(name) != value:
                raise BenchmarkError(f"item {number} has {name}={item.get(name)!r}, not {value!r}")
    if missing := seen.count(0):
        raise BenchmarkError(f"{missing:,} of {site.items:,} items are missing")


@dataclass(frozen=True)
class Crawl:
    crawler: Project | Peer
    site: Site
    is_second_night: bool = False
    """It is measured after a first crawl with the same state folder."""

    @property
    def name(self) -> str:
        return self.crawler.name + ", second night" * self.is_second_night

    @property
    def pages(self) -> int:
        return self.site.pages

    def run(self, folder: Path) -> Measure:
        command, environment = self.crawler.command(), self.crawler.environment(folder)
        with ExitStack() as stack:
            origin = stack.enter_context(serving(self.site))
            (folder / SEEDS).write_text(json.dumps([origin + path for path in self.site.seeds()]))
            model = stack.enter_context(ScriptedModel(read_tour)) if isinstance(self.site, Tours) else None
            environment |= model.settings | {"EXTRACTOR_SLOTS": "false"} if model else {}
            if self.is_second_night:
                measure(command, folder, environment, step=0.4)
            result = measure(command, folder, environment, step=0.05 if self.pages == 1 else 0.4)
            if isinstance(self.site, WholeShop):
                result.figures["requests"] = requests_to(origin)
        (folder / FEED).touch()
        with (folder / FEED).open("rb") as feed:
            check_items(map(json.loads, feed), self.site, origin)
        if model:
            result.figures["model calls"] = len(model.calls)
        for record in sorted(folder.glob(f"{STATE}/runs/*/run.json"), key=lambda path: path.stat().st_mtime_ns)[-1:]:
            stats = json.loads(record.read_text())["stats"]
            result.figures["renders"] = stats.get("extractor/fetched/browser", 0)
            result.figures["browser launches"] = stats.get("extractor/browser/launches", 0)
        return result


@dataclass(frozen=True)
class Read:
    """`read_page` on a page with `times` the products and the weight of a usual one."""

    times: int
    pages: int = 1

    @property
    def name(self) -> str:
        return f"read_page, {self.times} × a usual page"

    def run(self, folder: Path) -> Measure:
        command = [sys.executable, "-m", "benchmarks.one_read", str(self.times)]
        result = measure(command, folder, Project().environment(folder), step=0.05)
        result.figures = json.loads((folder / "log.txt").read_text())
        return result


Trial = Crawl | Read

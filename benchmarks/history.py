"""`python -m benchmarks.history [ITEMS]`: writing a second night of a million items to SQLite.

Each night is written by `scrapy history --import`, in a process of its own, which is the code that ends a crawl with
`-o prices.db`. A tenth of the items is written too, to show whether memory grows with their number.
"""

from __future__ import annotations

import json
import os
import random
import sqlite3
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import orjson

from benchmarks.measuring import BenchmarkError, Measure, measure
from extractor import Product
from extractor.state import runs

TARGET_ITEMS_A_SECOND = 10_000
TARGET_MEMORY_RATIO = 1.5
_SHOPS, _PAGE = 20, 24
# Of a hundred items on the second night.
_FATES = ["price_down"] * 3 + ["price_up"] * 2 + ["sold_out", "renamed", "removed", "new"] + ["unchanged"] * 91


def record_night(state: Path, night: int, count: int) -> Counter[str]:
    """A run's record, and the rows that it should add to `changes` after the night before."""
    run = f"2026030{night}T020000Z-000000"
    (folder := state / runs.RUNS_FOLDER / run).mkdir(parents=True)
    expected: Counter[str] = Counter()
    seeds: Counter[str] = Counter()
    pages = list(range(0, count, _PAGE))
    random.Random(night).shuffle(pages)
    with (folder / runs.ITEMS_FILE).open("wb") as file:
        for place, first in enumerate(pages):
            shop = f"https://shop{first // _PAGE % _SHOPS}.example"
            meta = {"source_url": f"{shop}/all?page={first // _PAGE}", "seed": f"{shop}/all", "run": run}
            meta |= {"fetched_by": "http", "read_by": "rules"}
            meta["fetched_at"] = f"2026-03-0{night}T02:{place * 60 // len(pages):02}:{place % 60:02}.000Z"
            for number in range(first, min(first + _PAGE, count)):
                fate = _FATES[number % 100]
                expected.update(["changed"] * 2 if fate == "renamed" else [fate])
                if fate != ("new" if night == 1 else "removed"):
                    file.write(
                        orjson.dumps(
                            _product(shop, number, fate if night == 2 else "")
                            | {"_meta": meta | {"key": f"{number:016x}"}}
                        )
                        + b"\n"
                    )
                    seeds[meta["seed"]] += 1
    lines = (json.dumps({"url": url, "verdict": "complete", "items": items}) + "\n" for url, items in seeds.items())
    (folder / runs.SEEDS_FILE).write_text("".join(lines))
    times = {"started": f"2026-03-0{night}T02:00:00Z", "finished": f"2026-03-0{night}T03:00:00Z"}
    (folder / runs.RUN_FILE).write_text(json.dumps({"version": runs.VERSION, "id": run, "schema": "Product"} | times))
    del expected["unchanged"]
    return expected


def _product(shop: str, number: int, fate: str) -> dict[str, object]:
    """It has no SKU, so a renamed one is known only by the number in its URL."""
    name = f"{'Organic' if fate == 'renamed' else 'Loose'} Green Tea {number * 7 % 9973} Tin"
    cents = 450 + number * 137 % 9000 + {"price_down": -50, "price_up": 50}.get(fate, 0)
    return dict.fromkeys(Product.model_fields) | {
        "name": name,
        "price": cents / 100,
        "currency": "EUR",
        "availability": "OutOfStock" if fate == "sold_out" else "InStock",
        "rating": number % 50 / 10,
        "review_count": number % 900,
        "url": f"{shop}/p/{name.lower().replace(' ', '-')}-{100_000 + number}",
        "brand": f"Brand {number % 300}",
        "image": f"{shop}/images/{number}.jpg",
    }


def second_night(count: int) -> Measure:
    with tempfile.TemporaryDirectory(prefix="extractor-") as name:
        folder = Path(name)
        command = [sys.executable, "-m", "scrapy.cmdline", "history", "prices.db", "--import", "last"]
        environment = os.environ | {"SCRAPY_SETTINGS_MODULE": "extractor.settings", "EXTRACTOR_STATE_DIR": name}
        for night in (1, 2):
            expected = record_night(folder, night, count)
            result = measure(command, folder, environment, 0.2)
        with closing(sqlite3.connect(folder / "prices.db")) as database:
            found = dict(
                database.execute("SELECT kind, count(*) FROM changes WHERE run LIKE '20260302%' GROUP BY kind")
            )
        if found != expected:
            raise BenchmarkError(f"the changes are {found}, and should be {dict(expected)}")
        result.figures["MB on disk"] = (folder / "prices.db").stat().st_size / 1e6
        return result


def main(count: int) -> int:
    """The exit status is 3 if a target is missed."""
    results = {items: second_night(items) for items in (count // 10, count)}
    print("| Items | CPU seconds | Items a CPU second | Seconds | Peak MB | MB on disk |\n|---|---|---|---|---|---|")
    for items, one in results.items():
        figures = (items, one.cpu, items / one.cpu, one.seconds, one.peak / 1e6, one.figures["MB on disk"])
        print("|", " | ".join(f"{figure:,.0f}" for figure in figures), "|")
    is_flat = results[count].peak <= TARGET_MEMORY_RATIO * results[count // 10].peak
    return 0 if is_flat and count / results[count].cpu >= TARGET_ITEMS_A_SECOND else 3


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000))

"""Run records written by hand, as a crawl would leave them."""

import json
from collections import Counter

from extractor.schemas import Product
from extractor.state import runs

SEED = "https://shop.example/tea"


def product(number, seed=SEED, **values):
    site = seed.rsplit("/", 1)[0]
    known = {"name": f"Tea {number}", "price": 10 + number, "currency": "EUR", "availability": "InStock"}
    meta = {"source_url": seed, "seed": seed, "fetched_by": "http", "read_by": "rules"}
    return dict.fromkeys(Product.model_fields) | known | {"url": f"{site}/p/{number}"} | values | {"_meta": meta}


def write_lines(path, records, mode="w"):
    with path.open(mode, encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def write_run(state, day, items=(), verdicts=None, logs=None, **info):
    """The run of that day in March. Every seed that has an item is complete, unless `verdicts` says otherwise."""
    run_id = info.pop("id", f"202603{day:02}T020000Z-abc{day:03}")
    folder = state / runs.RUNS_FOLDER / run_id
    folder.mkdir(parents=True)
    own = {"run": run_id, "fetched_at": f"2026-03-{day:02}T02:01:00.000Z"}
    items = [item | {"_meta": item["_meta"] | own} for item in items]
    verdicts = {item["_meta"]["seed"]: "complete" for item in items} | (verdicts or {})
    record = {
        "version": runs.VERSION,
        "id": run_id,
        "spider": "products",
        "schema": "Product",
        "fields": [name for name in (items[0] if items else Product.model_fields) if name != "_meta"],
        "seeds": "urls.json",
        "scope": "shops",
        "started": f"2026-03-{day:02}T02:00:00Z",
        "finished": f"2026-03-{day:02}T02:07:30Z",
        "finish_reason": "finished",
        "exit_status": 0,
        "rerun_of": None,
        "items": info.pop("item_count", None),
        "stats": {},
    }
    (folder / runs.RUN_FILE).write_text(json.dumps(record | info))
    write_lines(folder / runs.ITEMS_FILE, items)
    counts = Counter(item["_meta"]["seed"] for item in items)
    seeds = [{"url": url, "verdict": verdict, "items": counts[url]} for url, verdict in verdicts.items()]
    write_lines(folder / runs.SEEDS_FILE, seeds)
    for name, records in (logs or {}).items():
        write_lines(folder / name, records)
    return runs.Run.load(folder)

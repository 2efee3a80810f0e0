"""What the `demo` command does with the shop, and says about it."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress

from scrapy.settings import Settings

from extractor.demo.catalogue import part_of
from extractor.demo.server import Shop
from extractor.reports.display import counted, duration
from extractor.reports.samples.sample import Sample, scratch, take_sample
from extractor.reports.terminal import item_table, screen_width, show, table

_ROWS_A_PART = 4
_COLUMNS = ("name", "price", "regular_price", "currency", "availability", "rating", "review_count", "url")
_WAYS = {"http": "plain HTTP", "browser": "the browser", "api": "the page's own API"}
# The shop is ours and on this machine, whatever the user has set up for other sites.
_ON_ITS_OWN = {
    "EXTRACTOR_RATE": 0,
    "AUTOTHROTTLE_ENABLED": False,
    "EXTRACTOR_LLM_MODEL": "",
    "EXTRACTOR_STRATEGY": "auto",
    "EXTRACTOR_OVERRIDES": "",
    "EXTRACTOR_COOKIES": "",
    "EXTRACTOR_PROXIES": [],
    "HTTPPROXY_ENABLED": False,
}


def crawl_and_show(shop: Shop, settings: Settings) -> int:
    """Gives the exit status."""
    show([f"Crawling a bundled shop from its home page, {shop.home}, with no selectors and no model…", ""])
    with scratch(settings, learned=False) as own:
        own.setdict(_ON_ITS_OWN, "cmdline")
        sample = take_sample(own, {"schema": "product", "seeds": shop.home})
    show(_result(shop, sample, screen_width()))
    return 0 if sample.is_complete else 3


def _result(shop: Shop, sample: Sample, width: int) -> Iterator[str]:
    (seed,) = sample.seeds
    categories = {one["url"]: one for one in seed.get("discovery", {}).get("categories", ())}
    by_url = {url: [item for item in sample.items if url.endswith(part_of(item["url"]))] for url in categories}
    shown = [{name: item[name] for name in _COLUMNS} for items in by_url.values() for item in items[:_ROWS_A_PART]]
    yield from item_table(shown, width)
    yield from (f"… {counted(len(sample.items), 'item')} in all, in {duration(sample.seconds)}.", "")
    rows = []
    for url, items in by_url.items():
        ways = dict.fromkeys(_WAYS[item["_meta"]["fetched_by"]] for item in items)
        rows.append((url, categories[url]["verdict"], len(items), ", then ".join(ways)))
    yield from table(("category", "verdict", "items", "fetched by"), rows, width)
    yield from ("", f"The shop is {seed['verdict']}: {seed.get('evidence') or seed['reason']}.")
    yield from (
        "",
        "Next: `scrapy inspect URL` on a site of your own, or `scrapy demo --serve` to try two nights' runs.",
    )


def serve_and_wait(shop: Shop) -> None:
    show(
        [
            f"The shop is at {shop.origin} (night {shop.night}) until Ctrl-C. In another terminal, try:",
            f"  scrapy inspect {shop.home}",
            f"  scrapy crawl products -a seeds={shop.home} -O items.jsonl",
            f"Then start it again with --night {shop.night + 1}, repeat the crawl, and try:",
            "  scrapy diff",
            "  scrapy report",
        ]
    )
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(3600)

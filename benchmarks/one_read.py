"""`python -m benchmarks.one_read TIMES`: the CPU time and memory of reading one page, without start-up."""

from __future__ import annotations

import json
import statistics
import sys
import time

import psutil

from benchmarks import catalogue
from benchmarks.sites import Shop
from benchmarks.trials import check_items
from extractor import read_page
from extractor.dom.document import Document
from extractor.extractors.page import read
from extractor.schemas import Product

ORIGIN = "https://shop.example"
PAGES = 6


def main(times: int) -> None:
    """Each page has other products, since a page that is read again finds its texts in the readers' caches."""
    shop = Shop(served=PAGES, per_page=24 * times)
    html, *others = (catalogue.frame(shop.listing(n + 1), **catalogue.ballast(times)) for n in range(PAGES))
    read_page(catalogue.frame(Shop(served=1).listing(1)), url=ORIGIN)

    # Memory is what the process holds while the tree and all that was worked out about it are alive.
    before = psutil.Process().memory_info().rss
    document = Document(html, ORIGIN)
    read(document, Product)
    held = psutil.Process().memory_info().rss - before

    spent, items = [], read_page(html, url=ORIGIN).items
    for other in others:
        began = time.process_time()
        items += read_page(other, url=ORIGIN).items
        spent.append(time.process_time() - began)
    check_items((item.model_dump(mode="json") for item in items), shop, ORIGIN)
    print(json.dumps({"KB": len(html) / 1000, "ms": statistics.median(spent) * 1000, "MB held": held / 1e6}))


if __name__ == "__main__":
    main(int(sys.argv[1]))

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


def main(times: int) -> None:
    shop = Shop(served=1, per_page=24 * times)
    html = catalogue.frame(shop.listing(1), **catalogue.ballast(times))
    read_page(catalogue.frame(Shop(served=1).listing(1)), url=ORIGIN)

    # Memory is what the process holds while the tree and all that was worked out about it are alive.
    before = psutil.Process().memory_info().rss
    document = Document(html, ORIGIN)
    read(document, Product)
    held = psutil.Process().memory_info().rss - before

    spent = []
    for _ in range(5):
        began = time.process_time()
        page = read_page(html, url=ORIGIN)
        spent.append(time.process_time() - began)
    check_items((item.model_dump(mode="json") for item in page.items), shop, ORIGIN)
    print(json.dumps({"KB": len(html) / 1000, "ms": statistics.median(spent) * 1000, "MB held": held / 1e6}))


if __name__ == "__main__":
    main(int(sys.argv[1]))

"""A process that reads product pages by their rules for a crawl. It ends when its input does."""

from __future__ import annotations

import gc
import pickle
import sys
from typing import BinaryIO

from extractor.dom.document import Document
from extractor.rules.drift import Drift
from extractor.rules.product.applying import RuledPage, read_product
from extractor.rules.product.format import ProductRules
from extractor.schemas import Product


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    """A request has rules only where they differ from the last. A reply is a reading, or why there is none."""
    rules = ProductRules()
    while True:
        try:
            changed, html, url, currency, encoding = pickle.load(requests)
        except (EOFError, pickle.UnpicklingError):  # the crawl has ended, perhaps in the middle of a page
            return
        rules = changed or rules
        document = Document(html, url, currency=currency)
        document.encoding = encoding
        reply: RuledPage | str
        try:
            reply = read_product(rules, document, Product)
        except Drift as drift:
            reply = drift.reason
        data = pickle.dumps(reply)
        replies.write(len(data).to_bytes(4) + data)
        replies.flush()


if __name__ == "__main__":
    gc.freeze()
    gc.set_threshold(8_000, 3, 3)
    serve(sys.stdin.buffer, sys.stdout.buffer)

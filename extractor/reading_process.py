"""A process that reads pages by known rules for a crawl. It ends when its input does."""

from __future__ import annotations

import gc
import pickle
import sys
from typing import Any, BinaryIO

from extractor.dom.document import Document
from extractor.rules.drift import Drift


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    """A request names a function, a place for its rules, any new rules for that place, and a page."""
    known: dict[int, Any] = {}
    while True:
        try:
            read, place, rules, (html, url, currency, encoding) = pickle.load(requests)
        except (EOFError, pickle.UnpicklingError):  # the crawl has ended, perhaps in the middle of a page
            return
        document = Document(html, url, currency=currency)
        document.encoding = encoding
        if rules is not None:
            known[place] = rules
        try:
            reply = read(known[place], document)
        except Drift as drift:
            reply = Drift(drift.reason)
        document.forget()
        data = pickle.dumps(reply)
        replies.write(len(data).to_bytes(4) + data)
        replies.flush()


if __name__ == "__main__":
    gc.set_threshold(8_000, 3, 3)
    serve(sys.stdin.buffer, sys.stdout.buffer)

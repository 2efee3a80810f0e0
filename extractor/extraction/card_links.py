"""The URLs of cards that have a click handler and no link."""

from __future__ import annotations

from collections import Counter

from extractor.dom.document import Document, Node
from extractor.dom.text import HEADING_TAGS
from extractor.dom.urls import same_site, without_tracking
from extractor.extraction.hints import lacks_links
from extractor.extractors.result import Evidence, Reading, Record
from extractor.records.links import is_product_link

_AT_ONCE = 50
_TRIES = 2
_MAX_MISSES = 4


class CardLinks:
    """It knows a card by its values, since a click may make the page draw all of them anew."""

    def __init__(self) -> None:
        self._known: dict[str, str | None] = {}
        self._missed: Counter[str] = Counter()
        self.found = 0

    @property
    def lead_nowhere(self) -> bool:
        """Some take clicks, but as for a dialog."""
        return any(not self._known.get(key) for key in self._missed)

    def add_to(self, reading: Reading) -> list[Record]:
        """Give the records the URLs that are known. Returns the next ones to click."""
        if not (self.found or lacks_links(reading)):
            return []
        waiting = []
        for record in reading.records:
            if record.values.get("url") or not record.nodes:
                continue
            if url := self._known.get(key := _key(record)):
                record.values["url"], record.evidence["url"] = url, Evidence("page", url)
            elif key not in self._known:
                waiting.append(record)
        return waiting[:_AT_ONCE] if self.found or self._missed.total() < _MAX_MISSES else []

    def learn(self, document: Document, records: list[Record], links: list[str | None]) -> None:
        for record, link in zip(records, links or [""], strict=False):
            key = _key(record)
            if link and same_site(link, document.url) and is_product_link(link):
                self._known[key], self.found = without_tracking(link), self.found + 1
                continue
            if link is not None:
                self._missed[key] += 1
            if link is None or self._missed[key] >= _TRIES:
                self._known[key] = None


def name_node(record: Record) -> Node:
    """A click there opens the card. Elsewhere in it, one may buy the item."""
    named = (record.evidence[name].node for name in ("name", "title", "headline") if name in record.evidence)
    card = record.nodes[0]
    return next((node for node in (*named, *card.iter(*HEADING_TAGS, "img")) if node is not None), card)


def _key(record: Record) -> str:
    return repr([pair for pair in record.values.items() if pair[0] not in ("url", "image", "images")])

"""Telling a failed request for more of a list from the other requests that fail on any page."""

from __future__ import annotations

import re

from extractor.api.calls import Exchange
from extractor.browser.views import View
from extractor.dom.document import Document
from extractor.dom.urls import same_site
from extractor.extractors.blocks import block_reason

_PAGED = re.compile(r"page|offset|cursor|after|start|skip|from|\b[pn]=", re.IGNORECASE)
_PAGE = re.compile(r"<(?:!doctype|html|title)", re.IGNORECASE)
_DATA_SIZE = 200


class Refusals:
    """In doubt a failure counts: a list that is wrongly called partial does less harm than one called complete."""

    def __init__(self, first: View) -> None:
        self._gave_data: set[str] = set()
        self._broken_anyway = {
            exchange.endpoint
            for exchange in first.exchanges
            if exchange.failed and exchange.status != 429 and not _PAGED.search(f"{exchange.url} {exchange.body}")
        }

    def find(self, view: View, *, clicked: bool) -> Exchange | None:
        """Call it with every view."""
        self._gave_data.update(exchange.endpoint for exchange in view.exchanges if _has_data(exchange))
        for exchange in view.exchanges:
            if not exchange.failed:
                continue
            is_passing = exchange.status == 429 or exchange.status >= 500 or not exchange.status
            is_own = same_site(exchange.url, view.document.url) and exchange.endpoint not in self._broken_anyway
            if exchange.endpoint in self._gave_data or (is_own and (is_passing or clicked)):
                return exchange
        return None

    def find_block(self, view: View) -> str | None:
        """Why an answer that should have been a batch is a challenge. Call it before `find`, if nothing new came."""
        answers = (one for one in view.exchanges if one.endpoint in self._gave_data and not one.failed)
        pages = (Document(one.text, one.url) for one in answers if _PAGE.search(one.text, 0, 1000))
        return next(filter(None, map(block_reason, pages)), None)


def _has_data(exchange: Exchange) -> bool:
    return not exchange.failed and len(exchange.text) > _DATA_SIZE

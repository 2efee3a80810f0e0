"""Plain HTTP with a bound on idle connections. Scrapy keeps some for every site, and each is an open file."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from twisted.web.client import HTTPConnectionPool

MAX_IDLE = 512


class PlainHandler(HTTP11DownloadHandler):
    """Neither Scrapy nor Twisted has a public way to do this, so their private names are kept to this file."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._pool = _BoundedPool(self._pool, _idle_limit())
        # Scrapy would advise DOWNLOAD_FAIL_ON_DATALOSS=False, which does not apply to pages.
        self._fail_on_dataloss_warned = True


class _BoundedPool(HTTPConnectionPool):
    """Past the limit, the connection that has been idle longest is closed."""

    def __init__(self, stock: HTTPConnectionPool, limit: int) -> None:
        vars(self).update(vars(stock))
        self._limit = limit

    def _putConnection(self, key: Hashable, connection: Any) -> None:
        super()._putConnection(key, connection)  # type: ignore[no-untyped-call]
        if len(self._timeouts) > self._limit:
            expiry = next(iter(self._timeouts.values()))
            key, connection = expiry.args
            expiry.cancel()
            self._removeConnection(key, connection)

    def _removeConnection(self, key: Hashable, connection: Any) -> None:
        super()._removeConnection(key, connection)  # type: ignore[no-untyped-call]
        if not self._connections[key]:
            del self._connections[key]


def _idle_limit() -> int:
    """An eighth of the files that may be open, since http and https have a pool each."""
    try:
        import resource
    except ImportError:  # Windows
        return MAX_IDLE
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return MAX_IDLE if files == resource.RLIM_INFINITY else min(files // 8, MAX_IDLE)

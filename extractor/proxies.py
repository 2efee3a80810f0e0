"""Proxies: the user's list, which is used in turn, and the one that ALL_PROXY names."""

from __future__ import annotations

import logging
import time
from collections import deque
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

from extractor.decoding import read_text
from extractor.errors import InputError

logger = logging.getLogger(__name__)

REST_SECONDS = 60


class ProxyList:
    def __init__(self, entries: Iterable[str]) -> None:
        """An entry is a proxy's URL, or a file with one on each line."""
        lines = [line.strip() for entry in entries for line in _lines(entry.strip())]
        wanted = [line for line in lines if line and not line.startswith("#")]
        if lines and not wanted:
            raise InputError("EXTRACTOR_PROXIES names no proxy")
        self._urls = deque(_checked(line, number) for number, line in enumerate(wanted, 1))
        self._resting: dict[str, float] = {}

    def __bool__(self) -> bool:
        return bool(self._urls)

    def next(self) -> str:
        """If all are resting, the one that has rested longest: a request never goes direct."""
        for _ in range(len(self._urls)):
            self._urls.rotate(-1)
            if not self.is_resting(self._urls[-1]):
                return self._urls[-1]
        return min(self._urls, key=self._resting.__getitem__)

    def is_resting(self, url: str | None) -> bool:
        return url in self._resting and self._resting[url] > time.monotonic()

    def rest(self, url: str) -> bool:
        """Gives whether another proxy is ready to take its place."""
        if not self.is_resting(url):
            logger.warning("The proxy %s failed and is rested for %d s", for_browser(url)["server"], REST_SECONDS)
        self._resting[url] = time.monotonic() + REST_SECONDS
        return not all(map(self.is_resting, self._urls))


def catch_all_proxy(url: str) -> str | None:
    """The proxy of ALL_PROXY, if it applies to this URL. Python and Scrapy read only those of each scheme."""
    named, parts = getproxies(), urlsplit(url)
    if "all" not in named or parts.scheme in named or proxy_bypass(parts.hostname or ""):
        return None
    if not (proxy := _usable(named["all"], needs_port=False)):
        raise InputError("ALL_PROXY names no HTTP proxy, and nothing goes direct while it is set")
    return proxy


def for_browser(url: str) -> dict[str, str]:
    """The proxy as Playwright takes it. Loopback goes through it too."""
    parts = urlsplit(url)
    proxy = {"server": f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}", "bypass": "<-loopback>"}
    if parts.username:
        proxy |= {"username": unquote(parts.username), "password": unquote(parts.password or "")}
    return proxy


def _lines(entry: str) -> list[str]:
    if "://" not in entry and Path(entry).expanduser().is_file():
        return read_text(Path(entry).expanduser()).splitlines() or [""]
    return [entry]


def _checked(line: str, number: int) -> str:
    if not (url := _usable(line)):
        # The entry itself may hold a password, so it is not repeated.
        raise InputError(f"EXTRACTOR_PROXIES: entry {number} is neither a file nor http://[user:password@]host:port")
    return url


def _usable(text: str, *, needs_port: bool = True) -> str | None:
    url = text if "://" in text else f"http://{text}"
    try:
        parts = urlsplit(url)
        return url if parts.scheme in ("http", "https") and parts.hostname and (parts.port or not needs_port) else None
    except ValueError:
        return None

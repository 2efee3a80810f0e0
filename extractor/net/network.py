"""Who the crawl is on the network. Plain requests and the browser read the same answers from here."""

from __future__ import annotations

from typing import Self

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from extractor.checked import Checked
from extractor.dom.urls import same_site, site_of
from extractor.errors import InputError
from extractor.net.addresses import Addresses
from extractor.net.cookies import CookieStore
from extractor.net.login import load_login
from extractor.proxies import ProxyList

# Sent to every site, and by the browser in its own way.
COMMON_HEADERS = ("accept", "accept-language", "accept-encoding", "user-agent")


class Network:
    def __init__(self, settings: BaseSettings) -> None:
        given = Checked(settings)
        self.addresses = Addresses.from_settings(settings)
        self.proxies = ProxyList(settings.getlist("EXTRACTOR_PROXIES"))
        self.login = load_login(given.text("EXTRACTOR_COOKIES"))
        self.cookies = CookieStore(self.login.cookies)
        defaults = settings.getdict("DEFAULT_REQUEST_HEADERS")
        headers = {name.lower(): str(value) for name, value in defaults.items() if value}
        self.default_headers = {name: value for name, value in headers.items() if name not in COMMON_HEADERS}
        self.common_headers = {"user-agent": given.text("USER_AGENT"), "accept-language": "en"}
        self.common_headers |= {name: value for name, value in headers.items() if name in COMMON_HEADERS}
        if language := given.text("EXTRACTOR_LANGUAGE"):
            self.common_headers["accept-language"] = language
        self._by_site: dict[str, dict[str, str]] = {}
        for site, own in given.table("EXTRACTOR_HEADERS").items():
            if not isinstance(own, dict):
                raise InputError('EXTRACTOR_HEADERS is a table for each site: {"shop.example": {"X-Key": "…"}}')
            url = site if "://" in site else f"http://{site}"
            self._by_site[site_of(url)] = {name.lower(): str(value) for name, value in own.items()}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.settings)

    @property
    def has_own_headers(self) -> bool:
        return bool(self._by_site or self.default_headers)

    def own_headers(self, url: str, seed: str) -> dict[str, str]:
        """The user's headers for this URL. They may hold a key, so no redirect or third party gets them."""
        if not self.has_own_headers:
            return {}
        return (self.default_headers if same_site(url, seed) else {}) | self.site_headers(url)

    def site_headers(self, url: str) -> dict[str, str]:
        return self._by_site.get(site_of(url), {})

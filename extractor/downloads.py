"""Asking for a file that the user names by URL, before the crawl has a downloader, through the crawl's proxies."""

from __future__ import annotations

from collections.abc import Mapping
from http.client import HTTPResponse
from typing import Any, cast
from urllib.error import HTTPError, URLError
from urllib.parse import unquote, urlsplit
from urllib.request import BaseHandler, ProxyHandler, Request, build_opener

from w3lib.http import basic_auth_header
from w3lib.url import safe_url_string

from extractor.proxies import ProxyList, catch_all_proxy

TIMEOUT_SECONDS = 60


def open_url(url: str, settings: Mapping[Any, Any]) -> HTTPResponse:
    """Where a proxy of EXTRACTOR_PROXIES fails, the next is tried. Raises what urllib raises."""
    named = settings.get("EXTRACTOR_PROXIES") or []
    proxies = ProxyList(named.split(",") if isinstance(named, str) else named)
    while True:
        proxy = proxies.next() if proxies else None
        request = Request(_without_login(url), headers={"User-Agent": settings.get("USER_AGENT") or "extractor"})
        _log_in(request, "Authorization", url)
        opener = build_opener(_Through(proxy), ProxyHandler({} if proxy else None))
        try:
            return cast("HTTPResponse", opener.open(request, timeout=TIMEOUT_SECONDS))
        except URLError as error:
            if not proxy or (isinstance(error, HTTPError) and error.code != 407) or not proxies.rest(proxy):
                raise


class _Through(BaseHandler):
    """Sees each redirect too. urllib's own handler knows no ALL_PROXY, and would let `no_proxy` overrule the list."""

    handler_order = 50

    def __init__(self, proxy: str | None) -> None:
        self._proxy = proxy

    def http_request(self, request: Request) -> Request:
        if proxy := self._proxy or catch_all_proxy(request.full_url):
            request.add_unredirected_header("Host", request.host)
            _log_in(request, "Proxy-Authorization", proxy)
            parts = urlsplit(_without_login(proxy))
            request.set_proxy(parts.netloc, parts.scheme)
        return request

    https_request = http_request


def _without_login(url: str) -> str:
    parts = urlsplit(safe_url_string(url))
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def _log_in(request: Request, header: str, url: str) -> None:
    if (parts := urlsplit(safe_url_string(url))).username:
        login = basic_auth_header(unquote(parts.username), unquote(parts.password or ""))
        request.add_unredirected_header(header, login.decode())

"""A proxy for each plain request, in turn. The browser pool takes one for each context from the same list."""

from __future__ import annotations

from typing import Self
from urllib.request import getproxies

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadConnectionRefusedError, DownloadFailedError, DownloadTimeoutError, NotConfigured
from scrapy.http import Response

from extractor.browser.errors import Disallowed
from extractor.components import shared
from extractor.errors import InputError
from extractor.net.network import Network
from extractor.proxies import ProxyList, catch_all_proxy
from extractor.state.log import CrawlLog
from extractor.state.request_state import RENDER, state_of

_MAX_SWITCHES = 10
_PROXY_WORDS = ("ERR_PROXY", "ERR_INVALID_AUTH", "407")


class Proxies:
    def __init__(self, proxies: ProxyList, log: CrawlLog) -> None:
        self._proxies, self._log = proxies, log

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        proxies = shared(crawler, Network).proxies
        if not proxies and not ("all" in getproxies() and crawler.settings.getbool("HTTPPROXY_ENABLED")):
            raise NotConfigured
        return cls(proxies, shared(crawler, CrawlLog))

    def process_request(self, request: Request) -> None:
        if not self._proxies:
            _follow_all_proxy(request)
        elif RENDER not in request.meta or "proxy" not in request.meta:
            request.meta["proxy"] = request.meta["used_proxy"] = self._proxies.next()

    def process_response(self, request: Request, response: Response) -> Request | Response:
        return (self._switch(request) if response.status == 407 else None) or response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        """A refused or silent connection is the proxy's: it would report the site's failure with a status."""
        if RENDER in request.meta or "Tunnel" in type(exception).__name__:
            to_blame = any(words in str(exception) for words in _PROXY_WORDS)
        else:
            to_blame = isinstance(
                exception, DownloadConnectionRefusedError | DownloadFailedError | DownloadTimeoutError
            )
        return self._switch(request) if to_blame else None

    def _switch(self, request: Request) -> Request | None:
        """Send the request through another proxy. That costs the page none of its attempts."""
        if not self._proxies or not request.meta.get("used_proxy"):
            return None
        switches = request.meta.get("proxy_switches", 0)
        self._log.count("proxy_failures")
        if not self._proxies.rest(request.meta["used_proxy"]) or switches >= _MAX_SWITCHES:
            return None
        if state := state_of(request):
            state.close_page(broken=True)
        return request.replace(meta=request.meta | {"proxy_switches": switches + 1})


def _follow_all_proxy(request: Request) -> None:
    """Anew after each redirect, which may lead to a host of `no_proxy`. A proxy that the spider chose stands."""
    if request.meta.pop("catch_all_proxy", False):
        request.meta.pop("proxy", None)
    try:
        if "proxy" not in request.meta and (proxy := catch_all_proxy(request.url)):
            request.meta.update(proxy=proxy, catch_all_proxy=True)
    except InputError as error:
        raise Disallowed(str(error)) from error

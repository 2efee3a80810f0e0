"""One store of cookies for plain requests and the browser alike."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from http.cookiejar import Cookie, DefaultCookiePolicy
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from scrapy.utils.httpobj import urlparse_cached

BrowserCookie = dict[str, Any]
"""A cookie as Playwright gives and takes it."""

# The standard library files the cookies of a host with no dot, such as localhost, under this suffix.
_LOCAL = ".local"


class CookieStore:
    """Cookies are filed by the last two labels of their domain, so that a site's own are found without a search."""

    def __init__(self, cookies: Iterable[BrowserCookie] = ()) -> None:
        self._jars: dict[str, CookieJar] = {}
        for cookie in cookies:
            self.set(cookie)

    def add_cookie_header(self, request: Request) -> None:
        if self._jars and (jar := self._jars.get(_shelf(urlparse_cached(request).hostname or ""))):
            jar.add_cookie_header(request)

    def make_cookies(self, response: Response, request: Request) -> Sequence[Cookie]:
        return CookieJar().make_cookies(response, request) if b"Set-Cookie" in response.headers else ()

    def accept(self, cookies: Iterable[Cookie], request: Request) -> None:
        host = urlparse_cached(request).hostname or ""
        for cookie in cookies:
            domain = cookie.domain.lstrip(".")
            if not cookie.domain_specified or domain == host or not _is_public_suffix()(domain):
                self._jar(host).set_cookie_if_ok(cookie, request)

    def near(self, url: str) -> list[BrowserCookie]:
        """The cookies of the URL's site and its subdomains."""
        jar = self._jars.get(_shelf(urlsplit(url).hostname or ""))
        return [_for_browser(cookie) for cookie in jar or () if not cookie.is_expired(int(time.time()))]

    def set(self, cookie: BrowserCookie) -> None:
        domain, expires = _jar_domain(cookie["domain"]), cookie.get("expires") or -1
        dotted = domain.startswith(".")
        rest = {name: str(cookie[key]) for name, key in _ATTRIBUTES.items() if cookie.get(key)}
        self._jar(cookie["domain"]).set_cookie(
            Cookie(
                *(0, cookie["name"], cookie["value"], None, False, domain, dotted, dotted, cookie["path"], True),
                *(bool(cookie.get("secure")), int(expires) if expires > 0 else None, False, None, None, rest),
            )
        )

    def delete(self, domain: str, path: str, name: str) -> None:
        with suppress(KeyError):
            self._jar(domain).clear(_jar_domain(domain), path, name)

    def _jar(self, host: str) -> CookieJar:
        shelf = _shelf(host)
        if shelf not in self._jars:
            # By default, a cookie that names no domain would go to its host's subdomains too.
            self._jars[shelf] = CookieJar(
                DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)
            )
        return self._jars[shelf]


_ATTRIBUTES = {"HttpOnly": "httpOnly", "SameSite": "sameSite"}


def _shelf(host: str) -> str:
    return ".".join(host.lstrip(".").split(".")[-2:])


def _jar_domain(domain: str) -> str:
    return domain if "." in domain.lstrip(".") else domain + _LOCAL


def _for_browser(cookie: Cookie) -> BrowserCookie:
    same_site = (cookie.get_nonstandard_attr("SameSite") or "").capitalize()
    return {
        "name": cookie.name,
        "value": cookie.value or "",
        "domain": "localhost" if cookie.domain.lstrip(".") == "localhost" + _LOCAL else cookie.domain,
        "path": cookie.path,
        "expires": cookie.expires or -1,
        "secure": cookie.secure,
        "httpOnly": cookie.has_nonstandard_attr("HttpOnly"),
    } | ({"sameSite": same_site} if same_site in ("Strict", "Lax") or (same_site == "None" and cookie.secure) else {})


@cache
def _is_public_suffix() -> Callable[[str], bool]:
    """From the list that tldextract ships. Scrapy's own check downloads a new one."""
    from tldextract import TLDExtract

    split = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
    return lambda domain: not split(domain).domain

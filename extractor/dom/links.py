"""Resolving a link against a page's URL, as a browser does it."""

from __future__ import annotations

import re
from urllib.parse import quote

_PARTS = re.compile(r"(?:([a-zA-Z][a-zA-Z0-9+.-]*):)?([^?#]*)(\?[^#]*)?(#.*)?", re.DOTALL)
_PLAIN_ORIGIN = re.compile(r"https?://[a-z0-9.-]+(?::(?!80/|443/)[1-9][0-9]{1,3})?/")
_AUTHORITY = re.compile(r"(.*@)?(\[[0-9a-fA-F:.]+\]|[^\s:@\[\]<>^|%\\\x00-\x1f]+)(?::([0-9]{0,5}))?")
_UNUSUAL = re.compile(r"[^!-\[\]-~]|/\.|/%2[eE]")
_EDGES = "".join(map(chr, range(0x21)))
_INSIDE = {code: f"%{code:02X}" for code in range(0x20)} | {9: "", 10: "", 13: ""}
_DEFAULT_PORTS = {"http": 80, "https": 443}


class Base:
    """A URL that links are relative to.

    Letters outside ASCII, and spaces in a query, stay as the page wrote them: every client escapes them the same way.
    """

    def __init__(self, url: str, codec: str = "utf-8") -> None:
        self.codec = codec
        self.scheme = self.origin = self.path = self.query = ""
        if absolute := self._resolve(url):
            self.scheme, _, rest = absolute.partition("://")
            host, _, rest = rest.partition("#")[0].partition("/")
            path, mark, query = rest.partition("?")
            self.origin, self.path, self.query = f"{self.scheme}://{host}", f"/{path}", mark + query

    def resolve(self, href: str) -> str | None:
        """The absolute URL; None unless it is a valid http or https one."""
        if self.origin and not _UNUSUAL.search(href):
            if href[:1] == "/" and href[1:2] != "/":
                return self.origin + href
            if _PLAIN_ORIGIN.match(href):
                return href
        return self._resolve(href)

    def _resolve(self, href: str) -> str | None:
        parts = _PARTS.fullmatch(href.strip(_EDGES).translate(_INSIDE))
        assert parts is not None  # every group is optional
        scheme, path, query, fragment = parts.groups("")
        scheme, path = scheme.lower() or self.scheme, path.replace("\\", "/")
        if scheme not in _DEFAULT_PORTS:
            return None
        origin: str | None = self.origin
        if scheme != self.scheme or path.startswith("//"):
            authority, _, path = path.lstrip("/").partition("/")
            origin, path = _origin(scheme, authority), f"/{path}"
        elif not path:
            path, query = self.path, query or self.query
        elif path[0] != "/":
            path = self.path[: self.path.rfind("/") + 1] + path
        if origin is None:
            return None
        return (
            origin
            + _without_dots(path).replace(" ", "%20")
            + self._encoded(query)
            + (fragment if fragment != "#" else "")
        )

    def _encoded(self, query: str) -> str:
        """A browser sends a query in the page's own encoding, and the site expects that."""
        if query.isascii() or self.codec.startswith("utf"):
            return query
        return quote(query, safe="!$%&'()*+,/:;=?@[]~|", encoding=self.codec, errors="replace")


def _origin(scheme: str, authority: str) -> str | None:
    found = _AUTHORITY.fullmatch(authority) if len(authority) < 1000 else None
    if found is None:
        return None
    user, host, port = found.groups("")
    if port and int(port) > 65535:
        return None
    suffix = f":{int(port)}" if port and int(port) != _DEFAULT_PORTS[scheme] else ""
    return f"{scheme}://{user}{host.lower()}{suffix}"


def _without_dots(path: str) -> str:
    if "/." not in path and "/%2" not in path:
        return path
    kept: list[str] = []
    dots = ""
    for segment in path.split("/")[1:]:
        dots = segment.lower().replace("%2e", ".")
        if dots == "..":
            del kept[-1:]
        elif dots != ".":
            kept.append(segment)
    return "/" + "/".join([*kept, ""] if dots in (".", "..") else kept)

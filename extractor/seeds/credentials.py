"""The user and password that a seed's URL may hold. They are kept in memory alone."""

from __future__ import annotations

import base64
import re
from dataclasses import dataclass
from urllib.parse import unquote_to_bytes

_USERINFO = re.compile(r"(?<=://)([^/?#]*)@")
# In any text. A password may hold an "@", or a "/" that makes the URL invalid.
_ANY_USERINFO = re.compile(r'(?<=//)(?:[^/\s"]*@|[^/\s":\[]*:(?!\d+\b)[^\s"]*@)')


@dataclass(frozen=True, slots=True, repr=False)
class Credentials:
    user: str
    password: str

    @property
    def header(self) -> str:
        """The value of Authorization, for basic auth."""
        return "Basic " + base64.b64encode(unquote_to_bytes(f"{self.user}:{self.password}")).decode()


def split_credentials(url: str) -> tuple[str, Credentials | None]:
    """The URL without them, and they."""
    if "@" not in url or not (found := _USERINFO.match(url, url.find("://") + 3)):
        return url, None
    user, _, password = found[1].partition(":")
    return url[: found.start()] + url[found.end() :], Credentials(user, password) if user or password else None


def without_credentials(text: str) -> str:
    return _ANY_USERINFO.sub("", text)

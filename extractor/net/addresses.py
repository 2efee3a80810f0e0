"""Keeping a public site from leading the crawl to a private address."""

from __future__ import annotations

import asyncio
import socket
from collections.abc import Iterable
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Self
from urllib.parse import urlsplit

from scrapy.resolver import dnscache
from scrapy.settings import BaseSettings
from scrapy.utils.datatypes import LocalCache

from extractor.checked import Checked
from extractor.errors import InputError


class Addresses:
    """A seed on a private address is the user's own choice, and may lead anywhere.

    Without `allow_private` the seeds come from a stranger, and no private address is ever reached.
    """

    def __init__(self, also_public: Iterable[str] = (), *, allow_private: bool = True) -> None:
        self._allow_private = allow_private
        try:
            self._also_public = [ip_network(network.strip(), strict=False) for network in also_public]
        except ValueError as error:
            raise InputError(f"EXTRACTOR_PUBLIC_NETWORKS: {error}") from error
        self._resolved: LocalCache[str, list[str]] = LocalCache(10_000)

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        allow_private = Checked(settings, {"EXTRACTOR_ALLOW_PRIVATE": True}).flag("EXTRACTOR_ALLOW_PRIVATE")
        return cls(settings.getlist("EXTRACTOR_PUBLIC_NETWORKS"), allow_private=allow_private)

    def is_public(self, address: str) -> bool:
        parsed = ip_address(address)
        if isinstance(parsed, IPv6Address) and parsed.ipv4_mapped:
            parsed = parsed.ipv4_mapped
        return (parsed.is_global and not parsed.is_multicast) or any(parsed in net for net in self._also_public)

    async def resolve(self, host: str) -> list[str]:
        """The host's addresses, IPv4 first; none if it has no name here, as behind a proxy."""
        if host not in self._resolved:
            try:
                found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
            except (OSError, UnicodeError):
                return []
            self._resolved[host] = sorted({str(entry[4][0]) for entry in found}, key=lambda address: ":" in address)
        return self._resolved[host]

    async def is_private(self, url: str) -> bool:
        """Whether all of the host's addresses are private, and so may lead anywhere."""
        found = await self.resolve(urlsplit(url).hostname or "")
        return self._allow_private and bool(found) and not any(map(self.is_public, found))

    async def refusal(self, url: str, seed: str) -> str | None:
        """Why `url` may not be fetched on the way from `seed`."""
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https"):
            return f"it leads to a {parts.scheme}: address"
        host = parts.hostname or ""
        if (self._allow_private and host == urlsplit(seed).hostname) or await self.is_private(seed):
            return None
        found = await self.resolve(host)
        if not all(map(self.is_public, found)):
            return "it is a private address" if url == seed else "it leads from a public site to a private address"
        if not found and not self._allow_private:
            return "its name does not resolve"
        if found and (":" not in found[0] or not self._allow_private) and dnscache.limit:
            # Scrapy then connects to the address that was checked, whatever the name says a moment later.
            dnscache[host] = found[0]
        return None

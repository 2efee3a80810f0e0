"""What a run's items add up to for each site, in one pass and bounded memory."""

from __future__ import annotations

import math
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from extractor.history.identity import identify, meta_of, number_of, roles_of, site_of_item
from extractor.state.runs import Record

MAX_SITES = 2000
OTHER_SITES = "other sites"
MAX_PRICES = 100_000
SAMPLES = 12
_STEPS_PER_TENFOLD = 20
_EMPTY: tuple[Any, ...] = (None, "", [], {})


@dataclass(slots=True)
class SiteProfile:
    items: int = 0
    filled: Counter[str] = field(default_factory=Counter)
    sold_out: int = 0
    currencies: Counter[str] = field(default_factory=Counter)
    magnitudes: Counter[int] = field(default_factory=Counter)
    samples: list[Record] = field(default_factory=list)

    def fill_rate(self, name: str) -> float:
        return self.filled[name] / self.items if self.items else 0.0

    def typical_price(self) -> float | None:
        """The median, to within an eighth."""
        remaining = self.magnitudes.total() / 2
        for step in sorted(self.magnitudes):
            remaining -= self.magnitudes[step]
            if remaining <= 0:
                return float(10 ** (step / _STEPS_PER_TENFOLD))
        return None


class Profile:
    """`prices` maps an item's hash to its site and price, or to None if several items share that hash.

    Past MAX_PRICES it keeps a sample chosen by the hash, so that two runs keep the same items.
    """

    def __init__(self, items: Iterable[Record]) -> None:
        self.sites: dict[str, SiteProfile] = {}
        self.prices: dict[int, tuple[str, float] | None] = {}
        self.read_by: Counter[str] = Counter()
        self.conflicts = 0
        self._mask = 0
        for item in items:
            self._add(item)

    @property
    def items(self) -> int:
        return sum(site.items for site in self.sites.values())

    def _add(self, item: Record) -> None:
        roles = roles_of(tuple(item))
        host, meta = site_of_item(item), meta_of(item)
        name = host if host in self.sites or len(self.sites) < MAX_SITES else OTHER_SITES
        site = self.sites.get(name) or self.sites.setdefault(name, SiteProfile())
        site.items += 1
        site.filled.update([key for key, value in item.items() if value is not None and value not in _EMPTY])
        site.sold_out += item.get("availability") == "OutOfStock"
        if isinstance(currency := item.get("currency"), str) and len(currency) <= 3:
            site.currencies[currency] += 1
        if len(site.samples) < SAMPLES and len(self.sites) <= SAMPLES:
            site.samples.append(item)
        self.read_by[str(meta.get("read_by") or "unknown")] += 1
        self.conflicts += bool(meta.get("conflicts"))
        if (price := number_of(item.get(roles.price or ""))) and price > 0:
            site.magnitudes[round(math.log10(price) * _STEPS_PER_TENFOLD)] += 1
            link, _, title = identify(item, roles)
            self._keep_price(f"{host} {link} {title}".encode(), name, price)

    def _keep_price(self, key: bytes, site: str, price: float) -> None:
        checksum = zlib.crc32(key)
        if checksum & self._mask:
            return
        number = hash(key) << 32 | checksum
        self.prices[number] = None if number in self.prices else (site, price)
        if len(self.prices) > MAX_PRICES:
            self._mask = self._mask * 2 + 1
            self.prices = {number: kept for number, kept in self.prices.items() if not number & self._mask}

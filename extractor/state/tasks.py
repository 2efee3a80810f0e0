"""A page to visit, as plain data that any frontier can store."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2b
from typing import Any, Literal

import orjson

from extractor.dom.urls import canonical, site_of

Role = Literal["seed", "next", "detail", "entry"]
"""How a page was reached: as a seed, by pagination, from a card or an index, or from a sitemap or feed."""


def digest(text: str) -> int:
    """A 63-bit hash. Among 100 million of them, the chance of any collision is 1 in 1,800."""
    return int.from_bytes(blake2b(text.encode("utf-8", "replace"), digest_size=8).digest()) >> 1


@lru_cache(1024)
def seed_id(url: str) -> int:
    return digest(canonical(url))


@dataclass(slots=True)
class Task:
    """One URL. It keeps its id through retries, a second fetch and the steps of a replayed API."""

    url: str
    seed: str
    role: Role = "seed"
    extra: dict[str, Any] = field(default_factory=dict)
    """The seed's own columns."""
    depth: int = 0
    """Pagination steps from the seed to this page; for an entry, the sitemaps above it."""
    card: dict[str, Any] | None = None
    """What the listing said about this item."""
    render: str = ""
    """Why the page must be rendered, once that is known."""
    attempts: int = 0
    items: int = 0
    step: int = 0
    """Batches of this page's list that are already read."""
    call: dict[str, Any] | None = None
    """The API request that brings the next batch."""
    fallbacks: int = 0
    """Times that a replayed API had to hand back to the browser."""
    guessed: bool = False
    """The address was counted on from a short page, so it may well not exist."""
    is_sitemap: bool = False
    """A sitemap index names it, so pages are missing if it cannot be read."""
    card_sent: bool = False
    """An earlier run could not read the page, and emitted its card in its place."""
    id: int = 0
    deaths: int = 0
    """Leases of it that ended with their worker. The frontier keeps this count."""

    def __post_init__(self) -> None:
        self.id = self.id or digest(canonical(self.url))

    @property
    def site(self) -> str:
        return site_of(self.url)

    @property
    def seed_id(self) -> int:
        return self.id if self.role == "seed" else seed_id(self.seed)

    def child(self, url: str, role: Role, **more: Any) -> Task:
        return Task(url, self.seed, role, self.extra, **more)

    def dump(self, *, progress: bool = True) -> bytes:
        """JSON, with the fields that are at their default left out. Without `progress`, as if never begun."""
        return orjson.dumps(
            {name: value for name in (_STORED if progress else _GIVEN) if (value := getattr(self, name))}
        )

    @classmethod
    def load(cls, data: bytes, deaths: int = 0) -> Task:
        return cls(**orjson.loads(data), deaths=deaths)


_STORED = tuple(name for name in Task.__slots__ if name != "deaths")
_GIVEN = tuple(name for name in _STORED if name not in ("attempts", "items", "step", "call", "fallbacks", "render"))

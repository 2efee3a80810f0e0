"""A request as a frontier stores it: plain data, with its seed and its progress."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2b
from typing import Any, Literal

import orjson

from extractor.dom.urls import canonical, site_of

Role = Literal["seed", "next", "detail", "entry", "link", "part"]
"""How a page was reached: as a seed, by pagination, from a card or an index, from a sitemap, by a callback, or as the
rest of an article."""


def digest(text: str) -> int:
    """A 63-bit hash. Among 100 million of them, the chance of any collision is 1 in 1,800."""
    return int.from_bytes(blake2b(text.encode("utf-8", "replace"), digest_size=8).digest()) >> 1


def url_id(url: str) -> int:
    return digest(canonical(url))


seed_id = lru_cache(1024)(url_id)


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
    """What the listing, or the earlier parts, said about this item."""
    before: dict[str, Any] | None = None
    """What the earlier pages of its list showed."""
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
    at_least: int = 0
    """Records that its list must have, since its API gave some past a batch that did not come."""
    guessed: bool = False
    """The URL was counted on, so it may well not exist."""
    is_sitemap: bool = False
    """A sitemap index names it, so pages are missing if it cannot be read."""
    lastmod: str = ""
    """When its sitemap says that it last changed."""
    card_sent: bool = False
    """An earlier run could not read the page, and emitted its card in its place."""
    list_url: str = ""
    """The first page of its list, where that is a link and not the seed. Each list has a tally of its own."""
    request: dict[str, Any] | None = None
    """The Request's method, headers, callback, meta and so on, where they are not at their defaults."""
    extract: str | bool = ""
    """The schema that a callback asked for, after the request was stored."""
    shortfall: str = ""
    """What went wrong in the batches that are already read."""
    discovery: dict[str, Any] | None = None
    """Its step in the crawl of a whole site. The further pages of its list, and those of its items, share it."""
    is_file: bool = False
    """Discovery reads it as data: it is never rendered, and holds no page."""
    variant: dict[str, Any] | None = None
    """The `group_id` and `options` that the page of a sibling gave this one; or the `cards` that all lead here."""
    id: int = 0
    deaths: int = 0
    """Leases of it that ended with their worker. The frontier keeps this count."""

    def __post_init__(self) -> None:
        self.id = self.id or url_id(self.url)

    @property
    def site(self) -> str:
        """Its queue. A request that holds a browser page must not wait behind those that wait for one."""
        return site_of(self.url) + (" (open page)" if self.request and self.request.get("open_page") else "")

    @property
    def cards(self) -> list[dict[str, Any]]:
        """What stands in for the page if it cannot be read."""
        return (self.variant or {}).get("cards") or ([self.card] if self.card else [])

    @property
    def seed_id(self) -> int:
        return seed_id(self.seed)

    @property
    def tally_id(self) -> int:
        return seed_id(self.list_url or self.seed)

    @property
    def progress(self) -> tuple[int, ...]:
        return self.id, self.attempts, self.step, self.fallbacks

    def child(self, url: str, role: Role, **more: Any) -> Task:
        inherited = {"list_url": url} if role == "link" else {"list_url": self.list_url, "discovery": self.discovery}
        return Task(url, self.seed, role, self.extra, **inherited | more)

    def dump(self, *, progress: bool = True) -> bytes:
        """JSON, with the fields that are at their default left out. Without `progress`, as if never begun."""
        return orjson.dumps(
            {name: value for name in (_STORED if progress else _GIVEN) if (value := getattr(self, name))}
        )

    @classmethod
    def load(cls, data: bytes, deaths: int = 0) -> Task:
        return cls(**orjson.loads(data), deaths=deaths)


_STORED = tuple(name for name in Task.__slots__ if name != "deaths")
_PROGRESS = ("attempts", "items", "step", "call", "fallbacks", "at_least", "render", "shortfall", "id")
_GIVEN = tuple(name for name in _STORED if name not in _PROGRESS)

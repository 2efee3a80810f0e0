"""The sites, and the items that a right crawl of each gives."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

from benchmarks import catalogue

HTML = "text/html; charset=utf-8"


class Site(Protocol):
    @property
    def delay(self) -> float: ...

    @property
    def pages(self) -> int: ...

    @property
    def items(self) -> int: ...

    def seeds(self) -> list[str]:
        """As paths."""

    def answer(self, path: str, page: int) -> tuple[str, str] | None:
        """The type and the body. In XML, the server writes its origin for "{origin}"."""

    def expected(self, item: dict[str, Any], origin: str) -> tuple[int, dict[str, Any]]:
        """The number of the item that this claims to be, and its true values. Raises ValueError for a stranger."""


@dataclass(frozen=True, kw_only=True)
class Shop:
    """Categories whose pages chain by Next links: first the served pages, then those that a script draws."""

    served: int = 0
    drawn: int = 0
    chain: int = 50
    per_page: int = 24
    delay: float = 0.05
    heavy: bool = False

    @property
    def pages(self) -> int:
        return self.served + self.drawn

    @property
    def items(self) -> int:
        return self.pages * self.per_page

    def seeds(self) -> list[str]:
        served = [f"/shop?page={n}" for n in range(1, self.served + 1, self.chain)]
        return served + [f"/app?page={n}" for n in range(1, self.drawn + 1, self.chain)]

    def answer(self, path: str, page: int) -> tuple[str, str] | None:
        if path == "/shop" and 1 <= page <= self.served:
            return HTML, catalogue.frame(self.listing(page), **_ballast() if self.heavy else {})
        if path == "/app":
            return HTML, catalogue.frame(catalogue.APP, css=catalogue.APP_CSS, tail=catalogue.APP_SCRIPT)
        if path == "/api/products":
            records = list(map(catalogue.api_record, self._on(self.served + page))) if page <= self.drawn else []
            data = {"data": {"results": records}, "page": page, "pages": self._last(page, self.drawn)}
            return "application/json", json.dumps(data)
        return None

    def listing(self, page: int) -> str:
        is_last = page == self._last(page, self.served)
        return (
            '<h1>Home &amp; Outdoor</h1><p><a href="/shop?sort=price">Price</a> <a href="/shop?sort=new">Newest</a></p>'
            f'<ul class="products">{"".join(map(catalogue.card, self._on(page)))}</ul>'
        ) + ("" if is_last else f'<a class="next" href="/shop?page={page + 1}">Next</a>')

    def _last(self, page: int, pages: int) -> int:
        return min(-(-page // self.chain) * self.chain, pages)

    def _on(self, page: int) -> list[catalogue.Product]:
        return [catalogue.product(index) for index in range((page - 1) * self.per_page, page * self.per_page)]

    def expected(self, item: dict[str, Any], origin: str) -> tuple[int, dict[str, Any]]:
        index = int(str(item.get("url")).rpartition("-")[2]) - catalogue.FIRST_ID
        p, is_served = catalogue.product(index), index < self.served * self.per_page
        return index, {
            "name": p.name,
            "price": p.cents / 100,
            "regular_price": p.regular_cents and p.regular_cents / 100,
            "currency": "USD",
            "availability": p.availability,
            "rating": p.rating if is_served else None,
            "review_count": p.review_count if is_served else None,
            "url": f"{origin}/p/{p.handle}",
            "image": f"{origin}/img/{p.id}.gif" if is_served else None,
        }


_ballast = cache(catalogue.ballast)

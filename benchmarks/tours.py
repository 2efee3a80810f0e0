"""A site for a user's own schema, with mixed pages: lists in two designs, detail pages, and pages with no item."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from benchmarks.sites import HTML
from tests.llm import tours

SCHEMA = "tests.llm.tours:Tour"
_PER_PAGE = 8
_LOOKS = {"/tours": tours.card, "/outings": tours.redesigned}


@dataclass(frozen=True, kw_only=True)
class Tours:
    per_list: int
    details: int
    others: int
    delay: float = 0.0

    @property
    def pages(self) -> int:
        return len(_LOOKS) * self.per_list + self.details + self.others

    @property
    def items(self) -> int:
        return len(_LOOKS) * self.per_list * _PER_PAGE + self.details

    def seeds(self) -> list[str]:
        details = [f"/tour/{number + 100}" for number in range(self.items - self.details, self.items)]
        return [*_LOOKS, *details, *(f"/about/{number}" for number in range(self.others))]

    def answer(self, path: str, page: int) -> tuple[str, str] | None:
        if path in _LOOKS and page <= self.per_list:
            shown = tours.tours(list(_LOOKS).index(path) * self.per_list + page, _PER_PAGE, "")
            link = f'<a rel="next" href="{path}?page={page + 1}">Next</a>' if page < self.per_list else ""
            return HTML, tours.listing_html(shown, _LOOKS[path], link)
        folder, _, name = path.rpartition("/")
        if folder == "/tour" and name.isdigit():
            return HTML, tours.detail(int(name) - 100).html
        return (HTML, tours.about(f"team {name}").html) if folder == "/about" else None

    def expected(self, item: dict[str, Any], origin: str) -> tuple[int, dict[str, Any]]:
        number = int(str(item.get("title")).rpartition(" ")[2]) - 100
        true = {"places_left": None} | tours.tour(number, origin)
        return number, true | {"day": true["day"].isoformat(), "price": float(true["price"])}

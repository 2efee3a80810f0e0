"""A shop to crawl from its home page: departments, categories, sitemaps, and filters that never end."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from benchmarks import catalogue
from benchmarks.sites import HTML, Shop

_NAMES = ("alder", "birch", "cedar", "dune", "ember", "fjord", "glen", "heath", "isle", "juniper")
_FILTERS = ("oak", "steel", "linen", "red", "small", "large")
_PER_PAGE = 24
_PER_SITEMAP = 5_000
_XML = "application/xml"


def _links(folder: str, names: tuple[str, ...], inside: str = "") -> str:
    return (
        "<ul>" + "".join(f'<li><a href="{folder}{name}/">{inside}{name.title()}</a></li>' for name in names) + "</ul>"
    )


@dataclass(frozen=True, kw_only=True)
class WholeShop:
    """Ten departments of ten categories. A filter looks like a subcategory, and each offers all the others again."""

    per_category: int
    delay: float = 0.05

    @property
    def items(self) -> int:
        return len(_NAMES) ** 2 * self.per_category

    @property
    def pages(self) -> int:
        """Those that no crawl can do without: the home page, the departments, and every page of every category."""
        return 1 + len(_NAMES) + len(_NAMES) ** 2 * -(-self.per_category // _PER_PAGE)

    def seeds(self) -> list[str]:
        return ["/"]

    def answer(self, path: str, page: int) -> tuple[str, str] | None:
        if path == "/sitemap.xml":
            parts = range(0, self.items, _PER_SITEMAP)
            return (
                _XML,
                f"<sitemapindex>{''.join(f'<sitemap><loc>/map/{n}</loc></sitemap>' for n in parts)}</sitemapindex>",
            )
        folders = path.strip("/").split("/")
        if folders[0] == "map":
            products = map(catalogue.product, range(self.items)[int(folders[1]) :][:_PER_SITEMAP])
            return _XML, f"<urlset>{''.join(f'<url><loc>/p/{p.handle}</loc></url>' for p in products)}</urlset>"
        if path == "/":
            return self._page(f"<h1>Larkspur</h1><h2>Featured</h2>{self._grid(range(4))}")
        if not set(folders[:2]) <= set(_NAMES):
            return None
        if len(folders) == 1:
            return self._page(f"<h1>{folders[0].title()}</h1>" + _links(path, _NAMES, '<img src="/img/c.gif" alt="">'))
        first = (_NAMES.index(folders[0]) * len(_NAMES) + _NAMES.index(folders[1])) * self.per_category
        return self._category(path, range(first, first + self.per_category)[:: len(folders) - 1], page)

    def _category(self, path: str, numbers: range, page: int) -> tuple[str, str] | None:
        if not (shown := numbers[(page - 1) * _PER_PAGE : page * _PER_PAGE]):
            return None
        queries = "".join(
            f'<a href="{path}?{name}={n}">{name} {n}</a> ' for name in ("sort", "maker") for n in range(6)
        )
        onward = f'<a class="next" href="{path}?page={page + 1}">Next</a>' if shown[-1] != numbers[-1] else ""
        side = f"<aside>{_links(path, _FILTERS)}{queries}</aside>"
        return self._page(f"<h1>Home &amp; Outdoor</h1><p>{len(numbers)} products</p>{side}{self._grid(shown)}{onward}")

    def _grid(self, numbers: range) -> str:
        return f'<ul class="products">{"".join(catalogue.card(catalogue.product(n)) for n in numbers)}</ul>'

    def _page(self, main: str) -> tuple[str, str]:
        return HTML, (
            '<!doctype html><html lang="en-US"><head><meta charset="utf-8"><title>Larkspur</title></head><body><header>'
            f'<a href="/">Larkspur</a> <a href="/cart">Cart (0)</a><nav>{_links("/", _NAMES)}</nav></header>'
            f"<main>{main}</main></body></html>"
        )

    def expected(self, item: dict[str, Any], origin: str) -> tuple[int, dict[str, Any]]:
        return Shop(served=self.items).expected(item, origin)

"""A small served shop in several styles of paging, and what may come in place of one of its pages."""

from dataclasses import dataclass

from tests.crawl.helpers import sitemap
from tests.support import shop
from tests.support.site import Reply, redirect

MAINTENANCE = "<!doctype html><html lang='hu'><title>Mindjárt</title><body><h1>Hamarosan jövünk</h1></body></html>"
NOTHING = shop.page("<h1>Tea things</h1><p>No products match your selection.</p>")
BLANK = shop.page("<h1>Tea things</h1>" + shop.grid([]))
NOT_FOUND = shop.page("<h1>Page not found</h1><p>Sorry.</p>")
OTHER_LIST = shop.page("<h1>Garden chairs</h1>" + shop.grid(range(9000, 9005)))
ERRORS = {
    "maintenance": MAINTENANCE,
    "a picture": "<!doctype html><html><body><img src='/sorry.png'></body></html>",
    "no bytes": "",
    "202": Reply("", 202),
    "a stack trace": "<br><b>Fatal error</b>: Uncaught PDOException: Too many connections",
    "an apology in the frame": shop.page("<h1>Oj då</h1><p>Försök igen om en stund.</p>"),
    "no results, for an error": shop.page("<h1>Tea things</h1><p>No products found. A server error occurred.</p>"),
    "JSON": {"error": "upstream"},
    "a redirect to maintenance": redirect("/maintenance"),
}


@dataclass
class Shop:
    """`pager` is "numbers", "position" ("Page 2 of 5"), "next", or "endless", which links on from the last page too."""

    count: int = 30
    size: int = 6
    pager: str = "numbers"
    states_total: bool = False
    past_the_end: object = None

    @property
    def last(self):
        return -(-self.count // self.size)

    def listing(self, number, shift=0):
        """With `shift`, so many products have come in at the top, or have left it."""
        numbers = range(max((number - 1) * self.size - shift, 0), min(number * self.size - shift, self.count))
        total = f"<p>{self.count} results</p>" * self.states_total
        return shop.page(f"<h1>Tea things</h1>{total}{shop.grid(numbers)}{self.links(number)}")

    def links(self, number):
        onward = f'<a rel="next" href="/tea?page={number + 1}">Next</a>' * (
            number < self.last or self.pager == "endless"
        )
        near = range(max(number - 2, 1), min(number + 2, self.last) + 1) if self.pager == "numbers" else ()
        numbers = "".join(
            f'<b class="current">{n}</b> ' if n == number else f'<a href="/tea?page={n}">{n}</a> ' for n in near
        )
        position = f"<span>Page {number} of {self.last}</span> " * (self.pager == "position")
        return f'<nav class="pagination">{numbers}{position}{onward}</nav>'

    def answer(self, asked):
        if asked.path == "/tea":
            number = asked.number("page")
            return self.listing(number) if number <= self.last else self.past_the_end
        if asked.path == "/sitemap.xml":
            paths = ["/about", *(f"/item/{n}" for n in range(self.count))]
            return sitemap(f"http://{asked.headers['Host']}{path}" for path in paths)
        if asked.path.startswith("/item/"):
            return shop.detail(int(asked.path.rpartition("/")[2]))
        return {"/maintenance": MAINTENANCE, "/about": shop.page("<h1>Who we are</h1>")}.get(asked.path)

    def pages(self, replaced=None):
        """`replaced` maps targets to what comes instead: an answer, or a handler."""

        def handle(asked):
            instead = (replaced or {}).get(asked.target, self.answer)
            return instead(asked) if callable(instead) else instead

        return {"*": handle}


def names_by_seed(crawled):
    names = {url: [] for url in crawled.seeds}
    for item in crawled.items:
        names[item["_meta"]["seed"]].append(item["name"])
    return names

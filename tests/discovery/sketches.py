"""Small whole sites, each sketched in a line or two. An item is its number."""

import json
import re
from dataclasses import dataclass, field

from tests.discovery.shops import anchors, sitemap
from tests.support import shop

WORDS = [start + end for start in ("ash", "elm", "oak", "fir", "yew") for end in ("ford", "ton", "by", "wick", "ley")]
WORDS += [f"{side}{word}" for side in ("north", "south", "west") for word in WORDS]
LISTS = {"/tea": range(6), "/pots": range(6, 12), "/gifts": range(12, 16)}
MENU = anchors(*((path, path[1:].title()) for path in LISTS))


@dataclass
class Shop:
    """`lists` are more than LISTS. `above` has HTML for a page's top, and `pages` whole answers, both by target."""

    lists: dict = field(default_factory=dict)
    menu: str = MENU
    above: dict = field(default_factory=dict)
    pages: dict = field(default_factory=dict)
    front: tuple = ()
    url: object = lambda number, folder: f"/item/{number}"
    name: object = shop.name_of
    mapped: tuple = ()
    head: str = ""
    verdict: str = "complete"

    def start(self, serve):
        self.site, self.lists = serve({"*": self.answer}), LISTS | self.lists
        shown = [(number, path) for path, numbers in self.lists.items() for number in numbers]
        shown += [(number, "") for number in [*self.front, *self.mapped] if isinstance(number, int)]
        self.numbers = {self.url(number, path): number for number, path in shown}
        self.expected = sorted({number for number, _ in shown})
        return self.site.url()

    def frame(self, main, head=""):
        return shop.page(main, head=self.head + head).replace("</header>", f"<nav>{self.menu}</nav></header>")

    def answer(self, asked):
        target = asked.target
        if page := self.pages.get(target):
            return page(self) if callable(page) else page
        if target in ("/sitemap.xml", "/named.xml") and self.mapped and ("named" in target) == ("named" in self.head):
            return sitemap(self.site.url(one if isinstance(one, str) else self.url(one, "")) for one in self.mapped)
        if target == "/" or target in self.lists:
            heading = re.findall(r"\w+", f"welcome{target}")[-1].title()
            cards = self.grid(self.lists.get(target, self.front), target.rstrip("/"))
            return self.frame(f"<h1>{heading}</h1>{self.above.get(target, '')}{cards}")
        return self.detail(self.numbers[target]) if target in self.numbers else None

    def grid(self, numbers, folder=""):
        return f"<div>{''.join(self.card(number, self.url(number, folder), folder) for number in numbers)}</div>"

    def card(self, number, url, folder):
        inside = f'<img src="/i/{number}.jpg?width={len(folder)}00"><h4>{self.name(number)}</h4>'
        return f'<div class="ware"><a href="{url}">{inside}</a><b>£{shop.cents_of(number) / 100:.2f}</b></div>'

    def detail(self, number):
        main = shop.detail(number).partition("<main>")[2].partition("</main>")[0]
        return self.frame(self.above.get(number, "") + main.replace(shop.name_of(number), self.name(number)))

    def number_of(self, item):
        return {shop.cents_of(number): number for number in range(100)}[round(item["price"] * 100)]


@dataclass
class Paper(Shop):
    url: object = lambda number, folder: f"/story/what-happened-in-{WORDS[number]}"
    name: object = lambda number: f"What happened in {WORDS[number].title()} last week"
    kind = "NewsArticle"

    def card(self, number, url, folder):
        return f'<article><h2><a href="{url}">{self.name(number)}</a></h2><p>A short word on it.</p></article>'

    def detail(self, number):
        name, text = self.name(number), f"<p>Committee {number} met on a wet Tuesday, and agreed to meet again.</p>" * 6
        values = {"headline": name, "title": name, "description": text, "datePublished": "2026-03-01"}
        data = json.dumps({"@context": "https://schema.org", "@type": self.kind, **values})
        return self.frame(
            f"<article><h1>{name}</h1>{text}</article>", f'<script type="application/ld+json">{data}</script>'
        )

    def number_of(self, item):
        return int(re.search(r"Committee (\d+)", json.dumps(item))[1])


@dataclass
class Board(Paper):
    url: object = lambda number, folder: f"/jobs/{WORDS[number]}-engineer"
    name: object = lambda number: f"{WORDS[number].title()} Engineer"
    kind = "JobPosting"

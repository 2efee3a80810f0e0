"""Pages that a sitemap or a card promised, and what makes one item of several pages."""

import pytest

from extractor.extraction.doubts import was_replaced
from extractor.extractors.result import Record
from tests.crawl.helpers import check_counts, sitemap
from tests.evidence.shops import MAINTENANCE, NOT_FOUND, Shop, names_by_seed
from tests.support import shop
from tests.support.site import Reply, redirect


def test_a_promised_item_page_must_give_its_item_or_be_gone(serve, crawl):
    small, apology = Shop(6), shop.page("<h1>Oj då</h1><p>Försök igen.</p>")
    cases = [
        ("/sitemap.xml", {}, "complete", 6),
        ("/sitemap.xml", {"/item/2": None, "/item/3": NOT_FOUND}, "complete", 4),
        ("/sitemap.xml", {"/sitemap.xml": sitemap([])}, "complete", 0),
        ("/sitemap.xml", {"/item/2": apology}, "partial", 5),
        ("/sitemap.xml", {"/item/2": Reply("", type="")}, "partial", 5),
        ("/sitemap.xml", {f"/item/{n}": None for n in range(6)}, "partial", 0),
        ("/index.xml", {"/sitemap.xml": MAINTENANCE}, "partial", 0),
        ("/tea", {}, "complete", 6),
        ("/tea", {"/item/2": None}, "complete", 5),
        ("/tea", {"/item/2": redirect("/item/3")}, "complete", 5),
        ("/tea", {"/item/2": MAINTENANCE}, "partial", 6),
        ("/tea", {"/item/2": shop.detail(3)}, "partial", 6),
        ("/tea", {"/item/0": small.listing(1)}, "partial", 6),
        ("/tea", {"/item/2": redirect("/tea")}, "partial", 6),
    ]
    index = {"/index.xml": lambda asked: sitemap([f"http://{asked.headers['Host']}/sitemap.xml"], index=True)}
    seeds = {serve(small.pages(index | replaced)).url(start): tuple(wanted) for start, replaced, *wanted in cases}
    done = crawl(list(seeds), details="true")
    assert {url: (seed["verdict"], seed["items"]) for url, seed in done.seeds.items()} == seeds
    assert set(done.prices) == set(shop.expected(range(6)))
    check_counts(done)


def test_an_entry_of_an_index_that_is_answered_with_the_index_is_missed(serve, crawl):
    titles = ["Senior Welder", "Data Engineer", "Office Manager", "Pastry Chef"]
    paths = [f"/jobs/40{n}-{title.lower().replace(' ', '-')}" for n, title in enumerate(titles)]
    rows = "".join(f'<li><a href="{path}">{title}</a></li>' for path, title in zip(paths, titles, strict=True))
    index = shop.page(f"<h1>Current openings</h1><ul>{rows}</ul>")
    posting = '<script type="application/ld+json">{"@type": "JobPosting", "title": "%s"}</script>'
    pages = {path: shop.page(f"<h1>{t}</h1>", head=posting % t) for path, t in zip(paths, titles, strict=True)}
    sites = [serve(pages | {"/jobs": index} | spoiled) for spoiled in ({}, {paths[0]: index}, {paths[3]: index})]
    done = crawl([site.url("/jobs") for site in sites], "jobs")
    found = [(seed["verdict"], seed["items"]) for seed in done.seeds.values()]
    assert found == [("complete", 4), ("partial", 3), ("partial", 3)]


def test_one_product_under_two_urls_is_one_item_that_counts_for_both_seeds(serve, crawl):
    def answer(asked):
        if "/products/" in asked.path:
            return shop.detail(int(asked.path.rpartition("/")[2]))
        cards = shop.grid(range(8 if asked.path.endswith("tea") else 4))
        return shop.page("<h1>Tea things</h1>" + cards.replace("/item/", f"{asked.path}/products/"))

    site = serve({"*": answer})
    for details, folder in (("true", "shelf"), ("false", "collections")):
        done = crawl([site.url(f"/{folder}/tea"), site.url(f"/{folder}/sale")], details=details, folder=details)
        assert (done.status, done.prices) == (0, shop.expected(range(8)))
        assert [seed["items"] for seed in done.seeds.values()] == [8, 4]
        check_counts(done)


def test_cards_that_share_a_name_and_a_link_are_items_of_their_own_across_pages(serve, crawl):
    def card(number, text, cents, image):
        return (
            f'<li class="ware"><a href="/item/{number}"><img src="/{image}.jpg"><h4>{shop.name_of(number)}</h4></a>'
            f'<p>{text}</p><span class="cost">£{cents / 100:.2f}</span></li>'
        )

    def paged(cards):
        def handle(asked):
            number = asked.number("page")
            shown = "".join(cards[number * 7 - 7 : number * 7])
            return shop.page(f"<h1>Tea things</h1><ul>{shown}</ul>{Shop(len(cards), 7).links(number)}")

        return serve({"/tea": handle}).url("/tea")

    sizes = [card(n, f"{grams} g", 500 + n * 10 + grams, n) for grams in (100, 250, 500) for n in range(6)]
    colours = [card(n, colour, 500 + n, f"{colour}-{n}") for n in range(6) for colour in ("Red", "Blue", "Green")]
    done = crawl([paged(sizes), paged(colours)])
    assert (done.status, [*map(len, names_by_seed(done).values())]) == (0, [18, 18])


def test_an_article_on_several_pages_is_one_article(serve, crawl):
    def part(story, number):
        days = range(number * 3 - 3, number * 3)
        text = "".join(f"<p>On day {n} the harbour market opened early, and every stall sold out.</p>" for n in days)
        links = " ".join(f"<b>{n}</b>" if n == number else f'<a href="/{story}/{n}/">{n}</a>' for n in (1, 2, 3))
        pages = links.replace(f"/{story}/1/", f"/{story}/")
        body = f"<article><h1>Market day</h1><time>1 May 2026</time>{text}<p>Pages: {pages}</p></article>"
        return shop.page(body, head='<meta property="og:type" content="article">')

    pages = {
        f"/{story}/{n}/".replace("/1/", "/"): part(story, n) for story in ("whole", "torn", "named") for n in (1, 2, 3)
    }
    site = serve(pages | {"/torn/3/": MAINTENANCE})
    site.pages["/sitemap.xml"] = sitemap(map(site.url, ("/named/3/", "/named/2/", "/named/")))
    done = crawl([site.url(path) for path in ("/whole/", "/torn/", "/sitemap.xml")], "articles")
    days = sorted((item["url"], [n for n in range(9) if f"day {n} " in item["body"]]) for item in done.items)
    wanted = {"/named/": 9, "/torn/": 6, "/whole/": 9}
    assert days == [(site.url(path), [*range(count)]) for path, count in wanted.items()]
    assert done.verdicts == ["complete", "partial", "complete"]


def test_a_seed_that_redirects_to_another_product_is_gone(serve, crawl):
    moves = {"/p/101-steel-kettle": "/p/202-linen-cosy", "/p/303-clay-teapot": "/p/303-clay-teapot-red"}
    pages = {"/p/202-linen-cosy": shop.detail(5), "/p/303-clay-teapot-red": shop.detail(2)}
    site = serve(pages | {old: redirect(new) for old, new in moves.items()})
    done = crawl([*map(site.url, moves)])
    assert (done.verdicts, done.prices) == (["gone", "complete"], shop.expected([2]))


@pytest.mark.parametrize(
    ("asked", "landed", "name", "is_another"),
    [
        ("/products/steel-kettle", "/products/glass-toaster", "Glass Toaster", True),
        ("/products/steel-kettle", "/products/glass-kettle", "Glass Kettle", True),
        ("/products/aria-phone-14", "/products/aria-phone-15", "Aria Phone 15", True),
        ("/p/101", "/p/202", "Glass Toaster", True),
        ("/item.php?id=7", "/item.php?id=8", "Glass Toaster", True),
        ("/kettles/101-steel-kettle", "/toasters/202-glass-toaster", "Glass Toaster", True),
        ("/products/steel-kettle", "/products/steel-kettle-2", "Steel Kettle", False),
        ("/products/steel-kettle", "/products/kettle-one", "Kettle One in steel", False),
        ("/p/101-steel-kettle", "/p/101-the-boiler", "The Boiler", False),
        ("/p/101-steel-kettle", "/p/5550-steel-kettle", "Steel Kettle", False),
        ("/p/101", "/p/steel-kettle", "Steel Kettle", False),
        ("/en/p/steel-kettle", "/de/p/stahlkessel", "Stahlkessel", False),
        ("/old/item/5", "/item/500", "Steel Kettle", False),
    ],
)
def test_a_new_url_of_the_same_product_is_no_replacement(asked, landed, name, is_another):
    site = "https://shop.example"
    assert was_replaced(site + asked, site + landed, Record({"name": name}), "name") is is_another

"""Sites that are laid out in unusual ways give each item once, or are partial."""

import re
from string import ascii_uppercase

from tests.discovery.shops import anchors, sitemap
from tests.discovery.sketches import LISTS, MENU, WORDS, Board, Paper, Shop
from tests.support import shop
from tests.support.site import Reply, redirect

OLD = "http://127.0.0.1:1"
RARE, FRONT, ALL = range(30, 34), (0, 1, 6, 12), tuple(range(16))


def check(sites, serve, crawl, spider):
    seeds = {name: site.start(serve) for name, site in sites.items()}
    crawled = crawl(list(seeds.values()), spider, render="never")
    items, records = crawled.items, crawled.seeds
    for name, site in sites.items():
        assert records[seeds[name]]["verdict"] == site.verdict, name
        found = sorted(site.number_of(item) for item in items if item["_meta"]["seed"] == seeds[name])
        assert site.verdict == "partial" or found == site.expected, name
    return records


def in_menu(path, text, kind=Shop):
    return kind({path: RARE}, MENU + anchors((path, text)))


def beside_tea(html, path="/tea/rare", **more):
    return Shop({path: RARE}, above={"/tea": f"<aside>{html}</aside>"}, **more)


def test_shops(serve, crawl):
    letters = {f"/a-z?l={letter}": RARE if letter == "Q" else () for letter in ascii_uppercase}
    index = anchors(*((target, target[-1]) for target in letters))
    filters = "".join(f'<li><a href="/tea/{word}">{word}</a></li>' for word in WORDS)
    kinds = {f"/tea/{word}": range(30 + 3 * n, 33 + 3 * n) for n, word in enumerate(WORDS[:4])}
    tile = '<div class="c"><a href="{0}"><img src="{0}.jpg"><h3>{1}</h3></a><span>From £3.00</span></div>'
    tiles = "".join(tile.format(path, path[5:].title()) for path in kinds)
    choice = '<form action="/list"><select name="cat"><option value="7">Rare</option></select></form>'
    trail = f'<p class="breadcrumb">{anchors(("/", "Home"), ("/rare", "Rare"))}</p>'
    sites = {
        "hi-fi": in_menu("/hi-fi", "Hi-Fi"),
        "IT": in_menu("/it/", "IT"),
        "a tag": in_menu("/product-tag/rare", "Rare"),
        "a named page": in_menu("/index.php?page=rare", "Rare"),
        "a page's id": in_menu("/?p=3", "Rare"),
        "a brand": in_menu("/?brand=acme", "Acme"),
        "a form": Shop({"/list?cat=7": RARE}, MENU + choice),
        "an option": Shop({"/rare.html": RARE}, f'{MENU}<select><option value="rare.html">Rare</option></select>'),
        "onclick": Shop({"/rare": RARE}, f"""{MENU}<span onclick="location.href='/rare'">Rare</span>"""),
        "a frame": Shop(menu='<iframe src="/menu.html"></iframe>', pages={"/menu.html": f"<body>{MENU}"}),
        "no menu": Shop(menu="", above={"/": MENU}, front=FRONT),
        "letters": Shop(
            letters | {"/a-z": ALL},
            MENU + anchors(("/a-z", "Index")),
            dict.fromkeys(letters, "<p>No products found.</p>") | {"/a-z": index},
        ),
        "filter papers": beside_tea(anchors(("/tea/filter-papers", "Filter papers")), "/tea/filter-papers"),
        "nofollow": beside_tea('<h3>Categories</h3><ul><li><a rel="nofollow" href="/tea/rare">Rare</a></li></ul>'),
        "untitled boxes": beside_tea(f'<ul>{filters}</ul><ul><li><a href="/tea/rare">Rare</a></li></ul>'),
        "priced tiles": Shop(kinds | {"/tea": ()}, above={"/tea": f"<div>{tiles}</div>"}),
        "breadcrumbs": Shop({"/rare": RARE}, above={30: trail}, mapped=(*ALL, 30)),
        "a linked sitemap": Shop(mapped=(*ALL, 30), head='<link rel="sitemap" href="/named.xml">'),
        "ids before one slug": Shop(
            url=lambda n, _: f"/p/{1000 + n}/mug-350ml", name=lambda n: "Mug", mapped=(*ALL, 30)
        ),
        "model numbers": Shop(url=lambda n, at: f"{at}/levis-{501 + n % 6}", name=lambda n: f"Levis {501 + n % 6}"),
        "images in two sizes": Shop({"/gifts": FRONT}, url=lambda n, at: f"{at}/{WORDS[n]}.html"),
        "a list's name in the query": Shop({"/gifts": FRONT}, url=lambda n, at: f"/product/{WORDS[n]}?list={at[1:]}"),
        "a category's id": Shop({"/gifts": FRONT}, url=lambda n, at: f"/shop/{len(at)}00/mug-{300 + n}"),
        "other URLs in the sitemap": Shop(url=lambda n, at: f"/{WORDS[n]}.html" if at else f"/view/id/{n}", mapped=ALL),
        "languages in the sitemap": Shop(mapped=(*ALL, "/item/1?lang=fr"), pages={"/item/1?lang=fr": shop.detail(99)}),
        "a calendar": in_menu("/calendar", "Calendar"),
        "a template": Shop(
            {"/rare": RARE}, f'{MENU}<script type="text/template">{anchors(("/rare", "Rare"))}</script>'
        ),
        "ids by category": Shop(url=lambda n, at: f"{at}/product/{n % 6}"),
        "ids in the query": Shop(url=lambda n, _: f"/product/show?group={n}"),
        "shared links": Shop(url=lambda n, _: f"/products/{WORDS[n % 6]}"),
        "a former host": Shop(mapped=(30,), pages={"/sitemap.xml": sitemap(f"{OLD}/item/{n}" for n in (*ALL, 30))}),
        "featured without links": Shop(
            pages={"/": lambda one: one.frame(re.sub("</?a[^>]*>", "", f"<h2>Featured</h2>{one.grid(FRONT)}"))}
        ),
        "sampled": Shop(
            {"/tea?sub=1": range(6)},
            above={"/tea": anchors(("/tea?sub=1", "Green")), "/tea?sub=1": '<a rel="next" href="?page=2">Next</a>'},
        ),
        "moved": Shop(menu=MENU + anchors(("/sale", "Sale")), pages={"/sale": redirect("/")}),
        "a subcategory fails": beside_tea(
            anchors(("/tea/rare", "Rare")), pages={"/tea/rare": Reply("Oops", 500)}, verdict="partial"
        ),
        "an outage with suggestions": Shop(
            pages={"/pots": lambda one: one.frame(f"<h1>Sorry</h1><h2>Popular products</h2>{one.grid(range(4))}")},
            verdict="partial",
        ),
    }
    records = check(sites, serve, crawl, "products")
    moved, sampled = (records[sites[name].site.url()]["discovery"]["left_out"] for name in ("moved", "sampled"))
    assert {"reason": "nothing new on its first page", "pattern": "/*?sub", "links": 1} in sampled
    assert {"reason": "redirects to the home page", "pattern": sites["moved"].site.url("/sale"), "links": 1} in moved


def test_news_sites(serve, crawl):
    months = anchors(("/2026/01/", "January 2026"), ("/2026/02/", "February 2026"))
    sites = {
        "legal": in_menu("/legal", "Legal", Paper),
        "UK": in_menu("/uk", "UK", Paper),
        "archives": Paper(
            dict.fromkeys(LISTS, ()) | {"/2026/01/": RARE, "/2026/02/": ALL}, "", {"/": months}, front=FRONT
        ),
        "one slug each day": Paper(url=lambda n, _: f"/2026/03/{n + 1:02}/top-100-songs", mapped=(*ALL, 20)),
        "in two sections": Paper({"/gifts": FRONT}, url=lambda n, at: f"{at}/in-{WORDS[n]}"),
    }
    check(sites, serve, crawl, "articles")


def test_job_boards(serve, crawl):
    careers, few = anchors(("/careers", "Careers")), dict.fromkeys(LISTS, ()) | {"/careers": RARE}
    sites = {
        "its own careers": Board({"/careers": RARE}, MENU + careers, front=FRONT),
        "view all": Board(few | {"/find": ALL}, careers, {"/careers": anchors(("/find", "View all positions"))}),
        "one title in many towns": Board(url=lambda n, _: f"/jobs/{WORDS[n]}/store-manager", mapped=(*ALL, 20)),
    }
    check(sites, serve, crawl, "jobs")


def test_cards_of_variants_whose_page_shows_only_the_first(serve, crawl):
    links = ["/item/0?size=s", "/item/0?size=l", "/item/2#small", "/item/2#large"]
    cards = "".join(shop.card(number).replace(f"/item/{number}", link) for number, link in enumerate(links))
    cards = cards.replace(shop.name_of(1), shop.name_of(0))
    site = serve(
        {"/tea": shop.page(f"<h1>Tea</h1><div>{cards}</div>"), "/item/0": shop.detail(0), "/item/2": shop.detail(2)}
    )
    crawled = crawl([site.url("/tea")], details="true", render="never")
    found = sorted((round(item["price"] * 100), item["sku"]) for item in crawled.items)
    assert found == [(shop.cents_of(number), None if number else "LF-0") for number in range(4)]

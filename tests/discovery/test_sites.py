"""Whole sites from their home page."""

import json
import re
import threading

import pytest

from tests.discovery.shops import ACTIONS, EVERYTHING, SHELVES, Whole, anchors
from tests.support import shop
from tests.support.crawls import wait_until
from tests.support.site import Reply, redirect


def test_every_product_once_and_nothing_that_acts(serve, crawl):
    whole = Whole(serve)
    crawled = crawl([whole.home])
    assert (crawled.prices, crawled.status) == (shop.expected(EVERYTHING), 0)
    targets = [asked.target for asked in whole.site.log]
    assert not [one for one in targets if one.startswith((*ACTIONS, "/fr")) or "sort=" in one or "money=" in one]
    assert len(targets) <= 30
    record = whole.record(crawled)
    found = record["discovery"]
    assert found["sources"] == {"categories": 27}
    assert {one["url"]: one["items"] for one in found["categories"]} == {
        whole.site.url(path): len(numbers) for path, numbers in SHELVES.items()
    }
    reasons = {one["reason"].removesuffix(" on its first page") for one in found["left_out"]}
    assert reasons == {"action", "language", "currency", "filter", "nothing new"}
    assert "4 categories" in record["evidence"]


def test_the_verdict_needs_every_category_and_sources_that_agree(serve, crawl):
    shops = {name: Whole(serve) for name in ("stale", "orphan", "both lack", "cut", "500", "notice", "dead", "deep")}
    shops |= {name: Whole(serve) for name in ("walled", "members", "lost page", "paged tiles", "hidden")}
    shops["stale"].map([*range(20), 97, 98])
    shops["orphan"].map([*EVERYTHING, 40])
    shops["both lack"].map([*range(12), *range(40, 46)])
    shops["cut"].map(EVERYTHING)
    whole_map = shops["cut"].site.pages["/map.xml"]
    whole_map.body = whole_map.body[:700]
    shops["500"].site.pages["/pots/"] = Reply("Oops", 500)
    shops["notice"].site.pages["/pots/"] = shops["notice"].frame("<h1>Bis bald</h1>")
    shops["walled"].site.pages |= dict.fromkeys(("/tea/", "/pots/", "/gifts/"), Reply("No", 403))
    shops["members"].menu += anchors(("/club/lounge/", "Club"))
    shops["members"].site.pages["/club/lounge/"] = Reply("No", 401)
    shops["lost page"].map([*EVERYTHING, 40])
    shops["lost page"].site.pages["/products/ware-40"] = Reply("Oops", 500)
    paged = shops["paged tiles"]
    paged.shelves |= {"/tea/white/": (50, 51, 52), "/tea/red/": (53, 54, 55)}
    paged.site.pages["/tea/"] = lambda asked: paged.frame(
        "<h1>Tea</h1>" + anchors(("/tea/white/", "White"), ("/tea/red/", "Red"))
        if asked.number("page") == 2
        else anchors(("/tea/green/", "Green"), ("/tea/black/", "Black")) + '<a rel="next" href="?page=2">Next</a>'
    )
    hidden = shops["hidden"]  # One category stands among three hundred filters, whose URLs look the same.
    hidden.shelves = {"/gifts/boxes/": (50, 51, 52)} | SHELVES
    colours = anchors(*((f"/gifts/{'x' * (n // 20)}{chr(97 + n % 20)}/", "Red") for n in range(300)))
    boxes = f"<h3>Colour</h3><p>{colours}</p><h3>Kinds</h3><p>{anchors(('/gifts/boxes/', 'Boxes'))}</p>"
    hidden.site.pages["/gifts/"] = hidden.frame(
        f"<h1>Gifts</h1><aside>{boxes}</aside>{hidden.grid(SHELVES['/gifts/'])}"
    )
    shops["dead"].menu += anchors(("/sale/", "Sale"))
    shops["deep"].shelves = {
        f"/pots/{name}/": (50 + n, 60 + n, 70 + n) for n, name in enumerate(("iron", "clay", "glass", "tin"))
    } | SHELVES
    crawled = crawl([one.home for one in shops.values()], render="never")
    verdicts = {name: one.record(crawled)["verdict"] for name, one in shops.items()}
    assert [name for name, verdict in verdicts.items() if verdict != "complete"] == [
        "both lack",
        "cut",
        "500",
        "notice",
        "walled",
        "lost page",
    ]
    assert "/pots/" in shops["notice"].record(crawled)["reason"]
    assert shops["stale"].found_by(crawled) == shops["dead"].found_by(crawled) == shop.expected(EVERYTHING)
    fetched = sorted(asked.path for asked in shops["stale"].site.log if "/ware-" in asked.path)
    assert fetched == ["/products/ware-97", "/products/ware-98"]
    assert shops["orphan"].record(crawled)["discovery"]["sources"] == {"categories": 27, "sitemap": 1}
    assert len(shops["deep"].found_by(crawled)) == 27 + 12
    assert len(paged.found_by(crawled)) == 27 + 6
    assert len(hidden.found_by(crawled)) == 27 + 3


@pytest.mark.parametrize(
    ("path", "arguments", "numbers"),
    [
        ("/tea/", {}, range(17)),
        ("/pots/", {}, range(17, 26)),
        ("/", {"scope": "list"}, (0, 1, 17)),
        ("/", {"exclude": "/tea/|ware-26"}, (3, 13, *range(17, 26))),
        ("/", {"include": "/tea/"}, range(17)),
    ],
)
def test_scope_include_and_exclude(serve, crawl, path, arguments, numbers):
    whole = Whole(serve)
    whole.map(EVERYTHING)
    crawled = crawl([whole.site.url(path)], render="never", **arguments)
    assert (crawled.prices, crawled.status) == (shop.expected(numbers), 0)


def test_a_product_whose_url_names_its_category_in_an_unknown_parameter(serve, crawl):
    class Queries(Whole):
        def product_url(self, number, shelf=""):
            return f"/show.php?nr={number}&wg={len(shelf)}"

    crawled = crawl([Queries(serve).home], render="never")
    assert (crawled.prices, crawled.status) == (shop.expected(EVERYTHING), 0)


def test_a_menu_that_a_script_draws(serve, crawl):
    whole = Whole(serve)
    script = f"<script>menu.innerHTML = {json.dumps(whole.menu)}</script>"
    whole.menu = f'<div id="menu"></div>{script}'
    unseen = crawl([whole.home], render="never", folder="never")
    assert (unseen.prices, unseen.verdicts) == (shop.expected((0, 1, 17)), ["partial"])
    crawled = crawl([whole.home])
    assert (crawled.prices, crawled.status) == (shop.expected(EVERYTHING), 0)
    assert crawled.stats["extractor/fetched/browser"] <= 3


def test_a_menu_that_exists_only_after_clicks_or_under_the_pointer(serve, crawl):
    whole = Whole(serve)
    inner = json.dumps(anchors(("/pots/", "Pots"), ("/gifts/", "Gifts")))
    whole.menu = f"""<button aria-haspopup="true" onclick="fetch('/cart')">Basket</button>
        <button aria-expanded="false" onclick="drawer.innerHTML = first">Shop</button><span id="drawer"></span><script>
        const rest = {inner}, first = `<a href="/tea/">Tea</a>
          <button aria-expanded="false" onclick="this.outerHTML = rest">Wares</button>`</script>"""
    hovered = Whole(serve)
    hovered.shelves |= {"/rare/": (50, 51, 52), "/tins/": (53, 54, 55)}
    hovered.menu += """<ul><li onmouseenter="add(this, '/rare/')"><span>Specials</span></li>
        <li onmouseover="add(this, '/tins/')"><a href="/pots/" aria-haspopup="true">Vessels</a></li></ul><script>
        const add = (entry, to) => entry.insertAdjacentHTML('beforeend', `<a href="${to}">Wares</a>`)</script>"""
    crawled = crawl([whole.home, hovered.home])
    assert (whole.found_by(crawled), crawled.status, whole.site.asked("/cart")) == (shop.expected(EVERYTHING), 0, [])
    assert hovered.found_by(crawled) == shop.expected([*EVERYTHING, *range(50, 56)])


def test_a_category_that_a_script_draws_among_served_ones(serve, crawl):
    whole = Whole(serve)
    whole.head = '<script src="/site.js"></script>'
    whole.shelves["/tea/black/"] = range(12, 16)
    tiles = anchors(("/pots/", "Pots"), ("/gifts/", "Gifts"))
    draw = f"<script>shelf.innerHTML = {json.dumps(whole.grid((16, 50, 51)))}</script>"
    whole.site.pages["/tea/rare/"] = whole.frame(f'<h1>Rare</h1>{tiles}<div id="shelf"></div>{draw}')
    whole.site.pages["/tea/"] = whole.frame(anchors(*((f"/tea/{one}/", one) for one in ("green", "black", "rare"))))
    crawled = crawl([whole.home], settings={"CONCURRENT_REQUESTS_PER_DOMAIN": 1})
    assert (crawled.prices, crawled.status) == (shop.expected([*EVERYTHING, 50, 51]), 0)


def test_a_killed_job_resumes_with_each_product_once(serve, start_crawl, tmp_path):
    whole, reached, go_on = Whole(serve), threading.Event(), threading.Event()
    whole.map([*EVERYTHING, 40])

    def held(asked):
        reached.set()
        go_on.wait(60)
        return whole.answer(asked)

    whole.site.pages["/tea/black/"] = held
    options = {"render": "never", "settings": {"JOBDIR": tmp_path / "job"}}
    first = start_crawl([whole.home], **options)
    wait_until(lambda: reached.is_set() and len(whole.site.asked("/tea/green/")) == 3)
    first.kill()
    go_on.set()
    second = start_crawl([whole.home], **options).wait()
    assert (second.prices, second.status) == (shop.expected([*EVERYTHING, 40]), 0)
    assert len(whole.site.asked("/")) == 1


def test_a_rerun_finishes_what_a_limit_cut_short(serve, crawl):
    whole = Whole(serve)
    whole.map([*EVERYTHING, 40])
    first = crawl([whole.home], render="never", max_pages=5)
    assert first.verdicts == ["partial"]
    second = crawl(None, render="never", rerun="last", output=["-o", first.feed])
    assert (second.prices, second.status) == (shop.expected([*EVERYTHING, 40]), 0)


def test_a_rerun_of_a_stopped_crawl_still_checks_the_sitemap(serve, crawl):
    whole = Whole(serve)
    whole.map([*EVERYTHING, 40])
    first = crawl([whole.home], render="never", settings={"CLOSESPIDER_ITEMCOUNT": 3})
    assert (first.verdicts, whole.site.asked("/map.xml")) == (["partial"], [])
    again = {"render": "never", "rerun": "last", "output": ["-o", first.feed]}
    assert "give its rerun the same" in crawl(None, variants="true", **again).log
    second = crawl(None, **again)
    assert (second.prices, second.status) == (shop.expected([*EVERYTHING, 40]), 0)


def shop_with_shared_links():
    """The jug's page has a size that no card shows, the bowl's has none, and the large cup leads to the small one."""
    card = '<div class="ware"><a href="/item/{0}"><img src="/{0}{1}.jpg"><h4>{2}</h4></a><b>£{1}.00</b></div>'
    shown = [("jug", 5), ("jug", 6), ("bowl", 5), ("bowl", 6), ("cup", 5)]
    sizes = "".join(f"<option>{size} - £{price}.00</option>" for price, size in enumerate("SML", 5))
    swatch = '<div><a class="swatch" href="/item/cup-large">Large</a></div>'
    options = {"jug": f'<select name="size">{sizes}</select>', "bowl": "", "cup": swatch}
    main = '<h1>{}</h1><p class="price">£5.00</p>{}<button>Add to basket</button>'
    pages = {f"/item/{name}": shop.page(main.format(name.title(), html)) for name, html in options.items()}
    cards = "".join(card.format(name, price, name.title()) for name, price in shown)
    return pages | {"/jugs": shop.page(f"<h1>Jugs</h1><div>{cards}</div>"), "/item/cup-large": redirect("/item/cup")}


def test_cards_that_show_fewer_variants_than_their_page_offers_without_prices(serve, crawl):
    pages = shop_with_shared_links()
    pages["/item/jug"] = re.sub(r" - £\d\.00", "", pages["/item/jug"])
    crawled = crawl([serve(pages).url("/jugs")], variants="true", render="never")
    assert sorted(item["price"] for item in crawled.items if item["name"] == "Jug") == [5, 6]
    (record,) = crawled.seeds.values()
    assert record["verdict"] == "partial"
    assert "2 of its 3 variants" in record["reason"]


def test_variants_on_pages_of_their_own_and_on_one_page(serve, crawl):
    def product(asked):
        colour = asked.path.rpartition("-")[2]
        swatches = "".join(f'<a class="swatch" href="/item/mug-{one}">{one}</a>' for one in ("red", "blue"))
        sizes = "".join(f"<option>{size} - £{price}.00</option>" for size, price in (("S", len(colour)), ("L", 9)))
        main = f'<h1>Mug</h1><p class="price">£{len(colour)}.00</p><div>{swatches}</div>'
        main += f'<select name="size">{sizes}</select>'
        return shop.page(f"{main}<p>SKU: MUG-1</p><button>Add to basket</button>")

    listing = shop.page("<h1>Mugs</h1>" + shop.grid(range(3)).replace("/item/0", "/item/mug-red"))
    listing = listing.replace(shop.name_of(0), "Mug")
    site = serve({"/mugs": listing, "/item/1": shop.detail(1), "/item/2": shop.detail(2), "*": product})
    shared = serve(shop_with_shared_links())
    crawled = crawl([site.url("/mugs"), shared.url("/jugs")], variants="true", render="never")
    others = [(item["name"], item["price"]) for item in crawled.items if item["_meta"]["seed"] == shared.url("/jugs")]
    assert sorted(others) == [("Bowl", 5), ("Bowl", 6), ("Cup", 5), ("Jug", 5), ("Jug", 6), ("Jug", 7)]
    mugs = [item for item in crawled.items if item["name"] == "Mug"]
    assert sorted((*item["options"].values(), item["price"]) for item in mugs) == [
        *(("blue", "L", 9), ("blue", "S", 4), ("red", "L", 9), ("red", "S", 3))
    ]
    assert (len({item["group_id"] for item in mugs}), len(crawled.items), crawled.status) == (1, 12, 0)


def marked(kind, **values):
    data = {"@context": "https://schema.org", "@type": kind, **values}
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


TEXT = "<p>The committee met on a wet Tuesday and agreed, after much talk, to meet again in the spring.</p>" * 6


def teasers(folder, numbers):
    teaser = (
        '<article><h2><a href="{0}{1}">What happened in the town, part {1}</a></h2><p>A short word on it.</p></article>'
    )
    return "".join(teaser.format(folder, number) for number in numbers)


def test_a_news_site_by_its_sections(serve, crawl):
    menu = f"<nav>{anchors(('/world', 'World'), ('/sport', 'Sport'), ('/mission', 'Mission'))}</nav>"

    def story(asked):
        title = f"What happened in the town, part {asked.path.rpartition('/')[2]}"
        html = f"{marked('NewsArticle', headline=title, datePublished='2026-03-01')}<h1>{title}</h1>{TEXT}"
        return shop.page(f"<article>{html}</article>") if asked.path.startswith("/story/") else None

    pages = {"/": range(3), "/world": range(2, 7), "/sport": range(7, 11)}
    pages = {path: shop.page(f"{menu}<h1>News</h1>{teasers('/story/', numbers)}") for path, numbers in pages.items()}
    site = serve(pages | {"/mission": shop.page(f"{menu}<article><h1>Our mission</h1>{TEXT}</article>"), "*": story})
    crawled = crawl([site.url()], "articles", render="never")
    assert sorted(int(item["headline"].split()[-1]) for item in crawled.items) == list(range(11))
    assert crawled.status == 0


def test_a_company_by_its_careers_page(serve, crawl):
    def posting(asked):
        title = f"Tea taster, grade {asked.path.rpartition('/')[2]}"
        html = f"{marked('JobPosting', title=title, description=TEXT)}<h1>{title}</h1>{TEXT}"
        return shop.page(html) if asked.path.startswith("/careers/job/") else None

    def home(careers):
        menu = f"<nav>{anchors(('/tea', 'Tea'), ('/pots', 'Pots'))}</nav>"
        return shop.page(
            f"{menu}<h1>Leaf</h1>{teasers('/news/', range(4))}<footer>{anchors((careers, 'Careers'))}</footer>"
        )

    pages = {
        "/": home("/careers"),
        "/careers": shop.page(f"<h1>Life here</h1>{anchors(('/careers/all', 'Open roles'))}"),
    }
    site = serve(
        pages | {"/careers/all": shop.page(f"<h1>Jobs</h1>{teasers('/careers/job/', range(4))}"), "*": posting}
    )
    elsewhere = serve({"/": home(site.url("/board"))})
    crawled = crawl([site.url(), elsewhere.url()], "jobs", render="never")
    assert (len(crawled.items), crawled.verdicts) == (4, ["complete", "partial"])
    assert site.url("/board") in crawled.seeds[elsewhere.url()]["reason"]
    assert not [asked for asked in site.log if asked.path.startswith(("/news", "/tea", "/board"))]

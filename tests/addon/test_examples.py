"""The spiders of docs/extending.md, as they stand there."""

from tests.support import shop
from tests.support.examples import example_text
from tests.support.site import Reply, redirect


def test_one_line_in_a_crawl_spider(serve, project):
    links = '<a href="/shelf/tea">Tea</a> <a href="/shelf/pots">Pots</a> <a href="/about">About</a>'
    site = serve(
        {"/shelves": shop.page(links), "/shelf/tea": shop.listing(14), "/shelf/pots": shop.listing(7, first=50)}
    )
    theirs = project(site, example_text("shelves.py"))
    assert theirs.crawl(spider="shelves") == 0
    assert (theirs.prices, site.asked("/about")) == (shop.expected([*range(14), *range(50, 57)]), [])


def test_a_login_and_then_extraction(serve, project):
    def login(asked):
        is_right = (asked.method, asked.body) == ("POST", b"user=buyer&password=s3same")
        return redirect("/account", **{"Set-Cookie": "member=yes"}) if is_right else Reply("", 403)

    def prices(asked):
        return shop.listing(14)(asked) if asked.cookies == {"member": "yes"} else Reply("", 403)

    site = serve({"/login": login, "/account": shop.page("<h1>Hello</h1>"), "/members/prices": prices})
    theirs = project(site, example_text("members.py"))
    assert (theirs.crawl(spider="members"), theirs.prices) == (0, shop.expected(range(14)))
    assert not [path for path in theirs.folder.rglob("*.json*") if b"s3same" in path.read_bytes()]


def test_own_links_beside_ours(serve, project):
    links = '<a class="clearance" href="/item/90">Last one</a>'
    links += "".join(f'<a class="voucher" href="/voucher/{kind}">Voucher</a>' for kind in ("good", "bad"))
    site = serve(
        {
            "/tea": lambda asked: shop.listing(14)(asked).replace("<footer>", f"<footer>{links}"),
            "/item/90": shop.detail(90),
            "/voucher/good": shop.page('<h1>Voucher</h1><data value="25"></data>'),
            "/voucher/bad": shop.page('<h1>Torn voucher</h1><data value="garbage"></data>'),
        }
    )
    theirs = project(site, example_text("outlet.py"))
    theirs.crawl("-a", f"seeds={site.url('/tea')}", spider="outlet")
    assert theirs.prices == [*shop.expected([*range(14), 90]), ("Voucher", 25)]
    assert [reject["item"]["price"] for reject in theirs.lines("rejects")] == ["garbage"]
    assert (theirs.outcome(site.url("/item/90")), len(site.asked("/item/90"))) == ("extracted", 1)


def test_a_pipeline_and_a_spider_middleware(serve, project):
    site = serve({"/tea": shop.listing(28)})
    theirs = project(site, example_text("sieves.py"))
    assert theirs.crawl("-a", f"seeds={site.url('/tea')}", spider="bargains") == 3
    assert theirs.prices == shop.expected(range(5))
    assert (len(site.asked("/tea")), theirs.outcome(site.url("/tea?page=3"))) == (2, "skipped")

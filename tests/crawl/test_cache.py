"""With EXTRACTOR_CACHE, a second run reads stored pages."""

from tests.crawl.helpers import CHALLENGE, check_counts, fetched, scrolling_pages
from tests.support import shop
from tests.support.site import Reply, redirect

CACHE = {"EXTRACTOR_CACHE": True}


def other_schema(folder):
    text = "from extractor import Product\n\nclass Ware(Product):\n    colour: str | None = None\n"
    (folder / "models.py").write_text(text)
    return {"spider": "items", "schema": f"{folder / 'models.py'}:Ware"}


def test_plain_pages_are_stored_revalidated_and_never_an_error_or_a_block(serve, crawl, tmp_path):
    def tagged(asked):
        if asked.headers["If-None-Match"] == '"1"':
            return Reply("", 304)
        return Reply(shop.detail(100), headers={"ETag": '"1"'})

    site = serve({"/tea": shop.listing(70), "/item/100": tagged, "/old": redirect("/new"), "/new": shop.detail(200)})
    site.pages |= {"/broken": Reply("", 500), "/wall": CHALLENGE, "/item/7000": shop.page("<h1>Page not found</h1>")}
    bad = {"/broken", "/wall", "/item/7000"}
    seeds, wanted = list(map(site.url, ["/tea", "/item/100", "/old", *bad])), shop.expected([*range(14), 100, 200])
    first = crawl(seeds, settings=CACHE, max_depth=1)
    times, before = {item["name"]: item["_meta"]["fetched_at"][:16] for item in first.items}, len(site.log)

    second = crawl(seeds, settings=CACHE, max_depth=1, **other_schema(tmp_path))
    assert (second.prices, set(fetched(site, before))) == (wanted, bad)
    assert {item["_meta"]["fetched_by"] for item in second.items} == {"cache"}
    assert all(item["_meta"]["fetched_at"][:16] <= times[item["name"]] for item in second.items)
    check_counts(second)

    site.pages["/new"] = shop.detail(201)
    expired = crawl(seeds, settings=CACHE | {"EXTRACTOR_CACHE_SECONDS": 0}, max_depth=1)
    assert expired.prices == shop.expected([*range(14), 100, 201])
    assert [asked.headers["If-None-Match"] for asked in site.asked("/item/100")] == [None, '"1"']


def test_rendered_scrolled_and_replayed_pages_cost_no_fetch_the_second_time(serve, crawl, tmp_path):
    replayed = serve(scrolling_pages(120))
    # Its batches come from no request, so it is scrolled to its end.
    rows = [shop.record(n) for n in range(200, 236)]
    script = f"""const rows = {rows}; const more = () => add(rows.splice(0, 12)); more();
    onscroll = () => innerHeight + scrollY > document.body.scrollHeight - 200 && more();"""
    scrolled = serve({"/tea": shop.app(script)})
    sites, wanted = (replayed, scrolled), shop.expected([*range(120), *range(200, 236)])
    seeds = [site.url("/tea") for site in sites]
    first = crawl(seeds, settings=CACHE | {"EXTRACTOR_RATE": 4, "EXTRACTOR_BURST": 1})
    assert first.prices == wanted
    calls = [asked.at for asked in replayed.asked("/api") if not asked.from_browser]
    assert calls[-1] - calls[0] >= (len(calls) - 2) / 4 > 1  # the site's bucket covers them
    assert {item["_meta"]["fetched_by"] for item in first.items} == {"api", "browser"}
    before = [len(site.log) for site in sites]
    for options in ({}, other_schema(tmp_path)):
        again = crawl(seeds, settings=CACHE, **options)
        assert (again.status, again.prices) == (0, wanted)
        assert [len(site.log) for site in sites] == before

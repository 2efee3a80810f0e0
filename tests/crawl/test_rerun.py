"""`-a rerun=` fetches only what an earlier run left undone."""

import signal

from tests.crawl.helpers import Gate, check_counts, fetched
from tests.support import shop
from tests.support.site import Reply


def test_a_rerun_fills_the_gaps_and_can_itself_be_resumed(serve, crawl, start_crawl, tmp_path):
    tea = shop.listing(35)
    site = serve({"/tea": lambda asked: Reply("", 500) if asked.number("page") == 3 else tea(asked)})
    site.pages |= {"/pots": shop.listing(7, first=100), "/cups": Reply("", 503)}
    seeds = [{"url": site.url(path), "team": path} for path in ("/tea", "/pots", "/cups", "/gone")]
    options = {"settings": {"JOBDIR": tmp_path / "job"}, "output": ["-o", tmp_path / "items.jsonl"]}
    first = crawl(seeds, **options)
    assert first.verdicts == ["partial", "complete", "failed", "gone"]
    assert f"rerun={first.run.name}" in first.log

    refused = crawl(seeds, rerun="last")
    assert (refused.status, len(refused.items)) == (2, 35)
    assert "-O would empty" in refused.log

    gate, before = Gate(shop.listing(14, first=100), lambda asked: asked.number("page") == 2), len(site.log)
    site.pages |= {"/tea": tea, "/cups": gate}
    killed = start_crawl(seeds, rerun="last", **options)
    assert gate.reached.wait(60)
    killed.send(signal.SIGKILL)
    killed.wait()
    gate.opened.set()
    second = crawl(seeds, rerun="last", **options)
    assert (second.status, second.prices) == (0, shop.expected([*range(35), *range(100, 114)]))
    assert set(fetched(site, before)) == {"/tea?page=3", "/cups", "/cups?page=2"}
    assert all(item["_meta"]["seed"].endswith(item["_meta"]["team"]) for item in second.items)
    check_counts(second)

    before = len(site.log)
    third = crawl(None, rerun="last", **options)
    assert (third.status, len(site.log), len(third.items)) == (0, before, 49)
    assert "left nothing to do" in third.log


def test_a_card_stands_in_for_a_failing_detail_page_until_a_rerun_reads_it(serve, crawl, tmp_path):
    site = serve({"/tea": shop.listing(7)} | {f"/item/{n}": shop.detail(n) for n in range(7)})
    site.pages |= {"/item/2": Reply("", 500), "/item/3": Reply("", 403), "/item/4": None}
    first = crawl([site.url("/tea")], details="true")
    assert (first.status, first.verdicts, first.prices) == (3, ["partial"], shop.expected([0, 1, 2, 3, 5, 6]))
    cards = [item for item in first.items if item["sku"] is None]
    assert sorted(item["name"] for item in cards) == sorted(map(shop.name_of, (2, 3)))
    assert all("detail page was not read" in item["_meta"]["conflicts"][0] for item in cards)
    check_counts(first)

    first_prices = first.prices
    site.pages["/item/2"], before = shop.detail(2), len(site.log)
    second = crawl(None, rerun="last", details="true", output=["-o", first.feed])
    assert (second.status, sorted(fetched(site, before))) == (3, ["/item/2", "/item/3"])
    assert second.prices == first_prices
    whole = second.items[-1]
    assert whole["sku"] == "LF-2"
    assert whole["_meta"]["key"] in [card["_meta"]["key"] for card in cards]

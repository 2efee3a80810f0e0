"""`scrapy tune`."""

import itertools
import json

import pytest
from scrapy.settings import Settings

from extractor.reports.samples import tuning
from extractor.reports.samples.sample import Sample
from tests.commands.running import scrapy
from tests.support import shop
from tests.support.site import Reply

SETTINGS = Settings({"EXTRACTOR_BURST": 3, "CONCURRENT_REQUESTS_PER_DOMAIN": 4})


def advice(seconds, *, interval=0, renders=40, most_used=64):
    pages = [{"seed": "https://shop.example/", "outcome": "extracted", "reason": ""}] * 40
    trials = []
    for width, took in zip((1, 2, 4, 8), seconds, strict=True):
        stats = {"extractor/fetched/browser": renders, "extractor/browser/peak_contexts": min(width, most_used)}
        trials.append(
            tuning.Trial(width, Sample([], pages, stats=stats, seconds=took, intervals={"shop.example": interval}))
        )
    return "\n".join(tuning.advice(trials, SETTINGS))


@pytest.mark.parametrize(
    ("seconds", "options", "said"),
    [
        ((40, 21, 12, 11.5), {}, "use EXTRACTOR_MAX_CONTEXTS=4."),
        ((40, 21, 22, 30), {}, "use EXTRACTOR_MAX_CONTEXTS=2."),
        ((40, 21, 12, 7), {}, "had not flattened at 8"),
        ((24, 21, 21, 21), {"interval": 0.5}, "The rate limit, not the pool"),
        ((4, 4, 4, 4), {"renders": 1}, "rendered 1 of 40 pages"),
        ((40, 40, 40, 40), {"most_used": 1}, "No more than 1 context had work"),
    ],
)
def test_the_advice_names_what_limits(seconds, options, said):
    assert said in advice(seconds, **options)


def test_a_slow_pool_is_not_blamed_on_the_rate():
    assert "rate limit" not in advice((200, 110, 60, 58), interval=0.5)


def test_every_width_renders_the_same_pages(serve, tmp_path):
    site = serve({"/a": shop.listing(70), "/b": shop.listing(70, first=100)})
    seeds = json.dumps([site.url("/a"), site.url("/b")])
    done = scrapy(tmp_path, "tune", seeds, "--widths", "1,2", "--pages", "2", "-a", "render=always")
    assert done.returncode == 0
    assert sum("█" in line for line in done.stdout.splitlines()) == 2
    assert "Every width gave the same 14 items." in done.stdout
    assert sorted(site.rendered) == ["/a"] * 3 + ["/b"] * 3
    assert list(tmp_path.iterdir()) == []


def test_differing_items_are_named_also_behind_a_sitemap(serve, tmp_path):
    visits = itertools.count(1)
    site = serve({"*": lambda asked: shop.detail(int(asked.path[6:])).replace("LF-", f"LF{next(visits)}-")})
    entries = "".join(f"<url><loc>{site.url(f'/item/{n}')}</loc></url>" for n in range(30))
    site.pages["/sitemap.xml"] = Reply(f"<urlset>{entries}</urlset>", type="application/xml")
    done = scrapy(tmp_path, "tune", site.url("/sitemap.xml"), "--widths", "1,2", "--pages", "4")
    assert done.returncode == 3
    assert "Width 2 did not give the items of width 1: 3 missing and 3 others" in done.stdout
    assert len({asked.path for asked in site.log if asked.path.startswith("/item/")}) == 3

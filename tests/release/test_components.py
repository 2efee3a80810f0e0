"""A project may switch off or reorder the released pipelines and middlewares by their paths."""

import pytest

from tests.release import pages, project
from tests.release.project import prices_of, settings
from tests.support.crawls import read_lines
from tests.support.site import Reply, redirect

VALIDATE, DEDUPE = "extractor.pipelines.validate.Validate", "extractor.pipelines.dedupe.Dedupe"
EXTRACTION = "extractor.middlewares.extraction.Extraction"
DOWNLOADER = ["bounds.Bounds", "cache.Cache", "robots.Robots", "politeness.Politeness", "refresh.Refresh"]
DOWNLOADER = [f"extractor.middlewares.{name}" for name in (*DOWNLOADER, "cookies.Cookies", "proxies.Proxies")]

OWN = """
import json

class Witness:
    def process_item(self, item):
        with open("witnessed.jsonl", "a") as file:
            print(json.dumps({"name": item["name"], "price": type(item["price"]).__name__}), file=file)
        return item

class Spoiler:
    def process_item(self, item):
        if item["name"].endswith("No. 3"):
            item["price"] = -1
        return item

class Branding:
    async def process_spider_output(self, response, result):
        async for output in result:
            if isinstance(output, dict):
                output["brand"] = "Ours"
            yield output
"""


@pytest.fixture
def overlapping(user):
    """`overlapping(**settings)` crawls two lists that share six items."""
    (user.folder / "own.py").write_text(OWN)
    user.site.pages["/sale"] = pages.listing(range(15, 21))
    user.site.pages["/tea"] = pages.listing(range(21))

    def crawl(**values):
        return user.run("crawl", "products", *project.seeds("/tea", "/sale"), *project.PLAIN, *settings(**values))

    return crawl


def test_the_pipelines_are_switched_off(user, overlapping):
    assert overlapping(ITEM_PIPELINES={"own.Spoiler": 50, VALIDATE: None, DEDUPE: None}) == 0
    assert len(user.items) == 21 + 6
    assert [item["name"] for item in user.items if item["price"] == -1] == [pages.name_of(3)]


def test_the_pipelines_and_the_spider_middleware_are_reordered(user, overlapping):
    pipelines = {"own.Witness": 200, DEDUPE: 300, "own.Spoiler": 400, VALIDATE: 500}
    overlapping(ITEM_PIPELINES=pipelines, SPIDER_MIDDLEWARES={"own.Branding": 543, EXTRACTION: 600})
    witnessed = read_lines(user.folder / "witnessed.jsonl")
    assert (len(witnessed), {item["price"] for item in witnessed}) == (21 + 6, {"Decimal"})
    assert prices_of(user.items) == pages.prices(number for number in range(21) if number != 3)
    assert {item["brand"] for item in user.items} == {"Ours"}
    assert (user.stats["extractor/rejects"], user.stats["extractor/duplicates"]) == (1, 6)


@pytest.mark.parametrize("places", ["moved", "off"])
def test_the_downloader_middlewares_do_their_work_unless_switched_off(user, serve, places):
    site, proxy = user.site, serve({})
    proxy.answer = lambda asked: site.log.append(asked) or site.answer(asked)
    busy = iter([Reply(status=429, headers={"Retry-After": "0"})] * 3)
    site.pages |= {
        "/robots.txt": Reply("User-agent: *\nDisallow: /item/1\n", type="text/plain"),
        "/door": redirect("/trays", **{"Set-Cookie": "visit=1"}),
        "/moved": '<meta http-equiv="refresh" content="0; url=/item/2">',
        "/item/3": lambda asked: next(busy, None) or site.pages["*"](asked),
    }
    priorities = {"moved": [60, 95, 110, 570, 585, 710, 745], "off": [None] * 7}[places]
    values = {
        "DOWNLOADER_MIDDLEWARES": dict(zip(DOWNLOADER, priorities, strict=True)),
        "EXTRACTOR_CACHE": 1,
        "EXTRACTOR_PROXIES": proxy.origin,
        "EXTRACTOR_HEADERS": {pages.ORIGIN: {"X-Key": "k"}},
    }
    seeds = project.seeds("/item/1", "/door", "/moved", "/item/3")
    assert user.run("crawl", "products", *seeds, *project.PLAIN, *settings(**values)) == 3
    trays = site.asked("/trays")
    working = {
        "Bounds": trays[0].headers["X-Key"] == "k",
        "Cache": any(user.state.glob("pages/*/*")),
        "Robots": not site.asked("/item/1"),
        "Politeness": len(site.asked("/item/3")) > 3,
        "Refresh": bool(site.asked("/item/2")),
        "Cookies": "visit" in trays[0].cookies,
        "Proxies": bool(proxy.log),
    }
    assert working == dict.fromkeys(working, places != "off")
    assert set(pages.prices(pages.TRAYS)) <= set(prices_of(user.items))

"""Whole crawls with a model, from the command line to the feed."""

import json
import os
import time

import pytest

from tests.llm import scripted
from tests.llm.scripted import ScriptedModel
from tests.llm.tours import Tour, card, listing_html, read_tour, redesigned, tours

SCHEMA = "tests.llm.tours:Tour"
FIELDS = list(Tour.model_fields)


@pytest.fixture
def tour_site(serve):
    """`tour_site(pages, size)` gives the seeds and the items that a feed should hold."""

    def start(pages, size):
        def page(asked):
            number = asked.number("page")
            onward = f'<a rel="next" href="?page={number + 1}">Next</a>' * (number < pages)
            return listing_html(tours(number, size, site.origin), after=onward)

        site = serve({"/tours": page})
        expected = [Tour(**item).model_dump(mode="json") for item in tours(1, pages * size, site.origin)]
        return [site.url("/tours")], {item["title"]: item | {"price": float(item["price"])} for item in expected}

    return start


def by_title(crawled):
    items = [{name: item[name] for name in FIELDS} for item in crawled.items]
    return {item["title"]: item | {"price": item["price"] and float(item["price"])} for item in items}


def test_three_calls_serve_a_crawl_and_the_next(crawl, tour_site):
    seeds, expected = tour_site(12, 8)
    with ScriptedModel(read_tour) as model:
        settings = model.settings | {"EXTRACTOR_LLM_CACHE": False, "EXTRACTOR_SLOTS": False}
        for calls in (3, 0):
            crawled = crawl(seeds, "items", schema=SCHEMA, render="never", settings=settings)
            assert (crawled.status, by_title(crawled), crawled.stats.get("extractor/llm/calls", 0)) == (
                0,
                expected,
                calls,
            )
            assert "sk-for-tests" not in crawled.log


def test_no_invented_value_reaches_the_feed(crawl, tour_site):
    seeds, expected = tour_site(6, 4)
    lies = scripted.invents(price="1.99", town="Atlantis", url="https://b.example/", places_left="N/A")
    script = [
        scripted.status(400),
        *[lies] * 5,
        scripted.truncates(),
        scripted.borrows("day"),
        scripted.garbles,
        scripted.repeats_the_example,
        scripted.status(429, headers={"Retry-After": "0"}),
        scripted.chats,
        scripted.refuses,
        scripted.leaves_out_a_quarter,
    ]
    with ScriptedModel(read_tour, script) as model:
        settings = model.settings | {"EXTRACTOR_STRATEGY": "llm"}
        crawled = crawl(seeds, "items", schema=SCHEMA, render="never", settings=settings)
    assert not model.script
    assert len(crawled.items) >= 20
    for title, item in by_title(crawled).items():
        assert all(value in (None, expected[title][name]) for name, value in item.items())
    assert crawled.stats["extractor/llm/values_dropped"] >= 8


def test_a_refusal_is_a_failed_page(crawl, tour_site):
    seeds, _ = tour_site(1, 4)
    with ScriptedModel(read_tour, then=scripted.refuses) as model:
        crawled = crawl(seeds, "items", schema=SCHEMA, render="never", settings=model.settings | {"EXTRACTOR_SLOTS": 0})
    (page,) = crawled.pages
    assert (crawled.status, crawled.items, page["outcome"]) == (3, [], "failed")
    assert "refused" in page["reason"]


def test_examples_serve_until_a_redesign_which_fails_the_page(crawl, serve, tmp_path):
    site = serve({"/tours": lambda asked: listing_html(tours(1), redesigned if asked.number("page") > 1 else card)})
    rows = [{"title": item["title"], "town": item["town"]} for item in tours(1)[:3]]
    (tmp_path / "examples.json").write_text(json.dumps({"url": site.url("/tours"), "items": rows}))
    seeds = [site.url("/tours"), site.url("/tours?page=2")]
    crawled = crawl(seeds, "items", schema=SCHEMA, examples=tmp_path / "examples.json", render="never")
    assert [item["town"] for item in crawled.items] == [item["town"] for item in tours(1)]
    assert (crawled.status, crawled.outcomes) == (3, dict(zip(seeds, ["extracted", "failed"], strict=True)))


@pytest.mark.real_model
@pytest.mark.timeout(1800)
@pytest.mark.skipif(not os.environ.get("EXTRACTOR_TEST_LLM"), reason="EXTRACTOR_TEST_LLM names no model server")
def test_a_real_model_reads_every_page(start_crawl, tour_site, capsys):
    pages = 2
    seeds, expected = tour_site(pages, 6)
    settings = {
        "EXTRACTOR_PROFILE": "fast,local_llm",
        "EXTRACTOR_STRATEGY": "llm",
        "EXTRACTOR_LLM_MODEL": os.environ.get("EXTRACTOR_TEST_LLM_MODEL", "smollm2"),
        "OPENAI_BASE_URL": os.environ["EXTRACTOR_TEST_LLM"],
    }
    began = time.monotonic()
    crawled = start_crawl(seeds, "items", schema=SCHEMA, render="never", settings=settings).wait(1700)
    seconds, got = time.monotonic() - began, by_title(crawled)
    pairs = [(got.get(title, {}).get(name), item[name]) for title, item in expected.items() for name in FIELDS]
    right = sum(ours == true for ours, true in pairs)
    figures = {
        "items right": f"{sum(got.get(title) == item for title, item in expected.items())} of {len(expected)}",
        "values right": f"{right} of {len(pairs)}",
        "calls": crawled.stats["extractor/llm/calls"],
        "seconds a page": round(seconds / pages),
    }
    with capsys.disabled():
        print("\n" + json.dumps(figures))
    assert (crawled.status, got.keys()) == (0, expected.keys())
    assert all(ours in (None, true) for ours, true in pairs)
    assert right >= 0.9 * len(pairs)

"""Every URL has one outcome, every seed a verdict, and the exit status follows from them."""

import json

import pytest

from tests.crawl.helpers import CHALLENGE, check_counts, endings, fetched, in_turn, misbehaving, verdicts
from tests.support import shop
from tests.support.crawls import read_lines
from tests.support.site import Reply, redirect


def failing_at(page, handler, status=500):
    return lambda asked: Reply("", status) if asked.number("page") == page else handler(asked)


def test_every_outcome_and_verdict(serve, crawl):
    site = serve(
        {
            "/robots.txt": Reply("User-agent: *\nDisallow: /private", type="text/plain"),
            "/tea": shop.listing(14),
            "/same-tea": shop.listing(7),
            "/flaky": in_turn(Reply(hang_up=True), Reply("", 502), shop.listing(7, first=100)),
            "/cut": failing_at(2, shop.listing(21, first=200), 400),
            "/short": shop.page("<h1>Tea things</h1><p>120 results</p>" + shop.grid(range(300, 307))),
            "/about": shop.page("<h1>About us</h1><p>We like tea.</p>"),
            "/challenge": CHALLENGE,
            "/denied": Reply("no", 403, type="text/plain"),
            "/broken": Reply("", 500),
            "/loop": redirect("/loop"),
            "/terms.pdf": Reply(b"%PDF-1.4", type="application/pdf"),
            "/item/900": redirect("/tea"),
            "/item/901": shop.page("<h1>Sorry, this product was not found</h1>" + shop.grid(range(400, 404))),
            "/old/item/5": redirect("/item/500"),
            "/item/500": shop.detail(500),
            "/spoilt": shop.listing(7, first=600),
        }
    )
    wanted = {
        "/tea": ("extracted", "complete"),
        "/same-tea": ("extracted", "complete"),
        "/flaky": ("extracted", "complete"),
        "/old/item/5": ("extracted", "complete"),
        "/about": ("empty", "partial"),
        "/cut": ("extracted", "partial"),
        "/short": ("extracted", "partial"),
        "/spoilt": ("extracted", "partial"),
        "/challenge": ("blocked", "blocked"),
        "/denied": ("blocked", "blocked"),
        "/private": ("disallowed", "blocked"),
        "/broken": ("failed", "failed"),
        "/loop": ("failed", "failed"),
        "/terms.pdf": ("skipped", "failed"),
        "/item/900": ("failed", "gone"),
        "/item/901": ("failed", "gone"),
        "/item/902": ("failed", "gone"),
    }
    pipelines, env = misbehaving("raise", shop.name_of(600))
    done = crawl([*map(site.url, wanted), site.url("/tea?utm_source=mail")], settings=pipelines, env=env)
    pages, seeds = endings(done, site), verdicts(done, site)
    assert {target: (pages[target][0], verdict) for target, verdict in seeds.items()} == wanted
    assert pages.keys() - wanted.keys() == {"/tea?page=2", "/cut?page=2", "/cut?page=3"}
    assert done.status == 3
    numbers = [
        *range(14),
        *range(100, 107),
        *range(200, 207),
        *range(214, 221),
        *range(300, 307),
        500,
        *range(601, 607),
    ]
    assert done.prices == shop.expected(numbers)
    assert done.stats["extractor/duplicates"] == 7
    assert "states 120 results, but 7 were found" in done.seeds[site.url("/short")]["reason"]
    assert "page=2: HTTP 400" in done.seeds[site.url("/cut")]["reason"]
    assert (len(site.asked("/broken")), site.asked("/private")) == (3, [])
    check_counts(done, tracebacks=1)


def test_a_seed_that_runs_into_anothers_pages_shares_its_fate(serve, crawl):
    site = serve({"/cut": failing_at(4, shop.listing(35)), "/whole": shop.listing(21, first=100)})
    targets = ["/cut", "/cut?page=2", "/cut?page=3", "/whole", "/whole?page=2"]
    done = crawl(list(map(site.url, targets)))
    assert verdicts(done, site) == dict(zip(targets, ["partial"] * 3 + ["complete"] * 2, strict=True))
    assert "page=4: HTTP 500" in done.seeds[site.url("/cut")]["reason"]
    check_counts(done)


def test_limits_mark_a_seed_partial_unless_it_ended_within_them(serve, crawl):
    site = serve({"/long": shop.listing(70), "/two": shop.listing(14, first=100)})
    shallow = crawl([site.url("/long"), site.url("/two")], max_depth=1, folder="depth")
    assert (shallow.status, shallow.verdicts) == (3, ["partial", "complete"])
    assert shallow.prices == shop.expected([*range(14), *range(100, 114)])
    before = len(site.log)
    few = crawl([site.url("/long")], max_pages=3, folder="pages")
    assert (few.status, len(fetched(site, before)), few.prices) == (3, 3, shop.expected(range(21)))
    assert endings(few, site)["/long?page=4"] == ("skipped", "max_pages was reached")
    check_counts(few)


def test_extra_columns_reach_the_items_and_bad_rows_are_named(serve, crawl, tmp_path):
    site = serve({"/tea": shop.listing(14)})
    (tmp_path / "seeds.csv").write_text(f"url,team,run\nftp://x/y,a,1\n{site.url('/tea')},green,7\nnot a url,b,2\n")
    done = crawl(tmp_path / "seeds.csv")
    assert (done.status, done.verdicts, len(done.items)) == (3, ["complete"], 14)
    assert {(item["_meta"]["team"], item["_meta"]["seed_run"]) for item in done.items} == {("green", "7")}
    assert "2 rows of the seeds could not be used" in done.log
    assert len(read_lines(done.run / "events.jsonl")) >= 2


def test_invalid_items_go_to_the_rejects_file(serve, crawl, tmp_path):
    (tmp_path / "models.py").write_text(
        "from decimal import Decimal\nfrom pydantic import Field\nfrom extractor import Product\n\n"
        "class Cheap(Product):\n    price: Decimal = Field(lt=10)\n"
    )
    site, rejects = serve({"/tea": shop.listing(7)}), tmp_path / "rejects.jsonl"
    schema = f"{tmp_path / 'models.py'}:Cheap"
    done = crawl(site.url("/tea"), "items", schema=schema, settings={"EXTRACTOR_REJECTS": rejects})
    assert done.prices == shop.expected(range(5))
    found = [(reject["item"]["name"], reject["errors"][0]["field"]) for reject in read_lines(rejects)]
    assert found == [(shop.name_of(5), "price"), (shop.name_of(6), "price")]
    assert "2 items did not fit the schema" in done.log
    check_counts(done)


def test_a_schema_that_nothing_can_fill_names_the_setting_and_spares_the_feed(serve, crawl, tmp_path):
    schema = {"type": "object", "properties": {"pilot": {"type": "string"}}, "required": ["pilot"]}
    (tmp_path / "flight.json").write_text(json.dumps(schema))
    (tmp_path / "items.jsonl").write_text('{"good": true}\n')
    done = crawl(serve({"/": shop.listing(7)}).url(), "items", schema=tmp_path / "flight.json")
    assert (done.status, done.items) == (1, [{"good": True}])
    assert "EXTRACTOR_LLM_MODEL" in done.log.splitlines()[-1]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ({"seeds": None}, "no seeds"),
        ({"seeds": "missing.json"}, "missing.json"),
        ({"seeds": '["mailto:a@b.c"]'}, "no usable seed"),
        ({"spider": "prodcts"}, "there is no spider"),
        ({"max_page": 3}, "did you mean 'max_pages'"),
        ({"rerun": "last"}, "there is no run"),
        ({"settings": {"EXTRACTOR_STALL_SECONDS": "soon"}}, "EXTRACTOR_STALL_SECONDS"),
    ],
)
def test_a_wrong_call_gives_one_line_and_leaves_no_run(serve, crawl, call, words):
    site = serve({})
    done = crawl(**{"seeds": site.url()} | call)
    said = [line for line in done.log.splitlines() if " INFO: " not in line]
    assert (done.status, len(said), site.log) == (2, 1, [])
    assert said[0].startswith("error: ")
    assert words in said[0]
    assert not list(done.state.glob("runs/*"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_meta_refresh_is_followed_without_a_browser(serve, crawl, encoding):
    moved = shop.page("", head='<META HTTP-EQUIV="REFRESH" CONTENT="0; URL=/tea">').encode(encoding)
    site = serve({"/old": Reply(moved, type=f"text/html; charset={encoding}"), "/tea": shop.listing(7)})
    crawled = crawl([site.url("/old")], render="never")
    assert crawled.prices == shop.expected(range(7))
    assert endings(crawled, site)["/old"][0] == "extracted"

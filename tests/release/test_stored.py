"""What users stored with the release opens whole. make_fixtures.py says what each fixture holds."""

import csv
import gzip
import json

import pytest

from tests.llm.scripted import ScriptedModel
from tests.release import pages, project
from tests.release.dumps import load_redis, load_sqlite
from tests.release.pages import CUPS, ORIGIN, POTS, TEA, TRAYS
from tests.release.project import prices_of, settings
from tests.support.crawls import read_lines
from tests.support.servers import RedisServer

TEA_PAGES = ["/tea", "/tea?page=2", "/tea?page=3"]


def check_resumed(user, items):
    """Each item once, whole, from only the pages that were left, and the API from its batch."""
    assert prices_of(items) == pages.prices(TEA, POTS)
    by_name = {item["name"]: item for item in items}
    for number in (7, 8, 17):
        item = by_name[pages.name_of(number)]
        assert (item["sku"], item["image"]) == (f"LF-{number}", f"{ORIGIN}/images/{number}.png")
    assert {item["_meta"]["team"] for item in items} == {"green"}
    left = ["/tea?page=3", "/search?size=6&from=24", "/search?size=6&from=30"]
    assert set(user.fetched) == {*left, *(f"/item/{number}" for number in (7, 8, *TEA[12:], *POTS[24:]))}
    verdicts = [(seed["url"], seed["verdict"], seed["items"]) for seed in read_lines(user.runs[-1] / "seeds.jsonl")]
    assert sorted(verdicts) == [(f"{ORIGIN}/pots", "complete", 36), (f"{ORIGIN}/tea", "complete", 18)]
    logged = [page["url"] for page in read_lines(user.runs[-1] / "pages.jsonl")]
    assert len(logged) == len(set(logged)) == 4 + 54


def test_a_killed_job_resumes(upgraded):
    user = upgraded("job")
    load_sqlite((user.folder / "job.sql").read_text(), user.folder / "job/job.sqlite", user.folder)
    assert user.run(*project.JOB) == 0
    check_resumed(user, user.items)
    (run,) = user.runs
    assert prices_of(read_lines(run / "items.jsonl")) == pages.prices(TEA, POTS)
    assert user.stats["extractor/items"] == 54


def test_a_worker_finishes_a_job_in_redis_and_delivers_the_dead_workers_feed(upgraded):
    user = upgraded("redis_job")
    redis = RedisServer(user.folder / "redis")
    try:
        load_redis((user.folder / "redis.commands").read_text(), redis.client, user.folder)
        assert user.run(*project.WORKER, *settings(REDIS_URL=redis.url)) == 0
    finally:
        redis.stop()
    check_resumed(user, [item for path in user.folder.glob("*.jsonl") for item in read_lines(path)])
    lines = [line for path in user.folder.glob("*.gz") for line in gzip.decompress(path.read_bytes()).splitlines()]
    assert prices_of(map(json.loads, lines)) == pages.prices(TEA, POTS)


def check_read_by_stored_rules(user, page_count):
    assert user.stats["extractor/rules/pages"] == page_count
    assert not any(user.stats.get(f"extractor/rules/{name}") for name in ("learned", "drift", "relearned"))


@pytest.mark.parametrize("name", ["learned_rules", "taught_rules", "edited_rules"])
def test_a_products_rules_are_used(upgraded, name):
    user = upgraded(name)
    assert user.run(*project.TEA) == 0
    assert prices_of(user.items) == pages.prices(TEA)
    check_read_by_stored_rules(user, 3)
    if name != "learned_rules":
        assert [item["brand"] for item in user.items] == [f"Estate {pages.tour(number)['town']}" for number in TEA]
    if name == "edited_rules":
        assert [item["sku"] for item in user.items] == [f"B{number}" for number in TEA]


def tours_of(user):
    return [{name: item[name] for name in pages.tour(0)} for item in user.items]


@pytest.mark.parametrize("name", ["learned_rules", "edited_rules"])
def test_the_rules_of_a_users_schema_are_used_with_no_model(upgraded, name):
    user = upgraded(name)
    assert user.run(*project.TOURS) == 0
    edit = {"town": "Meet in:"} if name == "edited_rules" else {}
    assert tours_of(user) == [pages.tour(number) | edit for number in range(12)]
    check_read_by_stored_rules(user, 2)


def changes(user, *runs):
    assert user.run("diff", *runs, "-o", "changes.csv") == 0
    with (user.folder / "changes.csv").open(encoding="utf-8-sig", newline="") as file:
        return sorted((row["change"], row["item"]) for row in csv.DictReader(file))


def test_runs_are_reported_and_compared(upgraded):
    user = upgraded("runs")
    not_seen = [("not seen", pages.name_of(number)) for number in TRAYS[6:]]
    expected = sorted([("changed", pages.name_of(2)), ("removed", pages.name_of(17)), *not_seen])
    assert changes(user) == changes(user, "first.jsonl", "items.jsonl") == expected
    assert user.run("report") == 0
    report = (user.folder / "report.html").read_text()
    assert all(text in report for text in (user.runs[-1].name, "/trays?page=2", "partial", pages.name_of(17)))


def test_a_rerun_fetches_what_the_release_left_undone(upgraded):
    user = upgraded("runs")
    before = user.items
    assert user.run(*project.NIGHTLY, "-a", "rerun=last", "-o", "items.jsonl") == 0
    assert user.fetched == ["/trays?page=2"]
    assert prices_of(user.items[len(before) :]) == pages.prices(TRAYS[6:])
    assert user.items[: len(before)] == before


def test_the_first_night_after_the_upgrade_shows_no_change_of_its_own(upgraded):
    user = upgraded("runs")
    assert user.run(*project.NIGHTLY, "-O", "items.jsonl") == 0
    assert changes(user, user.runs[0].name, "last") == []

    def keys(items):
        return {item["name"]: item["_meta"]["key"] for item in items}

    assert keys(user.items) == keys(read_lines(user.folder / "first.jsonl"))


def test_plain_rendered_and_api_pages_come_from_the_cache(upgraded):
    user = upgraded("page_cache")
    assert user.run(*project.CACHED, *settings(EXTRACTOR_CACHE_SECONDS=10**10)) == 0
    assert (prices_of(user.items), user.fetched) == (pages.prices(TEA, POTS, CUPS), [])
    assert {(item["_meta"]["fetched_by"], item["_meta"]["fetched_at"][:10]) for item in user.items} == {
        ("cache", "2024-03-01")
    }


def test_an_expired_page_is_asked_for_by_its_etag(upgraded):
    user = upgraded("page_cache")
    assert user.run(*project.TEA, *settings(EXTRACTOR_CACHE=1)) == 0
    assert (prices_of(user.items), user.fetched) == (pages.prices(TEA), TEA_PAGES)
    assert all(asked.headers["If-None-Match"] for asked in user.site.asked("/tea"))


@pytest.mark.parametrize("strategy", ["auto", "llm"])
def test_replies_come_from_the_cache(upgraded, strategy):
    user = upgraded("reply_cache")
    with ScriptedModel(pages.read_tour) as model:
        assert (
            user.run(*project.TOURS, *settings(**model.settings, EXTRACTOR_STRATEGY=strategy, EXTRACTOR_SLOTS=0)) == 0
        )
    assert (tours_of(user), model.calls) == ([pages.tour(number) for number in range(12)], [])

"""With JOBDIR, the same command goes on where it stopped, and every item comes out once."""

import csv
import gzip
import json
import os
import random
import signal
import time
from collections import Counter

import pytest

from tests.crawl.helpers import Gate, check_counts, endings, fetched, misbehaving, scrolling_pages
from tests.support import shop
from tests.support.crawls import read_lines, wait_until

KILL_SEEDS = int(os.environ.get("EXTRACTOR_TEST_KILL_SEEDS", "2"))
WIDTH = 4


def job(tmp_path, **more):
    settings = {"JOBDIR": tmp_path / "job", "CONCURRENT_REQUESTS": WIDTH, "CONCURRENT_REQUESTS_PER_DOMAIN": WIDTH}
    return {"settings": settings | more, "output": ["-o", tmp_path / "items.jsonl"]}


def at_page(number, count=42):
    return Gate(shop.listing(count), lambda asked: asked.number("page") == number)


@pytest.mark.parametrize("seed", range(KILL_SEEDS))
def test_three_kills_at_seeded_moments_leave_each_item_once(serve, start_crawl, crawl, tmp_path, seed):
    chance = random.Random(seed)
    # Neighbouring lists share five items.
    site = serve({f"/c/{n}": shop.listing(105, first=100 * n) for n in range(8)})
    seeds, options = [site.url(path) for path in site.pages], job(tmp_path)
    if seed % 2:
        batches = {str(tmp_path / "part-%(batch_id)03d.jsonl"): {"format": "jsonl", "batch_item_count": 10}}
        options["settings"]["FEEDS"] = json.dumps(batches | {str(tmp_path / "items.jsonl"): {"format": "jsonl"}})
        options["output"] = []
    for _ in range(3):
        running, moment = start_crawl(seeds, **options), len(site.log) + chance.randrange(25)
        if chance.random() < 0.2:
            time.sleep(chance.uniform(0, 1.5))  # while it starts, or puts its feed back
        else:
            wait_until(lambda: len(site.log) > moment or running.process.poll() is not None)  # noqa: B023
            time.sleep(chance.uniform(0, 0.02))
        running.kill()
    done = crawl(seeds, **options)
    assert done.status == 0
    assert done.prices == shop.expected(range(805))
    if seed % 2:
        assert [item for part in sorted(tmp_path.glob("part-*")) for item in read_lines(part)] == done.items
    assert len(done.pages) == 120
    # A page is in flight until it is read, so as many again may wait for that as are being fetched.
    assert len(fetched(site)) <= 120 + 3 * 2 * WIDTH
    check_counts(done)


def test_each_signal_stops_it_and_only_the_page_in_flight_is_fetched_again(serve, start_crawl, crawl, tmp_path):
    site = serve({})
    options = job(tmp_path) | {"output": None}  # -O
    for page, number in ((2, signal.SIGINT), (4, signal.SIGKILL), (5, signal.SIGTERM)):
        gate = site.pages["/tea"] = at_page(page)
        stopped = start_crawl([site.url("/tea")], **options)
        assert gate.reached.wait(60)
        stopped.send(number)
        assert stopped.wait().prices == shop.expected(range(7 * (page - 1)))
        if number != signal.SIGKILL:
            assert (stopped.status, stopped.verdicts) == (3, ["partial"])
            assert "The same command resumes it" in stopped.log
            check_counts(stopped)
        gate.opened.set()
    done = crawl([site.url("/tea")], **options)
    assert (done.status, done.prices) == (0, shop.expected(range(42)))
    assert Counter(asked.number("page") for asked in site.asked("/tea")) == {1: 1, 2: 2, 3: 1, 4: 2, 5: 2, 6: 1}
    check_counts(done)

    before, feed = len(site.log), done.feed.read_bytes()
    again = crawl([site.url("/tea")], **options)
    assert "finished already" in again.log
    assert (again.status, len(site.log), again.feed.read_bytes()) == (0, before, feed)
    assert len(list(again.state.glob("runs/*"))) == 1


def test_every_format_is_whole_after_a_kill(serve, start_crawl, crawl, tmp_path):
    from openpyxl import load_workbook
    from pyarrow import parquet

    gate = at_page(4)
    site = serve({"/tea": gate})
    zipped = {"format": "jsonl", "postprocessing": ["scrapy.extensions.postprocessing.GzipPlugin"]}
    feeds = {f"a.{kind}": {"format": kind} for kind in ("csv", "json", "xlsx", "parquet")}
    feeds |= {"a.gz": zipped, "b.csv": {"format": "csv", "overwrite": True}}
    feeds |= {"n-%(batch_id)d.jsonl": {"format": "jsonl", "batch_item_count": 10}}
    feeds |= {"t-%(batch_time)s.json": {"format": "json", "batch_item_count": 10}}
    options = job(tmp_path, FEEDS=json.dumps({str(tmp_path / name): feed for name, feed in feeds.items()}))
    options["output"] = []
    # What earlier runs left, in a batch that is begun before the kill and in one that is begun after it.
    for name in ("n-2.jsonl", "n-5.jsonl"):
        (tmp_path / name).write_text('{"name": "old"}\n')
    (tmp_path / "a.gz").write_bytes(gzip.compress(b'{"name": "old"}\n'))
    killed = start_crawl([site.url("/tea")], **options)
    assert gate.reached.wait(60)
    killed.kill()
    gate.opened.set()
    assert crawl([site.url("/tea")], **options).status == 0

    def names(rows):
        return [row["name"] for row in rows]

    wanted = list(map(shop.name_of, range(42)))
    for name in ("a.csv", "b.csv"):
        assert names(csv.DictReader((tmp_path / name).read_text("utf-8-sig").splitlines())) == wanted
    assert names(json.loads((tmp_path / "a.json").read_text())) == wanted
    assert names(parquet.read_table(tmp_path / "a.parquet").to_pylist()) == wanted
    assert [row[0] for row in load_workbook(tmp_path / "a.xlsx").active.values] == ["name", *wanted]
    assert names(map(json.loads, gzip.decompress((tmp_path / "a.gz").read_bytes()).splitlines())) == ["old", *wanted]
    numbered = names(row for path in sorted(tmp_path.glob("n-*")) for row in read_lines(path))
    assert numbered == [*wanted[:10], "old", *wanted[10:40], "old", *wanted[40:]]
    assert names(row for path in sorted(tmp_path.glob("t-*")) for row in json.loads(path.read_text())) == wanted


def test_a_page_that_kills_the_process_is_set_aside_alone(serve, crawl, tmp_path):
    site = serve({f"/item/{n}": shop.detail(n) for n in range(6)})
    pipelines, env = misbehaving("die", shop.name_of(0))
    seeds, options = [site.url(path) for path in site.pages], job(tmp_path, **pipelines)
    statuses = [(done := crawl(seeds, env=env, **options)).status for _ in range(5)]
    assert statuses == [-signal.SIGKILL] * 4 + [3]
    assert done.prices == shop.expected(range(1, 6))
    assert endings(done, site)["/item/0"][1].startswith("set aside")
    check_counts(done)


@pytest.mark.parametrize("render", ["always", "auto"])
def test_a_kill_in_the_middle_of_a_scrolled_or_replayed_list(serve, start_crawl, crawl, tmp_path, render):
    site = serve(scrolling_pages(96))
    gate = site.pages["/api"] = Gate(site.pages["/api"], lambda asked: asked.number("page") == 6)
    killed = start_crawl([site.url("/tea")], render=render, **job(tmp_path))
    assert gate.reached.wait(90)
    assert site.asked("/api")[-1].from_browser == (render == "always")
    killed.kill()
    assert killed.items
    before = len(site.log)
    gate.opened.set()
    done = crawl([site.url("/tea")], render=render, **job(tmp_path))
    assert (done.status, done.prices) == (0, shop.expected(range(96)))
    if render == "auto":
        assert fetched(site, before) == [f"/api?page={number}" for number in (6, 7, 8)]
    check_counts(done)


def test_a_job_folder_serves_one_crawl_and_one_command(serve, start_crawl, crawl, tmp_path):
    gate = at_page(2, 14)
    site = serve({"/tea": gate})
    first = start_crawl(site.url("/tea"), **job(tmp_path))
    assert gate.reached.wait(60)
    second = crawl(site.url("/tea"), **job(tmp_path))
    assert second.status == 1
    assert "another crawl is using the job" in second.log
    gate.opened.set()
    assert first.wait().status == 0
    other = crawl(site.url("/coffee"), **job(tmp_path))
    assert other.status == 2
    assert "JOBDIR holds another job" in other.log
    assert other.prices == shop.expected(range(14))

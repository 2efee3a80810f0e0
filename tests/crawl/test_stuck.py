"""A crawl that cannot go on ends by itself, says why, and can be resumed."""

import json
import resource
from pathlib import Path

import pytest

from tests.crawl.helpers import Gate, check_counts, misbehaving
from tests.support import shop


def test_the_watchdog_names_a_hung_page_and_a_hung_robots_file(serve, crawl):
    page, robots = Gate(shop.listing(7)), Gate("")
    sites = [serve({"/": page}), serve({"/robots.txt": robots}), serve({"/": shop.listing(7, first=100)})]
    done = crawl([site.url() for site in sites], settings={"EXTRACTOR_STALL_SECONDS": 3})
    page.opened.set()
    robots.opened.set()
    (said,) = [line for line in done.log.splitlines() if "stuck:" in line]
    assert [site.url() in said for site in sites] == [True, True, False]
    assert (done.status, done.verdicts) == (3, ["partial", "partial", "complete"])
    assert "Leaving behind" not in done.log
    check_counts(done)


def test_a_hung_pipeline_is_left_behind_with_the_feed_whole(serve, crawl, tmp_path):
    site = serve({"/tea": shop.listing(21)})
    pipelines, env = misbehaving("hang", shop.name_of(10))
    settings, output = {"EXTRACTOR_STALL_SECONDS": 3, "JOBDIR": tmp_path / "job"}, ["-O", tmp_path / "items.json"]
    stuck = crawl(site.url("/tea"), settings=settings | pipelines, env=env, output=output)
    assert stuck.status == 3
    assert f"stuck: {site.url('/tea?page=2')}" in stuck.log
    assert len(json.loads(output[1].read_text())) >= 10
    check_counts(stuck)
    done = crawl(site.url("/tea"), settings=settings | {"EXTRACTOR_STALL_SECONDS": 60})
    assert (done.status, done.prices) == (0, shop.expected(range(21)))
    check_counts(done)


def test_code_that_blocks_the_event_loop_is_ended_too(serve, crawl):
    site = serve({"/tea": shop.listing(7)})
    pipelines, env = misbehaving("freeze", shop.name_of(3))
    done = crawl(site.url("/tea"), settings={"EXTRACTOR_STALL_SECONDS": 3} | pipelines, env=env)
    assert done.status == 1
    assert f"stuck: {site.url('/tea')}" in done.log


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_full_disk_stops_the_crawl_cleanly_however_often_it_is_tried(serve, start_crawl, crawl, tmp_path):
    site = serve({"/tea": shop.listing(280)})
    options = {"settings": {"JOBDIR": tmp_path / "job"}, "output": ["-o", tmp_path / "items.jsonl"]}
    for room in (300_000, 100_000, 60_000, 60_000):
        full = start_crawl(site.url("/tea"), **options)
        resource.prlimit(full.process.pid, resource.RLIMIT_FSIZE, (room, room))
        assert full.wait().status == 1
        assert full.log.splitlines()[-1].startswith("error: cannot ")
        assert "Traceback" not in full.log
        assert "resumes it" in full.log
    done = crawl(site.url("/tea"), **options)
    assert (done.status, done.prices) == (0, shop.expected(range(280)))
    check_counts(done)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("kind", ["jsonl", "xlsx"])
def test_a_feed_that_cannot_be_written_fails_the_crawl_and_loses_nothing(serve, crawl, tmp_path, kind):
    site, settings = serve({"/tea": shop.listing(21)}), {"JOBDIR": tmp_path / "job"}
    full = crawl(site.url("/tea"), settings=settings, output=["-o", f"/dev/full:{kind}"])
    assert full.status == 1
    assert "/dev/full" in full.log.splitlines()[-1]
    check_counts(full)
    done = crawl(site.url("/tea"), settings=settings)
    assert (done.status, done.prices) == (0, shop.expected(range(21)))
    check_counts(done)

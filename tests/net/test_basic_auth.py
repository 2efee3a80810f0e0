"""A seed's user and password open its own site, and are written nowhere."""

import base64
import json
import sqlite3
import threading
import zlib
from contextlib import closing

import pytest

from extractor.seeds import BadRow, read_seeds
from tests.commands.running import scrapy
from tests.support import shop
from tests.support.crawls import wait_until
from tests.support.servers import RedisServer
from tests.support.site import Reply, redirect

PASSWORD = "hush@4711 ü"
LOGIN = base64.b64encode(f"bob:{PASSWORD}".encode()).decode()


def guarded(pages):
    def guard(page):
        def answer(asked):
            if asked.headers["Authorization"] != f"Basic {LOGIN}":
                return Reply("Who are you?", 401, headers={"WWW-Authenticate": 'Basic realm="tea"'})
            return page(asked) if callable(page) else page

        return answer

    return {path: guard(page) for path, page in pages.items()}


def seed(site, path):
    return site.url(path).replace("//", "//bob:hush@4711%20%C3%BC@")


def holds_password(data):
    return b"hush@" in data or b"4711%20" in data or LOGIN.encode() in data


def leaks(folder):
    """Of all files but the user's own, and of a job's compressed journal."""
    found = [path for path in folder.rglob("*") if path.is_file() and holds_password(path.read_bytes())]
    for path in folder.rglob("job.sqlite"):
        with closing(sqlite3.connect(path)) as job:
            blocks = job.execute("SELECT lines FROM journal").fetchall()
        found += [path for (block,) in blocks if holds_password(zlib.decompress(block))]
    return [path for path in found if path.name != "seeds.json"]


def test_plain_and_rendered_pages_get_the_login_and_no_other_site_does(serve, crawl, tmp_path):
    other = serve({"/tea": shop.page(shop.grid(range(20, 24))), "/beacon.js": Reply("", type="text/javascript")})
    scripts = f'<script src="{other.url("/beacon.js")}"></script><script src="/app.js"></script>'
    pages = {
        "/tea": shop.listing(14),
        "/app.php": shop.page(f'<h1>Tea things</h1><div id="wares"></div>{scripts}'),
        "/app.js": Reply(shop.DRAW + "get('/rows').then(add)", type="text/javascript; charset=utf-8"),
        "/rows": [shop.record(number) for number in range(14, 20)],
        "/away": redirect(other.url("/tea")),
    }
    site = serve(guarded(pages))
    seeds = json.dumps([seed(site, path) for path in ("/tea", "/app.php", "/away")])
    crawled = crawl(seeds, settings={"LOG_LEVEL": "DEBUG", "EXTRACTOR_CACHE": 1})
    assert (crawled.status, crawled.prices) == (0, shop.expected(range(24)))
    assert other.asked("/beacon.js") and not any(asked.headers["Authorization"] for asked in other.log)
    assert scrapy(tmp_path, "report", EXTRACTOR_STATE_DIR=crawled.state).returncode == 0
    assert leaks(tmp_path) == []


def stalling(serve):
    """Its second page hangs until `killed` is set, and its third fails until `mended` is."""
    listing, killed, mended = shop.listing(28), threading.Event(), threading.Event()

    def tea(asked):
        if asked.number("page") == 2:
            killed.wait(100)
        return listing(asked) if asked.number("page") != 3 or mended.is_set() else Reply(status=500)

    return serve(guarded({"/tea": tea})), killed, mended


def kill_at_page_two(crawled, site, killed):
    wait_until(lambda: len(site.asked("/tea")) == 2)
    crawled.kill()
    killed.set()


def test_a_resumed_job_and_a_rerun_take_the_login_from_the_seeds(serve, start_crawl, crawl, tmp_path):
    site, killed, mended = stalling(serve)
    seeds = [seed(site, "/tea")]
    call = {"render": "never", "settings": {"JOBDIR": tmp_path / "job"}, "output": ["-o", tmp_path / "items.jsonl"]}
    kill_at_page_two(start_crawl(seeds, **call), site, killed)
    assert crawl(seeds, **call).prices == shop.expected([*range(14), *range(21, 28)])
    mended.set()
    rerun = crawl(seeds, rerun="last", **call)
    assert (rerun.status, rerun.prices) == (0, shop.expected(range(28)))
    assert leaks(tmp_path) == []


def test_a_worker_has_the_login_before_it_takes_a_page(serve, start_crawl, tmp_path):
    site, killed, mended = stalling(serve)
    mended.set()
    redis = RedisServer(tmp_path / "redis")
    settings = {"EXTRACTOR_DISTRIBUTED": 1, "REDIS_URL": redis.url, "EXTRACTOR_LEASE_SECONDS": 2}
    call = {"render": "never", "job": "monday", "settings": settings}
    try:
        kill_at_page_two(start_crawl([seed(site, "/tea")], **call), site, killed)
        second = start_crawl([seed(site, "/tea")], **call).wait()
    finally:
        redis.stop()
    assert (second.status, second.prices) == (0, shop.expected(range(28)))
    assert all(asked.headers["Authorization"] for asked in site.asked("/tea"))
    assert leaks(tmp_path) == []


@pytest.mark.parametrize(
    "url", ["http://bob:hush@4711@a b/", "http://bob:hush/4711@a.example/", "ftp://b:hush@a.example"]
)
def test_a_bad_row_does_not_show_its_password(url):
    bad, _ = read_seeds(json.dumps([url, "https://a.example/"]))
    assert isinstance(bad, BadRow) and "hush" not in str(bad) and "4711" not in str(bad)

"""The page cache gives a page only to the visitor, and for the URL, that it was fetched for."""

import json
import time
import zlib

from scrapy.settings import Settings

from extractor.state.pages import PageCache
from tests.support import shop
from tests.support.site import Reply, redirect


def test_a_new_login_in_the_same_file_and_a_new_redirect_get_their_own_pages(serve, crawl, tmp_path):
    def product(asked):
        """Both have the same validator, as files that were deployed together do."""
        page = Reply(shop.detail(int(asked.path[-1])), headers={"ETag": '"1"'})
        return Reply(status=304) if asked.headers["If-None-Match"] else page

    site = serve({"/prices": lambda asked: shop.detail(int(asked.cookies["member"])), "*": product})
    site.pages |= {"/offer": redirect("/offer/1"), "/same": redirect("/same/5")}

    def night(member, paths, seconds):
        (tmp_path / "login.json").write_text(json.dumps([{"name": "member", "value": member, "domain": "127.0.0.1"}]))
        settings = {"EXTRACTOR_COOKIES": tmp_path / "login.json", "EXTRACTOR_CACHE_SECONDS": seconds}
        return crawl(list(map(site.url, paths)), render="never", settings=settings | {"EXTRACTOR_CACHE": 1})

    assert night(7, ["/prices", "/offer", "/same"], 0).prices == shop.expected([7, 1, 5])
    site.pages["/offer"] = redirect("/offer/2")
    second = night(7, ["/offer", "/same"], 0)
    assert (second.prices, second.stats["extractor/fetched/cache"]) == (shop.expected([2, 5]), 1)
    assert night(8, ["/prices"], 1000).prices == shop.expected([8])


def test_an_entry_of_version_1_opens_unless_the_login_was_saved_since(tmp_path):
    entry = {"key": "abc", "way": "http", "url": "http://a.example/", "stored_at": time.time(), "headers": {}}
    (tmp_path / "ab").mkdir()
    (tmp_path / "ab/abc").write_bytes(
        zlib.compress(json.dumps({"version": 1, "entry": entry | {"body": "x"}}).encode())
    )
    before, since = (PageCache(tmp_path, 60, Settings(), "digest", entry["stored_at"] + shift) for shift in (-1, 1))
    assert (before.load("abc").body, since.load("abc")) == ("x", None)

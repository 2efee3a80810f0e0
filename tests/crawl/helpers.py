"""What the crawl tests share: a check of a run's counts, sites that hold a request, and pipelines that misbehave."""

import asyncio
import gc
import json
import os
import signal
import socket
import threading
import time
from collections import Counter

from tests.support import shop
from tests.support.crawls import read_lines
from tests.support.site import Reply

CHALLENGE = (
    "<!doctype html><html><head><title>Just a moment...</title></head><body><h1>Checking your browser</h1>"
    "<p>Verify you are human before you go on.</p></body></html>"
)


def check_counts(crawled, tracebacks=0):
    """One line a URL, and every count of the run agrees with every other."""
    pages, items = crawled.pages, read_lines(crawled.run / "items.jsonl")
    assert not [url for url, lines in Counter(page["url"] for page in pages).items() if lines > 1]
    assert len({item["_meta"]["key"] for item in items}) == len(items) == crawled.stats["extractor/items"]
    assert sum(page["items"] for page in pages) == len(items)
    by_seed = Counter({url: seed["items"] - seed["shared"] for url, seed in crawled.seeds.items()})
    assert by_seed == Counter(item["_meta"]["seed"] for item in items)
    ended = Counter(page["outcome"] for page in pages if not page["reason"].startswith("the crawl stopped first"))
    counted = {name.rpartition("/")[2]: n for name, n in crawled.stats.items() if name.startswith("extractor/pages/")}
    assert ended == Counter(counted)
    assert crawled.log.count("Traceback") == tracebacks


def endings(crawled, site):
    """Outcome and reason, by the target on this site."""
    own = (page for page in crawled.pages if page["url"].startswith(site.url()))
    return {page["url"].removeprefix(site.origin): (page["outcome"], page["reason"]) for page in own}


def verdicts(crawled, site):
    return {url.removeprefix(site.origin): s["verdict"] for url, s in crawled.seeds.items() if site.url() in url}


def fetched(site, since=0):
    return [asked.target for asked in site.log[since:] if asked.path not in ("/robots.txt", "/favicon.ico")]


class Gate:
    """Wraps a handler, and leaves the requests that `when` picks unanswered until it is opened."""

    def __init__(self, handler, when=lambda asked: True):
        self.handler, self.when = handler, when
        self.reached, self.opened = threading.Event(), threading.Event()

    def __call__(self, asked):
        if self.when(asked):
            self.reached.set()
            self.opened.wait(120)
        return self.handler(asked) if callable(self.handler) else self.handler


def in_turn(*replies):
    """A handler that gives these replies one after another, and stays with the last."""
    left = list(replies)

    def handle(asked):
        reply = left.pop(0) if len(left) > 1 else left[0]
        return reply(asked) if callable(reply) else reply

    return handle


def dead_port():
    """A loopback socket that refuses connections for as long as it is kept."""
    held = socket.socket()
    held.bind(("127.0.0.1", 0))
    return held


def sitemap(urls, index=False):
    root, entry = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
    text = f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
    return Reply(text, type="application/xml")


def scrolling_pages(count):
    """A list that fetches twelve more products whenever its end comes into view."""

    def api(asked):
        number = asked.number("page")
        return {"rows": [shop.record(n) for n in shop.on_page(number, 12, count)], "more": number * 12 < count}

    script = """
    let page = 0, busy = false, more = true;
    const show = data => { add(data.rows); more = data.more; busy = false };
    const load = () => { busy = true; get('/api?page=' + ++page).then(show) };
    onscroll = () => more && !busy && innerHeight + scrollY > document.body.scrollHeight - 200 && load();
    load();
    """
    return {"/tea": shop.app(script), "/api": api}


def misbehaving(how, name):
    """Options for a crawl whose pipeline does this at the item of that name."""
    pipelines = json.dumps({"tests.crawl.helpers.Misbehaving": 500})
    return {"ITEM_PIPELINES": pipelines}, {"MISBEHAVE": how, "MISBEHAVE_AT": name}


class Misbehaving:
    async def process_item(self, item):
        if item["name"] == os.environ["MISBEHAVE_AT"]:
            match os.environ["MISBEHAVE"]:
                case "die":
                    os.kill(os.getpid(), signal.SIGKILL)
                case "hang":
                    never = asyncio.Event()
                    # With nothing that refers to it, the waiting task is even collected.
                    asyncio.get_running_loop().call_later(0.5, gc.collect)
                    await never.wait()
                case "freeze":
                    time.sleep(170)  # noqa: ASYNC251 - it is meant to block the loop
                case "raise":
                    raise RuntimeError("the warehouse is closed")
        return item

"""What a deployment needs: Redis bytes for a URL, and memory for a browser context. Linux only.

Run `python -m benchmarks.sizing redis` or `python -m benchmarks.sizing contexts` in the checkout.
"""

import json
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from extractor.state.log import page_line
from extractor.state.redis.frontier import RedisFrontier
from extractor.state.tallies import Ending
from extractor.state.tasks import Task, digest
from tests.deploy.links import link_to
from tests.support import shop
from tests.support.crawls import Crawled
from tests.support.servers import RedisServer
from tests.support.site import Site

URLS = 20_000
# Cards on the page, and objects that its script keeps.
PAGES = {"light": (50, 0), "heavy": (1_000, 1_000_000)}


def url_of(number: int) -> str:
    return f"https://www.shop{number % 100:03}.example/products/green-tea-in-a-tin-{number:09}"


def measure_redis(folder: Path) -> None:
    server = RedisServer(folder)
    frontier = RedisFrontier(link_to(server.url, "sizing"))
    used = [server.client.info("memory")["used_memory"]]

    def report(what: str, since: int) -> None:
        used.append(server.client.info("memory")["used_memory"])
        print(f"{(used[-1] - used[since]) / URLS:6.0f} bytes  {what}")

    try:
        seed = Task(url_of(-1), url_of(-1))
        frontier.add([seed.child(url_of(number), "entry") for number in range(URLS)], None)
        report("a page that waits", 0)
        began = server.client.info("cpu")
        while task := frontier.lease(()):
            frontier.take_turn(task.site, 0, 1)
            frontier.claim(task, task.id)
            frontier.keep([task.id])
            frontier.finish(task, Ending(1), page_line(task, "extracted", ""))
        ended = server.client.info("cpu")
        report("a finished page with one item", 0)
        keys = [digest(str(number)) for number in range(URLS)]
        frontier.note_listed(seed, dict.fromkeys(keys, seed.id >> 1), seed.id)
        frontier.keep(keys)
        report("an item of a listing", -2)
        frontier.add([Task(url_of(number), url_of(number)) for number in range(URLS, 2 * URLS)], None)
        report("a seed that waits", -2)
        seconds = sum(ended[name] - began[name] for name in ("used_cpu_sys", "used_cpu_user"))
        print(f"{seconds / URLS * 1e6:6.0f} µs of Redis's processor for a page with one item")
    finally:
        server.stop()


def peak_megabytes(crawled: Crawled) -> float:
    """The largest sum of the process tree's proportional set sizes, which count shared memory once."""
    peak, root = 0, psutil.Process(crawled.process.pid)
    while crawled.process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_full_info().pss for each in (root, *root.children(recursive=True))))
        time.sleep(0.5)
    if crawled.status:
        sys.exit(f"the crawl failed:\n{crawled.log}")
    return peak / 2**20


def measure_contexts(folder: Path) -> None:
    for kind, (cards, objects) in PAGES.items():
        script = f"window.kept = Array.from({{length: {objects}}}, (_, n) => ({{n, text: 'row ' + n}}));"
        page = shop.app(f"{script} add({json.dumps(list(map(shop.record, range(cards))))})")
        site, peaks = Site({"*": page}), {}
        for contexts in (1, 4):
            seeds = [site.url(f"/{number}") for number in range(5 * contexts)]
            settings = {"EXTRACTOR_MAX_CONTEXTS": contexts, "EXTRACTOR_PAGE_SECONDS": 300}
            peaks[contexts] = peak_megabytes(Crawled(folder / kind, seeds, render="always", settings=settings))
        site.stop()
        each = (peaks[4] - peaks[1]) / 3
        print(f"{kind}: {peaks[1]:.0f} MB with one context, {peaks[4]:.0f} with four, {each:.0f} for each")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"redis": measure_redis, "contexts": measure_contexts}[sys.argv[1]](Path(scratch))

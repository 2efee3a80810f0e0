"""Whole workers on a real Redis."""

import gzip
import json
import signal
import threading

import pytest
from scrapy.settings import Settings

from extractor.arguments import read_arguments
from extractor.errors import InputError
from extractor.state.distributed import check_call
from extractor.state.frontier import MAX_DEATHS
from extractor.state.tasks import Task
from tests.support import shop
from tests.support.crawls import read_lines, wait_until


class Shop:
    """Lists of three pages. It knows each worker by its user agent, and holds the answers that a test names."""

    def __init__(self, serve, lists):
        self.hold = lambda worker, asked: False
        self.waiting = []
        self.site = serve({"*": self._answer})
        self.seeds = [self.site.url(f"/list/{number}") for number in range(lists)]
        self.urls = sorted(seed + page for seed in self.seeds for page in ("", "?page=2", "?page=3"))
        self.expected = shop.expected(range(lists * 15))

    def _answer(self, asked):
        worker = asked.headers["User-Agent"]
        if self.hold(worker, asked):
            self.waiting.append(worker)
            while self.hold(worker, asked) and not self.site.closed.wait(0.02):
                pass
        return shop.listing(15, 5, first=15 * int(asked.path.rpartition("/")[2]))(asked)

    def hold_after(self, **allowed):
        """Each worker gets so many pages, and then waits."""
        served, lock = {worker: set() for worker in allowed}, threading.Lock()

        def hold(worker, asked):
            with lock:
                if worker in served and len(served[worker]) < allowed[worker]:
                    served[worker].add(asked.target)
                return worker in served and asked.target not in served[worker]

        self.hold = hold

    def open_up(self):
        self.hold = lambda worker, asked: False


def prices(items):
    return sorted((item["name"], item["price"]) for item in items)


def as_worker(name, **more):
    return {"USER_AGENT": name, "CONCURRENT_REQUESTS_PER_DOMAIN": 2} | more


def test_three_workers_with_one_killed_lose_no_item(start_worker, serve, redis_server):
    store = Shop(serve, 12)
    store.hold_after(a=4, b=2, c=2)
    own = {"a": {"EXTRACTOR_LEASE_SECONDS": 8}, "b": {"LOG_LEVEL": "DEBUG"}, "c": {}}
    workers = [start_worker(name, store.seeds, settings=as_worker(name, **more)) for name, more in own.items()]
    wait_until(lambda: all(store.waiting.count(name) == 2 for name in "abc") and len(workers[0].items) == 20)
    workers[0].kill()
    store.open_up()
    survivors = [worker.wait() for worker in workers[1:]]
    assert prices(item for worker in workers for item in worker.items) == store.expected
    assert len([asked for asked in store.site.log if "list" in asked.path]) == len(store.urls) + 2
    for worker in survivors:
        assert worker.status == 0 and worker.verdicts == ["complete"] * 12
        assert sorted(page["url"] for page in worker.pages) == store.urls
        assert "180 items from 36 pages" in worker.log and redis_server.PASSWORD not in worker.log
    lessons = [event for worker in workers for event in read_lines(worker.run / "events.jsonl")]
    assert [event["kind"] for event in lessons] == ["learned"]


def test_what_a_killed_worker_had_not_uploaded_is_delivered_by_another(start_worker, outlive, serve, s3, name):
    store = Shop(serve, 4)
    store.hold_after(a=3, b=0)
    call = {"output": ["-O", f"s3://feeds/{name}/%(batch_id)d.jsonl.gz"], "env": s3.env}
    killed, heir = (
        start_worker(worker, store.seeds, settings=as_worker(worker, FEED_EXPORT_BATCH_ITEM_COUNT=10), **call)
        for worker in "ab"
    )
    wait_until(lambda: {"a", "b"} <= set(store.waiting) and len(killed.pages) == 3 and s3.objects(name))
    killed.kill()
    outlive()
    store.open_up()
    assert heir.wait().status == 0 and f"5 items that the worker of run {killed.run.name} left behind" in heir.log
    lines = [line for body in s3.objects(name).values() for line in gzip.decompress(body).splitlines()]
    assert prices(map(json.loads, lines)) == store.expected


def test_a_file_that_a_kill_left_torn_is_made_whole_by_the_same_command(start_worker, outlive, serve, tmp_path):
    store = Shop(serve, 2)
    store.hold_after(a=2)
    call = {"output": ["-O", tmp_path / "tea.json"], "settings": as_worker("a")}
    killed = start_worker("one", store.seeds, **call)
    wait_until(lambda: len(store.waiting) == 2)
    killed.kill()
    outlive()
    store.open_up()
    assert start_worker("one", store.seeds, **call).wait().status == 0
    assert (
        prices(item for feed in tmp_path.glob("tea*.json") for item in json.loads(feed.read_text())) == store.expected
    )


def test_a_stopped_worker_hands_its_pages_back_and_a_restart_keeps_its_file(start_worker, serve):
    store = Shop(serve, 3)
    store.hold_after(a=2, b=0)
    stopped = start_worker("one", store.seeds, settings=as_worker("a"))
    wait_until(lambda: store.waiting.count("a") == 2)
    beside = start_worker("one", store.seeds, settings=as_worker("b"))
    wait_until(lambda: "b" in store.waiting)
    stopped.send(signal.SIGINT)
    assert stopped.wait().status == 3 and "The job is not finished" in stopped.log
    store.hold_after(b=0)
    again = start_worker("one", store.seeds, settings=as_worker("a"))
    wait_until(lambda: "Spider opened" in again.log)
    store.open_up()
    assert (beside.wait().status, again.wait().status) == (0, 0)
    feeds = list(again.folder.glob("items*.jsonl"))
    assert len(feeds) == 2 and prices(item for feed in feeds for item in read_lines(feed)) == store.expected


def test_a_page_that_keeps_killing_workers_is_set_aside(start_worker, outlive, serve, redis_server, name):
    victims = []

    def poison(asked):
        victims[-1].send(signal.SIGKILL)

    site = serve({"/tea": shop.listing(7), "/poison": poison})
    seeds = [site.url("/poison"), site.url("/tea")]
    # Two workers die of it here. The deaths before theirs are only written down, to save time.
    redis_server.client.hset(f"{name}:v1:job:{name}:deaths", Task(seeds[0], seeds[0]).id, MAX_DEATHS - 2)
    for _ in range(3):
        victims.append(start_worker("one", seeds))
        if victims[-1].wait().status < 0:
            outlive()
    last = victims[-1]
    assert [worker.status for worker in victims] == [-signal.SIGKILL] * 2 + [3]
    assert last.outcomes == {site.url("/poison"): "failed", site.url("/tea"): "extracted"}
    assert "set aside" in last.seeds[site.url("/poison")]["reason"] and last.prices == shop.expected(range(7))
    assert [task["url"] for task in read_lines(last.run / "todo.jsonl")] == [site.url("/poison")]


def test_seeds_that_a_killed_worker_had_not_loaded_are_not_lost(start_worker, outlive, serve, redis_server, name):
    site = serve({"*": shop.listing(7)})
    seeds = [site.url(f"/tea/{number}") for number in range(4000)]
    loading = start_worker("a", seeds, max_pages=3)
    wait_until(lambda: redis_server.client.hlen(f"{name}:v1:job:{name}:seeds"))
    loading.kill()
    outlive()
    late = start_worker("b", seeds, max_pages=3).wait()
    assert late.status == 3 and list(late.seeds) == seeds
    assert sorted(page["url"] for page in late.pages) == sorted(seeds)
    assert len(read_lines(late.run / "todo.jsonl")) == 3997


def test_a_short_outage_is_survived_and_a_long_one_ends_the_worker(start_worker, serve, own_redis):
    store = Shop(serve, 3)
    store.hold_after(patient=2, hasty=0)
    patient = start_worker("a", store.seeds, server=own_redis, settings=as_worker("patient"))
    wait_until(lambda: "patient" in store.waiting)
    settings = as_worker("hasty", EXTRACTOR_REDIS_OUTAGE_SECONDS=2, EXTRACTOR_LEASE_SECONDS=3)
    hasty = start_worker("b", store.seeds, server=own_redis, settings=settings)
    wait_until(lambda: "hasty" in store.waiting)
    own_redis.stop()
    store.open_up()
    assert hasty.wait().status == 1 and "has been out of reach" in hasty.log
    own_redis.start()
    assert patient.wait().status == 0 and "Redis answers again" in patient.log
    assert set(prices(patient.items + hasty.items)) == set(store.expected)
    assert all("Traceback" not in worker.log and own_redis.PASSWORD not in worker.log for worker in (patient, hasty))


def test_a_job_name_belongs_to_one_crawl(start_worker, serve):
    store = Shop(serve, 1)
    assert start_worker("first", store.seeds).wait().status == 0
    late, other = start_worker("late", store.seeds), start_worker("other", [store.site.url("/list/9")])
    assert (late.wait().status, late.items, len(late.pages)) == (0, [], 3) and "a new job name" in late.log
    assert other.wait().status == 2 and "is another crawl (products on" in other.log and "its seeds" in other.log


@pytest.mark.parametrize(
    ("settings", "job", "message"),
    [
        ({"EXTRACTOR_DISTRIBUTED": True}, "tea", "needs REDIS_URL"),
        ({"EXTRACTOR_DISTRIBUTED": True, "REDIS_URL": "redis://127.0.0.1:1"}, "", "needs -a job=NAME"),
        ({"EXTRACTOR_DISTRIBUTED": True, "REDIS_URL": "redis://127.0.0.1:1"}, "a:b", "job must be"),
        ({"EXTRACTOR_DISTRIBUTED": False, "REDIS_URL": "redis://127.0.0.1:1"}, "tea", "PROFILE=distributed"),
    ],
)
def test_an_incomplete_call_is_named(settings, job, message):
    with pytest.raises(InputError, match=message):
        check_call(Settings(settings), read_arguments({"seeds": "urls.json", "job": job}))

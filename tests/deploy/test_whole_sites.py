"""What a crawl of a whole site has found is the same in SQLite and in Redis, and workers share it."""

import threading

import pytest

from extractor.state.database import Database
from extractor.state.findings import SqliteFindings
from extractor.state.redis.findings import RedisFindings
from tests.deploy.links import link_to
from tests.discovery.shops import EVERYTHING, Whole
from tests.support import shop
from tests.support.crawls import wait_until

BIG = 2**63 - 1


@pytest.fixture(params=["sqlite", "redis"])
def store(request, name):
    if request.param == "sqlite":
        return SqliteFindings(Database(None))
    return RedisFindings(link_to(request.getfixturevalue("redis_server").url, name))


def test_a_key_keeps_its_first_owner_and_counts_once(store):
    assert store.note(1, [BIG, 2], BIG - 1, "größe\titems") == [BIG - 1] * 2
    assert store.note(1, [2, 3], 0, "größe\titems") == [BIG - 1, 0]
    store.note(11, [4], 5, "other")
    assert store.owners([3, 9, BIG]) == [0, None, BIG - 1]
    assert (store.counts(1), store.counts(2)) == ({"größe\titems": 3}, {})
    assert (store.count(11, "other"), store.count(1, "other")) == (1, 0)


def test_held_links_are_a_set_in_order(store):
    store.hold(1, "a", ["z", "é", "b", "z"])
    store.hold(1, "ab", ["c"])
    assert (store.held(1, "a", 2), store.counts(1)) == (["b", "z"], {"a": 3, "ab": 1})
    store.drop(1, "a", ["b", "z", "é", "never held"])
    assert (store.held(1, "a", 2), store.counts(1)) == ([], {"ab": 1})


def test_workers_share_a_shop_and_outlive_one_that_is_killed(start_worker, serve, outlive, redis_server, name):
    whole, go_on, waiting = Whole(serve), threading.Event(), set()
    whole.map([*EVERYTHING, 40])

    def held(asked):
        if asked.path != "/" and not go_on.is_set():
            waiting.add(asked.headers["User-Agent"])
            go_on.wait(90)
        return whole.answer(asked)

    whole.site.pages["*"] = held
    own = {one: {"USER_AGENT": one, "CONCURRENT_REQUESTS_PER_DOMAIN": 1} for one in "abc"}
    doomed, *others = (start_worker(one, [whole.home], settings=own[one], render="never") for one in own)
    wait_until(lambda: len(waiting) == 3, 90)
    doomed.kill()
    go_on.set()
    wait_until(lambda: redis_server.client.hlen(f"{name}:v1:job:{name}:tasks") == 1 and len(whole.site.log) > 7)
    outlive()
    items = [item for worker in others for item in worker.wait().items]
    assert sorted((item["name"], item["price"]) for item in items) == shop.expected([*EVERYTHING, 40])
    for worker in others:
        assert (worker.status, whole.record(worker)["discovery"]["sources"]) == (0, {"categories": 27, "sitemap": 1})

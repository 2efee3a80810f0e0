"""What only a shared store has to get right: rivals, lost replies and outages."""

import asyncio
import json
import socket
import threading
import time

import pytest
import redis

from extractor.errors import InputError
from extractor.llm.budget import Bill, Budget
from extractor.llm.errors import ModelStopped
from extractor.state.frontier import StorageError
from extractor.state.redis import link as link_module
from extractor.state.redis.frontier import RedisFrontier
from extractor.state.redis.learning import RedisLedger, RedisSiteStore
from extractor.state.redis.uploads import PendingUploads, Upload
from extractor.state.tallies import Ending
from extractor.state.tasks import Task
from tests.deploy.links import link_to
from tests.support.crawls import wait_until


def seeds(count):
    return [Task(f"https://a.example/{n}", f"https://a.example/{n}") for n in range(count)]


@pytest.fixture
def link(redis_server, name):
    return lambda **settings: link_to(redis_server.url, name, **settings)


def test_a_worker_whose_lease_was_taken_over_has_no_more_say(link):
    slow, heir = RedisFrontier(link(EXTRACTOR_LEASE_SECONDS=1)), RedisFrontier(link())
    slow.add(seeds(2), None)
    one, two = slow.lease(()), slow.lease(())
    taken = [wait_until(lambda: heir.lease(())) for _ in range(2)]
    slow.renew([one, two])
    assert not slow.claim(one, 1)
    slow.finish(one, Ending(9), b"slow\n")
    slow.release(two, 0)
    assert (heir.pending(), heir.lease(())) == (2, None)
    for task in taken:
        heir.finish(task, Ending(1), b"heir\n")
    assert b"".join(slow.page_lines()) == b"heir\nheir\n"
    assert [(tally.pages, tally.items, tally.open) for tally in slow.tallies()] == [(1, 1, 0)] * 2


def test_items_that_a_dead_worker_had_emitted_still_count_for_their_page(link):
    dead, heir = RedisFrontier(link(EXTRACTOR_LEASE_SECONDS=1)), RedisFrontier(link())
    dead.add(seeds(1), None)
    task = dead.lease(())
    assert all(dead.claim(task, key) for key in (1, 2, 3))
    dead.keep([1, 2])
    task = wait_until(lambda: heir.lease(()))
    heir.release(task, 0)
    assert task.items == heir.lease(()).items == 2


def test_a_renewed_lease_stays_and_a_dropped_one_runs_out(link):
    holder, rival = RedisFrontier(link(EXTRACTOR_LEASE_SECONDS=1)), RedisFrontier(link())
    holder.add(seeds(2), None)
    kept, dropped = holder.lease(()), holder.lease(())
    assert wait_until(lambda: holder.renew([kept]) or rival.lease(())).url == dropped.url
    assert rival.lease(()) is None


def test_a_worker_is_not_handed_a_page_that_it_is_still_at(link):
    frontier = RedisFrontier(link())
    frontier.add(seeds(1), None)
    task = frontier.lease(())
    frontier.link.command(lambda client: client.zadd(frontier.link.prefix + "leases", {task.id: 1}))
    assert frontier.lease(()) is None
    frontier.finish(task, Ending(), b"first\n")
    assert wait_until(lambda: frontier.lease(())).url == task.url


def test_a_step_whose_reply_is_lost_happens_once(link, monkeypatch):
    connection = link()
    frontier, ledger, evaluate, calls = RedisFrontier(connection), RedisLedger(connection), link_module._evaluate, []

    def lose_each_first_reply(client, *arguments):
        reply = evaluate(client, *arguments)
        calls.append(arguments)
        if len(calls) % 2:
            raise redis.ConnectionError("the reply was lost")
        return reply

    monkeypatch.setattr(link_module, "_evaluate", lose_each_first_reply)
    assert frontier.add(seeds(3), 2) == ["queued", "queued", "over"]
    task = frontier.lease(())
    assert task.url == seeds(1)[0].url and frontier.claim(task, 1) and not frontier.claim(task, 1)
    frontier.finish(task, Ending(1), b"line\n")
    ledger.add(10, 0.5)
    assert frontier.take_turn("a.example", 600, 1) == 0
    assert (frontier.pending(), list(frontier.page_lines()), ledger.spent()) == (1, [b"line\n"], (10, 0.5))


def test_an_outage_longer_than_a_lease_costs_nobody_their_pages(own_redis, name):
    holder = RedisFrontier(link_to(own_redis.url, name, EXTRACTOR_LEASE_SECONDS=1))
    rival = RedisFrontier(link_to(own_redis.url, name, EXTRACTOR_LEASE_SECONDS=2))
    holder.add(seeds(1), None)
    task = holder.lease(())
    own_redis.stop()
    restart = threading.Timer(1.2, own_redis.start)
    restart.start()
    assert rival.lease(()) is None
    restart.join()
    holder.finish(task, Ending(), b"line\n")
    assert rival.pending() == 0


@pytest.mark.parametrize("state", ["demoted", "short of replicas"])
def test_a_failover_is_waited_out(own_redis, name, state):
    frontier, command = RedisFrontier(link_to(own_redis.url, name)), own_redis.client.execute_command
    with socket.create_server(("127.0.0.1", 0)) as silent_primary:
        begin, end = (["REPLICAOF", *silent_primary.getsockname()], ["REPLICAOF", "NO", "ONE"])
        if state == "short of replicas":
            begin, end = (["CONFIG", "SET", "min-replicas-to-write", count] for count in (1, 0))
        command(*begin)
        (recovery := threading.Timer(0.3, command, end)).start()
        assert frontier.add(seeds(1), None) == ["queued"]
        recovery.join()


def test_a_failover_is_known_in_the_words_of_redis_6(link):
    wrapped = "Error running script (call to f_2e): @user_script:18: @user_script: 18: -{}"
    connection, errors = link(), ["READONLY You can't write against a read only replica.", "OOM command not allowed"]

    def send(client):
        raise redis.ResponseError(wrapped.format(errors.pop(0)))

    with pytest.raises(StorageError, match=r"refused a command.*OOM"):
        connection.command(send)


def test_a_long_outage_a_full_redis_and_an_emptied_one_are_errors(own_redis, name):
    full, emptied, cut_off = (
        RedisFrontier(link_to(own_redis.url, name, EXTRACTOR_REDIS_OUTAGE_SECONDS=0.3)) for _ in range(3)
    )
    own_redis.client.config_set("maxmemory", 1)
    with pytest.raises(StorageError, match="maxmemory"):
        full.add(seeds(5), None)
    own_redis.client.config_set("maxmemory", 0)
    assert emptied.pending() == 0
    own_redis.client.flushall()
    with pytest.raises(StorageError, match="no longer holds the job"):
        emptied.pending()
    own_redis.stop()
    with pytest.raises(StorageError, match=f"127.0.0.1:{own_redis.port} has been out of reach"):
        cut_off.pending()


@pytest.mark.parametrize(
    ("url", "error"),
    [
        ("redis://:sesame@127.0.0.1:{port}", StorageError),
        ("redis://:sesame/1@127.0.0.1:{port}", InputError),
        ("redis://:sesame@127.0.0.1:{port}?sesame=1", InputError),
        ("http://:sesame@127.0.0.1:{port}", InputError),
    ],
)
def test_a_wrong_url_is_named_without_its_password(redis_server, name, url, error):
    with pytest.raises(error, match="REDIS_URL") as raised:
        link_to(url.format(port=redis_server.port), name)
    assert "sesame" not in str(raised.value)


def test_tasks_are_json_under_versioned_keys_that_expire_once_the_job_is_over(link, redis_server, name):
    frontier, client = RedisFrontier(link()), redis_server.client
    frontier.add(seeds(1), None)
    prefix = f"{name}:v1:job:{name}:"
    assert json.loads(client.hvals(prefix + "tasks")[0])["url"] == "https://a.example/0"
    RedisFrontier(link()).close()
    assert client.ttl(prefix + "seen") == -1
    frontier.finish(frontier.lease(()), Ending(), b"line\n")
    frontier.close()
    keys = client.keys(f"{name}:*")
    assert keys and all(client.ttl(key) > 6 * 24 * 3600 for key in keys)


def test_one_worker_learns_at_a_time_however_long_it_takes(link):
    stores = [RedisSiteStore(link(EXTRACTOR_LEASE_SECONDS=2)) for _ in range(2)]

    async def learn(store):
        async with store.lock("a.example", "rules"):
            if store.load("a.example", "rules"):
                return 0
            await asyncio.sleep(2.3)
            store.save("a.example", "rules", {"templates": ["é"]})
            return 1

    async def all_learn():
        return await asyncio.gather(*map(learn, stores * 2))

    assert sum(asyncio.run(all_learn())) == 1
    assert stores[1].load("a.example", "rules") == {"templates": ["é"]}


def test_a_dead_workers_lesson_goes_to_the_next(link, name):
    began = time.monotonic()
    assert link(EXTRACTOR_LEASE_SECONDS=1).step("lock", f"{name}:v1:lesson:a.example:rules")

    async def learn():
        async with asyncio.timeout(60), RedisSiteStore(link()).lock("a.example", "rules"):
            return time.monotonic() - began

    assert asyncio.run(learn()) > 0.9


def test_workers_share_one_budget_one_bucket_and_one_pause(link):
    one, two = link(), link()

    async def call(connection):
        async with Budget(RedisLedger(connection), lambda sent, _: sent * 0.3 / 1e6, max_tokens=1000).hold(
            Bill(500, 100)
        ):
            pass

    asyncio.run(call(one))
    with pytest.raises(ModelStopped):
        asyncio.run(call(two))
    assert RedisLedger(two).spent() == (600, pytest.approx(0.00015))
    assert [RedisFrontier(each).take_turn("a.example", 600, 1) > 0 for each in (one, two)] == [False, True]
    RedisFrontier(one).pause("b.example", 600)
    assert RedisFrontier(two).take_turn("b.example", 0, 1) > 0


def test_a_parcel_is_adopted_only_from_the_dead_and_never_read_in_part(link):
    owner, heir = PendingUploads(link(EXTRACTOR_LEASE_SECONDS=1)), PendingUploads(link())
    parcel = Upload("run:0:1", {"place": "there"})
    for number in range(250):
        owner.pack(parcel, b'{"n": %d}\n' % number)
    assert heir.adopt() == (None, True)
    assert wait_until(lambda: heir.adopt()[0]) == parcel
    assert [item["n"] for item in heir.items(parcel)] == list(range(250))
    owner.settle(parcel, delivered=True)
    owner.pack(parcel, b'{"n": 250}\n')
    assert (list(heir.items(parcel)), heir.adopt()) == ([], (None, False))

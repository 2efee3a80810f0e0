"""What a crawl may expect of any frontier."""

import time

import pytest

from extractor.state.database import Database
from extractor.state.frontier import MAX_DEATHS, is_deadly, is_suspect
from extractor.state.redis.frontier import RedisFrontier
from extractor.state.sqlite_frontier import SqliteFrontier
from extractor.state.tallies import OVER_LIMIT, Ending, Tally
from extractor.state.tasks import Task
from tests.deploy.links import link_to
from tests.support.crawls import wait_until

BIG = 2**63 - 1


class InSqlite:
    def __init__(self, folder):
        self._folder, self._database = folder, None

    def start(self):
        """A new process on the job. The one before it has died."""
        if self._database:
            self._database.commit()
            self._database._connection.close()  # as a kill does, with no farewell
        self._database = Database(self._folder)
        return SqliteFrontier(self._database)


class InRedis:
    def __init__(self, server, job):
        self._server, self._job = server, job

    def start(self):
        link = link_to(self._server.url, self._job)
        for task in self._server.client.zrange(link.prefix + "leases", 0, -1):
            self._server.client.zadd(link.prefix + "leases", {task: 1})
        return RedisFrontier(link)


@pytest.fixture(params=["sqlite", "redis"])
def job(request, tmp_path, name):
    return InSqlite(tmp_path) if request.param == "sqlite" else InRedis(request.getfixturevalue("redis_server"), name)


@pytest.fixture
def frontier(job):
    return job.start()


def seed(path, site="a.example", **more):
    return Task(f"https://{site}/{path}", f"https://{site}/{path}", **more)


def drain(frontier, busy=()):
    return [task.url.removeprefix("https://") for task in iter(lambda: frontier.lease(busy), None)]


def test_a_task_comes_back_as_it_was_added(frontier):
    task = seed("tè?q=1", extra={"n": BIG, "none": [], "text": 'a "b" \\ \n ☕'}, card={"price": 1.10})
    assert frontier.add([task, task], None) == ["queued", "seen"]
    assert (frontier.pending(), list(frontier.unfinished())) == (1, [task])
    assert frontier.lease(()) == task
    assert (frontier.lease(()), frontier.pending()) == (None, 1)
    frontier.finish(task, Ending(), b"{}\n")
    assert (frontier.pending(), frontier.add([task], None)) == (0, ["seen"])


def test_found_pages_come_before_new_seeds_and_each_in_their_order(frontier):
    first = seed("1")
    frontier.add([first, seed("2")], None)
    frontier.add([first.child(f"https://a.example/1/{n}", "detail") for n in "xy"], None)
    assert drain(frontier) == ["a.example/1/x", "a.example/1/y", "a.example/1", "a.example/2"]


def test_sites_take_turns_and_busy_or_paused_ones_wait(frontier):
    frontier.add([seed(n, f"{site}.example") for site in "abcd" for n in "12"], None)
    frontier.pause("d.example", 600)
    leased = drain(frontier, {"c.example"})
    assert sorted(leased[:2]) == ["a.example/1", "b.example/1"] and len(leased) == 4
    assert drain(frontier) == ["c.example/1", "c.example/2"]


def test_a_released_task_is_due_at_its_time_with_its_changes(frontier):
    frontier.add([seed("late"), seed("soon")], None)
    late, soon = frontier.lease(()), frontier.lease(())
    soon.attempts = 2
    frontier.release(late, time.time() + 600)
    frontier.release(soon, time.time() + 0.05)
    assert wait_until(lambda: frontier.lease(())) == soon
    assert (frontier.lease(()), frontier.pending()) == (None, 2)


def test_max_pages_counts_tasks_and_batches(frontier):
    assert frontier.add([seed("1")], 3) == ["queued"]
    assert frontier.spend_page(3)
    assert frontier.add([seed("2"), seed("3")], 3) == ["queued", "over"]
    assert not frontier.spend_page(3)
    assert list(frontier.tallies())[2].verdict() == ("partial", OVER_LIMIT)


def test_a_tally_keeps_the_first_total_and_the_first_trouble(frontier):
    first = seed("1", extra={"shop": BIG})
    frontier.add([first, *(first.child(f"https://a.example/1?page={n}", "next") for n in "234")], None)
    for ending in (Ending(2), Ending(3, 40, "partial", "één / é"), Ending(4, 50, "failed", "later")):
        frontier.finish(frontier.lease(()), ending, b"{}\n")
    expected = Tally(first.url, 3, 9, total=40, open=1, trouble="partial", reason="één / é", extra=first.extra)
    assert list(frontier.tallies()) == [expected]


def test_a_seed_that_meets_anothers_pages_is_joined(frontier):
    one, two = seed("1"), seed("2")
    frontier.add([one, two, one.child("https://a.example/on", "next")], None)
    assert frontier.add([two.child("https://a.example/on", "next"), one, two], None) == ["seen"] * 3
    assert [tally.joined for tally in frontier.tallies()] == [False, True]
    assert list(frontier.joins()) == [(two.id, one.id)]


def test_listed_records_are_new_once_for_a_seed_and_again_for_the_same_batch(frontier):
    one, two = seed("1"), seed("2")
    frontier.add([one, two], None)
    assert frontier.note_listed(one, {1: 0, 2: BIG - 2, BIG: 5}, BIG) == {}
    assert frontier.note_listed(one, {1: 0, 2: BIG - 2, BIG: 5}, BIG) == {}
    assert frontier.note_listed(one, {2: 6, 3: 0, BIG: 0}, BIG - 1) == {2: BIG - 2, BIG: 5}
    assert frontier.note_listed(two, dict.fromkeys(range(2500), 0), 7) == {}
    assert [tally.listed for tally in frontier.tallies()] == [4, 2500]


def test_a_key_is_claimed_once_and_again_only_after_its_lease_died(job, frontier):
    frontier.add([seed("1"), seed("2")], None)
    one, two = frontier.lease(()), frontier.lease(())
    assert [frontier.claim(task, BIG) for task in (one, one, two)] == [True, False, False]
    assert frontier.claim(one, BIG - 1)
    frontier.keep([BIG - 1])
    frontier.finish(two, Ending(), b"{}\n")
    heir = job.start()
    again = heir.lease(())
    assert (again.url, again.deaths) == (one.url, 1)
    assert [heir.claim(again, key) for key in (BIG, BIG, BIG - 1)] == [True, False, False]


def test_a_task_that_keeps_dying_becomes_suspect_and_then_deadly(job, frontier):
    frontier.add([seed("1")], None)
    leased = [job.start().lease(()) for _ in range(MAX_DEATHS + 1)]
    assert [task.deaths for task in leased] == list(range(MAX_DEATHS + 1))
    assert [is_suspect(leased[1]), is_suspect(leased[2])] == [False, True]
    assert [is_deadly(leased[-2]), is_deadly(leased[-1])] == [False, True]


def test_what_is_inherited_is_neither_fetched_nor_emitted(frontier):
    frontier.inherit([seed("old").id], [5])
    assert frontier.add([seed("old"), seed("new")], None) == ["seen", "queued"]
    task = frontier.lease(())
    assert [frontier.claim(task, key) for key in (5, 6)] == [False, True]


def test_a_bucket_gives_its_burst_and_a_pause_is_never_shortened(frontier):
    assert [frontier.take_turn("a.example", 600, 3) for _ in range(3)] == [0, 0, 0]
    assert 300 < frontier.take_turn("a.example", 600, 3) <= 600
    assert frontier.take_turn("a.example", 0, 3) == frontier.take_turn("b.example", 600, 1) == 0
    frontier.pause("a.example", 600)
    frontier.pause("a.example", 1)
    assert 300 < frontier.take_turn("a.example", 0, 3) <= 600


def test_facts_outlive_the_process(job, frontier):
    frontier.put("fact", {"n": [BIG, None]})
    heir = job.start()
    assert (heir.get("fact"), heir.get("other")) == ({"n": [BIG, None]}, None)

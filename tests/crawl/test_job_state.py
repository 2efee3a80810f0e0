"""The job's folder, and the pure parts of resuming."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from extractor.errors import ExtractorError
from extractor.feeds.appended import take_back
from extractor.state.database import FILE, VERSION, Database
from extractor.state.sqlite_frontier import SqliteFrontier
from extractor.state.tallies import Ending, Tally, with_shared_trouble
from extractor.state.tasks import Task, seed_id

OURS, THEIRS = "20240301T020000Z-aaaaaa", "20240302T020000Z-bbbbbb"
TEA = "https://shop.example/tea"


def stored(folder, script):
    with closing(sqlite3.connect(folder / FILE)) as connection:
        connection.executescript(script)
    return folder


def test_a_job_folder_of_format_1_opens(tmp_path):
    with closing(Database(stored(tmp_path, Path(__file__).with_name("job_format_1.sql").read_text()))) as database:
        frontier = SqliteFrontier(database)
        task = frontier.lease(())
        assert (task.url, task.role, task.extra) == (f"{TEA}?page=2", "next", {"team": "green"})
        assert frontier.add([Task(TEA, TEA)], None) == ["seen"]
        assert (frontier.claim(task, 11), frontier.claim(task, 12)) == (False, True)
        frontier.finish(task, Ending(items=1), b"")
        (tally,) = with_shared_trouble(frontier.tallies, frontier.joins())
        assert (tally.items, tally.verdict()[0]) == (2, "complete")
        assert list(database.journal("items.jsonl")) == [b'{"name":"Clay Teapot"}\n']


def test_a_newer_or_damaged_job_folder_is_refused(tmp_path):
    with pytest.raises(ExtractorError, match=f"has format {VERSION + 1}.*upgrade"):
        Database(stored(tmp_path, f"PRAGMA user_version = {VERSION + 1}"))
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / FILE).write_text("These are not the bytes of a database. " * 9)
    with pytest.raises(ExtractorError, match="cannot open the job's state"):
        Database(tmp_path / "other")


def test_an_orderly_end_is_not_held_against_the_pages_in_flight(tmp_path):
    for _ in range(3):
        with closing(Database(tmp_path)) as database:
            frontier = SqliteFrontier(database)
            frontier.add([Task(TEA, TEA)], None)
            assert frontier.lease(()).deaths == 0
            database.commit()


def test_trouble_spreads_along_shared_pages_and_round_a_cycle():
    urls = [f"{TEA}/{n}" for n in range(5)]
    joins = [(seed_id(urls[seed]), seed_id(urls[first])) for seed, first in ((0, 1), (1, 2), (2, 0), (2, 4), (3, 3))]

    def tallies():
        return [Tally(url, trouble="blocked" if url == urls[1] else None, evidence="read") for url in urls]

    verdicts = [tally.verdict()[0] for tally in with_shared_trouble(tallies, joins)]
    assert verdicts == ["partial", "blocked", "partial", "complete", "complete"]


@pytest.mark.parametrize(
    ("kind", "start", "written", "left"),
    [
        ("jsonl", 3, '{}\n{"run":"OURS"}\n{"run":"THEIRS"}\n{"run":"OU', '{}\n{"run":"THEIRS"}\n'),
        ("csv", 0, 'a,run\n"x\ny",OURS\n"v\nw",THEIRS\nz,OU', 'a,run\n"v\nw",THEIRS\n'),
        ("csv", 0, 'a,run\nx,OURS\n"torn\n', ""),
        ("json", 0, '[\n{"run":"OURS"}\n', ""),
    ],
)
def test_only_the_jobs_own_rows_are_taken_back(tmp_path, kind, start, written, left):
    path = tmp_path / "feed"
    path.write_text(written.replace("OURS", OURS).replace("THEIRS", THEIRS))
    take_back(path, start, kind, OURS, None)
    assert path.read_text() == left.replace("THEIRS", THEIRS)


@pytest.mark.parametrize(
    ("kind", "ours", "theirs", "left"),
    [("jsonl", '{"a":1}\n', '{"a":2}\n', '{"a":2}\n'), ("csv", 'a\n"x\ny"\n', '"v\nw"\nz\n', 'a\n"v\nw"\nz\n')],
)
def test_rows_that_name_no_run_are_kept_past_the_jobs_end(tmp_path, kind, ours, theirs, left):
    (path := tmp_path / "feed").write_text(ours + theirs)
    take_back(path, 0, kind, OURS, len(ours))
    assert path.read_text() == left


@pytest.mark.parametrize(
    ("ours", "left", "aside"), [('{"a":1}\n', "", '{"a":2}\n'), (f'{{"run":"{OURS}"}}\n', '{"a":2}\n', None)]
)
def test_after_a_kill_rows_that_name_no_run_are_kept_or_set_aside(tmp_path, ours, left, aside):
    (path := tmp_path / "feed").write_text(ours + '{"a":2}\n')
    copy = take_back(path, 0, "jsonl", OURS, None, len(ours))
    assert (path.read_text(), copy and copy.read_text()) == (left, aside)


def test_a_packed_file_that_another_run_has_added_to_is_left_alone(tmp_path):
    (path := tmp_path / "feed.gz").write_bytes(b"ours, then theirs")
    with pytest.raises(ExtractorError, match="has grown"):
        take_back(path, 0, "packed", OURS, 4)
    assert path.read_bytes() == b"ours, then theirs"

import pytest

from extractor.errors import InputError
from extractor.state.runs import ITEMS_FILE, find_run, list_runs
from tests.reports.records import product, write_run


def test_finding_runs(tmp_path):
    first, other, rerun, last = (
        write_run(tmp_path, 1),
        write_run(tmp_path, 2, scope="news"),
        write_run(tmp_path, 3, rerun_of="earlier"),
        write_run(tmp_path, 14),
    )
    assert list_runs(tmp_path) == [first, other, rerun, last]
    names = ["last", "previous", other.id, "20260303", str(first.folder)]
    assert [find_run(tmp_path, name) for name in names] == [last, first, other, rerun, first]
    assert first.previous() is None
    for name, message in [("2026030", "3 runs begin"), ("2025", "no run '2025'"), ("", "no run ''")]:
        with pytest.raises(InputError, match=message):
            find_run(tmp_path, name)


def test_runs_of_one_second_are_ordered_by_their_start(tmp_path):
    first = write_run(tmp_path, 1, id="20260301T020000Z-ffffff", started="2026-03-01T02:00:00.1Z")
    second = write_run(tmp_path, 1, id="20260301T020000Z-000000", started="2026-03-01T02:00:00.9Z")
    assert (find_run(tmp_path, "previous"), find_run(tmp_path)) == (first, second)


def test_too_few_runs(tmp_path):
    with pytest.raises(InputError, match="crawl first"):
        find_run(tmp_path)
    write_run(tmp_path, 1)
    with pytest.raises(InputError, match="no run before"):
        find_run(tmp_path, "previous")


def test_a_newer_or_damaged_record_is_refused(tmp_path):
    good, bad = write_run(tmp_path, 1), write_run(tmp_path, 2)
    for text, message in [('{"version": 2}', "version 2.*upgrade"), ('{"versi', "damaged")]:
        (bad.folder / "run.json").write_text(text)
        with pytest.raises(InputError, match=message):
            find_run(tmp_path)
        assert list_runs(tmp_path) == [good]


def test_a_killed_run(tmp_path, caplog):
    run = write_run(tmp_path, 1, [product(1)], finished=None)
    with (run.folder / ITEMS_FILE).open("ab") as file:
        file.write(b'{"name": "Gr\xc3')
    assert ([item["name"] for item in run.items()], list(run.pages()), run.finished) == (["Tea 1"], [], None)
    assert not caplog.text


def test_damage_before_the_end_is_reported(tmp_path, caplog):
    run = write_run(tmp_path, 1)
    (run.folder / ITEMS_FILE).write_bytes(b'\xef\xbb\xbf{"a": 1}\n{"a\n{"a": NaN}\n')
    assert list(run.items()) == [{"a": 1}, {"a": None}]
    assert "the first is line 2" in caplog.text

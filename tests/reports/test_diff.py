import csv
import io
import json
import shutil

import pytest

from extractor.errors import InputError
from extractor.reports.diff import compare_items
from extractor.reports.diff_formats import WRITERS, headline
from extractor.reports.snapshot import open_snapshot
from tests.reports.records import SEED, product, write_lines, write_run

OTHER = "https://other.example/tea"


def changes(state, old="previous", new="last", **options):
    with compare_items(*(open_snapshot(str(name), state, {}) for name in (old, new)), **options) as diff:
        return list(diff.changes())


def found(state, *names, **options):
    return [(headline(change), change.title) for change in changes(state, *names, **options)]


def two_runs(state, old, new, **info):
    return write_run(state, 1, old), write_run(state, 2, new, **info)


def test_each_kind_of_change(tmp_path):
    old = [product(1), product(2), product(3, availability="OutOfStock"), *map(product, range(4, 9))]
    new = [
        product(1, price=20),
        product(2, price=2.5),
        product(3),
        product(4, availability="OutOfStock"),
        product(5, name="Renamed"),
        product(6, price=99, currency="SEK"),
        product(7, price=17.0),
        product(9),
    ]
    two_runs(tmp_path, old, new)
    assert found(tmp_path) == [
        ("price up", "Tea 1"),
        ("price down", "Tea 2"),
        ("back in stock", "Tea 3"),
        ("sold out", "Tea 4"),
        ("changed", "Renamed"),
        ("changed", "Tea 6"),
        ("new", "Tea 9"),
        ("removed", "Tea 8"),
    ]
    assert len(found(tmp_path, ignore=["price", "availability"])) == 4


@pytest.mark.parametrize(
    ("info", "kind"),
    [
        ({"verdicts": {SEED: "complete"}}, "removed"),
        ({"verdicts": {SEED: "gone"}}, "removed"),
        ({"verdicts": {SEED: "partial"}}, "not seen"),
        ({"verdicts": {SEED: "blocked"}}, "not seen"),
        ({"verdicts": {SEED: "failed"}}, "not seen"),
        ({}, "not seen"),
        ({"verdicts": {SEED: "complete"}, "rerun_of": "earlier"}, "not seen"),
        ({"verdicts": {SEED: "complete"}, "finished": None}, "not seen"),
        ({"verdicts": {SEED: "complete"}, "logs": {"rejects.jsonl": [{"item": product(1), "url": SEED}]}}, "not seen"),
    ],
)
def test_removed_only_where_the_seed_was_crawled_completely(tmp_path, info, kind):
    two_runs(tmp_path, [product(1), product(1, OTHER)], [product(1, OTHER)], **info)
    assert found(tmp_path) == [(kind, "Tea 1")]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"sku": "A"}, {"sku": "A", "url": "https://shop.example/moved", "name": "Renamed"}),
        ({}, {"url": "https://shop.example/p/1?utm_source=mail"}),
        ({}, {"sku": "A"}),
        ({"url": None}, {"url": None, "name": "TEA  1"}),
    ],
)
def test_an_item_is_recognised(tmp_path, before, after):
    two_runs(tmp_path, [product(1, **before)], [product(1, price=5, **after)])
    assert [kind for kind, _ in found(tmp_path)] == ["price down"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (product(1, sku="A"), product(1, sku="B")),
        (product(1), product(2, name="Tea 1")),
        (product(1, sku="A", url=None), product(1, OTHER, sku="A", url=None)),
    ],
)
def test_different_items_are_not_paired(tmp_path, before, after):
    two_runs(tmp_path, [before], [after], verdicts={SEED: "complete"})
    assert [kind for kind, _ in found(tmp_path)] == ["new", "removed"]


def test_variants_that_share_a_url(tmp_path):
    old = [product(1, name=name) for name in ("S", "M", "L")]
    two_runs(tmp_path, old, [product(1, name="S"), product(1, name="M", price=12), product(1, name="XL", price=30)])
    assert found(tmp_path) == [("price up", "M"), ("new", "XL"), ("removed", "L")]


def test_a_users_schema(tmp_path):
    def event(city, fee, host):
        return {"title": "Jazz", "city": city, "fee": fee, "host": host, "_meta": product(1)["_meta"]}

    old = [event("Jena", "9.50", "Ann"), event("Halle", "9.50", "Bo")]
    two_runs(tmp_path, old, [event("Jena", "12", "Ann"), event("Halle", "9.5", "Cy")])
    assert [kind for kind, _ in found(tmp_path)] == ["price up", "new", "removed"]
    assert [[field.field for field in c.fields] for c in changes(tmp_path, key=["title", "city"])] == [
        ["fee"],
        ["host"],
    ]
    with pytest.raises(InputError, match="no field 'town'"):
        found(tmp_path, key=["town"])


def test_feeds_lead_to_their_runs(tmp_path):
    old, new = two_runs(tmp_path, [product(1), product(2), product(3)], [product(1), product(2)])
    before, after = write_lines(tmp_path / "a.jsonl", old.items()), write_lines(tmp_path / "b.jsonl", new.items())
    assert found(tmp_path, before, after) == [("removed", "Tea 3")]
    assert found(tmp_path / "elsewhere", before, after) == [("not seen", "Tea 3")]
    batch = write_lines(tmp_path / "batch.jsonl", list(new.items())[:1])
    assert found(tmp_path, before, batch) == [("not seen", "Tea 2"), ("not seen", "Tea 3")]


def test_of_a_feed_appended_to_every_night_the_last_night_counts(tmp_path):
    old, new = two_runs(tmp_path, [product(1), product(2)], [product(1, price=5)])
    feed = write_lines(tmp_path / "all.jsonl", [*old.items(), *new.items(), *new.items()])
    first_night = write_lines(tmp_path / "first.jsonl", old.items())
    assert found(tmp_path, first_night, feed) == [("price down", "Tea 1"), ("removed", "Tea 2")]
    shutil.rmtree(old.folder)
    assert found(tmp_path, first_night, feed) == [("price down", "Tea 1"), ("removed", "Tea 2")]


def test_one_workers_share_of_a_job_removes_nothing(tmp_path):
    old = write_run(tmp_path, 1, [product(1), product(2), product(3)])
    logs = {"seeds.jsonl": [{"url": SEED, "verdict": "complete", "items": 2}]}
    workers = [write_run(tmp_path, 2, [product(n)], logs=logs, id=f"20260302T020000Z-{n}") for n in (1, 2)]
    assert found(tmp_path, old.id, workers[0].id) == [("not seen", "Tea 2"), ("not seen", "Tea 3")]
    joined = write_lines(tmp_path / "job.jsonl", [item for worker in workers for item in worker.items()])
    assert found(tmp_path, old.id, joined) == [("removed", "Tea 3")]


def test_other_files_are_refused(tmp_path):
    write_run(tmp_path, 1)
    (tmp_path / "items.json").write_text(json.dumps([product(1)]))
    for name, message in [("items.json", "not JSON Lines"), ("none.jsonl", "there is no file")]:
        with pytest.raises(InputError, match=message):
            found(tmp_path, tmp_path / name)


def test_unseen_items_do_not_bury_the_table(tmp_path):
    two_runs(tmp_path, [*(product(n, OTHER) for n in range(50)), product(1)], [], verdicts={SEED: "complete"})
    WRITERS["table"](changes(tmp_path), out := io.StringIO())
    lines = out.getvalue().splitlines()
    assert (len(lines), lines[1].split()[0]) == (23, "removed")
    assert "and 30 more" in lines[-1]


def test_formats_neutralise_page_text(tmp_path):
    name = "=1+1 \x1b[2J\x9b\u202e緑茶"
    two_runs(tmp_path, [product(1, name=name, price=10)], [product(1, name=name, price=7.5)])
    written = {}
    for form, write in WRITERS.items():
        write(changes(tmp_path), out := io.StringIO())
        written[form] = out.getvalue()
        assert not {"\x1b", "\x9b", "\u202e"} & set(written[form])
    assert "price 10 → 7.50 (-25%)" in written["table"]
    line = json.loads(written["jsonl"])
    assert (line["item"]["name"], line["fields"]) == (name, {"price": {"old": 10, "new": 7.5, "what": "price down"}})
    (row,) = csv.DictReader(io.StringIO(written["csv"]))
    assert (row["item"][:5], row["old"], row["new"], row["percent"]) == ("'=1+1", "10", "7.5", "-25.0")

import csv
import io
import json
import shutil

import pytest

from extractor.errors import InputError
from extractor.reports.diff import compare_items
from extractor.reports.diff_formats import headline, write_changes
from extractor.reports.snapshot import open_snapshot
from tests.reports.records import SEED, product, write_lines, write_run

SHOP = "https://shop.example"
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
        ({"gtin": "4006381333931"}, {"gtin": "4006381333931", "url": f"{SHOP}/moved", "name": "Renamed"}),
        ({"url": f"{SHOP}/p/tea-1-10234"}, {"url": f"{SHOP}/p/sencha-10234", "name": "Sencha"}),
        ({"url": f"{SHOP}/green/815-tea.html"}, {"url": f"{SHOP}/gifts/815-sencha.html", "name": "Sencha"}),
        ({"url": f"{SHOP}/show.php?id=7&n=tea"}, {"url": f"{SHOP}/show.php?id=7&n=sencha", "name": "Sencha"}),
        ({"url": f"{SHOP}/green/tea"}, {"url": f"{SHOP}/gifts/green-tea", "description": "Rewritten"}),
        ({"url": f"{SHOP}/a", "image": "1.jpg"}, {"url": f"{SHOP}/b", "image": "1.jpg", "name": "Organic Tea 1"}),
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
        (product(1, url=f"{SHOP}/assam-2"), product(2, name="Ceylon", url=f"{SHOP}/ceylon-2")),
        (product(1, url=f"{SHOP}/2024/05/12/assam"), product(2, url=f"{SHOP}/2024/05/12/ceylon")),
        (product(1, name="Assam 1000", url=f"{SHOP}/a-1000"), product(2, name="Ceylon 1000", url=f"{SHOP}/c-1000")),
        (product(1, url=f"{SHOP}/a?position=300"), product(2, url=f"{SHOP}/b?position=300")),
        (product(1, url=f"{SHOP}/a", brand="Leaf"), product(1, url=f"{SHOP}/b", brand="Bud")),
        (product(1, url=f"{SHOP}/a", image="soon.jpg"), product(2, url=f"{SHOP}/b", image="soon.jpg")),
        (product(1, options={"Size": "S"}), product(1, options={"Size": "XL"})),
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


@pytest.mark.parametrize("shared", [{}, {"sku": "T"}, {"group_id": "T"}])
def test_variants_that_share_a_url_and_a_name(tmp_path, shared):
    def night(prices, name):
        return [product(1, name=name, options={"Size": size}, price=prices[size], **shared) for size in prices]

    two_runs(tmp_path, night({"M": 6, "L": 7}, "Tea"), night({"L": 6, "M": 7}, "Sencha" if shared else "Tea"))
    assert [(headline(c), c.item["options"]["Size"]) for c in changes(tmp_path)] == [
        ("price down", "L"),
        ("price up", "M"),
    ]


@pytest.mark.parametrize(
    ("path", "kinds"),
    [
        ("/p/{slug}-{number}", ["price down"]),
        ("/p/{number}/{slug}", ["price down"]),
        ("/c/{category}/{slug}", ["new", "removed"]),
    ],
)
def test_the_other_urls_of_a_site_show_what_its_numbers_mean(tmp_path, path, kinds):
    def tea(number, name, **values):
        url = SHOP + path.format(slug=name.lower(), number=number, category=1000 + number // 4)
        return product(number, name=name, url=url, **values)

    rest = [tea(number, name) for number, name in enumerate(["Assam", "Ceylon", "Oolong", "Matcha"])]
    two_runs(tmp_path, [*rest, tea(4, "Sencha")], [tea(4, "Gyokuro", price=5), *rest])
    assert [kind for kind, _ in found(tmp_path)] == kinds


def test_a_watched_page_that_redirects_to_a_new_slug(tmp_path):
    old, new = product(1, f"{SHOP}/tea", url=f"{SHOP}/tea"), product(1, f"{SHOP}/tea", url=f"{SHOP}/sencha", name="S")
    new["_meta"]["source_url"] = new["url"]
    two_runs(tmp_path, [old], [new])
    assert found(tmp_path) == [("changed", "S")]


def test_a_list_that_is_gone_says_nothing_of_its_items(tmp_path):
    watched = product(3, f"{SHOP}/3", url=f"{SHOP}/3")
    two_runs(tmp_path, [product(1), product(2), watched], [], verdicts={SEED: "gone", f"{SHOP}/3": "gone"})
    assert found(tmp_path) == [("removed", "Tea 3"), ("not seen", "Tea 1"), ("not seen", "Tea 2")]


def test_a_card_that_stands_in_for_a_failed_page_brings_only_its_price(tmp_path):
    whole = [product(number, sku=f"T{number}", description="Green", regular_price=20) for number in (1, 2)]
    cards = [product(1, name="Tea…", availability=None), product(2, price=5)]
    for card in cards:
        card["_meta"]["read_by"] = "card"
    two_runs(tmp_path, whole, cards)
    assert [[field.field for field in change.fields] for change in changes(tmp_path)] == [["price", "regular_price"]]


def test_the_list_that_is_read_first_changes_no_category(tmp_path):
    two_runs(tmp_path, [product(1, category="Green"), product(2)], [product(1, category="Gifts"), product(2)])
    assert found(tmp_path) == []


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
    write_changes(changes(tmp_path), "table", out := io.StringIO())
    lines = out.getvalue().splitlines()
    assert (len(lines), lines[1].split()[0]) == (23, "removed")
    assert "and 30 more" in lines[-1]


def test_formats_neutralise_page_text(tmp_path):
    name = "=1+1 \x1b[2J\x9b\u202e緑茶"
    two_runs(tmp_path, [product(1, name=name, price=10)], [product(1, name=name, price=7.5)])
    written = {}
    for form in ("table", "jsonl", "csv"):
        write_changes(changes(tmp_path), form, out := io.StringIO())
        written[form] = out.getvalue()
        assert not {"\x1b", "\x9b", "\u202e"} & set(written[form])
    assert "price 10 → 7.50 (-25%)" in written["table"]
    line = json.loads(written["jsonl"])
    assert (line["item"]["name"], line["fields"]) == (name, {"price": {"old": 10, "new": 7.5, "what": "price down"}})
    (row,) = csv.DictReader(io.StringIO(written["csv"]))
    assert (row["item"][:5], row["old"], row["new"], row["percent"]) == ("'=1+1", "10", "7.5", "-25.0")

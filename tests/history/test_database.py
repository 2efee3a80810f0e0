import datetime
import json
import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from pydantic import BaseModel, Field, create_model

from extractor.errors import ExtractorError, InputError
from extractor.history import writer
from extractor.history.database import Database
from extractor.history.locations import database_name, is_database
from extractor.history.timelines import timeline
from extractor.schemas import Article, Product
from tests.history.stored import Nights, rows
from tests.reports.records import SEED, product, write_run

OTHER = "https://shop.example/gifts"


@pytest.fixture
def nights(uri, tmp_path):
    return Nights(uri, tmp_path)


def test_only_differences_are_written(nights):
    first = [product(1), product(2, sku="B"), product(3)]
    assert nights(first) == [(n, "new", "price", None, str(10 + n)) for n in (1, 2, 3)]
    assert nights(first[::-1]) == []
    assert nights([product(2, sku="B", name="Sencha", url=f"{SEED}/moved"), product(1, price=9.5)]) == [
        (2, "changed", "name", "Tea 2", "Sencha"),
        (2, "changed", "url", "https://shop.example/p/2", f"{SEED}/moved"),
        (1, "price_down", "price", "11", "9.5"),
        (3, "removed", "price", "13", None),
    ]
    seen = rows(nights.uri, "SELECT name, price, first_seen, last_seen, removed_at FROM items ORDER BY item_id")
    assert [(name, float(price), *(time and str(time)[8:10] for time in times)) for name, price, *times in seen] == [
        ("Tea 1", 9.5, "01", "03", None),
        ("Sencha", 12, "01", "03", None),
        ("Tea 3", 13, "01", "02", "03"),
    ]


def test_a_removed_item_comes_back_as_itself(nights):
    nights([product(1), product(2)])
    assert nights([product(1)]) == [(2, "removed", "price", "12", None)]
    assert nights([product(1)]) == []
    assert nights([product(1), product(2, price=7)]) == [
        (2, "new", "price", None, "7"),
        (2, "price_down", "price", "12", "7"),
    ]
    assert rows(nights.uri, "SELECT count(*), count(removed_at) FROM items") == [(2, 0)]


def test_a_removed_item_does_not_make_its_successor_ambiguous(tmp_path):
    nights = Nights(str(tmp_path / "prices.db"), tmp_path)
    nights([product(1, sku="A")])
    nights([product(1, sku="B")])
    assert nights([product(1, price=5)])[0] == (2, "price_down", "price", "11", "5")


@pytest.mark.parametrize(
    "info",
    [
        {"verdicts": {SEED: "partial"}},
        {"verdicts": {SEED: "gone"}},
        {"rerun_of": "earlier"},
        {"finished": None},
        {"logs": {"rejects.jsonl": [{"item": product(2), "url": SEED}]}},
        {"logs": {"seeds.jsonl": [{"url": OTHER, "verdict": "complete"}]}},
    ],
)
def test_nothing_is_removed_without_a_complete_seed(tmp_path, info):
    nights = Nights(str(tmp_path / "prices.db"), tmp_path)
    nights([product(1), product(2)])
    assert nights([product(1)], **info) == []


def test_an_item_may_be_on_the_failed_page_of_another_seed_that_lists_it(nights):
    def night(items, verdict, shared):
        lines = [{"url": SEED, "verdict": "complete", "items": len(items)}]
        lines.append({"url": OTHER, "verdict": verdict, "items": shared})
        return nights(items, logs={"seeds.jsonl": lines}, item_count=len(items))

    night([product(1), product(2)], "complete", 1)
    assert night([product(1)], "partial", 0) == []
    assert night([product(1)], "failed", 0) == []
    assert night([product(1)], "complete", 0) == [(2, "removed", "price", "12", None)]


def test_a_run_written_twice_or_late_adds_nothing(nights):
    nights([product(1), product(2)])
    nights([product(1, price=5), product(3)])
    nights([product(1, price=6), product(3), product(4)])
    state = rows(nights.uri, "SELECT * FROM items ORDER BY item_id"), rows(nights.uri, "SELECT * FROM seeds")
    assert [nights.write(run) for run in reversed(nights.runs)] == [[], [], []]
    assert (rows(nights.uri, "SELECT * FROM items ORDER BY item_id"), rows(nights.uri, "SELECT * FROM seeds")) == state


def test_writers_at_once_write_each_change_once(nights):
    nights([product(number) for number in range(300)])
    run = write_run(nights.state, 2, [product(number, price=1) for number in range(100, 400)])
    with ThreadPoolExecutor(3) as pool:
        counts = list(pool.map(lambda _: writer.write_runs(Database(nights.uri), [(run, "")]), range(3)))
    assert sorted(counts, key=len) == [{}, {}, {"price_down": 200, "new": 100, "removed": 100}]


def test_a_write_that_fails_half_way_leaves_nothing(nights, monkeypatch):
    nights([product(1)])
    monkeypatch.setattr(writer, "_BATCH", 1)
    monkeypatch.setattr(writer.Coverage, "add_run", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        nights([product(1, price=5), product(2)])
    assert rows(nights.uri, "SELECT (SELECT count(*) FROM changes), count(*), max(price) FROM items") == [(1, 1, 11)]


class Venue(BaseModel):
    city: str


class Event(BaseModel):
    title: str
    site: str | None = None
    day: datetime.date | None = None
    doors: datetime.datetime | None = None
    fee: Decimal | None = None
    seats: int | None = None
    free: bool | None = None
    tags: list[str] | None = None
    venue: Venue | None = None
    odd: str | None = Field(None, serialization_alias='Größe "%s" :x')


def event(**values):
    known = {"title": "Jazz\0", "site": "Hall", "day": "2026-05-01", "doors": "2026-05-01T20:00:00+02:00", "fee": 9.5}
    known |= {"seats": 2**63, "free": False, "tags": ["a\0"], "venue": {"city": "Jena"}, 'Größe "%s" :x': "007"}
    return known | values | {"_meta": product(1)["_meta"] | {"shop": "Leaf"}}


def test_columns_have_the_schemas_types(uri, tmp_path):
    nights = Nights(uri, tmp_path, Event)
    nights([event()])
    assert nights([event()]) == []
    query = "SELECT title, site_, day, doors, fee, seats, free, tags, venue, größe___s___x, seed_columns FROM items"
    if "://" in uri:
        times = [datetime.date(2026, 5, 1), datetime.datetime(2026, 5, 1, 18, tzinfo=datetime.UTC)]
        nested = [["a"], {"city": "Jena"}, "007", {"shop": "Leaf"}]
    else:
        times = ["2026-05-01", "2026-05-01 18:00:00.000000"]
        nested = ['["a"]', '{"city":"Jena"}', "007", '{"shop":"Leaf"}']
    assert rows(uri, query) == [("Jazz", "Hall", *times, Decimal("9.5"), None, False, *nested)]
    assert json.loads(rows(uri, "SELECT item_json FROM items")[0][0])["seats"] == 2**63


def test_an_object_of_any_keys_is_json(tmp_path):
    nights = Nights(str(tmp_path / "prices.db"), tmp_path)
    nights([product(1, attributes={"Origin": "Japan"})])
    nights([product(1, attributes={"Origin": "China"})])
    with nights.database.open() as (connection, layout):
        points = timeline(connection, layout, 1).points
    assert [point.values["attributes"] for point in points] == [{"Origin": "Japan"}, {"Origin": "China"}]


def test_a_schema_that_gains_a_field_gains_a_column(nights):
    nights([product(1)])
    nights.schema = create_model("Heavier", __base__=Product, order=(int | None, None))
    assert nights([product(1, order=3)]) == []
    assert nights([product(1, order=4)]) == [(1, "changed", "order", "3", "4")]
    nights.schema = Product
    assert nights([product(1)]) == []
    assert rows(nights.uri, 'SELECT name, "order" FROM items') == [("Tea 1", 4)]


def test_a_users_own_key(tmp_path):
    nights = Nights(str(tmp_path / "events.db"), tmp_path, Event, key=["venue.city"])
    nights([event()])
    assert nights([event(title="Blues")]) == [(1, "changed", "title", "Jazz", "Blues")]
    with pytest.raises(InputError, match="no field 'town'"):
        Database(nights.uri, key=["town"]).prepare(Event)


def test_other_items_and_later_versions_are_refused(nights):
    nights([product(1)])
    with pytest.raises(InputError, match="another type of item"):
        nights.database.prepare(Article)
    with pytest.raises(InputError, match=r"'price' is money in .* and text in the schema"):
        nights.database.prepare(create_model("Loose", name=str, price=str))
    with nights.database.open(writing=True) as (connection, _):
        connection.exec_driver_sql("UPDATE extractor_state SET version = 2")
    with pytest.raises(InputError, match="has version 2"):
        nights.database.prepare(Product)


def test_other_peoples_files_are_left_alone(tmp_path):
    (tmp_path / "notes.db").write_text("Shopping list\n" * 100)
    rows(str(tmp_path / "theirs.db"), "CREATE TABLE items (id)")
    for name, message in [("notes.db", "not an SQLite database"), ("theirs.db", "a table items that is not ours")]:
        before = (tmp_path / name).read_bytes()
        with pytest.raises(InputError, match=message):
            Database(str(tmp_path / name)).prepare(Product)
        assert (tmp_path / name).read_bytes() == before
    with pytest.raises(InputError, match="there is no database"), Database(str(tmp_path / "none.db")).open():
        pass
    assert not (tmp_path / "none.db").exists()


def test_a_locked_file_is_waited_for_only_so_long(tmp_path):
    nights = Nights(str(tmp_path / "prices.db"), tmp_path, wait_seconds=0.05)
    nights([product(1)])
    (other := sqlite3.connect(nights.uri)).execute("BEGIN IMMEDIATE")
    with pytest.raises(ExtractorError, match="database is locked"):
        nights([product(2)])
    other.close()


def test_a_password_may_be_written_as_it_is_and_is_never_shown(postgres):
    name = postgres.new_database().rpartition("/")[2]
    Database(f"postgres://tester:{postgres.PASSWORD}@127.0.0.1:{postgres.port}/{name}").prepare(Product)
    for wrong in ("tester:hush@x/y?z@127.0.0.1:{}/{}", "tester@127.0.0.1:{}/{}?password=hush@x"):
        with pytest.raises(ExtractorError, match="authentication failed") as caught:
            Database("postgresql://" + wrong.format(postgres.port, name)).prepare(Product)
        assert "hush" not in str(caught.value) and caught.value.__suppress_context__
        assert f"postgresql://127.0.0.1:{postgres.port}/{name}:" in str(caught.value)


def test_a_user_who_may_only_read_is_refused_at_once(postgres):
    Database(uri := postgres.new_database()).prepare(Product)
    with pytest.raises(ExtractorError, match="read-only"):
        Database(uri + "?options=-cdefault_transaction_read_only%3Don").prepare(Product)


def test_what_names_a_database():
    assert all(map(is_database, ["a.db", "A.SQLITE3", "sqlite:///a", "file:///a.db", "postgresql+psycopg://h/d"]))
    assert not any(map(is_database, ["a.jsonl", "s3://bucket/a.db", "db"]))
    assert database_name("postgresql://me:hush@h:5432/d?sslpassword=hush") == "postgresql://h:5432/d"


@pytest.mark.parametrize("seed", range(5))
def test_the_history_of_a_changing_shop_is_what_each_night_showed(tmp_path, seed):
    rng, nights = random.Random(seed), Nights(str(tmp_path / "prices.db"), tmp_path)
    shop = {number: {"name": f"Tea {number}", "price": 10} for number in range(1000, 1030)}
    shown = {number: [] for number in shop}
    for _ in range(6):
        for values in shop.values():
            if rng.random() < 0.2:
                values["name"] = "".join(rng.sample("abcdefgh", 6))
            if rng.random() < 0.3:
                values["price"] = rng.randint(100, 999) / 100
        seen = rng.sample(list(shop), 24)
        urls = {number: f"https://shop.example/p/{shop[number]['name'][:3].lower()}-x-{number}" for number in seen}
        items = [product(number, url=urls[number], **shop[number]) for number in seen]
        nights(items, verdicts={SEED: rng.choice(["complete", "partial"])})
        for number in seen:
            shown[number].append((shop[number]["name"], shop[number]["price"]))

    def steps(states):
        return [state for state, before in zip(states, [None, *states], strict=False) if state != before]

    with nights.database.open() as (connection, layout):
        stored = [timeline(connection, layout, one) for (one,) in rows(nights.uri, "SELECT item_id FROM items")]
    histories = [
        (int(one.values["url"][-4:]), steps([(point.values["name"], point.values["price"]) for point in one.points]))
        for one in stored
    ]
    assert sorted(histories) == [(number, steps(states)) for number, states in shown.items() if states]

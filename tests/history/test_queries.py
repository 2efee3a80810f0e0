import csv
import io
import json

import pytest

from extractor.history.offers import comparisons
from extractor.history.timelines import find_items, timeline
from extractor.reports.comparison import write_comparisons
from extractor.reports.history import write_history
from tests.commands.running import scrapy
from tests.history.stored import Nights
from tests.reports.records import SEED, product, write_run

EAN, OTHER_EAN = "0036000291452", "4006381333931"


def offer(shop, number=1, **values):
    return product(number, f"https://{shop}.example/all", **values)


def compared(tmp_path, *items, query="", uri=None):
    nights = Nights(uri or str(tmp_path / "prices.db"), tmp_path)
    nights(items)
    with nights.database.open() as (connection, layout):
        return list(comparisons(connection, layout, query))


def test_an_item_is_found_by_what_it_is_or_was_called(uri, tmp_path):
    nights = Nights(uri, tmp_path)
    nights([product(1, name="Grüner Tee", sku="G-1"), product(2), product(21), offer("bud", 2, name="50% Tea 2")])
    nights([product(1, name="Sencha", sku="G-1", url=f"{SEED}/moved"), product(2), product(21)])
    wanted = {"GRUNER tee": [1], "sen": [1], "g-1": [1], "Tea 2": [2], "2 tea": [2, 3, 4], "%": [4], "coffee": []}
    wanted |= {"https://shop.example/p/1?utm_source=x": [1], f"{SEED}/moved": [1], SEED: [1, 2, 3], "": [1, 2, 3, 4]}
    with nights.database.open() as (connection, layout):
        assert {query: find_items(connection, layout, query) for query in wanted} == wanted
        assert find_items(connection, layout, "tea", "www.bud.example") == [4]


def test_the_forms_of_a_history(tmp_path):
    nights, name = Nights(str(tmp_path / "prices.db"), tmp_path), "=1+1 \x1b[2J"
    for price, stock in [(10.9, "InStock"), (8.5, "InStock"), (8.5, "OutOfStock"), (12, "InStock")]:
        nights([product(1, name=name, price=price, availability=stock)])
    nights([], verdicts={SEED: "blocked"})
    written = {}
    with nights.database.open() as (connection, layout):
        for form in ("table", "csv", "jsonl"):
            write_history([timeline(connection, layout, 1)], list(layout.fields), form, out := io.StringIO())
            written[form] = out.getvalue()
    assert "\x1b" not in "".join(written.values())
    assert written["table"].splitlines()[1:] == [
        "▆▁█  lowest 8.50, highest 12.00, latest 12.00 EUR",
        "time (UTC)        change                   price  currency  availability",
        "2026-03-01 02:01  new                      10.90  EUR       InStock",
        "2026-03-02 02:01  price down               8.50   EUR       InStock",
        "2026-03-03 02:01  sold out                 8.50   EUR       OutOfStock",
        "2026-03-04 02:01  price up, back in stock  12     EUR       InStock",
        "Last seen 2026-03-04 02:01; its seed was blocked in the latest run.",
        "",
    ]
    row = list(csv.DictReader(io.StringIO(written["csv"])))[1]
    assert (row["time"], row["change"], row["price"]) == ("2026-03-02T02:01:00Z", "price_down", "8.5")
    assert row["name"].startswith("'=1+1")
    lines = [json.loads(line) for line in written["jsonl"].splitlines()]
    assert [(line["item"]["name"], line["item"]["price"]) for line in lines] == [
        (name, p) for p in (10.9, 8.5, 8.5, 12)
    ]


def test_offers_are_matched_by_their_codes(uri, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    (found,) = compared(
        tmp_path,
        offer("a", gtin=EAN, brand="Leaf & Co", mpn="TP-100", price=12.5),
        offer("b", gtin=EAN[1:], name="Another name", price=9, availability="OutOfStock"),
        offer("c", brand="LEAF&CO", mpn="tp 100", price=11),
        offer("d"),
        offer("a", 2, gtin=OTHER_EAN),
        uri=uri,
    )
    assert [(one.site[0], one.matched_by) for one in found.offers] == [
        ("a", "gtin"),
        ("b", "gtin"),
        ("c", "brand and mpn"),
    ]
    write_comparisons([found], "table", out := io.StringIO())
    assert out.getvalue().splitlines() == [
        "product  code           a.example  b.example         c.example",
        f"Tea 1    {EAN}  12.50 EUR  9 EUR (sold out)  11 EUR *",
    ]


@pytest.mark.parametrize(
    "items",
    [
        [offer("a", sku="1", brand="Leaf"), offer("b", sku="1", brand="Leaf")],
        [offer("a", mpn="X1"), offer("b", mpn="X1")],
        [offer("a", mpn="X1", brand="Leaf"), offer("b", mpn="X1", brand="Bud")],
        [offer("a", mpn="1.5", brand="Leaf"), offer("b", mpn="15", brand="Leaf")],
        [offer("a", mpn="N/A", brand="Leaf"), offer("b", mpn="N/A", brand="Leaf")],
        [offer("a", mpn="X1", brand="Leaf", gtin=EAN), offer("b", mpn="X1", brand="Leaf", gtin=OTHER_EAN)],
        [offer(shop, number, mpn="X1", brand="Leaf") for shop, number in [("a", 1), ("a", 2), ("b", 1)]],
        [offer("a", gtin="0000000000000"), offer("b", gtin="0000000000000")],
        [offer("a", gtin="2000000000015"), offer("b", gtin="2000000000015")],
    ],
)
def test_nothing_is_matched_by_a_guess(tmp_path, items):
    assert compared(tmp_path, *items) == []


def test_no_price_is_cheapest_across_currencies_and_many_shops_go_in_rows(tmp_path):
    shops = [offer(f"a-shop-of-tea-{number}", gtin=EAN, currency="SEK" if number else "EUR") for number in range(9)]
    write_comparisons(compared(tmp_path, *shops), "table", out := io.StringIO())
    assert len(out.getvalue().splitlines()) == 10 and "*" not in out.getvalue()


def test_the_commands_on_runs_that_are_imported(tmp_path):
    write_run(tmp_path / ".extractor", 1, [offer("a", gtin=EAN), offer("b", gtin=EAN), offer("c", gtin=EAN)])
    gone = {"https://c.example/all": "complete"}
    write_run(tmp_path / ".extractor", 2, [offer("a", gtin=EAN, price=5), offer("b", gtin=EAN)], gone)
    done = scrapy(tmp_path, "history", "prices.db", "--import", "last", "--import", "previous")
    assert [line.rpartition(": ")[2] for line in done.stdout.splitlines()] == ["3 new", "1 price down, 1 removed"]
    offers = csv.DictReader(io.StringIO(scrapy(tmp_path, "compare", "prices.db", "tea", "-f", "csv").stdout))
    assert [(row["site"], row["cheapest"]) for row in offers] == [("a.example", "true"), ("b.example", "false")]
    assert scrapy(tmp_path, "history", "prices.db", "coffee").returncode == 3
    done = scrapy(tmp_path, "history", "prices.db", "-f", "csv", "-o", "prices.db")
    assert done.returncode == 2 and "would overwrite" in done.stderr

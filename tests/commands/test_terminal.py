"""What a person at a terminal sees: progress, the closing summary, tables, and one line for a wrong call."""

import threading

import pytest

from extractor.reports.terminal import item_table, table
from tests.commands.running import left_on_screen, on_a_terminal
from tests.support import shop


def test_progress_takes_the_place_of_the_log(serve, tmp_path):
    shown, listing = threading.Event(), shop.listing(21)
    site = serve({"/tea": lambda asked: (asked.number("page") < 3 or shown.wait(60)) and listing(asked)})
    seeds = f"seeds={site.url('/tea')},{site.url('/gone')}"
    status, written = on_a_terminal(
        tmp_path,
        "crawl",
        "products",
        "-a",
        seeds,
        "-O",
        "items.jsonl",
        when=lambda text: "14 items" in text and shown.set(),
    )
    print(written)
    assert status == 3
    assert "3 pages | 14 items" in written
    assert "1 failed" in written
    screen = left_on_screen(written)
    assert not any("INFO" in line or "pages/min" in line or "\x1b" in line for line in screen)
    assert any(line.startswith("21 items from 4 pages") for line in screen)
    assert len(screen) <= 5


def test_many_failures_are_not_a_wall(serve, tmp_path):
    site = serve({})
    seeds = ",".join(site.url(f"/gone/{number}") for number in range(60))
    _, written = on_a_terminal(tmp_path, "crawl", "products", "-a", f"seeds={seeds}")
    screen = left_on_screen(written)
    assert sum(line.startswith("Further warnings are not shown") for line in screen) == 1
    assert len(screen) < 30


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("crawl products -a seeds=missing.json", "missing.json"),
        ("crawl products -a seeds", "NAME=VALUE"),
        ("crawl products -a seeds=x.json -O items.doc", "doc"),
        ("crawl products --seeds x.json", "--seeds"),
        ("inspect shop.example/tea", "https://"),
        ("inspect saved.html --screenshot page.png", "never opened in a browser"),
        ("inspect saved.html --rows", "--rows"),
        ("tune urls.json --widths 2,wide", "--widths"),
        ("login shop.example -o login.json", "http"),
    ],
)
def test_a_wrong_call_is_one_line(tmp_path, call, said):
    status, written = on_a_terminal(tmp_path, *call.split())
    (line,) = left_on_screen(written)
    assert status == 2
    assert line.startswith("error: ")
    assert said in line


def test_a_table_fits_the_screen_and_names_what_it_leaves_out():
    rows = [("緑茶" * 40, "4.50", "x" * 90, "y" * 90)]
    *lines, note = table(("name", "price", "text", "more"), rows, 60)
    assert all(len(line) + line.count("緑") + line.count("茶") <= 60 for line in lines)
    assert "4.50" in lines[1]
    assert note == "(no room for more)"


def test_a_price_is_never_rounded_for_show():
    items = [{"name": "Bolt", "price": 0.125, "sku": None, "_meta": {}}, {"name": "Nut", "price": 3}]
    assert [line.split() for line in item_table(items, 80)] == [["name", "price"], ["Bolt", "0.125"], ["Nut", "3.00"]]

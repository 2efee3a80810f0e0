"""The benchmark counts only right runs, and judges ratios the right way round."""

import sys

import pytest

from benchmarks import tables
from benchmarks.crawlers import Project
from benchmarks.measuring import BenchmarkError, Measure, measure
from benchmarks.sites import Shop
from benchmarks.trials import Crawl, check_items
from benchmarks.works import works

ORIGIN = "http://127.0.0.1:1"
SHOP = Shop(served=2, per_page=5, delay=0)
RIGHT = [SHOP.expected({"url": f"-{10_000 + index}"}, ORIGIN)[1] for index in range(SHOP.items)]


@pytest.mark.parametrize(
    ("items", "said"),
    [
        (RIGHT[1:], "1 of 10 items are missing"),
        (RIGHT + RIGHT[:1], "repeated"),
        ([*RIGHT, {"name": "Gift card", "url": None}], "not the site's"),
        ([RIGHT[0] | {"price": 1.0}, *RIGHT[1:]], "price=1.0"),
    ],
)
def test_wrong_items_fail_a_run(items, said):
    with pytest.raises(BenchmarkError, match=said):
        check_items(items, SHOP, ORIGIN)


def test_the_project_passes_a_small_trial(tmp_path):
    result = Crawl(Project(), SHOP).run(tmp_path)
    assert result.cpu > 0
    assert result.figures == {"renders": 0, "browser launches": 0}


def test_memory_covers_child_processes(tmp_path):
    child = "import time; held = b'x' * 80_000_000; time.sleep(1.5)"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    assert measure([sys.executable, "-c", parent], tmp_path, {}, step=0.05).peak > 80_000_000


@pytest.mark.parametrize(("ours", "held"), [([Measure(9)], True), ([Measure(11)], False), ([], False)])
def test_a_target_holds_only_if_the_project_is_fast_enough(ours, held):
    (ratio,) = works()["spa-auto"].ratios
    assert tables.holds(ratio, {ratio.over: [Measure(120)], ratio.under: ours}) is held

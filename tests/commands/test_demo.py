"""`scrapy demo`, and the two nights that it offers a new user."""

import signal
import socket
import subprocess
from contextlib import contextmanager

from extractor.demo.catalogue import PARTS, wares
from tests.commands.running import options, scrapy
from tests.support.crawls import SCRAPY, read_lines


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def served(folder, port, night):
    command = [*SCRAPY, "demo", "--serve", "--port", str(port), "--night", str(night)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options(folder)) as process:
        try:
            while "scrapy report" not in (line := process.stdout.readline()):
                assert line
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()
        assert process.wait() == -signal.SIGTERM


def test_the_demo_finds_every_item_whatever_the_user_has_set_up(tmp_path):
    done = scrapy(tmp_path, "demo", EXTRACTOR_LLM_MODEL="needs-a-key", EXTRACTOR_COOKIES="missing.json")
    assert (done.returncode, done.stderr) == (0, "")
    assert f"{sum(len(wares(part, 1)) for part in PARTS)} items in all" in done.stdout
    assert all(wares(part, 1)[0].name in done.stdout for part in PARTS)
    assert "then the page's own API" in done.stdout
    assert "The shop is complete" in done.stdout
    assert list(tmp_path.iterdir()) == []


def test_two_nights_give_a_diff_that_inspect_does_not_disturb(tmp_path):
    port = free_port()
    for night in (1, 2):
        with served(tmp_path, port, night) as origin:
            assert (
                scrapy(tmp_path, "crawl", "products", "-a", f"seeds={origin}/tea", "-O", "items.jsonl").returncode == 0
            )
            if night == 2:
                assert "rules learned for this site" in scrapy(tmp_path, "inspect", f"{origin}/tea").stdout
        prices = {item["name"]: round(item["price"] * 100) for item in read_lines(tmp_path / "items.jsonl")}
        assert prices == {ware.name: ware.pence for ware in wares("tea", night)}
    changes = scrapy(tmp_path, "diff").stdout
    assert all(kind in changes for kind in ("price up", "price down", "back in stock", "new", "removed"))


def test_a_port_in_use_is_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = scrapy(tmp_path, "demo", "--serve", "--port", taken.getsockname()[1])
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "--port" in done.stderr

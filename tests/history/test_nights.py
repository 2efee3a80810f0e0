"""Real crawls into a database."""

import csv
import io
import json
import re
import sqlite3
import subprocess
import sys
import threading
from pathlib import Path

from tests.commands.running import options, scrapy
from tests.history.stored import changes, rows
from tests.support import shop
from tests.support.crawls import ROOT, wait_until
from tests.support.receiver import Receiver
from tests.support.servers import free_ports
from tests.support.site import Reply

TEAS = ["Assam", "Ceylon", "Darjeeling", "Earl Grey", "Genmaicha", "Jasmine", "Keemun", "Matcha", "Oolong", "Sencha"]


class TeaShop:
    """Two pages of cards with no SKU. A product's URL is its name and its number."""

    def __init__(self, serve, **options):
        self.teas = {800 + n: {"name": f"{name} Tin", "price": 10.5 + n, "stock": True} for n, name in enumerate(TEAS)}
        self.is_broken = False
        self.site = serve({"/tea": self._list, "*": self._detail}, **options)

    def _list(self, asked):
        number = asked.number("page")
        if self.is_broken and number == 2:
            return Reply(status=500)
        cards = "".join(map(self._card, list(self.teas)[5 * number - 5 : 5 * number]))
        link = '<a rel="next" href="/tea?page=2">Next</a>' if number == 1 else ""
        return shop.page(f'<h1>Tea</h1><div id="wares">{cards}</div>{link}')

    def _card(self, number):
        name, price, stock = self.teas[number].values()
        return (
            f'<div class="ware"><a href="/p/{name.lower().replace(" ", "-")}-{number}"><h4>{name}</h4></a>'
            f'<span class="cost">£{price:.2f}</span><p class="stock">{"In stock" if stock else "Sold out"}</p></div>'
        )

    def _detail(self, asked):
        number = int(asked.path[-3:])
        name, price, _ = self.teas[number].values()
        digits = f"400638133{number}"
        gtin = f"{digits}{-sum(int(digit) * (3 if at % 2 else 1) for at, digit in enumerate(digits)) % 10}"
        offer = {"@type": "Offer", "price": price, "priceCurrency": "GBP"}
        data = {"@context": "https://schema.org", "@type": "Product", "name": name, "gtin13": gtin, "offers": offer}
        main = f'<h1>{name}</h1><p class="price">£{price:.2f}</p><button>Add to basket</button>'
        return shop.page(main, head=f'<script type="application/ld+json">{json.dumps(data)}</script>')


def test_one_shop_through_three_nights(tmp_path, serve, crawl, postgres):
    leaf, runs, alerts = TeaShop(serve), Receiver(serve), Receiver(serve)
    databases = [str(tmp_path / "prices.db"), postgres.new_database()]

    def night():
        output = [word for uri in databases for word in ("-o", uri)]
        crawled = crawl(
            [leaf.site.url("/tea")], output=[*output, "-L", "DEBUG"], settings={"EXTRACTOR_NOTIFY": runs.url}
        )
        assert "hush" not in crawled.log
        assert not [path for path in crawled.state.rglob("*") if path.is_file() and b"hush" in path.read_bytes()]
        sqlite, postgresql = (sorted(changes(uri, f"changes.run = '{crawled.run.name}'")) for uri in databases)
        assert sqlite == postgresql
        return crawled.status, sqlite

    assert night() == (0, [(tea["name"], "new", "price", None, str(tea["price"])) for tea in leaf.teas.values()])

    leaf.teas[800]["price"], leaf.teas[801]["price"], leaf.teas[802]["stock"] = 8.5, 14.5, False
    leaf.teas[803]["name"] = "Bergamot Blend"
    del leaf.teas[804]
    leaf.teas = {810: {"name": "Yunnan Tin", "price": 7.25, "stock": True}} | leaf.teas
    assert night() == (
        0,
        [
            ("Assam Tin", "price_down", "price", "10.5", "8.5"),
            ("Bergamot Blend", "changed", "name", "Earl Grey Tin", "Bergamot Blend"),
            (
                "Bergamot Blend",
                "changed",
                "url",
                *(leaf.site.url(f"/p/{n}-803") for n in ("earl-grey-tin", "bergamot-blend")),
            ),
            ("Ceylon Tin", "price_up", "price", "11.5", "14.5"),
            ("Darjeeling Tin", "sold_out", "availability", "InStock", "OutOfStock"),
            ("Genmaicha Tin", "removed", "price", "14.5", None),
            ("Yunnan Tin", "new", "price", None, "7.25"),
        ],
    )
    for source in (databases[1:], ["-s", f"EXTRACTOR_STATE_DIR={tmp_path / 'state'}"]):
        assert scrapy(tmp_path, "diff", *source, "--exit-code", "--notify", alerts.url).returncode == 4
    from_database, from_runs = alerts.messages
    assert from_database == from_runs
    assert from_runs["title"] == "extractor: 1 price up, 1 price down, 1 sold out, 1 new, 1 removed, 1 changed"
    assert "price down: Assam Tin | price 10.50 → 8.50 (-19%)" in from_runs["message"]

    leaf.is_broken = True
    assert night() == (3, [])
    assert scrapy(tmp_path, "diff", databases[0], "--exit-code", "--notify", alerts.url).returncode == 0
    assert len(alerts.messages) == 2
    for uri in databases:
        assert rows(uri, "SELECT count(*), count(removed_at), count(DISTINCT run) FROM items") == [(11, 1, 3)]
        history = csv.DictReader(io.StringIO(scrapy(tmp_path, "history", uri, "earl grey", "-f", "csv").stdout))
        assert [(row["change"], row["name"]) for row in history] == [
            ("new", "Earl Grey Tin"),
            ("changed", "Bergamot Blend"),
        ]

    assert [(message["type"], message["title"]) for message in runs.messages] == [
        *[("success", "extractor products: The seed is complete")] * 2,
        ("warning", "extractor products: Check before use: 1 of 1 seed incomplete, 1 warning against the previous run"),
    ]
    assert all(text in runs.messages[2]["message"] for text in ("far fewer items, 5 against 10", "partial", "500"))


def test_the_guide(tmp_path, serve):
    """docs/monitoring.md's own commands, with loopback URLs in place of its examples."""
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/monitoring.md").read_text("utf-8"), re.DOTALL)
    (seeds,), (first, nightly, later), (query,) = (
        [text for kind, text in blocks if kind == wanted] for wanted in ("csv", "sh", "sql")
    )
    leaf, bud, receiver = TeaShop(serve), TeaShop(serve), Receiver(serve)
    seeds = seeds.replace("https://leaf.example", leaf.site.origin).replace("https://bud.example", bud.site.origin)
    (tmp_path / "shops.csv").write_text(seeds)

    def run(script):
        here = options(tmp_path, PATH=f"{Path(sys.executable).parent}:/usr/bin:/bin")
        script = script.replace("ntfy://my-prices", receiver.url)
        return subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=True, **here).stdout

    bud.teas[809]["price"] = 15.25
    assert re.search(r"Sencha Tin +4006381338\d+ .*15\.25 GBP \*", run(first))
    leaf.teas[809]["price"], leaf.teas[808]["price"] = 9.95, 18.25
    run(nightly)
    assert [message["title"] for message in receiver.messages] == [
        "extractor products: All 2 seeds are complete",
        "extractor: 1 price down",
    ]
    assert "█▁  lowest 9.95, highest 19.50" in run(later) and (tmp_path / "history.csv").exists()
    assert sorted(row[0] for row in rows(str(tmp_path / "prices.db"), query)) == ["Oolong Tin", "Sencha Tin"]


def test_an_unreachable_database_is_refused_at_the_start_and_that_is_told(serve, crawl):
    site, receiver, (port,) = serve({"/": shop.listing(7)}), Receiver(serve), free_ports(1)
    output = ["-O", f"postgresql://me:hush@word@127.0.0.1:{port}/prices", "-L", "DEBUG"]
    crawled = crawl([site.url()], output=output, settings={"EXTRACTOR_NOTIFY": receiver.url})
    (message,) = receiver.messages
    assert (crawled.status, site.log, message["type"]) == (1, [], "failure")
    for text in (crawled.log, message["message"]):
        assert f"cannot use the database postgresql://127.0.0.1:{port}/prices" in text and "hush" not in text


def test_a_database_that_fails_later_loses_no_item(tmp_path, serve, crawl):
    uri, leaf, receiver, broken = str(tmp_path / "prices.db"), TeaShop(serve), Receiver(serve), Receiver(serve, 500)
    other = sqlite3.connect(uri, check_same_thread=False)
    leaf.site.pages["/robots.txt"] = lambda _: other.execute("BEGIN IMMEDIATE") and None
    settings = {"EXTRACTOR_DATABASE_WAIT_SECONDS": 0.1, "EXTRACTOR_NOTIFY": receiver.url, "EXTRACTOR_KEEP_RUNS": 1}
    failed = crawl([leaf.site.url("/tea")], output=["-o", uri], settings=settings)
    assert failed.status == 1 and "database is locked. The items are kept in" in receiver.messages[0]["message"]
    other.close()
    del leaf.site.pages["/robots.txt"]
    leaf.teas[800]["price"] = 5
    later = crawl([leaf.site.url("/tea")], output=["-o", uri], settings=settings | {"EXTRACTOR_NOTIFY": broken.url})
    assert later.status == 0 and "could not be sent" in later.log
    assert [row[1] for row in changes(uri)] == ["new"] * 10 + ["price_down"]
    assert not list(later.state.glob("runs/*/pending-*"))


def test_a_killed_and_resumed_job_writes_each_change_once(tmp_path, serve, start_crawl):
    release, listing, uri = threading.Event(), shop.listing(21), str(tmp_path / "prices.db")
    site = serve({"/": lambda asked: (asked.number("page") < 3 or release.wait(100)) and listing(asked)})

    def start():
        return start_crawl([site.url()], output=["-o", uri], settings={"JOBDIR": tmp_path / "job"})

    killed = start()
    wait_until(lambda: any(asked.number("page") == 3 for asked in site.log))
    killed.kill()
    release.set()
    assert start().wait().status == 0
    assert sorted((name, float(new)) for name, _, _, _, new in changes(uri)) == shop.expected(range(21))

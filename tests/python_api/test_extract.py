import asyncio
import logging
import os
import signal
import subprocess
import sys
import threading
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Annotated

import psutil
import pytest
from pydantic import AfterValidator, BaseModel, Field, HttpUrl, field_validator

import extractor
from extractor.errors import ExtractorError, InputError
from extractor.pipelines.validate import json_values
from extractor.python_api.items import restore
from tests.support import shop
from tests.support.crawls import environment, read_lines, wait_until
from tests.support.site import Reply

FAST = {"EXTRACTOR_PROFILE": "fast", "EXTRACTOR_RETRY_SECONDS": 0.01}


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in os.environ.keys() - environment().keys():
        monkeypatch.delenv(name)


def prices(items):
    return sorted((item.name, float(item.price)) for item in items)


def held_at_page_two(serve):
    """Page 2 answers only once `release` is set."""
    release, listing = threading.Event(), shop.listing(14)
    return serve({"/": lambda asked: (asked.number("page") == 1 or release.wait(100)) and listing(asked)}), release


def test_items_come_as_they_are_found_and_the_caller_is_left_alone(serve, tmp_path, capfd):
    site, release = held_at_page_two(serve)
    before = logging.root.handlers[:], logging.root.level, signal.getsignal(signal.SIGINT), dict(os.environ)
    feeds = {"FEEDS": {"copy.jsonl": {"format": "jsonl"}}, "FEED_EXPORT_FIELDS": ["name"]}
    stream, items = extractor.extract([{"url": site.url(), "shop": "Leaf"}], settings=FAST | feeds), []
    for item in stream:
        release.set()
        items.append(item)
    assert prices(items) == shop.expected(range(14)) and {type(item) for item in items} == {extractor.Product}
    assert isinstance(items[0].price, Decimal) and stream.meta["shop"] == "Leaf"
    assert stream.complete and [(seed["url"], seed["verdict"]) for seed in stream.seeds] == [(site.url(), "complete")]
    assert stream.run.spider == "products" and len(read_lines(tmp_path / "copy.jsonl")) == 14
    assert (logging.root.handlers, logging.root.level, signal.getsignal(signal.SIGINT), dict(os.environ)) == before
    assert capfd.readouterr() == ("", "")
    with pytest.raises(ExtractorError, match="have been read"):
        list(stream)


def test_in_a_running_loop_with_a_class_of_its_own(serve):
    site = serve({"/": shop.listing(7), "/broken": Reply(status=500)})

    class InPence(extractor.Product):
        @field_validator("price")
        @classmethod
        def to_pence(cls, price):
            return price * 100

    async def notebook():
        plain = list(extractor.extract(site.url(), InPence, FAST))
        stream = extractor.extract([site.url(), site.url("/broken")], settings=FAST, max_pages=5)
        return plain, [item async for item in stream], stream

    plain, awaited, stream = asyncio.run(notebook())
    assert {type(item) for item in plain} == {InPence}
    assert sorted(item.price for item in plain) == sorted(map(shop.cents_of, range(7)))
    assert prices(awaited) == shop.expected(range(7))
    assert not stream.complete and sorted(seed["verdict"] for seed in stream.seeds) == ["complete", "failed"]


def test_a_class_in_a_file_that_imports_its_neighbour(serve, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/tea_base.py").write_text("from extractor import Product\nclass Base(Product): pass")
    (tmp_path / "own/models.py").write_text("from tea_base import Base\nclass Tea(Base): pass")
    (tmp_path / "urls.txt").write_text(serve({"/": shop.listing(7)}).url())
    items = list(extractor.extract(tmp_path / "urls.txt", "own/models.py:Tea", FAST))
    assert prices(items) == shop.expected(range(7)) and type(items[0]).__name__ == "Tea"


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_leaving_the_loop_stops_the_crawl_and_its_browser(serve):
    def page(asked):
        number = asked.number("page")
        script = f"get('/api?page={number}').then(add)"
        return shop.app(script, f'<a rel="next" href="/?page={number + 1}">Next</a>')

    site = serve({"/": page, "/api": lambda a: [shop.record(7 * a.number("page") + n) for n in range(7)]})
    others = set(psutil.Process().children(recursive=True))
    stream = extractor.extract(site.url(), settings=FAST, render="always")
    for _ in stream:
        family = set(psutil.Process().children(recursive=True)) - others
        assert len(family) > 2
        break
    wait_until(lambda: not any(map(is_alive, family)), 10)
    assert not stream.complete


def test_the_crawl_does_not_outlive_a_killed_caller(serve, tmp_path):
    site, release = held_at_page_two(serve)
    script = f"import extractor\nfor item in extractor.extract({site.url()!r}): print(flush=True)"
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, env=environment(TMPDIR=tmp_path)
    ) as caller:
        caller.stdout.readline()
        (child,) = psutil.Process(caller.pid).children()
        caller.kill()
    wait_until(lambda: not is_alive(child), 30)
    release.set()


@pytest.mark.parametrize(
    ("seeds", "more", "message"),
    [
        (7, {}, "seeds takes a URL, a list of URLs or a file, not int"),
        ("none.csv", {}, "there is no file"),
        ([], {}, "no usable seed"),
        (["http://shop.invalid/"], {"schema": "produce"}, "unknown schema"),
        (["http://shop.invalid/"], {"max_pages": 0}, "max_pages must be"),
        (["http://shop.invalid/"], {"limit": 5}, "there is no argument 'limit'"),
        (["http://shop.invalid/"], {"settings": "fast"}, "settings is a dict"),
        (["http://shop.invalid/"], {"settings": {"X": threading.Lock()}}, "fit to pickle"),
    ],
)
def test_wrong_input_raises_our_errors(seeds, more, message):
    with pytest.raises(InputError, match=message):
        list(extractor.extract(seeds, **more))


def test_values_get_their_types_back_and_no_validator_runs_twice():
    class Size(Enum):
        SMALL = "s"

    class Venue(BaseModel):
        city: Annotated[str, AfterValidator(lambda city: f"in {city}")] | None

    class Event(BaseModel):
        day: date = Field(serialization_alias="Day")
        fee: Decimal
        size: Size
        tags: set[str]
        link: HttpUrl
        venues: list[Venue]
        main: Venue | None = None

    given = {"day": "2026-05-01", "fee": "9.9", "size": "s", "tags": ["a"], "link": "https://shop.example/"}
    event = Event(**given, venues=[{"city": "Jena"}])
    assert restore(Event, json_values(event)).__dict__ == event.__dict__

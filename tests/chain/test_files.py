"""The site store, and what users write: overrides, examples and settings."""

import asyncio
import codecs
import json
import subprocess
import sys
from decimal import Decimal

import pytest

from extractor.chain import Example, load_examples
from extractor.chain.options import Options
from extractor.errors import InputError
from extractor.overrides import Overrides, SiteOverride
from extractor.state.sites import FileSiteStore

HOLDER = """
import asyncio, sys
from extractor.state.sites import FileSiteStore
async def hold():
    async with FileSiteStore(sys.argv[1]).lock("a.example", "rules"):
        print("held", flush=True)
        await asyncio.sleep(120)
asyncio.run(hold())
"""


def test_any_site_name_gets_a_file_of_its_own_inside_the_folder(tmp_path):
    store, sites = FileSiteStore(tmp_path / "s"), ["a.example", "a.example:81", "../..", "[::1]:80", "", "é" * 300]
    for site in sites:
        store.save(site, "rules", {"site": site})
    assert [store.load(site, "rules") for site in sites] == [{"site": site} for site in sites]
    assert len(list(tmp_path.glob("s/*/*"))) == len(sites)
    assert store.load("a.example", "routes") is None


@pytest.mark.parametrize("content", ["", '{"version": 1, "data": {', "[1]", '{"version": 1}'])
def test_a_damaged_file_is_reported_and_kept(tmp_path, caplog, content):
    store = FileSiteStore(tmp_path)
    store.save("a.example", "rules", {})
    store.path("a.example", "rules").write_text(content)
    assert store.load("a.example", "rules") is None
    assert "rules.json is not used" in caplog.text
    store.save("a.example", "rules", {"new": 1})
    assert store.load("a.example", "rules") == {"new": 1}
    assert [path.read_text() for path in tmp_path.glob("*/*.damaged-*")] == [content]


def test_a_newer_file_is_never_replaced(tmp_path, caplog):
    store = FileSiteStore(tmp_path)
    store.save("a.example", "rules", {})
    store.path("a.example", "rules").write_text('{"version": 7}')
    store.save("a.example", "rules", {})
    assert store.path("a.example", "rules").read_text() == '{"version": 7}'
    assert "version 7" in caplog.text


def test_no_update_is_lost_between_stores_that_take_turns(tmp_path):
    async def add_one(store):
        async with store.lock("a.example", "rules"):
            count = (store.load("a.example", "rules") or {"count": 0})["count"]
            await asyncio.sleep(0.001)
            store.save("a.example", "rules", {"count": count + 1})

    async def everyone():
        await asyncio.gather(*map(add_one, [FileSiteStore(tmp_path), FileSiteStore(tmp_path)] * 5))

    asyncio.run(everyone())
    assert FileSiteStore(tmp_path).load("a.example", "rules") == {"count": 10}


def test_a_lock_is_freed_when_its_holder_is_killed(tmp_path):
    async def enter(seconds):
        async with asyncio.timeout(seconds), FileSiteStore(tmp_path).lock("a.example", "rules"):
            return True

    with subprocess.Popen([sys.executable, "-c", HOLDER, tmp_path], stdout=subprocess.PIPE) as holder:
        try:
            assert holder.stdout.readline() == b"held\n"
            with pytest.raises(TimeoutError):
                asyncio.run(enter(0.2))
        finally:
            holder.kill()
    assert asyncio.run(enter(30))


TOML = 'currency = "eur"\nrate = 0.5\nrender = "Always"\nwait-for = ".größe"\n[selectors]\nprice = ".now"\n'
JSON = '{"Currency": "EUR", "rate": "0.5", "render": true, "wait_for": ".größe", "selectors": {"price": ".now"}}'


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("shop.example.toml", TOML.encode()),
        ("www.Shop.example.TOML", codecs.BOM_UTF8 + TOML.replace("\n", "\r\n").encode()),
        ("shop.example.toml.txt", TOML.encode("cp1252")),
        ("shop.example_8080.json", JSON.encode("utf-16")),
    ],
)
def test_overrides_as_people_save_them(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    (tmp_path / "._shop.example.toml").write_bytes(b"\0\5")
    overrides = Overrides.load(tmp_path)
    expected = SiteOverride({"price": ".now"}, "EUR", 0.5, "always", ".größe")
    assert overrides.for_url("https://www.shop.example:8080/tea") == expected
    assert overrides.for_url("https://other.example/") == Overrides.load(None).for_url("https://a.b") == SiteOverride()


def test_every_bad_override_is_named_with_its_cause(tmp_path):
    files = {
        "a.toml": ('curency = "EUR"', "did you mean currency"),
        "b.toml": ("render = always", "not valid TOML"),
        "c.json": ('{"rate": "0,5"}', "such as 0.5"),
        "d.json": ('{"currency": "€"}', "three-letter"),
        "e.json": ('{"rate": 1, "rate": 2}', "given twice"),
        "f.json": ('{"selectors": {"price": 3}}', "must be text"),
        "g.json": ("[]", "one object"),
        "h.toml": ("", "another file for h"),
        "my shop.toml": ("", "after its site"),
    }
    (tmp_path / "h.json").write_text("{}")
    for name, (text, _) in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError) as caught:
        Overrides.load(tmp_path)
    for line, (name, (_, cause)) in zip(str(caught.value).splitlines(), files.items(), strict=True):
        assert name in line
        assert cause in line
    with pytest.raises(InputError, match="cannot be read"):
        Overrides.load(tmp_path / "absent")


ENTRIES = [
    {"url": "a.example/1", "file": "saved.html", "item": {"name": "Té", "price": 1.1, "_meta": {}}},
    {"url": "https://a.example/", "items": [{"name": "A"}, {"name": "B"}]},
]


@pytest.mark.parametrize("text", [json.dumps(ENTRIES, indent=2), "\r\n\r\n".join(map(json.dumps, ENTRIES))])
def test_examples_as_json_or_json_lines(tmp_path, text):
    (tmp_path / "saved.html").touch()
    (tmp_path / "examples").write_text(text, encoding="utf-16")
    assert load_examples(tmp_path / "examples") == [
        Example("https://a.example/1", [{"name": "Té", "price": Decimal("1.1")}], tmp_path / "saved.html"),
        Example("https://a.example/", [{"name": "A"}, {"name": "B"}]),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no example"),
        ('{"url": "a.example",\n"item": ', "line 2"),
        ('[{"url": "a.example", "name": "Tea"}]', 'example 1: unknown key .* inside "item"'),
        ('{"url": "ftp://a.example", "item": {"a": 1}} 3', "http or https.*\n.*example 2: expected an object"),
        ('{"url": "a.example", "items": []}', "list of them"),
        ('{"url": "a.example", "file": "gone.html", "item": {"a": 1}}', "gone.html does not exist"),
    ],
)
def test_bad_examples_are_named(tmp_path, text, cause):
    (tmp_path / "examples.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_examples(tmp_path / "examples.json")


@pytest.mark.parametrize(
    "bad",
    [
        {"EXTRACTOR_STRATEGY": "cheap"},
        {"EXTRACTOR_STRATEGY": "llm", "EXTRACTOR_LLM_MODEL": ""},
        {"EXTRACTOR_LLM_CONCURRENCY": "0"},
        {"EXTRACTOR_LLM_MAX_TOKENS": "1.5"},
        {"EXTRACTOR_LLM_MAX_DOLLARS": "5"},
        {"EXTRACTOR_LLM_REPLY_TOKENS": "4000"},
        {"EXTRACTOR_LLM_EXTRA_BODY": "{oops"},
        {"OPENAI_BASE_URL": "localhost:11434"},
        {"OPENAI_BASE_URL": "http://127.0.0.1:port/v1"},
        {"OPENAI_API_KEY": ""},
    ],
)
def test_a_bad_setting_is_named(monkeypatch, bad):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(InputError, match=next(iter(bad))):
        Options({"EXTRACTOR_LLM_MODEL": "m", "OPENAI_API_KEY": "k"} | bad)


def test_the_endpoint_can_come_from_the_environment_and_the_key_is_never_shown(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    options = Options({"EXTRACTOR_LLM_MODEL": "m"})
    assert (options.model.base_url, options.model.api_key) == ("http://127.0.0.1:1/v1", "sk-secret")
    assert "sk-secret" not in repr(options) + repr(options.model)

"""`fields`, `prompt` and `--suggest` on the command line."""

import json
import re
import threading

from tests.commands.running import scrapy
from tests.llm.scripted import ScriptedModel, says
from tests.slots.pages import BOATS, boat_list, boat_pages, page
from tests.support import shop

# Only a comparison of three pages or more shows which words are the template's.
SENTENCE = "<p>Owner is {owner} now</p><p>Built: {year}</p>"
FIELDS = "name,owner,built:integer"
ROWS = [(name, owner, year) for name, owner, _, year, _ in BOATS]


def pages_of(documents):
    return {f"/{number}": document.html for number, document in enumerate(documents)}


def rows(crawled):
    return sorted((item["name"], item["owner"], item["built"]) for item in crawled.items)


def test_pages_are_held_also_where_a_site_gets_one_request_at_a_time(serve, crawl, tmp_path):
    site = serve(pages := pages_of(boat_pages(SENTENCE)))
    settings = {"CONCURRENT_REQUESTS_PER_DOMAIN": 1}
    done = crawl(list(map(site.url, pages)), "items", fields=f"{FIELDS},colour", render="never", settings=settings)
    assert (done.status, rows(done)) == (0, sorted(ROWS))
    assert "colour: no clear slot" in done.log


def test_a_kill_while_pages_are_held_loses_none(serve, start_crawl, tmp_path):
    pages, reached, killed = pages_of(boat_pages(SENTENCE)), threading.Event(), threading.Event()
    last = pages["/5"]
    pages["/5"] = lambda asked: (reached.set(), killed.wait(60), last)[-1]
    site = serve(pages)
    seeds = list(map(site.url, pages))
    options = {
        "fields": FIELDS,
        "render": "never",
        "settings": {"JOBDIR": tmp_path / "job", "CONCURRENT_REQUESTS_PER_DOMAIN": 1},
    }
    first = start_crawl(seeds, "items", **options)
    assert reached.wait(60)
    first.kill()
    killed.set()
    assert not first.items
    second = start_crawl(seeds, "items", **options).wait()
    assert (second.status, rows(second)) == (0, sorted(ROWS))


def test_a_prompt_gives_the_columns_and_one_page_ends_the_crawl(serve, crawl):
    site = serve(pages_of(boat_pages("<p>Owner: {owner}</p><p>Built: {year}</p>")))
    fields = [{"name": "name"}, {"name": "owner"}, {"name": "built", "type": "integer"}]
    with ScriptedModel(then=says(json.dumps({"item": "boat", "fields": fields}))) as model:
        done = crawl(site.url("/0"), "items", prompt="boats", render="never", settings=model.settings)
    assert (done.status, rows(done), len(model.calls)) == (0, ROWS[:1], 1)
    assert "has name (text), owner (text), built (integer)" in done.log


def test_a_suggested_schema_is_inspected_with_its_slots(serve, tmp_path):
    page = boat_list("<div class='b'><h3>{name}</h3><p>Owner: {owner}</p><p>Built: {year}</p><p>{port}</p></div>")
    url, path = serve({"/": page.html}).url(), tmp_path / "boat.json"
    suggested = scrapy(tmp_path, "inspect", url, "--suggest", "--output", str(path))
    assert "4 slots in 6 records" in suggested.stdout
    assert "Kiel | Bergen" in suggested.stdout
    assert list(json.loads(path.read_text())["properties"]) == ["title", "owner", "built"]
    inspected = scrapy(tmp_path, "inspect", url, "--schema", str(path))
    assert "owner: \"Owner\", as 'Ida Brandt'" in inspected.stdout


def test_items_whose_few_fields_are_equal_are_all_kept(serve, crawl):
    boats = [(name, owner, "Kiel", year, 100 + 100 * (year % 2)) for name, owner, _, year, _ in BOATS]
    rows = "".join(f"<tr><td>{name}</td><td>{port}</td><td>{fee + 5}</td></tr>" for name, _, port, _, fee in boats)
    table = page(f"<table><tr><th>Boat</th><th>Port</th><th>Berth</th></tr>{rows}</table>")
    details, listing = pages_of(boat_pages("<p>Port: {port}</p><p>Berth: {price}</p>", boats)), serve({"/": table.html})
    seeds = [*map(serve(details).url, details), listing.url().replace("127.0.0.1", "localhost")]
    for _ in ("by slots", "by rules"):
        done = crawl(seeds, "items", fields="port,berth:integer", render="never")
        assert sorted(item["berth"] for item in done.items) == [100] * 3 + [105] * 3 + [200] * 3 + [205] * 3


def test_a_crawl_of_products_loads_no_slots_no_encoder_and_no_extra(serve, crawl):
    done = crawl([serve({"/": shop.listing(7)}).url()], render="never", env={"PYTHONPROFILEIMPORTTIME": 1})
    loaded = set(re.findall(r"\| +([\w.]+)$", done.log, re.MULTILINE))
    assert len(done.items) == 7 and "extractor.chain.chain" in loaded
    assert not loaded & {"extractor.slots.finder", "onnxruntime", "tokenizers", "huggingface_hub", "genai_prices"}
    assert not loaded & {"sqlalchemy", "psycopg", "apprise", "mcp"}

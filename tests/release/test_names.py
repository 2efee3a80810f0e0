"""The released names: in Python, on the command line, and in the feeds."""

import csv
import json
import re
import subprocess
import sys
from decimal import Decimal
from importlib import import_module

import openpyxl
import pyarrow.parquet
import pytest

from tests.release import pages, project
from tests.release.project import FIXTURES, Project, options_in, prices_of, settings
from tests.support.crawls import ROOT, environment, read_lines

NAMES = json.loads((FIXTURES / "names/names.json").read_text())
EXPORTED = {
    "extractor": "Article JobPosting Page Product read_page",
    "extractor.schemas": "Article FieldSpec JobPosting Product describe load_schema",
    "extractor.rules": "Drift RuleSet apply apply_json convert json_records learn learn_json lesson_from_values pin"
    " selector_path",
}
FIELDS = {
    "Product": "name price regular_price currency availability rating review_count url sku gtin brand image"
    " description",
    "Article": "headline authors date_published body language url",
    "JobPosting": "title company location date_posted employment_type salary_min salary_max salary_currency"
    " salary_period description url",
}


@pytest.mark.parametrize("module", EXPORTED)
def test_a_module_exports_its_names(module):
    imported = import_module(module)
    assert all(name in imported.__all__ and callable(getattr(imported, name)) for name in EXPORTED[module].split())


@pytest.mark.parametrize("name", FIELDS)
def test_an_item_type_begins_with_its_released_fields(name):
    released = FIELDS[name].split()
    assert list(getattr(import_module("extractor"), name).model_fields)[: len(released)] == released


def test_a_page_is_read():
    from extractor import Page, Product, read_page
    from extractor.errors import ExtractorError, InputError, PageRefused

    cards = "".join(f'<li><a href="/{n}">{pages.name_of(n)}</a> <b>£{n}.50</b></li>' for n in range(1, 5))
    page = read_page(html=f'<ul>{cards}</ul><a rel="next" href="?p=2">Next</a>', url=pages.ORIGIN, schema="product")
    assert (type(page), page.next_url, page.rejects) == (Page, f"{pages.ORIGIN}/?p=2", [])
    assert [(type(item), item.price) for item in page.items] == [(Product, Decimal(f"{n}.50")) for n in range(1, 5)]
    with pytest.raises(PageRefused):
        read_page(" " * (2**25 + 1), pages.ORIGIN)
    with pytest.raises(InputError):
        read_page("", pages.ORIGIN, "no such schema")
    assert all(issubclass(error, base) for error in (InputError, PageRefused) for base in (ExtractorError, ValueError))


def test_rules_are_learned_and_applied():
    from extractor.reading.document import Document
    from extractor.rules import Drift, apply, learn, lesson_from_values
    from extractor.schemas import describe, load_schema

    schema = load_schema("product")
    first = Document("<h1>Assam</h1><p class='cost'>£4.50</p>", "https://tea.example/1", content_type="text/html")
    rules = learn([(first, lesson_from_values(first, [{"name": "Assam", "price": "£4.50"}], schema))], schema)
    second = Document("<h1>Sencha</h1><p class='cost'>£6.00</p>", "https://tea.example/2", currency="GBP")
    values = apply(rules, second, schema).records[0].values
    assert (values["name"], values["price"]) == ("Sencha", 6)
    with pytest.raises(Drift):
        apply(rules, Document("<p>Closed</p>", "https://tea.example/3"), schema)
    assert [field.name for field in describe(schema)][:2] == ["name", "price"]


def test_the_installer_is_content_with_a_named_browser():
    command = [sys.executable, "-m", "extractor.browser.install"]
    assert subprocess.run(command, cwd=ROOT, env=environment(EXTRACTOR_BROWSER=sys.executable)).returncode == 0


@pytest.mark.parametrize("profile", ["fast", "local_llm", "deepseek", "distributed"])
def test_a_profile_is_a_whole_settings_module(profile):
    for module in ("extractor.settings", f"settings_profiles.{profile}"):
        assert "extractor.addon.Addon" in import_module(module).ADDONS


def test_the_reference_keeps_every_argument_setting_and_stat():
    """Another test holds the reference to the code."""
    named = set(re.findall(r"`(.+?)`", (ROOT / "docs/reference.md").read_text("utf-8")))
    assert [name for name in NAMES["reference"] if not any(other.endswith(name) for other in named)] == []


HELP = """
import contextlib, sys
from scrapy.cmdline import execute
for command in sys.argv[1:]:
    print("COMMAND")
    with contextlib.suppress(SystemExit):
        execute(["scrapy", command, "--help"])
"""


def test_each_command_keeps_its_options(user):
    assert Project(user.folder, user.site, program=[sys.executable, "-c", HELP]).run(*NAMES["options"]) == 0
    for (command, options), text in zip(NAMES["options"].items(), user.output.split("COMMAND\n")[1:], strict=True):
        assert options_in(text) >= set(options), command


OWN_SPIDER = """
from extractor import Product
from extractor.spiders.base import ExtractorSpider

class Ware(Product):
    shelf: str | None = None

class Wares(ExtractorSpider):
    name = "wares"
    item_class = Ware
"""


def test_a_project_with_the_add_on_has_the_spiders_and_one_of_its_own(user):
    (user.folder / "own_spiders.py").write_text(OWN_SPIDER)
    (user.folder / "own.py").write_text('ADDONS = {"extractor.addon.Addon": 100}\nSPIDER_MODULES = ["own_spiders"]')
    user.env |= {"SCRAPY_SETTINGS_MODULE": "own", "EXTRACTOR_PROFILE": "fast"}
    assert user.run("list", "--nolog") == 0
    assert {"articles", "items", "jobs", "products", "wares"} <= set(user.output.split())
    assert user.run("crawl", "wares", *project.seeds("/tea"), *project.PLAIN) == 0
    assert prices_of(user.items) == pages.prices(pages.TEA)
    assert {item["shelf"] for item in user.items} == {None}


def test_a_wrong_call_and_a_crawl_that_cannot_run_keep_their_exit_statuses(user):
    assert user.run(*project.TEA, *settings(EXTRACTOR_RATE="brisk")) == 2
    (user.folder / "taken").touch()
    assert user.run(*project.TEA, *settings(JOBDIR="taken")) == 1


def rows_of(path):
    """Each value with its type, by column."""
    if path.suffix == ".csv":
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
    elif path.suffix == ".xlsx":
        header, *cells = openpyxl.load_workbook(path).active.values
        rows = [dict(zip(header, row, strict=True)) for row in cells]
    else:
        nested = read_lines(path) if path.suffix == ".jsonl" else pyarrow.parquet.read_table(path).to_pylist()
        rows = [{f"_meta.{name}": value for name, value in row.pop("_meta").items()} | row for row in nested]
    return sorted(rows, key=lambda row: row["url"])


def test_the_feeds_keep_their_columns_and_the_form_of_each_value(user):
    assert user.run(*project.EXPORT) == 0
    for name in (f"items.{ending}" for ending in project.FORMATS):
        for before, now in zip(rows_of(FIXTURES / "feeds" / name), rows_of(user.folder / name), strict=True):
            for column, value in before.items():
                assert type(now[column]) is type(value), (name, column)
                if column in ("_meta.run", "_meta.fetched_at"):
                    assert not isinstance(value, str) or len(now[column]) == len(value), (name, column)
                elif column != "_meta.read_by":
                    assert now[column] == value, (name, column)


def test_a_csv_feed_of_the_release_is_appended_to(upgraded):
    user = upgraded("feeds")
    assert user.run("crawl", "products", *project.seeds("/tea"), "-a", "render=never", "-o", "items.csv") == 0
    with (user.folder / "items.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert sorted((row["name"], float(row["price"])) for row in rows) == pages.prices([1], pages.TRAYS, pages.TEA)
    assert {(row["_meta.team"], None in row) for row in rows} == {("green", False)}

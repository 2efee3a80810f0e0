"""The examples of docs/extending.md, as they stand there, and the language files."""

import shutil
import subprocess
import sys
from datetime import date

import pytest

from extractor import read_page
from extractor.locales.lists import in_language, languages
from extractor.schemas import load_schema
from tests.support.crawls import ROOT
from tests.support.examples import example


def test_a_new_field(tmp_path):
    facts = "<p>Hand-thrown in Devon.</p><dl><dt>Colour</dt><dd>Teal</dd><dt>Capacity</dt><dd>1.5 l</dd></dl>"
    html = f"<title>Jug</title><main><h1>Jug</h1><p class=price>£12.00</p><button>Add to cart</button>{facts}</main>"
    (item,) = read_page(html, "https://shop.example/p/jug", f"{example('pottery.py', tmp_path)}:Pot").items
    assert (item.price, item.color, item.litres, item.handmade) == (12, "Teal", 1.5, True)


def test_a_new_item_type(tmp_path):
    load_schema(f"{example('courses.py', tmp_path)}:Course")
    titles = ["Throwing", "Glazing", "Raku firing"]
    cards = (f"<li><h3>{t}</h3><p>Begins: {n} May 2027</p><p>Places: {n}</p></li>" for n, t in enumerate(titles, 4))
    found = read_page(f"<h1>Courses</h1><ul>{''.join(cards)}</ul>", "https://school.example/courses", "course")
    assert [(one.title, one.starts, one.seats) for one in found.items] == [
        (title, date(2027, 5, n), n) for n, title in enumerate(titles, 4)
    ]


IN_BASQUE = """
from extractor import read_page
from extractor.values.dates import parse_date
from extractor.pagination.labels import label_of
html = '''<html lang="eu"><title>Pitxerra</title><main><h1>Pitxerra</h1><p>Lehen 1.500 €</p><p>1.226 €</p>
<p>Agortuta</p><p>Erreferentzia: PX-204</p><button>Saskira gehitu</button></main>'''
(item,) = read_page(html, "https://denda.example/p/pitxerra").items
print(item.price, item.regular_price, item.availability, item.sku, parse_date("2027 martxoaren 4", "eu"))
print(label_of("Hurrengoa").name)
"""


@pytest.fixture
def copy(tmp_path):
    """The folder of language files in a copy of the package, which a program started in `tmp_path` imports."""
    return shutil.copytree(ROOT / "extractor", tmp_path / "extractor") / "locales/languages"


def run(folder):
    return subprocess.run([sys.executable, "-c", IN_BASQUE], cwd=folder, capture_output=True, text=True)


def test_a_new_language(tmp_path, copy):
    example("eu.toml", copy)
    assert run(tmp_path).stdout.split() == ["1226", "1500", "OutOfStock", "PX-204", "2027-03-04", "NEXT"]


def test_a_mistyped_key_is_named(tmp_path, copy):
    (copy / "eu.toml").write_text("[products]\nbye = 'erosi'")
    assert "language file eu.toml: products.bye" in run(tmp_path).stderr


@pytest.mark.parametrize("code", languages())
def test_a_language_file_has_a_decimal_mark_and_whole_years(code):
    assert in_language(code, "numbers.decimal_mark") in ((".",), (",",))
    assert len(in_language(code, "dates.months")) in (0, 12)

"""Fields that a class declares or adds, and item types of a user's own."""

import json
import subprocess
import sys
from datetime import date
from decimal import Decimal
from typing import Annotated

import pytest
from pydantic import BaseModel, Field

from extractor import Find, ItemType, JobPosting, Product, read_page, register
from extractor.dom.document import Document
from extractor.errors import InputError
from extractor.extractors.result import Evidence
from tests.chain.rig import Rig

URL = "https://shop.example/p/jug"


def page(body, markup=None, language="en"):
    script = f'<script type="application/ld+json">{json.dumps(markup)}</script>' if markup else ""
    return f'<html lang="{language}"><head><title>Clay Jug</title>{script}</head><body>{body}</body></html>'


def jug(extra="", language="en", **properties):
    markup = {"@type": "Product", "name": "Clay Jug", "offers": {"@type": "Offer", "price": "12"}, **properties}
    body = f'<main><h1>Clay Jug</h1><p class="price">€12.00</p><button>Add to cart</button>{extra}</main>'
    return page(body, markup, language)


def shelf(start, line=""):
    numbers = range(start, start + 6)
    cards = "".join(
        f'<li class="card"><a href="/p/jug-{n}"><img src="/{n}.jpg"><h3>Clay Jug {n}</h3></a>'
        f'<p class="price">€{n}.50</p>{line.format(n=n)}</li>'
        for n in numbers
    )
    items = [{"@type": "Product", "name": f"Clay Jug {n}", "url": f"/p/jug-{n}", "color": f"Teal {n}"} for n in numbers]
    return page(f"<main><h1>Jugs</h1><ul>{cards}</ul></main>", {"@type": "ItemList", "itemListElement": items[1:]})


def shout(subject, spec):
    yield subject.record.values["name"].upper(), Evidence("page")


class Glazed(Product):
    color: str | None = None
    made: Annotated[date | None, Find(schema_org="productionDate", labels="Fired on")] = None
    litres: Annotated[float, Field(gt=0), Find(labels=["Capacity"])] | None = None
    loud: Annotated[str | None, Find(candidates=shout, detail_only=True)] = None


def test_added_fields_come_from_the_items_own_markup():
    related = {"@type": "Product", "name": "Other Jug", "color": "Red"}
    more = [{"@type": "PropertyValue", "name": "Capacity", "value": "1.5"}]
    html = jug(color="Teal", productionDate="2025-03-04", additionalProperty=more, isRelatedTo=related)
    (item,) = read_page(html, URL, Glazed).items
    assert (item.price, item.color, item.made, item.litres) == (Decimal(12), "Teal", date(2025, 3, 4), 1.5)
    assert item.loud == "CLAY JUG"
    assert read_page(jug(isRelatedTo=related), URL, Glazed).items[0].color is None


@pytest.mark.parametrize(
    ("facts", "language"),
    [
        ("<dl><dt>Colour</dt><dd>Teal</dd><dt>Capacity (l)</dt><dd>1.5</dd></dl><p>Fired on: 4 March 2025</p>", "en"),
        (
            "<table><tr><th>Farbe</th><td>Teal</td><tr><th>Litres</th><td>1,5 l</td></table>Made: 4.3.2025",
            "de",
        ),
        ("<div hidden><p><b>Color</b> Teal</p><p>Capacity: 1.5 l · Fired on: 2025-03-04</p></div>", "en"),
    ],
)
def test_added_fields_come_from_labelled_values(facts, language):
    (item,) = read_page(jug(facts, language), URL, Glazed).items
    assert (item.color, item.litres, item.made) == ("Teal", 1.5, date(2025, 3, 4))


def test_the_labels_of_filters_and_of_other_items_are_not_the_items():
    cards = "".join(
        f'<li><a href="/p/cup-{n}"><h3>Tea Cup {n}</h3></a><p>€{n}.00</p><p>Colour: Red</p></li>' for n in range(3, 7)
    )
    extra = f"<nav><p>Colour: Any</p></nav><h2>You may also like</h2><ul>{cards}</ul>"
    assert [item.color for item in read_page(jug(extra), URL, Glazed).items] == [None]


def test_a_value_that_its_field_refuses_does_not_cost_the_item():
    found = read_page(jug(litres="0"), URL, Glazed)
    assert ([item.litres for item in found.items], found.rejects) == ([None], [])


def test_added_fields_are_filled_when_rules_read_the_page(tmp_path):
    with Rig(tmp_path, Glazed) as rig:
        readings = [
            rig.read(Document(shelf(n, "<p>Capacity: {n} l</p>"), f"https://shop.example/jugs?page={n}"))
            for n in (10, 20, 30)
        ]
    assert [reading.reader for reading in readings[1:]] == ["rules", "rules"]
    for start, reading in zip((10, 20, 30), readings, strict=True):
        colors = [record.values.get("color") for record in reading.records]
        assert colors == [None, *(f"Teal {n}" for n in range(start + 1, start + 6))]
        assert [record.values["litres"] for record in reading.records] == list(range(start, start + 6))
        assert not any("loud" in record.values for record in reading.records)


def test_a_job_subclass_keeps_the_job_reader():
    class Dated(JobPosting):
        valid_through: date | None = None

    markup = {"@type": "JobPosting", "title": "Potter", "validThrough": "2027-01-31", "hiringOrganization": "Kiln Ltd"}
    (item,) = read_page(page("<h1>Potter</h1>", markup), "https://jobs.example/jobs/7", Dated).items
    assert (item.company, item.valid_through) == ("Kiln Ltd", date(2027, 1, 31))


def test_a_registered_type_is_known_by_its_name():
    class Screening(BaseModel):
        film: Annotated[str, Find(schema_org="name")]

    register(ItemType("screening", Screening, ("ScreeningEvent",), name_field="film"))
    html = page("<h1>Tonight</h1>", {"@type": "ScreeningEvent", "name": "Salt Roads"})
    assert read_page(html, URL, "screening").items == [Screening(film="Salt Roads")]


def test_bad_declarations_are_named():
    class Odd(Product):
        size: Annotated[str | None, Find(candidates="lables")] = None

    with pytest.raises(InputError, match="a candidate is"):
        read_page(jug(), URL, Odd)
    with pytest.raises(InputError, match="built in"):
        register(ItemType("product", Odd))
    with pytest.raises(InputError, match="no field 'title'"):
        register(ItemType("odd", Odd, name_field="title"))


def test_importing_the_package_loads_no_reader_and_no_language():
    code = "import sys, extractor; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    heavy = ("scrapy", "trafilatura", "babel", "extractor.locales", "extractor.values", "extractor.records")
    assert [name for name in loaded if name.startswith(heavy)] == []

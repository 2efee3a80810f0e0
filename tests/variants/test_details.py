import csv
import io
import json
from decimal import Decimal

import openpyxl
import pyarrow.parquet as pq
import pytest

from extractor import Product, read_page
from extractor.chain.site_rules import document_name
from extractor.dom.document import Document
from extractor.overrides import SiteOverride
from extractor.schemas.fields import derived_fields
from extractor.values.quantities import stock_count_of
from tests.chain.rig import Rig
from tests.feeds.test_exporters import export, item
from tests.support import shop

SITE = "https://shop.example"
TRAIL = '<ol class="breadcrumb"><li><a href="/">Home</a></li><li><a href="/tea/">Tea</a></li><li>{}</li></ol>'
PAGE = f"""<html lang="en"><title>Sencha</title><body>{TRAIL.format('<a href="/tea/green/">Green</a></li><li>Sencha')}
<main><div class="gallery"><a href="/big/sencha-front.jpg"><img src="/small/sencha-front.jpg"></a>
<img src="/big/sencha-back.jpg"><img src="/small/sencha-back-80x80.jpg"></div>
<h1>Sencha</h1><p class="price">€10.95 <small>(€4.38 / 100g)</small></p><p>In stock: only <b>3</b> left</p>
<button>Add to cart</button><table><tr><th>Origin</th><td>Uji</td></tr><tr><th>MPN</th><td>UJ-9</td></tr>
<tr><th>Price (incl. tax)</th><td>€10.95</td></tr></table><dl><dt>Harvest</dt><dd>First</dd></dl>
<section class="related"><h2>You may also like</h2>
<div class="gallery"><a href="/p/b"><img src="/bancha-1.jpg">Bancha</a>
<b>€5.00</b> 9 in stock<dl><dt>Roast</dt><dd>Dark</dd></dl></div></section></main></body></html>"""
FULL = {
    "category": "Tea > Green",
    "mpn": "UJ-9",
    "stock_count": 3,
    "images": [f"{SITE}/big/sencha-front.jpg", f"{SITE}/big/sencha-back.jpg"],
    "unit_price": Decimal("4.38"),
    "unit": "100 g",
    "attributes": {"Origin": "Uji", "MPN": "UJ-9", "Harvest": "First"},
}
NEW = [spec.name for spec in derived_fields(Product)]


def new_values(product):
    return product.model_dump(include=set(NEW), exclude_none=True)


def test_the_full_record_from_what_the_page_shows():
    assert new_values(read_page(PAGE, f"{SITE}/p/sencha").items[0]) == FULL


def test_the_full_record_from_markup():
    measure = {"price": "4.38", "referenceQuantity": {"@type": "QuantitativeValue", "value": 100, "unitCode": "GRM"}}
    offer = {"price": "10.95", "inventoryLevel": {"@type": "QuantitativeValue", "value": 3}}
    offer |= {"@type": "Offer", "priceSpecification": {"@type": "UnitPriceSpecification", **measure}}
    extras = [{"@type": "PropertyValue", "name": name, "value": value} for name, value in FULL["attributes"].items()]
    data = {"@type": "Product", "name": "Sencha", "category": "Tea>Green", "mpn": "UJ-9", "image": FULL["images"]}
    script = f'<script type="application/ld+json">{json.dumps(data | {"offers": offer, "additionalProperty": extras})}'
    assert new_values(read_page(f"<h1>Sencha</h1>{script}</script>", f"{SITE}/p/sencha").items[0]) == FULL


def test_what_the_page_lacks_is_null():
    page = '<h1>Sencha</h1><p class="price">€10.95</p><p>Ships in 3 days</p><button>Add to cart</button>'
    assert new_values(read_page(page, f"{SITE}/p/sencha").items[0]) == {}


@pytest.mark.parametrize(
    ("text", "count"),
    [
        *(("In stock (8 available)", 8), ("Only 2 left!", 2), ("Noch 1.200 Stück auf Lager", 1200), ("残り5点", 5)),
        *(("10+ in stock", None), ("More than 5 available", None), ("3 days left", None), ("$5 available", None)),
        ("4 colours available", None),
    ],
)
def test_stock_counts(text, count):
    assert stock_count_of(text) == count


def listing(name, first, links=""):
    card = (
        '<li class="product"><a href="/p/tea-{0}"><h3>Tea number {0}</h3></a><b class="price">€{0}.00</b>'
        '<small class="unit-price">€{0}0.00 / kg</small><p class="stock">{0} in stock</p></li>'
    )
    cards = "".join(map(card.format, range(first, first + 6)))
    html = f'<html lang="en">{TRAIL.format(name)}<main><h1>{name}</h1>{links}<ul class="products">{cards}</ul></main>'
    return Document(html, f"{SITE}/tea/{name.lower()}/")


def test_pages_that_rules_read_have_their_own_new_values(tmp_path):
    with Rig(tmp_path, Product) as rig:
        rig.read(listing("Green", 11))
        reading = rig.read(listing("Black", 21))
        assert not set(NEW) & set(rig.stored_templates()[0]["rules"]["fields"])
    assert reading.reader == "rules"
    assert new_values(Product(**reading.records[1].values)) == {
        "category": "Tea > Black",
        "stock_count": 22,
        "unit_price": 220,
        "unit": "kg",
    }


def test_a_list_with_categories_below_it_does_not_tell_a_product_s():
    document = listing("Green", 11, '<a href="/tea/green/matcha/">Matcha</a>')
    assert {one.category for one in read_page(document.html, document.url).items} == {None}


def test_nor_does_a_list_of_what_is_new():
    document = listing("Green", 11, "")
    assert all(one.category for one in read_page(document.html, document.url).items)
    trail = '<nav class="breadcrumb"><a href="/">Home</a> <span>New arrivals</span></nav>'
    html = shop.page(f"{trail}<h1>New arrivals</h1>{shop.grid(range(6))}")
    assert {one.category for one in read_page(html, "https://shop.example/new").items} == {None}


def test_an_override_can_pin_a_new_field(tmp_path):
    with Rig(tmp_path, Product, overrides={"shop.example": SiteOverride(selectors={"mpn": "dd"})}) as rig:
        assert rig.read(Document(PAGE, f"{SITE}/p/sencha")).records[0].values["mpn"] == "First"


class Book(Product):
    category: str | None = None
    pages: int | None = None


def test_rules_are_stored_under_the_names_that_the_first_release_gave():
    assert (document_name(Product), document_name(Book)) == ("rules-product-d98f15b6", "rules-book-81a0f579")


def test_a_subclass_keeps_its_own_field_of_the_same_name():
    class Album(Product):
        images: int | None = None

    page = read_page(PAGE, f"{SITE}/p/sencha", Album)
    assert (page.items[0].images, page.items[0].mpn, page.rejects) == (None, "UJ-9", [])


ITEM = item(Product, name="Sencha", group_id="g", options={"Size": "M"}, variant_count=2, **FULL)


def test_the_new_fields_in_every_format(tmp_path):
    for suffix in ("jsonl", "csv", "xlsx", "parquet"):
        export(tmp_path / f"a.{suffix}", [ITEM])
    header, row = openpyxl.load_workbook(tmp_path / "a.xlsx").active.values
    (parquet,) = pq.read_table(tmp_path / "a.parquet").to_pylist()
    (text,) = csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text("utf-8-sig")))
    assert json.loads((tmp_path / "a.jsonl").read_text()) == ITEM
    assert (parquet["images"], parquet["unit_price"]) == (FULL["images"], FULL["unit_price"])
    for found in (dict(zip(header, row, strict=True)), parquet, text):
        assert (json.loads(found["attributes"]), json.loads(found["options"])) == (FULL["attributes"], {"Size": "M"})
        assert (found["category"], int(found["stock_count"]), float(found["unit_price"])) == ("Tea > Green", 3, 4.38)
    assert text["images"] == "; ".join(FULL["images"])


RELEASED_HEADER = (
    "name,price,regular_price,currency,availability,rating,review_count,url,sku,gtin,brand,image,description,"
    "_meta.source_url,_meta.fetched_at,_meta.fetched_by,_meta.read_by,_meta.seed,_meta.run,_meta.key,_meta.other"
)


def test_appending_to_a_csv_of_the_first_release_keeps_its_header(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(f"\ufeff{RELEASED_HEADER}\r\n".encode())
    export(path, [item(Product, name="Plain"), item(Product, name="Sencha", mpn="UJ-9")])
    header, plain, full = csv.reader(io.StringIO(path.read_text("utf-8-sig")))
    assert header == RELEASED_HEADER.split(",")
    assert [(len(row), row[-1]) for row in (plain, full)] == [(len(header), ""), (len(header), '{"mpn":"UJ-9"}')]


def test_and_its_width_if_it_has_no_header(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(b"Old" + b"," * RELEASED_HEADER.count(",") + b"\r\n")
    export(path, [ITEM], include_headers_line=False)
    assert len({len(row) for row in csv.reader(io.StringIO(path.read_text()))}) == 1

"""Small lists that look like a product's page and the reverse, and facts that share a line on either."""

import pytest

from extractor.dom.document import Document
from extractor.extractors.products import read_products
from tests.detail.pages import BUY, cards, json_ld, offer, product, reading_of, values_of

CATEGORY = {"url": "https://shop.example/c/shelves", "title": "Shelves | Birchwood"}


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_starting_price_over_a_few_cards_is_a_banner(count):
    reading = reading_of(f"<h1>Shelves</h1><p class='price'>Starting at $20.50</p>{cards(count, BUY)}", **CATEGORY)
    assert [record.values["name"] for record in reading.records] == [f"Pine Shelf {n}" for n in range(count)]


def test_a_product_with_a_button_of_its_own_may_have_a_starting_price():
    main = f"<h1>Oak Stool</h1><p class='price'>From $10.00</p>{BUY}{cards(3)}"
    assert values_of(main, url="https://shop.example/oak-stool")["price"] == 10


@pytest.mark.parametrize(
    "entry",
    [
        "<p><a href='/p/1'>Pine Shelf</a> $21.00 In stock</p>",
        f"<h3><a href='/p/1'>Pine Shelf</a></h3><p>SKU: PS-1001</p><p class='price'>$21.00</p>{BUY}",
    ],
)
def test_one_bare_entry_that_leads_to_a_product_is_a_list(entry):
    reading = reading_of(f"<h1>Shelves</h1>{entry}", **CATEGORY)
    assert (reading.kind, [record.values["name"] for record in reading.records]) == ("listing", ["Pine Shelf"])


def test_a_brand_link_over_the_price_is_no_card():
    main = "<h1>Oak Stool</h1><div><img src='/a.jpg'><a href='/nordvik'>Nordvik Home</a><p>$21.00</p></div>"
    assert values_of(main)["name"] == "Oak Stool"


def test_the_last_entry_may_be_shorter_than_the_others_and_end_the_page():
    rows = "<a href='/p/1'>Pine Shelf</a><i>Oiled</i><i>Wide</i><b>$21.00</b><i>New</i><i>Tall</i><i>Light</i>"
    html = f"<h1>Oak Stool</h1><p>$80.00</p>{BUY}{rows}<a href='/p/2'>Pine Bench</a><b>$22.00</b>"
    (record,) = read_products(Document(html, "https://shop.example/p/oak-stool")).records
    assert record.values["price"] == 80


@pytest.mark.parametrize(
    ("before", "after", "brand"),
    [
        ("", "<p>by Ansa</p>", "Ansa"),
        ("", "<a href='/m/7'>Ansa</a>", "Ansa"),
        ("<p><a href='/'>Home</a> <a href='/c/7'>Ansa</a></p>", "", None),
    ],
)
def test_a_line_that_repeats_the_start_of_the_title_is_the_brand(before, after, brand):
    main = f"{before}<h1>Ansa Oak Stool</h1>{after}<p>$21.00</p>{BUY}"
    assert values_of(main, title="Ansa Oak Stool").get("brand") == brand


def test_a_worded_statement_on_stock_beats_stale_markup():
    main = "<h1>Oak Stool</h1><p>$21.00</p><p>Временно отсутствует</p>"
    assert values_of(main, json_ld(product(offers=offer(21))))["availability"] == "OutOfStock"


@pytest.mark.parametrize(
    "line",
    [
        "Brand: Pine | SKU: PS-1001 | EAN: 4006381333931",
        "Pine · Art.-Nr. PS-1001 (EAN 4006381333931)",
        "Marchio: Pine, Cod. art. PS-1001 EAN 4006381333931",
    ],
)
def test_facts_that_share_a_line_of_a_card(line):
    records = reading_of(f"<h1>Shelves</h1>{cards(4, f'<p>{line}</p>')}", **CATEGORY).records
    found = {tuple(map(record.values.get, ("brand", "sku", "gtin"))) for record in records}
    assert found == {("Pine", "PS-1001", "4006381333931")}


def test_generated_classes_keep_the_name_in_place_when_a_line_comes_and_goes():
    tile = "<a href='/p/{n}'><img src='/{n}.jpg'>{flag}<span class='q2'>Ansa</span>"
    tile += "<span class='q3'>Ansa Pine Shelf {n}</span><span class='q4'>$2{n}.00</span></a>"
    tiles = (tile.format(n=n, flag="<span class='q1'>Hand made</span>" * (n % 2)) for n in range(6))
    records = reading_of(f"<h1>Shelves</h1><div>{''.join(tiles)}</div>", **CATEGORY).records
    assert [(one.values["name"], one.values["brand"]) for one in records] == [
        (f"Ansa Pine Shelf {n}", "Ansa") for n in range(6)
    ]


def test_cells_that_carry_their_headings_and_a_dash_for_an_empty_one():
    row = "<tr><td data-label='Product'><a href='/p/{n}'>Pine Shelf {n}</a></td><td data-label='SKU'>PS-{n}</td>"
    row += "<td data-label='Reviews'>–</td><td data-label='Price'>$2{n}.00</td>"
    row += "<td><div aria-label='Solo 3 rimasti'></div></td></tr>"
    table = "".join(row.format(n=n) for n in range(4))
    values = reading_of(f"<h1>Shelves</h1><table>{table}</table>", **CATEGORY).records[1].values
    assert [values.get(name) for name in ("sku", "price", "review_count", "availability")] == [
        "PS-1",
        21,
        None,
        "InStock",
    ]


def test_the_first_part_of_a_name_is_no_brand():
    tiles = "".join(f"<li><a href='/p/{n}'>Pine Shelf {n} - Oiled</a><p>$2{n}.00</p></li>" for n in range(4))
    records = reading_of(f"<h1>Shelves</h1><ul>{tiles}</ul>", **CATEGORY).records
    assert [record.values.get("brand") for record in records] == [None] * 4

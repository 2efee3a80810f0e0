"""Listing, detail page or neither."""

import random

import pytest

from extractor.dom.document import Document
from extractor.extractors.products import read_products
from extractor.schemas import Product
from tests.detail.pages import BUY, URL, cards, json_ld, offer, page, product, reading_of

PROSE = "<p>" + "Oak has been the joiner's first choice for as long as there have been joiners to choose. " * 4 + "</p>"
CATEGORY = {"url": "https://shop.example/c/shelves", "title": "Shelves | Birchwood"}


@pytest.mark.parametrize(
    "head",
    [
        "",
        json_ld(product("Pine Shelf 0", offers=offer(20.5))),
        json_ld(product("Pine Shelf 0", sku="PS-0", url="/p/pine-shelf-0", offers=offer(20.5))),
        json_ld(product("Shelves", offers={"@type": "AggregateOffer", "lowPrice": 20.5, "highPrice": 31.5})),
        json_ld(product("Shelves", aggregateRating={"ratingValue": 4.8, "reviewCount": 90})),
        '<meta property="og:type" content="product">',
    ],
)
@pytest.mark.parametrize("count", [3, 12])
def test_a_listing_stays_a_listing_whatever_is_marked_up(head, count):
    filters = '<aside><label><input type="checkbox">In stock</label><p>Price: $20 - $40</p></aside>'
    reading = reading_of(f"<h1>Shelves</h1>{filters}{cards(count, BUY)}", head, **CATEGORY)
    assert (reading.kind, len(reading.records)) == ("listing", count)


def test_a_featured_product_above_the_grid_does_not_make_a_detail_page():
    featured = f'<div class="hero"><h2>Oak Stool</h2><p class="price">$80.00</p>{BUY}</div>'
    head = json_ld(product(sku="OS-1", offers=offer(80)))
    assert reading_of(f"<h1>Shelves</h1>{featured}{cards(12)}", head, **CATEGORY).kind == "listing"


def test_a_detail_page_with_a_large_unheaded_strip():
    reading = reading_of(f"<div><h1>Oak Stool</h1><p>$80.00</p>{BUY}</div>{cards(24, BUY)}")
    assert (reading.kind, [record.values["price"] for record in reading.records]) == ("detail", [80])


@pytest.mark.parametrize(
    ("title", "main", "head"),
    [
        ("Returns", "<p>Send it back within 30 days. A label costs $6.95.</p>", ""),
        ("Shipping", "<table><tr><td>Standard</td><td>$4.99</td></tr></table>", ""),
        ("Why oak lasts", PROSE * 6 + "<p>A good stool costs about <b>$80.00</b>.</p>", ""),
        ("Why oak lasts", PROSE * 6 + cards(4, BUY), json_ld({"@type": "BlogPosting", "headline": "Why oak lasts"})),
        ("Is $80 too much for a stool?", "<div><b>ann</b><p>I paid $95.00 for mine last year.</p></div>" * 5, ""),
        ("Furniture repair", f"{PROSE}<p>Call-outs start at $49.</p><a href='/book'>Book now</a>", ""),
        ("Furniture repair", PROSE, json_ld(product("Furniture repair", aggregateRating={"ratingValue": 5}))),
        ("Oak Stool", PROSE * 3, json_ld([{"@type": "BlogPosting"}, product(offers=offer(80))])),
        ("Oak Stool review", PROSE * 6, json_ld({"@type": "Review", "itemReviewed": product(offers=offer(80))})),
    ],
)
def test_pages_that_sell_nothing(title, main, head):
    reading = reading_of(f"<h1>{title}</h1>{main}", head, title=title)
    assert (reading.kind, reading.records) == ("other", [])


def test_a_table_of_plans_is_not_one_product():
    plans = "".join(
        f"<div><h3>Plan {n}</h3><p class='price'>${n}9</p><button>Buy now</button></div>" for n in (1, 2, 3)
    )
    assert reading_of(f"<h1>Find your plan</h1>{plans}", title="Find your plan").kind != "detail"


def test_a_not_found_page_gives_none_of_its_suggestions():
    head = json_ld(product("Pine Shelf 0", offers=offer(20.5)))
    reading = reading_of(f"<h1>Product not found</h1>{cards(8, BUY)}", head, title="Birchwood")
    assert (reading.kind, reading.records) == ("other", [])
    assert "not found" in reading.note


def test_mutated_pages_give_valid_items_or_none():
    data = product(sku="OS-1", offers=[offer(80, url="?v=1")], aggregateRating={"ratingValue": 4, "reviewCount": 2})
    state = '<script>window.S = {name: "Oak Stool", price: {value: 80.5}, variants: [{id: 1, sku: "a"}]}</script>'
    html = page(f"<h1>Oak Stool</h1><p>$80.00</p><p>SKU: OS-1</p>{BUY}{cards(2)}{state}", json_ld(data))
    junk = [
        "",
        "<",
        ">",
        '"',
        "{",
        "[",
        "]",
        "}",
        "null",
        "-1",
        "1e999",
        "9" * 40,
        "\\ud800",
        "http://[",
        "²",
        "</div>",
    ]
    rng = random.Random(3)
    for _ in range(300):
        text = html
        for _ in range(rng.randint(1, 6)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(junk) + text[at + rng.choice([0, 1, 4, 30]) :]
        for record in read_products(Document(text, URL + "?v=1")).records:
            assert Product.model_validate(record.values).model_dump_json()


def test_a_cart_is_no_listing():
    assert reading_of(f"<h1>Shopping cart</h1>{cards(2)}", title="Shopping cart").kind == "other"


def test_a_buy_button_without_a_title_leaves_doubt():
    reading = reading_of(f"<div>Oak Stool</div><p>$80.00</p>{BUY}", title="Birchwood")
    assert (reading.records, reading.confident) == ([], False)

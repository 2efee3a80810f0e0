"""Values that stand near a product, or in its data, without being its own."""

import json

import pytest

from tests.detail.pages import BUY, cards, json_ld, offer, product, reading_of, values_of

H1 = "<h1>Oak Stool</h1>"


def state(**data):
    text = json.dumps({"product": {"name": "Oak Stool", **data}})
    return f"<script id='__NEXT_DATA__' type='application/json'>{text}</script>"


@pytest.mark.parametrize("main", ["{other}<div>{own}</div>", "<div>{own}</div>{other}"])
def test_a_sold_out_page_does_not_take_the_price_of_an_alternative(main):
    other = (
        "<div><h2>Have a look at this</h2><a href='/p/pine'><img src='/p.jpg'>Pine Stool Mini</a><b>$19.99</b></div>"
    )
    values = values_of(main.format(other=other, own=f"{H1}<p>Currently unavailable.</p><ul><li>Solid oak</li></ul>"))
    assert [values.get(name) for name in ("name", "price", "availability")] == ["Oak Stool", None, "OutOfStock"]


def test_a_comparison_far_below_a_sold_out_notice_gives_no_price():
    facts = "".join(f"<li>Feature {'abcdefghijk'[n % 11] * (3 + n // 11)}</li>" for n in range(110))
    table = f"<table><tr><td>{BUY}</td></tr><tr><td class='price'>$35.99</td></tr></table>"
    values = values_of(f"{H1}<p>SKU: OS-1</p><p>Currently unavailable.</p><ul>{facts}</ul>{table}")
    assert (values.get("price"), values["availability"]) == (None, "OutOfStock")


@pytest.mark.parametrize(
    "line",
    [
        "<li>Delivery: <span>Not available</span></li>",
        "<li>Pickup: Not available</li>",
        "<li><b>Versand</b> nicht verfügbar</li>",
    ],
)
def test_one_way_of_delivery_is_not_the_stock(line):
    assert values_of(f"{H1}<p>$80.00</p><ul>{line}</ul>{BUY}").get("availability") != "OutOfStock"


@pytest.mark.parametrize("line", ["Expected in stock 12 March", "Get notified by email when this product is in stock"])
def test_a_promise_beside_a_button_is_not_stock(line):
    assert values_of(f"{H1}<p>$80.00</p><p>{line}</p>{BUY}").get("availability") != "InStock"


@pytest.mark.parametrize(("shown", "regular"), [("", None), ("<p>Before <b>99.90</b></p>", "99.9")])
def test_a_former_price_in_the_state_counts_only_if_the_page_shows_it(shown, regular):
    values = values_of(f"{H1}<p class='price'>$80.50</p>{shown}{BUY}", state(price=80.5, originalPrice=99.9))
    assert str(values.get("regular_price")) == str(regular)


def test_stock_in_an_object_of_the_state():
    values = values_of(f"{H1}<p>$80.00</p>{BUY}", state(inventory={"isInStock": False}))
    assert values["availability"] == "OutOfStock"


@pytest.mark.parametrize("query", ["?size=M", ""])
def test_variants_that_name_their_group_keep_their_own_facts(query):
    url = "https://shop.example/p/oak-stool"
    members = [
        product(f"Oak Stool {size}", isVariantOf={"@id": "#g"}, offers=offer(cost, url=f"{url}?size={size}"), **facts)
        for size, cost, facts in (("S", 70, {"sku": "OS-S", "gtin": "4006381333931"}), ("M", 80, {"sku": "OS-M"}))
    ]
    head = json_ld({"@graph": [{"@type": "ProductGroup", "@id": "#g", "name": "Oak Stool"}, *members]})
    values = values_of(f"{H1}<p class='price'>$80.00</p>{BUY}", head, url=url + query)
    assert (values["price"], values["sku"], values.get("gtin")) == (80, "OS-M", None)
    assert values["name"] in ("Oak Stool", "Oak Stool M")


@pytest.mark.parametrize("holder", ["<article class='review'>{}</article>", "<div>{}</div>"])
def test_reviews_that_name_a_price_are_no_products(holder):
    review = "<h3><a href='r{0}.html'>Worth it {0}</a></h3><p>By Sam, 1 May</p><p>Paid $12.00 elsewhere.</p>"
    main = "<h1>Reviews of Oak Stool</h1>" + "".join(holder.format(review.format(n)) for n in range(3))
    assert reading_of(main, title="Reviews of Oak Stool").records == []


def test_a_link_to_a_larger_image_makes_no_card():
    column = f"<ul><li><a href='big.jpg'><img src='s.jpg'></a></li></ul><p>A stool.</p><p class='price'>$80.00</p>{BUY}"
    values = values_of(f"<div>{H1}</div><div><div>{column}</div></div>", url="https://shop.example/seats/stool.html")
    assert (values["name"], values["url"]) == ("Oak Stool", "https://shop.example/seats/stool.html")


@pytest.mark.parametrize("marked", ["Oak Stool — Birchwood", "OAK STOOL | Birchwood"])
def test_the_shops_name_in_the_markup_is_no_part_of_the_name(marked):
    assert values_of(f"{H1}<p>$80.00</p>", json_ld(product(marked, offers=offer(80))))["name"] == "Oak Stool"


def test_a_price_on_the_button_is_no_saving():
    main = f"{H1}<button>Add to cart <span>-</span> <span>$80.00</span></button>"
    assert values_of(main, json_ld(product(offers=offer(72.73))))["price"] == 80


def test_bare_numbers_are_prices_where_the_markup_names_one_of_them():
    prices = "<div><span class='price'>14 472</span><span class='price-old'>18 090</span></div>"
    main = f"{H1}{prices}{BUY}<div class='related'>{cards(3)}</div>"
    values = values_of(main, json_ld(product(offers=offer(14472))), lang="ru")
    assert (values["price"], values["regular_price"]) == (14472, 18090)


def test_two_prices_that_are_as_likely_give_none():
    lines = "".join(f"<p>Turned by hand in workshop {name}</p>" for name in "ABCDEFGH")
    main = f"<p class='price'>$70.00</p>{H1}<p>SKU: OS-1</p>{lines[: len(lines) * 7 // 8]}<p class='price'>$80.00</p>"
    assert "price" not in values_of(main)


@pytest.mark.parametrize(
    ("facts", "head", "sku"),
    [
        ("<p>Product code: 8381</p>", json_ld(product(sku="23836", offers=offer(80))), "8381"),
        ("<p>Product code: 8381</p><p>23836</p>", json_ld(product(sku="23836", offers=offer(80))), "23836"),
        ("<p>Item #8381</p>", "", "8381"),
        ("<p>Nummer des Stücks: 5550123</p>", "", "5550123"),
        ("<form data-product-id='5550123'></form>", "", "5550123"),
        ("<p>Call 5550123</p>", "", None),
    ],
)
def test_the_shops_own_number(facts, head, sku):
    values = values_of(f"{H1}<p>$80.00</p>{facts}{BUY}", head, url="https://shop.example/p/oak-stool-5550123")
    assert values.get("sku") == sku

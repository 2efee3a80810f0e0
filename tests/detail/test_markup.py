"""Markup as a claim: read in all its shapes, and checked against the page."""

import json
from decimal import Decimal

import pytest

from tests.detail.pages import BUY, URL, cards, json_ld, offer, product, reading_of, record_of, values_of

TITLE = "<h1>Oak Stool</h1>"


def test_every_field_comes_from_markup_with_its_evidence():
    data = product(
        sku="OS-1",
        gtin13="0012345678905",
        brand={"@type": "Brand", "name": "Hale &amp; Fenn"},
        image=[{"@type": "ImageObject", "url": "/i/stool.jpg"}],
        description="<p>Three legs.</p><p>No screws.</p>",
        aggregateRating={"ratingValue": "9", "bestRating": 10, "reviewCount": "1,204"},
        offers=offer("80.00"),
    )
    reading = reading_of(f'{TITLE}<p class="price">$80.00</p>', json_ld(data))
    (record,) = reading.records
    assert record.values == {
        "name": "Oak Stool",
        "price": 80,
        "currency": "USD",
        "availability": "InStock",
        "sku": "OS-1",
        "gtin": "0012345678905",
        "brand": "Hale & Fenn",
        "image": "https://shop.example/i/stool.jpg",
        "description": "Three legs. No screws.",
        "rating": 4.5,
        "review_count": 1204,
        "url": URL,
    }
    assert (reading.reader, reading.confident, record.conflicts) == ("structured", True, [])
    assert record.evidence.keys() == record.values.keys()
    price = record.evidence["price"]
    assert (price.source, price.raw, price.node.get("class")) == ("json-ld", "$80.00", "price")


def test_a_price_in_markup_is_a_machine_number():
    assert values_of(TITLE, json_ld(product(offers=offer("140.000"))), lang="de")["price"] == 140


def test_microdata_text_follows_the_locale():
    main = """<div itemscope itemtype="http://schema.org/Product"><h1 itemprop="name">Oak Stool</h1>
        <p itemprop="offers" itemscope itemtype="http://schema.org/Offer"><b itemprop="price">1.226 €</b></p></div>"""
    record = record_of(main, lang="de")
    assert (record.values["price"], record.values["currency"], record.conflicts) == (1226, "EUR", [])


@pytest.mark.parametrize("order", [1, -1])
def test_a_list_price_is_the_regular_price_in_either_order(order):
    prices = [{"price": 100, "priceType": "https://schema.org/ListPrice"}, {"price": 80, "priceCurrency": "USD"}]
    values = values_of(TITLE, json_ld(product(offers={"@type": "Offer", "priceSpecification": prices[::order]})))
    assert (values["price"], values["regular_price"], values["currency"]) == (80, 100, "USD")


def test_prices_by_the_kilo_and_for_members_are_not_the_price():
    prices = [
        {"price": 16, "referenceQuantity": {"value": 1, "unitCode": "KGM"}},
        {"price": 70, "validForMemberTier": {"name": "Gold"}},
        {"price": 80},
    ]
    assert values_of(TITLE, json_ld(product(offers={"priceSpecification": prices})))["price"] == 80


@pytest.mark.parametrize("claimed", ["0.00", "1"])
def test_a_placeholder_price_is_no_price(claimed):
    reading = reading_of(f"{TITLE}<a href='/q'>Request a quote</a>{cards(4)}", json_ld(product(offers=offer(claimed))))
    assert reading.kind == "detail"
    assert reading.confident
    assert "price" not in reading.records[0].values


def test_a_price_that_a_script_has_yet_to_fill_in_is_doubtful():
    reading = reading_of(f'{TITLE}<p class="price">$0.00</p>{BUY}', json_ld(product(sku="OS-1")))
    assert (reading.kind, reading.confident, reading.records[0].values.get("price")) == ("detail", False, None)


@pytest.mark.parametrize("button", ["", BUY, "<button disabled>Add to cart</button>"])
def test_the_page_beats_stale_markup(button):
    main = f"{TITLE}<p><s>$100.00</s> <b>$80.00</b></p><p>Sold out</p>{button}"
    record = record_of(main, json_ld(product(offers=offer(100))))
    assert [record.values[name] for name in ("price", "regular_price", "availability")] == [80, 100, "OutOfStock"]
    assert record.conflicts == [
        "price: json-ld says 100, the page shows 80.00",
        "availability: json-ld says InStock, the page shows OutOfStock",
    ]


def test_a_stale_price_that_an_extra_happens_to_share_loses():
    main = f'{TITLE}<p class="price">$80.00</p>{BUY}<label><input type="checkbox"> Assembly <b>$100.00</b></label>'
    assert values_of(main, json_ld(product(offers=offer(100))))["price"] == 80


def test_a_converted_price_takes_the_currency_shown():
    record = record_of(f'{TITLE}<p class="price">€74.00</p>{BUY}', json_ld(product(offers=offer(80))))
    assert (record.values["price"], record.values["currency"], len(record.conflicts)) == (74, "EUR", 2)


@pytest.mark.parametrize(
    "noise",
    [
        "<p>Chat is unavailable</p>",
        '<ul class="swatches"><li>S</li><li>M <i>Sold out</i></li></ul>',
        '<span class="badge">Sold out</span>',
        '<div class="store-pickup"><p>Out of stock</p></div>',
        "<p hidden>Sold out</p>",
        "<p data-extractor-hidden>Sold out</p>",
        "<select><option>XL - sold out</option></select>",
        "<h2>Related products</h2>" + cards(3, "<p>Sold out</p>"),
    ],
)
def test_words_on_other_things_do_not_overrule_the_stock(noise):
    record = record_of(f"{TITLE}<p>$80.00</p>{BUY}{noise}", json_ld(product(offers=offer(80))))
    assert (record.values["availability"], record.conflicts) == ("InStock", [])


def group(link):
    variants = [
        product(f"Oak Stool {size}", sku=f"OS-{n}", size=size, offers=offer(price, stock, url=link.format(n=n)))
        for n, (size, price, stock) in enumerate([("S", 10, "InStock"), ("M", 12, "OutOfStock"), ("L", 15, "InStock")])
    ]
    return json_ld({"@type": "ProductGroup", "name": "Oak Stool", "brand": "Ansa", "hasVariant": variants})


@pytest.mark.parametrize("shown", ["", "<p>$10.00</p><p>In stock</p>", "<p>$10.00 - $15.00</p>", "<p>$12.00</p>"])
@pytest.mark.parametrize(
    ("link", "url"),
    [
        (URL + "?variant={n}", URL + "?variant=1"),
        (URL + "-{n}", URL + "-1"),
        (URL + "#v{n}", URL + "#v1"),
        (URL, URL + "?sku=OS-1"),
        (URL, URL + "?size=m"),
    ],
)
def test_the_url_selects_the_variant(link, url, shown):
    values = values_of(TITLE + shown + BUY, f'<link rel="canonical" href="{URL}">{group(link)}', url)
    assert [values[name] for name in ("price", "sku", "availability", "brand")] == [12, "OS-1", "OutOfStock", "Ansa"]
    assert values["url"] == url


def test_without_a_selection_the_variant_shown_counts_and_else_the_cheapest():
    head = group(URL + "?variant={n}")
    assert [values_of(f"{TITLE}<p>$15.00</p>", head)[name] for name in ("price", "sku")] == [15, "OS-2"]
    assert [values_of(TITLE, head)[name] for name in ("price", "sku")] == [10, "OS-0"]


@pytest.mark.parametrize("heading", ["", "<h2>You may also like</h2>"])
@pytest.mark.parametrize("own", [product(), product(sku="OS-1"), None])
def test_a_product_without_a_price_borrows_none(heading, own):
    others = [product(f"Pine Shelf {n}", url=f"/p/pine-shelf-{n}", offers=offer(n + 20.5)) for n in range(6)]
    main = f"<section>{heading}{cards(6, '<p>In stock</p>')}</section>{TITLE}<p>SKU: OS-1</p>{BUY}"
    values = values_of(main, json_ld([*others, own]))
    assert values == {"name": "Oak Stool", "sku": "OS-1", "url": URL}


def test_a_neighbour_with_nearly_the_same_name_is_not_the_product():
    head = json_ld(product("Oak Stool 450", sku="OS-450", offers=offer(95)))
    values = values_of(f"<h1>Oak Stool 300</h1><p>$80.00</p>{BUY}", head, title="Oak Stool 300")
    assert (values["name"], values["price"], values.get("sku")) == ("Oak Stool 300", 80, None)


def test_a_review_widgets_second_block_adds_its_rating():
    head = json_ld(product(aggregateRating={"ratingValue": 4.2, "ratingCount": 7})) + json_ld(product(offers=offer(80)))
    assert [values_of(TITLE, head)[name] for name in ("price", "rating", "review_count")] == [80, 4.2, 7]


def test_markup_alone_is_enough_on_a_page_that_a_script_draws():
    values = values_of('<div id="app"></div>', json_ld(product(offers=offer(80))), title="Birchwood")
    assert (values["name"], values["price"]) == ("Oak Stool", 80)


def test_open_graph_alone():
    tags = {
        "og:type": "product",
        "og:title": "Oak Stool",
        "product:price:amount": "80",
        "product:price:currency": "CAD",
    }
    head = "".join(f'<meta property="{name}" content="{value}">' for name, value in tags.items())
    assert [values_of("", head)[name] for name in ("name", "price", "currency")] == ["Oak Stool", 80, "CAD"]


def test_shopify_state_selects_the_variant_and_counts_in_cents():
    variants = [
        {"id": 41, "option1": "S", "price": 1000, "sku": "OS-S", "available": True},
        {"id": 42, "option1": "M", "price": 1250, "compare_at_price": 1500, "sku": "OS-M", "available": False},
    ]
    state = json.dumps({"title": "Oak Stool", "vendor": "Ansa", "price": 1000, "variants": variants})
    main = f'{TITLE}<p>$10.00</p>{BUY}<script type="application/json" id="ProductJson-1">{state}</script>'
    values = values_of(main, url=URL + "?variant=42")
    assert [values[name] for name in ("price", "regular_price", "sku", "availability", "brand")] == [
        Decimal("12.5"),
        15,
        "OS-M",
        "OutOfStock",
        "Ansa",
    ]


@pytest.mark.parametrize(("written", "price"), [("79.90", Decimal("79.9")), (79.9, Decimal("79.9")), (7990, None)])
def test_state_gives_a_price_only_when_its_unit_is_plain(written, price):
    own = {"name": "Oak Stool", "sku": "OS-1", "price": {"amount": written, "currency": "EUR"}}
    state = json.dumps({"props": {"similar": [{"name": "Pine Shelf", "price": 5.5}], "product": own}})
    values = values_of(TITLE + BUY, f'<script id="__NEXT_DATA__" type="application/json">{state}</script>')
    assert (values.get("price"), values["sku"]) == (price, "OS-1")


@pytest.mark.parametrize(
    ("url", "declared", "expected"),
    [
        ("/c/seats/p/oak-stool?utm_source=mail", "/p/oak-stool", "/p/oak-stool"),
        ("/p/oak-stool?category=4", "/p/oak-stool", "/p/oak-stool"),
        ("/p/oak-stool?colour=red", "/p/oak-stool", "/p/oak-stool?colour=red"),
        ("/p/oak-stool", "/", "/p/oak-stool"),
        ("/seats/oak-stool", "/seats", "/seats/oak-stool"),
        ("/p/oak-stool-10021", "/p/oak-stool-10020", "/p/oak-stool-10021"),
        ("/p/oak-stool", "https://staging.example/p/oak-stool", "/p/oak-stool"),
        ("/item.php?id=7", "/item.php", "/item.php?id=7"),
    ],
)
def test_the_canonical_link_counts_only_when_it_is_this_products(url, declared, expected):
    site = "https://shop.example"
    values = values_of(f"{TITLE}<p>$80.00</p>{BUY}", f'<link rel="canonical" href="{declared}">', site + url)
    assert values["url"] == site + expected


def test_a_marked_up_relative_of_an_unmarked_product_lends_nothing():
    others = [product(f"Oak Stool {size}", url=f"/p/{size}", sku=size, offers=offer(30)) for size in ("Mini", "Maxi")]
    assert values_of(f"{TITLE}<p>SKU: OS-1</p>{BUY}", json_ld(others)) == {
        "name": "Oak Stool",
        "sku": "OS-1",
        "url": URL,
    }


def test_offers_that_leak_from_cards_into_the_products_microdata():
    leak = '<i itemprop="offers" itemscope itemtype="https://schema.org/Offer"><meta itemprop="price" content="9"></i>'
    own = f'<h1 itemprop="name">Oak Stool</h1>{BUY}'
    main = f'<div itemscope itemtype="https://schema.org/Product">{own}{cards(3, leak)}</div>'
    assert "price" not in values_of(main)


def test_the_price_shown_tells_the_unit_of_the_states_numbers():
    variants = [{"id": 7001, "sku": "OS-S", "price": 1000}, {"id": 7002, "sku": "OS-M", "price": 1250}]
    head = f"<script>window.item = {json.dumps({'name': 'Oak Stool', 'variants': variants})}</script>"
    values = values_of(f"{TITLE}<p>$10.00</p>{BUY}", head, URL + "?v=7002")
    assert (values["price"], values["sku"]) == (Decimal("12.5"), "OS-M")


@pytest.mark.parametrize(
    ("claimed", "shown", "expected"),
    [
        ("InStock", '<input type="submit" disabled value="Sold out">', "OutOfStock"),
        ("InStock", "<p>Sorry, this product is currently out of stock. Check back soon.</p>", "OutOfStock"),
        ("InStock", "<table><tr><th>In stock</th><td>No</td></tr></table>", "OutOfStock"),
        ("InStock", "<p>Stock: 0</p>", "OutOfStock"),
        ("OutOfStock", f"<p>In stock, ships tomorrow</p>{BUY}", "InStock"),
        ("InStock", f"<p>If out of stock, we will call you</p>{BUY}", "InStock"),
    ],
)
def test_ways_of_contradicting_the_marked_up_stock(claimed, shown, expected):
    head = json_ld(product(offers=offer(80, claimed)))
    assert values_of(f"{TITLE}<p>$80.00</p>{shown}", head)["availability"] == expected


@pytest.mark.parametrize("other", [offer(50, itemCondition="UsedCondition"), offer(70, priceCurrency="GBP")])
def test_a_used_or_foreign_offer_is_not_the_low_end(other):
    assert values_of(TITLE, json_ld(product(offers=[offer(80), other])))["price"] == 80


def test_a_range_at_the_title_is_the_products_own():
    head = json_ld(product(offers={"@type": "AggregateOffer", "lowPrice": 10, "highPrice": 15}))
    assert values_of(f"{TITLE}<p>$10.00 – $15.00</p>{cards(4)}", head)["price"] == 10


def test_a_price_property_outside_any_scope():
    assert values_of(f'{TITLE}<meta itemprop="price" content="80.00">{BUY}')["price"] == 80

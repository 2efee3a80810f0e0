"""A buy box has links, images and sums of its own, and is still no other product's card."""

from decimal import Decimal

import pytest

from extractor import read_page
from tests.detail.pages import BUY, URL, cards, page, reading_of, values_of

FLAT = "https://shop.example/oak-stool.html"
STORY = "".join(f"<p>Line {n} about the wood.</p>" for n in range(12))


def test_gift_wrapping_with_an_image_closes_the_box():
    box = (
        '<div><b class="price">$48.20</b><i>incl. tax</i><i>Over</i><i>20</i><i>sold</i><i>so far</i>'
        f'{BUY}<a href="/info/88"><img src="/bow.png" alt=""></a><a href="/info/88">Wrap it as a present</a></div>'
    )
    assert values_of(f"<h1>Oak Stool</h1>{box}", url=FLAT)["price"] == Decimal("48.20")


def test_a_link_that_ends_the_reviews_does_not_name_the_price_after_it():
    reviews = "<div>" * 4 + '<p>No opinions yet.</p><a href="/p/say-something">Rate this stool</a>' + "</div>" * 4
    box = f'<div><p class="price">$48.20</p>{BUY}</div>'
    assert values_of(f"<h1>Oak Stool</h1>{STORY}{reviews}{box}")["price"] == Decimal("48.20")


def test_a_link_to_a_size_chart_does_not_make_a_list_of_one():
    box = (
        '<div><img src="/offer.png" alt=""><a href="/measuring.aspx">Which height suits me?</a>'
        f'<p class="price">$48.20</p>{BUY}</div>'
    )
    reading = reading_of(f"<h1>Oak Stool</h1>{STORY}{box}", url=FLAT)
    assert (reading.kind, reading.records[0].values["name"]) == ("detail", "Oak Stool")


def test_long_cards_at_one_price_are_a_list():
    notes = "".join(f"<li hidden>note {n}</li>" for n in range(50))
    tiles = "".join(
        f'<li><a href="/show?id={n}"><img src="/{n}.jpg" alt=""></a><p>Item no.: 5501{n}</p><ul>{notes}</ul>'
        f'<div><span><a href="/show?id={n}">Puppet {name}</a></span></div><ul>{notes}</ul>'
        f'<div><p class="price">$14.99</p></div>{BUY}</li>'
        for n, name in enumerate(("Fox", "Owl", "Hare"))
    )
    reading = reading_of(f"<h1>Puppets</h1><ul>{tiles}</ul>", url="https://shop.example/browse", title="Puppets")
    assert [record.values["name"] for record in reading.records] == ["Puppet Fox", "Puppet Owl", "Puppet Hare"]


def test_a_price_drawn_as_images_does_not_borrow_the_count_below():
    box = f'<div>Price: <b>$</b><span class="d4"></span><span class="d8"></span></div><br>72 in stock<br>{BUY}'
    values = values_of(f"<h1>Oak Stool</h1><p>SKU: OAK-1042</p>{box}")
    assert (values.get("price"), values["availability"]) == (None, "InStock")


def test_a_promise_on_delivery_is_no_title():
    main = f'<div>Oak Stool</div><p class="price">$48.20</p><h1>Free shipping above $35</h1>{BUY}'
    assert values_of(main, title="Oak Stool: 7248192 | Birchwood")["name"] == "Oak Stool"


@pytest.mark.parametrize(
    "prices", ['<p class="lowestPrice">$48.20</p>', '<p>$48.20</p><p class="lowestPrice">$39.00</p>']
)
def test_a_lowest_price_counts_only_right_at_the_title(prices):
    assert values_of(f"<h1>Oak Stool</h1>{prices}{BUY}")["price"] == Decimal("48.20")


def test_a_slogan_with_a_sum_and_an_image_is_no_product():
    main = '<div><a href="/club"><img src="/c.png" alt="Birchwood Club"></a><p>2.400 € de lots !</p></div>'
    assert reading_of(main, url="https://shop.example/join", title="Join", lang="fr").records == []


def test_one_other_product_on_a_line_of_its_own_lends_no_price():
    other = '<h2>Our choice</h2><p><a href="/p/pine-shelf">Pine Shelf Unit</a> $27.99</p>'
    assert values_of(f"{other}<h1>Oak Stool</h1>{BUY}{STORY}<p>$48.20</p>")["price"] == Decimal("48.20")


def test_a_product_with_no_button_above_a_large_grid():
    assert values_of(f"<h1>Oak Stool</h1><p>$480.20</p>{cards(8)}")["price"] == Decimal("480.20")


@pytest.mark.parametrize(
    ("lang", "box", "price", "regular"),
    [
        ("es-CL", "<div>Precio Efectivo $7.990</div><div>Precio Normal $9.990</div>", "7990", "9990"),
        ("ru", "<div>Цена:</div><div><span>14 472</span> <s>18 090</s></div>", "14472", "18090"),
        ("nl", "<div class='price'>79,00</div><div>Adviesprijs 99,00</div>", "79", "99"),
        ("bg", "<div class='price'>79,00 лв.</div><div>Стара цена: 99,00 лв.</div>", "79", "99"),
        ("vi", "<div class='price'>790.000₫</div><div>Giá gốc: 990.000₫</div>", "790000", "990000"),
        ("en", "<div class='price'>148.50 Inc GST</div>", "148.50", None),
        ("en", "<div class='price'>89.90 *</div>", "89.90", None),
    ],
)
def test_prices_with_little_markup(lang, box, price, regular):
    values = values_of(f"<h1>Oak Stool</h1>{box}{BUY}", lang=lang)
    assert (values["price"], values.get("regular_price")) == (Decimal(price), regular and Decimal(regular))


@pytest.mark.parametrize(
    ("box", "availability"),
    [
        (f"<p>On backorder</p>{BUY}", None),
        ("<button>Join the waitlist</button>", "OutOfStock"),
        ("<p>สินค้าหมด</p>", "OutOfStock"),
        ("<p>غير متوفر</p>", "OutOfStock"),
        ("<button name='add'>Saskira</button>", "InStock"),
        ("<button name='add' disabled>Agortuta</button>", None),
        ("<button name='add'>Sold out</button>", "OutOfStock"),
    ],
)
def test_what_a_button_says_of_stock(box, availability):
    assert values_of(f"<h1>Oak Stool</h1><div class='price'>$79.00</div>{box}").get("availability") == availability


def test_a_main_block_that_waits_for_its_scripts_is_read():
    html = page(f"<h1>Oak Stool</h1><p class='price'>$79.00</p>{BUY}").replace("<main>", "<main hidden>")
    assert [item.price for item in read_page(html, URL).items] == [79]


def test_a_brand_keeps_its_initials_and_a_name_what_the_title_has():
    heading = "<h1><span class='price-module__name'>Oak</span> <span>Stool</span></h1>"
    values = values_of(f"{heading}<p>$79.00</p>{BUY}<dl><dt>Brand</dt><dd>Birch Wood Works (BWW)</dd></dl>")
    assert (values["name"], values["brand"]) == ("Oak Stool", "Birch Wood Works (BWW)")

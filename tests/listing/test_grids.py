"""Which cards of a page are its products."""

import json

import pytest

from extractor.dom.document import Document
from extractor.extractors.product.listed import read_list
from tests.listing.kit import SITE, page


def card(number, price="${n}.50", more=""):
    return (
        f'<li class="tile"><a href="/item/{number}"><img src="/{number}.jpg"></a><h3><a href="/item/{number}">'
        f'Jug {number}</a></h3><p class="cost">{price.format(n=number)}</p>{more}</li>'
    )


def cards(first, last):
    return "".join(map(card, range(first, last + 1)))


def grid(first, last):
    return f"<ul>{cards(first, last)}</ul>"


def read(main, head="", path="/jugs"):
    return read_list(Document(page(main, head=head), SITE + path))


def numbers(reading):
    return [int(record.values["name"].split()[1]) for record in reading.records]


def json_ld(*items):
    listed = [{"@type": "ListItem", "item": {"@type": "Product", **item}} for item in items]
    return f'<script type="application/ld+json">{json.dumps({"@type": "ItemList", "itemListElement": listed})}</script>'


@pytest.mark.parametrize(
    "other",
    [
        "<section><h2>Das könnte Ihnen auch gefallen</h2>{}</section>",
        "<div><p>Customers also bought</p>{}</div>",
        "<section><h2>Best sellers</h2>{}</section>",
        '<section aria-label="Recommended products">{}</section>',
        '<div class="productCarousel">{}</div>',
        '<div id="mini-cart">{}</div>',
        '<div class="sidebar">{}</div>',
        "<product-recommendations>{}</product-recommendations>",
        "<nav>{}</nav>",
        "<div hidden>{}</div>",
    ],
)
@pytest.mark.parametrize("last", [1, 3, 8])
def test_other_regions_are_left_out_even_when_longer(other, last):
    other = other.format(grid(50, 59))
    assert numbers(read(other + grid(1, last))) == numbers(read(grid(1, last) + other)) == list(range(1, last + 1))


def test_a_strip_under_an_unknown_heading_is_not_more_of_the_grid():
    assert numbers(read(f"{grid(1, 6)}<h2>Fresh from the kiln</h2>{grid(50, 53)}")) == [1, 2, 3, 4, 5, 6]


def test_a_heading_among_the_cards_ends_the_grid():
    assert numbers(read(f"<div>{cards(1, 4)}<h2>You may also like</h2>{cards(50, 55)}</div>")) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "between", ['<div class="banner"><h2>Summer sale</h2><img src="/s.jpg"><p>Save $10 today</p></div>', "<hr>"]
)
def test_a_grid_goes_on_after_a_banner(between):
    assert numbers(read(grid(1, 4) + between + grid(5, 7))) == list(range(1, 8))


@pytest.mark.parametrize(
    "before",
    [
        "<div>Recommended</div>",
        "<section><h2>Recently viewed</h2></section>",
        "<ul><li><a href='?p=a'>Under $25</a><li><a href='?p=b'>$25 to $50</a><li><a href='?p=c'>Over $50</a></ul>",
        "<p>Our jugs start at $1.50 and are all made within a day's walk of here.</p>",
    ],
)
def test_what_stands_over_a_grid_does_not_shake_it(before):
    reading = read(before + grid(1, 5))
    assert (numbers(reading), reading.confident) == ([1, 2, 3, 4, 5], True)


@pytest.mark.parametrize(
    "tile",
    [
        '<li class="tile promo"><a href="/offers"><img src="/o.jpg"></a><h3><a href="/offers">Gift cards</a></h3>'
        "<p>From $25.00</p></li>",
        '<li class="tile"><a href="/guides/jugs"><img src="/g.jpg"></a><h3><a href="/guides/jugs">Guide</a></h3></li>',
        '<li class="tile"><h3><a href="/join">Join us</a></h3><p>Get $10 off your first order</p></li>',
        '<li class="tile"><h3>Free shipping</h3><p>on orders over $50</p></li>',
        card(99, more="<span>Sponsored</span>"),
    ],
)
def test_tiles_that_are_not_products(tile):
    assert numbers(read(f"<ul>{cards(1, 3)}{tile}{cards(4, 6)}</ul>")) == [1, 2, 3, 4, 5, 6]


def test_cards_with_no_price_stay_in_the_list():
    reading = read(f"<ul>{card(1, 'Sold out')}{cards(2, 4)}{card(5, '$0.00')}{card(6, 'Price on request')}</ul>")
    values = [(record.values.get("price"), record.values.get("availability")) for record in reading.records]
    assert values == [(None, "OutOfStock"), (2.5, None), (3.5, None), (4.5, None), (None, None), (None, None)]


def test_one_priced_card_among_sold_out_ones():
    sold = "".join(card(number, "Sold out") for number in (2, 3, 4))
    assert numbers(read(f"<ul>{card(1)}{sold}</ul>")) == [1, 2, 3, 4]


def test_a_last_page_of_sold_out_cards():
    assert numbers(read(f"<ul>{card(1, 'Sold out')}{card(2, 'Sold out')}</ul>")) == [1, 2]


def test_a_price_in_the_name_is_not_the_price():
    html = "".join(card(n).replace(f"Jug {n}", f"Voucher ${n}0") for n in (1, 2, 3, 4))
    assert [(r.values["name"], r.values["price"]) for r in read(f"<ul>{html}</ul>").records][1] == ("Voucher $20", 2.5)


def test_variants_with_one_name_are_all_kept():
    html = "".join(
        card(n).replace(f"Jug {n}", f"Jug {n // 3}").replace(f"/item/{n}", f"/item/{n // 3}?variant={n}")
        for n in range(1, 6)
    )
    assert [record.values["url"][-1] for record in read(f"<ul>{html}</ul>").records] == list("12345")


def test_a_grid_drawn_twice_gives_each_product_once():
    assert numbers(read(grid(1, 4) + grid(1, 4))) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "main",
    [
        "<ul>" + "".join(card(n, "3 May 2025") for n in range(9)) + "</ul>",
        "<ul>" + "".join(card(n, "$0.00") for n in range(9)) + "</ul>",
        "<ul>" + "".join(card(n, "The council will spend ${n} million on new roads") for n in range(1, 9)) + "</ul>",
        f"<p>Nothing matched.</p><h2>You might like</h2>{grid(1, 8)}",
        "<table><tr><th>Item<th>Price<th>Total<tr><td>Jug<td>$2<td>$4<tr><td>Cup<td>$3<td>$3</table>",
        "<p>" + "Parcels leave within a day of your order and come back free of charge. " * 20 + "</p>"
        "<table><tr><td>Europe<td>$9<tr><td>Asia<td>$14<tr><td>Americas<td>$12</table>",
    ],
)
def test_pages_with_no_listing(main):
    assert (read(main).kind, read(main).records) == ("other", [])


def test_a_grid_under_the_pages_own_price_is_not_confident():
    assert not read(f"<p>$49.00</p><button>Add to cart</button>{grid(1, 4)}").confident


def test_one_card_is_confident_only_on_a_later_page():
    assert [read(grid(1, 1), path=path).confident for path in ("/jugs", "/jugs?page=4")] == [False, True]


def test_markup_fills_cards_and_never_shortens_the_list():
    first = {"name": "Jug 1", "url": "/item/1", "sku": "J-1", "offers": {"price": "9", "availability": "SoldOut"}}
    reading = read(grid(1, 5), json_ld(first))
    record = reading.records[0]
    assert numbers(reading) == [1, 2, 3, 4, 5]
    assert (record.values["sku"], record.evidence["sku"].source, record.values["price"]) == ("J-1", "json-ld", 1.5)
    assert "availability" not in record.values
    assert record.conflicts == ["price: the page shows 1.50, the markup says 9"]


def test_markup_alone_is_not_confident():
    items = ({"name": f"Jug {n}", "offers": {"price": n, "priceCurrency": "EUR"}} for n in (1, 2))
    reading = read('<div id="app"></div>', json_ld(*items))
    assert (reading.kind, reading.reader, reading.confident) == ("listing", "structured", False)
    assert reading.records[1].values == {"name": "Jug 2", "price": 2, "currency": "EUR"}


def test_a_short_last_page_comes_before_a_strip_under_an_unknown_heading():
    main = f"{grid(1, 2)}<section><h2>Fresh from the kiln</h2>{grid(50, 55)}</section>"
    assert numbers(read(main, path="/jugs?page=3")) == [1, 2]

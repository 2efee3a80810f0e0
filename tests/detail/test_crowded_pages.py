"""Buy boxes crowded with other amounts, and pages that only look like a product's."""

from decimal import Decimal

import pytest

from tests.detail.pages import BUY, cards, json_ld, offer, product, reading_of, values_of

H1 = "<h1>Oak Stool</h1>"
SPECS = "<table>" + "<tr><td>Wood</td><td>Oak</td></tr>" * 20 + "</table>"
# The language, the box, the price and the regular price.
PRICES = {
    "list price, price, saving": (
        "en",
        "<table><tr><td>List Price:</td><td>$95.00</td></tr><tr><td>Price:</td><td>$80.00"
        " & FREE Shipping</td></tr><tr><td>You Save:</td><td>$15.00 (16%)</td></tr></table>",
        "80",
        "95",
    ),
    "a coupon first": ("en", "<div>Extra $5 coupon</div><div>$80.00</div>", "80", None),
    "finance first": (
        "en-GB",
        "<div><span>From</span> <b>£7.50</b> <span>per month</span></div><div>£80.00</div>",
        "80",
        None,
    ),
    "points": ("ja", "<p>獲得ポイント：80円相当</p><p>8,000円（税込）</p>", "8000", None),
    "tax second": ("ja", "<p>本体価格 8,000円（税込 8,800円）</p>", "8800", None),
    "Taiwan": (
        "zh-TW",
        "<p>市價 <span>$950</span></p><p>網路價 <span>$800</span></p><p>3期0利率 每期 $267</p>",
        "800",
        "950",
    ),
    "Korea": (
        "ko",
        "<p><span>16%</span><span>95,000원</span></p><p><strong>80,000</strong>원</p><p>최대 800원 적립</p>",
        "80000",
        "95000",
    ),
    "Brazil": ("pt-BR", "<p>de R$ 95,00</p><p>por R$ 80,00</p><p>em até 4x de R$ 20,00 sem juros</p>", "80", "95"),
    "India": (
        "en-IN",
        "<p>M.R.P.: ₹ 1,09,500.00</p><p>Deal Price: ₹ 80,000.00</p><p>EMI starts at ₹3,766</p>",
        "80000",
        "109500",
    ),
    "Indonesia": ("id", "<p>Rp80.000</p><p>Ongkir mulai Rp9.000</p>", "80000", None),
    "Vietnam": ("vi", "<p>80.000₫ <del>95.000₫</del></p><p>Tiết kiệm: 15.000₫</p>", "80000", "95000"),
    "Iran": ("fa", "<p class='price'>۸۰,۰۰۰ تومان</p>", "80000", None),
    "Gulf": ("ar", "<p>80.00 ر.س</p>", "80", None),
    "Hungary": ("hu", "<p>Nettó ár: 6 299 Ft</p><p>Bruttó ár: 8 000 Ft</p>", "8000", None),
    "Romania": ("ro", "<p><s>95<sup>99</sup> Lei</s></p><p>80<sup>99</sup> <span>Lei</span></p>", "80.99", "95.99"),
    "Switzerland": ("de-CH", "<p>CHF 1’080.–</p><p>statt CHF 1’295.–</p>", "1080", "1295"),
    "Netherlands": ("nl", "<p>Adviesprijs 95,-</p><p class='price'>80,-</p>", "80", "95"),
    "two currencies": ("hr", "<p>80,00 € <small>(602,76 kn)</small></p>", "80", None),
    "below a long table": ("en", SPECS + "<p>$80.00</p>", "80", None),
    "accessories to tick": (
        "en",
        "<ul>"
        + "".join(
            f"<li><input type='checkbox'><span>Felt pads {n}</span><span class='price'>${n}.99</span></li>"
            for n in (3, 4)
        )
        + "</ul><p class='price'>$80.00</p>",
        "80",
        None,
    ),
    "a warranty after": (
        "en",
        "<p>$80.00</p><div><h4>Add protection</h4><div><span>2 years</span><span class='price'>$12.00"
        "</span></div><div><span>3 years</span><span class='price'>$18.00</span></div></div>",
        "80",
        None,
    ),
    "a sale price further down": (
        "en",
        "<p>$80.00</p><p>Solid oak</p><div><a href='/sale'>Sale: cushions now $9.00</a></div>",
        "80",
        None,
    ),
    "old price by an unknown word": (
        "lt",
        "<p>Įprasta kaina <span>95,00 €</span></p><p>Kaina <span>80,00 €</span></p>",
        "80",
        None,
    ),
    "old price on the line above": (
        "en",
        "<div><div class='a'>$95.00</div><div class='b'>$80.00</div></div>",
        "80",
        "95",
    ),
    "an auction": (
        "en",
        "<p>Current bid: <b>$80.00</b></p><p>Enter $81.00 or more</p><p>Shipping: $9.00</p>",
        "80",
        None,
    ),
    "book formats": (
        "en",
        "<ul><li><a href='/p/e'>Kindle $9.99</a></li><li><a href='/p/h'>Hardcover $95.00</a></li></ul>"
        "<p>Buy new: <span class='price'>$80.00</span></p><p>Buy used: <span class='price'>$41.00</span></p>",
        "80",
        None,
    ),
}


@pytest.mark.parametrize("case", PRICES)
def test_the_price_among_other_amounts(case):
    lang, box, price, regular = PRICES[case]
    values = values_of(f"<div>{H1}{box}{BUY}</div>", lang=lang)
    assert values.get("price") == Decimal(price)
    assert regular is None or values.get("regular_price") == Decimal(regular)


@pytest.mark.parametrize(
    ("shown", "state"),
    [
        ("<p>Currently unavailable.</p><p>We don't know when or if this item will be back in stock.</p>", "OutOfStock"),
        ("<button>Notify me</button>", "OutOfStock"),
        ("<a href='#n'>Email when available</a>", "OutOfStock"),
        ("<p>This item is no longer in stock</p>", "OutOfStock"),
        ("<p>Back in stock on 3 May</p>", "OutOfStock"),
        (f"<p>Back in stock!</p>{BUY}", "InStock"),
        ("<p>This ad has expired</p>", "OutOfStock"),
        ("<p>Bidding has ended on this item.</p>", "OutOfStock"),
        (f"<p>Almost sold out</p>{BUY}", "InStock"),
        (f"<p>Order before it is sold out</p>{BUY}", "InStock"),
        (f"<p><span>12</span> <span>Sold</span></p>{BUY}", "InStock"),
        ("<p>Sold by <a href='/seller/n'>Norda</a></p>", "InStock"),
        (f"{BUY}<div><h3>Reviews</h3><p>Reviews are not available</p></div>", "InStock"),
        (f"<div>Image not available</div>{BUY}", "InStock"),
        (
            f"<div><button>S</button><button disabled>M <span>Sold out</span></button><button>L</button></div>{BUY}",
            "InStock",
        ),
    ],
)
def test_words_on_stock_against_markup_that_always_says_in_stock(shown, state):
    assert values_of(f"{H1}<p>$80.00</p>{shown}", json_ld(product(offers=offer(80))))["availability"] == state


@pytest.mark.parametrize(
    "main",
    [
        "<h1>Annual meeting - $20</h1><p>Members meet on 3 May.</p>",
        "<h1>Our sale</h1><p>Price: 10 - 500</p><p>Nothing matches your filters.</p>",
        "<h1>WTB: oak stool</h1><p>Posted by ann</p><p>I would pay $80.00 for one.</p><p>Sold</p>",
        "<h1>Delivery to the islands</h1><table><tr><td>Standard</td><td>$4.95</td></tr></table>",
    ],
)
def test_pages_that_sell_nothing(main):
    assert not reading_of(main, title="Birchwood").records


def test_a_large_menu_is_passed_over_but_a_large_list_of_products_is_not():
    menu = "<ul>" + "<li><a href='/c/seats'>Sold out seats</a></li>" * 30 + "</ul>"
    assert values_of(f"{H1}<p>$80.00</p>{BUY}{menu}")["availability"] == "InStock"
    assert len(reading_of(f"<h1>Shelves</h1>{cards(30)}", title="Shelves").records) == 30

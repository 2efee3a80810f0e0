"""Markup that is broken, stale, about a variant or about a neighbour."""

from decimal import Decimal

import pytest

from tests.detail.pages import BUY, URL, cards, json_ld, offer, product, reading_of, values_of

H1 = "<h1>Oak Stool</h1>"
PRODUCT = '<div itemscope itemtype="https://schema.org/Product">'
OFFER = '<div itemprop="offers" itemscope itemtype="https://schema.org/Offer">'
SIZES = [
    offer(price, stock, sku=f"OS-{size}", url=f"{URL}?size={size}")
    for size, price, stock in (("S", 10, "OutOfStock"), ("M", 12, "InStock"), ("L", 15, "InStock"))
]


def script(text):
    return f'<script type="application/ld+json">{text}</script>'


# The head, the main content, and the values wanted.
CASES = {
    "two objects and a comment in one block": (
        script('/*<![CDATA[*/{"@type":"WebSite"}\n{"@type":"Product","name":"Oak Stool","offers":{"price":80}}/*]]>*/'),
        H1,
        {"price": 80},
    ),
    "a quotation mark in the description": (
        script('{"@type":"Product","name":"Oak Stool","description":"It is 18" high","offers":{"price":"80.00"}}'),
        H1,
        {"price": 80},
    ),
    "a block escaped as HTML": (
        script('{"@type":"Product","name":"Oak Stool","offers":{"price":80}}'.replace('"', "&quot;")),
        H1,
        {"price": 80},
    ),
    "capital letters and a prefix": (
        script('{"@type":"schema:Product","Name":"Oak Stool","Offers":{"Price":"$1,080.00"},"SKU":"OS-1"}'),
        H1,
        {"price": 1080, "sku": "OS-1"},
    ),
    "markup without tax": (
        json_ld(product(offers=offer("66.67"))),
        f"{H1}<p class='price'>$80.00</p>{BUY}",
        {"price": 80},
    ),
    "markup in cents": (json_ld(product(offers=offer(8000))), f"{H1}<p>$80.00</p>{BUY}", {"price": 80}),
    "markup with many decimals": (
        json_ld(product(offers=offer("79.989999"))),
        f"{H1}<p>$79.99</p>{BUY}",
        {"price": Decimal("79.99")},
    ),
    "many decimals and nothing shown": (
        json_ld(product(offers=offer(79.98999999999))),
        H1,
        {"price": Decimal("79.99")},
    ),
    "markup holds the instalment": (
        json_ld(product(offers=offer(20))),
        f"{H1}<p class='price'>$80.00</p><p>or 4 payments of $20.00</p>{BUY}",
        {"price": 80},
    ),
    "markup holds the lowest quantity break": (
        json_ld(product(offers={"@type": "AggregateOffer", "lowPrice": 65, "highPrice": 80})),
        f"{H1}<p class='price'>$80.00</p>{BUY}<table><tr><td>10+</td><td>$72.00</td></tr>"
        "<tr><td>50+</td><td>$65.00</td></tr></table>",
        {"price": 80},
    ),
    "markup holds the old price, shown far below": (
        json_ld(product(offers=offer(100))),
        H1 + "<p>Solid oak</p>" * 30 + f"<p><s>$100.00</s> $80.00</p>{BUY}",
        {"price": 80, "regular_price": 100},
    ),
    "markup holds the old price, labelled": (
        json_ld(product(offers=offer(100))),
        f"{H1}<p>Regular price: $100.00</p><p>Today: $80.00</p>{BUY}",
        {"price": 80, "regular_price": 100},
    ),
    "the first size is sold out": (
        json_ld(product(offers=SIZES)),
        f"{H1}<p>$12.00</p>{BUY}",
        {"sku": "OS-M", "availability": "InStock"},
    ),
    "sizes at one price, the first sold out": (
        json_ld(product(offers=[one | {"price": 10} for one in SIZES])),
        f"{H1}<p>$10.00</p>{BUY}",
        {"availability": "InStock"},
    ),
    "one placeholder price for every product": (
        json_ld(product(offers=offer("0.01"))),
        f"{H1}<p>Call for price</p>",
        {"price": None},
    ),
    "a price of zero is shown": (
        json_ld(product(offers=offer(0, "OutOfStock"))),
        f"{H1}<p class='price'>$0.00</p><p>Shipping: $4.95</p>",
        {"price": None},
    ),
    "no price, and an add-on has one": (
        json_ld(product(sku="OS-1")),
        f"{H1}<p>Out of stock</p><label><input type='checkbox'>Gift wrap $3.00</label>",
        {"price": None},
    ),
    "no price, and a banner has one": (
        json_ld(product(sku="OS-1")),
        f"{H1}<p>Out of stock</p><p>Sign up and get <b>$10</b> off your first order</p>",
        {"price": None},
    ),
    "no price, and a delivery table": (
        json_ld(product(sku="OS-1")),
        f"{H1}<p>Out of stock</p><h3>Delivery</h3><table><tr><td>Standard</td><td>$4.95</td></tr><tr><td>Express</td>"
        "<td>$9.95</td></tr></table>",
        {"price": None},
    ),
    "no price, and a successor": (
        json_ld(product(sku="OS-1")),
        f"{H1}<p>Discontinued</p><p>Replaced by <a href='/p/oak-stool-2'>Oak Stool II</a> <b>$90.00</b></p>",
        {"price": None, "availability": "OutOfStock"},
    ),
    "a recommendation inside the product's scope": (
        "",
        f"{PRODUCT}<h1 itemprop='name'>Oak Stool</h1><p>Sold out</p><div>{PRODUCT}<a href='/p/pine'>"
        f"<span itemprop='name'>Pine Shelf</span></a>{OFFER}<b itemprop='price'>20.00</b></div></div></div></div>",
        {"price": None, "name": "Oak Stool"},
    ),
    "the price in the basket": (
        "",
        f"<div class='summary'><p>Total</p><b class='price'>$240.00</b><a href='/cart'>View cart</a></div>{H1}"
        f"<p>By Norda</p><p>Solid oak</p><p>$80.00</p>{BUY}",
        {"price": 80},
    ),
    "a bundle before the price": (
        "",
        f"{H1}<div><h3>Buy the set</h3><p>Total price: <span class='price'>$140.00</span></p></div>"
        f"<p class='price'>$80.00</p>{BUY}",
        {"price": 80},
    ),
    "a brand link above the price": (
        "",
        f"{H1}<div><h2><a href='/brands/norda-living'>Norda Living</a></h2><img src='/o.jpg'>"
        f"<p class='price'>$80.00</p>"
        f"{BUY}</div>",
        {"price": 80, "name": "Oak Stool"},
    ),
    "a review link above the price": (
        "",
        f"{H1}<ul><li><a href='/reviews/oak-stool'>Read 12 reviews</a> <b class='price'>$80.00</b></li></ul>{BUY}",
        {"price": 80, "name": "Oak Stool"},
    ),
    "sellers below the price": (
        json_ld(product(offers={"@type": "AggregateOffer", "lowPrice": 80, "highPrice": 91})),
        H1
        + "<table>"
        + "".join(
            f"<tr><td><a href='/seller/{n}'>Timber Trading {n}</a></td><td>${80 + n}.00</td><td>{BUY}</td></tr>"
            for n in range(12)
        )
        + "</table>",
        {"price": 80, "name": "Oak Stool"},
    ),
    "a table of sizes": (
        "",
        H1
        + "<p>Solid oak, oiled by hand.</p><table><tr><th>SKU</th><th>Size</th><th>Price</th><th></th></tr>"
        + "".join(f"<tr><td>OS-{n}</td><td>{40 + n} cm</td><td>${80 + n}.00</td><td>{BUY}</td></tr>" for n in range(4))
        + "</table>",
        {"price": 80, "name": "Oak Stool"},
    ),
    "only the data layer has the price": (
        "<script>dataLayer.push({ecommerce:{currencyCode:'USD',detail:{products:[{name:'Oak Stool',id:'7712',"
        "price:'80.00'}]},impressions:[{name:'Pine Shelf',price:'20.00'}]}});</script>",
        f"{H1}<span class='price'></span>{BUY}",
        {"price": 80},
    ),
    "only an attribute has the price": (
        "",
        f"{H1}<div class='price' data-price='80.00'></div><p>SKU: OS-1</p>{BUY}",
        {"price": None, "sku": "OS-1"},
    ),
    "only a Twitter card has the price": (
        '<meta property="og:type" content="product"><meta name="twitter:label1" content="Price">'
        '<meta name="twitter:data1" content="$80.00 USD">',
        H1 + BUY,
        {"price": 80},
    ),
    "a number alone after the label": ("", f"{H1}<p>Price: 80.00</p>{BUY}", {"price": 80}),
    "a number alone in a row": (
        "",
        f"{H1}<table><tr><th>Price (USD)</th><td>80.00</td></tr></table>{BUY}",
        {"price": 80},
    ),
    "an unknown currency word": ("", f"{H1}<p class='price'>8 000 сом</p>{BUY}", {"price": 8000}),
    "a stock class and no words": (
        "",
        f"<div class='product type-product outofstock'>{H1}<p class='price'>$80.00</p></div>",
        {"availability": "OutOfStock"},
    ),
    "sold out in another colour": (
        json_ld(product(offers=offer(80))),
        f"{H1}<p>$80.00</p><p>Black is sold out</p>{BUY}",
        {"availability": "InStock"},
    ),
    "not available in shops": (
        "",
        f"{H1}<p>$80.00</p>{BUY}<h4>Click & Collect</h4><p>Not available</p>",
        {"availability": "InStock"},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_values(case):
    head, main, wanted = CASES[case]
    values = values_of(f"{main}<h2>You may also like</h2>{cards(3)}", head)
    assert {name: values.get(name) for name in wanted} == wanted


@pytest.mark.parametrize(
    "message",
    [
        "<h1>Oops!</h1><p>We could not find that product.</p>",
        "<h1>Birchwood</h1><div class='alert'>This product is no longer available.</div>",
        "<h2>Dieser Artikel ist leider nicht mehr verfügbar!</h2>",
        "<h1>Ce produit n'existe plus</h1>",
        "<h1>Lo sentimos, no encontramos este producto</h1>",
        "<h1>お探しの商品は見つかりませんでした</h1>",
        "<h1>This listing has been removed</h1>",
        "<h1>Товар не найден</h1>",
        "<h1>Nie znaleziono produktu</h1>",
        "<h1>商品不存在或已下架</h1>",
    ],
)
def test_a_product_that_is_gone_gives_none_of_the_suggestions(message):
    reading = reading_of(f"{message}<h3>Popular right now</h3>{cards(6, BUY)}", title="Birchwood")
    assert (reading.records, reading.note[:4]) == ([], "gone")

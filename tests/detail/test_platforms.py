"""Pages in the manner of the common shop platforms, without their markup and without their style sheets."""

from decimal import Decimal

import pytest

from tests.detail.pages import cards, reading_of, values_of

PAGES = {
    "woocommerce": (
        """<nav class="woocommerce-breadcrumb"><a href="/">Home</a> / Oak Stool</nav>
        <div class="product type-product instock sale"><span class="onsale">Sale!</span><div class="summary">
        <h1 class="product_title">Oak Stool</h1><p class="price"><del aria-hidden="true"><bdi>£100.00</bdi></del>
        <span class="screen-reader-text">Original price was: £100.00.</span><ins><bdi>£80.00</bdi></ins>
        <span class="screen-reader-text">Current price is: £80.00.</span></p><p class="stock in-stock">7 in stock</p>
        <form class="cart"><button>Add to basket</button></form><div class="product_meta"><span class="sku_wrapper">SKU:
        <span class="sku">oak-stool</span></span> <span>Category: <a href="/c/seats">Seats</a></span></div></div>
        <section class="related products"><h2>More</h2>CARDS</section></div>""",
        {"price": 80, "regular_price": 100, "availability": "InStock", "sku": "oak-stool"},
    ),
    "shopify": (
        """<div class="product__info-container"><div class="product__title"><h1>Oak Stool</h1><a href="/p/oak-stool">
        <h2>Oak Stool</h2></a></div><div class="price price--large price--show-badge"><div class="price__container">
        <div class="price__regular"><span class="visually-hidden">Regular price</span>
        <span class="price-item price-item--regular">$80.00 USD</span></div><div class="price__sale">
        <s class="price-item price-item--regular"></s><span class="visually-hidden">Sale price</span>
        <span class="price-item price-item--sale">$80.00 USD</span></div></div>
        <span class="badge price__badge-sale">Sale</span><span class="badge price__badge-sold-out">Sold out</span></div>
        <fieldset><input type="radio"><label>S<span class="visually-hidden">Variant sold out or unavailable</span>
        </label>
        </fieldset><button name="add"><span>Add to cart</span></button></div>""",
        {"price": 80, "regular_price": None, "availability": "InStock"},
    ),
    "magento": (
        """<div class="product-info-main"><h1 class="page-title"><span class="base">Oak Stool</span></h1>
        <div class="product-info-price"><div class="price-box"><span class="special-price"><span class="price-label">
        Special Price</span> <span class="price">$80.00</span></span><span class="old-price"><span class="price-label">
        Regular Price</span> <span class="price">$100.00</span></span></div><div class="stock available"><span>In stock
        </span></div><div class="product attribute sku"><strong class="type">SKU</strong>
        <div class="value">24-MB01</div>
        </div></div><ul class="prices-tier items"><li>Buy 5 for <span class="price">$70.00</span> each</li></ul>
        <button><span>Add to Cart</span></button></div><div class="block upsell">CARDS</div>""",
        {"price": 80, "regular_price": 100, "availability": "InStock", "sku": "24-MB01"},
    ),
    "opencart": (
        """<h1>Oak Stool</h1><ul><li>Brands <a href="/m/ansa">Ansa</a></li><li>Product Code: Product 16</li>
        <li>Reward Points: 600</li><li>Availability: Out Of Stock</li></ul><ul><li><h2>$96.00</h2></li>
        <li>Ex Tax: $80.00</li><li>10 or more $88.00</li>
        </ul><button>Add to Cart</button><h3>Related Products</h3>CARDS""",
        {"price": 96, "regular_price": None, "availability": "OutOfStock", "sku": "Product 16"},
    ),
    "prestashop": (
        """<h1>Oak Stool</h1><div class="product-prices"><div class="product-discount"><span class="regular-price">
        €28.68</span></div><div class="product-price has-discount"><div class="current-price"><span>€22.94</span>
        <span class="discount discount-percentage">Save 20%</span></div></div></div><button>Add to cart</button>
        <span id="product-availability">Last items in stock</span>
        <div class="product-reference"><label>Reference</label>
        <span>demo_1</span></div><section><h2>8 other products in the same category:</h2>CARDS</section>""",
        {"price": Decimal("22.94"), "regular_price": Decimal("28.68"), "availability": "InStock", "sku": "demo_1"},
    ),
    "oscar": (
        """<article class="product_page"><div class="product_main"><h1>Oak Stool</h1><p class="price_color">£51.77</p>
        <p class="instock availability">In stock (22 available)</p><p class="star-rating Three"><i></i></p></div>
        <div id="product_description" class="sub-header"><h2>Product Description</h2>
        </div><p>Three legs and no screws.</p>
        <table><tr><th>UPC</th><td>a897fe39b1053632</td></tr><tr><th>Price (excl. tax)</th><td>£51.77</td></tr>
        <tr><th>Tax</th><td>£0.00</td></tr><tr><th>Number of reviews</th><td>0</td></tr></table></article>
        <div class="sub-header"><h2>Products you recently viewed</h2></div>CARDS""",
        {"price": Decimal("51.77"), "availability": "InStock", "rating": 3, "description": "Three legs and no screws."},
    ),
    "a table of sizes": (
        """<h1>Oak Stool</h1><p>Item no. 5512</p><table><tr><th>Size</th><th>Price</th></tr>
        <tr><td>Small</td><td>$80.00</td></tr><tr><td>Medium</td><td>$95.00</td></tr><tr><td>Large</td>
        <td>$110.00</td></tr>
        <tr><td>Giant</td><td>$140.00</td></tr></table><button>Add to cart</button>""",
        {"price": 80, "regular_price": None, "sku": "5512"},
    ),
    "cards with no links": (
        """<div><h1>Oak Stool</h1><p>Item no. 5512</p><p>Sold out</p></div><div><h2>From the same workshop</h2>
        <div class="c"><img src="/1.jpg"><b>Pine Shelf</b><span class="price">$20.00</span>
        <button>Add to cart</button></div>
        <div class="c"><img src="/2.jpg"><b>Ash Bench</b><span class="price">$60.00</span>
        <button>Add to cart</button></div>
        </div>""",
        {"price": None, "availability": "OutOfStock"},
    ),
    "a strip before the price": (
        """<h1>Oak Stool</h1><div>CARDS</div><aside><div><span>Now</span> <b>$80.00</b></div><div><span>Was</span>
        <b>$100.00</b></div><div>Members: $72.00</div><a href="/cart?add=1">Add to basket</a></aside>""",
        {"price": 80, "regular_price": 100},
    ),
    "a brand's logo by the price": (
        """<h1>Oak Stool</h1><div class="row"><a href="/brand/ansa"><img src="/ansa.png" alt="Ansa"></a><b>$80.00</b>
        </div>
        <div class="row"><a href="/finance"><img src="/pay.png"></a><span>4 payments of $20.00</span></div>
        <button>Add to cart</button>""",
        {"price": 80},
    ),
    "a cart beside the product": (
        """<aside><h3>Your basket</h3><p>2 items</p><p>Total: <b>$143.00</b></p></aside><h1>Oak Stool</h1>
        <p>Three legs.</p><p>Oiled oak.</p><p>45 cm high.</p><p>Made in Oslo.</p><p>$80.00</p><button>Buy</button>""",
        {"price": 80},
    ),
}


@pytest.mark.parametrize("manner", PAGES)
def test_the_products_own_values(manner):
    main, expected = PAGES[manner]
    reading = reading_of(main.replace("CARDS", cards(4, "<p>Pre-order</p>")))
    assert (reading.kind, reading.records[0].values["name"]) == ("detail", "Oak Stool")
    assert {name: reading.records[0].values.get(name) for name in expected} == expected


def test_a_related_products_woocommerce_form_gives_no_price():
    form = """<form data-product_variations='[{"variation_id": 7, "display_price": 31, "sku": "PINE-7"}]'></form>"""
    main = "<h1>Oak Stool</h1><p>SKU: OAK-100</p><button>Add to basket</button>"
    assert values_of(main + form)["price"] == 31
    assert "price" not in values_of(f'{main}<section class="related products">{cards(3, form)}</section>')

"""Buy boxes in the manner of the big platforms, without structured data and with their usual clutter."""

from decimal import Decimal

import pytest

from tests.detail.pages import BUY, cards, values_of

H1 = "<h1>Oak Stool</h1>"
IN, OUT = "InStock", "OutOfStock"
# The markup, then the price, the regular price, the stock and the number.
BOXES = {
    "shopify debut": (
        H1
        + """<dl class="price"><div class="price__regular"><dt><span class="visually-hidden">Regular price</span>
        </dt><dd><span class="price-item price-item--regular">$80.00</span></dd></div><div class="price__sale"><dd>
        <span class="price-item price-item--sale">$80.00</span><s class="price-item"></s></dd></div>
        <div class="price__badges"><span class="price__badge price__badge--sale">Sale</span>
        <span class="price__badge price__badge--sold-out">Sold out</span></div></dl><select name="id">
        <option>Small - Sold out</option><option selected>Large</option></select>"""
        + BUY,
        "80",
        None,
        "InStock",
        None,
    ),
    "woocommerce variable": (
        H1
        + """<p class="price"><span class="amount"><bdi><span>$</span>80.00</bdi></span> – <span class="amount">
        <bdi><span>$</span>120.00</bdi></span></p><form class="variations_form cart"><button class="disabled">
        Add to cart</button></form><div class="product_meta"><span class="sku_wrapper">SKU: <span class="sku">N/A
        </span></span><span>Category: <a href="/c/s">Seats</a></span></div><script type="text/template">
        <p>Sorry, this product is unavailable.</p></script>""",
        "80",
        None,
        None,
        None,
    ),
    "woocommerce waiting list": (
        H1
        + """<p class="price"><del>$95.00</del> <ins>$80.00</ins></p><p class="stock out-of-stock">Out of stock</p>
        <form><h4>Email when stock available</h4><input type="email"><button>Subscribe</button></form>""",
        "80",
        "95",
        OUT,
        None,
    ),
    "magento 1": (
        """<div class="product-name">"""
        + H1
        + """</div><p class="availability out-of-stock">Availability: <span>
        Out of stock</span></p><div class="price-box"><p class="old-price"><span class="price-label">Regular Price:
        </span><span class="price">$95.00</span></p><p class="special-price"><span class="price-label">Special Price
        </span><span class="price">$80.00</span></p></div><ul class="tier-prices"><li>Buy 5 for <span class="price">
        $70.00</span> each and <strong>save 13%</strong></li></ul>""",
        "80",
        "95",
        OUT,
        None,
    ),
    "magento 2": (
        H1
        + """<div class="product-info-price"><div class="price-box price-final_price"><span class="price-label">
        As low as</span><span class="price-wrapper price-including-tax"><span class="price">£96.00</span></span>
        <span class="price-wrapper price-excluding-tax"><span class="price">£80.00</span></span></div>
        <div class="product-info-stock-sku"><div class="stock available"><span>In stock</span></div>
        <div class="availability only configurable-variation-qty">Only <strong>%1</strong> left</div>
        <div class="product attribute sku"><strong class="type">SKU</strong><div class="value">OS 12-b</div></div></div>
        </div>"""
        + BUY,
        "96",
        None,
        IN,
        "OS 12-b",
    ),
    "prestashop 1.6": (
        H1
        + """<p id="product_reference"><label>Référence : </label><span>os_12</span></p><p id="availability_statut">
        <span id="availability_value" class="label label-danger">Ce produit n'est plus en stock</span></p>
        <p id="last_quantities" style="display:none">Attention : dernières pièces disponibles !</p>
        <p class="our_price_display"><span id="our_price_display" class="price">80,00 €</span> TTC</p>
        <p id="reduction_amount"><span>-15,00 €</span></p><p id="old_price"><span id="old_price_display">95,00 €</span>
        TTC</p><p class="price-ecotax">Dont 0,50 € d'éco-participation</p><div class="unvisible"><p id="add_to_cart">
        <button>Ajouter au panier</button></p></div>""",
        "80",
        "95",
        OUT,
        "os_12",
    ),
    "opencart": (
        H1
        + """<ul><li>Brand: <a href="/b">Norda</a></li><li>Product Code: Stool 12</li><li>Reward Points: 400</li>
        <li>Availability: 2-3 Days</li></ul><ul><li><span style="text-decoration: line-through;">$95.00</span></li>
        <li><h2>$80.00</h2></li><li>Ex Tax: $66.00</li><li>Price in reward points: 400</li><li>10 or more $70.00</li>
        </ul><div class="radio"><label><input type="radio">Cushion (+$12.00)</label></div>"""
        + BUY,
        "80",
        "95",
        "InStock",
        "Stool 12",
    ),
    "shopware 5": (
        H1
        + """<div class="product--buybox"><div class="alert is--error"><div class="alert--content">Dieser Artikel
        steht derzeit nicht zur Verfügung!</div></div><div class="product--price price--discount">
        <span class="price--content">80,00 € *</span><span class="content--discount"><span class="price--line-through">
        95,00 € *</span><span>(15,79% gespart)</span></span></div><div class="product--price price--unit">Inhalt:
        2 Stück (40,00 € * / 1 Stück)</div><p>inkl. MwSt. <a href="/v">zzgl. Versandkosten</a></p><ul><li><strong>
        Artikel-Nr.:</strong><span>SW10012</span></li></ul></div>""",
        "80",
        "95",
        OUT,
        "SW10012",
    ),
    "bitrix": (
        H1
        + """<div class="article"><span>Артикул:</span><span>00-12</span></div><div class="prices_block">
        <div class="price"><span class="price_value">8 000</span><span class="price_currency"> руб.</span><span>/шт
        </span></div><div class="price discount"><span class="price_value">9 500</span> руб.</div>
        <div class="sale_block">
        Экономия <span>1 500 руб.</span></div></div><div class="item-stock"><span>Достаточно</span></div>
        <span class="to-cart btn">В корзину</span><span class="btn">Купить в 1 клик</span>""",
        "8000",
        None,
        "InStock",
        "00-12",
    ),
    "bigcommerce": (
        H1
        + """<div class="productView-price"><div class="price-section rrp-price--withoutTax" style="display:none">
        MSRP: <span class="price price--rrp"></span></div><div class="price-section">Was: <span class="price
        price--non-sale">$95.00</span></div><div class="price-section"><span>Now:</span><span class="price
        price--withoutTax">$80.00</span></div><div class="price-section price-section--saving">(You save <span
        class="price">$15.00</span>)</div></div><dl><dt>SKU:</dt><dd>OS-12</dd><dt>Shipping:</dt><dd>$7.00 (Fixed
        Shipping Cost)</dd><dt>Current Stock:</dt><dd>0</dd></dl>""",
        "80",
        "95",
        OUT,
        "OS-12",
    ),
    "salesforce": (
        H1
        + """<div class="product-number">Item No. <span>2551</span></div><div class="product-price">
        <span class="price-standard">$95.00</span><span class="price-sales">$80.00</span></div><div class="promotion">
        Spend $150, get $25 off</div><ul class="swatches size"><li class="unselectable"><a>S</a><span>Out of stock
        </span></li><li><a>M</a></li></ul><div class="availability-msg">Select Styles for Availability</div>
        <button disabled>Add to Cart</button>""",
        "80",
        "95",
        None,
        "2551",
    ),
    "vtex": (
        H1
        + """<div class="skuReference">7712</div><p class="descricao-preco"><em class="valor-de">De: <strong
        class="skuListPrice">R$ 95,00</strong></em><em class="valor-por">Por: <strong class="skuBestPrice">R$ 80,00
        </strong></em><em class="valor-dividido">ou <label>4x</label> de <label>R$ 20,00</label></em></p>
        <a class="buy-button">Comprar</a><div class="notifyme" style="display:none">Produto indisponível</div>""",
        "80",
        "95",
        "InStock",
        "7712",
    ),
    "cafe24": (
        """<h2>Oak Stool</h2><span class="icon"><img src="/ico_product_soldout.gif" alt="품절"></span><table><tr><th>
        소비자가</th><td><span style="text-decoration:line-through">95,000원</span></td></tr><tr><th>판매가</th><td>
        <strong>80,000원</strong></td></tr><tr><th>적립금</th><td>800원 (1%)</td></tr><tr><th>상품코드</th><td>P00000BK
        </td></tr><tr><th>배송비</th><td><strong>2,500원</strong> (50,000원 이상 구매 시 무료)</td></tr></table>
        <a class="displaynone">바로구매</a>""",
        "80000",
        "95000",
        OUT,
        "P00000BK",
    ),
    "cafe24 in stock": (
        """<h2>Oak Stool</h2><table><tr><th>판매가</th><td><strong>80,000원</strong></td></tr></table><div>
        <a href="#none">BUY IT NOW</a><span class="displaynone">SOLD OUT</span></div>""",
        "80000",
        None,
        "InStock",
        None,
    ),
    "rakuten": (
        """<table><tr><td><span class="catch_copy">3,980円以上で送料無料</span><br><span class="item_name"><b>Oak Stool
        </b></span></td></tr><tr><td><span>商品番号</span> <span>os-12</span></td></tr><tr><td>メーカー希望小売価格
        9,500円</td></tr><tr><td><span class="price1">価格</span><span class="price2">8,000円</span><span>(税込)</span>
        送料別</td></tr><tr><td>80ポイント</td></tr><tr><td><span class="soldout_msg">売り切れました</span></td>
        </tr></table>""",
        "8000",
        "9500",
        OUT,
        "os-12",
    ),
    "marketplace": (
        H1
        + """<p>Condition: New</p><p>Quantity: 3 available / 12 sold</p><div>Price:</div><div><span>US $80.00</span>
        <span>Approximately EUR 66.10</span></div><a href="/buy">Buy It Now</a><label><input type="checkbox">2-year
        protection plan from $9.99</label><div>Shipping:</div><div><span>$12.50</span> Standard</div>
        <div>eBay item number:</div><div>283746192011</div>""",
        "80",
        None,
        "InStock",
        "283746192011",
    ),
    "delivery options": (
        H1
        + """<div>ONLY</div><div>€ 39,99</div><div>Shipping Methods</div><div><span>Home Delivery - Post</span>
        <div>€ 5,95</div></div><div><span>Next Day Delivery - Order Before 17:00</span><div>€ 14,95</div></div>
        <p>Green</p><p>Select size</p><p>34</p><p>36</p><p>38</p>"""
        + BUY,
        "39.99",
        None,
        "InStock",
        None,
    ),
    "small ad": (
        """<h1>Oak Stool - <span>£80</span> <small>(Leeds)</small></h1><p>condition: good</p><p>Collection only, I paid
        £200 for it two years ago.</p><p>post id: 7235216655</p>""",
        "80",
        None,
        None,
        "7235216655",
    ),
    "small ad, sold": (
        H1
        + """<h2>80 € VB</h2><span class="badge-sold">Verkauft</span><p>Anzeigen-ID: 1588812345</p>
        <button>Nachricht schreiben</button>""",
        "80",
        None,
        OUT,
        "1588812345",
    ),
    "small ad, priced in its title": (
        "<h1>Oak Stool · $60</h1><p>Barely used.</p><p>Ad # 35985065</p>",
        "60",
        None,
        None,
        "35985065",
    ),
    "sold-out button": (
        H1 + '<p class="price">$80.00</p><button disabled>Sold Out</button><div class="sticky">' + BUY + "</div>"
        "<p>Notify me when this product is available</p>",
        "80",
        None,
        OUT,
        None,
    ),
    "discontinued": (
        H1 + '<div class="notice">This product has been discontinued and is no longer available.</div>'
        '<p class="price">$80.00</p><p>SKU: OS-12</p>',
        "80",
        None,
        OUT,
        "OS-12",
    ),
    "tickets": (
        H1 + "<p>Teatro</p><p>Precios:</p><p class='price'>$5.000</p><a href='/q'>Comprar Entrada</a>",
        "5000",
        None,
        None,
        None,
    ),
    "quantity breaks first": (
        H1
        + """<table><tr><th>Quantity</th><th>Price each</th></tr><tr><td>1+</td><td>$80.00</td></tr><tr><td>10+</td>
        <td>$72.00</td></tr><tr><td>50+</td><td>$65.00</td></tr></table><p>Part number: OS-12</p>"""
        + BUY,
        "80",
        None,
        "InStock",
        "OS-12",
    ),
}


@pytest.mark.parametrize("theme", BOXES)
def test_the_buy_box(theme):
    main, price, regular, stock, sku = BOXES[theme]
    url = f"https://shop.example/p/{sku if theme.startswith(('small ad', 'marketplace')) else 'oak-stool'}"
    values = values_of(f"<div>{main}</div><div class='related'>{cards(4, BUY)}</div>", url=url, lang="")
    found = [values.get(name) for name in ("price", "regular_price", "availability", "sku")]
    assert found == [Decimal(price), regular and Decimal(regular), stock, sku]
    assert values["name"].startswith("Oak Stool")

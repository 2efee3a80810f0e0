"""Detail pages with no structured data at all."""

from decimal import Decimal

import pytest

from extractor import read_page
from tests.detail.pages import BUY, cards, reading_of, record_of, values_of

TITLE = "<h1>Oak Stool</h1>"
BOX = f"{TITLE}<p>$80.00</p>{BUY}"

SHOPS = {
    "de": (
        """<div class="kopf"><h1>Hocker Eiche</h1><small>Art.-Nr.: 40-118</small></div><div class="kauf">
        <span>UVP 1.399,00 €</span><strong>1.226 €</strong>
        <p>inkl. MwSt., zzgl. <a href="/versand">4,95 € Versand</a></p>
        <p>Sofort lieferbar</p><input type="submit" value="In den Warenkorb"></div>
        <table><tr><th>Hersteller</th><td>Mörner</td></tr><tr><th>EAN</th><td>4006381333931</td></tr></table>""",
        {"name": "Hocker Eiche", "price": 1226, "regular_price": 1399, "currency": "EUR", "availability": "InStock"}
        | {"sku": "40-118", "brand": "Mörner", "gtin": "4006381333931"},
    ),
    "fr": (
        """<h2 class="product-name">Tabouret en chêne</h2><p>Réf. : TB-77</p><div><del>1\u202f499,00 €</del>
        <span>1\u202f299<sup>€90</sup></span></div><p>ou 3 x 433,30 € sans frais</p><p>Rupture de stock</p>
        <ul><li>Marque : Brume</li></ul>""",
        {"name": "Tabouret en chêne", "price": Decimal("1299.9"), "regular_price": 1499, "currency": "EUR"}
        | {"availability": "OutOfStock", "sku": "TB-77", "brand": "Brume"},
    ),
    "ja": (
        """<table><tr><td><h1>オーク材スツール</h1></td></tr></table><table><tr><th>商品番号</th><td>ST-204</td></tr>
        <tr><th>販売価格</th><td>12,800円(税込)</td></tr><tr><th>JANコード</th><td>4901234567894</td></tr>
        <tr><th>在庫</th><td>在庫あり</td></tr></table><p>送料 550円</p><button>カートに入れる</button>""",
        {"name": "オーク材スツール", "price": 12800, "currency": "JPY", "availability": "InStock", "sku": "ST-204"}
        | {"gtin": "4901234567894"},
    ),
    "ko": (
        """<h3 class="goods_name">원목 스툴</h3><dl><dt>판매가</dt><dd>39,000원</dd><dt>배송비</dt><dd>3,000원</dd>
        <dt>상품코드</dt><dd>P000BQZ1</dd><dt>브랜드</dt><dd>나무집</dd></dl><a href="#">바로구매</a>""",
        {"name": "원목 스툴", "price": 39000, "currency": "KRW", "sku": "P000BQZ1", "brand": "나무집"},
    ),
    "zh-CN": (
        "<h1>橡木凳子</h1><p>价格：¥268.00</p><p>商品编号：100234</p><p>品牌：木语</p><button>加入购物车</button>",
        {"name": "橡木凳子", "price": 268, "currency": "CNY", "sku": "100234", "brand": "木语"},
    ),
    "pl": (
        """<div><b>249,99 zł</b></div><h1>Stołek dębowy</h1><p>Najniższa cena z 30 dni przed obniżką: 279,00 zł</p>
        <p><span>Kod produktu:</span> <span>SD/12</span></p><button>Dodaj do koszyka</button>""",
        {"name": "Stołek dębowy", "price": Decimal("249.99"), "currency": "PLN", "sku": "SD/12"},
    ),
    "ru": (
        "<h1>Табурет дубовый <small>Артикул: 5521</small></h1><div>4 590 ₽</div><div>Нет в наличии</div>",
        {"name": "Табурет дубовый", "price": 4590, "currency": "RUB", "availability": "OutOfStock", "sku": "5521"},
    ),
    "de-CH": (
        "<h1>Hocker Eiche</h1><p>CHF 1'250.–</p><p>Artikelnummer 88213 | Marke: Ansa</p><button>Kaufen</button>",
        {"name": "Hocker Eiche", "price": 1250, "currency": "CHF", "sku": "88213", "brand": "Ansa"},
    ),
}


@pytest.mark.parametrize("language", SHOPS)
@pytest.mark.parametrize("strip", ["", cards(5, "<p>SKU: PS-1</p><p>Pre-order</p>")])
def test_shops_in_many_languages(language, strip):
    main, expected = SHOPS[language]
    reading = reading_of(f"<div>{main}</div><div>{strip}</div>", lang=language, title=expected["name"])
    assert (reading.kind, reading.reader) == ("detail", "builtin")
    found = {name: value for name, value in reading.records[0].values.items() if name != "url"}
    assert found == {"availability": "InStock"} | expected


def test_the_price_among_other_amounts():
    main = f"""<h1>Oak Stool, 3 pack</h1><div><span class="x">$100.00</span> <span>$80.00</span> <i>-20%</i></div>
        <p>($26.67 / kg)</p><p>or 4 payments of $20.00</p>{BUY}"""
    values = values_of(main, "<style>.x{text-decoration:line-through}</style>")
    assert (values["price"], values["regular_price"]) == (80, 100)


def test_what_the_browser_found_hidden_or_struck():
    main = f"{TITLE}<p data-extractor-hidden>$60.00</p><p data-extractor-struck>$90.00</p><p>$80.00</p>{BUY}"
    assert [values_of(main)[name] for name in ("price", "regular_price")] == [80, 90]


def test_a_range_gives_its_low_end_and_no_regular_price():
    values = values_of(f"{TITLE}<p>$80.00 – $120.00</p>{BUY}")
    assert (values["price"], values.get("regular_price")) == (80, None)


def test_a_price_below_a_long_list_of_features():
    features = "".join(f"<li>Feature {letter * 3}</li>" for letter in "abcdefghijklmnopqrstuvwxyz" * 2)
    assert values_of(f"{TITLE}<ul>{features}</ul><div>$80.00</div>{BUY}{cards(4)}")["price"] == 80


@pytest.mark.parametrize(
    "stray",
    ["<p>Gift wrapping is $3.00</p>", "<p>Delivery from $4.99</p>", "<label><input> Felt pads $2.00</label>", cards(1)],
)
def test_a_stray_amount_is_not_a_missing_price(stray):
    assert "price" not in values_of(f"{TITLE}<p>SKU: OS-1</p><p>Out of stock</p>{stray}")


@pytest.mark.parametrize(("language", "currency"), [("en-CA", "CAD"), ("en", None)])
def test_a_bare_dollar_needs_evidence(language, currency):
    assert values_of(BOX, lang=language).get("currency") == currency


@pytest.mark.parametrize(
    ("box", "state"),
    [
        (f"<p>$80.00</p>{BUY}", "InStock"),
        ("<p>$80.00</p><button disabled>Add to cart</button>", None),
        ("<p>$80.00</p><p>SKU: OS-1</p>", None),
        (f"<p>SKU: OS-1</p>{BUY}", None),
        (f"<p>$80.00</p><p>Sold out</p>{BUY}", "OutOfStock"),
    ],
)
def test_a_price_with_a_working_button_is_in_stock_unless_the_page_says_otherwise(box, state):
    assert values_of(TITLE + box).get("availability") == state


def test_a_waiting_list_in_place_of_the_button_is_out_of_stock():
    main = f"{TITLE}<p>$80.00</p><button>Email me when available</button>"
    assert values_of(main)["availability"] == "OutOfStock"


def test_image_description_and_rating():
    main = f"""<img src="/i/sale-badge.png"><div class="gallery"><img src="/i/blank.gif" data-src="/i/stool.jpg"></div>
        <div>{TITLE}<p><span aria-label="Rated 4.5 out of 5"></span> 31 reviews</p><p>$80.00</p>{BUY}</div>
        <h2>Description</h2><p>Turned from one piece of oak.</p>{cards(3, "<p>4.9 out of 5 stars</p>")}"""
    values = values_of(main)
    assert (values["image"], values["rating"], values["review_count"]) == ("https://shop.example/i/stool.jpg", 4.5, 31)
    assert values["description"] == "Turned from one piece of oak."


@pytest.mark.parametrize(
    ("rows", "sku"),
    [
        ("<div hidden><dl><dt>Item no.</dt><dd>A 12-7</dd></dl></div>", "A 12-7"),
        ("<table><tr><th>SKU</th><th>Weight</th></tr><tr><td>OS-1</td><td>2 kg</td></tr></table>", "OS-1"),
        ("<p>Model number: M-200</p><p>Product code: 00731</p>", "00731"),
        ("<p>SKU: N/A</p>", None),
        ("<dl><dt>SKU</dt><dd></dd><dt>Weight</dt><dd>2 kg</dd></dl>", None),
        ("<p>Reference books are sold separately</p>", None),
        ("<p>Use at checkout. Code: SAVE10</p>", None),
    ],
)
def test_article_numbers_by_label(rows, sku):
    assert values_of(BOX + rows).get("sku") == sku


def test_the_logos_heading_is_not_the_name():
    main = f'<h1><a href="/">Birchwood</a></h1><div class="t">Oak Stool</div><p>$80.00</p>{BUY}'
    record = record_of(main)
    assert (record.values["name"], record.evidence["name"].node.get("class")) == ("Oak Stool", "t")


def test_a_title_and_a_price_alone_are_thin_evidence():
    reading = reading_of(f"{TITLE}<p>$80.00</p>")
    assert (reading.kind, reading.confident) == ("detail", False)


@pytest.mark.parametrize("title", ["Birchwood", "Birchwood - Oak Stool", "Oak Stool | Birchwood"])
def test_the_shops_name_as_a_heading_is_not_the_name(title):
    assert values_of(f"<h1>Birchwood</h1><h2>Oak Stool</h2><p>$80.00</p>{BUY}", title=title)["name"] == "Oak Stool"


def test_the_products_box_may_have_a_footer():
    assert values_of(f"<header>{TITLE}</header><div><footer><p>$80.00</p>{BUY}</footer></div>")["price"] == 80


def test_a_small_ad():
    main = '<h1><span>Oak Stool</span> - <span class="price">£50</span></h1><p>Barely used.</p><p>Ad ID: 7712345</p>'
    values = values_of(main, url="https://ads.example/seats/7712345")
    assert (values["name"], values["price"], values["sku"]) == ("Oak Stool", 50, "7712345")


def test_a_books_authors_are_not_its_title():
    authors = "Annabel Thorne and Conrad Whitlock and Marguerite Ashby"
    html = (
        f"<title>Tides by {authors}: Leaf Books</title><h2>Tides : How the Moon Has Shaped Every Coast on Earth</h2>"
        f"<h3>by {authors}</h3><p class='price'>£12.50</p><button>Add to basket</button><p>ISBN: 9780553591156</p>"
    )
    assert read_page(html, "https://books.example/p/1").items[0].name.startswith("Tides : How")

"""Amounts, their roles and their currency."""

from decimal import Decimal

import pytest

from extractor.dom.document import Document
from extractor.values.currency import currency_of
from extractor.values.money import choose_prices, find_prices, machine_amount, parse_amount


def prices(html, language="en", css=""):
    document = Document(f'<html lang="{language}"><style>{css}</style><div>{html}</div>', "https://shop.example/")
    return find_prices([document.root.find("body/div")], document)


def number(text):
    return None if text is None else Decimal(text)


@pytest.mark.parametrize(
    ("text", "language", "amount"),
    [
        ("1.226 €", "de", "1226"),
        ("1.226 €", "en", "1226"),
        ("1.226 €", "", "1226"),
        ("1,799 €", "de", "1.799"),
        ("$1,299", "es", "1299"),
        ("$0.125", "en", "0.125"),
        ("$43.900", "es-cl", "43900"),
        ("$.99", "en", "0.99"),
        ("1\u202f226,50\xa0€", "fr", "1226.50"),
        ("1\u2009226\u2009000 ₽", "ru", "1226000"),
        ("CHF 1’299.–", "de-ch", "1299"),
        ("Fr. 1'299.90", "de-ch", "1299.90"),
        ("68,-", "de", "68"),
        ("68,– €", "de", "68"),
        ("1.299,- kr.", "da", "1299"),
        ("kr 1 299,00", "nb", "1299"),
        ("68€50", "fr", "68.50"),
        ("12'95 €", "es", "12.95"),
        ("₹1,23,456.00", "en-in", "123456"),
        ("Rs. 1,499", "en-in", "1499"),
        ("Rp 140.000", "id", "140000"),
        ("￥１２，８００", "ja", "12800"),
        ("1万2,800円", "ja", "12800"),
        ("3.5万元", "zh", "35000"),
        ("KWD 12.500", "en", "12.5"),
        ("3 pack, 20% off: $8.00", "en", "8"),
        ("Lamp A100 299,00 €", "de", "299"),
        ("$5 100 count", "en", "5"),
        ("12.03.2025", "de", None),
        ("on request", "en", None),
        ("9" * 400, "en", None),
    ],
)
def test_visible_amounts(text, language, amount):
    assert parse_amount(text, language) == number(amount)


@pytest.mark.parametrize(
    ("value", "amount"),
    [
        ("140.000", "140"),
        (19.99, "19.99"),
        (0.1 + 0.2, "0.3"),
        (20, "20"),
        ("19,99", "19.99"),
        ("1,299.00", "1299"),
        ("$12", "12"),
        *((junk, None) for junk in (True, None, "", "-5", -5, float("nan"), float("inf"), [1], "NaN", 10**40)),
    ],
)
def test_machine_amounts(value, amount):
    assert machine_amount(value) == number(amount)


@pytest.mark.parametrize(
    ("html", "price", "regular"),
    [
        ("$68<sup>50</sup>", "68.50", None),
        ("$68⁵⁰", "68.50", None),
        ("<span>$</span> <span>68</span> <span>50</span>", "68.50", None),
        ("<span>$1,268</span><span>.</span><span>50</span>", "1268.50", None),
        ("<b>68,</b><sup>50</sup> €", "68.50", None),
        ("<b>68</b><sup>€50</sup>", "68.50", None),
        ("<b>68€</b><sup>50</sup>", "68.50", None),
        ("<b>68</b><sup>,50 €</sup>", "68.50", None),
        ("<b>68</b><span><i>€</i><i>50</i></span>", "68.50", None),
        ("<div>$</div><div>68</div><div class=cents>50</div>", "68.50", None),
        ("<p class=price>68<sup>50</sup></p>", "68.50", None),
        ("$68<sup>1</sup>", "68", None),
        ("68<sup>1</sup> €", "68", None),
        ("68<sup>*</sup> €", "68", None),
        ("$68<sup><a href=#n>12</a></sup>", "68", None),
        ("$68.00<sup>12</sup>", "68", None),
        ("68,00 €¹", "68", None),
        ("<span>$68</span><span class=review-count>12</span>", "68", None),
        ("<span>$68</span><span>12 colours</span>", "68", None),
        ("<span>4.5</span><span>$</span><span>12.99</span>", "12.99", None),
        ("Pack of 2 € 12,99", "12.99", None),
        ("<s>15,99 €</s> 12,99 €", "12.99", "15.99"),
        ("<s>15.99</s> $12.99", "12.99", "15.99"),
        ('<i style="text-decoration: line-through">$20</i><p>$15</p>', "15", "20"),
        ("<i class=was-price>$20</i><p>Good value</p><p>$15</p>", "15", "20"),
        ("<i data-extractor-struck>$20</i><p>Good</p><p>$15</p>", "15", "20"),
        ("<i class=a1>$20</i><i class=b2>$15</i>", "15", "20"),
        ("Was $20, now $15", "15", "20"),
        ("$15 RRP $20", "15", "20"),
        ("<b>$15</b> <i>$20 RRP</i>", "15", "20"),
        ("Now $15 <i>Save $5</i>", "15", None),
        ("<i>$5 off</i> <b>$15</b>", "15", None),
        ("<i>-$5</i> <b>$15</b>", "15", None),
        ("<s>$20</s> <b>$15</b> <i>-$5</i>", "15", "20"),
        ("<i>Save 25%</i><b>$15</b>", "15", None),
        ("<i>-25%</i> <b>$15</b>", "15", None),
        ("Regular price $20", "20", None),
        ("<s>$20</s> <b>$20</b>", "20", None),
        ("<s>$20</s>", None, None),
        ("<s>$0.00</s> $0.00", None, None),
        ("3 pack <s>$20</s> $15 -25% ($3.00/kg) or 4 payments of $3.75", "15", "20"),
        ("<p>$1.20 / 100 g</p><p>$6.00</p>", "6", None),
        ("<p>1 kg = 12,00 €</p><p>6,00 €</p>", "6", None),
        ("<p>Unit price $0.30</p><p>$6.00</p>", "6", None),
        ("<p>€/kg 12,00</p><p>6,00 €</p>", "6", None),
        ("<p>12,00 €/kg</p>", "12", None),
        ("<p>(12,00 €/kg)</p>", None, None),
        ("<p>$2.50 each</p>", "2.50", None),
        ("<p>From $20/mo</p><p>$480</p>", "480", None),
        ("<p>$20 a month</p>", None, None),
        ("<p>or 4 interest-free payments of <b>$5</b></p><p>$20</p>", "20", None),
        ("<p>Pay in 3 instalments of £5.00</p><p>£15</p>", "15", None),
        ("$10 – $20", "10", None),
        ("$10-$20", "10", None),
        ("<b>$10</b> - <b>$20</b>", "10", None),
        ("10 – 20 €", "10", None),
        ("10,50-20,50 €", "10.50", None),
        ("$10 to $20", "10", None),
        ("1,000～2,000円", "1000", None),
        ("<s>$30 – $40</s> $10 – $20", "10", "30"),
        ("£10.00 ex VAT £12.00 inc VAT", "12", None),
        ("Ex VAT: £10.00 Inc VAT: £12.00", "12", None),
        ("<p>£10.00 <small>(ex. VAT)</small></p><p>£12.00</p>", "12", None),
        ("£10.00 + VAT", "10", None),
        ("<p>$12.00</p><p>Ex Tax: $10.00</p>", "12", None),
        ("<p>Members: $8</p><p>$10</p>", "10", None),
        ("<p>£8 Clubcard Price</p><p>£10</p>", "10", None),
        ("<p>Free delivery from $30</p><p>$10</p>", "10", None),
        ("<p>+ $4.99 shipping</p><p>$10</p>", "10", None),
        ("<p>Free shipping</p><p>$10</p>", "10", None),
        ("<p>Next day delivery</p><p>$10</p>", "10", None),
        ("<span>$10</span> <span>Shipping calculated later</span>", "10", None),
        ("<a>Cargo Pant</a><span>$50</span>", "50", None),
        ("<h3>Wish List</h3><span>$50</span><s>$60</s>", "50", "60"),
        ("<p>Lowest price in the last 30 days: <s>€9</s></p><p>€8</p>", "8", None),
        ("<p>Gift box with a voucher for $25 inside</p><p>$40</p>", "40", None),
        ("<p>2 for $30</p><p>$18</p>", "18", None),
        ("<p hidden>$1</p><p style='display:none'>$2</p><p class=d-none>$3</p><p>$4</p>", "4", None),
        ("<p>6 Ft cable</p><p>$9</p>", "9", None),
        ("Size 10 - 20 €", "20", None),
        ("<span>Black / M</span><span>$20</span><s>$25</s>", "20", "25"),
        ("Radio R105 RM750x", None, None),
    ],
)
def test_the_price_and_the_regular_price(html, price, regular):
    assert [found and found.amount for found in choose_prices(prices(html))] == [number(price), number(regular)]


def test_roles_nodes_and_raw_text():
    found = prices("<del>$20</del><b><i>$</i>15<sup>00</sup></b><p>Save $5</p><p>($3/kg)</p><p>Delivery: $2</p>")
    assert [(price.role, price.node.tag, price.raw) for price in found] == [
        ("regular", "del", "$20"),
        ("current", "b", "$15.00"),
        ("saving", "p", "$5"),
        ("unit", "p", "$3"),
        ("shipping", "p", "$2"),
    ]


@pytest.mark.parametrize(
    ("sign", "url", "html", "stated", "code"),
    [
        ("$", "https://a.example/", '<html lang="en">', None, None),
        ("$", "https://a.example/", '<html lang="en-US">', None, "USD"),
        ("$", "https://a.ca/", '<html lang="en-US">', None, "CAD"),
        ("$", "https://a.example/en-au/x", "", None, "AUD"),
        ("$", "https://a.co/", "", None, None),
        ("$", "https://a.ca/", '<meta property="og:price:currency" content="USD">', None, "USD"),
        ("$", "https://a.example/", '<script>x={"priceCurrency":"NZD"}</script>', None, "NZD"),
        ("$", "https://a.example/", '<script>[{"currency":"NZD"},{"currency":"USD"}]</script>', None, None),
        ("$", "https://a.example/", '<html lang="en-US">', "cad", "CAD"),
        ("$", "https://a.example/", "<p>All prices are in SGD.</p>", None, "SGD"),
        ("€", "https://a.example/", "", "CAD", "EUR"),
        ("kr", "https://a.example/", "", None, None),
        ("kr", "https://a.example/", '<html lang="nb">', None, "NOK"),
        ("kr.", "https://a.dk/", '<html lang="en">', None, "DKK"),
        ("￥", "https://a.example/", '<html lang="ja">', None, "JPY"),
        ("元", "https://a.example/", '<html lang="zh-TW">', None, "TWD"),
        (None, "https://a.ca/", '<html lang="en-CA">', None, None),
        (None, "https://a.example/", "", "EUR", "EUR"),
        ("PEN", "https://a.example/", "", None, "PEN"),
        ("MAD", "https://a.example/", "", None, "MAD"),
    ],
)
def test_currency_needs_evidence(sign, url, html, stated, code):
    assert currency_of(sign, Document(html + "<p>x", url, currency=stated)) == code


@pytest.mark.parametrize(
    ("text", "sign"),
    [("$20.00 CAD", "CAD"), ("CAD $20", "CAD"), ("US $20", "US$"), ("20,00 $ CAD", "CAD"), ("R 1 299", "R")],
)
def test_a_code_beside_a_sign_settles_it(text, sign):
    assert [price.symbol for price in prices(text)] == [sign]

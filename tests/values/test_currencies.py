"""Every currency, what it settles about an amount, and the digits of other scripts."""

import random
from decimal import Decimal

import pytest
from babel.core import get_global
from babel.numbers import format_currency, get_territory_currencies

from extractor import read_page
from extractor.dom.document import Document
from extractor.locales.currencies import NO_DECIMALS, THREE_DECIMALS
from extractor.values.currency import currency_of
from extractor.values.money import find_prices, parse_amount


def price(text, language="en", host="shop.example"):
    body = f'<main><h1>Ash Flask</h1><p class="price">{text}</p><button>Add to cart</button></main>'
    html = f'<html lang="{language}"><head><title>Ash Flask</title></head><body>{body}</body></html>'
    (item,) = read_page(html, f"https://{host}/p/ash-flask").items
    return item.price, item.currency


@pytest.mark.parametrize(
    ("text", "language", "host", "amount", "currency"),
    [
        ("US$ ۱٬۲۳۴٫۵۶", "fa", "shop.example", "1234.56", "USD"),
        ("١٢٫٥٠٠ د.ك", "ar", "shop.example", "12.5", "KWD"),
        ("₹१,२९९", "hi", "shop.example", "1299", "INR"),
        ("฿๑,๒๙๐", "th", "shop.example", "1290", "THB"),
        ("۵۶,۰۰۰ تومان", "fa", "shop.example.ir", "56000", None),
        ("R1 273.00", "en-ZA", "shop.example", "1273", "ZAR"),
        ("R1 273", "en", "shop.example.co.za", "1273", "ZAR"),
        ("kr1 299", "nb", "shop.example", "1299", "NOK"),
        ("118, 99 TL", "tr", "shop.example", "118.99", "TRY"),
        ("1.837, 32 €", "de", "shop.example", "1837.32", "EUR"),
        ("$ 8. 94", "en-US", "shop.example", "8.94", "USD"),
        ("35€ 99", "fr", "shop.example", "35.99", "EUR"),
        (".75 €", "en", "shop.example", "0.75", "EUR"),
        ("$ .75", "en", "shop.example", "0.75", None),
        ("Rs.75", "en-IN", "shop.example", "75", "INR"),
        ("$32.990", "en", "tienda.example.cl", "32990", "CLP"),
        ("$32.990", "en-US", "tienda.example.com.ar", "32990", "ARS"),
        ("32.990", "en", "tienda.example.cl", "32990", None),
        ("$1.259", "en-US", "shop.example", "1.259", "USD"),
        ("$12.50", "en", "shop.example.io", "12.50", None),
        ("1 249,000 DT", "fr", "boutique.example.tn", "1249", "TND"),
        ("249,000 DT", "en", "shop.example", "249", "TND"),
        ("KD 1,250", "en", "shop.example.com.kw", "1250", "KWD"),
        ("11,33 Br", "ru", "shop.example.by", "11.33", "BYN"),
        ("11,33 Br", "en", "shop.example", "11.33", None),
        ("45 руб.", "ru", "shop.example.by", "45", "BYN"),
        ("6 300 Р", "ru", "shop.example", "6300", "RUB"),
        ("12 лв. 6,14 €", "bg", "shop.example", "12", "BGN"),
        ("Q120", "es", "tienda.example.gt", "120", "GTQ"),
        ("C$ 350", "es", "tienda.example.ni", "350", "NIO"),
        ("<b>24,90</b> <i>KM</i>", "bs", "shop.example", "24.90", "BAM"),
    ],
)
def test_prices_of_many_countries(text, language, host, amount, currency):
    assert price(text, language, host) == (Decimal(amount), currency)


@pytest.mark.parametrize(
    ("html", "amounts"),
    [
        ("Sizes 12, 15 €", ["15"]),
        ("$8, 12 left", ["8"]),
        ("1. 25 €", ["25"]),
        ("Only...75 €", ["75"]),
        ("Canon R5 200.00 €", ["200"]),
        ("12 AWG wire, 5 KM, AMD 5600, TOP 10", []),
        ('<p class="price"><b>9,90 €</b> <i>5 L</i></p>', ["9.9"]),
        ("12 лв. 6,14 €", ["12", "6.14"]),
        ("From 26 to 50 €", ["26", "50"]),
    ],
)
def test_what_only_looks_like_part_of_a_price(html, amounts):
    document = Document(f'<html lang="en"><div>{html}</div>', "https://shop.example/")
    assert [one.amount for one in find_prices([document.root.find("body/div")], document)] == [*map(Decimal, amounts)]


def test_every_currency_in_use_is_read_by_its_code_at_home():
    chance = random.Random(4217)
    for country in get_global("territory_currencies"):
        for code in get_territory_currencies(country)[:1]:
            places = 0 if code in NO_DECIMALS else 3 if code in THREE_DECIMALS else 2
            amount = Decimal(chance.randrange(1, 10 ** chance.randrange(4, 9))).scaleb(-places)
            language = chance.choice(["en", "de", "fr"])
            form = chance.choice(["¤¤ {}", "{} ¤¤"]).format("#,##0" + "." * bool(places) + "0" * places)
            text = format_currency(amount, code, form, locale=language, currency_digits=False)
            document = Document(f'<html lang="{language}">', f"https://shop.example.com.{country.lower()}/")
            assert (parse_amount(text, document), currency_of(code, document)) == (amount, code), text

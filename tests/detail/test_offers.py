"""Several amounts in one box, of which one is what every buyer pays: on a product's page, and in a list's cards."""

from decimal import Decimal

import pytest

from extractor import read_page
from tests.detail.pages import BUY, json_ld, page, product, values_of

NAMES = ["Oak Stool", "Birch Tray", "Cedar Spoon", "Dune Teapot"]

# "|" parts the lines of a box, and the amounts in brackets have an element that is called a price.
BOXES = [
    ("en-GB", "[£49.00]|[£53.95] incl. shipping", "49", None),
    ("en-GB", "[£49.00]|Black Friday [£39.00]", "39", "49"),
    ("en-GB", "Nectar price [£3.50]|[£4.75]", "4.75", None),
    ("en-US", "Member price [$449.00]|Non-member price [$499.00]", "499", None),
    ("de", "Mit Lidl Plus [1,49 €]|[1,99 €]", "1.99", None),
    ("sv", "[199 kr] Medlemspris|Ord. pris [299 kr]", "299", None),
    ("ru", "[1 290 ₽] с Ozon Картой|[1 390 ₽] без Ozon Карты", "1390", None),
    ("en-US", "[$299.00] with eligible trade-in|[$799.00] without trade-in", "799", None),
    ("en-GB", "[£50.00]|[£40.00] with code SAVE20", "50", None),
    ("zh", "券后价[¥79]|价格[¥99]", "99", None),
    ("nl", "[€ 499,-]|[€ 449,-] na cashback", "499", None),
    ("de", "Im Spar-Abo [25,50 €]|Einmalige Lieferung [30,00 €]", "30", None),
    ("de", "[1,00 €] mit Vertrag|[799,00 €] ohne Vertrag", "799", None),
    ("en-US", "Buy used: [$54.00]|Buy new: [$89.00]", "89", None),
    ("fr", "Le 2ème à [1,75 €]|[3,50 €]", "3.50", None),
    ("en-US", "[2/$5.00]|or $2.99 each", "2.99", None),
    ("es-AR", "12 cuotas sin interés de [$ 8.333]|[$ 99.999]", "99999", None),
    ("en-GB", "<p>Monthly payment</p>[£210]|<p>Cash price</p>[£14,990]", "14990", None),
    ("en-GB", "Reserve today for [£99]|[£12,495]", "12495", None),
    ("en-US", "You're [$50.00] away from free shipping|[$30.00]", "30", None),
    ("pl", "[149,00 zł]|[129,00 zł] <i>- najniższa cena z 30 dni</i>", "149", None),
    ("hu", "Megtakarítás: [2 000 Ft]|[7 900 Ft]", "7900", None),
    ("ro", "Livrare [14,99 lei]|[79,00 lei]", "79", None),
    # Words that set no condition on the price.
    ("en-US", "[$30.00] <i>Members get free shipping</i>|Regular price $40.00", "30", "40"),
    ("en-US", "[$30.00] <i>10% off with code TEN</i>|Regular price $40.00", "30", "40"),
    ("en-US", "Refurbished [$30.00]|List price $40.00", "30", "40"),
    ("de", "[30,00 €] mit Deckel|Set [45,00 €]", "30", None),
    # Small and large units.
    ("en-GB", "[85p]|£1.70/kg", "0.85", None),
    ("en-GB", "[85p]|Was £1.10", "0.85", "1.10"),
    ("en-GB", "Save 50p|[£1.20]|24p/100g", "1.20", None),
    ("en-GB", "Films in 4K 60p|[£499.00]", "499", None),
    ("en-US", "[99¢]", "0.99", None),
    ("en-US", "[$1.2M]", "1200000", None),
    ("en-IN", "[₹ 6.49 Lakh]", "649000", None),
    ("id", "[Rp 1,5 jt]", "1500000", None),
    ("en-US", "[$25]<span>M</span>", "25", None),
    ("en-GB", "2p|£199", "199", None),
    ("en-US", "[$9] Million Dollar Baby", "9", None),
    ("zh", "[¥99] 万能胶", "99", None),
    ("zh", "[¥12.98万]", "129800", None),
    ("en-GB", "[£4.50m]", "4.50", None),
]


@pytest.mark.parametrize(("lang", "lines", "price", "regular"), BOXES)
@pytest.mark.parametrize("is_list", [False, True], ids=["page", "list"])
def test_the_price_is_what_every_buyer_pays(lang, lines, price, regular, is_list):
    lines = lines.replace("[", '<span class="price">').replace("]", "</span>")
    box = "".join(f"<div>{line}</div>" for line in lines.split("|"))
    cards = "".join(f'<li><a href="/p/{n}"><h3>{name}</h3></a>{box}</li>' for n, name in enumerate(NAMES))
    main = f"<h1>Kitchen</h1><ul>{cards}</ul>" if is_list else f"<h1>Oak Stool</h1>{box}{BUY}"
    items = read_page(page(main, lang=lang), "https://shop.example/kitchen", "product").items
    expected = (Decimal(price), regular and Decimal(regular))
    assert [(item.price, item.regular_price) for item in items] == [expected] * (len(NAMES) if is_list else 1)


def sum_of(price, **more):
    return {"price": price, "priceCurrency": "USD", **more}


@pytest.mark.parametrize(
    "offers",
    [
        [sum_of(39, eligibleQuantity={"minValue": 10}), sum_of(48, eligibleQuantity={"minValue": 1})],
        [sum_of(9, businessFunction="http://purl.org/goodrelations/v1#LeaseOut"), sum_of(48)],
        {"priceSpecification": [sum_of(39, eligibleQuantity={"minValue": 10}), sum_of(48)]},
        {"priceSpecification": [sum_of(40, valueAddedTaxIncluded=False), sum_of(48, valueAddedTaxIncluded=True)]},
    ],
)
def test_the_markups_price_is_that_of_buying_one_with_tax(offers):
    assert values_of(f"<h1>Oak Stool</h1>{BUY}", json_ld(product(offers=offers)))["price"] == 48


@pytest.mark.parametrize(
    "plan",
    [
        '<h2>Protection plans</h2><div>2 years <span class="price">$7.99</span></div>',
        "<h2>Customer reviews</h2><div><b>Ann</b><p>I paid $35</p></div>",
    ],
)
def test_a_product_that_is_sold_out_does_not_cost_what_its_warranty_does_or_a_reviewer_paid(plan):
    values = values_of(f"<h1>Oak Stool</h1><p>Currently unavailable.</p><p>SKU: OS-100</p>{plan}")
    assert (values.get("price"), values["availability"]) == (None, "OutOfStock")


@pytest.mark.parametrize(
    ("line", "state"),
    [("Never out of stock", "InStock"), ("87% sold out", "InStock"), ("Lieferbar ab 12.03.2027", None)],
)
def test_words_on_stock_that_are_not_about_today(line, state):
    main = f'<h1>Oak Stool</h1><p class="price">$49.00</p><p class="stock">{line}</p>{BUY}'
    assert values_of(main).get("availability") == state


@pytest.mark.parametrize("extra", ["<i>(12 reviews)</i>", "<i>NEW</i>", "<i>-20%</i>", "<button>Share</button>"])
def test_a_name_leaves_out_what_else_its_heading_holds(extra):
    assert values_of(f'<h1>Oak Stool {extra}</h1><p class="price">$49.00</p>{BUY}')["name"] == "Oak Stool"


def test_a_name_keeps_a_badges_word_that_the_pages_title_has():
    main = f'<h1><i>New</i> Oak Stool</h1><p class="price">$49.00</p>{BUY}'
    assert values_of(main, title="New Oak Stool")["name"] == "New Oak Stool"


def listed(rows, around="<ul>{}</ul>"):
    cards = "".join(rows.format(f'<a href="/p/{n}">{name}</a>') for n, name in enumerate(NAMES))
    items = read_page(page(f"<h1>Kitchen</h1>{around.format(cards)}"), "https://shop.example/kitchen", "product").items
    assert len(items) == len(NAMES)
    return items[0]


@pytest.mark.parametrize(
    ("lower", "higher", "price", "regular"),
    [
        ("10+", "1+", 20, None),
        ("Ex VAT", "Inc VAT", 20, None),
        ("Member price", "Non-member price", 20, None),
        ("Used", "New", 20, None),
        ("Per kg", "Pack", 20, None),
        ("Used price", "List price", 17, 20),
    ],
)
def test_a_columns_heading_tells_its_condition(lower, higher, price, regular):
    table = f"<table><tr><th>Item</th><th>{lower}</th><th>{higher}</th></tr>{{}}</table>"
    item = listed("<tr><td>{}</td><td>$17.00</td><td>$20.00</td></tr>", table)
    assert (item.price, item.regular_price) == (price, regular)


@pytest.mark.parametrize(
    ("lines", "state"),
    [
        ("<p>Pickup: Not available</p>", None),
        ("<p>Some sizes sold out</p>", None),
        ("<p>Image not available</p>", None),
        ('<ul class="sizes"><li>S</li><li>M <span>Sold out</span></li></ul>', None),
        ("<p>Auf Lager</p><p>Im Markt nicht verfügbar</p>", "InStock"),
        ("<p>Sold out online and in store</p>", "OutOfStock"),
        ("<p>Sold out in all sizes</p>", "OutOfStock"),
    ],
)
def test_a_card_is_not_sold_out_because_one_branch_or_size_is(lines, state):
    assert listed(f"<li><h3>{{}}</h3><b>$20.00</b>{lines}</li>").availability == state


@pytest.mark.parametrize(
    "note",
    [
        "<p>All prices are in Canadian dollars.</p>",
        "<select><option>USD</option><option selected>CAD</option></select>",
    ],
)
def test_a_note_or_a_switcher_goes_before_the_pages_language(note):
    assert listed("<li><h3>{}</h3><b>$20.00</b></li>", note + "<ul>{}</ul>").currency == "CAD"


@pytest.mark.parametrize(
    "choices",
    [
        '<button aria-pressed="false">eBook {}</button><button aria-pressed="true">Hardcover {}</button>',
        '<label><input type="radio">1 L {}</label><label><input type="radio" checked>2 L {}</label>',
        '<label><input type="radio" checked>Subscribe {}</label><label><input type="radio">Once {}</label>',
        "<div>Engraving +{}</div><div>{}</div>",
    ],
)
def test_of_several_ways_to_buy_the_price_is_that_of_the_chosen_one_without_conditions(choices):
    box = choices.format('<span class="price">$9.00</span>', '<span class="price">$24.00</span>')
    assert values_of(f"<h1>Oak Stool</h1><div>{box}</div>{BUY}")["price"] == 24


@pytest.mark.parametrize(("currency", "price"), [("CLP", "12990"), ("EUR", "12.99")])
def test_markup_in_a_currency_without_cents_has_no_decimals(currency, price):
    markup = json_ld(product(offers=sum_of("12.990", priceCurrency=currency)))
    assert values_of(f"<h1>Oak Stool</h1>{BUY}", markup)["price"] == Decimal(price)


def test_a_price_with_its_cents_beats_markup_of_a_hundredth():
    markup = json_ld(product(offers=sum_of("49.00")))
    assert values_of(f'<h1>Oak Stool</h1><p class="price">$4,900.00</p>{BUY}', markup)["price"] == 4900

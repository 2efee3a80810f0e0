"""Stock and reviews as fluent speakers write them, and the lines that only look like either."""

import pytest

from extractor.dom.document import Document
from extractor.values.money import choose_prices, find_prices
from extractor.values.rating import Reviews
from extractor.values.stock import availability_of, find_availability

STOCK = {
    "InStock": """Solo 3 rimasti|Kun 2 igjen|Vain 4 jäljellä|Stock faible|Últimas 3 unidades|Poslední kus|2개 남음
        Disponibile in magazzino|Beperkte voorraad|Almost out of stock|¡Quedan 3! Envío mañana|库存紧张
        Nu op voorraad|Disponível no estoque|Disponible, entrega en 24 h|Versandfertig in 1-2 Werktagen""",
    "OutOfStock": """Nu este în stoc|Stokta kalmadı|Stokta kalmadı, haber ver|Jelenleg nem kapható|Немає на складі
        Εκτός αποθέματος|暫無庫存|Finns ej i lager|Solo 0 rimasti|Momenteel niet verkrijgbaar
        ΜΗ ΔΙΑΘΕΣΙΜΟ|Indisponivel|Agotado por el momento""",
    "PreOrder": "Попереднє замовлення|Kan forhåndsbestilles|Lze předobjednat|開放預購|Pre-book now",
    None: "Only 3|3 pieces|Last|Limited|No. 5|Stock 1042|Left|Only online|No returns|Available on backorder|Stock No.",
}


def part(html, lang="en"):
    document = Document(f"<html lang='{lang}'><body><div>{html}</div></body></html>", "https://shop.example/c")
    return [document.root.find(".//div")], document


@pytest.mark.parametrize(
    ("text", "state"),
    [(text.strip(), state) for state, texts in STOCK.items() for text in texts.replace("\n", "|").split("|")],
)
def test_stock_is_put_together_from_its_words(text, state):
    assert availability_of(text) == state


def test_a_price_on_the_same_line_does_not_undo_a_denial():
    assert find_availability(*part("<del>34,99 TL</del> <span>Stokta kalmadı</span>"))[0] == "OutOfStock"


@pytest.mark.parametrize(
    ("html", "rating", "count"),
    [
        ("4.2 stars (1,018 customer ratings)", 4.2, 1018),
        ("In stock · Nota 4,2 · 12 avaliações", 4.2, 12),
        ("Rated 4.2 by 31 customers", 4.2, 31),
        ("Ø 4,2 Sterne bei 31 Bewertungen", 4.2, 31),
        ("31 reviews, average 4.2", 4.2, 31),
        ("4.2 ★ | 31", 4.2, 31),
        ("<b>4</b>/5 (31)", 4, 31),
        ("평점 5.0 · 리뷰 716개", 5, 716),
        ("별점 4.2점 리뷰 31건", 4.2, 31),
        ("5点中4.2点", 4.2, None),
        ("Hodnocení 84 % (31x)", 4.2, 31),
        ("<span style='--rating:4.2'>★★★★★</span>", 4.2, None),
        ("<p class='stars'><span><i style='width:84%'></i></span></p>", 4.2, None),
        ("<progress max='5' value='4.2'></progress>", 4.2, None),
        ("<meter class='score' max='100' value='84'></meter>", 4.2, None),
        ("<i data-score='4.2' data-votes='31'></i>", 4.2, 31),
        ("<i class='rating-4-2'></i>", 4.2, None),
        ("<i class='icon-star'></i> 4.2", 4.2, None),
        ("<svg><title>Rated 4.2 out of 5</title></svg>", 4.2, None),
        ("<i class='star-32'></i><i class='stars-16'></i>", None, None),
        ("<i class='price-and-rating--13MVQ'></i>", None, None),
        ("<i class='stars--42'></i>", 4.2, None),
        ("2/5", None, None),
        ("1.7 L for 4 people", None, None),
        ("31 reviews, 1.7 L", None, 31),
    ],
)
def test_ratings_and_counts(html, rating, count):
    reviews = Reviews(*part(html))
    assert [found and found[0] for found in (reviews.rating(), reviews.count())] == [rating, count]


@pytest.mark.parametrize(
    ("html", "lang", "amounts"),
    [
        ("<p>–</p><p>$26.49</p>", "en", ["26.49", None]),
        ("<p>De R$ 34,99</p><p>R$ 4,99</p>", "pt", ["4.99", "34.99"]),
        ("<span>Відгуків: 619</span><span>40 ₴</span>", "uk", ["40", None]),
    ],
)
def test_prices_beside_other_words(html, lang, amounts):
    assert [price and str(price.amount) for price in choose_prices(find_prices(*part(html, lang)))] == amounts


def test_a_remark_on_stock_does_not_make_a_price_a_sentence():
    nodes, document = part("12,50 € — Sofort ab Lager lieferbar", "de")
    assert not find_prices(nodes, document)[0].in_prose
    assert find_availability(nodes, document)[0] == "InStock"

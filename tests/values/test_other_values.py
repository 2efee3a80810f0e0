"""Stock, ratings, images, dates and numbers."""

from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal

import pytest

from extractor.dom.document import Document
from extractor.values.dates import parse_date
from extractor.values.images import image_of
from extractor.values.numbers import parse_integer, parse_number
from extractor.values.rating import find_rating, find_review_count
from extractor.values.stock import availability_of, find_availability


def value(finder, html):
    document = Document(f"<div>{html}</div>", "https://shop.example/")
    found = finder([document.root.find("body/div")], document)
    return found and found[0]


@pytest.mark.parametrize(
    ("state", "texts"),
    [
        ("InStock", "In stock|Only 3 left|Almost sold out|12 available|Lieferbar in 2-3 Werktagen|在庫あり|Stokta var"),
        ("InStock", "https://schema.org/InStock|LimitedAvailability|in_stock|Dostępny|Auf Lager"),
        ("OutOfStock", "Not in stock|Currently unavailable|0 in stock|Derzeit nicht verfügbar|ÉPUISÉ|품절|TÜKENDİ"),
        ("OutOfStock", "http://schema.org/SoldOut|OUT_OF_STOCK|Notify me when in stock|Нет в наличии|Ikke på lager"),
        ("PreOrder", "Pre-order|Available for pre-order|https://schema.org/PreOrder|Jetzt vorbestellen|予約受付中"),
        (None, "Add to cart|Available in 3 colours|5 finishes available|Stockholm chair||Coming soon"),
    ],
)
def test_stock_phrases(state, texts):
    assert {text: availability_of(text) for text in texts.split("|")} == dict.fromkeys(texts.split("|"), state)


@pytest.mark.parametrize(
    ("html", "state"),
    [
        ("<p><b>Not</b> in stock</p>", "OutOfStock"),
        ("<p>In stock</p><p hidden>Sold out</p>", "InStock"),
        ("<p>In stock</p><select><option>XL - sold out</select>", "InStock"),
        ("<h3>The Sold Out Tour shirt</h3>", None),
        ('<link itemprop="availability" href="https://schema.org/OutOfStock">', "OutOfStock"),
        ('<img src="dot.png" alt="In stock">', "InStock"),
        ("<button>Add to cart</button>", None),
    ],
)
def test_stock_in_markup(html, state):
    assert value(find_availability, html) == state


@pytest.mark.parametrize(
    ("html", "rating", "count"),
    [
        ('<i aria-label="Rated 4.5 out of 5"></i><i>(1,204 reviews)</i>', 4.5, 1204),
        ('<i title="4,5 von 5 Sternen"></i> (1.204)', 4.5, 1204),
        ("<p class=score>8.6/10</p><p>1.2k ratings</p>", 4.3, 1200),
        ("<p>4.6 (212)</p>", 4.6, 212),
        ("<p>4,6 ★ · 1 204 avis</p>", 4.6, 1204),
        ("<p>★★★☆☆ (7)</p>", 3, 7),
        ("<p>★★★★☆ 4.2</p>", 4.2, None),
        ("<p data-rating=3.7>★★★★★</p>", 3.7, None),
        ("<p>★★★★★<i>★★★★★</i></p>", None, None),
        ("<p>5つ星のうち4.3</p><p>レビュー（25件）</p>", 4.3, 25),
        ("<p>Note : 4,2 sur 5 (31 avis)</p>", 4.2, 31),
        ("<p>Rating: 4</p><p>Reviews: 18</p>", 4, 18),
        ("<p>4.5 stars, 3 reviews</p>", 4.5, 3),
        ("<p>4.5/5 120 reviews</p>", 4.5, 120),
        ("<p><span>4.5</span> <span>120 reviews</span></p>", 4.5, 120),
        ('<p class=rating><i style="width: 90%"></i></p>', 4.5, None),
        ('<p class="star-rating Three"></p>', 3, None),
        ('<p class="stars stars-45"></p>', 4.5, None),
        ("<p class=stars>" + "<i class=full></i>" * 3 + "<i class=half></i><i class=empty></i></p>", 3.5, None),
        ("<meta itemprop=ratingValue content=4.1><meta itemprop=reviewCount content=9>", 4.1, 9),
        ('<p class=rating aria-label="0 out of 5 stars"></p><p>0 reviews</p>', None, 0),
        ("<p>3 ratings</p>", None, 3),
        ("<p>Photo 1 of 5</p><p>Size 4/5</p><p>(3)</p><p>5 star hotel towel</p>", None, None),
    ],
)
def test_ratings_and_counts(html, rating, count):
    assert (value(find_rating, html), value(find_review_count, html)) == (rating, count)


@pytest.mark.parametrize(
    ("html", "path"),
    [
        ('<img src="/wait.gif" data-src="/a.jpg">', "/a.jpg"),
        ('<img src="data:image/gif;base64,R0" srcset="/s,1.jpg 200w, /l,2.jpg 900w">', "/l,2.jpg"),
        ('<img src="/tiny.jpg" data-srcset="/a.jpg 1x,/b.jpg 2x">', "/b.jpg"),
        ('<picture><source srcset="/a.webp"><img src="/img/placeholder.png"></picture>', "/a.webp"),
        ('<p><img src="/blank.gif"><noscript><img src="/a.jpg"></noscript></p>', "/a.jpg"),
        ('<img data-src="/a_{width}x.jpg">', "/a_800x.jpg"),
        ('<img src="/front-loading-washer.jpg">', "/front-loading-washer.jpg"),
        ('<img src="/img/loading.svg">', None),
    ],
)
def test_images(html, path):
    document = Document(html, "https://shop.example/")
    assert image_of(next(document.root.iter("img")), document) == (path and "https://shop.example" + path)


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("2025-03-04", "", date(2025, 3, 4)),
        ("2025-03-04T10:20:30.5Z", "", datetime(2025, 3, 4, 10, 20, 30, tzinfo=UTC)),
        ("2025-03-04T10:20-05:00", "", datetime(2025, 3, 4, 10, 20, tzinfo=timezone(timedelta(hours=-5)))),
        ("Tue, 04 Mar 2025 10:20:30 GMT", "", datetime(2025, 3, 4, 10, 20, 30, tzinfo=UTC)),
        ("Posted March 4th, 2025 at 7 pm", "en", datetime(2025, 3, 4, 19)),
        ("am 4. März 2025, 19:00-21:00 Uhr", "de", datetime(2025, 3, 4, 19)),
        ("1er août 2025", "fr", date(2025, 8, 1)),
        ("4 de marzo de 2025", "", date(2025, 3, 4)),
        ("4 марта 2025 г.", "ru", date(2025, 3, 4)),
        ("２０２５年３月４日", "ja", date(2025, 3, 4)),
        ("2025년 3월 4일 오후 7:30", "ko", datetime(2025, 3, 4, 19, 30)),
        ("03/04/2025", "en-US", date(2025, 3, 4)),
        ("03/04/2025", "en-GB", date(2025, 4, 3)),
        ("03/04/2025", "", None),
        ("25/04/2025", "", date(2025, 4, 25)),
        ("03.04.25", "de", date(2025, 4, 3)),
        *((text, "en", None) for text in ("March 2025", "4 March", "yesterday", "2025-02-30", "version 1.2.10")),
    ],
)
def test_dates(text, language, expected):
    assert parse_date(text, language) == expected


def test_numbers():
    assert parse_number("about −1.234,5 m", "de") == Decimal("-1234.5")
    assert parse_number("1.226 kg", "en") == Decimal("1.226")
    assert parse_number("size A-4") == 4
    assert parse_number("none") is None
    texts = ("1.204 Plätze", "1,2k", "12 km", "4.5", "3万")
    assert [parse_integer(text, "de") for text in texts] == [1204, 1200, 12, None, 30000]


@pytest.mark.parametrize(
    ("state", "texts"),
    [
        (None, "Expected in stock 12 March|In stock on March 12, 2027|In stock in 2-3 weeks|Due in stock next week"),
        (None, "Voraussichtlich ab 12.03. auf Lager|Bientôt en stock|En stock le 12 mars|Próximamente en stock"),
        (
            None,
            "Presto in magazzino|Em breve em estoque|Binnenkort op voorraad|Väntas i lager 2027-03-12|Snart på lager",
        ),
        (None, "Pian varastossa|Wkrótce w magazynie|Brzy skladem|Čoskoro skladom|Hamarosan raktáron|În curând în stoc"),
        (None, "Yakında stokta|Σύντομα σε απόθεμα|Скоро в наличии|Незабаром в наявності|Очаква се в наличност"),
        (None, "Uskoro na zalihi|Kmalu na zalogi|3月12日 在庫あり予定|即将有货|곧 구매 가능|Dự kiến còn hàng"),
        (
            "OutOfStock",
            "Bald wieder auf Lager|Back in stock 12 March|Скоро снова в наличии",
        ),
        (
            "OutOfStock",
            "Wieder auf Lager in 3 Wochen|Åter i lager 12 mars|De retour en stock le 3 avril",
        ),
        ("InStock", "Back in stock!|Wieder auf Lager|In stock, expected delivery 12 March|In stock and ships 12 March"),
        ("InStock", "Auf Lager - bald ausverkauft|Snart slut|In stock in 3 stores|1 set in stock"),
        (
            "InStock",
            "Only 3 left in stock (more on the way)|2 in stock - order soon.|5 in stock. More due soon",
        ),
        ("InStock", "Skladem, u vás 12. 3.|In stock as of 12 March|即将售罄|En stock, livré demain"),
        ("InStock", "In stock 12.5 m|En stock 24/48h|Auf Lager und wird heute verschickt"),
    ],
)
def test_stock_in_the_future_tense(state, texts):
    assert {text: availability_of(text) for text in texts.split("|")} == dict.fromkeys(texts.split("|"), state)


def test_a_promise_that_markup_splits():
    assert value(find_availability, "<p>Expected <b>in stock</b> 12 March</p>") is None

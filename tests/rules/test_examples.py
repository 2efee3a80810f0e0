"""Teaching by example, on detail pages and listings, and pinned selectors."""

from datetime import date
from decimal import Decimal
from typing import Literal

import pytest
from pydantic import BaseModel

from extractor.errors import InputError
from extractor.extractors.products import read_products
from extractor.records import read_listing
from extractor.rules import Drift, apply, learn, lesson_from_values, pin
from extractor.schemas import Product
from tests.rules.pages import Course, as_shown, courses, page, shelf, stored, tea, teas, tile, values


class Track(BaseModel):
    name: str
    minutes: int | None = None


class Label(BaseModel):
    name: str
    country: str | None = None


class Album(BaseModel):
    title: str
    price: Decimal | None = None
    released: date | None = None
    medium: Literal["vinyl", "tape"] | None = None
    catalogue: str | None = None
    genres: list[str] | None = None
    players: list[str] | None = None
    label: Label | None = None
    tracks: list[Track] | None = None


def album(n):
    return {
        "title": f"Night Songs {n}",
        "price": Decimal(f"{20 + n}.50"),
        "released": date(2001 + n, 3, 14),
        "medium": ["vinyl", "tape"][n % 2],
        "catalogue": f"NS-{n}0{n}",
        "genres": ["Folk", "Jazz", "Blues", "Soul"][n % 2 : 2 + n % 3 + n % 2],
        "players": [f"Player {letter}{n}" for letter in "ABCD"[: 2 + n % 3]],
        "label": {"name": f"Moth {n} Records", "country": ["Wales", "Chile"][n % 2]},
        "tracks": [{"name": f"Song {letter}{n}", "minutes": 40 + n + i} for i, letter in enumerate("XYZ"[: 2 + n % 2])],
    }


def album_html(item):
    rows = {
        "Number": item.get("catalogue"),
        "Released": f"{item['released']:%d %B %Y}",
        "Medium": item["medium"].title(),
        "Genres": ", ".join(item["genres"]),
        "Label": f"{item['label']['name']} ({item['label']['country']})",
    }
    return (
        f"<h1>{item['title']}</h1><p class='ask'>£{item['price']}</p>"
        f"<table>{''.join(f'<tr><th>{k}</th><td>{v}</td></tr>' for k, v in rows.items() if v)}</table>"
        f"<p class='band'>{' '.join(f'<a>{name}</a>' for name in item['players'])}</p><ol>"
        + "".join(f"<li><b>{track['name']}</b> <i>{track['minutes']} min</i></li>" for track in item["tracks"])
        + "</ol>"
    )


def taught(examples, schema):
    return stored(learn([(doc, lesson_from_values(doc, rows, schema)) for doc, rows in examples], schema))


@pytest.fixture(scope="module")
def rules():
    return taught([(page(album_html(album(n))), [album(n)]) for n in (1, 2)], Album)


def test_lists_objects_and_typed_values_are_learned(rules):
    for n in range(3, 9):
        assert values(rules, page(album_html(album(n))), Album) == [album(n)]


def test_a_missing_row_is_null_and_shifts_nothing(rules):
    item = {name: value for name, value in album(4).items() if name != "catalogue"}
    reading = apply(rules, page(album_html(item)), Album)
    assert reading.records[0].values == item
    assert "catalogue" in reading.note


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("£24.50", "<s>£30.00</s> £24.50"),
        ("£24.50", "£24.50 a month"),
        ("'ask'", "'cost'"),
        ("'band'", "'crew'"),
        ("14 March 2005", "Unknown"),
        ("h1>", "h2>"),
    ],
)
def test_a_changed_detail_page_is_drift(rules, old, new):
    with pytest.raises(Drift):
        apply(rules, page(album_html(album(4)).replace(old, new)), Album)


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("write", [dict, as_shown])
def test_a_few_rows_teach_a_listing(count, write):
    items, document = courses()
    rules = taught([(document, [write(item) for item in items[:count]])], Course)
    items, document = courses(30)
    assert values(rules, document, Course) == items


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"title": "Night Songs 1", "price": "99.00"}, "price '99.00' is not on the page"),
        ({"title": "Day Songs"}, "title 'Day Songs' is not on the page"),
        ({"title": "Night Songs 1", "colour": "red"}, "no field 'colour'"),
        ({"title": "Night Songs 1", "medium": "wax"}, "not one of vinyl, tape"),
        ({"title": "Night Songs 1", "released": "soon"}, "not of the type date"),
        ({"title": "Night Songs 1", "label": "Moth"}, "expected an object"),
        ({"title": None, "price": 21.5}, "required field title"),
    ],
)
def test_a_bad_example_is_named(row, message):
    with pytest.raises(InputError, match=message):
        lesson_from_values(page(album_html(album(1))), [row], Album)


def product_page(n, was="", state="In stock"):
    return page(
        f"<div><h1>{tea(n)['name']}</h1>{was}<p class='price'>£{tea(n)['price']:.2f}</p><p>{state}</p>"
        f"<button>Add to basket</button></div>"
        f"<section><h2>Related</h2><ul>{''.join(map(tile, teas(n + 1)))}</ul></section>",
        url=tea(n)["url"],
    )


def test_a_detail_page_taught_by_the_built_in_reader():
    rules = stored(learn([(document, read_products(document)) for document in map(product_page, (1, 2))], Product))
    assert values(rules, product_page(5)) == [read_products(product_page(5)).records[0].values]
    with pytest.raises(Drift):
        apply(rules, product_page(5, was="<p>Was <s>£50.00</s></p>"), Product)
    with pytest.raises(Drift):
        apply(rules, page(shelf(teas())), Product)


PINNED = "<i data-net='1.250'>£1.25</i><img class='big' src='/b.jpg'><u>Kew</u>"


@pytest.mark.parametrize(
    ("field", "selector", "value"),
    [
        ("price", "i", Decimal("1.25")),
        ("price", "i::attr(data-net)", Decimal("1.25")),
        ("price", "//i/text()", Decimal("1.25")),
        ("brand", ".//u", "Kew"),
        ("brand", "li.tile u::text", "Kew"),
        ("brand", "main ul.shelf > li > u", "Kew"),
        ("image", "img.big", "https://tea.example/b.jpg"),
    ],
)
def test_a_pin_looks_inside_each_record(field, selector, value):
    document = page(shelf(teas(), tile(tea(9), PINNED)))
    reading = read_listing(document)
    pinned = pin(reading, document, Product, {field: selector})
    assert [record.values.get(field) for record in pinned.records] == [None] * 8 + [value]
    assert reading.records[0].values == tea(0)


@pytest.mark.parametrize("selectors", [{"price": "p[["}, {"price": "//p["}, {"price": ""}, {"cost": "p"}])
def test_a_bad_pin_is_an_input_error(selectors):
    document = page(shelf(teas()))
    with pytest.raises(InputError):
        pin(read_listing(document), document, Product, selectors)


def test_a_label_may_change_in_number(rules):
    assert values(rules, page(album_html(album(6)).replace("Genres", "Genre")), Album) == [album(6)]


def test_a_text_node_is_preferred_to_a_pattern_made_of_another_value():
    class Book(BaseModel):
        press: str
        month: str

    def book(press, month):
        return page(f"<p class='imprint'>{press}<br>{month}</p>")

    rules = taught(
        [(book(press, "June 2030"), [{"press": press, "month": "June 2030"}]) for press in ("Elm", "Ash")], Book
    )
    assert values(rules, book("Old Oak", "May 2031"), Book) == [{"press": "Old Oak", "month": "May 2031"}]


def test_rules_take_a_buy_button_for_stock_only_while_it_can_be_pressed():
    def detail(number, button="<button>"):
        name = f"Assam Leaf Blend {number}"
        return page(
            f"<div><h1>{name}</h1><p class='price'>£{number}.50</p>{button}Add to cart</button></div>",
            f"<title>{name}</title>",
        )

    rules = stored(learn([(document, read_products(document)) for document in map(detail, (3, 4))], Product))
    assert values(rules, detail(5))[0]["availability"] == "InStock"
    with pytest.raises(Drift, match="availability"):
        values(rules, detail(6, "<button disabled>"))

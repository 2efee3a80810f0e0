"""What the model is shown of a record, and what is kept of its answer."""

import random
from datetime import date
from decimal import Decimal
from typing import Literal

import pytest
from pydantic import BaseModel

from extractor.dom.document import Document
from extractor.dom.lines import value_lines
from extractor.llm.consensus import reconcile
from extractor.llm.prompts import about_records
from extractor.llm.tracing import to_record, trace
from extractor.llm.view import View
from extractor.schemas import Product, describe


class Host(BaseModel):
    name: str
    phone: str | None = None


class Session(BaseModel):
    day: date
    seats: int | None = None


class Course(BaseModel):
    title: str
    town: str | None = None
    school: str | None = None
    starts: date | None = None
    seats: int | None = None
    level: Literal["beginner", "advanced"] | None = None
    is_online: bool | None = None
    topics: list[str] | None = None
    host: Host | None = None
    sessions: list[Session] | None = None
    booking_url: str | None = None
    description: str | None = None


def views_of(records, schema=Course, language="en", around="{}"):
    body = around.format("".join(records))
    document = Document(f'<html lang="{language}"><body>{body}</body></html>', "https://a.example/list")
    nodes = document.root.xpath("//*[@class='r']")
    return [
        View(document, [node], value_lines([node], document, [spec.key for spec in describe(schema)])) for node in nodes
    ]


def kept(markup, answer, schema=Course, language="en"):
    (view,) = views_of([f'<div class="r">{markup}</div>'], schema, language)
    return to_record(trace(answer, describe(schema), view), describe(schema), is_detail=False).values


def test_the_view_has_one_value_a_line_with_its_label():
    markup = (
        '<div class="r"><h3>Clay <em>One</em></h3><p><span class="town">Graz</span><span>4 May</span></p>'
        "<p><b>School:</b> Ost</p><dl><dt>Level</dt><dd>easy</dd></dl><p>Only <b>5</b> left</p><p hidden>secret</p>"
        "<p><s>€20</s><span>€</span><span>12</span><sup>50</sup></p>"
        '<i aria-label="4 of 5 stars">★</i><script>x</script></div>'
    )
    assert views_of([markup])[0].shown.splitlines() == [
        "# Clay One",
        "town: Graz",
        "4 May",
        "School: Ost",
        "Level: easy",
        "Only 5 left",
        "struck out: €20",
        "€12.50",
        "★",
        "4 of 5 stars",
    ]


def test_a_cell_is_shown_with_its_column():
    rows = ['<tr class="r"><td>Clay</td><td>7</td></tr>']
    (view,) = views_of(rows, around="<table><tr><th>Course</th><th>Free</th></tr>{}</table>")
    assert view.shown == "Course: Clay\nFree: 7"


def test_values_are_parsed_from_the_page_however_the_model_wrote_them():
    markup = "<h3>Töpfern ‚Eins‘</h3><p><b>Ort:</b> Köln</p><p>Ab 5. März 2027</p><p>Noch 1.200 Plätze</p>"
    answer = {"title": "# töpfern  ‚Eins‘", "town": "Ort: KÖLN", "starts": "2027-03-05", "seats": "1200"}
    expected = {"title": "Töpfern ‚Eins‘", "town": "Köln", "starts": date(2027, 3, 5), "seats": 1200}
    assert kept(markup, answer, language="de") == expected


@pytest.mark.parametrize(
    "answer",
    [
        {"town": "Kiel"},
        {"town": "N/A"},
        {"town": "Gra"},
        {"town": "Clay One"},
        {"town": {"name": "Graz"}},
        {"seats": "15"},
        {"seats": "2027"},
        {"seats": "5"},
        {"seats": "3"},
        {"seats": "99"},
        {"starts": "5 March 2027"},
        {"starts": "2027-03-16"},
        {"level": "advanced"},
        {"is_online": True},
        {"is_online": False},
        {"booking_url": "https://a.example/book"},
        {"topics": ["glaze"]},
        {"host": {"name": "Ida Brandt"}},
    ],
)
def test_what_is_not_there_or_is_another_fields_is_dropped(answer):
    markup = "<h3>Clay One</h3><p>Graz</p><p>15 March 2027</p><p>Rated 3.5</p><p hidden>99</p>"
    true = {"title": "Clay One", "starts": "15 March 2027"}
    values = kept(markup, true | answer)
    assert values.pop("title") == "Clay One"
    assert values == ({} if "starts" in answer else {"starts": date(2027, 3, 15)})


def test_lists_objects_choices_and_links():
    markup = (
        "<h3>Clay</h3><p>Beginner</p><p>Online</p><ul><li>wheel</li><li>glaze</li></ul><p>Ida Roth, 555 0101</p>"
        '<p>3 May 2027, 4 seats</p><p>9 May 2027, 4 seats</p><a href="/b/1">Book now</a>'
    )
    answer = {
        "title": "Clay",
        "level": "beginner",
        "is_online": True,
        "topics": ["wheel", "kiln", "glaze", "glaze"],
        "host": {"name": "Ida Roth", "phone": "555 0199"},
        "sessions": [{"day": "3 May 2027", "seats": "4"}, {"day": "9 May 2027", "seats": "4"}, {"day": "1 June 2027"}],
        "booking_url": "Book now",
    }
    assert kept(markup, answer) == {
        "title": "Clay",
        "level": "beginner",
        "is_online": True,
        "topics": ["wheel", "glaze"],
        "host": {"name": "Ida Roth"},
        "sessions": [{"day": date(2027, 5, 3), "seats": 4}, {"day": date(2027, 5, 9), "seats": 4}],
        "booking_url": "https://a.example/b/1",
    }


def test_a_long_text_is_filled_in_between_its_first_and_last_words():
    markup = "<h3>Clay</h3><div><p>We start with mud.</p><p>Then we turn it.</p><p>At last we fire it.</p></div>"
    values = kept(markup, {"title": "Clay", "description": "We start with … we fire it."})
    assert values["description"] == "We start with mud. Then we turn it. At last we fire it."


CARD = (
    '<a href="/p/1"><img data-src="/i/1.jpg" src="data:,"><h3>Green Tea</h3></a><a href="/cart">Add</a>'
    "<p><del>€20.00</del> <b>€12<sup>50</sup></b></p><p>€62.50 / kg</p>"
)


def test_links_pictures_and_currency_come_from_the_page():
    answer = {
        "name": "Green Tea",
        "price": "12.5",
        "regular_price": "20",
        "url": "https://b.example",
        "currency": "USD",
    }
    assert kept(CARD, answer, Product) == {
        "name": "Green Tea",
        "price": Decimal("12.50"),
        "regular_price": Decimal("20.00"),
        "currency": "EUR",
        "url": "https://a.example/p/1",
        "image": "https://a.example/i/1.jpg",
    }


@pytest.mark.parametrize("price", ["€20.00", "62.50", "50", "13.00"])
def test_a_struck_price_or_a_price_by_weight_is_not_the_price(price):
    assert "price" not in kept(CARD, {"name": "Green Tea", "price": price}, Product)


def test_records_of_one_list_mend_each_other():
    rows = [("Clay 1", "Ost", "Graz", 4), ("Glass 2", "Nord Arts", "Linz", 7), ("Wood 3", "Süd", "Wels", 9)]
    views = views_of(
        [f'<div class="r"><b>{a}</b><p>Run by {b} in {c}</p><p>Only {d} to go</p></div>' for a, b, c, d in rows]
        + ['<div class="r"><b>Iron 6</b><p>Run by West in Wien</p></div>']
    )
    answers = [
        {"title": "Clay", "school": "Run by Ost", "town": "Graz", "seats": "4"},
        {"title": "Glass 2", "school": "Nord Arts in Linz", "town": "Linz", "seats": None},
        {"title": "Wood 3", "school": "Süd", "town": "Wels", "seats": "9"},
        {"title": "Iron 6", "school": "West", "town": "Wien", "seats": "6"},
    ]
    traced = [trace(answer, describe(Course), view) for answer, view in zip(answers, views, strict=True)]
    reconcile(traced, views, describe(Course))
    got = [to_record(one, describe(Course), is_detail=False).values for one in traced]
    names = ("title", "school", "town", "seats")
    assert [tuple(map(values.get, names)) for values in got] == [*rows, ("Iron 6", "West", "Wien", None)]


def test_the_reply_schema_is_one_that_strict_servers_take():
    def check(schema):
        assert not {"default", "format", "$ref"} & set(schema)
        if schema["type"] == "object":
            assert (schema["required"], schema["additionalProperties"]) == (list(schema["properties"]), False)
        for inner in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
            check(inner)

    question = about_records(views_of(['<p class="r">a """ b</p>'] * 2), describe(Course))
    check(question.reply_schema)
    assert question.messages[-1]["content"].count('"""') == 4


def test_any_answer_gives_only_text_of_the_page():
    rng = random.Random(5)
    markup = "<h3>Clay One</h3><p><b>In:</b> Graz</p><p>15 March 2027, 4 seats…</p><a href='http://['>x</a>"
    atoms = [None, True, "", "…", "Clay … seats", "In", "4", "-4", "1e999", "9" * 400, "http://[", "İ", ": ", "\ud800"]

    def anything(depth=0):
        kind = rng.randrange(3 if depth < 2 else 1)
        if kind == 0:
            return rng.choice(atoms)
        inner = [anything(depth + 1) for _ in range(3)]
        return inner if kind == 1 else dict(zip(("name", "day", "seats"), inner, strict=True))

    for _ in range(150):
        values = kept(markup, {name: anything() for name in Course.model_fields})
        assert all(
            value in "Clay One In: Graz 15 March 2027, 4 seats…" for value in values.values() if type(value) is str
        )
        assert values.get("seats") in (None, 4)

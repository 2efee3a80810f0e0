"""Rules taught by a model that saw three records."""

from decimal import Decimal

import pytest

from extractor.rules import Drift, apply
from extractor.schemas import Product
from tests.rules.pages import Course, as_shown, by_model, course_card, courses, page, shelf, stored, tea, teas, values

ITEMS, FIRST = courses()


def taught(slips=None, numbers=(0, 1, 2)):
    copied = {number: as_shown(ITEMS[number]) | (slips or {}).get(number, {}) for number in numbers}
    return stored(by_model(FIRST, copied, Course))


@pytest.mark.parametrize("numbers", [(0, 1, 2), (0, 1, 3)])
def test_three_samples_serve_many_pages(numbers):
    rules = taught(numbers=numbers)
    for start in range(0, 400, 8):
        items, document = courses(start)
        assert values(rules, document, Course) == items


@pytest.mark.parametrize(
    "slip",
    [
        {0: {"title": "Bring an apron."}},
        {1: {"town": "Atlantis"}},
        {1: {"town": ITEMS[1]["title"]}},
        {0: {"places": "2031"}},
        {2: {"places": "2"}},
    ],
)
def test_one_wrong_sample_in_three_is_outvoted(slip):
    items, document = courses(40)
    assert values(taught(slip), document, Course) == items


def test_samples_that_all_disagree_teach_nothing():
    copied = {0: {"title": ITEMS[0]["title"]}, 1: {"title": "Bring an apron."}, 3: {"title": "Invented"}}
    assert by_model(FIRST, copied, Course) is None


def test_a_singular_and_a_harmless_badge_are_no_drift():
    item = ITEMS[0] | {"places": 1}
    card = course_card(item).replace("places free", "place free").replace("</h2>", "</h2><span>Popular</span>")
    assert values(taught(), page(card), Course) == [item]


@pytest.mark.parametrize(
    ("old", "new"),
    [("Town:", "Tutor:"), ("h2>", "h4>"), ("Just ", "Hurry, "), ("<em>", "<em>Book by 1 May 2030 for ")],
)
def test_a_changed_template_is_drift(old, new):
    document = page("".join(map(course_card, ITEMS)).replace(old, new))
    with pytest.raises(Drift):
        apply(taught(), document, Course)


def test_a_field_that_no_lesson_had_is_noticed():
    items = [item for item in courses(0, 20)[0] if "places" not in item]
    rules = by_model(page("".join(map(course_card, items))), {n: as_shown(items[n]) for n in range(3)}, Course)
    with pytest.raises(Drift, match="places") as caught:
        apply(rules, FIRST, Course)
    assert "places free" in "".join(caught.value.nodes[0].itertext())


def shop_rules(items):
    copied = {n: {"name": items[n]["name"], "price": f"£{items[n]['price']:.2f}"} for n in range(3)}
    return stored(by_model(page(shelf(items)), copied, Product, "li"))


def test_a_sale_on_the_page_but_not_among_the_samples_is_learned():
    items = [*teas(), tea(9, regular_price=Decimal(20))]
    found = values(shop_rules(items), page(shelf(items)))[-1]
    assert (found["price"], found["regular_price"]) == (items[-1]["price"], 20)


def test_a_first_sale_is_drift():
    with pytest.raises(Drift):
        apply(shop_rules(teas()), page(shelf([*teas(), tea(9, regular_price=Decimal(20))])), Product)


def test_a_class_that_the_samples_share_by_chance_shuts_out_no_record():
    cards = [
        course_card(item).replace("<article", f"<article class='{'new' if n < 3 else 'old'}'")
        for n, item in enumerate(ITEMS)
    ]
    document = page("".join(cards))
    assert values(by_model(document, {n: as_shown(ITEMS[n]) for n in range(3)}, Course), document, Course) == ITEMS

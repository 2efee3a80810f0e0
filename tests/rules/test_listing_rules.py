"""Rules taught by the built-in reader give its items, or raise Drift."""

import random
from decimal import Decimal

import pytest

from extractor.extractors.result import Reading, Record
from extractor.records import read_listing
from extractor.rules import Drift, RuleSet, apply, learn
from extractor.schemas import Product
from tests.rules.pages import by_builtin, page, shelf, tea, teas, tile, values

SALE = tea(30, regular_price=Decimal(40))


@pytest.fixture(scope="module")
def rules():
    return by_builtin(page(shelf(teas())))


def test_other_pages_are_read(rules):
    assert values(rules, page(shelf(teas(20)))) == teas(20)


def test_a_last_page_with_one_card_is_no_drift(rules):
    assert values(rules, page(shelf([tea(99)]))) == [tea(99)]


def test_a_stock_phrase_in_the_known_place_is_read(rules):
    items = [*teas(), tea(9, availability="OutOfStock")]
    assert values(rules, page(shelf(items))) == items


def test_evidence_comes_only_when_asked(rules):
    document = page(shelf(teas()))
    quick, full = (apply(rules, document, Product, evidence=wanted).records[0] for wanted in (False, True))
    assert quick.nodes[0].tag == "li"
    assert not quick.evidence
    assert (full.values, full.evidence["price"].raw) == (quick.values, "£4.00")


def changed(old, new, count=-1):
    assert old in shelf(teas(20))
    return shelf(teas(20)).replace(old, new, count)


def with_extra(extra):
    return shelf(teas(20), tile(tea(50), extra))


OTHER_CARD = '<div class="hero"><h3><a href="/tea/77">Grand Reserve Tin</a></h3><span>£90.00</span></div>'
DRIFTS = {
    "a sale": shelf([*teas(), SALE]),
    "a renamed price": changed('"cost"', '"amount"'),
    "a renamed card": changed('"tile"', '"box"'),
    "one renamed card": changed('"tile"', '"box"', 1),
    "a price that is now an instalment": changed('"cost">£', '"cost">Monthly £'),
    "a price for a quantity": changed('</p><p class="state"', ' / 100 g</p><p class="state"', 1),
    "a placeholder price": shelf([*teas(), tea(9, price=Decimal(0))]),
    "a missing price": changed('<p class="cost">£11.40</p>', ""),
    "two prices": with_extra('<p class="cost">£1.00</p>'),
    "other text for the stock": changed("In stock", "Organic", 1),
    "text at a new place": with_extra("<small>SKU: T-50</small>"),
    "a new attribute": changed('class="tile"', 'class="tile" data-sku="T1"', 1),
    "a card of another shape among them": shelf(teas(), OTHER_CARD),
    "cards of another shape beside them": shelf(teas()) + f"<section>{OTHER_CARD * 3}</section>",
    "a second list": shelf(teas()) + shelf(teas(40)),
    "names that are all one brand": shelf([tea(n, name="Harbour Tea Company") for n in range(8)]),
    "a name that is a price": shelf([tea(1, name="£3.00")]),
    "a name cut short": shelf([tea(1, name="Assam Leaf Bl…")]),
    "no list": "<p>Please prove that you are human.</p>",
}


@pytest.mark.parametrize("name", DRIFTS)
def test_drift_is_raised(rules, name):
    apply(rules, page(shelf(teas())), Product)
    with pytest.raises(Drift):
        apply(rules, page(DRIFTS[name]), Product)


def test_a_price_struck_by_the_pages_style_is_not_taken(rules):
    apply(rules, page(shelf(teas())), Product)
    with pytest.raises(Drift):
        apply(rules, page(shelf(teas()), "<style>.cost{text-decoration:line-through}</style>"), Product)


def test_new_structured_data_is_drift(rules):
    data = '<script type="application/ld+json">{"@type": "Product", "name": "Assam", "sku": "A1"}</script>'
    with pytest.raises(Drift, match="JSON-LD"):
        apply(rules, page(shelf(teas()), data), Product)


def test_a_second_lesson_widens_the_rules():
    rules = by_builtin(page(shelf(teas())), page(shelf([*teas(10), SALE])))
    items = [tea(60, regular_price=Decimal(99)), *teas(61)]
    assert values(rules, page(shelf(items))) == items


def test_a_hidden_card_is_left_out(rules):
    assert values(rules, page(shelf(teas(), tile(tea(50)).replace("<li", "<li hidden")))) == teas()


def test_an_advert_that_a_lesson_had_is_no_drift():
    advert = '<li class="promo"><h3>Brew like a master</h3><p>Read our guide to water</p></li>'
    reading = apply(by_builtin(page(shelf(teas(), advert))), page(shelf(teas(20), advert)), Product)
    assert [record.values for record in reading.records] == teas(20)
    assert "no item" in reading.note


def test_a_value_that_no_path_gives_means_no_rules():
    document = page(shelf(teas()))
    reading = read_listing(document)
    reading.records[3].values["brand"] = "Not on the page"
    assert learn([(document, reading)], Product) is None


def test_cents_in_an_element_of_their_own():
    def raised(items):
        return page(shelf(items).replace("£4.", "£4<sup>").replace("£5.", "£5<sup>").replace("£6.", "£6<sup>"))

    assert values(by_builtin(raised(teas(0, 5))), raised(teas(3, 5))) == teas(3, 5)


def with_ranges(items):
    html = shelf(items)
    for price in (item["price"] for item in items[::3]):
        html = html.replace(f">£{price:.2f}<", f">£{price:.2f} – £{price + 5:.2f}<")
    return page(html)


GIFT_TIN = [*teas(20, 4), tea(24, name="Gift tin £10 edition"), *teas(25, 3)]


def test_an_amount_in_a_name_is_not_the_price_of_a_list_with_ranges():
    assert values(by_builtin(with_ranges(teas())), with_ranges(GIFT_TIN)) == GIFT_TIN


@pytest.mark.parametrize("source", [{"convert": "money", "pattern": "*£{} *"}, {"convert": "price"}])
def test_a_rule_that_searches_the_card_and_meets_the_names_amount_is_drift(source):
    data = by_builtin(with_ranges(teas())).to_json()
    data["fields"]["price"] = [source]
    data["checks"]["fields"]["price"] = {"fill": 1, "single": True}
    rules = RuleSet.from_json(data)
    assert values(rules, with_ranges(teas(20))) == teas(20)
    with pytest.raises(Drift, match="amount in"):
        apply(rules, with_ranges(GIFT_TIN), Product)
    vouchers = [*teas(20, 4), tea(24, name="Gift voucher £10", price=Decimal(10))]
    assert values(rules, with_ranges(vouchers)) == vouchers


def table(items, headings="<th>Item</th><th>Price</th><th>Deposit</th>"):
    rows = (
        f"<tr><td><a href='{i['url']}'>{i['name']}</a></td><td>£{i['price']:.2f}</td><td>£1.00</td></tr>" for i in items
    )
    return page(f"<table><tr>{headings}</tr>{''.join(rows)}</table>")


def test_columns_that_change_places_are_drift():
    rules = by_builtin(table(teas()))
    assert [item["price"] for item in values(rules, table(teas(9)))] == [item["price"] for item in teas(9)]
    with pytest.raises(Drift, match="columns"):
        apply(rules, table(teas(9), "<th>Item</th><th>Deposit</th><th>Price</th>"), Product)


def test_changed_pages_give_the_readers_items_or_drift():
    rules, rng = by_builtin(page(shelf([*teas(), SALE]))), random.Random(4)
    scraps = ["<b>", "</p>", "<s>", " £2.00 ", "Sold out", "<span hidden>", "</li>", "<li class='tile'>", "<br>", "<i>"]
    agreed = 0
    for _ in range(150):
        html = shelf([*teas(20, 5), SALE])
        cut = rng.choice([index for index, char in enumerate(html) if char == "<"])
        document = page(html[:cut] + rng.choice(scraps) + html[cut:])
        try:
            found = values(rules, document)
        except Drift:
            continue
        assert found == [record.values for record in read_listing(document).records], document.html
        agreed += 1
    assert agreed > 10


@pytest.mark.parametrize("badge", ["Sold out", "SKU: T-9", "Sponsored", "12 reviews", "Was £90.00"])
def test_a_place_of_varied_words_is_still_watched(badge):
    def badged(start, words):
        cards = (tile(item, f"<i>{word}</i>") for item, word in zip(teas(start), words * 2, strict=True))
        return page(shelf([], "".join(cards)))

    rules = by_builtin(badged(0, ["Malty", "Grassy", "Smoky", "Sweet"]))
    assert values(rules, badged(9, ["Nutty", "Floral", "Brisk", "Bold"])) == teas(9)
    with pytest.raises(Drift):
        apply(rules, badged(9, ["Nutty", "Floral", "Brisk", badge]), Product)


def pairs(items):
    terms = (f"<dt><a href='{i['url']}'>{i['name']}</a></dt><dd>£{i['price']:.2f} <i>In stock</i></dd>" for i in items)
    return page(f"<dl>{''.join(terms)}</dl>")


def rows_of_three(items):
    rows = ("".join(map(tile, items[start : start + 3])) for start in range(0, len(items), 3))
    return page("".join(f"<ul class='row'>{row}</ul>" for row in rows))


@pytest.mark.parametrize("build", [pairs, rows_of_three])
def test_other_layouts(build):
    assert values(by_builtin(build(teas())), build(teas(20, 13))) == teas(20, 13)


@pytest.mark.parametrize("build", [pairs, rows_of_three, lambda items: page(shelf(items))])
def test_structured_data_that_lists_the_first_few_teaches_the_whole_list(build):
    reading = Reading("listing", [Record(item) for item in teas(0, 3)], "structured")
    assert values(learn([(build(teas()), reading)], Product), build(teas(20, 13))) == teas(20, 13)

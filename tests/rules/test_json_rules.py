"""Rules from a site's own data to the records that its page showed."""

import copy
import random
from decimal import Decimal

import pytest
from pydantic import BaseModel

from extractor.extractors.result import Record
from extractor.rules import Drift, apply_json, json_records, learn_json
from extractor.schemas import Product
from tests.rules.pages import URL, page, stored, tea, teas


def varied(start, count=12):
    items = teas(start, count)
    for item in items[1::3]:
        item["regular_price"] = item["price"] + 5
    for item in items[2::4]:
        item["availability"] = "OutOfStock"
    return items


def number(item):
    return int(item["url"].rpartition("/")[2])


def in_stock(item):
    return item["availability"] == "InStock"


def flat(item):
    was = item.get("regular_price")
    return {
        "id": number(item),
        "label": item["name"],
        "cents": int(item["price"] * 100),
        "oldCents": was and int(was * 100),
        "state": 1 if in_stock(item) else 7,
    }


def graph(item):
    node = {
        "__typename": "Product",
        "title": item["name"],
        "path": f"/tea/{number(item)}",
        "availableForSale": in_stock(item),
        "priceRange": {"min": {"amount": str(item["price"]), "currencyCode": "GBP"}},
        "compareAt": {"amount": str(item.get("regular_price", "0.0"))},
    }
    return {"cursor": f"c{number(item)}", "node": node}


def variants(item):
    kind, rest = item["name"].split(" ", 1)
    cheap = {"price": float(item["price"]), "qty": number(item) + 1 if in_stock(item) else 0}
    options = [cheap, {"price": float(item["price"]) + 2, "qty": 0}]
    return {
        "ref": str(number(item)),
        "kind": kind,
        "model": rest,
        "list": float(item.get("regular_price", item["price"])),
        "variants": options[:: 1 if number(item) % 2 else -1],
    }


def special(item):
    reduced = "regular_price" in item
    return {
        "id": number(item),
        "name": item["name"],
        "price": f"£{item.get('regular_price', item['price']):.2f}",
        "special": f"£{item['price']:.2f}" if reduced else None,
        "x": "ok" if in_stock(item) else "no",
    }


SHAPES = {
    "data.hits": lambda items: {"data": {"top": list(map(flat, teas(900, 3))), "hits": list(map(flat, items))}},
    "products.edges": lambda items: {"products": {"edges": list(map(graph, items))}},
    ".": lambda items: list(map(variants, items)),
    "byId": lambda items: {"byId": {str(number(item)): special(item) for item in items}},
    "cache.Tea:*": lambda items: {"cache": {"ROOT": {"n": 1}} | {f"Tea:{number(i)}": flat(i) for i in items}},
    "rows[*].cells": lambda items: {"rows": [{"cells": list(map(flat, part))} for part in (items[:5], items[5:])]},
}
hits = SHAPES["data.hits"]


def learned(*lessons):
    return learn_json([(data, list(map(Record, shown))) for data, shown in lessons], page(""), Product)


def read(rules, data):
    return [record.values for record in apply_json(rules, data, URL, Product).records]


@pytest.mark.parametrize("path", SHAPES)
def test_shapes_of_data(path):
    rules = stored(learned((SHAPES[path](varied(0)), varied(0))))
    assert rules.records == path
    assert read(rules, SHAPES[path](varied(50))) == varied(50)
    assert len(json_records(rules, SHAPES[path](varied(50)))) == 12
    assert read(rules, SHAPES[path]([])) == []


@pytest.mark.parametrize(("held", "shown"), [(varied(0, 40), varied(0, 6)), (varied(0, 6), varied(0, 40))])
def test_the_screen_may_show_less_or_more(held, shown):
    assert read(learned((hits(held), shown)), hits(varied(70))) == varied(70)


def test_equal_names_are_told_apart_by_their_other_values():
    items = [item | {"name": "House Blend"} for item in varied(0)]
    assert read(learned((hits(items), items[::-1])), hits(varied(30))) == varied(30)


@pytest.mark.parametrize("change", [{"brand": "Kew"}, {"price": Decimal("0.77")}, {"url": "https://tea.example/x"}])
def test_a_value_that_the_data_does_not_explain_means_no_rules(change):
    shown = varied(0)
    shown[4] |= change
    assert learned((hits(varied(0)), shown)) is None


@pytest.mark.parametrize(
    "change",
    [
        {"state": 9},
        {"oldCents": 9000},
        {"salePrice": 100},
        {"cents": "4.00"},
        {"cents": 4.25},
        {"cents": {"gross": 400}},
        {"cents": None},
        {"cents": 0},
        {"label": None},
        {"preorder": True},
        {"ennakko": True},
        {"rating": 4.5},
    ],
)
def test_what_no_lesson_showed_is_drift(change):
    data = hits(teas(20))
    data["data"]["hits"][3] |= change
    with pytest.raises(Drift):
        read(stored(learned((hits(teas()), teas()))), data)


def test_keys_that_agreed_and_now_disagree_are_drift_until_a_lesson_decides():
    shape = SHAPES["."]
    rules = learned((shape(teas()), teas()))
    with pytest.raises(Drift):
        read(rules, shape([*teas(), tea(9, regular_price=Decimal(50))]))
    assert read(learned((shape(teas()), teas()), (shape(varied(20)), varied(20))), shape(varied(60))) == varied(60)


def test_a_code_under_a_key_with_no_telling_name_is_still_watched():
    shape = SHAPES["byId"]
    with pytest.raises(Drift, match="'no'"):
        read(stored(learned((shape(teas()), teas()))), shape([tea(9, availability="OutOfStock")]))


@pytest.mark.parametrize(("key", "usual", "other"), [("fractionDigits", 2, 3), ("visible", True, False)])
def test_a_key_that_scales_or_hides_a_record_is_watched(key, usual, other):
    rules = stored(learned(([flat(item) | {key: usual} for item in varied(0)], varied(0))))
    assert read(rules, [flat(item) | {key: usual} for item in varied(20)]) == varied(20)
    with pytest.raises(Drift, match=key):
        read(rules, [flat(item) | {key: other} for item in varied(20)])


def test_two_flags_make_one_availability():
    def data(items):
        flags = [{"inStock": in_stock(i), "preorder": i["availability"] == "PreOrder", "state": 0} for i in items]
        return [flat(item) | flag for item, flag in zip(items, flags, strict=True)]

    items = [*varied(0), tea(40, availability="PreOrder")]
    assert read(stored(learned((data(items), items))), data(items[::-1])) == items[::-1]


def test_a_banner_among_the_records_is_left_out_and_noted():
    def data(items):
        return [{"banner": "Free pot"}, *map(flat, items)]

    reading = apply_json(learned((data(varied(0)), varied(0))), data(varied(20)), URL, Product)
    assert [record.values for record in reading.records] == varied(20)
    assert "1 of 13" in reading.note


@pytest.mark.parametrize("data", [{"error": "slow down"}, {"data": {"hits": None}}, {"data": {"hits": "x"}}, [], None])
def test_a_missing_array_is_drift(data):
    with pytest.raises(Drift):
        read(learned((hits(teas()), teas())), data)


def test_one_item_in_an_object():
    rules = stored(learned(*(({"page": {"item": flat(tea(n))}}, [tea(n)]) for n in (11, 12))))
    assert rules.kind == "detail"
    assert read(rules, {"page": {"item": flat(tea(30))}}) == [tea(30)]


def test_odd_values_never_crash():
    rng, shape = random.Random(2), SHAPES["."]
    rules, drifts = learned((shape(varied(0)), varied(0))), 0
    odd = [None, True, -1, 10**400, float("nan"), float("inf"), "", "{x}", "²", [], {}, [[1]], {"a": None}]
    for round_ in range(200):
        data = copy.deepcopy(shape(varied(0, 5)))
        target = rng.choice([*data, *(entry["variants"][0] for entry in data)])
        target[rng.choice(list(target))] = rng.choice(odd)
        if round_ % 4 == 0:
            learned((data, varied(0, 5)))
        try:
            read(rules, data)
        except Drift:
            drifts += 1
    assert drifts > 100


def test_one_sale_in_the_middle_of_a_list_teaches_its_key():
    items = teas(0, 12)
    items[6]["regular_price"] = items[6]["price"] + 5
    assert read(learned((list(map(special, items)), items)), list(map(special, items))) == items


def test_a_badge_about_stock_is_drift_until_a_lesson_shows_it():
    def tagged(items):
        tags = {"PreOrder": ["Pre-order"], "InStock": ["organic"], "OutOfStock": []}
        return [
            flat(item) | {"state": item["availability"] != "OutOfStock", "tags": tags[item["availability"]]}
            for item in items
        ]

    later = varied(20)
    later[3]["availability"] = "PreOrder"
    with pytest.raises(Drift):
        read(learned((tagged(varied(0)), varied(0))), tagged(later))
    assert read(learned((tagged(later), later)), tagged(later)) == later


class Stop(BaseModel):
    town: str
    nights: int | None = None


class Trip(BaseModel):
    title: str
    start: Stop | None = None
    stops: list[Stop]


def test_nested_objects_and_lists_of_them():
    def trip(n):
        stops = [{"town": f"Port {n}{k}", "nights": n + k + 2} for k in range(2)]
        return {"title": f"Cruise {n}", "start": {"town": f"Harbour {n}"}, "stops": stops}

    def answer(trips):
        return [
            {"label": one["title"], "from": one["start"]["town"], "legs": [list(s.values()) for s in one["stops"]]}
            for one in trips
        ]

    shown, later = [trip(n) for n in range(4)], [trip(9)]
    document = page("")
    rules = stored(learn_json([(answer(shown), [Record(one) for one in shown])], document, Trip))
    assert [record.values for record in apply_json(rules, answer(later), document.url, Trip).records] == later

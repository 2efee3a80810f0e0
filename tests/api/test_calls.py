"""Finding and changing the values in a request."""

import json
import random

import pytest

from extractor.api.calls import Call
from extractor.api.ends import find_flags, has_more
from extractor.api.numbering import find_counter, learn_numbering
from extractor.api.steps import learn_stepper

API = "https://shop.example/api"


def get(rest):
    return Call("GET", API + rest, {}, "")


def post(body, rest=""):
    return Call("POST", API + rest, {}, body if isinstance(body, str) else json.dumps(body, separators=(",", ":")))


@pytest.mark.parametrize(
    ("first", "answers", "second", "third"),
    [
        (get("?q=a%20b&p=1"), [{}, {}], get("?q=a%20b&p=2"), get("?q=a%20b&p=3")),
        (get("/list/0"), [{}, {}], get("/list/20"), get("/list/40")),
        (post([{"q": "n=9&page=0"}]), [{}, {}], post([{"q": "n=9&page=1"}]), post([{"q": "n=9&page=2"}])),
        (post("a=b&n=1"), [{}, {}], post("a=b&n=2"), post("a=b&n=3")),
        (post({"r": [{"page": "1"}]}), [{}, {}], post({"r": [{"page": "2"}]}), post({"r": [{"page": "3"}]})),
        (get('?v={"o":0}'), [{}, {}], get('?v={"o":9}'), get("?v=%7B%22o%22%3A18%7D")),
        (get("?since=3"), [[{"id": 5}, {"id": 9}], [{"id": 10}, {"id": 31}]], get("?since=9"), get("?since=31")),
        (get(""), [{"cursor": "a+b="}, {"cursor": "c+d="}], get("?c=a%2Bb%3D"), get("?c=c%2Bd%3D")),
        (get(""), [{"cursor": "abcd"}, {"cursor": None}], get("?c=abcd"), None),
        (get(""), [{"to": "/api?x"}, {"to": "https://elsewhere.example/"}], get("?x"), None),
    ],
)
def test_the_third_request_follows_from_two(first, answers, second, third):
    assert learn_stepper(first, answers[0], second).next(second, answers[1]) == third


def test_a_clock_is_no_counter():
    assert learn_stepper(get("?_=1700000000000"), {}, get("?_=1700000000350")) is None


@pytest.mark.parametrize(
    ("call", "reads"),
    [
        (get("?page=2"), True),
        (post({"query": "query Products"}), True),
        (post({"query": " mutation Add"}), False),
        (post({}, "/cart/add"), False),
        (Call("PUT", API, {}, ""), False),
        (Call("POST", API, {}, None), False),
        (Call("GET", "file:///etc/passwd", {}, ""), False),
    ],
)
def test_only_reads_are_replayed(call, reads):
    assert call.only_reads is reads


@pytest.mark.parametrize(
    ("url", "next_url", "third"),
    [("/c/7", "/c/7?page=2", "/c/7?page=3"), ("/c?start=0", "/c?start=24", "/c?start=48"), ("/#/", "/#/p/2", "/#/p/3")],
)
def test_addresses_are_counted_on(url, next_url, third):
    numbering = learn_numbering(API + url, API + next_url)
    assert numbering.url(numbering.number + 2 * numbering.step) == API + third


def test_a_category_is_not_taken_for_the_page():
    assert find_counter(get("?category=1"), 1, 24) is None
    assert find_counter(get("?category=2&sivu=2"), 2, 24) is None
    assert find_counter(get("?category=7&sivu=2"), 2, 24) == (("query", "sivu"), 1)


def test_a_count_of_the_batch_is_not_taken_for_the_total():
    flags = find_flags({"count": 24, "paging": {"pages": 3}, "rows": [{"total": 99}]}, page=1, size=24)
    assert flags == [("paging", "pages")]
    assert [has_more({"paging": {"pages": 3}}, flags, page=page, size=24) for page in (2, 3)] == [True, False]


def test_any_slot_takes_a_new_value_and_leaves_the_others():
    chance = random.Random(5)
    pieces = ["a=1", "b=%7B%22c%22%3A%5B2%5D%7D", "d=", "e=%zz", "f=[", "g=é", "&"]
    for _ in range(300):
        text = "&".join(chance.sample(pieces, chance.randint(0, 5)))
        call = chance.choice([get(f"/7/x?{text}"), post(text), post({"v": {"n": 1, "w": [text]}}, f"?{text}")])
        for slot in (slots := call.slots()):
            changed = call.with_value(slot, 77).slots()
            assert str(changed.pop(slot)) == "77"
            assert changed == {other: value for other, value in slots.items() if other != slot}

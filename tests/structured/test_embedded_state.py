"""State in scripts is parsed as data, within limits."""

import json
import random

import pytest

from extractor.dom.document import Document
from extractor.structured import embedded_state, entities
from extractor.structured.literals import MAX_CHARS, MAX_DEPTH, MAX_LOOSE_CHARS, parse_json


def state_of(code, attributes=""):
    return embedded_state(Document(f"<script {attributes}>{code}</script>", "https://shop.example/"))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('window.__STATE__ = {"a": [1, 2.5]};', {"__STATE__": {"a": [1, 2.5]}}),
        (
            "window['app'] = {a: 'x', b: !0, c: undefined, 4: 0012,}",
            {"app": {"a": "x", "b": True, "c": None, "4": "0012"}},
        ),
        ('var data = JSON.parse("{\\"a\\": \\"\\\\u00e9\\"}")', {"data": {"a": "é"}}),
        ("var shop = {a: fetch('/x', {b: 1}), c: function () { return 1, 2 }, d: 1 + 1, e: 3}", None),
        ("dataLayer = [{a: 1}]; dataLayer.push({b: 2})", {"dataLayer": [{"a": 1}, {"b": 2}]}),
        ("var one = {a: 1}; one = {a: 2}", {"one": {"a": 1}, "one#2": {"a": 2}}),
        (
            'window.__NUXT__=(function(a,b){return {p:{n:a,v:b}}}("Stool",9.5));',
            {"__NUXT__": {"p": {"n": "Stool", "v": 9.5}}},
        ),
        ('self.__next_f.push([1,"5:{\\"a\\""]);self.__next_f.push([1,":1}\\n"])', {"__next_f": {"5": {"a": 1}}}),
    ],
)
def test_assignments(code, expected):
    assert state_of(code) == (expected or {"shop": {"a": None, "c": None, "d": None, "e": 3}})


def test_json_scripts_have_names_that_hold_across_pages():
    assert state_of('{"a": 1}', 'type="application/json" id="ProductJson-48211"') == {"ProductJson": {"a": 1}}


def test_a_nuxt_payload_is_unpacked():
    table = [["Reactive", 1], {"name": 2, "tags": 3, "self": 1}, "Stool", [2]]
    state = state_of(json.dumps(table), 'type="application/json" id="__NUXT_DATA__"')
    assert state == {"__NUXT_DATA__": {"name": "Stool", "tags": ["Stool"], "self": None}}


def test_a_payload_that_would_unpack_without_end_is_refused():
    table = [[n + 1] * 4 for n in range(40)]
    assert state_of(json.dumps(table), 'type="application/json" id="__NUXT_DATA__"') == {}


@pytest.mark.parametrize("key", ['"a"', "a"])
def test_the_depth_limit(key):
    def nested(depth):
        return f"{{{key}:" * depth + "1" + "}" * depth

    assert parse_json(nested(MAX_DEPTH - 1)) is not None
    assert parse_json(nested(MAX_DEPTH + 1)) is None
    assert parse_json(nested(50_000)) is None


def test_the_size_limits():
    long = "x" * (MAX_LOOSE_CHARS + 1)
    assert parse_json(f'{{"a": "{long}", "b": 1}}')["b"] == 1
    assert parse_json(f'{{a: "{long}", b: 1}}') is None
    assert parse_json(f'{{"a": "{"x" * MAX_CHARS}"}}') is None


def test_mutated_scripts_give_plain_data_or_nothing():
    seed = '{"@type": "Product", "@id": "#a", name: \'x\\u00e9\', "o": [{"@id": "#a"}, 1.5e3, f(1)], '
    seed += '"@graph": [{"@value": 1}]}'
    rng = random.Random(1)
    for _ in range(1500):
        text = seed
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(text))
            text = (
                text[:at] + rng.choice([*"{}[]\"'\\,:/*()`²", "", "null", "\\ud800"]) + text[at + rng.randint(0, 3) :]
            )
        document = Document(f'<script>var app = {text}</script><script type="application/ld+json">{text}</script>', "")
        assert json.dumps([embedded_state(document), entities(document)])

import json

import pytest

from extractor.api.calls import Exchange
from extractor.api.ends import are_vague
from extractor.api.has_more import HasMoreFlags
from extractor.extractors.result import Record

NAMES = [f'Théière "{letter}"' for letter in "ABCDEF"]
SHOWN = [Record({"name": name, "currency": "EUR"}) for name in NAMES]


def answer(**data):
    return Exchange("GET", "https://shop.example/rows", {}, "", 200, None, json.dumps(data))


def after(*answers):
    promises = HasMoreFlags()
    promises.watch(answers[:1], SHOWN)
    promises.watch(answers[1:], [])
    return promises


@pytest.mark.parametrize("said", [{"has_more": True}, {"meta": {"totalPages": 2}}, {"total": 7}])
def test_what_says_more(said):
    assert after(answer(rows=NAMES, **said)).more_than(6)


@pytest.mark.parametrize(
    "said",
    [{"has_more": False}, {"pages": 1}, {"total": 6}, {"nextCursor": "x9"}, {"facets": {"brand": {"hasMore": True}}}],
)
def test_what_does_not(said):
    assert not after(answer(rows=NAMES, **said)).more_than(6)


def test_an_answer_about_other_things_promises_nothing():
    assert not after(answer(rows=["Oslo", "Bergen"], currency="EUR", has_more=True)).more_than(6)


def test_a_few_hidden_records_are_no_missing_batch():
    assert not after(answer(rows=NAMES, total=18)).more_than(16)


def test_an_empty_batch_takes_a_promise_back_and_an_error_does_not():
    first = answer(rows=NAMES, has_more=True)
    assert not after(first, answer(rows=[], has_more=False)).more_than(6)
    assert after(first, answer(error="busy")).more_than(6)


@pytest.mark.parametrize(
    ("data", "is_vague"),
    [({"total": 10_000}, True), ({"total": None}, True), ({"total": 36}, False), ({"hasMore": None}, False)],
)
def test_a_capped_or_missing_total_is_no_firm_end(data, is_vague):
    assert are_vague(data, [tuple(data)]) == is_vague

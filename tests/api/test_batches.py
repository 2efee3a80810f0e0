"""Telling the end of a list from a batch that was lost."""

import json

import pytest

from extractor.api.batches import Batches
from extractor.api.calls import Exchange
from extractor.extractors.result import Record

SITE = "https://shop.example"


def names(page, size=4):
    return [f"Thé & pot {page}-{n}" for n in range(size)]


def as_json(found):
    return json.dumps({"data": {"hits": [{"name": name} for name in found]}})


def as_html(found):
    return "".join(f"<li>{name.replace('&', '&amp;')}</li>" for name in found)


def wrapped(found):
    return json.dumps({"html": as_html(found)})


def walk(write, *answers):
    """An answer is the size of a good batch, a body, or a status and a body; with a page number before it, a retry."""
    batches, shown = Batches(SITE), []
    for number, answer in enumerate(answers, 1):
        if isinstance(answer, list):
            number, answer = answer
        if isinstance(answer, int):
            shown += [Record({"name": name}) for name in names(number, answer)]
            answer = write(names(number, answer))
        status, text = answer if isinstance(answer, tuple) else (200, answer)
        url = f"{SITE}/rows?page={number}&_=17000000000{len(shown)}"
        batches.watch([Exchange("GET", url, {}, "", status, None, text)], shown, in_vain=number > 1)
    return batches


@pytest.mark.parametrize("write", [as_json, as_html, wrapped])
@pytest.mark.parametrize(
    "fault", ['{"error": "timeout"}', '{"mensaje": "ocupado"}', "<h1>メンテナンス中</h1>", (500, ""), (0, "")]
)
def test_a_fault_is_lost_until_the_same_batch_comes(write, fault):
    assert walk(write, 4, 4, fault).lost
    assert walk(write, 4, 4, fault, 4, 2).lost
    assert not walk(write, 4, 4, fault, [3, 4]).lost


@pytest.mark.parametrize("write", [as_json, as_html, wrapped])
@pytest.mark.parametrize("end", [0, (404, ""), (204, ""), '{"message": "No more products"}', '{"hasMore": false}'])
def test_a_usual_end_is_one_unless_the_list_goes_on(write, end):
    ended = walk(write, 4, 4, end)
    assert ended.came_to_an_end and not ended.lost
    assert walk(write, 4, 4, end, 4).lost


@pytest.mark.parametrize("end", ['{"success": false}', "0", (400, "")])
def test_anything_may_follow_a_short_batch(end):
    assert not walk(as_json, 4, 4, 2, end).lost


def test_batches_of_uneven_size_excuse_nothing():
    assert walk(as_json, 4, 3, 4, 3, '{"error": "timeout"}').lost


def test_an_earlier_batch_in_the_place_of_another():
    again = as_json(names(1))
    assert not walk(as_json, 4, 4, again).lost
    assert walk(as_json, 4, 4, again, 4).lost


def test_an_empty_batch_may_overtake_a_full_one():
    assert not walk(as_json, 4, [3, 0], [2, 4]).lost


def test_another_call_to_the_same_endpoint_is_no_batch():
    def call(action, text):
        return Exchange("POST", f"{SITE}/admin-ajax.php", {}, f"action={action}&page=2", 200, None, text)

    batches, shown = Batches(SITE), [Record({"name": name}) for name in names(1)]
    batches.watch([call("more", as_html(names(1))), call("cart", '{"error": "empty"}')], shown, in_vain=False)
    assert not batches.lost
    assert batches.is_awaited(f"{SITE}/admin-ajax.php") and not batches.is_awaited(f"{SITE}/poll?since=4")

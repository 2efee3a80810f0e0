"""Finding the JSON in a reply."""

import random
from contextlib import suppress

import pytest

from extractor.llm.errors import BadReply, TooLong
from extractor.llm.replies import parse_reply


@pytest.mark.parametrize(
    "text",
    [
        '{"a": "x}", "b": 1.10}',
        'Sure, here is {the JSON}:\n```json\n{"a": "x}", "b": 1.10}\n```\nDone {"c": 1}',
        '<think>{"a": 0}</think>{"a": "x}", "b": "1.10",}',
    ],
)
def test_json_is_found_and_numbers_stay_as_written(text):
    assert parse_reply(text) == {"a": "x}", "b": "1.10"}


@pytest.mark.parametrize("text", ['{"price": "12', '{"1": {"price": 12}, "2": {"price": 1', '[{"a": 1},'])
def test_a_reply_that_stops_is_not_mended(text):
    with pytest.raises(TooLong):
        parse_reply(text)


@pytest.mark.parametrize("text", ["", "I cannot do that.", "12", "[1, 2]", '{"a":' * 5000 + "1" + "}" * 5000])
def test_what_is_no_object_is_refused(text):
    with pytest.raises(BadReply):
        parse_reply(text)


def test_mutated_replies_never_crash():
    rng = random.Random(3)
    for _ in range(500):
        text = list('ok ```{"1": {"name": "Tea \\"x\\"", "tags": ["a", 2.5e3, null]}, "2": {"name": NaN}}```')
        for _ in range(rng.randint(1, 6)):
            text[rng.randrange(len(text))] = rng.choice(
                ["", "{", "}", "[", "]", '"', "\\", ",", ":", "'", "\n", "\ud800"]
            )
        with suppress(BadReply, TooLong):
            assert isinstance(parse_reply("".join(text)), dict | list)

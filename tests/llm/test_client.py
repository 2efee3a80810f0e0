"""The client against a server that misbehaves."""

import json
import socket
import subprocess
import sys

import pytest

from extractor.llm import client as client_module
from extractor.llm.budget import MemoryLedger
from extractor.llm.errors import BadReply, ModelError, ModelStopped, TooLong
from tests.llm import scripted
from tests.llm.asked import Asked, echo, texts
from tests.llm.scripted import Answer, honest, rejects, says, stalls, status


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(client_module, "FIRST_WAIT", 0.001)


def test_calls_are_bounded_and_counted_by_site():
    with echo(then=stalls(0.05)) as model:
        asked = Asked(model, texts(10), concurrency="3", price_in="2", price_out="10")
    assert asked.answers == [{"text": text} for text in texts(10)]
    assert 1 < model.peak <= 3
    for prefix in ("llm/", "llm/site/a.example/"):
        assert [asked.stats[prefix + name] for name in ("calls", "tokens_in", "tokens_out")] == [10, 4000, 500]
        assert asked.stats[prefix + "dollars"] == pytest.approx(0.013)
    assert asked.ledger.spent() == (4500, pytest.approx(0.013))


@pytest.mark.parametrize(
    ("refused", "mode"), [(["json_schema"], "json_object"), (["json_schema", "json_object"], "plain")]
)
def test_a_refused_mode_is_given_up_once(refused, mode):
    with echo(then=rejects(*refused)) as model:
        asked = Asked(model, texts(5))
    assert asked.answers == [{"text": text} for text in texts(5)]
    assert [call.mode for call in model.calls] == [*refused, *[mode] * 5]


def test_refused_parameters_are_given_up_without_the_schema():
    with echo(then=rejects("max_tokens", "temperature")) as model:
        Asked(model, texts(3))
    last = model.calls[-1]
    assert len(model.calls) == 5
    assert model.calls[0].body["temperature"] == 0
    assert (last.mode, last.body["max_completion_tokens"], "temperature" in last.body) == ("json_schema", 1024, False)


def test_one_bad_question_does_not_lower_the_mode_for_good():
    with echo(script=[status(400, "flagged")] * 3) as model:
        asked = Asked(model, texts(2))
    assert "400: flagged" in str(asked.answers[0])
    assert model.calls[-1].mode == "json_schema"


@pytest.mark.parametrize(
    "behaviour", [status(401, "bad key sk-for-tests"), status(402), status(404), status(429, type="insufficient_quota")]
)
def test_a_refused_account_stops_all_calls(behaviour):
    with echo(then=behaviour) as model:
        asked = Asked(model, texts(16))
    assert all(isinstance(answer, ModelStopped) for answer in asked.answers)
    assert len(model.calls) == 1
    assert [kind for kind, _, _ in asked.events] == ["model_stopped"]
    assert "sk-for-tests" not in str((asked.answers, asked.events))


@pytest.mark.parametrize(
    "behaviour",
    [
        status(429, headers={"Retry-After": "0"}),
        status(503, headers={"Retry-After": "soon"}),
        lambda call: Answer({"error": "overloaded"}),
        lambda call: Answer(b"<html>Bad gateway"),
        lambda call: Answer({"choices": []}),
    ],
)
def test_a_passing_fault_is_tried_again(behaviour):
    with echo(script=[behaviour] * 2) as model:
        assert Asked(model, ["a"]).answers == [{"text": "a"}]


def test_a_server_that_keeps_failing_is_left_alone():
    with echo(then=status(500, "broken")) as model:
        asked = Asked(model, texts(20), retries=1)
    assert all("broken" in str(answer) for answer in asked.answers)
    assert len(model.calls) == 6


def test_a_stalled_call_ends_and_counts_at_its_worst():
    with echo(then=stalls(1)) as model:
        asked = Asked(model, ["a"], timeout=0.1, retries=0)
    assert "EXTRACTOR_LLM_TIMEOUT" in str(asked.answers[0])
    assert asked.ledger.spent().tokens > 100


def test_an_absent_server_is_named():
    with socket.socket() as unheard, echo() as model:
        unheard.bind(("127.0.0.1", 0))
        model.url = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        (error,) = Asked(model, ["a"]).answers
    assert isinstance(error, ModelError)
    assert "OPENAI_BASE_URL" in str(error)


def test_the_cap_holds_with_calls_in_flight():
    def cheap(call):
        answer = stalls(0.02)(call)
        return Answer(answer.body | {"usage": {"prompt_tokens": 15, "completion_tokens": 85}})

    with echo(then=cheap) as model:
        asked = Asked(model, texts(30), max_tokens=1000, concurrency=8)
    assert 800 <= asked.ledger.spent().tokens <= 1000
    assert sum(isinstance(answer, ModelStopped) for answer in asked.answers) == 30 - len(model.calls)
    assert [kind for kind, _, _ in asked.events] == ["budget"]


def test_what_was_spent_before_counts_against_a_cap_in_dollars():
    ledger = MemoryLedger()
    ledger.add(0, 0.99995)
    with echo() as model:
        asked = Asked(model, ["a"], ledger, max_dollars=1, price_in=1, price_out=1)
    assert "EXTRACTOR_LLM_MAX_DOLLARS" in str(asked.answers[0])
    assert not model.calls


def test_a_reply_is_paid_for_once(tmp_path):
    with echo() as model:
        first, second = Asked(model, ["a"], folder=tmp_path), Asked(model, ["a"], folder=tmp_path, max_tokens=1)
        assert (first.answers, len(model.calls), second.stats["llm/cache_hits"]) == (second.answers, 1, 1)
        next(tmp_path.glob("replies/*/*.json")).write_text("{damaged")
        assert Asked(model, ["a"], folder=tmp_path).answers == first.answers
        Asked(model, ["a"], folder=tmp_path, cache="false")
    assert len(model.calls) == 3


@pytest.mark.parametrize(
    ("behaviour", "error"),
    [
        (scripted.truncates("length"), TooLong),
        (scripted.truncates("stop"), TooLong),
        (status(400, "This model's maximum context length is 4096 tokens"), TooLong),
        (scripted.refuses, BadReply),
        (scripted.garbles, BadReply),
        (says(""), BadReply),
    ],
)
def test_a_cut_or_useless_reply_is_an_error_and_is_not_cached(tmp_path, behaviour, error):
    with echo(script=[behaviour], then=honest) as model:
        assert isinstance(Asked(model, ["long enough"], folder=tmp_path).answers[0], error)
        assert Asked(model, ["long enough"], folder=tmp_path).answers == [{"text": "long enough"}]


def test_a_question_that_the_server_would_cut_is_not_sent():
    with echo() as model:
        assert isinstance(Asked(model, ["7" * 5000]).answers[0], TooLong)
    assert not model.calls


def test_the_deepseek_profile_asks_in_its_dialect():
    from settings_profiles import deepseek

    prefix = "EXTRACTOR_LLM_"
    settings = {name.removeprefix(prefix): value for name, value in vars(deepseek).items() if name.startswith(prefix)}
    del settings["MODEL"]
    with echo() as model:
        Asked(model, ["a"], **settings)
    assert (model.calls[0].mode, model.calls[0].body["thinking"]) == ("json_object", {"type": "disabled"})


def test_openai_is_not_imported_until_a_call_is_made():
    code = "import json, sys, extractor.chain; print(json.dumps('openai' in sys.modules))"
    assert json.loads(subprocess.check_output([sys.executable, "-c", code])) is False

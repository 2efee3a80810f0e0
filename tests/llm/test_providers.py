"""What hosted and local servers do according to their own documents."""

import time
from email.utils import formatdate

import pytest

from extractor.errors import InputError
from extractor.llm import client as client_module
from extractor.llm.errors import BadReply, Filtered, ModelStopped, TooLong
from tests.llm.asked import Asked, echo, texts
from tests.llm.scripted import Answer, completion, honest, says, status


@pytest.fixture
def waits(monkeypatch):
    """The client's waits, which take no time."""
    asked, sleep = [], client_module.asyncio.sleep

    async def note(seconds):
        asked.extend([seconds] if seconds else [])
        await sleep(0)

    monkeypatch.setattr(client_module.asyncio, "sleep", note)
    return asked


def using(**usage):
    return lambda call: Answer(honest(call).body | {"usage": usage})


def thinks(tokens, content=""):
    return lambda call: honest(call) if call.body["max_tokens"] > tokens else completion(content, "length")


def google(code, message, *details):
    return lambda call: Answer([{"error": {"code": code, "message": message, "details": details}}], code)


@pytest.mark.parametrize("content", ["", None, '<think>Maybe {"text": "draft"}', '<think>Hm.</think>{"te'])
def test_a_model_that_thinks_gets_more_room_and_keeps_it(content):
    with echo(then=thinks(3000, content)) as model:
        assert Asked(model, texts(3)).answers == [{"text": text} for text in texts(3)]
    assert [call.body["max_tokens"] for call in model.calls] == [100, 2148, 8292, 8292, 8292]


def test_more_room_stays_under_the_cap_and_has_an_end():
    with echo(then=thinks(10**6)) as model:
        assert isinstance(Asked(model, ["a"], max_tokens=5000).answers[0], ModelStopped)
        assert max(call.body["max_tokens"] for call in model.calls) < 5000
        assert isinstance(Asked(model, ["a"]).answers[0], TooLong)


def test_thinking_that_shows_only_in_the_total_counts_against_the_cap():
    with echo(then=using(prompt_tokens=20, completion_tokens=10, total_tokens=930)) as model:
        asked = Asked(model, texts(10), max_tokens=3000)
    assert (len(model.calls), asked.stats["llm/tokens_out"], asked.ledger.spent().tokens) == (3, 2730, 2790)


@pytest.mark.parametrize(
    ("behaviour", "seconds"),
    [
        (status(429, headers={"retry-after-ms": "2500", "Retry-After": "3"}), 2.5),
        (status(429, headers={"Retry-After": "7.5"}), 7.5),
        (status(429, headers={"Retry-After": "86400"}), 60),
        (lambda call: status(503, headers={"Retry-After": formatdate(time.time() + 999, usegmt=True)})(call), 60),
        (google(429, "Quota exceeded", {"@type": "google.rpc.RetryInfo", "retryDelay": "12.25s"}), 12.25),
        (lambda call: Answer({"choices": [{"message": {"content": ""}, "error": {"code": 502, "message": "x"}}]}), 1),
        (lambda call: Answer({"choices": [{"message": {"content": "{"}, "finish_reason": "error"}]}), 1),
    ],
)
def test_a_busy_server_gets_the_wait_that_it_asks_for(waits, behaviour, seconds):
    with echo(script=[behaviour]) as model:
        assert Asked(model, ["a"]).answers == [{"text": "a"}]
    assert waits == [seconds]


@pytest.mark.parametrize("message", ["API key not valid. Please pass a valid API key.", "API key expired."])
def test_a_bad_key_under_400_stops_all_calls(message):
    with echo(then=google(400, message)) as model:
        asked = Asked(model, texts(8))
    assert (len(model.calls), {type(answer) for answer in asked.answers}) == (1, {ModelStopped})
    assert "check OPENAI_API_KEY" in asked.events[0][2]


def test_a_query_in_the_base_url_is_kept():
    with echo() as model:
        model.url += "/deployments/d?api-version=2024-10-21"
        Asked(model, ["a"])
    assert model.calls[0].path == "/v1/deployments/d/chat/completions?api-version=2024-10-21"


def test_filtered_questions_cost_one_call_each_and_change_nothing():
    with echo(script=[status(400, "The prompt was filtered", type="content_filter")] * 4) as model:
        answers = Asked(model, texts(5)).answers
    assert ([type(answer) for answer in answers], answers[-1]) == ([*[Filtered] * 4, dict], {"text": "t4"})
    assert [call.mode for call in model.calls] == ["json_schema"] * 5


@pytest.mark.parametrize(
    "script", [[status(400, "Does not match the schema", type="json_validate_failed")], [honest, status(400, "odd")]]
)
def test_a_format_that_fails_for_one_question_is_kept_for_the_others(script):
    with echo(script=script) as model:
        assert Asked(model, texts(3), concurrency=1).answers == [{"text": text} for text in texts(3)]
    assert [call.mode for call in model.calls][len(script) :][:2] == ["json_object", "json_schema"]


@pytest.mark.parametrize(
    "refusal",
    [
        status(500, "System role not supported"),
        status(400, "Unsupported value: 'messages[0].role' does not support 'system' with this model."),
        google(400, "Developer instruction is not enabled for this model"),
    ],
)
def test_without_a_system_role_the_instructions_open_the_question(refusal):
    with echo(then=lambda call: (refusal if call.body["messages"][0]["role"] == "system" else honest)(call)) as model:
        assert Asked(model, texts(3)).answers == [{"text": text} for text in texts(3)]
    assert (len(model.calls), model.calls[-1].mode) == (4, "json_schema")
    assert model.calls[-1].question.startswith("Echo.\n")


@pytest.mark.parametrize(("tokens_read", "is_cut"), [(1026, True), (2050, True), (4096, True), (2400, False)])
def test_an_answer_to_a_cut_prompt_is_refused(tokens_read, is_cut):
    with echo(then=using(prompt_tokens=tokens_read, completion_tokens=9)) as model:
        (answer,) = Asked(model, ["7" * 3500]).answers
    assert isinstance(answer, TooLong) == is_cut


def test_a_draft_in_the_thinking_is_not_the_answer():
    with echo(script=[says('<thought>{"a": "draft"}</thought>{"a": "final"}'), says('<thought>{"a": "b"}')]) as model:
        final, unfinished = Asked(model, texts(2)).answers
    assert (final, type(unfinished)) == ({"a": "final"}, BadReply)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_model_on_loopback_is_not_called_through_the_crawls_proxy(monkeypatch, host):
    with echo() as proxy, echo() as model:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        model.url = model.url.replace("127.0.0.1", host)
        Asked(model, ["a"])
    assert (len(proxy.calls), len(model.calls)) == (0, 1)


def test_list_prices_apply_where_the_user_gives_none():
    with echo() as model:
        listed = Asked(model, ["a"], MODEL="gpt-4o-mini", max_dollars=1)
        own = Asked(model, ["a"], MODEL="gpt-4o-mini", price_in=1000)
        with pytest.raises(InputError, match="none are listed for 'scripted'"):
            Asked(model, ["a"], max_dollars=1)
    assert 0 < listed.stats["llm/dollars"] < 0.01
    assert own.stats["llm/dollars"] == pytest.approx(0.4)

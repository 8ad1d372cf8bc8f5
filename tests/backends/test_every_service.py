"""One table of replies and faults, through each real SDK."""

import logging
import traceback
from dataclasses import replace

import pytest

from local_eyes.ask import ask_json
from tests.asking import CAT, GOOD, ask_verdict, failure, model_at
from tests.stand_ins import Anthropic, Gemini, Ollama, OpenAI, OpenRouter, Refusal, Reply

HOSTED = [Gemini, OpenRouter, Anthropic]
hosted = pytest.mark.parametrize("server", HOSTED, indirect=True)
beyond_ollama = pytest.mark.parametrize("server", [*HOSTED, OpenAI], indirect=True)


@pytest.fixture(params=[Ollama, OpenAI, *HOSTED])
def server(request):
    with request.param() as running:
        yield running


@pytest.fixture
def model(server):
    return model_at(server, sight_test=False)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    monkeypatch.setattr("local_eyes.ask.completion.sleep", (slept := []).append)
    return slept


def test_schema_and_picture_arrive_and_the_retry_works(server, model):
    server.queue(Reply("{}", reasoning="Let me look."), GOOD)
    answer = ask_verdict(model)
    assert (answer.reply, answer.attempts, answer.warnings) == (CAT, 2, [])
    for chat in server.requests:
        assert chat.schema["required"] == chat.prompted_schema["required"] == ["label", "count"]
        assert chat.images[0].getpixel((0, 0)) == (255, 0, 0)
    assert "label: Field required" in server.requests[1].text


def test_json_in_the_reasoning_field(server, model):
    server.queue(Reply("", reasoning=GOOD))
    assert ask_verdict(model).reply == CAT


def test_truncation_is_named(server, model):
    server.respond = lambda _: Reply('{"label": "a c', stop="truncated")
    failure("reply_truncated", ask_verdict, model)


def test_a_repeating_model_is_hung_up_on(server, model):
    server.queue(Reply(fault="loop"), GOOD)
    assert ask_verdict(model).attempts == 2
    assert server.hung_up.wait(10)
    first, second = server.requests
    assert "repeating" in second.text and "and so on" not in second.text
    assert second.image_bytes == first.image_bytes


@pytest.mark.parametrize(("fault", "words"), [("die", "before"), ("error", "the runner crashed")])
def test_a_failure_in_mid_reply_is_clear_and_the_next_call_works(server, model, fault, words):
    server.respond = lambda _: Reply(fault=fault)
    assert words in failure("model_unavailable", ask_verdict, model).message
    server.queue(GOOD)
    assert ask_verdict(model).reply == CAT


@beyond_ollama
def test_a_stream_with_no_stop_reason_is_not_trusted(server, model):
    server.queue(Reply(GOOD + " " * len(GOOD), fault="quit"))
    assert "ended early" in failure("model_unavailable", ask_verdict, model).message


@pytest.mark.parametrize("when", ["before", "during"])
def test_a_stall_ends_at_the_timeout(server, model, when):
    impatient = model_with_timeout(model, 0.2)
    server.delay = 60 if when == "before" else 0
    server.queue(Reply(fault="stall"))
    assert "LOCAL_EYES_MODEL_TIMEOUT" in failure("model_unavailable", ask_verdict, impatient).fix
    assert server.hung_up.wait(10)


@pytest.mark.parametrize("server", [OpenRouter, Anthropic], indirect=True)
def test_heartbeats_do_not_hide_a_stall(server, model):
    server.queue(Reply(fault="heartbeat"))
    assert "sent nothing" in failure("model_unavailable", ask_verdict, model_with_timeout(model, 0.2)).message


def model_with_timeout(model, seconds):
    return replace(model, settings=model.settings.model_copy(update={"model_timeout": seconds}))


def test_a_stopped_server_is_an_error_until_it_is_back(server, model):
    ask_verdict(model)
    server.stop()
    assert server.url in failure("model_unavailable", ask_verdict, model).message
    server.start()
    assert ask_verdict(model).attempts == 1


@beyond_ollama
def test_a_rate_limit_is_retried_after_the_suggested_delay(server, model, waits):
    server.queue(Refusal(429, "slow down", retry_after=7), GOOD)
    assert (ask_verdict(model).attempts, waits) == (1, [7])


@beyond_ollama
def test_a_long_rate_limit_is_reported_at_once(server, model, waits):
    server.queue(Refusal(429, "quota used up", retry_after=3600))
    error = failure("rate_limited", ask_verdict, model)
    assert (error.details, waits, len(server.requests)) == ({"retry_after": 3600}, [], 1)


@beyond_ollama
@pytest.mark.parametrize("content", ["", GOOD], ids=["prompt", "reply"])
def test_a_block_is_named_and_not_retried(server, model, content):
    server.queue(Reply(content, stop="blocked"))
    failure("reply_blocked", ask_verdict, model)
    assert len(server.requests) == 1


def test_a_refused_schema_is_dropped_with_a_warning(server, model):
    server.queue(Refusal(400, "JSON mode is not enabled for this model"), f"```json\n{GOOD}```")
    answer = ask_verdict(model)
    assert answer.reply == CAT and "would not enforce" in answer.warnings[0]
    assert server.requests[1].schema is None and server.requests[1].prompted_schema


def test_an_overflow_is_named(server, model):
    server.respond = lambda _: Refusal(400, "the input length exceeds the context length")
    failure("context_overflow", ask_verdict, model)


@hosted
@pytest.mark.parametrize("status", [400, 401, 500])
def test_the_key_is_sent_but_never_shown(server, model, status, caplog):
    caplog.set_level(logging.DEBUG)
    server.respond = lambda _: Refusal(status, f"{'-' * 285} {server.key} \x1b[2J")
    error = failure("model_unavailable", ask_verdict, model)
    assert any(server.key in value for value in server.requests[0].headers.values())
    shown = "".join(traceback.format_exception(error)) + repr(model) + caplog.text
    assert server.key[:12] not in shown and "\x1b" not in shown


@hosted
@pytest.mark.parametrize(("key", "code"), [("", "model_unavailable"), ("sk-“pasted”", "bad_setting")])
def test_a_missing_or_mangled_key_names_its_variable(server, key, code):
    variable = f"{server.environment['LOCAL_EYES_BACKEND']}_api_key"
    assert variable.upper() in failure(code, model_at, server, **{variable: key}).message


def test_the_environment_redirects_nothing_and_adds_nothing(server, monkeypatch):
    with OpenAI() as elsewhere:
        for name in ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "GOOGLE_GEMINI_BASE_URL"):
            monkeypatch.setenv(name, elsewhere.url)
        for name in ("OLLAMA_API_KEY", "GOOGLE_API_KEY", "OPENAI_ORG_ID", "OPENAI_ADMIN_KEY", "ANTHROPIC_AUTH_TOKEN"):
            monkeypatch.setenv(name, "foreign")
        for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
            monkeypatch.setenv(name, "Authorization: foreign\nHost: foreign")
        monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "1")
        monkeypatch.setenv("GOOGLE_GENAI_CLIENT_MODE", "replay")
        monkeypatch.delenv("NO_PROXY", raising=False)
        ask_verdict(model_at(server))
        assert elsewhere.paths == []
    assert "foreign" not in str(server.requests[0].headers)


@pytest.mark.parametrize("status", [500, 502])
def test_a_passing_fault_is_retried_but_not_for_ever(server, model, waits, status):
    server.queue(Refusal(status, "try again"), GOOD)
    assert ask_verdict(model).reply == CAT
    server.respond = lambda _: Refusal(status, "down")
    failure("model_unavailable", ask_verdict, model)
    assert waits == [1, 1, 3]


@pytest.mark.parametrize(
    ("server", "refusal"),
    [
        (OpenAI, Refusal(429, "You exceeded your current quota", code="insufficient_quota")),
        (OpenRouter, Refusal(402, "Insufficient credits")),
        (Anthropic, Refusal(400, "Your credit balance is too low to access the API")),
    ],
    indirect=["server"],
)
def test_an_empty_account_is_not_retried(server, model, waits, refusal):
    server.queue(refusal)
    assert "add credit" in failure("model_unavailable", ask_verdict, model).fix
    assert waits == []


@hosted
def test_an_object_with_open_names_can_be_filled(server, model):
    prices = {"type": "object", "additionalProperties": {"type": "number"}}
    server.queue('{"prices": {"tea": 2}}')
    answer = ask_json(model, {"type": "object", "properties": {"prices": prices}}, dict, "List the prices.")
    assert answer.reply == {"prices": {"tea": 2}}
    enforced = server.requests[0].schema
    assert enforced is None or enforced["properties"]["prices"] == prices

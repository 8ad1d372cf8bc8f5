import subprocess
import sys

import pytest

from local_eyes.backends import ollama as backend
from local_eyes.backends.contract import Address
from tests.asking import CAT, GOOD, ask_verdict, failure, model_at
from tests.stand_ins import Gemini, Ollama, Refusal, Reply


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("http://0.0.0.0:9000/", "http://127.0.0.1:9000"),
        (":9000", "http://127.0.0.1:9000"),
        ("::", "http://[::1]:11434"),
        ("[::]:9000", "http://[::1]:9000"),
        ("::1", "http://[::1]:11434"),
        (' "box" ', "http://box:11434"),
        ("http://box", "http://box:80"),
        ("HTTPS://box/ollama/", "https://box:443/ollama"),
        ("http://localhost:11434/v1", "http://localhost:11434"),
    ],
)
def test_host_spellings(host, url):
    assert backend.server_url(host) == url


def test_a_loaded_vision_model_comes_first_then_the_default_then_any():
    with Ollama("text:latest") as ollama:
        ollama.models["text:latest"]["capabilities"] = ["completion"]
        ollama.loaded["text:latest"] = 4096
        assert "ollama pull gemma4:e4b" in failure("model_unavailable", model_at, ollama).fix
        ollama.install("other:latest")
        assert model_at(ollama, sight_test=False).name == "other:latest"
        ollama.install("gemma4:e4b")
        assert model_at(ollama, sight_test=False).name == "gemma4:e4b"
        ollama.loaded["other:latest"] = 4096
        assert model_at(ollama, sight_test=False).name == "other:latest"


def test_a_named_model_is_never_replaced(ollama):
    ollama.install("other:latest")
    ollama.install("text:latest", capabilities=["completion"])
    assert model_at(ollama, ollama_model="Other").name == "other:latest"
    assert "ollama pull absent" in failure("model_unavailable", model_at, ollama, ollama_model="absent").fix
    assert "not a local vision" in failure("model_unavailable", model_at, ollama, ollama_model="text").message


@pytest.mark.parametrize("named", [None, "big:cloud", "big:120b-cloud", "alias"])
def test_cloud_models_and_cloud_keys_are_never_used(named):
    with Ollama(None) as ollama, Gemini() as gemini:
        ollama.install("big:cloud")
        ollama.install("big:120b-cloud")
        ollama.install("alias:latest", remote_host="https://cloud.invalid")
        keys = {"gemini_api_key": gemini.key, "gemini_base_url": gemini.url}
        failure("model_unavailable", model_at, ollama, backend="auto", ollama_model=named, **keys)
        assert "/api/chat" not in ollama.paths and gemini.paths == []


def test_auto_uses_no_public_host(ollama, monkeypatch):
    monkeypatch.setattr(backend, "check_address", lambda url, _: Address(url, public=True))
    assert "LOCAL_EYES_BACKEND=ollama" in failure("model_unavailable", model_at, ollama, backend="auto").fix
    assert ollama.paths == []


def test_auto_without_a_server_imports_no_sdk(ollama, monkeypatch):
    ollama.stop()
    monkeypatch.setenv("LOCAL_EYES_BACKEND", "auto")
    code = (
        "import sys, local_eyes; from local_eyes import ask, settings\n"
        "try: ask.expected_model(settings.load_settings())\n"
        "except local_eyes.LocalEyesError as error: print(error.code, {'ollama', 'httpx', 'PIL'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "model_unavailable set()"
    assert "ollama serve" in failure("model_unavailable", model_at, ollama).fix


@pytest.mark.parametrize(
    ("loaded", "words", "sent"), [(None, 10, 8192), (4096, 10, 4096), (50_000, 10, 50_000), (4096, 9000, 16_384)]
)
def test_the_loaded_context_size_is_kept_when_it_is_enough(ollama, loaded, words, sent):
    if loaded:
        ollama.loaded["gemma4:e4b"] = loaded
    ask_verdict(model_at(ollama, sight_test=False), facts={"text": "word " * words})
    body = ollama.requests[0].body
    assert body["options"]["num_ctx"] == sent
    assert body["truncate"] is body["shift"] is body["think"] is False
    assert "keep_alive" not in body


def test_the_context_grows_when_the_server_counts_more_tokens(ollama):
    ollama.queue(Refusal(400, "the input length exceeds the context length"), GOOD)
    assert ask_verdict(model_at(ollama, sight_test=False)).reply == CAT
    assert [chat.body["options"]["num_ctx"] for chat in ollama.requests] == [8192, 16_384]


def test_ollamas_own_stop_for_repetition_gets_the_retry(ollama):
    ollama.queue(Reply(fault="quit"), GOOD)
    assert ask_verdict(model_at(ollama)).attempts == 2
    assert ollama.requests[1].body["options"]["temperature"] > ollama.requests[0].body["options"]["temperature"]


@pytest.mark.parametrize("version", ["0.30.0-rc1", "0.32.15", "1.0.0", "0.0.0"])
def test_newer_servers_get_no_shift_which_would_reload_the_agents_model(ollama, version):
    ollama.version = version
    ask_verdict(model_at(ollama))
    assert [(chat.body["truncate"], "shift" in chat.body) for chat in ollama.sight_tests + ollama.requests] == [
        (False, False)
    ] * 2


def test_unicode_line_separators_in_a_reply_stay_text(ollama):
    ollama.queue('{"label": "a\u0085b\u2028c", "count": 2}')
    assert ask_verdict(model_at(ollama)).reply.label == "a\u0085b\u2028c"

import pytest

from local_eyes.ask import choose_model, expected_model, sight
from tests.asking import failure, model_at, settings_for
from tests.stand_ins import Gemini, Ollama, OpenAI, Reply
from tests.stand_ins.script import read_digits


@pytest.mark.parametrize("service", [Ollama, OpenAI])
def test_a_blind_model_is_refused_and_not_tested_on_every_call(service):
    with service(blind=True) as server:
        for _ in range(2):
            assert "LOCAL_EYES_SIGHT_TEST=0" in failure("model_blind", model_at, server).fix
        assert len(server.sight_tests) == sight.TRIES
        failure("model_blind", expected_model, settings_for(server))
        assert model_at(server, sight_test=False)


def test_the_code_is_only_in_the_picture(ollama):
    ollama.blind = True
    failure("model_blind", model_at, ollama)
    codes = [read_digits(chat.images[0]) for chat in ollama.sight_tests]
    assert len(set(codes)) > 1
    assert len({chat.text for chat in ollama.sight_tests}) == 1
    assert not any(code.encode() in chat.image_bytes[0] for code, chat in zip(codes, ollama.sight_tests, strict=True))


@pytest.mark.parametrize(("wording", "passes"), [("The number is {}.", True), ("One of: 01234; {}; 04321", False)])
def test_prose_counts_but_guessing_does_not(ollama, wording, passes):
    model = model_at(ollama, sight_test=False)
    ollama.reply_to = lambda chat: (Reply(wording.format(read_digits(chat.images[0]))), 0)
    assert sight._passes_one_try(model) == passes


def test_a_pass_holds_until_the_server_or_the_weights_change(ollama):
    first = model_at(ollama)
    model_at(ollama)
    assert len(ollama.sight_tests) == 1
    ollama.version = "0.30.0"
    assert model_at(ollama).identity == first.identity
    ollama.install("gemma4:e4b", weights="new")
    assert model_at(ollama).identity != first.identity
    assert len(ollama.sight_tests) == 3


def test_a_failure_is_forgotten_in_time(ollama, monkeypatch):
    ollama.blind = True
    failure("model_blind", model_at, ollama)
    ollama.blind = False
    monkeypatch.setattr(sight, "FAILURE_KEPT_S", 0)
    assert model_at(ollama).name == "gemma4:e4b"


def test_a_blind_model_gives_way_to_the_next(ollama):
    ollama.blind = True
    failure("model_blind", model_at, ollama)
    ollama.blind = False
    ollama.install("other:latest")
    assert model_at(ollama, backend="auto").name == "other:latest"


def test_a_crash_during_the_test_is_no_verdict(ollama):
    ollama.reply_to = lambda _: (Reply(fault="die"), 0)
    failure("model_unavailable", model_at, ollama)
    del ollama.reply_to
    assert model_at(ollama).name == "gemma4:e4b"


def test_a_state_folder_that_cannot_be_written_costs_one_test(ollama, tmp_path):
    (tmp_path / "file").touch()
    for _ in range(2):
        model_at(ollama, state_dir=tmp_path / "file" / "state")
    assert len(ollama.sight_tests) == 1


def test_the_expected_model_is_found_without_asking_it(ollama):
    identity = expected_model(settings_for(ollama)).identity
    assert "/api/chat" not in ollama.paths
    assert identity == model_at(ollama).identity


def test_hosted_models_and_none_are_not_tested():
    with Gemini() as gemini:
        assert model_at(gemini).identity == "gemini:gemma-4-31b-it"
        failure("model_unavailable", choose_model, settings_for(gemini, backend="none"))
        assert gemini.paths == []

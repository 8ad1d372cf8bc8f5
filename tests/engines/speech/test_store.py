import hashlib
import random
import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from huggingface_hub import constants

from local_eyes import transcribe_audio
from local_eyes.engines.speech import cache
from local_eyes.engines.speech.catalogue import MODELS
from local_eyes.engines.speech.download import ATTEMPTS
from local_eyes.engines.speech.store import fetch_model, stored_models
from tests.asking import failure
from tests.stand_ins.web import Page, WebServer
from tests.surfaces import DEMO

MEBIBYTE = 2**20
WEIGHTS = random.Random(0).randbytes(3 * MEBIBYTE)
MODEL = replace(MODELS["sensevoice"], weights_sha256=hashlib.sha256(WEIGHTS).hexdigest(), megabytes=3)
FILES = f"/{MODEL.repository}/resolve/{MODEL.revision}"


def point_hub_at(monkeypatch, url):
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")


def ranged(visit):
    first = int(visit.headers.get("range", "bytes=0-")[6:-1])
    return Page(WEIGHTS[first:], status=206 if first else 200)


def broken_off(_visit):
    return Page(iter([WEIGHTS[: MEBIBYTE + 10]]), headers={"Content-Length": len(WEIGHTS)})


def in_turn(*answers):
    waiting = list(answers)
    return lambda visit: waiting.pop(0)(visit)


@pytest.fixture
def hub(monkeypatch):
    with WebServer() as server:
        point_hub_at(monkeypatch, server.url)
        monkeypatch.setitem(MODELS, MODEL.name, MODEL)
        server.pages[f"{FILES}/tokens.txt"] = "a 0\n"
        server.serve = lambda weights: server.pages.update({f"{FILES}/{MODEL.weights}": weights})
        server.ranges = lambda: [v.headers.get("range") for v in server.visits if v.path.endswith(MODEL.weights)]
        server.serve(ranged)
        yield server


def fetch(folder, progress=lambda *_: None):
    return fetch_model(MODEL.name, folder, progress) / MODEL.weights


def test_a_model_is_fetched_once_with_progress_and_no_credentials(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    reports = []
    assert fetch(tmp_path, lambda done, total, _: reports.append((done, total))).read_bytes() == WEIGHTS
    assert reports[-3:] == [(1, 3), (2, 3), (3, 3)]
    assert "hf_secret" not in str(hub.visits)
    assert stored_models(tmp_path) == [MODEL.name]
    hub.visits.clear()
    fetch(tmp_path)
    assert not hub.visits


def test_a_broken_download_is_resumed(hub, tmp_path):
    hub.serve(in_turn(broken_off, ranged))
    assert fetch(tmp_path).read_bytes() == WEIGHTS
    assert hub.ranges() == [None, f"bytes={MEBIBYTE}-"]


def test_the_next_call_goes_on_where_a_failed_one_stopped(hub, tmp_path):
    hub.serve(in_turn(*[broken_off] * ATTEMPTS, ranged))
    failure("download_failed", fetch, tmp_path)
    assert stored_models(tmp_path) == []
    assert fetch(tmp_path).read_bytes() == WEIGHTS
    assert hub.ranges()[-1] == f"bytes={MEBIBYTE}-"


def test_wrong_bytes_are_never_kept(hub, tmp_path):
    hub.serve(WEIGHTS[::-1])
    assert "checksum" in failure("download_failed", fetch, tmp_path).message
    hub.serve(ranged)
    assert fetch(tmp_path).read_bytes() == WEIGHTS


def test_a_model_damaged_on_disk_is_fetched_again(hub, tmp_path):
    fetch(tmp_path).write_bytes(b"half")
    assert stored_models(tmp_path) == []
    assert fetch(tmp_path).read_bytes() == WEIGHTS


def test_callers_at_the_same_time_share_one_download(hub, tmp_path):
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: fetch(tmp_path).read_bytes() == WEIGHTS, range(3))) == [True] * 3
    assert hub.ranges() == [None]


def test_a_refusal_names_the_model_and_the_command(hub, tmp_path):
    hub.serve(Page(status=403))
    error = failure("download_failed", fetch, tmp_path)
    assert "403" in error.message
    assert "`local-eyes-cli pull sensevoice`" in error.fix


def test_a_folder_that_cannot_be_written_names_the_setting(hub, tmp_path):
    (tmp_path / "file").touch()
    assert "LOCAL_EYES_MODEL_DIR" in failure("write_failed", fetch, tmp_path / "file" / "models").fix


def test_offline_the_error_says_what_to_fetch(tmp_path, monkeypatch):
    cache.clear()
    monkeypatch.setenv("LOCAL_EYES_MODEL_DIR", str(tmp_path))
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        point_hub_at(monkeypatch, f"http://127.0.0.1:{never_listening.getsockname()[1]}")
        error = failure("download_failed", transcribe_audio, DEMO / "speech.ogg")
    assert "openai/whisper-base" in error.message
    assert "`local-eyes-cli pull`" in error.fix

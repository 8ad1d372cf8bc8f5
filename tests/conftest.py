"""Every test runs with clean settings, its own folders and no model, whatever the machine has."""

import pytest

from local_eyes import api, settings
from local_eyes.engines.imaging import compiled
from local_eyes.runtime.runner import Runner
from local_eyes.settings import Settings


@pytest.fixture(autouse=True)
def clean_settings(monkeypatch, tmp_path_factory):
    for field in Settings.model_fields.values():
        # Speech models are shared between runs: they are a large download.
        if field.alias != "LOCAL_EYES_MODEL_DIR":
            monkeypatch.delenv(field.alias, raising=False)
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setattr(settings, "CHECKOUT", None)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    for name in ("cache", "state", "output"):
        monkeypatch.setenv(f"LOCAL_EYES_{name.upper()}_DIR", str(home / name))
    monkeypatch.setenv("LOCAL_EYES_BACKEND", "none")
    compiled.keep_in(settings.load_settings().compiled_folder)
    monkeypatch.setattr(api, "_runner", runner := Runner())
    yield
    runner.close()


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def ollama(monkeypatch):
    """A stand-in Ollama on loopback, chosen as the backend."""
    from tests.stand_ins import Ollama

    with Ollama() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def note(tmp_path):
    """A picture that says `Hello world`."""
    from tests.pictures import saved_text

    return saved_text(tmp_path / "note.png", "Hello world")

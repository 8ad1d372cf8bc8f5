"""Cache entries as earlier releases wrote them. The files in `stored/` are never changed."""

import json
import shutil
from pathlib import Path

import pytest

from local_eyes import api, describe_image
from local_eyes.runtime import cache
from local_eyes.runtime.runner import Runner
from local_eyes.tools import load_tool
from tests.surfaces import DEMO

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize(
    "path", sorted(STORED.glob("*/*.json")), ids=lambda path: f"{path.parent.name}-{path.stem[:8]}"
)
def test_an_entry_opens_whole(path):
    entry, written = cache.CacheEntry.model_validate_json(path.read_bytes()), json.loads(path.read_bytes())
    result = load_tool(entry.tool).result.model_validate(entry.result)
    assert entry.model_dump(mode="json") == written
    assert result.model_dump(mode="json", exclude_unset=True) == written["result"]


@pytest.mark.parametrize("release", sorted(STORED.iterdir()), ids=lambda path: path.name)
def test_a_models_answer_is_still_replayed_with_no_model(release, tmp_path, monkeypatch, ollama):
    monkeypatch.setenv("LOCAL_EYES_CACHE", "1")
    monkeypatch.setenv("LOCAL_EYES_CACHE_DIR", str(shutil.copytree(release, tmp_path / "stored")))
    monkeypatch.setattr(cache, "RECORDED", tmp_path / "none")
    monkeypatch.setattr(api, "_runner", Runner())
    ollama.stop()
    entries = [json.loads(path.read_bytes()) for path in release.iterdir()]
    [stored] = [entry["result"] for entry in entries if entry["tool"] == "describe_image"]
    result = describe_image(str(DEMO / "broken_form.png"), question="Which error is shown at the top?")
    assert result.model_dump(mode="json", include=set(stored)) == stored

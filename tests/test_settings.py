import sys

import pytest

from local_eyes import LocalEyesError, settings
from local_eyes.settings import load_settings


def test_flags_beat_the_environment_which_beats_files(tmp_path, monkeypatch):
    monkeypatch.setattr(settings, "CHECKOUT", tmp_path)
    (tmp_path / ".env").write_text("OLLAMA_MODEL=checkout\nGEMINI_MODEL=checkout\nLOCAL_EYES_MAX_SIDE=100\n")
    (named := tmp_path / "named.env").write_text("GEMINI_MODEL=named\nLOCAL_EYES_MAX_SIDE=200\n")
    monkeypatch.setenv("LOCAL_EYES_MAX_SIDE", "300")
    loaded = load_settings(named, backend="gemini")
    assert (loaded.ollama_model, loaded.gemini_model, loaded.max_side) == ("checkout", "named", 300)
    assert loaded.backend == "gemini"


def test_the_working_folder_cannot_redirect_pictures(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("OLLAMA_HOST=elsewhere.invalid\n")
    monkeypatch.chdir(tmp_path)
    assert load_settings().ollama_host == "127.0.0.1:11434"


def test_a_file_saved_on_windows_works(tmp_path):
    (file := tmp_path / "windows.env").write_bytes(
        b"\xef\xbb\xbfOLLAMA_MODEL=seer\r\nLOCAL_EYES_TOOLS=status, read_ui\r\n"
    )
    loaded = load_settings(file)
    assert (loaded.ollama_model, loaded.tools) == ("seer", ("status", "read_ui"))


@pytest.mark.parametrize(("name", "value"), [("LOCAL_EYES_BACKEND", "olama"), ("LOCAL_EYES_DEADLINE", "soon")])
def test_a_bad_value_names_its_variable(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(LocalEyesError, match=name):
        load_settings()


def test_a_missing_or_unreadable_file_is_an_error(tmp_path):
    with pytest.raises(LocalEyesError, match="does not exist"):
        load_settings(tmp_path / "missing.env")
    (file := tmp_path / "wide.env").write_text("OLLAMA_MODEL=seer", encoding="utf-16")
    with pytest.raises(LocalEyesError, match="UTF-8"):
        load_settings(file)


def test_a_relative_folder_starts_beside_its_file(tmp_path):
    (file := tmp_path / "named.env").write_text("LOCAL_EYES_ROOT=pictures\n")
    assert load_settings(file).root == tmp_path / "pictures"


def loaded_from(tmp_path, text):
    (file := tmp_path / "named.env").write_text(text)
    return load_settings(file)


@pytest.mark.parametrize(
    "text",
    [
        "local_eyes_root=pictures",
        "export Local_Eyes_Root = 'pictures' # mine",
        "base=pic\nLOCAL_EYES_ROOT=${base}tures",
        "LOCAL_EYES_ROOT=${NEVER_SET:-pictures}",
        "LOCAL_EYES_ROOT=pictures\nLOCAL_EYES_ROOT=",
        "# LOCAL_EYES_ROOT: /\nanother program's line\nGEMINI_API_KEY=${NEVER_SET}\nLOCAL_EYES_ROOT=pictures",
        'CERTIFICATE="one\ntwo"\nLOCAL_EYES_PORT=8765\nLOCAL_EYES_ROOT=pictures',
    ],
)
def test_a_root_that_can_be_understood_is_honoured(tmp_path, text):
    assert loaded_from(tmp_path, text).root == tmp_path / "pictures"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("\n\nLOCAL_EYES_ROOT: /secret", "line 3: LOCAL_EYES_ROOT"),
        ("LOCAL_EYES_ROOT:/secret", "LOCAL_EYES_ROOT"),
        ("LOCAL_EYES_ROOT /secret", "LOCAL_EYES_ROOT"),
        ("set LOCAL_EYES_ROOT=/secret", "LOCAL_EYES_ROOT"),
        ('$env:LOCAL_EYES_ROOT = "/secret"', "LOCAL_EYES_ROOT"),
        ('"LOCAL_EYES_ROOT"="/secret"', "LOCAL_EYES_ROOT"),
        ('LOCAL_EYES_ROOT="/secret', "quote"),
        ('LOCAL_EYES_ROOT="C:\\new\\secret"', "LOCAL_EYES_ROOT"),
        ('OTHER="open\nLOCAL_EYES_ROOT="/secret"', "quote"),
        ('OTHER="open\nLOCAL_EYES_ROOT=/secret\nLAST=closed"', "quote"),
        ('OLLAMA_MODEL="open\nLOCAL_EYES_ROOT=/secret\nLAST=closed"', "quote"),
        ("LOCAL_EYES_ROOT=${NEVER_SET}", "NEVER_SET"),
        ("LOCAL_EYES_ROOT=${NEVER_SET}/", "NEVER_SET"),
        ("OPENAI_BASE_URL=${NEVER_SET}", "NEVER_SET"),
        ("LOCAL_EYES_ROOT_DIR=/secret", "Rename it to LOCAL_EYES_ROOT"),
        ("LOCALEYES_ROOT=/secret", "Rename it to LOCAL_EYES_ROOT"),
        ("LOCAL_EYES_TOKN=secret", "Rename it to LOCAL_EYES_TOKEN"),
        ("\0".join("LOCAL_EYES_ROOT=/secret"), "UTF-8"),
    ],
)
def test_a_guard_that_cannot_be_understood_stops_the_start(tmp_path, text, said):
    with pytest.raises(LocalEyesError, match=said) as refusal:
        loaded_from(tmp_path, text)
    assert refusal.value.code == "bad_setting"
    assert "secret" not in str(refusal.value)


def test_the_environment_may_use_any_letter_case(tmp_path, monkeypatch):
    monkeypatch.setenv("local_eyes_root", str(tmp_path))
    assert load_settings().root == tmp_path


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_broken_link_is_not_an_absent_file(tmp_path, monkeypatch):
    monkeypatch.setattr(settings, "CHECKOUT", tmp_path)
    (tmp_path / ".env").symlink_to(tmp_path / "unmounted")
    with pytest.raises(LocalEyesError, match="cannot be read"):
        load_settings()

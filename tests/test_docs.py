"""The manual's examples run, and what it points to exists."""

import json
import os
import re
import shlex
from pathlib import Path

import pytest

from local_eyes import analyze_video, extract_text, read_ui
from tests.surfaces import DEMO, ROOT, run_cli

README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = {page: page.read_text(encoding="utf-8") for page in [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]}


def commands(text):
    """Each command in a code block that reads a demo file, or needs no file."""
    command = r"^ *(?:uv run )?local-eyes-cli (.*demo/.*|(?:cache|setup) [a-z].*|status *(?:#.*)?$)"
    return [shlex.split(line, comments=True) for line in re.findall(command, text.replace("\\\n", ""), re.MULTILINE)]


EXAMPLES = [words for text in PAGES.values() for words in commands(text)]
REPLAYS = [words for words in commands(README) if "--cache" in words]


@pytest.mark.parametrize("words", REPLAYS, ids=" ".join)
def test_the_readmes_demos_replay_with_no_model_and_no_download(words, ollama, tmp_path, monkeypatch):
    ollama.stop()
    monkeypatch.setenv("LOCAL_EYES_BACKEND", "auto")
    monkeypatch.setenv("LOCAL_EYES_MODEL_DIR", str(tmp_path))
    finished = run_cli(*words, cwd=ROOT)
    assert (finished.returncode, json.loads(finished.stdout)["_meta"]["cached"]) == (0, True)


def test_the_readme_shows_real_output():
    shown = json.loads(re.search(r"```json\n(.*?)```", README, re.DOTALL)[1])
    real = json.loads(run_cli("read_ui", "demo/broken_form.png", cwd=ROOT).stdout)
    for name, items in shown.items():
        for item in items:
            # Boxes may be a pixel off on another processor.
            assert item | {"box": pytest.approx(item["box"], abs=2)} in real[name]


def test_the_quoted_outline_and_mark_are_real():
    def without_points(outline):
        return re.sub(r" @\d+,\d+", "", outline).strip()

    real = read_ui(DEMO / "dashboard.png", format="outline")
    assert f"`target` is `{real.marks[0].target}`" in README
    for page in (README, PAGES[ROOT / "docs/structure.md"]):
        assert without_points(re.search(r"```text\n(.*?)```", page, re.DOTALL)[1]) in without_points(real.outline)


def test_the_readmes_chart_is_real():
    shown = re.search(r"```markdown\n(.*?)\n```", README, re.DOTALL)[1]
    assert extract_text(ROOT / "docs/profit.png", format="markdown").text == shown


@pytest.mark.parametrize("words", [words for words in EXAMPLES if words not in REPLAYS], ids=" ".join)
def test_command_examples_run(words, ollama, tmp_path, monkeypatch):
    if words[0] == "setup":
        for name in ("HOME", "USERPROFILE"):
            monkeypatch.setenv(name, str(tmp_path))
    words, piped = (words[:-2], ROOT / words[-1]) if "<" in words else (words, Path(os.devnull))
    with piped.open("rb") as file:
        finished = run_cli(*words, cwd=ROOT, stdin=file)
    assert finished.returncode == 0, finished.stdout + finished.stderr


def test_the_quoted_layout_issue_is_real():
    (issue,) = read_ui(DEMO / "broken_form.png").layout_issues
    assert f"> {issue.description}\n" in PAGES[ROOT / "docs/checking-a-fix.md"]


def test_the_quoted_toast_is_real():
    shown = json.loads(re.search(r"```json\n(.*?)```", PAGES[ROOT / "docs/video.md"], re.DOTALL)[1])
    events = analyze_video(DEMO / "recording.mp4", mode="text").model_dump(mode="json")["text_events"]
    assert shown | {"box": pytest.approx(shown["box"], abs=2)} in events


def test_python_examples_run(ollama, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = [code for text in PAGES.values() for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL)]
    assert examples
    for code in examples:
        exec(code, {"__name__": "example"})


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_each_security_promise_has_its_test():
    tests = "".join(file.read_text(encoding="utf-8") for file in ROOT.glob("tests/**/test_*.py"))
    for name in re.findall(r"`(test_\w+)`", PAGES[ROOT / "SECURITY.md"]):
        assert f"def {name}(" in tests

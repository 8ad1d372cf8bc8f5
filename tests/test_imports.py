"""Imports run one way, and the quick paths load no heavy library."""

import ast
import os

import pytest

from tests.surfaces import ROOT, run_cli

# A module may import from its own layer and from those after it.
LAYERS = [
    {"cli", "server", "api"},
    {"runtime", "clients"},
    {"tools"},
    {"tool", "call"},
    {"ask", "arguments"},
    {"backends", "media"},
    {"engines"},
    {"results", "events", "json_schema", "extras", "files"},
    {"settings"},
    {"env_file"},
    {"errors"},
]
HEAVY = {"numpy", "PIL", "cv2", "openvino", "ctranslate2", "pypdfium2", "mcp", "openai", "httpx2", "rich"}


def imported_parts(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("local_eyes"):
            yield from {f"{node.module}.{alias.name}".split(".")[1] for alias in node.names}


def test_imports_run_one_way():
    depth = {part: number for number, layer in enumerate(LAYERS) for part in layer}
    package = ROOT / "local_eyes"
    for file in set(package.rglob("*.py")) - {package / "__init__.py"}:
        own = file.relative_to(package).parts[0].removesuffix(".py")
        for part in imported_parts(file):
            assert depth[part] >= depth[own], f"{file} imports {part}"
            assert (own, part) != ("engines", "settings"), f"{file}: engines know nothing of settings"


def loaded_by(*words):
    finished = run_cli(*words, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert finished.returncode == 0
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in finished.stderr.splitlines()}


@pytest.mark.parametrize("words", [["--help"], ["read_ui", "--help"]])
def test_help_loads_nothing_heavy(words):
    assert not loaded_by(*words) & HEAVY


def test_a_cache_hit_loads_nothing_heavy(note, ollama):
    assert loaded_by("read_ui", note, "--cache") & HEAVY
    assert not loaded_by("read_ui", note, "--cache") & HEAVY

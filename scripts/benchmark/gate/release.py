"""Whether results have changed since the last release, in which case `ENGINES_VERSION` must have been raised."""

import hashlib
import json
from importlib.metadata import version
from pathlib import Path

from local_eyes.engines import ENGINES_VERSION

ROOT = Path(__file__).parents[3]
RECORD = Path(__file__).parent / "release.json"
# All that a result can depend on.
MAKERS = ["local_eyes/engines", "local_eyes/media", "local_eyes/tools", "uv.lock"]
# Processors round differently: a box by a pixel or two, a time or a confidence by hundredths.
SLACK = {int: 2, float: 0.1}


def digest_of_makers():
    files = (file for maker in MAKERS for file in (ROOT / maker, *sorted((ROOT / maker).rglob("*"))))
    digest = hashlib.sha256()
    for file in files:
        if file.is_file() and "__pycache__" not in file.parts:
            digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def difference(old, new, path=""):
    """Where two results first differ, or None."""
    if isinstance(old, dict) and isinstance(new, dict):
        parts = ((old.get(name), new.get(name), name) for name in old | new)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        parts = zip(old, new, range(len(old)), strict=True)
    else:
        near = type(old) is type(new) and type(old) in SLACK and abs(old - new) <= SLACK[type(old)]
        return None if old == new or near else path
    return next(filter(None, (difference(one, other, f"{path}/{name}") for one, other, name in parts)), None)


def unannounced(release, results):
    """The results that differ from the release's while the engines' version does not."""
    # With the very same code, a difference is this processor's.
    if release["engines"] < ENGINES_VERSION or release["makers"] == digest_of_makers():
        return []
    found = (difference(old, results[name], name) for name, old in release["results"].items() if name in results)
    return list(filter(None, found))


def faults(results, releasing=False):
    release = json.loads(RECORD.read_text(encoding="utf-8"))
    if changed := unannounced(release, results):
        yield (
            f"Results differ from those of {release['version']} ({', '.join(changed[:5])}), so cached ones are stale. "
            "Raise ENGINES_VERSION in local_eyes/engines/__init__.py."
        )
    if not releasing and release["version"] != version("local-eyes"):
        yield f"The recorded release is {release['version']}. Record this one with --release."


def record(results):
    head = {"version": version("local-eyes"), "engines": ENGINES_VERSION, "makers": digest_of_makers()}
    lines = (
        f"{json.dumps(name)}:{json.dumps(result, ensure_ascii=False, separators=(',', ':'))}"
        for name, result in results.items()
    )
    RECORD.write_text(json.dumps(head)[:-1] + ', "results": {\n' + ",\n".join(lines) + "\n}}\n", encoding="utf-8")

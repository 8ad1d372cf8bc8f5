"""Time every tool through MCP, the CLI and Python, cold and warm, beside whichever peers are installed.

uv run --with rapidocr --with onnxruntime --with scenedetect python -m scripts.benchmark [FOLDER]

With a FOLDER its files are timed instead of generated ones; NAME.txt beside a file is its true text.
"""

import argparse
import os
import re
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import mean

from scripts.benchmark import inputs, readers
from scripts.benchmark.memory import PeakMemory

SURFACES = {"mcp": readers.over_mcp, "cli": readers.by_cli, "python": readers.in_python}
NEED_A_MODEL = ("extract_data",)


def words_read(result: dict) -> str | None:
    if "elements" in result:
        return " ".join(f"{element['label']} {element['value'] or ''}" for element in result["elements"])
    return " ".join(segment["text"] for segment in result.get("segments", [])) or result.get("text")


def word_f1(samples: list[inputs.Sample], results: list[dict]) -> str:
    right = total = 0
    for sample, result in zip(samples, results, strict=True):
        if "code" in result:
            return f"failed: {result['code']}"
        if sample.truth and (read := words_read(result)) is not None:
            wanted, given = (Counter(re.findall(r"\w+", text.lower())) for text in (sample.truth, read))
            right, total = right + (wanted & given).total(), total + wanted.total() + given.total()
    return f"{2 * right / total:.3f}" if total else ""


def print_rows(tool: str, kind: str, size: str, samples: list[inputs.Sample], surfaces: list[str]) -> None:
    ways = {name: partial(SURFACES[name], tool) for name in surfaces}
    ways |= {name: partial(readers.in_python, name) for name in readers.installed_peers(tool, kind)}
    for name, read in ways.items():
        with PeakMemory() as peak:
            seconds, results = zip(*read([inputs.arguments_for(tool, sample.path) for sample in samples]), strict=True)
        later = f"{mean(seconds[1:]):.2f}" if seconds[1:] else ""
        cells = [tool, size, name, f"{seconds[0]:.2f}", later, word_f1(samples, list(results)), f"{peak.megabytes:.0f}"]
        print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--backend", default="none", help="with a model, the tools that need one are timed too")
    parser.add_argument("--tools", nargs="+")
    parser.add_argument("--kinds", nargs="+", choices=inputs.KINDS, default=list(inputs.KINDS))
    parser.add_argument("--sizes", nargs="+", choices=["small", "large"], default=["small", "large"])
    parser.add_argument("--surfaces", nargs="+", choices=SURFACES, default=list(SURFACES))
    options = parser.parse_args()
    print("| Tool | Input | Through | Cold s | Then s | Word F1 | Peak MB |\n" + "| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        settings = {"BACKEND": options.backend, "CACHE": "0", "DEADLINE": "0", "MAX_CHARS": "0", "OUTPUT_DIR": scratch}
        os.environ.update({f"LOCAL_EYES_{name}": value for name, value in settings.items()})
        for kind in options.kinds:
            tools = [tool for tool in inputs.TOOLS_FOR[kind] if tool in (options.tools or [tool])]
            tools = [tool for tool in tools if options.backend != "none" or tool not in NEED_A_MODEL]
            if options.folder:
                cases = [(f"your {kind}s", inputs.own_files(options.folder.resolve(), kind))]
            else:
                cases = (inputs.generated(Path(scratch), kind, size == "large") for size in options.sizes if tools)
            for size, samples in cases:
                for tool in tools if samples else ():
                    print_rows(tool, kind, size, samples, options.surfaces)


main()

"""Time every tool through MCP, the CLI and Python, beside whichever peers are installed.

uv run --with rapidocr --with onnxruntime --with scenedetect python -m scripts.benchmark [FOLDER]

A row is one new process, which reads a small file (cold), another small one (warm) and a large one. Growth is the
large file's time over the warm one's, divided by the ratio of their sizes: above 1, time grows faster than the input.
With a FOLDER its files are timed instead, and NAME.txt beside a file is its true text.
"""

import argparse
import os
import re
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from scripts.benchmark import callers, inputs
from scripts.benchmark.inputs import Input, Sample
from scripts.benchmark.memory import PeakMemory
from tests.stand_ins import Ollama
from tests.stand_ins.searxng import SearXNG

SURFACES = {"mcp": callers.over_mcp, "cli": callers.by_cli, "python": callers.in_python}
COLUMNS = ["Call", "Small; large input", "Through", "Cold s", "Warm s", "Large s", "Growth", "Word F1", "Peak MB"]


@dataclass(frozen=True)
class Case:
    tool: str
    input: Input | None
    options: dict = field(default_factory=dict)
    peers: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        shown = [f"{name}={value}" for name, value in self.options.items() if isinstance(value, str | bool)]
        return " ".join([self.tool, *shown])


CASES = [
    Case("extract_text", inputs.SCREEN, peers=("rapidocr", "tesseract")),
    Case("extract_text", inputs.SCREEN, {"format": "markdown"}),
    Case("read_ui", inputs.SCREEN),
    Case("read_ui", inputs.SCREEN, {"style": True, "format": "outline"}),
    Case("compare_ui", inputs.SCREEN_PAIR, {"expect": ["no layout issues"]}),
    Case("describe_image", inputs.SCREEN),
    Case("describe_image", inputs.CHARTS),
    Case("describe_image", inputs.DIAGRAM),
    Case("extract_text", inputs.PROSE_PDF, peers=("pdfium",)),
    Case("extract_text", inputs.PROSE_PDF, {"find": "refund ticket"}),
    Case("analyze_document", inputs.PROSE_PDF),
    Case("extract_text", inputs.TABLES_PDF, {"format": "markdown"}),
    Case("extract_text", inputs.WORD_FILE, {"format": "markdown"}),
    Case("extract_text", inputs.WORKBOOK),
    Case(
        "extract_data", inputs.TABLES_PDF, {"schema": {"type": "object", "properties": {"total": {"type": "number"}}}}
    ),
    Case("analyze_video", inputs.SLIDESHOW, peers=("scenedetect",)),
    Case("analyze_video", inputs.CHECKOUTS, {"mode": "steps"}),
    Case("get_frames", inputs.SLIDESHOW, {"times": [1]}),
    Case("probe_media", inputs.SLIDESHOW),
    Case("transcribe_audio", inputs.DIALOGUE),
    Case("fetch_media", inputs.PROSE_PDF),
    Case("search_media", None, {"query": "heron"}),
    Case("status", None),
]


def source_arguments(tool: str, sample: Sample, web: SearXNG) -> dict:
    if tool == "fetch_media":
        web.pages[f"/{sample.path.name}"] = sample.path.read_bytes()
        return {"url": f"{web.url}/{sample.path.name}"}
    path = str(sample.path)
    special = {
        "compare_ui": {"before": str(sample.before), "after": path},
        "describe_image": {"path_or_url": path},
        "probe_media": {"paths": [path]},
    }
    return special.get(tool, {"path": path})


def words_read(result: dict) -> str | None:
    if result.get("elements"):
        return " ".join(f"{element['label']} {element['value'] or ''}" for element in result["elements"])
    return " ".join(segment["text"] for segment in result.get("segments", [])) or result.get("text") or None


def word_f1(samples: list[Sample], results: list[dict]) -> str:
    if failure := next((result for result in results if "code" in result), None):
        return f"failed: {failure['code']}"
    right = total = 0
    for sample, result in zip(samples, results, strict=False):
        if sample.truth and (read := words_read(result)) is not None:
            wanted, given = (Counter(re.findall(r"\w+", text.lower())) for text in (sample.truth, read))
            right, total = right + (wanted & given).total(), total + wanted.total() + given.total()
    return f"{2 * right / total:.3f}" if total else ""


def time_cells(seconds: list[float], generated: Input | None) -> list[str]:
    cold, *later = seconds
    if not generated:
        return [f"{cold:.2f}", f"{mean(later):.3f}" if later else "", "", ""]
    warm, large = later
    return [f"{cold:.2f}", f"{warm:.3f}", f"{large:.2f}", f"{large / warm * generated.small / generated.large:.2f}"]


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def run_case(case: Case, samples: list[Sample], generated: Input | None, surfaces: list[str], web: SearXNG) -> None:
    calls = [source_arguments(case.tool, sample, web) | case.options for sample in samples] or [case.options] * 3
    ways: dict[str, Callable] = {name: partial(SURFACES[name], case.tool) for name in surfaces}
    ways |= {peer: partial(callers.in_python, peer) for peer in case.peers if callers.is_installed(peer)}
    size = f"{generated.small}; {generated.large} {generated.unit}" if generated else "yours" * bool(samples)
    for way, read in ways.items():
        with PeakMemory() as peak:
            seconds, results = map(list, zip(*read(calls), strict=True))
        measured = [*time_cells(seconds, generated), word_f1(samples, results), f"{peak.megabytes:.0f}"]
        print_row([case.name, size, way, *measured])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument(
        "--backend", default="none", help="with none, extract_data asks a stand-in that answers at once"
    )
    parser.add_argument("--tools", nargs="+", choices=sorted({case.tool for case in CASES}), metavar="TOOL")
    parser.add_argument("--inputs", default="", metavar="REGEX", help="only inputs whose name matches, such as PDF")
    parser.add_argument("--surfaces", nargs="+", choices=SURFACES, default=list(SURFACES))
    options = parser.parse_args()
    cases = [case for case in CASES if case.tool in (options.tools or [case.tool])]
    cases = [case for case in cases if re.search(options.inputs, case.input.unit if case.input else "")]
    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    with tempfile.TemporaryDirectory() as scratch, Ollama() as model, SearXNG() as web:
        web.add("https://news.test/herons", "Herons return", "They nest early.")
        settings = {"BACKEND": options.backend, "CACHE": "0", "DEADLINE": "0", "MAX_CHARS": "0"}
        settings |= {"OUTPUT_DIR": scratch, "STATE_DIR": scratch, "ALLOW_PRIVATE_URLS": "1"}
        os.environ.update({f"LOCAL_EYES_{name}": value for name, value in settings.items()}, SEARXNG_BASE_URL=web.url)
        generated = cache(lambda kind: kind.generated(Path(scratch)))
        for case in cases:
            samples = []
            if case.input:
                samples = case.input.found_in(options.folder.resolve()) if options.folder else generated(case.input)
            needs_stand_in = case.tool == "extract_data" and options.backend == "none"
            if samples or not options.folder:
                with patch.dict(os.environ, model.environment if needs_stand_in else {}):
                    run_case(case, samples, None if options.folder else case.input, options.surfaces, web)


if __name__ == "__main__":
    main()

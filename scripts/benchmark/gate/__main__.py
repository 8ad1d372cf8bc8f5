"""The accuracy gate: a small fixed set with a floor for each figure, and a check that changed results are announced.

uv run python -m scripts.benchmark.gate [--floors] [--release]
"""

import argparse
import json
import math
import os
import sys
from pathlib import Path

import local_eyes
from scripts.benchmark.gate import release
from scripts.benchmark.gate.figures import score

HERE = Path(__file__).parent
PICTURES, FLOORS, DEMO = HERE / "pictures", HERE / "floors.json", release.ROOT / "demo"
# A floor lies one miss under the figure, or this share when that is more: processors round differently.
MARGIN = 0.01
# These have no truth here. They bring the other tools into the comparison with the last release.
MORE_CALLS = {
    "style": ("read_ui", {"path": DEMO / "broken_form.png", "style": True}),
    "comparison": ("compare_ui", {"before": DEMO / "broken_form.png", "after": DEMO / "fixed_form.png"}),
    "description": ("describe_image", {"path_or_url": PICTURES / "table-1.png"}),
    "video": ("analyze_video", {"path": DEMO / "recording.mp4", "mode": "text"}),
    "speech": ("transcribe_audio", {"path": DEMO / "speech.ogg"}),
}


def run(truths):
    os.environ.update(
        LOCAL_EYES_BACKEND="none", LOCAL_EYES_CACHE="0", LOCAL_EYES_DEADLINE="0", LOCAL_EYES_MAX_CHARS="0"
    )
    calls = {
        name: ("read_ui" if "controls" in truth else "extract_text", {"path": PICTURES / name})
        for name, truth in truths.items()
    }
    return {
        name: getattr(local_eyes, tool)(**arguments).model_dump(mode="json", exclude={"meta"})
        for name, (tool, arguments) in (calls | MORE_CALLS).items()
    }


def floor_under(right, total):
    return max(0, math.floor(1000 * (right / total - max(MARGIN, 1 / total))) / 1000)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--floors", action="store_true", help="set each floor just under today's figure")
    parser.add_argument("--release", action="store_true", help="record today's results as the release's")
    options = parser.parse_args()
    truths = json.loads((PICTURES / "truth.json").read_text(encoding="utf-8"))
    results = run(truths)
    figures = score(truths, results)
    if options.floors:
        floors = {name: floor_under(right, total) for name, (right, total, _) in figures.items()}
        FLOORS.write_text(json.dumps(floors, indent=2) + "\n", encoding="utf-8")
    floors = json.loads(FLOORS.read_text(encoding="utf-8"))
    print("| Figure | Right | Share | Floor | Missed in |\n" + "|---" * 5 + "|")
    for name, (right, total, files) in figures.items():
        print(f"| {name} | {right} of {total} | {right / total:.3f} | {floors[name]} | {' '.join(files)} |")
    faults = [
        f"`{name}` is under its floor." for name, (right, total, _) in figures.items() if right / total < floors[name]
    ]
    faults += release.faults(results, options.release)
    if faults:
        sys.exit("\n".join(faults))
    if options.release:
        release.record(results)


if __name__ == "__main__":
    main()

"""Score read_ui's engine on a rendered set.

python -m scripts.benchmark.controls FOLDER [--every N] [--verbose]

A badge, a field's affix or a menu's current link that is called a control counts against `strict_precision` only.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

import cv2

from local_eyes.engines.imaging.geometry import Box, centre, grow
from local_eyes.engines.page.model import CONTROLS, Element, Page
from local_eyes.engines.screen import read_screen

SLACK_PX = 4


def lies_in(box: Box, outer: Box) -> bool:
    (x, y), (x0, y0, x1, y1) = centre(box), grow(outer, SLACK_PX)
    return x0 <= x <= x1 and y0 <= y <= y1


def letters(label: str) -> list[str]:
    """A style sheet may set a label in capitals, or add a colon or a star."""
    return re.findall(r"\w", label.casefold())


def control_checks(want: dict, have: Element | None) -> dict[str, bool]:
    """A control that was not found fails every check."""
    checks = {"control_recall": True}
    if "value" in want:
        checks["values_exact" if want["value"] else "empty_right"] = bool(have) and (have.value or "") == want["value"]
    if "checked" in want:
        checks["ticks_right"] = bool(have) and ("checked" in have.state) == want["checked"]
    if want.get("label"):
        checks["labels_right"] = bool(have) and letters(have.label) == letters(want["label"])
    return {name: bool(have) and passed for name, passed in checks.items()}


def checks_of(truth: dict, screen: Page) -> list[tuple[str, bool, object]]:
    """Each check as its figure's name, whether it passed, and what it was about."""
    checks, spare = [], [element for element in screen.elements if element.type in CONTROLS - {"switch"}]
    for want in truth["elements"]:
        have = next((found for found in spare if found.type == want["type"] and lies_in(found.box, want["box"])), None)
        checks += [(name, passed, (want, have)) for name, passed in control_checks(want, have).items()]
        if have:
            spare.remove(have)
            checks += [("control_precision", True, have), ("strict_precision", True, have)]
    for extra in spare:
        if not any(lies_in(extra.box, box) for box in truth["ignore"]):
            checks.append(("strict_precision", False, extra))
            if not any(lies_in(extra.box, box) for box in truth.get("lookalikes", ())):
                checks.append(("control_precision", False, extra))
    said = [error.message for error in screen.errors]
    checks += [("error_recall", any(want in message for message in said), (want, said)) for want in truth["errors"]]
    for fault in truth["faults"]:
        places = [issue.box for issue in screen.layout_issues if issue.kind == fault["kind"]]
        checks.append(
            ("fault_recall", any(lies_in(a, fault["box"]) or lies_in(fault["box"], a) for a in places), fault)
        )
    if truth["clean"]:
        invented = [message for message in said if not any(want in message for want in truth["errors"])]
        # Kits do have faint text and missing pictures.
        faults = [issue for issue in screen.layout_issues if issue.kind not in ("low_contrast", "broken_image")]
        checks += [("false_errors_per_page", False, message) for message in invented]
        checks += [("false_layout_per_page", False, issue) for issue in faults]
    return checks


def figures(checks: list[tuple[str, bool, object]], clean_pages: int) -> dict[str, float]:
    total, passed = Counter(name for name, _, _ in checks), Counter(name for name, ok, _ in checks if ok)
    rates = {
        name: total.pop(name, 0) / max(1, clean_pages) for name in ("false_errors_per_page", "false_layout_per_page")
    }
    return {name: round(value, 3) for name, value in ({n: passed[n] / total[n] for n in sorted(total)} | rates).items()}


def truths(folder: Path) -> list[dict]:
    return [json.loads(line) for line in (folder / "truth.jsonl").read_text(encoding="utf-8").splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="score every Nth screenshot")
    parser.add_argument("--verbose", action="store_true", help="print each failed check")
    options = parser.parse_args()
    rows, checks = truths(options.folder)[:: options.every], []
    for truth in rows:
        own = checks_of(truth, read_screen(cv2.imread(str(options.folder / truth["file"]), cv2.IMREAD_COLOR_RGB)))
        checks += own
        for name, passed, subject in own:
            if options.verbose and not passed:
                print(truth["file"], name, subject)
    print(json.dumps(figures(checks, sum(truth["clean"] for truth in rows))))


if __name__ == "__main__":
    main()

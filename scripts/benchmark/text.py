"""Score the OCR engine on a folder that `text_pages` made: `text FOLDER [--jpeg QUALITY] [--only WORD] [-v]`."""

import argparse
import difflib
import json
import time
from collections import defaultdict
from pathlib import Path

import cv2
from rapidfuzz.distance import LCSseq

from local_eyes.engines.ocr import read_page


def units(kind, text):
    """Code counts in whole lines, to the character. Tables count in rows, and prose in words, all in order."""
    if kind in ("prose", "columns"):
        return text.split()
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    return [" ".join(line.split()) for line in lines] if kind == "table" else lines


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--jpeg", type=int, help="compress each picture at this quality first")
    parser.add_argument("--only", default="", help="only files with this in their name")
    parser.add_argument("-v", "--verbose", action="store_true", help="print every difference")
    options = parser.parse_args()
    truths = map(json.loads, (options.folder / "truth.jsonl").read_text(encoding="utf-8").splitlines())
    groups = defaultdict(list)
    for truth in (truth for truth in truths if options.only in truth["file"]):
        pixels = cv2.imread(str(options.folder / truth["file"]))
        if options.jpeg:
            pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, options.jpeg])[1], 1)
        start = time.process_time()
        page = read_page(pixels[..., ::-1])
        wanted, given = units(truth["kind"], truth["text"]), units(truth["kind"], page.text)
        row = (
            LCSseq.similarity(wanted, given),
            len(wanted),
            len(given),
            len(page.uncertain),
            time.process_time() - start,
        )
        for group in [truth["kind"]] + ["held-out fonts"] * truth["held_out"]:
            groups[group].append(row)
        if options.verbose and wanted != given:
            print("==", truth["file"], truth["font"], [doubt.text for doubt in page.uncertain])
            print(*(line for line in difflib.ndiff(wanted, given) if line[0] in "+-"), sep="\n")
    for group, rows in sorted(groups.items()):
        right, wanted, given, doubts, seconds = map(sum, zip(*rows, strict=True))
        print(
            f"{group:15} {len(rows):3} pictures  recall {right / wanted:.3f}  precision {right / max(1, given):.3f}",
            end="",
        )
        print(f"  {doubts / len(rows):.1f} doubts and {seconds / len(rows):.2f} CPU s each")


if __name__ == "__main__":
    main()

"""Scores the folders that draw.py wrote: `uv run python -m scripts.benchmark.figures.score OUT/* -v`.

A value is right when it is within 2% of the chart's range, under the right series and category. Every other reported
value is wrong. Both are shares of the values drawn.
"""

import argparse
import json
import math
import re
from collections import Counter
from datetime import date
from pathlib import Path

import numpy as np
from PIL import Image

TOLERANCE = 0.02


def letters(text) -> str:
    return "".join(re.findall(r"\w", str(text).casefold()))


def _position(x) -> float:
    try:
        return date.fromisoformat(x if x[:2] == "20" else f"2023-{x}").toordinal() if isinstance(x, str) else x
    except ValueError:
        return math.nan


def score_chart(spec: dict, charts) -> Counter:
    form = spec["form"]
    height = (lambda y: math.log10(max(y, 1e-9))) if form == "log" else float
    drawn = {letters(one["name"]): (one["x"], np.array([height(y) for y in one["y"]])) for one in spec["series"]}
    heights = np.array([ys for _, ys in drawn.values()])
    span = heights.sum(0).max() if form in ("stacked", "area") else max(heights.max(), 0) - min(heights.min(), 0)
    if form in ("pie", "ring"):
        span, drawn = 100, {name: (xs, 100 * ys / ys.sum()) for name, (xs, ys) in drawn.items()}
    right, given = set(), 0
    for series in (series for chart in charts for series in chart.series):
        given += len(series.points)
        names = list(drawn) if len(drawn) == 1 or not spec["legend"] else [letters(series.name)]
        for name, point in ((name, point) for name in names if name in drawn for point in series.points):
            xs, ys = drawn[name]
            if form in ("dense", "scatter"):
                places = np.array([_position(x) for x in xs])
                here = np.abs(places - _position(point.x)) <= 0.012 * np.ptp(places)
            else:
                here = np.array([letters(x) == letters(point.x) for x in xs])
            if len(hits := np.flatnonzero(here & (np.abs(ys - height(point.y)) <= TOLERANCE * span))):
                right.add((name, point if form in ("dense", "scatter") else hits[0]))
    if form == "dense":  # It is thinned, so each series counts as ten values.
        wanted, share = 10 * len(drawn), len(right) / max(1, given)
        found = 10 * len({name for name, _ in right})
        return Counter(wanted=wanted, right=found * share, wrong=(found or 10 * bool(given)) * (1 - share))
    return Counter(wanted=heights.size, right=len(right), wrong=given - len(right))


def score_diagram(spec: dict, diagram) -> Counter:
    labels = [letters(node["label"]) for node in spec["nodes"]]
    drawn = {(labels[edge["from"]], labels[edge["to"]]): letters(edge["label"]) for edge in spec["edges"]}
    edges = diagram.edges if diagram else ()
    found = {(letters(e.source.label), letters(e.target.label)): letters(e.label or "") for e in edges}
    right = drawn.keys() & found.keys()
    labelled = sum(drawn[pair] == found[pair] for pair in right)
    return Counter(wanted=len(drawn), right=len(right), wrong=len(found) - len(right), labelled=labelled)


def summary(n: Counter) -> str:
    if "labelled" not in n:
        return f"{n['wanted']} values: right {n['right'] / n['wanted']:.3f}, wrong {n['wrong'] / n['wanted']:.3f}"
    recall, precision = n["right"] / n["wanted"], n["right"] / max(1, n["right"] + n["wrong"])
    labels = n["labelled"] / max(1, n["right"])
    return f"{n['wanted']} edges: recall {recall:.3f}, precision {precision:.3f}, labels right {labels:.3f}"


def main() -> None:
    from local_eyes.engines.figures import find_figures
    from local_eyes.engines.ocr import read_lines

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("-v", action="store_true", help="list the pictures with a fault")
    given = parser.parse_args()
    for folder in given.folders:
        total = Counter()
        for path in sorted([*folder.glob("*.png"), *folder.glob("*.jpg")]):
            spec = json.loads(path.with_suffix(".json").read_text())
            pixels = np.asarray(Image.open(path).convert("RGB"))
            found = find_figures(pixels, read_lines(pixels))
            n = score_diagram(spec, found.diagram) if "nodes" in spec else score_chart(spec, found.charts)
            total.update(n)
            if given.v and (n["wrong"] or n["right"] < n["wanted"]):
                print(" ", path.name, spec.get("form", ""), summary(n))
        print(folder.name, summary(total))


if __name__ == "__main__":
    main()

"""Draws the tests' pictures. Needs Graphviz.

uv run --with matplotlib python -m scripts.benchmark.figures.fixtures
"""

import subprocess
from pathlib import Path

import numpy as np
from matplotlib import pyplot
from PIL import Image

ROOT = Path(__file__).parents[3]
FOLDER = ROOT / "tests/engines/figures/pictures"
QUARTERS = ["Q1", "Q2", "Q3", "Q4"]
GRAPHS = {
    "flow": """digraph { ranksep=0.9; nodesep=0.7; node [shape=box]
        subgraph cluster_0 { label="Backend"; Check; Store; Reject }
        Check [shape=diamond label="Is valid?"]; Store [shape=cylinder]; Upload [shape=ellipse]
        Upload -> Check; Check -> Store [label="  yes"]; Check -> Reject [label="no"]
        Reject -> Upload [style=dashed]
        Store -> Notify; Store -> Audit; Reject -> Notify; Reject -> Audit }""",
    "states": """digraph { rankdir=LR; start [shape=point width=0.2]; node [shape=circle]; Done [shape=doublecircle]
        start -> Idle; Idle -> Busy [label=start]; Busy -> Busy [label=tick]; Busy -> Done [label=finish] }""",
}


def revenue(axes):
    places = np.arange(4)
    axes.bar(places - 0.2, [1200, 3400, 2100, 4300], 0.4, label="Online")
    axes.bar(places + 0.2, [800, -600, 1500, 2600], 0.4, label="Retail")
    axes.set(xticks=places, xticklabels=QUARTERS, title="Profit by quarter", ylabel="Euros")
    axes.yaxis.set_major_formatter(lambda value, _: f"{value / 1000:g}k")
    axes.legend()


def dashboard(grid):
    (stacked, lines), (ring, across) = grid
    stacked.bar(QUARTERS, [2e6, 3e6, 1e6, 2.5e6], label="New")
    stacked.bar(QUARTERS, [1e6, 0.5e6, 2e6, 1.5e6], bottom=[2e6, 3e6, 1e6, 2.5e6], label="Returning")
    stacked.legend(loc="upper left", bbox_to_anchor=(1, 1))
    lines.semilogy(QUARTERS, [20, 700, 90, 6000], "o-")
    ring.pie([50, 30, 20], labels=["Chrome", "Safari", "Firefox"], wedgeprops={"width": 0.45})
    across.bar_label(across.barh(["Alpha", "Beta", "Gamma"], [40.25, 75.75, 20.05]), padding=4)
    across.set_xlim(0, 100)


def dense(axes):
    days = np.arange(200)
    values = 50 + 10 * np.sin(days / 9) + 3 * np.sin(days * 1.3)
    values[120] = 95
    axes.plot(np.datetime64("2024-01-01") + days, values)


def points_and_areas(pair):
    pair[0].scatter([5, 12, 20, 31, 44], [10, 42, 25, 61, 33])
    pair[1].stackplot(QUARTERS, [10, 30, 20, 25], [20, 10, 25, 15], labels=["Wind", "Solar"])
    pair[1].legend(loc="upper left", bbox_to_anchor=(1, 1))


def no_scale(axes):
    axes.bar(["North", "South", "East", "West"], [12, 30, 21, 45])
    axes.set_yticks([])


def two_axes(axes):
    axes.bar(QUARTERS, [10, 30, 20, 50])
    axes.twinx().plot(QUARTERS, [0.2, 0.5, 0.4, 0.9], "C1o-")


def heat_map(axes):
    axes.imshow(np.random.default_rng(1).random((8, 12)), origin="lower")


def main() -> None:
    shapes = {dashboard: ((2, 2), (11, 6.5)), points_and_areas: ((1, 2), (10, 3.5))}
    for draw in (revenue, dashboard, dense, points_and_areas, no_scale, two_axes, heat_map):
        grid, size = shapes.get(draw, ((1, 1), (8 if draw is dense else 6, 3.5)))
        with pyplot.style.context("dark_background" if draw is dense else "default"):
            figure, axes = pyplot.subplots(*grid, figsize=size, layout="constrained")
            draw(axes)
            figure.savefig(ROOT / "docs/profit.png" if draw is revenue else FOLDER / f"{draw.__name__}.png")
    for name, source in GRAPHS.items():
        subprocess.run(["dot", "-Tpng", "-Gpad=0.2", "-o", FOLDER / f"{name}.png"], input=source.encode(), check=True)
    for path in FOLDER.glob("*.png"):
        Image.open(path).convert("RGB").save(path, optimize=True)


if __name__ == "__main__":
    main()

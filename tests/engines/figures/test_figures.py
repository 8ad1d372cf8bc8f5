"""The pictures come from scripts/benchmark/figures/fixtures.py, which holds the values that they were drawn from."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from local_eyes.engines.figures import find_figures
from local_eyes.engines.ocr import read_lines
from local_eyes.engines.page.figures import Diagram, DiagramNode, Edge, chart_rows, diagram_mermaid
from local_eyes.engines.page.model import CONTROLS
from local_eyes.engines.screen import read_screen

PICTURES = Path(__file__).parent / "pictures"
QUARTERS = ["Q1", "Q2", "Q3", "Q4"]


def pixels_of(name):
    return np.asarray(Image.open(PICTURES / f"{name}.png").convert("RGB"))


@cache
def figures_in(name):
    return find_figures(pixels_of(name), read_lines(pixels_of(name)))


def values(series):
    return {point.x: point.y for point in series.points}


def quarterly(numbers, **tolerance):
    return pytest.approx(dict(zip(QUARTERS, numbers, strict=True)), **tolerance)


def test_each_chart_of_a_dashboard_has_its_own_scale():
    stacked, line, ring, across = figures_in("dashboard").charts
    assert [chart.kind for chart in (stacked, line, ring, across)] == ["bar", "line", "pie", "bar"]
    assert {series.name: values(series) for series in stacked.series} == {
        "New": quarterly([2e6, 3e6, 1e6, 2.5e6], abs=5e4),
        "Returning": quarterly([1e6, 0.5e6, 2e6, 1.5e6], abs=5e4),
    }
    assert values(line.series[0]) == quarterly([20, 700, 90, 6000], rel=0.08)
    assert values(ring.series[0]) == pytest.approx({"Chrome": 50, "Safari": 30, "Firefox": 20}, abs=0.6)


def test_a_printed_value_wins():
    assert values(figures_in("dashboard").charts[3].series[0]) == {"Alpha": 40.25, "Beta": 75.75, "Gamma": 20.05}


def test_a_dense_line_is_thinned_and_keeps_its_peak():
    (chart,) = figures_in("dense").charts
    (series,) = chart.series
    peak = max(series.points, key=lambda point: point.y)
    assert len(series.points) <= 60 and "thinned" in chart.note
    assert peak.x in ("2024-04-29", "2024-04-30", "2024-05-01") and peak.y == pytest.approx(95, abs=1.5)


def test_points_and_stacked_areas():
    scatter, areas = figures_in("points_and_areas").charts
    found = [(point.x, point.y) for point in scatter.series[0].points]
    assert np.allclose(found, [(5, 10), (12, 42), (20, 25), (31, 61), (44, 33)], atol=0.6)
    assert {series.name: values(series) for series in areas.series} == {
        "Wind": quarterly([10, 30, 20, 25], abs=0.7),
        "Solar": quarterly([20, 10, 25, 15], abs=0.7),
    }


@pytest.mark.parametrize(
    ("name", "labels", "reason"),
    [("no_scale", ["North", "South", "East", "West"], "scale"), ("two_axes", QUARTERS, "two value axes")],
)
def test_without_a_sure_scale_there_are_labels_and_no_numbers(name, labels, reason):
    (chart,) = figures_in(name).charts
    assert not any(series.points for series in chart.series) and reason in chart.note
    assert [row[0] for row in chart_rows(chart)[1:]] == labels


def test_a_heat_map_is_not_read_as_something_else():
    assert figures_in("heat_map").charts == ()


def test_edges_are_followed_through_crossings_dashes_and_frames():
    diagram = figures_in("flow").diagram
    assert {(edge.source.label, edge.target.label, edge.label) for edge in diagram.edges if edge.directed} == {
        ("Upload", "Is valid?", None),
        ("Is valid?", "Store", "yes"),
        ("Is valid?", "Reject", "no"),
        ("Reject", "Upload", None),
        *((source, target, None) for source in ("Store", "Reject") for target in ("Notify", "Audit")),
    }
    assert {node.label: (node.shape, node.group) for node in diagram.nodes if node.shape != "box"} == {
        "Upload": ("ellipse", None),
        "Is valid?": ("diamond", "Backend"),
        "Store": ("cylinder", "Backend"),
    }


def test_a_state_machine_has_its_start_and_its_loop():
    edges = {(edge.source.label, edge.target.label, edge.label) for edge in figures_in("states").diagram.edges}
    assert edges == {
        ("●", "Idle", None),
        ("Idle", "Busy", "start"),
        ("Busy", "Busy", "tick"),
        ("Busy", "Done", "finish"),
    }


def test_a_node_is_no_button():
    page = read_screen(pixels_of("flow"))
    assert not [element for element in page.elements if element.type in CONTROLS]
    assert "Reject" in [element.label for element in page.elements]
    assert "chart" in [region.kind for region in page.regions]


def test_a_label_stays_text_in_mermaid():
    one, other = DiagramNode('a"] --> x\n```<b>', "box", (0, 0, 9, 9)), DiagramNode("end", "diamond", (0, 20, 9, 29))
    assert diagram_mermaid(Diagram((0, 0, 9, 29), (one, other), (Edge(one, other, "a|b"),))).splitlines() == [
        "flowchart TD",
        '    n1["a#34;#93; --#62; x #96;#96;#96;#60;b#62;"]',
        '    n2{"end"}',
        '    n1 -->|"a#124;b"| n2',
    ]


def test_a_windows_frame_joins_no_buttons():
    window = Image.new("RGB", (400, 200), "white")
    draw, font = ImageDraw.Draw(window), ImageFont.load_default(15)
    draw.rectangle((0, 0, 399, 26), "#cfdcf0")
    draw.rectangle((0, 0, 399, 199), outline="black")
    draw.text((200, 13), "Find and replace", "black", font, "mm")
    for left, label in ((130, "Find"), (220, "Replace"), (310, "Close")):
        draw.rectangle((left, 160, left + 84, 194), outline="gray")
        draw.text((left + 42, 177), label, "black", font, "mm")
    pixels = np.asarray(window)
    assert find_figures(pixels, read_lines(pixels)).diagram is None


def test_a_tables_column_of_evenly_falling_numbers_is_no_axis():
    image = Image.new("RGB", (640, 360), "white")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(16)
    for row, (plan, term) in enumerate(
        [("Premium", "Yearly"), ("Team", "Monthly"), ("Basic", "Weekly"), ("Trial", "Daily")]
    ):
        y = 60 + 70 * row
        draw.line((90, y + 34, 600, y + 34), "#cccccc")
        draw.rectangle((480, y - 6, 580, y + 22), "#2563eb")
        for x, text in ((50, str(40 - 10 * row)), (140, plan), (320, term)):
            draw.text((x, y), text, "black", font)
    pixels = np.asarray(image)
    assert not find_figures(pixels, read_lines(pixels)).charts


@pytest.mark.parametrize("dash", [1000, 5])
def test_a_sequence_diagram_gives_no_false_flowchart(dash):
    image = Image.new("RGB", (640, 400), "white")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(16)
    for x, name in ((90, "Client"), (290, "Server"), (490, "Store")):
        draw.rectangle((x - 50, 30, x + 50, 70), "#eeeeff", "black")
        draw.text((x, 50), name, "black", font, "mm")
        for y in range(70, 320, 2 * dash):
            draw.line((x, y, x, min(320, y + dash)), "black")
    messages = [(90, 290, "request"), (290, 490, "query"), (490, 290, "found"), (290, 90, "reply")]
    for y, (start, end, words) in zip(range(120, 320, 50), messages, strict=True):
        back = end - 12 * np.sign(end - start)
        draw.line((start, y, end, y), "black")
        draw.polygon([(end, y), (back, y - 5), (back, y + 5)], "black")
        draw.text(((start + end) / 2, y - 14), words, "black", font, "mm")
    pixels = np.asarray(image)
    assert find_figures(pixels, read_lines(pixels)).diagram is None

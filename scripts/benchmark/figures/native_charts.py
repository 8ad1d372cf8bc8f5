"""A chart of specs.py, drawn by matplotlib, gnuplot, pygal or LibreOffice."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np


def matplotlib(spec: dict, path: Path) -> None:
    from matplotlib import pyplot

    styles = ["default", "ggplot", "seaborn-v0_8", "bmh", "seaborn-v0_8-whitegrid", "default", "fivethirtyeight"]
    with pyplot.style.context("dark_background" if spec["dark"] else styles[spec["variant"] % len(styles)]):
        figure, axes = pyplot.subplots(figsize=np.divide(spec["size"], 100), layout="constrained")
        axes.set_title(spec["title"])
        (_pie if spec["form"] in ("pie", "ring") else _plot)(spec, axes)
        figure.savefig(path, dpi=100 * spec["scale"])
        pyplot.close(figure)


def _pie(spec: dict, axes) -> None:
    (one,) = spec["series"]
    beside = spec["legend"] == "right"
    ring = {"wedgeprops": {"width": 0.45}, "pctdistance": 0.78} if spec["form"] == "ring" else {}
    axes.pie(one["y"], labels=None if beside else one["x"], autopct="%.1f%%" if spec["printed"] else None, **ring)
    if beside:
        axes.legend(one["x"], loc="center left", bbox_to_anchor=(1, 0.5))


def _plot(spec: dict, axes) -> None:
    form, series = spec["form"], spec["series"]
    places, floor = np.arange(len(series[0]["x"])), 0
    for number, one in enumerate(series):
        xs, ys, name = one["x"], np.array(one["y"]), one["name"]
        if form in ("bar", "horizontal", "stacked"):
            thick = 0.8 if form == "stacked" else 0.8 / len(series)
            at = places if form == "stacked" else places - 0.4 + (number + 0.5) * thick
            edge = {"edgecolor": "black"} if spec["smooth"] else {}
            bars = (axes.barh if form == "horizontal" else axes.bar)(at, ys, thick, floor, label=name, **edge)
            (axes.set_yticks if form == "horizontal" else axes.set_xticks)(places, xs)
            if spec["printed"]:
                axes.bar_label(bars, fmt="%.10g", label_type="center" if form == "stacked" else "edge", fontsize=9)
        elif form == "area":
            axes.fill_between(xs, floor, floor + ys, label=name)
        elif form == "scatter":
            axes.scatter(xs, ys, label=name, marker="os^"[number] if spec["markers"] else "o")
        else:
            xs = np.array(xs, "datetime64[D]") if form == "dense" and isinstance(xs[0], str) else xs
            dashes = "--" if spec["smooth"] and number == 1 and form != "dense" else "-"
            axes.plot(xs, ys, dashes, label=name, marker="o" if spec["markers"] and form != "dense" else None)
        floor = floor + ys if form in ("stacked", "area") else 0
    along, value = (axes.yaxis, axes.xaxis) if form == "horizontal" else (axes.xaxis, axes.yaxis)
    along.set_label_text(spec["x_label"])
    value.set_label_text(spec["y_label"])
    if form == "log":
        axes.set_yscale("log")
    if spec["suffix"]:
        value.set_major_formatter("{x:.0f}%")
    if spec["turned"]:
        axes.set_xticks(places, series[0]["x"], rotation=spec["turned"], ha="center" if spec["markers"] else "right")
    if spec["legend"]:
        axes.legend(**({"loc": "upper left", "bbox_to_anchor": (1, 1)} if spec["legend"] == "right" else {}))


def gnuplot(spec: dict, path: Path) -> None:
    form, series = spec["form"], spec["series"]
    wide, tall = (round(side * spec["scale"]) for side in spec["size"])
    styles = {"line": "linespoints lw 2", "log": "lines lw 2", "dense": "lines", "scatter": "points pt 7"}
    dated = form == "dense" and isinstance(series[0]["x"][0], str)
    columns = "1:2" if form in ("dense", "scatter") else "2:xtic(1)"
    script = [
        f"set terminal pngcairo size {wide},{tall} fontscale {0.85 * spec['scale']}; set output '{path}'",
        f"set title '{spec['title']}'; set xlabel '{spec['x_label']}'; set ylabel '{spec['y_label']}'",
        "set key outside" if spec["legend"] else "unset key",
        "set grid" * spec["markers"],
        "set logscale y" * (form == "log"),
        "set xdata time; set timefmt '%Y-%m-%d'; set format x '%b %d'" * dated,
        f"set xtics rotate by {spec['turned']} right" * bool(spec["turned"]),
        "set style fill solid border -1; set boxwidth 0.8",
        "set style histogram rowstacked; set yrange [0:*]" * (form == "stacked"),
        "plot "
        + ",".join(f"'-' using {columns} with {styles.get(form, 'histograms')} t '{s['name']}'" for s in series),
    ]
    for one in series:
        quote = '"' * (columns != "1:2")
        script += [*(f"{quote}{x}{quote} {y}" for x, y in zip(one["x"], one["y"], strict=True)), "e"]
    subprocess.run(["gnuplot"], input="\n".join(script), text=True, check=True)


def pygal_svg(spec: dict) -> str:
    import pygal
    from pygal.style import DarkStyle, DefaultStyle

    form = spec["form"]
    kinds = {"bar": "Bar", "stacked": "StackedBar", "horizontal": "HorizontalBar", "area": "StackedLine"}
    kinds |= {"pie": "Pie", "ring": "Pie", "scatter": "XY"}
    chart = getattr(pygal, kinds.get(form, "Line"))(
        title=spec["title"],
        width=spec["size"][0],
        height=spec["size"][1],
        explicit_size=True,
        js=[],
        style=DarkStyle if spec["dark"] else DefaultStyle,
        fill=form == "area",
        stroke=form != "scatter",
        logarithmic=form == "log",
        inner_radius=0.5 * (form == "ring"),
        x_label_rotation=spec["turned"],
        legend_at_bottom=spec["legend"] == "bottom",
    )
    for one in spec["series"]:
        pairs = list(zip(one["x"], one["y"], strict=True))
        for name, values in (
            pairs if form in ("pie", "ring") else [(one["name"], pairs if form == "scatter" else one["y"])]
        ):
            chart.add(name, values)
    if form not in ("pie", "ring", "scatter"):
        chart.x_labels = spec["series"][0]["x"]
    return chart.render(is_unicode=True, disable_xml_declaration=True)


def libreoffice(spec: dict, path: Path) -> None:
    from pptx import Presentation
    from pptx.chart.data import CategoryChartData, XyChartData
    from pptx.enum.chart import XL_CHART_TYPE, XL_LEGEND_POSITION
    from pptx.util import Pt

    form = spec["form"]
    kinds = {"bar": "COLUMN_CLUSTERED", "stacked": "COLUMN_STACKED", "horizontal": "BAR_CLUSTERED", "pie": "PIE"}
    kinds |= {"ring": "DOUGHNUT", "area": "AREA_STACKED", "scatter": "XY_SCATTER", "line": "LINE_MARKERS"}
    data = XyChartData() if form == "scatter" else CategoryChartData()
    for one in spec["series"]:
        if form == "scatter":
            series = data.add_series(one["name"])
            for point in zip(one["x"], one["y"], strict=True):
                series.add_data_point(*point)
        else:
            data.categories = one["x"]
            data.add_series(one["name"], one["y"])
    deck = Presentation()
    size = deck.slide_width, deck.slide_height = [Pt(side) for side in spec["size"]]
    chart = (
        deck.slides.add_slide(deck.slide_layouts[6])
        .shapes.add_chart(XL_CHART_TYPE[kinds[form]], 0, 0, *size, data)
        .chart
    )
    chart.font.size, chart.chart_title.text_frame.text, chart.has_legend = Pt(13), spec["title"], True
    chart.legend.position, chart.legend.include_in_layout = (
        XL_LEGEND_POSITION[(spec["legend"] or "right").upper()],
        False,
    )
    with tempfile.TemporaryDirectory() as folder:
        deck.save(f"{folder}/chart.pptx")
        profile = f"-env:UserInstallation={(path.parent / 'profile').resolve().as_uri()}"
        subprocess.check_output(["soffice", profile, "--convert-to", "pdf", "--outdir", folder, f"{folder}/chart.pptx"])
        resolution = str(72 * spec["scale"])
        subprocess.check_output(
            ["pdftoppm", "-png", "-singlefile", "-r", resolution, f"{folder}/chart.pdf", path.with_suffix("")]
        )

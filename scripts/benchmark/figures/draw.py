"""Draws a set of charts or diagrams with one library, each picture beside a JSON file of what it holds.

    npm install --prefix KIT chart.js echarts vega vega-lite plotly.js-dist-min apexcharts billboard.js \\
        frappe-charts mermaid nomnoml
    uv run --group bench --with matplotlib --with pygal \\
        python -m scripts.benchmark.figures.draw KIT OUT echarts graphviz

Graphviz, gnuplot, LibreOffice, Poppler, PlantUML and D2 must be on the path.
"""

import argparse
import json
import shutil
import subprocess
import zlib
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, sync_playwright

from scripts.benchmark.figures import diagram_sources, native_charts, specs

FILES = {
    "chartjs": ["chart.js/dist/chart.umd.js"],
    "echarts": ["echarts/dist/echarts.min.js"],
    "vega": ["vega/build/vega.min.js", "vega-lite/build/vega-lite.min.js"],
    "plotly": ["plotly.js-dist-min/plotly.min.js"],
    "apex": ["apexcharts/dist/apexcharts.min.js"],
    "billboard": ["billboard.js/dist/billboard.pkgd.min.js", "billboard.js/dist/billboard.css"],
    "frappe": ["frappe-charts/dist/frappe-charts.umd.js"],
    "mermaid": ["mermaid/dist/mermaid.min.js"],
    "nomnoml": ["graphre/dist/graphre.js", "nomnoml/dist/nomnoml.js"],
}
CANNOT_DRAW = {
    "gnuplot": ("pie", "ring", "horizontal", "area"),
    "frappe": ("horizontal", "area", "scatter", "dense", "log"),
    "libreoffice": ("dense", "log"),
    "pygal": ("dense",),
}
DRAW = """async ([library, s]) => {
  document.body.innerHTML = "<div id=place></div>";
  document.body.style = `margin: 0; background: ${s.dark && library != "nomnoml" ? "#1b1b1f" : "#fff"}`;
  place.style = s.size ? `width: ${s.size[0]}px; height: ${s.size[1]}px` : "width: max-content; padding: 16px";
  await draw[library](s, place);
}"""


class Renderer:
    """An offline browser with one library loaded, at each scale."""

    def __init__(self, browser: Browser, kit: Path, library: str):
        self.browser, self.library, self.pages = browser, library, {}
        self.files = [kit / "node_modules" / name for name in FILES.get(library, [])]

    def page(self, scale: float):
        if scale not in self.pages:
            page = self.pages[scale] = self.browser.new_page(device_scale_factor=scale, offline=True)
            for file in [*self.files, Path(__file__).with_name("web_charts.js")]:
                (page.add_style_tag if file.suffix == ".css" else page.add_script_tag)(path=file)
        return self.pages[scale]

    def draw(self, spec: dict, path: Path) -> None:
        library = self.library
        source = getattr(diagram_sources, library)(spec) if "nodes" in spec else ""
        if hasattr(native_charts, library):
            getattr(native_charts, library)(spec, path)
        elif command := {"graphviz": ["dot", "-Tpng"], "plantuml": ["plantuml", "-pipe"]}.get(library):
            path.write_bytes(subprocess.check_output(command, input=source.encode()))
        elif library == "pygal":
            page = self.page(spec["scale"])
            page.set_content(f"<body style='margin: 0'>{native_charts.pygal_svg(spec)}")
            page.locator("svg").first.screenshot(path=path)
        elif library == "d2":
            command = ["d2", "--pad=20", "--scale=1", f"--theme={200 * spec['dark']}", "-"]
            page = self.page(1)
            page.set_content(subprocess.check_output(command, input=source, text=True))
            page.locator("svg").first.screenshot(path=path)
        else:
            page = self.page(spec["scale"])
            page.evaluate(DRAW, [library, spec | {"source": source}])
            page.wait_for_timeout(900 if library in ("apex", "billboard", "frappe") else 30)
            page.locator("#place").screenshot(path=path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kit", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("libraries", nargs="+")
    parser.add_argument("--count", type=int, default=24)
    parser.add_argument("--first", type=int, default=0)
    given = parser.parse_args()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        for library in given.libraries:
            renderer, folder = Renderer(browser, given.kit, library), given.out / library
            folder.mkdir(parents=True, exist_ok=True)
            for number in range(given.first, given.first + given.count):
                seed = 240 * zlib.crc32(library.encode()) + number
                spec = specs.diagram(seed) if hasattr(diagram_sources, library) else specs.chart(seed)
                if spec.get("form") in CANNOT_DRAW.get(library, ()):
                    continue
                path = folder / f"{number:02}.png"
                renderer.draw(spec, path)
                if spec["jpeg"]:
                    Image.open(path).convert("RGB").save(path.with_suffix(".jpg"), quality=85)
                    path.unlink()
                path.with_suffix(".json").write_text(json.dumps(spec))
            for page in renderer.pages.values():
                page.close()


if __name__ == "__main__":
    main()

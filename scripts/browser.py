"""An offline Chromium that takes screenshots."""

import base64
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from PIL import Image
from playwright.sync_api import Page, Route, sync_playwright

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-lcd-text",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
# Charts and clocks that never stop redrawing would take most of the rendering time.
STOP_ANIMATIONS = """
window.setInterval = () => 0;
{
  window.framesLeft = 40;
  const next = (window.nextFrame = requestAnimationFrame.bind(window));
  window.requestAnimationFrame = (draw) => framesLeft-- > 0 ? next(draw) : 0;
}
"""
SITE = "http://kit.invalid"


def serve(route: Route, site: Path) -> None:
    file = site / urlsplit(route.request.url).path.lstrip("/")
    if file.is_file():
        route.fulfill(path=file)
    else:
        route.abort()


class Browser:
    def __init__(self, page: Page):
        self.page = page
        self.devtools = page.context.new_cdp_session(page)
        self.scale = 1.0

    def resize(self, width: int, height: int, scale: float) -> None:
        self.scale = scale
        metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        self.devtools.send("Emulation.setDeviceMetricsOverride", metrics)

    def open(self, path: Path, site: Path | None = None) -> None:
        """With `site`, the page is served as if that folder were a web site, which script modules need."""
        if site:
            self.page.route(f"{SITE}/**", lambda route: serve(route, site))
        self.page.goto(f"{SITE}/{path.relative_to(site)}" if site else path.resolve().as_uri(), timeout=60_000)
        self.page.evaluate("document.fonts.ready.then(() => 0)")

    def run(self, script: Path, **arguments):
        return self.page.evaluate(script.read_text(encoding="utf-8"), arguments)

    def capture(self, path: Path) -> None:
        shot = self.devtools.send("Page.captureScreenshot", {"format": "png", "optimizeForSpeed": True})
        path.write_bytes(base64.b64decode(shot["data"]))

    def capture_compactly(self, path: Path) -> None:
        """For a picture that is kept in the repository."""
        self.capture(path)
        Image.open(path).convert("RGB").save(path, optimize=True)


@contextmanager
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        context = chromium.new_context(offline=True, no_viewport=True, service_workers="block")
        context.route(re.compile(r"^(?!file:|data:|blob:)"), lambda route: route.abort())
        context.add_init_script(STOP_ANIMATIONS)
        yield Browser(context.new_page())
        chromium.close()

import base64
import io

import numpy as np
import pytest
from PIL import Image

from local_eyes import describe_image, extract_text
from local_eyes.media import svg
from tests.asking import failure


def drawing(body, size='width="320" height="80"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" {size}>{body}</svg>'


def rendered(text):
    return svg.render_svg(io.BytesIO(text.encode()))


@pytest.mark.parametrize(
    "body",
    [
        '<text x="10" y="50" font-size="24" font-family="No Such Font">Hello world</text>',
        '<foreignObject width="320" height="80"><p>Hello world</p></foreignObject>',
    ],
)
def test_its_text_is_read(tmp_path, body):
    (tmp_path / "a.svg").write_text('<?xml version="1.0"?><!-- made by hand -->' + drawing(body))
    assert extract_text(tmp_path / "a.svg").text.strip() == "Hello world"


def test_without_fonts_its_text_is_still_drawn(tmp_path, monkeypatch):
    render = svg._render
    monkeypatch.setattr(svg, "_render", lambda **options: render(**options | {"skip_system_fonts": True}))
    monkeypatch.setattr(svg, "_installed", svg._installed.__wrapped__)
    (tmp_path / "a.svg").write_text(drawing('<text x="10" y="50" font-size="24" font-family="Arial">No fonts</text>'))
    result = extract_text(tmp_path / "a.svg")
    assert (result.text.strip(), result.meta.warnings) == ("No fonts", [svg.NO_FONTS])


def test_no_other_file_is_loaded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("red.png", "#red.png"):
        Image.new("RGB", (9, 9), "red").save(tmp_path / name)
    place = 'width="50" height="50"'
    inner = base64.b64encode(drawing(f'<image href="{tmp_path}/red.png" {place}/>').encode()).decode()
    for body in (
        f'<image href="{tmp_path}/red.png" {place}/>',
        f'<image xlink:href="red.png" {place}/>',
        f'<image href="#red.png" {place}/>',
        f'<filter id="f"><feImage href="red.png"/></filter><rect {place} filter="url(#f)"/>',
        f'<filter id="f"><feImage href="#red.png"/></filter><rect {place} filter="url(#f)"/>',
        f'<image href="data:image/svg+xml;base64,{inner}" {place}/>',
    ):
        assert not np.asarray(rendered(drawing(body)).convert("RGBA"))[..., 0].any(), body
    assert rendered(drawing(f'<image href="red.png" {place}/>')).info["warnings"] == (svg.LEFT_OUT,)
    own = base64.b64encode((tmp_path / "red.png").read_bytes()).decode()
    assert rendered(drawing(f'<image href="data:image/png;base64,{own}" {place}/>')).getpixel((20, 20))[0] == 255


@pytest.mark.parametrize(
    ("size", "pixels"),
    [
        ('width="72pt" height="36pt"', (96, 48)),
        ('width="100%" viewBox="0 0 640 480"', (640, 480)),
        ('viewBox="0 0 24 12"', (1024, 512)),
        ('width="900000" height="9000"', (6000, 60)),
    ],
)
def test_its_size(size, pixels):
    assert rendered(drawing('<rect width="9" height="9"/>', size)).size == pixels


def test_a_damaged_one_says_so(tmp_path):
    (tmp_path / "a.svg").write_text(drawing("<rect/>" * 5000)[:-9])
    failure("damaged_media", describe_image, tmp_path / "a.svg")


def test_css_variables_are_filled_in():
    style = (
        "<style>:root { --ink: var(--theme, rgb(0, 128, 0)); --loop: var(--loop) } rect { fill: var(--ink) }</style>"
    )
    assert rendered(drawing(style + '<rect width="9" height="9" x="var(--loop)"/>')).getpixel((4, 4)) == (
        0,
        128,
        0,
        255,
    )

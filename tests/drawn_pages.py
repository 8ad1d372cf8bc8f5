"""Pages drawn with Pillow together with what is on them, so that a test does not depend on reading them."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from local_eyes.engines.checks.compare.model import Screenshot
from local_eyes.engines.checks.layout import find_layout_issues
from local_eyes.engines.checks.state import state_of
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Element, Page, ScreenError


class DrawnPage:
    def __init__(self, size=(520, 460), background="#eef1f6", zoom=1):
        self.zoom = zoom
        self.image = Image.new("RGB", (size[0] * zoom, size[1] * zoom), background)
        self.pen = ImageDraw.Draw(self.image)
        self.elements, self.lines, self.errors = [], [], []

    def box(self, box, fill="white", outline="#c5ccd8"):
        x0, y0, x1, y1 = (edge * self.zoom for edge in box)
        self.pen.rounded_rectangle((x0, y0, x1 - 1, y1 - 1), 5 * self.zoom, fill, outline, self.zoom)
        return x0, y0, x1, y1

    def write(self, x, y, words, ink="#1f2937", size=15):
        mask = Image.new("L", self.image.size)
        ImageDraw.Draw(mask).text((x * self.zoom, y * self.zoom), words, 255, ImageFont.load_default(size * self.zoom))
        self.image.paste(ink, mask=mask)
        if box := mask.getbbox():
            self.lines.append(Line(words, box))
        return box

    def text(self, x, y, words, **style):
        if box := self.write(x, y, words, **style):
            self.elements.append(Element("text", box, words))
        return box

    def error(self, x, y, words, field=None):
        if box := self.text(x, y, words, ink="#c81e1e"):
            self.errors.append(ScreenError(words, box, element=field))

    def control(self, kind, box, label, fill, **more):
        x0, y0, x1, y1 = self.box(box, fill)
        if y0 < self.image.height:
            self.elements.append(Element(kind, (x0, y0, x1, min(y1, self.image.height)), label, **more))

    def button(self, x, y, label, wide=140, fill="#2563eb", state=()):
        self.control("button", (x, y, x + wide, y + 38), label, fill, state=state)
        self.write(x + 16, y + 10, label, "white")

    def field(self, x, y, label, value, wide=270):
        self.write(x, y, label)
        self.control("input", (x, y + 22, x + wide, y + 58), label, "white", value=value)
        self.write(x + 12, y + 31, "*****" if value is None else value)

    def issues(self):
        return list(find_layout_issues(np.asarray(self.image), Page(tuple(self.elements)), self.lines))

    def shot(self, jpeg_quality=None):
        image = self.image
        if jpeg_quality:
            image.save(file := io.BytesIO(), "JPEG", quality=jpeg_quality)
            image = Image.open(file)
        screen = Page(tuple(self.elements), tuple(self.errors), tuple(self.issues()), tuple(self.lines))
        return Screenshot(np.asarray(image), replace(screen, state=state_of(np.asarray(image), screen)))


def misread(shot, words, reading):
    """The same pixels, read wrongly."""
    elements = tuple(replace(one, label=reading) if one.label == words else one for one in shot.screen.elements)
    errors = tuple(replace(one, message=reading) if one.message == words else one for one in shot.screen.errors)
    return Screenshot(shot.pixels, replace(shot.screen, elements=elements, errors=errors))


def sign_up(*, title="Join the club", email="sam@example", error=None, banner=0, button_x=84, button=None, **page):
    """A form whose parts flow down the page. `banner` is the height of a notice above it."""
    page = DrawnPage(**page)
    if banner:
        page.box((0, 0, 520, banner), "#fde68a")
        page.text(20, 12, "We use cookies on this site")
    y, room = 20 + banner, 26 * bool(error)
    page.box((60, y, 380, y + 310 + room))
    page.text(84, y + 20, title, size=20)
    page.field(84, y + 60, "Email", email)
    if error:
        page.error(84, y + 124, error, "Email")
    page.field(84, y + 130 + room, "Password", None)
    page.text(84, y + 204 + room, "Eight letters or more")
    page.button(button_x, y + 244 + room, "Create account", **button or {})
    return page

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from local_eyes.engines.imaging.drawing import find_drawing
from local_eyes.engines.imaging.geometry import iou


def page_under(panel, background):
    """Lines of text, some of which run under a white panel's round corners."""
    image = Image.new("RGB", (640, 480), background)
    draw, font, boxes = ImageDraw.Draw(image), ImageFont.load_default(16), []

    def write(x, y, words):
        draw.text((x, y), words, "black", font)
        return draw.textbbox((x, y), words, font)

    for y in range(20, 460, 40):
        left, top, right, bottom = write(20, y, "Delivery takes three working days")
        is_hidden = panel[1] < top and bottom < panel[3]
        boxes.append((left, top, panel[0] if is_hidden else right, bottom))
    draw.rounded_rectangle(panel, 8, "white", "#444444")
    boxes += [write(panel[0] + 30, y, "This cannot be undone") for y in (190, 240)]
    return find_drawing(np.asarray(image), boxes)


@pytest.mark.parametrize("left", [160, 220])
def test_a_dialog_whose_corners_lie_on_text_is_found_wherever_it_stands(left):
    box = left, 150, left + 320, 312
    first, *_ = page_under(box, "#777777").panels
    assert first.modal and iou(first.box, box) > 0.95


def test_on_a_page_that_is_not_dimmed_it_is_a_plain_panel():
    (panel,) = page_under((220, 150, 540, 312), "white").panels
    assert not panel.modal

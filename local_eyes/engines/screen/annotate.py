"""Draws a reading onto its screenshot."""

from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont, ImageOps

from local_eyes.engines.imaging.geometry import Box, grow
from local_eyes.engines.page.model import CONTROLS, Page

CONTROL_COLOUR, OTHER_COLOUR, ERROR_COLOUR, LAYOUT_COLOUR = "#0b57d0", "#5f6b7a", "#d00000", "#b400b4"
LEGEND_COLUMNS = 12


def annotated(image: Image.Image, screen: Page) -> Image.Image:
    """Elements are numbered from 1 in the order listed; errors are E1, E2, and layout issues L1, L2."""
    marked = image.copy()
    canvas = ImageDraw.Draw(marked)
    line = max(1, round(screen.density))
    font = ImageFont.load_default(round(11 * max(1, screen.density)))
    marks: Sequence[tuple[str, Box, str]] = [
        *(
            (str(number), element.box, CONTROL_COLOUR if element.type in CONTROLS else OTHER_COLOUR)
            for number, element in enumerate(screen.elements, 1)
        ),
        *((f"E{n}", grow(error.box, 2 * line), ERROR_COLOUR) for n, error in enumerate(screen.errors, 1)),
        *((f"L{n}", grow(issue.box, 2 * line), LAYOUT_COLOUR) for n, issue in enumerate(screen.layout_issues, 1)),
    ]
    for _, box, colour in marks:
        canvas.rectangle(grow(box, line), outline=colour, width=line if colour == OTHER_COLOUR else 2 * line)
    for name, box, colour in marks:
        wide, high = (edge + 3 * line for edge in canvas.textbbox((0, 0), name, font, anchor="lt")[2:])
        # Tags sit outside their box, numbers before it and letters after, so that neither hides the text.
        x = min(max(0, box[0] - wide - line if name.isdigit() else box[2] + line), image.width - wide)
        y = max(0, box[1] - line)
        canvas.rectangle((x, y, x + wide, y + high), fill=colour)
        canvas.text((x + 2 * line, y + 2 * line), name, "white", font, anchor="lt")
    return marked


def with_legend(image: Image.Image, boxes: Sequence[Box]) -> Image.Image:
    """The picture over a strip that shows each box enlarged and numbered, for a model to name them."""
    side = max(image.width // LEGEND_COLUMNS, 32)
    sheet = Image.new("RGB", (max(image.width, side * len(boxes)), image.height + side * 3 // 2), "white")
    sheet.paste(image)
    canvas, font = ImageDraw.Draw(sheet), ImageFont.load_default(side // 3)
    for place, box in enumerate(boxes):
        tile = ImageOps.contain(image.crop(grow(box, 2)), (side * 4 // 5,) * 2, Image.Resampling.LANCZOS)
        sheet.paste(tile, (place * side + side // 10, image.height + side // 2))
        canvas.text((place * side + side // 2, image.height + side // 4), str(place + 1), "black", font, anchor="mm")
    return sheet

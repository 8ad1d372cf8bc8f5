"""The errors that a form or a banner shows, known by their colour, place and words."""

from collections.abc import Callable, Sequence
from functools import cache

from local_eyes.engines.checks.errors.fields import Message, field_beside
from local_eyes.engines.checks.errors.grammar import is_quoted_code, severity_of
from local_eyes.engines.checks.errors.severity_icons import severity_icon_before
from local_eyes.engines.checks.errors.wording import (
    ACTION,
    ERROR_WORDS,
    LEGEND,
    MENU_NAME,
    WARNING_WORDS,
    count_words,
    is_non_latin,
)
from local_eyes.engines.imaging.colours import (
    AMBER_HUES,
    INK_CHROMA,
    RED_HUES,
    TINT_CHROMA,
    TextColours,
    chroma,
    fills_behind,
    has_hue,
    has_warm_pixel,
    levels_apart,
    text_colours,
)
from local_eyes.engines.imaging.geometry import Box, centre, height, share_inside, union
from local_eyes.engines.imaging.neighbours import Neighbours, same_row
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import FIELDS, TOGGLES, Element, Severity

# The next line of a wrapped message starts within this share of the text's height.
LINE_GAP = 1.2
# In text heights: a message stands this near under its field.
BORDER_REACH = 1.8
# Text this many times as tall as the next is a title or a figure of its own.
SIZE_STEP = 2.5
# Levels by which the colours of two lines of one message may differ: thin text never reaches its full colour.
SAME_INK = 60
# Levels of chroma. An alert's red is a pale wash; a stronger red may be the brand's.
PALE_CHROMA = 66


def find_ui_messages(
    pixels: Pixels, texts: Sequence[Element], controls: Sequence[Element], density: float
) -> list[Message]:
    fields = Neighbours(control for control in controls if control.type in FIELDS | TOGGLES)
    colours_of = cache(lambda text: text_colours(pixels, text.box))
    near = Neighbours(texts)
    messages: list[Message] = []
    taken: set[Element] = set()
    for text in sorted(texts, key=lambda text: (text.box[1], text.box[0])):
        if text in taken:
            continue
        coloured = has_warm_pixel(pixels, text.box) and _is_red_or_amber(colours_of(text))
        if not coloured and not ERROR_WORDS.search(text.label) and not severity_of(text.label):
            continue
        run = _wrapped(text, near, colours_of) if coloured else [text]
        field = field_beside(text.box, fields, density)
        if severity := _judge(pixels, run, colours_of(text), field):
            taken.update(run)
            message_text, box = " ".join(part.label for part in run), union(part.box for part in run)
            messages.append(Message(message_text, box, severity, tuple(run), field.box if field else None))
    return messages


def is_banner(pixels: Pixels, shape: Element, lines: Neighbours[Line]) -> bool:
    """A bar with an error on it, or a console's entry, has the shape of a field or a button, and is neither."""

    def is_message(line: Line) -> bool:
        words = count_words(line.text, line.box)
        if words < (5 if shape.type == "button" else 3) or share_inside(line.box, shape.box) < 0.9:
            return False
        if not has_warm_pixel(pixels, line.box) or ACTION.search(line.text):
            return False
        colours = text_colours(pixels, line.box)
        tinted = has_hue(colours.background, (RED_HUES[0], AMBER_HUES[1]), TINT_CHROMA)
        if ERROR_WORDS.search(line.text):
            return tinted or has_hue(colours.ink, RED_HUES)
        return tinted and severity_icon_before(pixels, line.box, height(line.box)) is not None

    return shape.type not in TOGGLES and any(map(is_message, lines.touching(shape.box)))


def _is_red_or_amber(colours: TextColours) -> bool:
    hues = (RED_HUES[0], AMBER_HUES[1])
    return has_hue(colours.ink, hues) or has_hue(colours.background, hues, TINT_CHROMA)


def _wrapped(first: Element, near: Neighbours[Element], colours_of: Callable[[Element], TextColours]) -> list[Element]:
    """The text with the lines that continue it. A line that starts with a capital is a message of its own."""
    run = [first]
    while True:
        last = run[-1].box
        reach = round(LINE_GAP * height(last))
        following = [
            text
            for text in near.touching((first.box[0], last[1], last[2] + reach, last[3] + reach))
            if text not in run
            and height(last) < SIZE_STEP * height(text.box)
            and levels_apart(colours_of(text).ink, colours_of(first).ink) <= SAME_INK
            and (same_row(text.box, last) or (centre(text.box)[1] > last[3] and not text.label[0].isupper()))
        ]
        if not following:
            return run
        run.append(min(following, key=lambda text: (not same_row(text.box, last), text.box[0])))


def _judge(pixels: Pixels, run: Sequence[Element], colours: TextColours, field: Element | None) -> Severity | None:
    text, kind = " ".join(part.label for part in run), run[0].type
    words, reported = sum(count_words(part.label, part.box) for part in run), severity_of(text)
    has_error_word = bool(ERROR_WORDS.search(text))
    red_background = has_hue(colours.background, RED_HUES, TINT_CHROMA)
    # Ink blends with its background, so grey on pink is a little red too.
    red_ink = has_hue(colours.ink, RED_HUES) and chroma(colours.ink) > chroma(colours.background) / 2
    amber = has_hue(colours.ink, AMBER_HUES) or has_hue(colours.background, AMBER_HUES, 2 * TINT_CHROMA)
    if not words or LEGEND.search(text) or (ACTION.search(text) and not reported):
        return None
    if field and _stands_as_message(run[0].box, field, has_error_word):
        if red_ink and (has_error_word or words > 1):
            return "error"
        if has_error_word and "invalid" in field.state and run[0].box[1] > field.box[1]:
            return "error"
    if is_quoted_code(text) and not text.startswith("* "):
        return None
    if red_ink and words > 1 and kind != "heading" and _is_under_red_border(pixels, run[0].box):
        return "error"
    in_menu = words < 2 or (words == 2 and MENU_NAME.search(text))
    if kind in ("link", "tab") and (in_menu or not has_error_word or not (red_ink or red_background)):
        return None
    if reported:
        return "warning" if amber and not red_ink else reported
    if kind == "heading" and words < 4:
        return None
    if has_error_word and ((red_ink and words > 1) or (red_background and words > 2)):
        return "error"
    pale_banner = (
        red_background
        and chroma(colours.background) < PALE_CHROMA
        and fills_behind(pixels, run[0].box, colours.background)
    )
    if red_ink and pale_banner and words > (2 if is_non_latin(text) else 3):
        return "error"
    return (
        "warning"
        if amber and words > (2 if has_error_word else 3) and (has_error_word or WARNING_WORDS.search(text))
        else None
    )


def _is_under_red_border(pixels: Pixels, box: Box) -> bool:
    """Whether the bottom of an invalid field is just above the text. A button's outline would run under it too."""
    x0, y0, x1, y1 = box
    reach, corner = round(BORDER_REACH * height(box)), height(box)

    def has_red_line(top: int, bottom: int) -> bool:
        strip = pixels[max(0, top) : max(0, bottom), x0 + corner : x1 - corner].astype(int)
        if not strip.size:
            return False
        # By the least red pixel of each row, so that a row of red letters is no line.
        red = (strip[..., 0] - strip[..., 1:].max(axis=2)).min(axis=1) > INK_CHROMA
        return bool(0 < red.sum() <= height(box) // 3 and not red[0] and not red[-1])

    return has_red_line(y0 - reach, y0 - 1) and not has_red_line(y1 + 1, y1 + reach + 2)


def _stands_as_message(box: Box, field: Element, has_error_word: bool) -> bool:
    """Red text over a field may be its label, and under a toggle the next toggle's label."""
    return has_error_word or (field.type in FIELDS and box[3] > field.box[1] + height(field.box) / 2)

"""Whether a screen shows its page, or is blank, loading, unstyled or an error page."""

import re
from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np

from local_eyes.engines.imaging.colours import chroma, levels_apart
from local_eyes.engines.imaging.geometry import Box, area, centre, height, share_inside, width
from local_eyes.engines.imaging.ink import background_colour
from local_eyes.engines.imaging.pixels import Pixels, crop
from local_eyes.engines.page.lines import UNREAD, Line
from local_eyes.engines.page.model import CONTROLS, FIELDS, Page, PageState
from local_eyes.engines.page.rows import in_rows

# What browsers and servers put in the place of a page. Such words also stand in menus, logs and toasts.
_CRASH = re.compile(
    r"aw,? snap|(?:site|page) (?:can.?t be (?:reached|found)|isn.?t working|is unresponsive)|refused to connect"
    r"|unable to connect|tab just crashed|can.?t (?:open|reach) (?:the|this) page|no internet|\bERR_[A-Z_]{4,}"
    r"|internal server error|bad gateway|gateway time-?out|service (?:temporarily )?unavailable|^cannot (?:get|post) /"
    r"|^(?:(?:http |server )?error )?\(?(?:40[34]|50[0234])[\s)!.:-]*(?:forbidden|error)?$"
    r"|(?:page|404\W*) (?:could )?not (?:be )?found|^not found$"
    r"|application error|unhandled (?:runtime )?(?:error|exception|rejection)|uncaught (?:runtime )?\w*error"
    r"|failed to compile|build error|something went wrong|traceback \(most recent|whitelabel error"
    r"|has stopped|keeps stopping|not responding",
    re.IGNORECASE,
)
# The titles of frameworks' debug pages and overlays, which are full of text.
_DEBUG_PAGE = re.compile(
    r"^(?:\[plugin:vite|Compiled with problems|Uncaught runtime errors|(?:Unhandled )?Runtime \w*Error|Build Error"
    r"|(?:[A-Z][a-z]+){2,} at /\S*$)"
)
_EXCEPTION_NAME = re.compile(r"[\w.:\\]+(?:Error|Exception)")
_WAITING = re.compile(r"\W*(?:loading|please wait|redirecting)\b[^:]{0,30}$", re.IGNORECASE)
# An error page has a heading and a few lines of advice; a page that is loading, a heading at most.
SPARSE_LINES, _LINES_WHILE_LOADING = 14, 3
# Levels from the background at which something is drawn.
_DRAWN = 8
# In CSS pixels: a spinner's size, and the margin that a browser gives an unstyled body, with a letter's own.
_SPINNER, _BODY_MARGIN = (12, 130), (6, 12)
# A spinner's ink lies beyond this share of its radius.
_HOLLOW = 0.45
_MIN_SKELETON_BARS = 4
# On a blank page, less than this share of the pixels is drawn.
_BLANK_SHARE = 0.02
_DEFAULT_BUTTON, _DEFAULT_LINK = (239, 239, 239), (0, 0, 238)
_MIN_UNSTYLED_ROWS = 3


def state_of(pixels: Pixels, page: Page) -> PageState:
    chrome = [region.box for region in page.regions if region.kind in ("header", "sidebar", "footer")]
    worded = [line for line in page.lines if _is_worded(line)]
    content = [line for line in worded if not any(share_inside(line.box, box) > 0.5 for box in chrome)]
    # An error page's banner may look like a header.
    title = [line for line in sorted(worded, key=lambda line: height(line.box))[-1:] if line not in content]
    if _is_error_page(page, content + [line for line in title if crash_line([line])]):
        return "error_page"
    others = [line for line in content if not _WAITING.match(line.text)]
    if len(others) <= _LINES_WHILE_LOADING and not _has_fields(page, chrome):
        drawn = _drawn(pixels, chrome, page.lines)
        if len(others) < len(content) or _has_spinner(drawn, page.density) or _is_skeleton(pixels, drawn):
            return "loading"
        if not worded and not any(one.type in CONTROLS for one in page.elements) and drawn.mean() < _BLANK_SHARE:
            # A logo alone in the middle is a splash screen.
            x, y, wide, tall = cv2.boundingRect(drawn)
            middle = len(pixels) // 2, pixels.shape[1] // 2
            return "loading" if y < middle[0] < y + tall < 0.7 * len(pixels) and x < middle[1] < x + wide else "blank"
    return "unstyled" if _is_unstyled(pixels, page) else "normal"


def crash_line(lines: Sequence[Line]) -> Line | None:
    return next((line for line in lines if _CRASH.search(line.text) or _DEBUG_PAGE.search(line.text)), None)


def _is_worded(line: Line) -> bool:
    return sum(map(str.isalnum, line.text)) > 1 or (UNREAD in line.text and width(line.box) > 2 * height(line.box))


def _has_fields(page: Page, chrome: Sequence[Box], most: int = 0) -> bool:
    fields = (one for one in page.elements if one.type in FIELDS)
    return sum(not any(share_inside(one.box, box) > 0.5 for box in chrome) for one in fields) > most


def _is_error_page(page: Page, content: Sequence[Line]) -> bool:
    if not content:
        return False
    first, largest = min(content, key=lambda line: line.box[1]), max(content, key=lambda line: height(line.box))
    if any(_DEBUG_PAGE.search(line.text) for line in content) or (
        first is largest and _EXCEPTION_NAME.fullmatch(first.text)
    ):
        return True
    # A terminal that shows an error is still a terminal. A server's one line of plain text is a page.
    written = [line for line in content if not line.block or len(content) <= 2]
    crash = crash_line(written)
    if not crash or _has_fields(page, (), most=2):
        return False
    is_title = height(crash.box) >= 0.8 * height(largest.box)
    return len(content) <= (
        2 * SPARSE_LINES if is_title and crash_line([largest]) else SPARSE_LINES if is_title else SPARSE_LINES // 2
    )


def _drawn(pixels: Pixels, chrome: Sequence[Box], lines: Sequence[Line]) -> Pixels:
    """A mask of what is drawn on the page's background, apart from its bars and its words."""
    step = 1 + max(pixels.shape) // 200
    background = background_colour(np.ascontiguousarray(pixels[::step, ::step])).astype(int)
    drawn = cv2.inRange(pixels, background - _DRAWN, background + _DRAWN) == 0
    for x0, y0, x1, y1 in (*chrome, *(line.box for line in lines if _is_worded(line))):
        drawn[max(0, y0 - 3) : y1 + 3, max(0, x0 - 3) : x1 + 3] = False
    return np.asarray(drawn, np.uint8)


def _blobs(drawn: Pixels, gap: int) -> list[Box]:
    joined = cv2.morphologyEx(drawn, cv2.MORPH_CLOSE, np.ones((gap | 1, gap | 1), np.uint8))
    outlines = cv2.findContours(joined, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [(x, y, x + wide, y + tall) for x, y, wide, tall in map(cv2.boundingRect, outlines)]


def _has_spinner(drawn: Pixels, density: float) -> bool:
    """A ring, an arc, or dots or spokes in a circle, with nothing in the middle and nothing around it."""
    for box in _blobs(drawn, round(11 * density)):
        size = max(width(box), height(box))
        if not _SPINNER[0] * density <= size <= _SPINNER[1] * density or min(width(box), height(box)) < size / 2.5:
            continue
        x, y = map(round, centre(box))
        points = cv2.findNonZero(crop(drawn, (x - 2 * size, y - 2 * size, x + 2 * size, y + 2 * size)))
        if points is None or len(points) > crop(drawn, box).sum() or not 0.25 < x / drawn.shape[1] < 0.8:
            continue
        # The circle that fits best: x² + y² = 2ax + 2by + c.
        xy = points.reshape(-1, 2).astype(float)
        fit = np.linalg.lstsq(np.column_stack([2 * xy, np.ones(len(xy))]), (xy**2).sum(axis=1), rcond=None)[0]
        radii = np.hypot(*(xy - fit[:2]).T)
        if radii.min() >= _HOLLOW * radii.max() and radii.max() < 1.2 * size and not _is_angular(xy - fit[:2], radii):
            return True
    return False


def _is_angular(offsets: np.ndarray, radii: np.ndarray) -> bool:
    """Whether the outline is a square's, whose corners stand further out than its sides."""
    along_axes = np.abs(offsets).min(axis=1) < 0.3 * radii
    return bool(along_axes.any() and radii.max() > 1.15 * radii[along_axes].max() + 1)


def _is_skeleton(pixels: Pixels, drawn: Pixels) -> bool:
    """Grey bars where the text will be. They may lie on a card, so they are sought by their edges too."""
    if not drawn.any():
        return False
    edges = cv2.morphologyEx(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    stats = cv2.connectedComponentsWithStats((edges <= 2).view(np.uint8), connectivity=4)[2][1:]
    bars = 0
    for x, y, wide, tall, filled in stats[(stats[:, 3] >= 5) & (stats[:, 2] >= 4 * stats[:, 3])].tolist():
        if tall <= len(pixels) / 12 and filled > 0.9 * area((0, 0, wide, tall)) and y > 3:
            red, green, blue = pixels[y + tall // 2, x + wide // 2].tolist()
            around = pixels[y - 4, x + wide // 2].astype(int)
            stands_out = _DRAWN <= np.abs(around - (red, green, blue)).max() <= 8 * _DRAWN
            bars += stands_out and chroma((red, green, blue)) <= 4 * _DRAWN and min(red, green, blue) < 250
    return bars >= _MIN_SKELETON_BARS


def _is_unstyled(pixels: Pixels, page: Page) -> bool:
    """Black on white at the browser's own margin, with its own buttons or its own blue links."""
    rows = [row[0].box for row in in_rows(page.elements)]
    least, most = (margin * page.density for margin in _BODY_MARGIN)
    at_margin = sum(least <= box[0] <= most for box in rows)
    if at_margin < max(_MIN_UNSTYLED_ROWS, len(rows) / 4) or pixels[len(pixels) // 4 :, [0, 2]].min() < 250:
        return False
    lines = [line.box for line in page.lines]
    fills = Counter(
        panel.fill
        for panel in page.drawing.panels
        if any(share_inside(box, panel.box) > 0.9 and box[1] > len(pixels) / 6 for box in lines)
    )
    buttons = sum(count for fill, count in fills.items() if levels_apart(fill, _DEFAULT_BUTTON) <= 2)
    if any(min(fill) < 250 and levels_apart(fill, _DEFAULT_BUTTON) > 2 for fill in fills):
        return False
    link = np.array(_DEFAULT_LINK)
    return bool(
        buttons or any(cv2.inRange(crop(pixels, box), link - 20, link + 20).any() for box in lines if area(box))
    )

"""Bar charts without a scale that could be read: found by their bars, and kept if each has its label."""

from collections.abc import Iterator, Sequence

import numpy as np

from local_eyes.engines.figures.charts.filled_shapes import FilledRectangle
from local_eyes.engines.figures.charts.labels import column_labels, row_labels, typical_gap
from local_eyes.engines.figures.charts.plots import Plot, rows_of
from local_eyes.engines.figures.text import is_text
from local_eyes.engines.imaging.geometry import Box, centre, share_inside, union
from local_eyes.engines.imaging.pixels import Pixels, clip
from local_eyes.engines.page.lines import Line

FEWEST_BARS = 3


def unscaled_plots(
    pixels: Pixels, lines: Sequence[Line], rectangles: Sequence[FilledRectangle], size: float
) -> Iterator[Plot]:
    texts = [line for line in lines if is_text(line)]
    for horizontal in (False, True):
        for group in _on_one_base(rectangles, horizontal, size):
            boxes = [rectangle.box for rectangle in group]
            # Buttons and menu items are also rectangles in a row, with their words inside.
            if any(
                share_inside(line.box, box) > 0.8 and any(map(str.isalpha, line.text[:1]))
                for box in boxes
                for line in texts
            ):
                continue
            if plot := _labelled(pixels, texts, group, horizontal, size):
                yield plot


def _on_one_base(
    rectangles: Sequence[FilledRectangle], horizontal: bool, size: float
) -> Iterator[list[FilledRectangle]]:
    """Evenly spaced rectangles of one thickness and of different lengths."""
    along, slack = int(horizontal), 0.5 * size
    chains: list[list[FilledRectangle]] = []

    def shape(box: Box) -> tuple[int, int, int]:
        return box[0] if horizontal else box[3], box[along + 2] - box[along], box[3 - along] - box[1 - along]

    for rectangle in sorted(rectangles, key=lambda rectangle: rectangle.box[along])[:400]:
        base, thickness, _ = shape(rectangle.box)
        for chain in chains:
            last = chain[-1]
            alike = abs(shape(last.box)[0] - base) <= slack and abs(shape(last.box)[1] - thickness) <= slack
            if (
                alike
                and last.background == rectangle.background
                and 0 <= rectangle.box[along] - last.box[along + 2] < 4 * thickness + size
            ):
                chain.append(rectangle)
                break
        else:
            chains.append([rectangle])
    for chain in chains:
        lengths = [shape(rectangle.box)[2] for rectangle in chain]
        varied = len({round(length / size) for length in lengths}) >= FEWEST_BARS
        if varied and max(lengths) > 5 * size:
            yield chain


def _labelled(
    pixels: Pixels, lines: list[Line], group: list[FilledRectangle], horizontal: bool, size: float
) -> Plot | None:
    left, top, right, bottom = union(rectangle.box for rectangle in group)
    margin = round(0.6 * size)
    if horizontal:
        beside = [
            line for line in lines if top < centre(line.box)[1] < bottom and -size < left - line.box[2] < 8 * size
        ]
        labels = column_labels(beside, size) if beside else []
        box = left - margin, top - margin, right + 6 * margin, bottom + margin
    else:
        under = [
            line for line in lines if left - size < centre(line.box)[0] < right + size and line.box[1] > bottom - margin
        ]
        rows = rows_of([line for line in under if line.box[1] < bottom + 2.5 * size], size)
        labels = row_labels(pixels, rows[0], under, size, (left + right) / 2) if rows else []
        box = left - margin, top - 3 * margin, right + margin, bottom + margin
    places = np.array([label.place for label in labels])
    if len(labels) < FEWEST_BARS or np.ptp(np.diff(places)) > 0.25 * typical_gap(places.tolist()):
        return None
    middles = np.array([centre(rectangle.box)[horizontal] for rectangle in group])
    offsets = np.abs(middles[:, None] - places)
    if offsets.min(1).max() > 0.45 * typical_gap(places.tolist()) or len(set(offsets.argmin(1).tolist())) < FEWEST_BARS:
        return None
    return Plot(
        clip(box, pixels),
        horizontal,
        None,
        tuple(labels),
        size,
        group[0].background,
        group[0].background,
    )

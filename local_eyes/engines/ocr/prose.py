"""Reading the patches that lie on no monospace grid, side by side, and remembering what each came to."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from local_eyes.engines.imaging.geometry import grow, height, width
from local_eyes.engines.imaging.network import in_parallel
from local_eyes.engines.ocr.compose import Piece, pieces_of
from local_eyes.engines.ocr.ink import crop
from local_eyes.engines.ocr.looks import Look, full_look, quick_look
from local_eyes.engines.ocr.memo import Recent, content_key
from local_eyes.engines.ocr.patches import Patch, count_dots
from local_eyes.engines.ocr.recognise import FIRST_FOREIGN, ICON, UPTURNED, Floats
from local_eyes.engines.ocr.rereading import best_look
from local_eyes.engines.page.lines import Line

# What each patch came to, which spares even the work around the recognisers when nothing has moved.
PIECES: Recent[list[Piece]] = Recent(capacity=2048)


def _pieces(look: Look) -> list[Piece]:
    patch, pieces = look.patch, pieces_of(look)
    if not any(piece.line.confidence > 0.9 and piece.line.text[0].isalnum() for piece in pieces) and (
        dots := count_dots(patch)
    ):
        left, _, right, _ = patch.box
        centres = tuple(left + (index + 0.5) * (right - left) / dots for index in range(dots))
        pieces = [Piece(Line("•" * dots, patch.box, 1.0, centres, (1.0,) * dots), "•" * dots)]
    if not pieces and look.reading.kinds[:, ICON].mean() < 0.3 and width(patch.box) > 2 * height(patch.box):
        pieces = [Piece(Line("", patch.box, 0.0))]
    if (affine := patch.to_picture) is None:
        return pieces
    return [
        replace(piece, line=piece.line.mapped(affine), foreign=tuple(doubt.mapped(affine) for doubt in piece.foreign))
        for piece in pieces
    ]


def _read(patch: Patch, look_at: Callable[[Patch], Look]) -> list[Piece]:
    surroundings = crop(patch.pixels, grow(patch.box, height(patch.box) + 3))
    arrays = (None if array is None else array.tobytes() for array in (patch.paper, patch.to_picture))
    return PIECES.get((content_key(surroundings), patch.box, look_at, *arrays), lambda: _pieces(look_at(patch)))


def _longest_first(patches: list[Patch]) -> list[Patch]:
    return sorted(patches, key=lambda patch: -width(patch.box) / height(patch.box))


def read_patches(patches: list[Patch], look_at: Callable[[Patch], Look] = best_look) -> list[list[Piece]]:
    """The pieces of each patch, in the picture's pixels. Something shaped like text that reads as nothing is empty."""
    # Ending on short lines lets the workers finish together.
    order = _longest_first(patches)
    pieces = dict(zip(order, in_parallel(lambda patch: _read(patch, look_at), order), strict=True))
    return [pieces[patch] for patch in patches]


def _upturned_steps(patch: Patch) -> Floats:
    kinds = quick_look(patch).reading.kinds
    return (full_look(patch).reading.kinds if kinds[:, FIRST_FOREIGN].mean() > 0.5 else kinds)[:, UPTURNED]


def mostly_upturned(patches: list[Patch]) -> bool:
    """Whether the longest lines are upside down. Their readings are remembered, so an upright page pays nothing."""
    steps = in_parallel(_upturned_steps, _longest_first(patches)[:6])
    return bool(steps and np.concatenate(steps).mean() > 0.5)

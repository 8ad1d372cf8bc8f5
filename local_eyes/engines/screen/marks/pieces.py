"""Joins the pieces of a mark that the picture's edge, compression or a lifted pen has parted."""

from collections.abc import Iterator, Sequence

import cv2

from local_eyes.engines.imaging.colours import levels_apart
from local_eyes.engines.imaging.geometry import gap_between
from local_eyes.engines.screen.marks.strokes import DISTINCT_LEVELS, Stroke, merged

# A piece of a line fills at most this share of the square on its longer side, and is not much longer than that side.
PIECE_FILL, PIECE_OUTLINE = 0.15, 8
# Pieces of one mark are this near, as a share of the longer one. Those that the edge cuts may be further apart.
GAP_SHARE, CUT_GAP_SHARE = 0.04, 0.25
# Only the largest are tried.
MOST_PIECES = 16


def is_a_piece(stroke: Stroke) -> bool:
    side: int = max(stroke.mask.shape)
    return stroke.ink < PIECE_FILL * side**2 and cv2.arcLength(stroke.outline, True) < PIECE_OUTLINE * side


def joined_pieces(pieces: Sequence[Stroke]) -> Iterator[Stroke]:
    left = sorted(pieces, key=lambda piece: -max(piece.mask.shape))[:MOST_PIECES]
    while left:
        group = [left.pop(0)]
        for member in group:
            belongs = [_continues(member, piece) for piece in left]
            group += [piece for piece, joins in zip(left, belongs, strict=True) if joins]
            left = [piece for piece, joins in zip(left, belongs, strict=True) if not joins]
        if len(group) > 1:
            yield merged(group)


def _continues(one: Stroke, other: Stroke) -> bool:
    share = CUT_GAP_SHARE if one.meets_the_edge and other.meets_the_edge else GAP_SHARE
    near = gap_between(one.box, other.box) <= 3 + share * max(*one.mask.shape, *other.mask.shape)
    return near and levels_apart(one.colour, other.colour) <= DISTINCT_LEVELS

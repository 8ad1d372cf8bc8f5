"""Joins the fragments of a mark that the picture's edge, compression or a lifted pen has parted."""

from collections.abc import Iterator, Sequence

import cv2

from local_eyes.engines.imaging.colours import levels_apart
from local_eyes.engines.imaging.geometry import gap_between
from local_eyes.engines.screen.marks.strokes import DISTINCT_LEVELS, Stroke, merged

# A fragment of a line fills at most this share of the square on its longer side, and is not much longer than that side.
FRAGMENT_FILL, FRAGMENT_OUTLINE = 0.15, 8
# Fragments of one mark are this near, as a share of the longer one. Those that the edge cuts may be further apart.
GAP_SHARE, CUT_GAP_SHARE = 0.04, 0.25
# Only the largest are tried.
MAX_FRAGMENTS = 16


def is_fragment(stroke: Stroke) -> bool:
    side: int = max(stroke.mask.shape)
    return stroke.ink < FRAGMENT_FILL * side**2 and cv2.arcLength(stroke.outline, True) < FRAGMENT_OUTLINE * side


def joined_fragments(fragments: Sequence[Stroke]) -> Iterator[Stroke]:
    left = sorted(fragments, key=lambda fragment: -max(fragment.mask.shape))[:MAX_FRAGMENTS]
    while left:
        group = [left.pop(0)]
        for member in group:
            belongs = [_continues(member, fragment) for fragment in left]
            group += [fragment for fragment, joins in zip(left, belongs, strict=True) if joins]
            left = [fragment for fragment, joins in zip(left, belongs, strict=True) if not joins]
        if len(group) > 1:
            yield merged(group)


def _continues(one: Stroke, other: Stroke) -> bool:
    share = CUT_GAP_SHARE if one.meets_the_edge and other.meets_the_edge else GAP_SHARE
    near = gap_between(one.box, other.box) <= 3 + share * max(*one.mask.shape, *other.mask.shape)
    return near and levels_apart(one.colour, other.colour) <= DISTINCT_LEVELS

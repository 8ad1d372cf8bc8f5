"""Vertical motion estimation: how far a pane has scrolled between two samples."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.geometry import Box, width
from local_eyes.engines.imaging.pixels import Grey, Mask, crop
from local_eyes.engines.video.edge_points import MIN_CONTRAST

# A row of pixels is described by its mean level in each of this many bins.
BINS = 64
# A bin belongs to the pane when it changes in this share of the rows in which the busiest one does.
MOVING_BIN_SHARE = 0.25
# Rows of pixels that must agree on the distance, about two lines of text; and their share of the changed rows in view.
MIN_ROWS, MIN_ROW_SHARE = 16, 0.5
# A row has moved when its error at that distance is at most this share of its error in place.
MATCH_SHARE = 0.15
# Pixels by which a pane's edge is misjudged at most.
MAX_EDGE_ERROR = 12
# A fixed overlay, such as a toast, fits this many grey levels better in place than shifted, over a window of this size.
OVERLAY_SIZE, OVERLAY_LEVELS = (49, 17), 3


@dataclass(frozen=True)
class Scroll:
    pane: Box
    distance: int  # in pixels; negative when the content moves up

    @property
    def exposed(self) -> Box:
        """The strip that has come into view."""
        left, top, right, bottom = self.pane
        if self.distance < 0:
            return left, bottom + self.distance, right, bottom
        return left, top, right, top + self.distance

    def may_cut(self, box: Box) -> bool:
        """Whether a line reaches the edge at which content comes in. Blank rows there hide where exactly it lies."""
        _, top, _, bottom = self.pane
        edge = bottom if self.distance < 0 else top
        slack = min(abs(self.distance), MAX_EDGE_ERROR) + 2
        return box[1] - slack <= edge <= box[3] + slack

    def overlay(self, before: Grey, after: Grey) -> Mask:
        """The pane's pixels that stayed where they were, outside the exposed strip."""
        old, new = crop(before, self.pane), crop(after, self.pane)
        in_place, moved = (cv2.blur(cv2.absdiff(new, other), OVERLAY_SIZE) for other in (old, self._shifted(old)))
        stayed: Mask = cv2.subtract(moved, in_place) >= OVERLAY_LEVELS
        stayed[slice(self.distance, None) if self.distance < 0 else slice(self.distance)] = False
        return stayed

    def compensated(self, grey: Grey, overlay: Mask, background: int) -> Grey:
        """Motion compensation: an earlier frame, as it would be had it scrolled too. Its exposed strip is blank."""
        moved = grey.copy()
        crop(moved, self.pane)[:] = self._shifted(crop(grey, self.pane))
        crop(moved, self.exposed)[:] = background
        np.copyto(crop(moved, self.pane), crop(grey, self.pane), where=overlay)
        return moved

    def _shifted(self, pixels: Grey) -> Grey:
        return np.roll(pixels, self.distance, axis=0)


def find_scroll(before: Grey, after: Grey, changed: Box) -> Scroll | None:
    """Block matching by rows: each changed row votes for its distance from the earlier rows that it matches."""
    old, new = (crop(grey, changed) for grey in (before, after))
    if len(old) < 2 * MIN_ROWS or width(changed) < BINS:
        return None
    differs = _binned((cv2.absdiff(old, new) >= MIN_CONTRAST).view(np.uint8) * np.uint8(255)) > 0
    counts = differs.sum(axis=0)
    bins = np.flatnonzero(counts >= max(MIN_ROWS, MOVING_BIN_SHARE * counts.max()))
    if len(bins) < 3:
        return None
    old_rows, new_rows = (np.diff(_binned(pixels)[:, bins].astype(np.float32)) for pixels in (old, new))
    rows = np.flatnonzero(differs[:, bins].any(axis=1) & (np.abs(new_rows).max(axis=1) >= MIN_CONTRAST / 4))
    if len(rows) < MIN_ROWS:
        return None
    # Not by `@`: BLAS's threads would go on spinning, on the cores that the decoder needs.
    errors = np.square(old_rows).sum(axis=1) - 2 * np.einsum("ik,jk", new_rows[rows], old_rows)
    errors += np.square(new_rows[rows]).sum(axis=1, keepdims=True)
    in_place = errors[np.arange(len(rows)), rows]
    voters, sources = np.nonzero(errors < MATCH_SHARE * in_place[:, None])
    if not len(voters):
        return None
    distances = rows[voters] - sources
    # Where lines repeat, several distances fit; the closest fit wins.
    fit = 1 - errors[voters, sources] / in_place[voters] / MATCH_SHARE / 2
    distance = int(np.bincount(distances + len(old), fit).argmax()) - len(old)
    moved = rows[voters[distances == distance]]
    in_view = np.count_nonzero((rows >= distance) & (rows < len(old) + distance))
    if not distance or len(moved) < max(MIN_ROWS, MIN_ROW_SHARE * in_view):
        return None
    # The pane also holds the rows that entered or left, which may lie beyond a blank.
    top, bottom = min(moved[0], moved[0] - distance), max(moved[-1], moved[-1] - distance) + 1
    near = np.flatnonzero(differs[:, bins].mean(axis=1) >= MOVING_BIN_SHARE)
    near = near[(near >= top - abs(distance) - MIN_ROWS) & (near < bottom + abs(distance) + MIN_ROWS)]
    top, bottom = near.min(initial=top), near.max(initial=bottom - 1) + 1
    return Scroll((changed[0], changed[1] + int(top), changed[2], changed[1] + int(bottom)), distance)


def _binned(pixels: Grey) -> NDArray[np.uint8]:
    return np.asarray(cv2.resize(pixels, (BINS, len(pixels)), interpolation=cv2.INTER_AREA), np.uint8)

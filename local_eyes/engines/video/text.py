"""Text that comes and goes: every sample is looked at cheaply, and only what changed is read."""

import math

from local_eyes.engines.imaging.geometry import Box, area, grow, share_inside, union
from local_eyes.engines.page.lines import Line
from local_eyes.engines.video import wording
from local_eyes.engines.video.changes import RESTING_SAMPLES, Changes, NewStrokes
from local_eyes.engines.video.events import TimedText, grouped
from local_eyes.engines.video.reading import crops_for, read_crop, read_known_place
from local_eyes.engines.video.scrolling import Scroll, find_scroll
from local_eyes.engines.video.strokes import Grey, Strokes
from local_eyes.engines.video.tracker import AWAY_SECONDS, REREAD_SECONDS, Tracker
from local_eyes.engines.video.tracks import TextTrack

# Samples must be this close, in seconds, to tell text that rests from scenery that moves.
MAX_REST_INTERVAL = 0.25
# Text that never rests, such as credits, is searched for less and less often while none is found, down to this.
IDLE_SWEEP_SECONDS = 8.0
# Frames' worth of reading that may find nothing new before the search turns strict, and how fast that is forgiven.
MAX_FALSE_ALARMS, FALSE_ALARMS_PER_SECOND = 0.4, 0.1
# A line that went is back, with no need to read it, when this share of its strokes is.
RETURNED_SHARE = 0.97
# A scroll disturbs at least this many known lines.
MIN_SCROLLED_LINES = 2
# A figure that changes more often than this is no percentage.
MAX_PROGRESS_TICKS = 200


class TextFinder:
    """Give it grey samples `interval` seconds apart, and take the events as they end."""

    def __init__(self, width: int, height: int, interval: float) -> None:
        must_rest = interval <= MAX_REST_INTERVAL
        self.shortest_seconds = interval * (RESTING_SAMPLES if must_rest else 1)
        self._frame: Box = (0, 0, width, height)
        self._interval = interval
        self._changes = Changes((height, width), must_rest=must_rest)
        self._history = self._changes.history
        self._tracker = Tracker(self._history)
        self._moving_since: float | None = None
        self._sweep_seconds = REREAD_SECONDS
        self._false_alarms = 0.0
        self._scroll: Scroll | None = None  # since the sample before

    def add(self, time: float, grey: Grey) -> None:
        self._changes.add(time, grey)
        self._false_alarms = max(0.0, self._false_alarms - FALSE_ALARMS_PER_SECOND * self._interval)
        self._scroll = self._follow_scroll()
        self._tracker.end_scrolled_out(time - AWAY_SECONDS)
        for track in list(self._tracker.tracks):
            self._follow(track, time, grey)
        places = [track.line.box for track in self._tracker.tracks if self._tracker.is_recent(track, time)]
        new = self._changes.new_strokes(self._tracker.shown_boxes(), strict=self._false_alarms > MAX_FALSE_ALARMS)
        if new:
            regions = [box for box in new.regions if not self._is_counter(new.strokes.inside(box), time, grey)]
            for crop in crops_for(regions, places, self._frame):
                self._read(grey, crop, regions, moving=False)
        self._sweep(new, time, grey)

    def take_ended(self) -> list[TimedText]:
        """Events that are over, and whose companions are too."""
        settled = self._history[-1][0] - AWAY_SECONDS
        ended, self._tracker.ended = self._tracker.ended, [e for e in self._tracker.ended if e.end >= settled]
        return grouped(event for event in ended if event.end < settled)

    def finish(self, end: float) -> list[TimedText]:
        if len(self._history) == 1 or self._scroll:  # what came with the last sample never gets to rest
            self.add(*self._history[-1])
        for track in list(self._tracker.tracks):
            self._tracker.end(track, end)
        self._tracker.end_scrolled_out(math.inf)
        return grouped(self._tracker.ended)

    def _follow_scroll(self) -> Scroll | None:
        shown = {track: track.line.box for track in self._tracker.tracks if track.gone_at is None}
        if len(self._history) < 2 or sum(map(self._changes.touches, shown.values())) < MIN_SCROLLED_LINES:
            return None
        if not (scroll := find_scroll(self._history[-2][1], self._history[-1][1], self._changes.since_last_sample())):
            return None
        # The beginnings of a log's lines are all alike, and scroll without a pixel changing.
        left, top, right, bottom = scroll.pane
        left, _, right, _ = union([scroll.pane, *(grow(box, 2) for box in self._tracker.scroll(scroll))])
        scroll = Scroll((max(0, left), top, min(right, self._frame[2]), bottom), scroll.distance)
        self._changes.compensate(scroll, [box for track, box in shown.items() if track.line.box == box])
        return scroll

    def _follow(self, track: TextTrack, time: float, grey: Grey) -> None:
        """Notes whether a line has gone, come back or lost a letter, without reading it."""
        box = track.line.box
        if track.gone_at is not None and time - track.gone_at > AWAY_SECONDS:
            self._tracker.end(track, time)
        elif not self._changes.touches(box):
            return
        elif track.gone_at is not None:
            if track.strokes.share_kept(grey) > RETURNED_SHARE and self._tracker.may_return(track, time):
                track.gone_at = None
                self._changes.accept(box)
        elif not track.is_present(grey):
            self._tracker.read_last_count(track, time)
            track.leave(time, grey)
            self._changes.forget(box)
        elif not track.needs_rereading and not track.content.is_counter and track.has_lost_strokes(self._history):
            track.needs_rereading = True
            self._changes.forget(box)

    def _is_counter(self, fresh: Strokes, time: float, grey: Grey) -> bool:
        """Deals with new strokes that all lie within a known clock or counter, the cheap way."""
        for track in self._tracker.tracks:
            content, box = track.content, grow(track.line.box, 2)
            if (
                not content.is_counter
                or not self._tracker.is_recent(track, time)
                or len(fresh.inside(box)) < len(fresh)
            ):
                continue
            # Where a progress figure stops matters, so each of its values is read. A clock's need not be.
            is_endless = wording.is_clock(content.text) or content.ticks > MAX_PROGRESS_TICKS
            if is_endless and time - track.read_at < REREAD_SECONDS - self._interval / 2 and track.is_present(grey):
                return True
            line = read_known_place(grey, box)
            if wording.is_tick(content.text, line.text) or wording.is_same(content.text, line.text):
                self._tracker.tick(track, Line(line.text, track.line.box, line.confidence), time)
                self._changes.accept(box)
                return True
        return False

    def _sweep(self, new: NewStrokes | None, time: float, grey: Grey) -> None:
        """Reads, now and then, what does not come to rest."""
        if new is None or new.moving is None:
            self._moving_since = None
        elif self._moving_since is None:
            self._moving_since = time
        elif time - self._moving_since >= self._sweep_seconds:
            found = self._read(grey, crops_for([new.moving], [], self._frame)[0], [new.moving], moving=True)
            self._sweep_seconds = REREAD_SECONDS if found else min(2 * self._sweep_seconds, IDLE_SWEEP_SECONDS)
            self._moving_since = time

    def _read(self, grey: Grey, crop: Box, regions: list[Box], *, moving: bool) -> int:
        lines = read_crop(grey, crop, regions, self._tracker.shown_boxes())
        # A line that is still coming into view may be cut through. It is read when it has come further.
        entering = [line for line in lines if self._scroll and self._scroll.may_cut(line.box)]
        lines = [line for line in lines if line not in entering]
        found = self._tracker.enter(lines, moving=moving)
        if not found and not moving:
            self._false_alarms = min(self._false_alarms + area(crop) / area(self._frame), 3 * MAX_FALSE_ALARMS)
        for box in [*(region for region in regions if share_inside(region, crop)), *(line.box for line in lines)]:
            self._changes.accept(grow(box, 2))
        for line in entering:
            self._changes.forget(line.box)
        return found

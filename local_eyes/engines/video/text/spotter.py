"""The text spotting loop: every sample gets cheap change detection, and only what changed gets OCR."""

import math

from local_eyes.engines.imaging.geometry import Box, area, grow, share_inside, union
from local_eyes.engines.imaging.pixels import Grey
from local_eyes.engines.page.lines import Line
from local_eyes.engines.video.edge_points import EdgePoints
from local_eyes.engines.video.scrolling import Scroll, find_scroll
from local_eyes.engines.video.text import strings
from local_eyes.engines.video.text.change_detection import STRICT_STABLE_SAMPLES, ChangeDetector, Proposals
from local_eyes.engines.video.text.events import TimedText, group_events
from local_eyes.engines.video.text.recognition import crops_for, read_crop, read_line_at
from local_eyes.engines.video.text.track import TextTrack
from local_eyes.engines.video.text.tracker import MAX_LOST_SECONDS, REREAD_SECONDS, TextTracker

# Samples must be this close, in seconds, to tell stable text from a moving background.
MAX_STABILITY_INTERVAL = 0.25
# Seconds between searches for moving text, such as credits. They double while none is found, up to this.
MAX_SEARCH_SECONDS = 8.0
# Frames' worth of OCR that may find nothing new before the search turns strict, and how fast that count decays.
MAX_FALSE_ALARMS, FALSE_ALARMS_PER_SECOND = 0.4, 0.1
# A lost line has reappeared, with no need to read it, when this share of its edges has.
REAPPEARED_SHARE = 0.97
# A scroll disturbs at least this many known lines.
MIN_SCROLLED_LINES = 2
# A figure that changes more often than this is no percentage.
MAX_PROGRESS_STEPS = 200


class TextSpotter:
    """Takes grey samples `interval` seconds apart, and gives the events as they end."""

    def __init__(self, width: int, height: int, interval: float) -> None:
        needs_stability = interval <= MAX_STABILITY_INTERVAL
        self.shortest_seconds = interval * (STRICT_STABLE_SAMPLES if needs_stability else 1)
        self._frame: Box = (0, 0, width, height)
        self._interval = interval
        self._changes = ChangeDetector(width, height, needs_stability=needs_stability)
        self._history = self._changes.history
        self._tracker = TextTracker(self._history)
        self._moving_since: float | None = None
        self._search_seconds = REREAD_SECONDS
        self._false_alarms = 0.0
        self._scroll: Scroll | None = None  # since the sample before

    def add(self, time: float, grey: Grey) -> None:
        self._changes.add(time, grey)
        self._false_alarms = max(0.0, self._false_alarms - FALSE_ALARMS_PER_SECOND * self._interval)
        self._scroll = self._compensate_scroll()
        self._tracker.end_scrolled_out(time - MAX_LOST_SECONDS)
        for track in list(self._tracker.tracks):
            self._update_visibility(track, time, grey)
        proposals = self._changes.propose(self._tracker.visible_boxes(), strict=self._false_alarms > MAX_FALSE_ALARMS)
        if proposals and proposals.regions:
            self._read_proposals(proposals, time, grey)
        self._search_moving_text(proposals, time, grey)

    def take_ended(self) -> list[TimedText]:
        """Events that ended so long ago that no lost track can still join their group."""
        settled = self._history[-1].time - MAX_LOST_SECONDS
        ended, self._tracker.ended = self._tracker.ended, [e for e in self._tracker.ended if e.end >= settled]
        return group_events(event for event in ended if event.end < settled)

    def finish(self, end: float) -> list[TimedText]:
        if len(self._history) == 1 or self._scroll:  # what came with the last sample could never become stable
            self.add(*self._history[-1])
        for track in list(self._tracker.tracks):
            self._tracker.end(track, end)
        self._tracker.end_scrolled_out(math.inf)
        return group_events(self._tracker.ended)

    def _compensate_scroll(self) -> Scroll | None:
        visible = {track: track.line.box for track in self._tracker.tracks if track.lost_at is None}
        if len(self._history) < 2 or sum(map(self._changes.has_changed_in, visible.values())) < MIN_SCROLLED_LINES:
            return None
        before, now = self._history[-2].grey, self._history[-1].grey
        if not (scroll := find_scroll(before, now, self._changes.changed_since_last_sample())):
            return None
        # The beginnings of a log's lines are all alike, and scroll without a pixel changing.
        left, top, right, bottom = scroll.pane
        left, _, right, _ = union([scroll.pane, *(grow(box, 2) for box in self._tracker.scroll(scroll))])
        scroll = Scroll((max(0, left), top, min(right, self._frame[2]), bottom), scroll.distance)
        self._changes.compensate(scroll, [box for track, box in visible.items() if track.line.box == box])
        return scroll

    def _update_visibility(self, track: TextTrack, time: float, grey: Grey) -> None:
        """Notes whether a line is lost, has reappeared or lacks a letter, without reading it."""
        box = track.line.box
        if track.lost_at is not None and time - track.lost_at > MAX_LOST_SECONDS:
            self._tracker.end(track, time)
        elif not self._changes.has_changed_in(box):
            return
        elif track.lost_at is not None:
            if track.edges.share_kept(grey) > REAPPEARED_SHARE and self._tracker.may_resume(track, time):
                track.lost_at = None
                self._changes.update_reference(box)
        elif not track.is_present(grey):
            self._tracker.read_final_value(track, time)
            track.mark_lost(time, grey)
            self._changes.invalidate(box)
        elif not track.needs_rereading and not track.timeline.is_counter and track.has_lost_edges(self._history):
            track.needs_rereading = True
            self._changes.invalidate(box)

    def _read_proposals(self, proposals: Proposals, time: float, grey: Grey) -> None:
        known = [track.line.box for track in self._tracker.tracks if self._tracker.is_recent(track, time)]
        edges = proposals.edges
        regions = [box for box in proposals.regions if not self._update_counter(edges.inside(box), time, grey)]
        for window in crops_for(regions, known, self._frame):
            self._read(grey, window, regions, moving=False)

    def _update_counter(self, new_edges: EdgePoints, time: float, grey: Grey) -> bool:
        """Whether the new edges all lie within a known clock or counter, which is then read without detection."""
        for track in self._tracker.tracks:
            timeline, box = track.timeline, grow(track.line.box, 2)
            is_running = timeline.is_counter and self._tracker.is_recent(track, time)
            if not is_running or len(new_edges.inside(box)) < len(new_edges):
                continue
            # Where a progress figure stops matters, so each of its values is read. A clock's need not be.
            is_endless = strings.is_clock(timeline.text) or timeline.steps > MAX_PROGRESS_STEPS
            if is_endless and time - track.read_at < REREAD_SECONDS - self._interval / 2 and track.is_present(grey):
                return True
            line = read_line_at(grey, box)
            if strings.is_counter_step(timeline.text, line.text) or strings.is_equal(timeline.text, line.text):
                self._tracker.step_counter(track, Line(line.text, track.line.box, line.confidence), time)
                self._changes.update_reference(box)
                return True
        return False

    def _search_moving_text(self, proposals: Proposals | None, time: float, grey: Grey) -> None:
        """Reads, now and then, what never becomes stable."""
        if proposals is None or proposals.moving is None:
            self._moving_since = None
        elif self._moving_since is None:
            self._moving_since = time
        elif time - self._moving_since >= self._search_seconds:
            found = self._read(grey, crops_for([proposals.moving], [], self._frame)[0], [proposals.moving], moving=True)
            self._search_seconds = REREAD_SECONDS if found else min(2 * self._search_seconds, MAX_SEARCH_SECONDS)
            self._moving_since = time

    def _read(self, grey: Grey, window: Box, regions: list[Box], *, moving: bool) -> int:
        lines = read_crop(grey, window, regions, self._tracker.visible_boxes())
        # A line that is still coming into view may be cut through. It is read when it has come further.
        entering = [line for line in lines if self._scroll and self._scroll.may_cut(line.box)]
        lines = [line for line in lines if line not in entering]
        found = self._tracker.associate(lines, moving=moving)
        if not found and not moving:
            self._false_alarms = min(self._false_alarms + area(window) / area(self._frame), 3 * MAX_FALSE_ALARMS)
        for box in [*(region for region in regions if share_inside(region, window)), *(line.box for line in lines)]:
            self._changes.update_reference(grow(box, 2))
        for line in entering:
            self._changes.invalidate(line.box)
        return found

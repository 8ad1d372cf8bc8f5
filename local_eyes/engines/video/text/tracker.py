"""Multi-object tracking for lines of text: which track each new OCR result belongs to."""

from collections import Counter, deque

from local_eyes.engines.imaging.geometry import Box, centre, grow, height, share_inside, shift, union
from local_eyes.engines.imaging.pixels import Grey, clip
from local_eyes.engines.page.lines import Line
from local_eyes.engines.video.edge_points import EdgePoints
from local_eyes.engines.video.model import History
from local_eyes.engines.video.scrolling import Scroll
from local_eyes.engines.video.text import strings
from local_eyes.engines.video.text.change_detection import HISTORY_SAMPLES
from local_eyes.engines.video.text.events import TYPING_PAUSE_SECONDS, TextTimeline, TimedText
from local_eyes.engines.video.text.onset import edges_onset, line_onset
from local_eyes.engines.video.text.recognition import read_line_at
from local_eyes.engines.video.text.track import TextTrack

# Text that is back within this many seconds has only blinked; within the second, been occluded or scrolled.
BLINK_SECONDS = 0.65
MAX_LOST_SECONDS = 10.0
# Counters and moving text are read this many seconds apart, and may be out of sight in between.
REREAD_SECONDS = 1.0
# This many lines that moved alike, keeping their column to within so many pixels, have scrolled.
MIN_SHIFTED_LINES, ALIGNMENT_SLACK = 3, 8
# Pixels by which a line's box may reach beyond its ink, and so beyond a pane that shows all of it.
EDGE_SLACK = 5
# No more lines than this come sliding in; more are a page.
MAX_SLIDING_LINES = 3


class TextTracker:
    """A track is visible, lost (it may still resume), or ended.

    Each `_match` method is one stage of the association. It says whether the line was matched, and updates the track.
    """

    def __init__(self, history: History) -> None:
        self.tracks: list[TextTrack] = []
        self.ended: list[TimedText] = []
        self._history = history
        # Their boxes go on moving with the scroll, beyond the pane and the picture.
        self._scrolled_out: list[TextTrack] = []
        self._scrolls: deque[tuple[float, Scroll]] = deque(maxlen=HISTORY_SAMPLES)

    @property
    def _time(self) -> float:
        return self._history[-1].time

    @property
    def _grey(self) -> Grey:
        return self._history[-1].grey

    def visible_boxes(self) -> list[Box]:
        """Of the lines that are on screen as they were read."""
        return [track.line.box for track in self.tracks if track.lost_at is None and not track.needs_rereading]

    def end(self, track: TextTrack, time: float) -> None:
        if track.lost_at is None:
            self.read_final_value(track, time)
        self.tracks.remove(track)
        self.ended += track.timeline.events(time if track.lost_at is None else track.lost_at)

    def scroll(self, scroll: Scroll) -> list[Box]:
        """Moves the lines that the scroll took along, and returns where they were."""
        self._scrolls.append((self._time, scroll))
        left, top, right, bottom = scroll.pane
        for track in self._scrolled_out:
            track.move(scroll.distance)
        moved = []
        for track in list(self.tracks):
            box = track.line.box
            if not (top <= centre(box)[1] < bottom and box[0] < right and left < box[2]):
                continue
            if track.lost_at is None:
                if not track.follows(scroll, self._grey):
                    continue
                moved.append(box)
            track.move(scroll.distance)
            box = track.line.box
            is_in_picture = box[1] > 1 and box[3] < len(self._grey) - 1
            if not is_in_picture or box[1] < top - EDGE_SLACK or box[3] > bottom + EDGE_SLACK:
                track.lost_at = self._time if track.lost_at is None else track.lost_at
                self.tracks.remove(track)
                self._scrolled_out.append(track)
        return moved

    def end_scrolled_out(self, before: float) -> None:
        """Ends the lines that left before that time, and so are new if they come back."""
        for track in list(self._scrolled_out):
            if track.lost_at is not None and track.lost_at < before:
                self._scrolled_out.remove(track)
                self.ended += track.timeline.events(track.lost_at)

    def read_final_value(self, track: TextTrack, end: float) -> None:
        """Where a progress figure stopped matters more than any value before, and it may never have been stable."""
        time, grey = next((sample for sample in reversed(self._history) if sample.time < end), self._history[0])
        if track.timeline.is_counter and track.read_at < time < end:
            line = read_line_at(grey, grow(track.line.box, 2))
            if strings.is_counter_step(track.timeline.text, line.text):
                track.timeline.step_to(line, time, time)

    def is_recent(self, track: TextTrack, time: float) -> bool:
        """Whether it was on screen until a moment before `time`."""
        grace = BLINK_SECONDS + (REREAD_SECONDS if track.is_moving or track.timeline.is_counter else 0)
        return track.lost_at is None or time - track.lost_at <= grace

    def may_resume(self, track: TextTrack, time: float) -> bool:
        """After a while, the same words in the same place are a new event, unless they lay under a menu or a toast."""
        if self.is_recent(track, time):
            return True
        return track.is_occluded and any(t.lost_at is None and t.started_at == track.started_at for t in self.tracks)

    def associate(self, lines: list[Line], *, moving: bool) -> int:
        """Assigns each line to a track, old or new. Returns how many were not matched by their position."""
        known = list(self.tracks)
        new = [line for line in lines if not (self._match_scrolled_out(line) or self._match_by_position(line, known))]
        scrolled = self._match_by_common_shift(new)
        may_slide = len(lines) <= MAX_SLIDING_LINES and not moving
        for line in new:
            track = scrolled.get(line) or self._match_by_text(line)
            if track is not None and track.lost_at is not None:
                track.update(line, self._history)
            else:
                track = TextTrack.start(line, line_onset(line.box, self._history, may_slide=may_slide), self._history)
                track.timeline.box = self._box_at(line.box, track.timeline.start)
                self.tracks.append(track)
            track.is_moving = moving
        return len(new)

    def step_counter(self, track: TextTrack, line: Line, start: float) -> None:
        if not strings.is_equal(track.timeline.text, line.text):
            track.timeline.step_to(line, start if track.lost_at is None else min(start, track.lost_at), start)
        track.update(line, self._history)

    def _box_at(self, box: Box, time: float) -> Box:
        """Where a line that is now in `box` was then."""
        for scrolled_at, scroll in reversed(self._scrolls):
            if scrolled_at > time and share_inside(box, scroll.pane):
                box = shift(box, 0, -scroll.distance)
        return clip(box, self._grey)

    def _match_scrolled_out(self, line: Line) -> bool:
        """Whether it left the pane a while ago, or is leaving it now and can still be read."""
        for track in self._scrolled_out:
            if track.overlaps(line.box) and strings.is_similar(track.timeline.text, line.text):
                if is_equal := strings.is_equal(track.timeline.text, line.text):
                    self._scrolled_out.remove(track)
                    self.tracks.append(track)
                    track.update(line, self._history)
                return is_equal or height(line.box) < height(track.line.box) - 2
        return False

    def _match_by_position(self, line: Line, known: list[TextTrack]) -> bool:
        """Whether `line` repeats, continues or replaces a track in its place."""
        overlapping = [track for track in known if track.overlaps(line.box) and track in self.tracks]
        if not overlapping:
            return False
        start = line_onset(line.box, self._history, may_slide=False)
        for track in overlapping:
            if strings.is_equal(track.timeline.text, line.text) and self.may_resume(track, start):
                track.update(line, self._history)
                return True
        if self._match_reread(line, [track for track in overlapping if track.lost_at is None]):
            return True
        for track in overlapping:
            if self.is_recent(track, start) and self._match_edit(track, line, start):
                return True
        if self._is_misreading(line, overlapping):
            return True
        replaced = [track for track in overlapping if track.lost_at is None]
        if replaced:
            start = max(self._change_time(track, line, start) for track in replaced)
            for track in replaced:
                self.end(track, start)
            self.tracks.append(TextTrack.start(line, start, self._history))
        return bool(replaced)

    def _match_reread(self, line: Line, visible: list[TextTrack]) -> bool:
        """Whether the same text was only read differently: in one piece, sharper, or with a pointer come or lost."""
        if not visible:
            return False
        track = visible[0]
        if len(visible) > 1:
            if not all(strings.is_substring(piece.timeline.text, line.text) for piece in visible):
                return False
            self.tracks = [other for other in self.tracks if other is track or other not in visible]
            track.timeline = TextTimeline(max(piece.timeline.start for piece in visible), line.text, line.box)
            track.update(line, self._history)
            return True
        is_within = share_inside(line.box, grow(track.line.box, 3)) == 1
        change = track.change_in(self._grey)
        if change == "none" and is_within:
            is_better = line.confidence > track.line.confidence and not strings.is_substring(
                line.text, track.timeline.text
            )
        elif change in ("pointer came", "pointer went") and strings.is_similar(track.timeline.text, line.text):
            is_better = change == "pointer went"
        else:
            return False
        if is_better:
            track.timeline.text = line.text
            track.update(line, self._history)
        return True

    def _match_edit(self, track: TextTrack, line: Line, start: float) -> bool:
        """Whether `line` is the track with more typed after it, or with its next value."""
        timeline, start = track.timeline, self._change_time(track, line, start)
        is_typing = start - timeline.start < TYPING_PAUSE_SECONDS and not timeline.earlier
        if is_typing and strings.extends(timeline.text, line.text):
            track.timeline = TextTimeline(start, line.text, line.box)
            track.update(line, self._history)
        elif strings.is_counter_step(timeline.text, line.text):
            self.step_counter(track, line, start)
        else:
            return False
        return True

    def _change_time(self, track: TextTrack, line: Line, start: float) -> float:
        """When `line` took the place of `track`, where most of their edges may be the same."""
        if track.lost_at is not None:
            return max(start, track.lost_at)
        edges = EdgePoints.find(self._grey, line.box)
        before = next((grey for time, grey in self._history if time >= track.read_at), self._grey)
        return max(start, edges_onset(edges.only(~edges.kept_in(before)), self._history))

    def _is_misreading(self, line: Line, overlapping: list[TextTrack]) -> bool:
        """Whether the words are as they were, and only partly occluded or disturbed by what moves behind them."""
        if any(
            strings.is_substring(line.text, t.timeline.text) and t.is_partly_occluded(line.box, self._grey)
            for t in overlapping
        ):
            return True
        if not (visible := [track for track in overlapping if track.lost_at is None]):
            return False
        known = grow(union(track.line.box for track in visible), height(line.box) // 3)
        return share_inside(line.box, known) == 1 and all(track.is_intact(self._grey) for track in visible)

    def _match_by_common_shift(self, lines: list[Line]) -> dict[Line, TextTrack]:
        """The lines that were elsewhere a while ago, and have all moved by the same distance."""
        lost: dict[str, list[TextTrack]] = {}
        for track in self.tracks:
            if track.lost_at is not None:
                lost.setdefault(strings.normalised(track.timeline.text), []).append(track)
        pairs = [
            (line, track, line.box[1] - track.line.box[1])
            for line in lines
            for track in lost.get(strings.normalised(line.text), [])
            if abs(line.box[0] - track.line.box[0]) <= ALIGNMENT_SLACK
        ]
        votes = Counter(dy + offset for _, _, dy in pairs for offset in range(-2, 3))
        pairs.sort(key=lambda pair: votes[pair[2]])
        return {line: track for line, track, dy in pairs if abs(dy) > 2 and votes[dy] >= MIN_SHIFTED_LINES}

    def _match_by_text(self, line: Line) -> TextTrack | None:
        """The same words, lost a moment ago from elsewhere in their row or column, or moving anyway."""
        for track in self.tracks:
            if track.lost_at is None or not self.is_recent(track, self._time):
                continue
            is_in_line = min(abs(line.box[side] - track.line.box[side]) for side in (0, 1)) <= ALIGNMENT_SLACK
            if (is_in_line or track.is_moving) and strings.is_equal(track.timeline.text, line.text):
                return track
        return None

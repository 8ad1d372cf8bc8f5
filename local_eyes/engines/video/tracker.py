"""The lines that are or were just on screen, and which of them a new reading continues."""

from collections import Counter, deque

from local_eyes.engines.imaging.geometry import Box, centre, grow, height, intersection, share_inside, shift, union
from local_eyes.engines.page.lines import Line
from local_eyes.engines.video import wording
from local_eyes.engines.video.changes import HISTORY
from local_eyes.engines.video.events import TYPING_PAUSE_SECONDS, Content, TimedText
from local_eyes.engines.video.reading import read_known_place
from local_eyes.engines.video.scrolling import Scroll
from local_eyes.engines.video.strokes import Grey, Strokes
from local_eyes.engines.video.tracks import History, TextTrack, arrival, first_with

# Text that is back within this many seconds has only blinked; within the second, been covered or scrolled.
BLINK_SECONDS = 0.65
AWAY_SECONDS = 10.0
# Counters and moving text are read this many seconds apart, and may be out of sight in between.
REREAD_SECONDS = 1.0
# This many lines that moved alike, keeping their column to within so many pixels, have scrolled.
SCROLL_LINES, SCROLL_SLACK = 3, 8
# Pixels by which a line's box may reach beyond its ink, and so beyond a pane that shows all of it.
EDGE_SLACK = 5
# No more lines than this come sliding in; more are a page.
MAX_SLIDING_LINES = 3


class Tracker:
    def __init__(self, history: History) -> None:
        self.tracks: list[TextTrack] = []
        self.ended: list[TimedText] = []
        self._history = history
        # Their boxes go on moving with the scroll, beyond the pane and the picture.
        self._scrolled_out: list[TextTrack] = []
        self._scrolls: deque[tuple[float, Scroll]] = deque(maxlen=HISTORY)

    @property
    def _time(self) -> float:
        return self._history[-1][0]

    @property
    def _grey(self) -> Grey:
        return self._history[-1][1]

    def shown_boxes(self) -> list[Box]:
        """Of the lines that are on screen as they were read."""
        return [track.line.box for track in self.tracks if track.gone_at is None and not track.needs_rereading]

    def end(self, track: TextTrack, time: float) -> None:
        if track.gone_at is None:
            self.read_last_count(track, time)
        self.tracks.remove(track)
        self.ended += track.content.events(time if track.gone_at is None else track.gone_at)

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
            if track.gone_at is None:
                if not track.follows(scroll, self._grey):
                    continue
                moved.append(box)
            track.move(scroll.distance)
            box = track.line.box
            is_in_picture = box[1] > 1 and box[3] < len(self._grey) - 1
            if not is_in_picture or box[1] < top - EDGE_SLACK or box[3] > bottom + EDGE_SLACK:
                track.gone_at = self._time if track.gone_at is None else track.gone_at
                self.tracks.remove(track)
                self._scrolled_out.append(track)
        return moved

    def end_scrolled_out(self, before: float) -> None:
        """Ends the lines that left before that time, and so are new if they come back."""
        for track in list(self._scrolled_out):
            if track.gone_at is not None and track.gone_at < before:
                self._scrolled_out.remove(track)
                self.ended += track.content.events(track.gone_at)

    def read_last_count(self, track: TextTrack, end: float) -> None:
        """Where a progress figure stopped matters more than any value before, and it may never have rested."""
        time, grey = next((sample for sample in reversed(self._history) if sample[0] < end), self._history[0])
        if track.content.is_counter and track.read_at < time < end:
            line = read_known_place(grey, grow(track.line.box, 2))
            if wording.is_tick(track.content.text, line.text):
                track.content.tick(line, time, time)

    def is_recent(self, track: TextTrack, time: float) -> bool:
        """Whether it was on screen until a moment before `time`."""
        grace = BLINK_SECONDS + (REREAD_SECONDS if track.is_moving or track.content.is_counter else 0)
        return track.gone_at is None or time - track.gone_at <= grace

    def may_return(self, track: TextTrack, time: float) -> bool:
        """After a while, the same words in the same place are a new event, unless they lay under a menu or a toast."""
        if self.is_recent(track, time):
            return True
        return track.is_covered and any(t.gone_at is None and t.came_at == track.came_at for t in self.tracks)

    def enter(self, lines: list[Line], *, moving: bool) -> int:
        """Takes in a reading, and returns how many lines were not known in their place."""
        known = list(self.tracks)
        new = [line for line in lines if not self._has_scrolled_back(line) and not self._takes_a_place(line, known)]
        scrolled = self._scrolled(new)
        may_slide = len(lines) <= MAX_SLIDING_LINES and not moving
        for line in new:
            track = scrolled.get(line) or self._moved(line)
            if track is not None and track.gone_at is not None:
                track.refresh(line, self._history)
            else:
                track = TextTrack.begin(line, arrival(line.box, self._history, may_slide=may_slide), self._history)
                track.content.box = self._box_at(line.box, track.content.start)
                self.tracks.append(track)
            track.is_moving = moving
        return len(new)

    def tick(self, track: TextTrack, line: Line, start: float) -> None:
        if not wording.is_same(track.content.text, line.text):
            track.content.tick(line, start if track.gone_at is None else min(start, track.gone_at), start)
        track.refresh(line, self._history)

    def _box_at(self, box: Box, time: float) -> Box:
        """Where a line that is now in `box` was then."""
        for scrolled_at, scroll in reversed(self._scrolls):
            if scrolled_at > time and share_inside(box, scroll.pane):
                box = shift(box, 0, -scroll.distance)
        return intersection(box, (0, 0, self._grey.shape[1], len(self._grey)))

    def _has_scrolled_back(self, line: Line) -> bool:
        """Whether it left the pane a while ago, or is leaving it now and can still be read."""
        for track in self._scrolled_out:
            if track.shares_place(line.box) and wording.is_alike(track.content.text, line.text):
                if wording.is_same(track.content.text, line.text):
                    self._scrolled_out.remove(track)
                    self.tracks.append(track)
                    track.refresh(line, self._history)
                return wording.is_same(track.content.text, line.text) or height(line.box) < height(track.line.box) - 2
        return False

    def _takes_a_place(self, line: Line, known: list[TextTrack]) -> bool:
        """Whether `line` is, grows out of or replaces a line in its place."""
        here = [track for track in known if track.shares_place(line.box) and track in self.tracks]
        if not here:
            return False
        start = arrival(line.box, self._history, may_slide=False)
        for track in here:
            if wording.is_same(track.content.text, line.text) and self.may_return(track, start):
                track.refresh(line, self._history)
                return True
        if self._is_rereading(line, [track for track in here if track.gone_at is None]):
            return True
        for track in here:
            if self.is_recent(track, start) and self._grows_into(track, line, start):
                return True
        if self._is_misreading(line, here):
            return True
        replaced = [track for track in here if track.gone_at is None]
        if replaced:
            start = max(self._change_time(track, line, start) for track in replaced)
            for track in replaced:
                self.end(track, start)
            self.tracks.append(TextTrack.begin(line, start, self._history))
        return bool(replaced)

    def _is_rereading(self, line: Line, shown: list[TextTrack]) -> bool:
        """Whether the same text was only read differently: in one piece, sharper, or with a pointer come or gone."""
        if not shown:
            return False
        track = shown[0]
        if len(shown) > 1:
            if not all(wording.is_part(piece.content.text, line.text) for piece in shown):
                return False
            self.tracks = [other for other in self.tracks if other is track or other not in shown]
            track.content = Content(max(piece.content.start for piece in shown), line.text, line.box)
            track.refresh(line, self._history)
            return True
        is_within = share_inside(line.box, grow(track.line.box, 3)) == 1
        change = track.change(self._grey)
        if change == "none" and is_within:
            is_better = line.confidence > track.line.confidence and not wording.is_part(line.text, track.content.text)
        elif change in ("pointer came", "pointer went") and wording.is_alike(track.content.text, line.text):
            is_better = change == "pointer went"
        else:
            return False
        if is_better:
            track.content.text = line.text
            track.refresh(line, self._history)
        return True

    def _grows_into(self, track: TextTrack, line: Line, start: float) -> bool:
        content, start = track.content, self._change_time(track, line, start)
        is_typing = start - content.start < TYPING_PAUSE_SECONDS and not content.earlier
        if is_typing and wording.extends(content.text, line.text):
            track.content = Content(start, line.text, line.box)
            track.refresh(line, self._history)
        elif wording.is_tick(content.text, line.text):
            self.tick(track, line, start)
        else:
            return False
        return True

    def _change_time(self, track: TextTrack, line: Line, start: float) -> float:
        """When `line` took the place of `track`, where most of their strokes may be the same."""
        if track.gone_at is not None:
            return max(start, track.gone_at)
        strokes = Strokes.find(self._grey, line.box)
        before = next((grey for time, grey in self._history if time >= track.read_at), self._grey)
        return max(start, first_with(strokes.only(~strokes.kept_in(before)), self._history))

    def _is_misreading(self, line: Line, here: list[TextTrack]) -> bool:
        """Whether the words are as they were, and only partly hidden or disturbed by what moves behind them."""
        if any(wording.is_part(line.text, t.content.text) and t.is_partly_hidden(line.box, self._grey) for t in here):
            return True
        if not (shown := [track for track in here if track.gone_at is None]):
            return False
        known = grow(union(track.line.box for track in shown), height(line.box) // 3)
        return share_inside(line.box, known) == 1 and all(track.is_intact(self._grey) for track in shown)

    def _scrolled(self, lines: list[Line]) -> dict[Line, TextTrack]:
        """The lines that were elsewhere a while ago, and have all moved by the same distance."""
        gone: dict[str, list[TextTrack]] = {}
        for track in self.tracks:
            if track.gone_at is not None:
                gone.setdefault(wording.normalised(track.content.text), []).append(track)
        pairs = [
            (line, track, line.box[1] - track.line.box[1])
            for line in lines
            for track in gone.get(wording.normalised(line.text), [])
            if abs(line.box[0] - track.line.box[0]) <= SCROLL_SLACK
        ]
        votes = Counter(shift + offset for _, _, shift in pairs for offset in range(-2, 3))
        pairs.sort(key=lambda pair: votes[pair[2]])
        return {line: track for line, track, shift in pairs if abs(shift) > 2 and votes[shift] >= SCROLL_LINES}

    def _moved(self, line: Line) -> TextTrack | None:
        """The same words, gone a moment ago from elsewhere in their row or column, or moving anyway."""
        for track in self.tracks:
            if track.gone_at is None or not self.is_recent(track, self._time):
                continue
            is_in_line = min(abs(line.box[side] - track.line.box[side]) for side in (0, 1)) <= SCROLL_SLACK
            if (is_in_line or track.is_moving) and wording.is_same(track.content.text, line.text):
                return track
        return None

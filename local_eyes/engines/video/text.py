"""Text that comes and goes: every sample is looked at cheaply, and only what changed is read."""

from local_eyes.engines.imaging.geometry import Box, area, grow, share_inside
from local_eyes.engines.page.lines import Line
from local_eyes.engines.video import wording
from local_eyes.engines.video.changes import RESTING_SAMPLES, Changes, Novelty
from local_eyes.engines.video.events import TextEvent, grouped
from local_eyes.engines.video.reading import crops_for, read_crop, read_known_place
from local_eyes.engines.video.roster import AWAY_SECONDS, REREAD_SECONDS, Roster
from local_eyes.engines.video.strokes import Grey, Strokes
from local_eyes.engines.video.tracks import Track

# Samples must be this close, in seconds, to tell text that rests from scenery that moves.
MAX_REST_INTERVAL = 0.25
# Text that never rests, such as credits, is searched for less and less often while none is found, down to this.
IDLE_SWEEP_SECONDS = 8.0
# Frames' worth of reading that may find nothing new before the search turns wary, and how fast that is forgiven.
MAX_WASTE, WASTE_PER_SECOND = 0.4, 0.1
# A line that went is back, with no need to read it, when this share of its strokes is.
RETURNED_SHARE = 0.97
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
        self._roster = Roster(self._history)
        self._moving_since: float | None = None
        self._sweep_seconds = REREAD_SECONDS
        self._wasted = 0.0

    def add(self, time: float, grey: Grey) -> None:
        self._changes.add(time, grey)
        self._wasted = max(0.0, self._wasted - WASTE_PER_SECOND * self._interval)
        for track in list(self._roster.tracks):
            self._follow(track, time, grey)
        places = [track.line.box for track in self._roster.tracks if self._roster.is_recent(track, time)]
        shown = [track.line.box for track in self._roster.tracks if track.gone_at is None and not track.is_doubted]
        novelty = self._changes.novelty(shown, wary=self._wasted > MAX_WASTE)
        if novelty:
            regions = [box for box in novelty.regions if not self._is_counter(novelty.strokes.inside(box), time, grey)]
            for crop in crops_for(regions, places, self._frame):
                self._read(grey, crop, regions, moving=False)
        self._sweep(novelty, time, grey)

    def take_ended(self) -> list[TextEvent]:
        """Events that are over, and whose companions are too."""
        settled = self._history[-1][0] - AWAY_SECONDS
        ended, self._roster.ended = self._roster.ended, [e for e in self._roster.ended if e.end >= settled]
        return grouped(event for event in ended if event.end < settled)

    def finish(self, end: float) -> list[TextEvent]:
        if len(self._history) == 1:  # a single sample never gets to rest
            self.add(*self._history[0])
        for track in list(self._roster.tracks):
            self._roster.end(track, end)
        return grouped(self._roster.ended)

    def _follow(self, track: Track, time: float, grey: Grey) -> None:
        """Notes whether a line has gone, come back or lost a letter, without reading it."""
        box = track.line.box
        if track.gone_at is not None and time - track.gone_at > AWAY_SECONDS:
            self._roster.end(track, time)
        elif not self._changes.touches(box):
            return
        elif track.gone_at is not None:
            if track.strokes.share_kept(grey) > RETURNED_SHARE and self._roster.may_return(track, time):
                track.gone_at = None
                self._changes.accept(box)
        elif not track.is_present(grey):
            self._roster.read_last_count(track, time)
            track.leave(time, grey)
            self._changes.forget(box)
        elif not track.is_doubted and not track.life.is_counter and track.has_lost_strokes(self._history):
            track.is_doubted = True
            self._changes.forget(box)

    def _is_counter(self, fresh: Strokes, time: float, grey: Grey) -> bool:
        """Deals with new strokes that all lie within a known clock or counter, the cheap way."""
        for track in self._roster.tracks:
            life, box = track.life, grow(track.line.box, 2)
            if not life.is_counter or not self._roster.is_recent(track, time) or len(fresh.inside(box)) < len(fresh):
                continue
            # Where a progress figure stops matters, so each of its values is read. A clock's need not be.
            is_endless = wording.is_clock(life.text) or life.ticks > MAX_PROGRESS_TICKS
            if is_endless and time - track.read_at < REREAD_SECONDS - self._interval / 2 and track.is_present(grey):
                return True
            line = read_known_place(grey, box)
            if wording.is_tick(life.text, line.text) or wording.is_same(life.text, line.text):
                self._roster.tick(track, Line(line.text, track.line.box, line.confidence), time)
                self._changes.accept(box)
                return True
        return False

    def _sweep(self, novelty: Novelty | None, time: float, grey: Grey) -> None:
        """Reads, now and then, what does not come to rest."""
        if novelty is None or novelty.moving is None:
            self._moving_since = None
        elif self._moving_since is None:
            self._moving_since = time
        elif time - self._moving_since >= self._sweep_seconds:
            found = self._read(grey, crops_for([novelty.moving], [], self._frame)[0], [novelty.moving], moving=True)
            self._sweep_seconds = REREAD_SECONDS if found else min(2 * self._sweep_seconds, IDLE_SWEEP_SECONDS)
            self._moving_since = time

    def _read(self, grey: Grey, crop: Box, regions: list[Box], *, moving: bool) -> int:
        lines = read_crop(grey, crop, regions)
        found = self._roster.enter(lines, moving=moving)
        if not found and not moving:
            self._wasted = min(self._wasted + area(crop) / area(self._frame), 3 * MAX_WASTE)
        for box in [*(region for region in regions if share_inside(region, crop)), *(line.box for line in lines)]:
            self._changes.accept(grow(box, 2))
        return found

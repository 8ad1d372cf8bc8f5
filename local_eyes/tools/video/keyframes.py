"""Which frames the model is shown. However long the video, they fit a fixed number of requests."""

import math
from collections.abc import Sequence
from typing import TypeVar

from local_eyes.media.ffmpeg import Window
from local_eyes.tools.video.parts import Mode, Scene
from local_eyes.tools.video.sheets import even_times

Item = TypeVar("Item")

MAX_DESCRIBING_REQUESTS = 8
# More pictures in one request, or tiles on one sheet, and small models mix them up.
MAX_PICTURES_PER_REQUEST = 4
TILES_PER_SHEET = 6
# A scene gets one more keyframe for each this many seconds, while there are requests to spare.
SECONDS_PER_KEYFRAME = 30.0


def plan_keyframes(scenes: Sequence[Scene], mode: Mode, fps: float) -> list[list[float]]:
    """The times of the frames in each request, in order."""
    window = Window(scenes[0].start, scenes[-1].end)
    if mode == "text":
        return []
    if mode == "uniform":
        ticks = [round(window.start + tick / fps, 3) for tick in range(max(1, math.ceil(window.length * fps)))]
        times = [group[0] for group in _even_groups(ticks, MAX_DESCRIBING_REQUESTS * MAX_PICTURES_PER_REQUEST)]
        return _batches(times, MAX_PICTURES_PER_REQUEST)
    if mode == "contact":
        sheets = math.ceil(max(len(scenes), window.length / SECONDS_PER_KEYFRAME) / TILES_PER_SHEET)
        return _batches(_spread(scenes, min(sheets, MAX_DESCRIBING_REQUESTS) * TILES_PER_SHEET), TILES_PER_SHEET)
    wanted = max(len(scenes), min(MAX_DESCRIBING_REQUESTS, math.ceil(window.length / SECONDS_PER_KEYFRAME)))
    times = _spread(scenes, min(wanted, MAX_DESCRIBING_REQUESTS * MAX_PICTURES_PER_REQUEST))
    return _batches(times, math.ceil(len(times) / MAX_DESCRIBING_REQUESTS))


def _spread(scenes: Sequence[Scene], count: int) -> list[float]:
    """`count` times. With too many scenes, the longest of each group of them; with too few, more in the long ones."""
    windows = [Window(scene.start, scene.end) for scene in scenes]
    chosen = [max(group, key=lambda window: window.length) for group in _even_groups(windows, count)]
    shares = dict.fromkeys(chosen, 1)
    for _ in range(count - len(chosen)):
        shares[max(chosen, key=lambda window: window.length / shares[window])] += 1
    return [time for window in chosen for time in even_times(window, shares[window])]


def _even_groups(items: Sequence[Item], most: int) -> list[Sequence[Item]]:
    count = min(most, len(items))
    return [items[index * len(items) // count : (index + 1) * len(items) // count] for index in range(count)]


def _batches(times: list[float], size: int) -> list[list[float]]:
    return [times[index : index + size] for index in range(0, len(times), size)]

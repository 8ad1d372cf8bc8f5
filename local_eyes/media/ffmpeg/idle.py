"""Frames that need no decoding, because their packets show that next to nothing happens in them.

H.264 takes as long over a frame in which only a pointer moves as over most others. In a screen recording, about half
of the frames are of that kind and also disposable: no other frame is built on them.
"""

import math
from collections.abc import Collection, Sequence
from contextlib import closing
from itertools import pairwise
from typing import NamedTuple

from local_eyes.media.ffmpeg.headers import Probe
from local_eyes.media.ffmpeg.packets import list_packets
from local_eyes.media.ffmpeg.window import TIME_SLACK_SECONDS, Window, picture_seek

# These give each packet its own time. Elsewhere times are counted, and would shift when a packet is left out.
TIMED_FORMATS = ("mp4", "matroska", "mpegts", "flv")
# Smaller frames are decoded too quickly for this to pay.
MIN_PIXELS = 1280 * 720
# An idle packet has a byte for this many pixels at most: 500 bytes at 1080p. A moving pointer takes up to 400.
PIXELS_PER_IDLE_BYTE = 4096
# Seconds from one decoded frame to the next, at most: one frame is left out at 24 or 30 a second, and three at 60.
MAX_GAP_SECONDS = 0.085
# ffmpeg's clock and ours may differ by this much.
ROUNDING_SECONDS = 0.0001
# The choice must fit on a command line, of 32,767 characters on Windows. Frames after these are all decoded.
MAX_FRAMES = 40_000
# ffmpeg reckons in doubles, which hold this many bits exactly.
MASK_BITS = 52
# Notes, delimiters and the filler that keeps a bit rate constant are no part of the picture.
_PICTURE_ONLY = "filter_units=remove_types=6|9|12"


class _Frame(NamedTuple):
    time: float
    number: int  # in the order of decoding
    is_idle: bool


def idle_frames(recording: Probe, window: Window, samples_per_second: float) -> list[int]:
    """Their numbers, for `watch`. None of them is on screen at the time of a sample, so no sample changes."""
    if not _may_have_some(recording):
        return []
    frames = sorted(frame for frame in _frames(recording, window) if window.start <= frame.time < window.end)

    def samples_before(frame: _Frame, rounding: float) -> int:
        return math.ceil((frame.time - window.start - TIME_SLACK_SECONDS + rounding) * samples_per_second)

    idle, decoded_at = [], -math.inf
    for frame, following in pairwise(frames):
        is_sampled = samples_before(frame, -ROUNDING_SECONDS) < samples_before(following, ROUNDING_SECONDS)
        if frame.is_idle and not is_sampled and following.time - decoded_at <= MAX_GAP_SECONDS:
            idle.append(frame.number)
        else:
            decoded_at = frame.time
    return idle


def dropping(recording: Probe, numbers: Collection[int]) -> list[str]:
    """Input options that keep those packets from the decoder."""
    if not numbers:
        return []
    masks = [0] * (max(numbers) // MASK_BITS + 1)
    for number in numbers:
        masks[number // MASK_BITS] |= 1 << number % MASK_BITS
    is_chosen = f"mod(floor({_mask_of_packet([*masks, 0], 0)}/2^mod(n,{MASK_BITS})),2)"
    return [f"-bsf:{recording.picture.index}", f"noise=amount=0:drop='{is_chosen}'"]


def _mask_of_packet(masks: Sequence[int], first: int) -> str:
    """An expression that finds the mask of packet `n` by bisection. `first` is the index of `masks[0]`."""
    if len(masks) == 1:
        return f"{masks[0]:#x}"
    half = len(masks) // 2
    lower, upper = _mask_of_packet(masks[:half], first), _mask_of_packet(masks[half:], first + half)
    return f"if(lt(n,{(first + half) * MASK_BITS}),{lower},{upper})"


def _may_have_some(recording: Probe) -> bool:
    track = recording.picture
    # The two fields of an interlaced frame can be two packets.
    is_suitable = track.codec == "h264" and not track.is_interlaced and track.width * track.height >= MIN_PIXELS
    return is_suitable and recording.format in TIMED_FORMATS


def _frames(recording: Probe, window: Window) -> list[_Frame]:
    track = recording.picture
    # The track is listed twice, the second time without its disposable frames. Either list may also lose a damaged
    # packet, so each packet is first given its number, from 1, in place of its duration.
    before = [*picture_seek(recording, window.start), f"-bsf:{track.index}", "setts=pts=PTS:dts=DTS:duration=N+1"]
    output = ["-map", f"0:{track.index}"] * 2 + ["-bsf:0", _PICTURE_ONLY, "-bsf:1", f"{_PICTURE_ONLY}:discard=nonref"]
    listed, needed = [], set()
    with closing(list_packets(recording.path, output, before)) as packets:
        for packet in packets:
            time, number = packet.start * packet.tick_seconds, packet.duration - 1
            if packet.stream == 0:
                listed.append((time, number, packet.size))
                continue
            needed.add(number)
            if number >= MAX_FRAMES or time >= window.end:
                break

    frames = []
    latest, largest, last_needed = -math.inf, 0, max(needed, default=0)
    for time, number, size in listed:
        # What is new in a frame may be stored in one that is shown later but decoded earlier.
        latest, largest = (time, size) if time > latest else (latest, max(largest, size))
        is_disposable = number < last_needed and number not in needed
        is_empty = largest * PIXELS_PER_IDLE_BYTE <= track.width * track.height
        frames.append(_Frame(time, number, is_disposable and is_empty))
    return frames

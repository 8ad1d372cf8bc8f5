"""Stretches in which next to nothing happens, as the sizes of their packets show. Less work is spent on them.

H.264 takes as long over a frame in which only a pointer moves as over most others. In a screen recording, about half
of the frames are of that kind and also disposable: no other frame is built on them, so they need no decoding. Of the
rest, few need to be scaled and handed over.
"""

import math
import os
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass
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
# In an idle stretch, seconds between samples, and at least between thumbnails.
SAMPLE_GAP_SECONDS, THUMBNAIL_GAP_SECONDS = 0.21, 0.19
# Seconds after a change that are sampled in full. A message that goes again soon often takes no data to do so.
SETTLING_SECONDS = 1.0
# The plan must fit on a command line, of 32,767 characters on Windows. After these, nothing is left out.
MAX_FRAMES, MAX_TICKS = 24_000, 8_000
# Frame threads take a quarter more processor time. With this many cores, and this share of the frames left out, one
# thread keeps up with the scaling and the reading of text, which use the other core.
SINGLE_THREAD_CORES, SINGLE_THREAD_DROPPED_SHARE = 2, 0.25
# ffmpeg computes in doubles, which hold this many bits exactly.
MASK_BITS = 52
# SEI messages, delimiters and the filler that keeps a bit rate constant are no part of the picture.
_PICTURE_ONLY = "filter_units=remove_types=6|9|12"


class _CodedFrame(NamedTuple):
    time: float
    number: int  # in the order of decoding
    is_idle: bool
    is_disposable: bool


@dataclass(frozen=True)
class IdlePlan:
    """What `decode_frames` leaves out. A tick is the time of a sample, counted from the window's start."""

    dropped: Collection[int] = ()  # the numbers of packets that are not decoded
    idle_ticks: Collection[int] = ()  # only idle frames lead up to these
    stride: int = 1  # of the idle ticks, only each so many is sampled
    frames: int = 0  # how many were judged, up to the time `until`
    until: float = -math.inf

    def is_sampled(self, tick: int) -> bool:
        return tick not in self.idle_ticks or tick % self.stride == 0

    def input_options(self, recording: Probe) -> list[str]:
        if not self.dropped:
            return []
        options = [f"-bsf:{recording.picture.index}", f"noise=amount=0:drop='{_membership_test(self.dropped, 'n')}'"]
        is_mostly_idle = len(self.dropped) >= SINGLE_THREAD_DROPPED_SHARE * self.frames
        return (
            [*options, "-threads", "1"] if is_mostly_idle and (os.cpu_count() or 1) <= SINGLE_THREAD_CORES else options
        )

    def sample_filter(self) -> str:
        if not self.idle_ticks:
            return "null"
        return f"select='not({_membership_test(self.idle_ticks, 'n')}*mod(n,{self.stride}))'"

    def thumbnail_filter(self, samples_per_second: float) -> str:
        if not self.idle_ticks:
            return "null"
        tick = f"max(0,ceil((t-{TIME_SLACK_SECONDS})*{samples_per_second:.9f}))"
        return f"select='not({_membership_test(self.idle_ticks, tick)}*lt(t-prev_selected_t,{THUMBNAIL_GAP_SECONDS}))'"


def plan_idle(recording: Probe, window: Window, samples_per_second: float) -> IdlePlan:
    if not _supports_idle_plan(recording):
        return IdlePlan()
    frames = sorted(frame for frame in _coded_frames(recording, window) if window.start <= frame.time < window.end)
    if not frames:
        return IdlePlan()

    def tick_of(frame: _CodedFrame, rounding: float) -> int:
        """The first at which it could be on screen."""
        return math.ceil((frame.time - window.start - TIME_SLACK_SECONDS + rounding) * samples_per_second)

    settling = round(SETTLING_SECONDS * samples_per_second)
    busy = {
        tick
        for frame in (frames[0], frames[-1], *(frame for frame in frames if not frame.is_idle))
        for tick in range(tick_of(frame, -ROUNDING_SECONDS), tick_of(frame, ROUNDING_SECONDS) + 1 + settling)
    }
    idle_ticks = frozenset(range(1, min(tick_of(frames[-1], 0), MAX_TICKS))) - busy
    stride = max(1, int(SAMPLE_GAP_SECONDS * samples_per_second))
    dropped, decoded_at = [], -math.inf
    for frame, following in pairwise(frames):
        shown = range(tick_of(frame, -ROUNDING_SECONDS), tick_of(following, ROUNDING_SECONDS))
        is_needed = any(tick not in idle_ticks for tick in shown) or following.time - decoded_at > MAX_GAP_SECONDS
        if frame.is_idle and frame.is_disposable and not is_needed:
            dropped.append(frame.number)
        else:
            decoded_at = frame.time
    return IdlePlan(dropped, idle_ticks, stride, len(frames), frames[-1].time + TIME_SLACK_SECONDS)


def _membership_test(numbers: Collection[int], variable: str) -> str:
    """An ffmpeg expression that is 1 or 0."""
    masks = [0] * (max(numbers) // MASK_BITS + 1)
    for number in numbers:
        masks[number // MASK_BITS] |= 1 << number % MASK_BITS
    return f"(st(0,{variable});mod(floor({_mask_lookup([*masks, 0], 0)}/2^mod(ld(0),{MASK_BITS})),2))"


def _mask_lookup(masks: Sequence[int], first: int) -> str:
    """An expression that finds the mask of the stored number by bisection. `first` is the index of `masks[0]`."""
    if len(masks) == 1:
        return f"{masks[0]:#x}"
    half = len(masks) // 2
    lower, upper = _mask_lookup(masks[:half], first), _mask_lookup(masks[half:], first + half)
    return f"if(lt(ld(0),{(first + half) * MASK_BITS}),{lower},{upper})"


def _supports_idle_plan(recording: Probe) -> bool:
    track = recording.picture
    # The two fields of an interlaced frame can be two packets.
    is_suitable = track.codec == "h264" and not track.is_interlaced and track.width * track.height >= MIN_PIXELS
    return is_suitable and recording.format in TIMED_FORMATS


def _coded_frames(recording: Probe, window: Window) -> list[_CodedFrame]:
    track = recording.picture
    # The track is listed twice, the second time without its disposable frames. Either list may also lose a damaged
    # packet, so each packet is first given its number, from 1, in place of its duration.
    before = [*picture_seek(recording, window.start), f"-bsf:{track.index}", "setts=pts=PTS:dts=DTS:duration=N+1"]
    output = ["-map", f"0:{track.index}"] * 2 + ["-bsf:0", _PICTURE_ONLY, "-bsf:1", f"{_PICTURE_ONLY}:discard=nonref"]
    listed, needed = [], set()
    with closing(list_packets(recording.path, output, before)) as packets:
        for packet in packets:
            time, number = packet.start * packet.time_base, packet.duration - 1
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
        frames.append(_CodedFrame(time, number, is_empty, is_disposable))
    return frames

"""A file's compressed packets. Listing them decodes nothing."""

import re
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import NamedTuple

from local_eyes.media.ffmpeg.process import Decoder

_TIME_BASE = re.compile(rb"#tb (\d+): (\d+)/(\d+)")
_PACKET = re.compile(rb"(\d+), *-?\d+, *(-?\d+), *(\d+), *(\d+),")


class Packet(NamedTuple):
    stream: int  # among those that were mapped
    start: int  # in units of `time_base` seconds, as is `duration`
    duration: int
    size: int
    time_base: float


def list_packets(path: Path, output: Sequence[str], before: Sequence[str]) -> Generator[Packet, None, None]:
    """Those of the streams that `output` maps. Each stream's come in the order in which they are decoded."""
    time_base: dict[int, float] = {}
    with Decoder(path, [*output, "-c", "copy", "-f", "framecrc", "pipe:1"], before=before) as decoder:
        while line := decoder.read_line():
            if found := _PACKET.match(line):
                stream, start, duration, size = map(int, found.groups())
                yield Packet(stream, start, duration, size, time_base[stream])
            elif found := _TIME_BASE.match(line):
                time_base[int(found[1])] = int(found[2]) / int(found[3])
        decoder.finish()

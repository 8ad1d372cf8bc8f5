"""Sound, as 16 kHz samples."""

import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.speech.model import SAMPLE_RATE
from local_eyes.media.ffmpeg.headers import AudioTrack, Probe
from local_eyes.media.ffmpeg.process import Decoder
from local_eyes.media.ffmpeg.window import END_SLACK_SECONDS, Warn, Window, check_ending, seek_options

# Fills gaps and a late start with silence, so that counting samples gives the recording's own time.
_RESAMPLE = f"aresample={SAMPLE_RATE}:async=1:first_pts=0:rematrix_maxval=1"


def read_audio(recording: Probe, track: AudioTrack, window: Window, warn: Warn | None = None) -> NDArray[np.float32]:
    """A row for each channel, from `window.start` on. More than two channels are mixed down to two."""
    channels, layout = (1, "mono") if track.channels == 1 else (2, "stereo")
    seconds = window.length + (END_SLACK_SECONDS if window.end >= recording.duration else 0)
    output = ["-map", f"0:{track.index}", "-af", f"{_RESAMPLE},aformat=flt:channel_layouts={layout}"]
    output += ["-t", f"{seconds:.6f}", "-f", "f32le", "pipe:1"]
    with Decoder(recording.path, output, before=seek_options(window.start)) as decoder:
        data = decoder.read(4 * channels * round((seconds + 1) * SAMPLE_RATE))
        count = len(data) // (4 * channels)
        check_ending(decoder, recording, window, window.start + count / SAMPLE_RATE if count else None, warn)
    samples = np.frombuffer(data, "<f4", count * channels).reshape(count, channels)
    return np.ascontiguousarray(np.nan_to_num(samples.T, posinf=0, neginf=0), np.float32)

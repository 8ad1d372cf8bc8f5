"""From chunks of speech to timed segments, with whichever model was chosen."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from cachetools import LRUCache, cached

from local_eyes.engines.speech.catalogue import MODELS
from local_eyes.engines.speech.model import RecognitionOptions, Segment
from local_eyes.engines.speech.segments import split_segment
from local_eyes.engines.speech.store import Progress, fetch_model, pull_command
from local_eyes.engines.speech.vad import Chunk
from local_eyes.errors import LocalEyesError
from local_eyes.extras import import_extra

# Less speech than this does not tell its language.
MIN_FOREIGN_SECONDS = 2.0
# The mean probability of the words of an unwanted translation stays below this.
MAX_FOREIGN_CONFIDENCE = 0.5


class Recogniser(Protocol):
    def recognise(self, chunks: Sequence[Chunk], options: RecognitionOptions) -> list[list[Segment]]:
        """For each chunk, its words: one segment, or none, or several where it was decoded in parts."""


def load_recogniser(name: str, model_dir: Path, streams: int, progress: Progress) -> Recogniser:
    """`streams` threads may use it at once, and share out the cores."""
    return _load(name, fetch_model(name, model_dir, progress), streams)


def transcribe(recogniser: Recogniser, chunks: Sequence[Chunk], options: RecognitionOptions) -> list[Segment]:
    segments: list[Segment] = []
    for chunk, parts in zip(chunks, recogniser.recognise(chunks, options), strict=True):
        split = [segment for part in parts for segment in split_segment(part)]
        segments += split if options.language else _retry_code_switch(recogniser, chunk, split, options)
    return segments


def _retry_code_switch(
    recogniser: Recogniser, chunk: Chunk, segments: list[Segment], options: RecognitionOptions
) -> list[Segment]:
    """Whisper takes a chunk for one language, and half translates a sentence in another. That makes it the least
    confident segment, which is therefore decoded again by itself."""
    long_enough = [segment for segment in segments if segment.end - segment.start >= MIN_FOREIGN_SECONDS]
    worst = min(long_enough, key=lambda segment: segment.confidence, default=None)
    if len(segments) < 2 or not worst or worst.confidence >= MAX_FOREIGN_CONFIDENCE:
        return segments
    index = segments.index(worst)
    before, after = segments[:index], segments[index + 1 :]
    alone = chunk.between(before[-1].end if before else 0, after[0].start if after else chunk.end)
    (retried,) = recogniser.recognise([alone], replace(options, likely_language=worst.language))
    if retried and all(part.language != worst.language and part.confidence > worst.confidence for part in retried):
        return [*before, *(segment for part in retried for segment in split_segment(part)), *after]
    return segments


@cached(LRUCache(1), condition=threading.Condition())
def _load(name: str, folder: Path, streams: int) -> Recogniser:
    if not MODELS[name].is_whisper:
        from local_eyes.engines.speech.sherpa import SherpaRecogniser

        return SherpaRecogniser(import_extra("sherpa_onnx", "sherpa"), MODELS[name], folder)
    from local_eyes.engines.speech.whisper.recogniser import WhisperRecogniser

    try:
        return WhisperRecogniser(folder, MODELS[name].batch, streams)
    except (RuntimeError, ValueError) as error:
        raise LocalEyesError(
            "download_failed",
            f"The {name} speech model cannot be loaded: {error}.",
            f"Delete {folder} and run `{pull_command(name)}`.",
        ) from None

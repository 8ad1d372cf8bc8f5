"""From passages of speech to timed lines, with whichever model was chosen."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from cachetools import LRUCache, cached

from local_eyes.engines.speech.catalogue import MODELS
from local_eyes.engines.speech.model import Hints, Segment
from local_eyes.engines.speech.segments import into_lines
from local_eyes.engines.speech.store import Progress, fetch_model, pull_command
from local_eyes.engines.speech.voice import Passage
from local_eyes.errors import LocalEyesError
from local_eyes.extras import import_extra

# Less speech than this does not tell its language.
MIN_FOREIGN_SECONDS = 2.0
# The mean probability of the words of an unwanted translation stays below this.
MAX_FOREIGN_CONFIDENCE = 0.5


class Recogniser(Protocol):
    def recognise(self, passages: Sequence[Passage], hints: Hints) -> list[list[Segment]]:
        """For each passage, its words: one segment, or none, or several where it was read in parts."""


def load_recogniser(name: str, model_dir: Path, streams: int, progress: Progress) -> Recogniser:
    """`streams` threads may use it at once, and share out the cores."""
    return _load(name, fetch_model(name, model_dir, progress), streams)


def transcribe(recogniser: Recogniser, passages: Sequence[Passage], hints: Hints) -> list[Segment]:
    lines: list[Segment] = []
    for passage, spoken in zip(passages, recogniser.recognise(passages, hints), strict=True):
        heard = [line for part in spoken for line in into_lines(part)]
        lines += heard if hints.language else _with_foreign_line_reread(recogniser, passage, heard, hints)
    return lines


def _with_foreign_line_reread(
    recogniser: Recogniser, passage: Passage, lines: list[Segment], hints: Hints
) -> list[Segment]:
    """Whisper takes a passage for one language, and half translates a sentence in another. That makes it the least
    sure line, which is therefore heard again by itself."""
    long_enough = [line for line in lines if line.end - line.start >= MIN_FOREIGN_SECONDS]
    worst = min(long_enough, key=lambda line: line.confidence, default=None)
    if len(lines) < 2 or not worst or worst.confidence >= MAX_FOREIGN_CONFIDENCE:
        return lines
    index = lines.index(worst)
    before, after = lines[:index], lines[index + 1 :]
    alone = passage.between(before[-1].end if before else 0, after[0].start if after else passage.end)
    (again,) = recogniser.recognise([alone], replace(hints, likely_language=worst.language))
    if again and all(part.language != worst.language and part.confidence > worst.confidence for part in again):
        return [*before, *(line for part in again for line in into_lines(part)), *after]
    return lines


@cached(LRUCache(1), condition=threading.Condition())
def _load(name: str, folder: Path, streams: int) -> Recogniser:
    if not MODELS[name].is_whisper:
        from local_eyes.engines.speech.sherpa import Sherpa

        return Sherpa(import_extra("sherpa_onnx", "sherpa"), MODELS[name], folder)
    from local_eyes.engines.speech.whisper import Whisper

    try:
        return Whisper(folder, MODELS[name].batch, streams)
    except (RuntimeError, ValueError) as error:
        raise LocalEyesError(
            "download_failed",
            f"The {name} speech model cannot be loaded: {error}.",
            f"Delete {folder} and run `{pull_command(name)}`.",
        ) from None

"""From a stream of sound to timed lines, with whichever model was chosen."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Protocol

from local_eyes.engines.speech.catalogue import MODELS
from local_eyes.engines.speech.model import Samples, Segment
from local_eyes.engines.speech.segments import into_lines
from local_eyes.engines.speech.store import Progress, fetch_model, pull_command
from local_eyes.engines.speech.voice import Passage, find_passages
from local_eyes.errors import LocalEyesError
from local_eyes.extras import import_extra

# Less speech than this does not tell its language.
MIN_FOREIGN_SECONDS = 2.0
# The mean probability of the words of an unwanted translation stays below this.
MAX_FOREIGN_CONFIDENCE = 0.6


class Recogniser(Protocol):
    def recognise(self, passages: Sequence[Passage], language: str | None, expected: str | None) -> list[list[Segment]]:
        """For each passage, its words: one segment, or none, or several where it was read in parts."""


def transcribe(
    chunks: Iterable[Samples], start: float, name: str, language: str | None, model_dir: Path, progress: Progress
) -> Iterator[tuple[float, list[Segment]]]:
    """Each finished stretch, as (the time that it reaches, its lines). No model is needed until a voice is found."""
    passages = find_passages(chunks, start)
    words_by_language = Counter[str | None]()
    size = 1  # the first words come quickly, and a caller who only wants the language pays for no more
    while batch := list(islice(passages, size)):
        recogniser = _load(name, fetch_model(name, model_dir, progress))
        expected = max(words_by_language, key=words_by_language.__getitem__, default=None)
        lines: list[Segment] = []
        for passage, spoken in zip(batch, recogniser.recognise(batch, language, expected), strict=True):
            heard = [line for part in spoken for line in into_lines(part)]
            lines += heard if language else _with_foreign_line_mended(recogniser, passage, heard)
        words_by_language.update(line.language for line in lines for _ in line.words)
        yield batch[-1].end, lines
        size = min(4 * size, MODELS[name].batch)


def _with_foreign_line_mended(recogniser: Recogniser, passage: Passage, lines: list[Segment]) -> list[Segment]:
    """Whisper takes a passage for one language, and half translates a sentence in another. That makes it the least
    sure line, which is therefore heard again by itself."""
    long_enough = [line for line in lines if line.end - line.start >= MIN_FOREIGN_SECONDS]
    worst = min(long_enough, key=lambda line: line.confidence, default=None)
    if len(lines) < 2 or not worst or worst.confidence >= MAX_FOREIGN_CONFIDENCE:
        return lines
    index = lines.index(worst)
    before, after = lines[:index], lines[index + 1 :]
    alone = passage.between(before[-1].end if before else 0, after[0].start if after else passage.end)
    (again,) = recogniser.recognise([alone], None, worst.language)
    if again and all(part.language != worst.language and part.confidence > worst.confidence for part in again):
        return [*before, *(line for part in again for line in into_lines(part)), *after]
    return lines


@lru_cache(maxsize=1)
def _load(name: str, folder: Path) -> Recogniser:
    if not MODELS[name].is_whisper:
        from local_eyes.engines.speech.sherpa import Sherpa

        return Sherpa(import_extra("sherpa_onnx", "sherpa"), MODELS[name], folder)
    from local_eyes.engines.speech.whisper import Whisper

    try:
        return Whisper(folder, MODELS[name].batch)
    except (RuntimeError, ValueError) as error:
        raise LocalEyesError(
            "download_failed",
            f"The {name} speech model cannot be loaded: {error}.",
            f"Delete {folder} and run `{pull_command(name)}`.",
        ) from None

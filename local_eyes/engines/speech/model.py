"""The values that the parts of the speech engine pass to each other. Times are seconds."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 16000
Samples = NDArray[np.float32]
Channel = Literal["mix", "left", "right"]

# A segment's expected number of wrong words, over the root of its length: a short one's first word is always
# improbable, and a long one's single error is lost in a mean. Above this, five segments in six have a mistake.
MAX_ERROR_SCORE = 0.6


def normalise(text: str) -> str:
    """Without case, spaces or punctuation."""
    return "".join(filter(str.isalnum, text.casefold()))


@dataclass(frozen=True)
class RecognitionOptions:
    """What a recogniser is told beside the audio."""

    language: str | None = None  # without it, each chunk has its own detected
    likely_language: str | None = None  # a prior for that detection
    vocabulary: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Word:
    """`text` carries its leading space and its punctuation. In scripts without spaces it is a character or two."""

    start: float
    end: float
    text: str
    confidence: float = 1.0

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    @property
    def normalised(self) -> str:
        return normalise(self.text)


@dataclass(frozen=True, slots=True)
class Segment:
    """Consecutive words: all of a chunk as a recogniser returns it, and later one sentence of the transcript."""

    words: tuple[Word, ...]
    language: str | None = None
    emotion: str | None = None
    event: str | None = None
    track: int | None = None  # counted from 1
    channel: Channel = "mix"
    speaker: int | None = None

    @property
    def start(self) -> float:
        return self.words[0].start

    @property
    def end(self) -> float:
        return self.words[-1].end

    @property
    def text(self) -> str:
        return "".join(word.text for word in self.words).strip()

    @property
    def confidence(self) -> float:
        return sum(word.confidence for word in self.words) / len(self.words)

    @property
    def is_uncertain(self) -> bool:
        return (1 - self.confidence) * math.sqrt(len(self.words)) > MAX_ERROR_SCORE

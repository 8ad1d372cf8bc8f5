"""Whisper's known failures: it repeats itself, skips a sentence, or hallucinates words that nobody said."""

import zlib
from dataclasses import dataclass
from itertools import groupby

from local_eyes.engines.speech.model import Word
from local_eyes.engines.speech.vad import Chunk

# Whisper's own published thresholds.
MAX_COMPRESSION_RATIO = 2.4
MIN_LOG_PROBABILITY = -1.0
MAX_NO_SPEECH_PROBABILITY = 0.6
# People repeat themselves too, but then Whisper is confident, and the words come at a human pace.
CONFIDENT_LOG_PROBABILITY = -0.4
HUMAN_TOKENS_PER_SECOND = 7
# Where a word spans this much more speech than its letters and digits need, something beside it was skipped.
MIN_SKIPPED_SECONDS = 1.0
SECONDS_PER_BYTE = 0.08
SECONDS_PER_DIGIT = 0.4
# This many words in a row that each take less than this many seconds are a hallucination.
MIN_HALLUCINATED_WORDS, MIN_WORD_SECONDS = 4, 0.03


@dataclass(frozen=True)
class Hypothesis:
    language: str
    tokens: list[int]
    log_probability: float  # mean for a token
    no_speech_probability: float
    is_loop: bool  # the decoder was caught in a repetition

    @property
    def is_improbable(self) -> bool:
        return self.log_probability < MIN_LOG_PROBABILITY

    @property
    def is_silence(self) -> bool:
        return self.no_speech_probability > MAX_NO_SPEECH_PROBABILITY and (self.is_loop or self.is_improbable)


def is_repetitive(text: str, log_probability: float, tokens: int, seconds: float) -> bool:
    is_human = log_probability > CONFIDENT_LOG_PROBABILITY and tokens < HUMAN_TOKENS_PER_SECOND * seconds
    return len(text.encode()) > MAX_COMPRESSION_RATIO * len(zlib.compress(text.encode())) and not is_human


def skips_speech(chunk: Chunk, words: list[Word]) -> bool:
    """Whether the VAD found speech that the words, which are on the chunk's clock, do not account for."""
    rest = Word(words[-1].end if words else 0, chunk.seconds, "")
    return any(_unexplained_seconds(chunk, word) > MIN_SKIPPED_SECONDS for word in [*words, rest])


def without_hallucinations(words: list[Word]) -> list[Word]:
    kept: list[Word] = []
    for is_instant, group in groupby(words, lambda word: word.end - word.start < MIN_WORD_SECONDS):
        run = list(group)
        if not is_instant or len(run) < MIN_HALLUCINATED_WORDS:
            kept += run
    return kept


def _unexplained_seconds(chunk: Chunk, word: Word) -> float:
    needed = SECONDS_PER_BYTE * len(word.normalised.encode()) + SECONDS_PER_DIGIT * sum(map(str.isdigit, word.text))
    return chunk.spoken_seconds(word.start, word.end) - needed

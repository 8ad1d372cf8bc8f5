"""Chunks are decoded in batches. One that fails falls back to being decoded alone, with full padding, or in halves."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from local_eyes.engines.speech.languages import language_code
from local_eyes.engines.speech.model import RecognitionOptions, Segment, Word
from local_eyes.engines.speech.segments import ends_clause, main_language
from local_eyes.engines.speech.vad import Chunk
from local_eyes.engines.speech.whisper.checks import Hypothesis, skips_speech, without_hallucinations
from local_eyes.engines.speech.whisper.inference import FULL_INPUT_SECONDS, Encoded, WhisperModel, input_seconds
from local_eyes.engines.speech.whisper.language import best_hypothesis, candidate_languages

# Seconds of input that are decoded together. The memory that a call takes grows with them.
BATCH_SECONDS = 48
# Full padding helps only chunks that had much less. Halves of less than the minimum have too little context.
SHORT_CHUNK_SECONDS = 10
MIN_SPLIT_SECONDS = 5


@dataclass(frozen=True)
class _DecodedChunk:
    chunk: Chunk
    hypothesis: Hypothesis
    words: list[Word]  # on the recording's clock
    is_faulty: bool

    @cached_property
    def halves(self) -> list[Chunk]:
        """What to decode in its place, if anything."""
        return self.chunk.halves() if self.is_faulty and self.chunk.seconds > MIN_SPLIT_SECONDS else []

    @property
    def segments(self) -> list[Segment]:
        words = self.words
        if not words or self.hypothesis.is_silence:
            return []
        if self.hypothesis.is_loop:  # each repetition has a high probability
            words = [replace(word, confidence=0.0) for word in words]
        return [Segment(tuple(words), language_code(self.hypothesis.language))]

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """Lower is better."""
        return self.hypothesis.is_loop, self.is_faulty, -self.hypothesis.log_probability

    def or_else(self, from_halves: list[Segment]) -> list[Segment]:
        """If its halves hold no more words, the speech that seemed skipped was a laugh or an "um"."""
        is_better = self.hypothesis.is_loop or sum(len(segment.words) for segment in from_halves) > len(self.words)
        return from_halves if self.halves and is_better else self.segments


class WhisperRecogniser:
    def __init__(self, folder: Path, max_batch_size: int, streams: int) -> None:
        self._model, self._max_batch_size = WhisperModel(folder, streams), max_batch_size

    def recognise(self, chunks: Sequence[Chunk], options: RecognitionOptions) -> list[list[Segment]]:
        by_row: dict[int, _DecodedChunk] = {}
        for rows in _batches(chunks, self._max_batch_size):
            by_row.update(
                zip(rows, self._transcribe_with_fallback([chunks[row] for row in rows], options), strict=True)
            )
            so_far = main_language(segment for done in by_row.values() for segment in done.segments)
            options = replace(options, likely_language=so_far or options.likely_language)
        results = [by_row[row] for row in range(len(chunks))]
        # What was skipped may be in another language, so each half has its own detected.
        halves = [half for result in results for half in result.halves]
        retried = iter(self.recognise(halves, options) if halves else [])
        return [result.or_else([segment for _ in result.halves for segment in next(retried)]) for result in results]

    def _transcribe_with_fallback(self, batch: Sequence[Chunk], options: RecognitionOptions) -> list[_DecodedChunk]:
        """A short chunk that fails in a batch is decoded alone, and if it fails alone, with full padding."""
        results = self._transcribe(batch, options)
        for row, result in enumerate(results):
            if result.chunk.seconds > SHORT_CHUNK_SECONDS or not (result.is_faulty or result.hypothesis.is_improbable):
                continue
            if len(batch) == 1:
                results[row] = min(result, self._with_full_padding(result, options), key=lambda either: either.rank)
            elif result.hypothesis.is_loop or not result.halves:
                (results[row],) = self._transcribe_with_fallback([result.chunk], options)
        return results

    def _transcribe(self, batch: Sequence[Chunk], options: RecognitionOptions) -> list[_DecodedChunk]:
        encoded, own_steps = self._model.encode_batch(batch)
        if options.language:
            candidates = [{options.language: 1.0}] * len(batch)
        else:
            candidates = candidate_languages(self._model.detect_languages(encoded), options.likely_language)
        hypotheses: list[list[Hypothesis]] = [[] for _ in batch]
        for language in sorted(set().union(*candidates)):
            rows = [row for row, own in enumerate(candidates) if language in own]
            seconds = max(batch[row].seconds for row in rows)
            decoded = self._model.decode(encoded[rows], language, options.vocabulary, seconds)
            for row, hypothesis in zip(rows, decoded, strict=True):
                hypotheses[row].append(hypothesis)
        best = list(map(best_hypothesis, hypotheses, candidates))
        return [self._checked(chunk, encoded[[row], : own_steps[row]], best[row]) for row, chunk in enumerate(batch)]

    def _with_full_padding(self, failed: _DecodedChunk, options: RecognitionOptions) -> _DecodedChunk:
        chunk, first = failed.chunk, failed.hypothesis
        encoded = self._model.encode(chunk, FULL_INPUT_SECONDS)
        (second,) = self._model.decode(
            encoded, first.language, options.vocabulary, chunk.seconds, may_repeat=not first.is_loop
        )
        return self._checked(chunk, encoded, second)

    def _checked(self, chunk: Chunk, encoded: Encoded, hypothesis: Hypothesis) -> _DecodedChunk:
        words = self._model.align(encoded, hypothesis, chunk.seconds)
        kept = without_hallucinations(words)
        is_faulty = hypothesis.is_loop or skips_speech(chunk, words) or len(kept) < len(words)
        if not any(word.normalised for word in kept):
            return _DecodedChunk(chunk, hypothesis, [], is_faulty)
        timed = [
            chunk.on_recording_clock(word, opens_clause=index > 0 and ends_clause(kept[index - 1]))
            for index, word in enumerate(kept)
        ]
        return _DecodedChunk(chunk, hypothesis, timed, is_faulty)


def _batches(chunks: Sequence[Chunk], max_size: int) -> Iterator[list[int]]:
    """Indices of chunks of like length, whose decoding ends at about the same time."""
    left = sorted(range(len(chunks)), key=lambda row: -chunks[row].seconds)
    while left:
        most = min(max_size, BATCH_SECONDS // input_seconds(chunks[left[0]]))
        size = math.ceil(len(left) / math.ceil(len(left) / most))  # even, so that none is left to be decoded alone
        yield left[:size]
        del left[:size]

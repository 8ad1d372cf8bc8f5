"""Whisper on CTranslate2.

Three things make it quick: one encoding serves language detection, decoding and word times; a passage is padded by a
few seconds instead of to 30; and passages of like length are decoded together. Each reading is then checked against
the detected voice, and redone if it is off.
"""

import math
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from local_eyes.engines.imaging.network import CORES
from local_eyes.engines.speech.languages import TRADITIONAL_CHINESE, WRITTEN_WITHOUT_SPACES, language_code
from local_eyes.engines.speech.model import Hints, Samples, Segment, Word
from local_eyes.engines.speech.segments import ends_clause, main_language
from local_eyes.engines.speech.spectrogram import FRAMES_PER_SECOND, log_mel
from local_eyes.engines.speech.voice import Passage

# With less silence after the speech, or a shorter input, Whisper fails to notice the end and repeats itself.
PADDING_SECONDS = 4
MIN_INPUT_SECONDS = 15
FULL_INPUT_SECONDS = 30
# In a batch, a passage is encoded with this padding alone. The rest is silence, at its usual level in a spectrogram.
BATCH_PADDING_SECONDS, SILENCE_LEVEL = 1, -0.6
STEPS_PER_SECOND = 50  # of an encoding
# Seconds of input that are decoded together. The memory that a call takes grows with them.
BATCH_SECONDS = 48
# In English, two beams get no more words wrong than five; in other languages they do. Alone, a passage takes about as
# long with either, because each step reads all the weights.
BEAMS, ENGLISH_BATCH_BEAMS = 5, 2
# In a batch, the language is told from every so many steps of the encoding.
LANGUAGE_STRIDE = 2
# Fast speech in a script that takes several tokens a letter. Anything longer is a loop.
MAX_TOKENS_PER_SECOND = 20
MAX_TOKENS = 224
MAX_PROMPT_TOKENS = 200

# An accent can pass for another language. Below this probability, other candidates are decoded and compared.
SURE_LANGUAGE = 0.8
CANDIDATE_LANGUAGE = 0.1
# A recording seldom changes its language, so a change must be surer than that.
SURE_CHANGE_OF_LANGUAGE = 0.98
# Doubtful Latin is nearly always a living language, spoken with an accent.
UNLIKELY_LANGUAGES = {"la"}
# How far the detector's opinion counts against a reading's mean log probability.
DETECTION_WEIGHT = 0.1

# Whisper's own published limits for a loop, a poor reading and silence.
MAX_COMPRESSION = 2.4
POOR_LOG_PROBABILITY = -1.0
NO_SPEECH = 0.6
# People repeat themselves too, but then Whisper is sure of it, and the words come at a human pace.
SURE_LOG_PROBABILITY = -0.4
HUMAN_TOKENS_PER_SECOND = 7
# After a loop, no run of this many tokens may come twice.
UNREPEATED_TOKENS = 3
# Where a word takes this much more voice than its letters and digits need, something beside it was skipped.
SKIPPED_SECONDS = 1.0
SECONDS_PER_BYTE = 0.08
SECONDS_PER_DIGIT = 0.4
# This many words in a row that take no time were never said.
INVENTED_RUN = 4
INSTANT_SECONDS = 0.03
# Full padding helps only passages that had much less. Halves of less than the minimum have too little context.
SHORT_PASSAGE_SECONDS = 10
MIN_SPLIT_SECONDS = 5

# Unprompted, Whisper picks simplified or traditional characters at random. Both say "This is Mandarin."
_SCRIPT_PROMPTS = {"zh": "以下是普通话的句子。", TRADITIONAL_CHINESE: "以下是普通話的句子。"}
_PUNCTUATION = re.compile(r"[^\w\ufffd]+")

Encoded = NDArray[np.float32]


@dataclass(frozen=True)
class _Hypothesis:
    language: str
    tokens: list[int]
    log_probability: float  # mean for a token
    no_speech: float
    loops: bool

    @property
    def is_poor(self) -> bool:
        return self.log_probability < POOR_LOG_PROBABILITY


@dataclass(frozen=True)
class _Reading:
    passage: Passage
    hypothesis: _Hypothesis
    words: list[Word]  # on the recording's clock
    is_faulty: bool

    @cached_property
    def halves(self) -> list[Passage]:
        """What to read in its place, if anything."""
        return self.passage.halves() if self.is_faulty and self.passage.seconds > MIN_SPLIT_SECONDS else []

    @property
    def segments(self) -> list[Segment]:
        hypothesis, words = self.hypothesis, self.words
        if not words or (hypothesis.no_speech > NO_SPEECH and (hypothesis.loops or hypothesis.is_poor)):
            return []
        if hypothesis.loops:  # Whisper is very sure of each turn of a loop
            words = [replace(word, confidence=0.0) for word in words]
        return [Segment(tuple(words), language_code(hypothesis.language))]


class Whisper:
    def __init__(self, folder: Path, largest_batch: int, streams: int) -> None:
        self._largest_batch = largest_batch
        threads = {"inter_threads": streams, "intra_threads": 0 if streams == 1 else max(1, CORES // streams)}
        self._model = ctranslate2.models.Whisper(str(folder), device="cpu", compute_type="int8", **threads)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()

    def recognise(self, passages: Sequence[Passage], hints: Hints) -> list[list[Segment]]:
        readings: dict[int, _Reading] = {}
        for rows in _batches(passages, self._largest_batch):
            batch = [passages[row] for row in rows]
            readings.update(zip(rows, self._checked_readings(batch, hints), strict=True))
            heard = main_language(segment for reading in readings.values() for segment in reading.segments)
            hints = replace(hints, likely_language=heard or hints.likely_language)
        in_order = [readings[row] for row in range(len(passages))]
        faulty = [reading for reading in in_order if reading.halves]
        if not faulty:
            return [reading.segments for reading in in_order]
        # What was skipped may be in another language, so each half has its own detected.
        halves = [half for reading in faulty for half in reading.halves]
        reread = iter(self.recognise(halves, hints))
        return [_fuller(reading, [part for _ in reading.halves for part in next(reread)]) for reading in in_order]

    def _checked_readings(self, batch: Sequence[Passage], hints: Hints) -> list[_Reading]:
        """A short passage that is misread in company is read alone, and if need be with full padding."""
        readings = self._read(batch, hints)
        for row, reading in enumerate(readings):
            passage, hypothesis = reading.passage, reading.hypothesis
            if passage.seconds > SHORT_PASSAGE_SECONDS or not (reading.is_faulty or hypothesis.is_poor):
                continue
            if len(batch) == 1:
                encoded = self._encode(passage.samples, FULL_INPUT_SECONDS)
                (again,) = self._decode(
                    encoded, hypothesis.language, hints, passage.seconds, may_repeat=not hypothesis.loops
                )
                readings[row] = min(reading, self._align(passage, encoded, again), key=_flaws)
            elif hypothesis.loops or not reading.halves:
                (readings[row],) = self._checked_readings([passage], hints)
        return readings

    def _read(self, batch: Sequence[Passage], hints: Hints) -> list[_Reading]:
        encoded, own_steps = self._encode_batch(batch)
        given = hints.language
        choices = [{given: 1.0}] * len(batch) if given else self._likely_languages(encoded, hints.likely_language)
        hypotheses: list[list[_Hypothesis]] = [[] for _ in batch]
        for candidate in sorted(set().union(*choices)):
            rows = [row for row, choice in enumerate(choices) if candidate in choice]
            seconds = max(batch[row].seconds for row in rows)
            for row, hypothesis in zip(rows, self._decode(encoded[rows], candidate, hints, seconds), strict=True):
                hypotheses[row].append(hypothesis)
        return [
            self._align(
                passage, encoded[row : row + 1, : own_steps[row]], _best_hypothesis(hypotheses[row], choices[row])
            )
            for row, passage in enumerate(batch)
        ]

    def _encode_batch(self, batch: Sequence[Passage]) -> tuple[Encoded, list[int]]:
        """Rows of one length, and how many steps of each are the passage's own.

        It is the decoder that needs the padding, so in a batch most of it is silence that was encoded once for all.
        """
        seconds = max(map(_input_seconds, batch))
        if len(batch) == 1:
            return self._encode(batch[0].samples, seconds), [seconds * STEPS_PER_SECOND]
        encoded = np.repeat(self._silence[:, : seconds * STEPS_PER_SECOND], len(batch), axis=0)
        own_steps = []
        # One at a time: encoding them together is no quicker, and multiplies the memory that attention takes.
        for row, passage in zip(encoded, batch, strict=True):
            (own,) = self._encode(passage.samples, passage.seconds + BATCH_PADDING_SECONDS)
            row[: len(own)] = own
            own_steps.append(len(own))
        return encoded, own_steps

    @cached_property
    def _silence(self) -> Encoded:
        quiet = np.full((1, self._model.n_mels, FULL_INPUT_SECONDS * FRAMES_PER_SECOND), SILENCE_LEVEL, np.float32)
        return np.array(self._model.encode(_view(quiet)))

    def _encode(self, samples: Samples, seconds: float) -> Encoded:
        frames = int(seconds * STEPS_PER_SECOND) * FRAMES_PER_SECOND // STEPS_PER_SECOND
        return np.array(self._model.encode(_view(log_mel(samples, self._model.n_mels, frames)[None])))

    def _likely_languages(self, encoded: Encoded, expected: str | None) -> list[dict[str, float]]:
        """For each row, the languages worth decoding it in, with their probabilities."""
        is_batch = len(encoded) > 1
        detected = self._model.detect_language(_view(encoded[:, :: LANGUAGE_STRIDE if is_batch else 1]))
        all_odds = [{token.strip("<|>"): probability for token, probability in ranked} for ranked in detected]
        if is_batch and not expected:
            expected = max(all_odds[0], key=lambda language: sum(odds[language] for odds in all_odds))
        choices = []
        for odds in all_odds:
            first, second, *_ = odds
            candidates = {first}
            if first != expected and odds[first] < (SURE_CHANGE_OF_LANGUAGE if expected else SURE_LANGUAGE):
                candidates |= {second} if odds[second] >= CANDIDATE_LANGUAGE else set()
                candidates = (candidates - UNLIKELY_LANGUAGES) | {expected or "en"}
            choices.append({language: odds[language] for language in candidates})
        return choices

    def _decode(
        self, encoded: Encoded, language: str, hints: Hints, seconds: float, *, may_repeat: bool = True
    ) -> list[_Hypothesis]:
        prompt = [*self._context(language, hints.vocabulary), *self._start(language), self._token("notimestamps")]
        limit = min(MAX_TOKENS, math.ceil(seconds + 1) * MAX_TOKENS_PER_SECOND)
        results = self._model.generate(
            _view(encoded),
            [prompt] * len(encoded),
            beam_size=ENGLISH_BATCH_BEAMS if language == "en" and len(encoded) > 1 else BEAMS,
            max_length=limit + max(limit, len(prompt)),  # half at least is set aside for the prompt
            no_repeat_ngram_size=0 if may_repeat else UNREPEATED_TOKENS,
            return_scores=True,
            return_no_speech_prob=True,
        )
        hypotheses = []
        first_special = self._token("endoftext")
        for result in results:
            tokens = [token for token in result.sequences_ids[0] if token < first_special]
            text = self._tokenizer.decode(tokens).encode()
            repeats = len(text) > MAX_COMPRESSION * len(zlib.compress(text))
            is_human = result.scores[0] > SURE_LOG_PROBABILITY and len(tokens) < HUMAN_TOKENS_PER_SECOND * seconds
            loops = len(tokens) >= limit or (repeats and not is_human)
            hypotheses.append(_Hypothesis(language, tokens, result.scores[0], result.no_speech_prob, loops))
        return hypotheses

    def _align(self, passage: Passage, encoded: Encoded, hypothesis: _Hypothesis) -> _Reading:
        """Times each word by where the decoder's attention lay when it wrote it."""
        if not hypothesis.tokens:
            return _Reading(passage, hypothesis, [], passage.spoken_seconds(0, passage.seconds) > SKIPPED_SECONDS)
        frames = int(passage.seconds * FRAMES_PER_SECOND)
        (aligned,) = self._model.align(_view(encoded), self._start(hypothesis.language), [hypothesis.tokens], frames)
        starts = {token: step / STEPS_PER_SECOND for token, step in reversed(aligned.alignments)}
        words = [
            Word(
                starts.get(first, passage.seconds),
                starts.get(after, passage.seconds),
                self._tokenizer.decode(hypothesis.tokens[first:after]).replace("\ufffd", ""),
                self._confidence(hypothesis.tokens[first:after], aligned.text_token_probs[first:after]),
            )
            for first, after in pairwise(self._word_edges(hypothesis))
        ]
        rest = Word(words[-1].end, passage.seconds, "")
        skips = any(_unexplained_seconds(passage, word) > SKIPPED_SECONDS for word in [*words, rest])
        said = _without_invented_runs(words)
        opening = [False, *map(ends_clause, said)]
        placed = [passage.placed(word, opens_clause=opens) for word, opens in zip(said, opening, strict=False)]
        placed = placed if any(word.spelling for word in said) else []
        return _Reading(passage, hypothesis, placed, hypothesis.loops or skips or len(said) < len(words))

    def _confidence(self, tokens: list[int], probabilities: list[float]) -> float:
        """Of a word. Doubt between a comma and a full stop is no doubt about what was said."""
        is_mark = [bool(_PUNCTUATION.fullmatch(self._tokenizer.decode([token]))) for token in tokens]
        return math.prod(p for p, mark in zip(probabilities, is_mark, strict=True) if not mark)

    def _word_edges(self, hypothesis: _Hypothesis) -> list[int]:
        """Where in the tokens each word starts, and where the last one ends."""
        unspaced = language_code(hypothesis.language) in WRITTEN_WITHOUT_SPACES
        edges, first = [0], 0
        for after in range(1, len(hypothesis.tokens) + 1):
            piece = self._tokenizer.decode(hypothesis.tokens[first:after])
            if piece.endswith("\ufffd"):
                continue  # the character goes on in the next token
            begins_word = piece.startswith(" ") and piece.strip() not in ("?", "!", ":", ";", "»")
            if first and (begins_word or (unspaced and piece[:1].isalpha() and not piece.isascii())):
                edges.append(first)
            first = after
        return [*edges, len(hypothesis.tokens)]

    def _context(self, language: str, vocabulary: Sequence[str]) -> list[int]:
        """Tokens that pass for what was said just before."""
        text = _SCRIPT_PROMPTS.get(language, "") + (f" {', '.join(vocabulary)}." if vocabulary else "")
        tokens = self._tokenizer.encode(text, add_special_tokens=False).ids
        plain = [token for token in tokens if token < self._token("endoftext")][:MAX_PROMPT_TOKENS]
        return [self._token("startofprev"), *plain] if plain else []

    def _start(self, language: str) -> list[int]:
        code = language_code(language) or language
        # Only the newest models have a token for Cantonese; the others learned it as Chinese.
        spoken = self._tokenizer.token_to_id(f"<|{code}|>") or self._token("zh")
        return [self._token("startoftranscript"), spoken, self._token("transcribe")]

    def _token(self, name: str) -> int:
        token: int | None = self._tokenizer.token_to_id(f"<|{name}|>")
        assert token is not None
        return token


def _view(array: NDArray[np.float32]) -> ctranslate2.StorageView:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(array))


def _input_seconds(passage: Passage) -> int:
    return min(max(math.ceil(passage.seconds + PADDING_SECONDS), MIN_INPUT_SECONDS), FULL_INPUT_SECONDS)


def _batches(passages: Sequence[Passage], largest: int) -> Iterator[list[int]]:
    """Indices of passages of like length, whose decoding ends at about the same time."""
    left = sorted(range(len(passages)), key=lambda row: -passages[row].seconds)
    while left:
        most = min(largest, BATCH_SECONDS // _input_seconds(passages[left[0]]))
        size = math.ceil(len(left) / math.ceil(len(left) / most))  # even, so that none is left to be read alone
        yield left[:size]
        del left[:size]


def _flaws(reading: _Reading) -> tuple[bool, bool, float]:
    return reading.hypothesis.loops, reading.is_faulty, -reading.hypothesis.log_probability


def _fuller(reading: _Reading, parts: list[Segment]) -> list[Segment]:
    """`parts` are from its halves. With no more words there, the voice that seemed skipped was a laugh or an "um"."""
    is_better = reading.hypothesis.loops or sum(len(part.words) for part in parts) > len(reading.words)
    return parts if reading.halves and is_better else reading.segments


def _best_hypothesis(hypotheses: list[_Hypothesis], odds: dict[str, float]) -> _Hypothesis:
    def score(hypothesis: _Hypothesis) -> float:
        # A loop scores well whatever the language, so its score says nothing.
        fit = POOR_LOG_PROBABILITY if hypothesis.loops else hypothesis.log_probability
        return fit + DETECTION_WEIGHT * math.log(odds[hypothesis.language] + 1e-9)

    return max(hypotheses, key=score)


def _unexplained_seconds(passage: Passage, word: Word) -> float:
    needed = SECONDS_PER_BYTE * len(word.spelling.encode()) + SECONDS_PER_DIGIT * sum(map(str.isdigit, word.text))
    return passage.spoken_seconds(word.start, word.end) - needed


def _without_invented_runs(words: list[Word]) -> list[Word]:
    kept: list[Word] = []
    for is_instant, group in groupby(words, lambda word: word.end - word.start < INSTANT_SECONDS):
        run = list(group)
        if not is_instant or len(run) < INVENTED_RUN:
            kept += run
    return kept

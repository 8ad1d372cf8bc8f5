"""The model's four steps: encode, detect the language, decode, and align the words.

One encoding serves the other three, and a chunk is padded by a few seconds instead of to Whisper's usual 30.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.network import CORES
from local_eyes.engines.speech.model import Word
from local_eyes.engines.speech.spectrogram import FRAMES_PER_SECOND, log_mel
from local_eyes.engines.speech.vad import Chunk
from local_eyes.engines.speech.whisper.checks import Hypothesis, is_repetitive
from local_eyes.engines.speech.whisper.language import LanguageProbabilities
from local_eyes.engines.speech.whisper.tokenizer import PARTIAL_CHARACTER, WhisperTokenizer

Encoded = NDArray[np.float32]  # (chunks, steps, features)

STEPS_PER_SECOND = 50
# With less silence after the speech, or a shorter input, Whisper fails to notice the end and repeats itself.
PADDING_SECONDS = 4
MIN_INPUT_SECONDS = 15
FULL_INPUT_SECONDS = 30
# In a batch, a chunk is encoded with this padding alone. The rest is silence, at its usual level in a spectrogram.
BATCH_PADDING_SECONDS, SILENCE_LEVEL = 1, -0.6
# In English, two beams get no more words wrong than five; in other languages they do. Alone, a chunk takes about as
# long with either, because each step reads all the weights.
BEAMS, ENGLISH_BATCH_BEAMS = 5, 2
# In a batch, the language is detected from every so many steps of the encoding.
LANGUAGE_STRIDE = 2
# Fast speech in a script that takes several tokens a letter. Anything longer is a loop.
MAX_TOKENS_PER_SECOND = 20
MAX_TOKENS = 224
# After a loop, no run of this many tokens may come twice.
NO_REPEAT_NGRAM_SIZE = 3


def input_seconds(chunk: Chunk) -> int:
    """With its padding."""
    return min(max(math.ceil(chunk.seconds + PADDING_SECONDS), MIN_INPUT_SECONDS), FULL_INPUT_SECONDS)


class WhisperModel:
    def __init__(self, folder: Path, streams: int) -> None:
        threads = {"inter_threads": streams, "intra_threads": 0 if streams == 1 else max(1, CORES // streams)}
        self._model = ctranslate2.models.Whisper(str(folder), device="cpu", compute_type="int8", **threads)
        self._tokenizer = WhisperTokenizer(folder / "tokenizer.json")

    def encode(self, chunk: Chunk, seconds: float) -> Encoded:
        """With silence after it, up to `seconds`."""
        frames = int(seconds * STEPS_PER_SECOND) * FRAMES_PER_SECOND // STEPS_PER_SECOND
        return np.array(self._model.encode(_view(log_mel(chunk.samples, self._model.n_mels, frames)[None])))

    def encode_batch(self, batch: Sequence[Chunk]) -> tuple[Encoded, list[int]]:
        """Rows of one length, and how many steps of each are the chunk's own.

        It is the decoder that needs the padding, so in a batch most of it is silence that was encoded once for all.
        """
        seconds = max(map(input_seconds, batch))
        if len(batch) == 1:
            return self.encode(batch[0], seconds), [seconds * STEPS_PER_SECOND]
        encoded = np.repeat(self._silence[:, : seconds * STEPS_PER_SECOND], len(batch), axis=0)
        own_steps = []
        # One at a time: encoding them together is no quicker, and multiplies the memory that attention takes.
        for row, chunk in zip(encoded, batch, strict=True):
            (own,) = self.encode(chunk, chunk.seconds + BATCH_PADDING_SECONDS)
            row[: len(own)] = own
            own_steps.append(len(own))
        return encoded, own_steps

    def detect_languages(self, encoded: Encoded) -> list[LanguageProbabilities]:
        detected = self._model.detect_language(_view(encoded[:, :: LANGUAGE_STRIDE if len(encoded) > 1 else 1]))
        return [{token.strip("<|>"): probability for token, probability in ranked} for ranked in detected]

    def decode(
        self, encoded: Encoded, language: str, vocabulary: Sequence[str], seconds: float, *, may_repeat: bool = True
    ) -> list[Hypothesis]:
        """By beam search. `seconds` is the length of the longest chunk."""
        prompt = self._tokenizer.prompt(language, vocabulary)
        limit = min(MAX_TOKENS, math.ceil(seconds + 1) * MAX_TOKENS_PER_SECOND)
        results = self._model.generate(
            _view(encoded),
            [prompt] * len(encoded),
            beam_size=ENGLISH_BATCH_BEAMS if language == "en" and len(encoded) > 1 else BEAMS,
            max_length=limit + max(limit, len(prompt)),  # half at least is set aside for the prompt
            no_repeat_ngram_size=0 if may_repeat else NO_REPEAT_NGRAM_SIZE,
            return_scores=True,
            return_no_speech_prob=True,
        )
        hypotheses = []
        for result in results:
            tokens, score = self._tokenizer.text_tokens(result.sequences_ids[0]), result.scores[0]
            is_loop = len(tokens) >= limit or is_repetitive(self._tokenizer.decode(tokens), score, len(tokens), seconds)
            hypotheses.append(Hypothesis(language, tokens, score, result.no_speech_prob, is_loop))
        return hypotheses

    def align(self, encoded: Encoded, hypothesis: Hypothesis, seconds: float) -> list[Word]:
        """The words of one chunk of that length, timed by the decoder's cross-attention."""
        if not (tokens := hypothesis.tokens):
            return []
        start_sequence = self._tokenizer.start_sequence(hypothesis.language)
        (aligned,) = self._model.align(_view(encoded), start_sequence, [tokens], int(seconds * FRAMES_PER_SECOND))
        starts = {token: step / STEPS_PER_SECOND for token, step in reversed(aligned.alignments)}
        return [
            Word(
                starts.get(first, seconds),
                starts.get(after, seconds),
                self._tokenizer.decode(tokens[first:after]).replace(PARTIAL_CHARACTER, ""),
                self._word_confidence(tokens[first:after], aligned.text_token_probs[first:after]),
            )
            for first, after in pairwise(self._tokenizer.word_boundaries(tokens, hypothesis.language))
        ]

    def _word_confidence(self, tokens: list[int], probabilities: list[float]) -> float:
        """Doubt between a comma and a full stop is no doubt about what was said."""
        pairs = zip(tokens, probabilities, strict=True)
        return math.prod(probability for token, probability in pairs if not self._tokenizer.is_punctuation(token))

    @cached_property
    def _silence(self) -> Encoded:
        mel = np.full((1, self._model.n_mels, FULL_INPUT_SECONDS * FRAMES_PER_SECOND), SILENCE_LEVEL, np.float32)
        return np.array(self._model.encode(_view(mel)))


def _view(array: NDArray[np.float32]) -> ctranslate2.StorageView:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(array))

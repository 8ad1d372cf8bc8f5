"""SenseVoice and Paraformer, through sherpa-onnx."""

from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from local_eyes.engines.imaging.network import CORES
from local_eyes.engines.speech.catalogue import SpeechModel
from local_eyes.engines.speech.languages import language_code
from local_eyes.engines.speech.model import SAMPLE_RATE, RecognitionOptions, Segment, Word
from local_eyes.engines.speech.vad import Chunk

# These models give only the start of a token. Before a pause, this stands in for its length.
MAX_TOKEN_SECONDS = 0.5
# What SenseVoice says when it has nothing to report.
_EMPTY_TAGS = ("", "emo_unknown", "event_unk", "speech")


class SherpaRecogniser:
    def __init__(self, sherpa_onnx: ModuleType, model: SpeechModel, folder: Path) -> None:
        self._factory = sherpa_onnx.OfflineRecognizer
        self._is_sensevoice = model.name == "sensevoice"
        self._files = str(folder / model.weights), str(folder / "tokens.txt")
        self._loaded: tuple[str, Any] | None = None

    def recognise(self, chunks: Sequence[Chunk], options: RecognitionOptions) -> list[list[Segment]]:
        recogniser = self._recogniser(language_code(options.language) or "auto")
        segments = []
        for chunk in chunks:
            stream = recogniser.create_stream()
            stream.accept_waveform(SAMPLE_RATE, chunk.samples)
            recogniser.decode_stream(stream)
            result = stream.result
            words = tuple(map(chunk.on_recording_clock, timed_words(result.text, result.tokens, result.timestamps)))
            language = language_code(_tag(result.lang)) or ("en" if result.text.isascii() else "zh")
            segment = Segment(words, language, _tag(result.emotion), _tag(result.event))
            segments.append([segment] if any(word.normalised for word in words) else [])
        return segments

    def _recogniser(self, language: str) -> Any:
        """SenseVoice takes its language when it is built."""
        if self._loaded is None or (self._is_sensevoice and self._loaded[0] != language):
            if self._is_sensevoice:
                built = self._factory.from_sense_voice(*self._files, CORES, language=language, use_itn=True)
            else:
                built = self._factory.from_paraformer(*self._files, CORES)
            self._loaded = language, built
        return self._loaded[1]


def timed_words(text: str, tokens: Sequence[str], starts: Sequence[float]) -> list[Word]:
    """Cuts `text`, which alone has the right spaces, into words, each with the times of its tokens."""
    words: list[Word] = []
    position = 0
    starts = list(starts) if len(starts) == len(tokens) else [0.0] * len(tokens)
    for token, start, following in zip(tokens, starts, [*starts[1:], float("inf")], strict=False):
        letters = token.removesuffix("@@").strip("▁ ")
        if not letters or (found := text.find(letters, position)) < 0:
            continue
        piece, position = text[position : found + len(letters)], found + len(letters)
        end = min(following, start + MAX_TOKEN_SECONDS)
        if words and not piece.startswith(" ") and not _is_word_by_itself(piece[0]):
            words[-1] = Word(words[-1].start, end if piece[0].isalnum() else words[-1].end, words[-1].text + piece)
        else:
            words.append(Word(start, end, piece))
    if words:
        words[-1] = Word(words[-1].start, words[-1].end, words[-1].text + text[position:])
    return words


def _is_word_by_itself(character: str) -> bool:
    """Kana and Chinese characters."""
    return "\u3040" <= character <= "\u9fff"


def _tag(raw: str) -> str | None:
    tag = raw.strip("<|>").lower()
    return None if tag in _EMPTY_TAGS else tag

"""The speech models on offer, and exactly which files each one is."""

from dataclasses import dataclass
from typing import Literal

ModelName = Literal["tiny", "base", "small", "medium", "turbo", "sensevoice", "paraformer"]
DEFAULT_MODEL: ModelName = "base"


@dataclass(frozen=True)
class SpeechModel:
    name: ModelName
    repository: str
    revision: str
    weights_sha256: str | None
    megabytes: int  # of the download
    # Chunks handed over at once, to be decoded in batches. Larger models have no memory or time for that.
    batch: int = 1
    languages: tuple[str, ...] | None = None  # None: all of Whisper's

    @property
    def is_whisper(self) -> bool:
        return self.repository.startswith("openai/whisper-")

    @property
    def weights(self) -> str:
        return "model.safetensors" if self.is_whisper else "model.int8.onnx"

    @property
    def small_files(self) -> tuple[str, ...]:
        return ("config.json", "generation_config.json", "tokenizer.json") if self.is_whisper else ("tokens.txt",)


MODELS: dict[str, SpeechModel] = {
    model.name: model
    for model in (
        SpeechModel(
            "tiny",
            "openai/whisper-tiny",
            "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
            "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
            megabytes=151,
            batch=12,
        ),
        SpeechModel(
            "base",
            "openai/whisper-base",
            "e37978b90ca9030d5170a5c07aadb050351a65bb",
            "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
            megabytes=290,
            batch=12,
        ),
        SpeechModel(
            "small",
            "openai/whisper-small",
            "973afd24965f72e36ca33b3055d56a652f456b4d",
            "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
            megabytes=967,
            batch=2,
        ),
        SpeechModel(
            "medium",
            "openai/whisper-medium",
            "abdf7c39ab9d0397620ccaea8974cc764cd0953e",
            "62f73550fa6db24b0c6f6c5962bd0dae80fa644e93cde9cd9c3792971b47fd28",
            megabytes=3056,
        ),
        SpeechModel(
            "turbo",
            "openai/whisper-large-v3-turbo",
            "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
            "542566a422ae4f3fd23f1ba11add198fca01bbf82e66e6a2857b3f608b1eb9d1",
            megabytes=1618,
        ),
        # These two are versioned by the date in their repository's name.
        SpeechModel(
            "sensevoice",
            "csukuangfj/sherpa-onnx-sense-voice-zh-en-ja-ko-yue-2024-07-17",
            "main",
            None,
            megabytes=228,
            languages=("zh", "en", "ja", "ko", "yue"),
        ),
        SpeechModel(
            "paraformer",
            "csukuangfj/sherpa-onnx-paraformer-zh-2023-09-14",
            "main",
            None,
            megabytes=232,
            languages=("zh", "en"),
        ),
    )
}

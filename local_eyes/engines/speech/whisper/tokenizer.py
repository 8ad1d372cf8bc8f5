"""Whisper's tokens: the special ones of a prompt, and how the others make words."""

import re
from collections.abc import Sequence
from pathlib import Path

from tokenizers import Tokenizer

from local_eyes.engines.speech.languages import TRADITIONAL_CHINESE, WRITTEN_WITHOUT_SPACES, language_code

MAX_PROMPT_TOKENS = 200
# What a token decodes to when it holds only a part of a character.
PARTIAL_CHARACTER = "\ufffd"

# Unprompted, Whisper picks simplified or traditional characters at random. Both say "This is Mandarin."
_SCRIPT_PROMPTS = {"zh": "以下是普通话的句子。", TRADITIONAL_CHINESE: "以下是普通話的句子。"}
_PUNCTUATION = re.compile(rf"[^\w{PARTIAL_CHARACTER}]+")
# French puts a space before these.
_SPACED_PUNCTUATION = ("?", "!", ":", ";", "»")


class WhisperTokenizer:
    def __init__(self, file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(file)).compile()
        self._first_special = self._special("endoftext")

    def decode(self, tokens: Sequence[int]) -> str:
        text: str = self._tokenizer.decode(tokens)
        return text

    def text_tokens(self, tokens: Sequence[int]) -> list[int]:
        return [token for token in tokens if token < self._first_special]

    def is_punctuation(self, token: int) -> bool:
        return bool(_PUNCTUATION.fullmatch(self.decode([token])))

    def start_sequence(self, language: str) -> list[int]:
        code = language_code(language) or language
        # Only the newest models have a token for Cantonese; the others learned it as Chinese.
        language_token = self._tokenizer.token_to_id(f"<|{code}|>") or self._special("zh")
        return [self._special("startoftranscript"), language_token, self._special("transcribe")]

    def prompt(self, language: str, vocabulary: Sequence[str]) -> list[int]:
        """The vocabulary is given as if it had been said just before."""
        text = _SCRIPT_PROMPTS.get(language, "") + (f" {', '.join(vocabulary)}." if vocabulary else "")
        previous = self.text_tokens(self._tokenizer.encode(text, add_special_tokens=False).ids)[:MAX_PROMPT_TOKENS]
        context = [self._special("startofprev"), *previous] if previous else []
        return [*context, *self.start_sequence(language), self._special("notimestamps")]

    def word_boundaries(self, tokens: list[int], language: str) -> list[int]:
        """Where in the tokens each word starts, and where the last one ends."""
        is_unspaced = language_code(language) in WRITTEN_WITHOUT_SPACES
        boundaries, first = [0], 0
        for after in range(1, len(tokens) + 1):
            piece = self.decode(tokens[first:after])
            if piece.endswith(PARTIAL_CHARACTER):
                continue
            follows_space = piece.startswith(" ") and piece.strip() not in _SPACED_PUNCTUATION
            if first and (follows_space or (is_unspaced and piece[:1].isalpha() and not piece.isascii())):
                boundaries.append(first)
            first = after
        return [*boundaries, len(tokens)]

    def _special(self, name: str) -> int:
        token: int | None = self._tokenizer.token_to_id(f"<|{name}|>")
        assert token is not None
        return token

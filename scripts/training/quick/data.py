"""Draw the quick recogniser's lines."""

from local_eyes.engines.ocr.alphabets import LATIN
from scripts.training.text import examples
from scripts.training.text.drawn_lines import Mix

# It learns only to know these when it sees them, and which recogniser to pass them to.
OTHERS = {"zh_CN": 1.2, "ja": 1.2, "ko": 1.4, "ru": 1.6, "uk": 0.4, "el": 1, "ar": 0.7, "he": 0.5, "th": 0.5, "hi": 0.4}
OTHERS |= dict.fromkeys(["bn", "ta", "te", "ka", "hy", "am"], 0.1)
MIX = Mix(LATIN, {language: share / 100 for language, share in OTHERS.items()}, 0.28, 1)

if __name__ == "__main__":
    examples.main(__doc__, MIX, 40_000)

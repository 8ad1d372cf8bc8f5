"""Draw the multilingual recogniser's lines."""

from local_eyes.engines.ocr.alphabets import MULTILINGUAL
from scripts.training.text import examples
from scripts.training.text.drawn_lines import Mix

READ = {"ru": 9, "uk": 5, "bg": 0.5, "sr": 1, "be": 0.5, "kk": 0.5, "el": 10, "ko": 17, "ar": 12, "fa": 5, "he": 6}
READ |= {"th": 12, "hi": 11, "mr": 1.5, "ne": 1}
# These it learns only to know when it sees them.
UNREAD = dict.fromkeys(["bn", "ta", "te", "kn", "ml", "gu", "pa", "ka", "hy", "km", "si", "am"], 0.22)
UNREAD |= {"zh_CN": 0.7, "ja": 0.7}
MIX = Mix(MULTILINGUAL, {language: share / 100 for language, share in (READ | UNREAD).items()}, 0.12, 0.4)

if __name__ == "__main__":
    examples.main(__doc__, MIX, 120_000)

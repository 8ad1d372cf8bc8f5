"""Train the multilingual recogniser, starting from the quick one."""

from local_eyes.engines.ocr.alphabets import MULTILINGUAL
from scripts.training.common import loop
from scripts.training.text import learning

FRAMES = 2
RATES = 0.002, 0.002

if __name__ == "__main__":
    learning.main(loop.arguments(__doc__, steps=3600), MULTILINGUAL, FRAMES, RATES)

"""Train the quick recogniser on from earlier weights."""

from local_eyes.engines.ocr.alphabets import LATIN
from scripts.training.common import loop
from scripts.training.text import learning

# Low, since the earlier weights saw far more lines than a short run does.
RATES = 0.0004, 0.002

if __name__ == "__main__":
    learning.main(loop.arguments(__doc__, steps=1500), LATIN, 1, RATES)

"""Score the shipped glyph classifier on rows as hard as those of training, in fonts that it never saw."""

from random import Random

import numpy as np

from local_eyes.engines.ocr.monospace.classifier import CellClassifier
from scripts.training.glyphs.data import draw_page
from scripts.training.text import fonts

PAGES = 200

if __name__ == "__main__":
    rng, network = Random(-2), CellClassifier().network
    rows = [row for _ in range(PAGES) for row in draw_page(rng, fonts.HELD_OUT_MONO)]
    right = np.array([network.run(views[None])[0][0].argmax(0) == labels for views, labels in rows])
    print(f"cells right {right.mean():.4f}, rows exact {right.all(1).mean():.3f}")

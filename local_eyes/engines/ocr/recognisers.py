"""The networks that read a line: our two small ones, and PP-OCRv6's, which is called the full recogniser."""

from functools import cached_property

import cv2
import numpy as np

from local_eyes.engines.imaging.network import Network, padded
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr.ctc import Floats, Glyph, decode
from local_eyes.engines.ocr.memo import Memo, content_key
from local_eyes.engines.ocr.model import WEIGHTS
from local_eyes.engines.ocr.patches import Patch
from local_eyes.engines.ocr.strips import STEP, colour_strip, ink_strip

# A dense screen has a few hundred lines, and a reading takes a few kilobytes.
READINGS_KEPT = 2048
# Pixels. Strips are padded to a multiple of at least this, as each new width costs the runtime time and memory.
WIDTH_GRAIN = 8 * STEP
# Characters from here up (symbols, Chinese, Japanese) are 96% of the full alphabet, and are scored only when asked for.
FIRST_RARE_CODE = 0x2100
# Log odds below a frame's best. A rare character that is never nearer than the first is out of the running. The second
# keeps clear of denormal numbers, which are very slow.
RUNNING_MARGIN, LEAST_SCORE = 6, 40


class LineRecogniser:
    """Reads by shape, in an eighth of the full recogniser's time, and marks what it cannot name."""

    def __init__(self, file: str, alphabet: str) -> None:
        self.network, self._alphabet = Network(WEIGHTS / file, many_small=True), alphabet
        self.readings = Memo(self._decoded, READINGS_KEPT)

    def _decoded(self, strip: Pixels) -> tuple[list[Glyph], int]:
        wider = padded(strip, WIDTH_GRAIN)
        characters, kinds = self.network.run(wider[None])
        frames = characters.shape[1] * strip.shape[1] // wider.shape[1]
        return decode(self._alphabet, characters[0, :frames], kinds[0, :frames]), frames

    def read(self, patch: Patch) -> list[Glyph]:
        strip = ink_strip(patch)
        return strip.placed(*self.readings.one(strip.pixels))


class FullRecogniser:
    """Knows Chinese, Japanese, rare signs and worn print. It leans on spelling, and reads anything as something."""

    def __init__(self) -> None:
        self.network = Network(WEIGHTS / "recogniser.onnx", many_small=True)
        self.readings = Memo(self._decoded, READINGS_KEPT, lambda strip, rare: (content_key(strip), rare))

    @cached_property
    def _last_layer(self) -> list[tuple[str, Floats]]:
        """The common characters and the rare ones, each with their weights. The last column is the bias."""
        with np.load(WEIGHTS / "characters.npz") as stored:
            codes, weights = stored["codes"], stored["weights"]
        parts = codes < FIRST_RARE_CODE, codes >= FIRST_RARE_CODE
        return [("".join(map(chr, codes[part].tolist())), weights[part].astype(np.float32)) for part in parts]

    def _decoded(self, strip: Pixels, rare: bool) -> tuple[list[Glyph], int]:
        features = self.network.run(strip[None])[0][0]
        features = np.column_stack([features, np.ones(len(features), np.float32)])
        (alphabet, weights), (rare_alphabet, rare_weights) = self._last_layer
        scores = features @ weights.T
        if rare:
            more = features @ rare_weights.T
            running = np.flatnonzero((more > np.maximum(more.max(1), scores.max(1))[:, None] - RUNNING_MARGIN).any(0))
            alphabet += "".join(rare_alphabet[index] for index in running)
            scores = np.concatenate([scores, more[:, running]], axis=1)
        odds = cv2.exp(np.maximum(scores - scores.max(1, keepdims=True), -LEAST_SCORE))
        return decode(alphabet, np.asarray(odds / odds.sum(1, keepdims=True), np.float32)), len(features)

    def read(self, patch: Patch, characters: float, *, rare: bool) -> list[Glyph]:
        strip = colour_strip(patch, characters)
        return strip.placed(*self.readings.one(strip.pixels, rare))

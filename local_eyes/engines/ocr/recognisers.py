"""The networks that read a line: our two small ones, and PP-OCRv6's, which is called the full recogniser."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import tee
from typing import Any, NamedTuple

import cv2
import numpy as np
from threadpoolctl import ThreadpoolController

from local_eyes.engines.imaging.memo import Memo, content_key
from local_eyes.engines.imaging.network import Network, padded
from local_eyes.engines.imaging.pixels import Floats, Pixels
from local_eyes.engines.ocr.ctc import Glyph, decode
from local_eyes.engines.ocr.model import WEIGHTS
from local_eyes.engines.ocr.patches import Patch
from local_eyes.engines.ocr.strips import FULL_HEIGHT, HEIGHT, STEP, colour_strip, full_width, ink_strip

# A dense screen has a few hundred lines, and a reading takes a few kilobytes.
READINGS_KEPT = 2048
# Pixels. Strips are padded to a multiple of at least this, as each new width costs the runtime time and memory.
WIDTH_GRAIN = 8 * STEP
# What they come to for anything from a word to a sentence, and the full recogniser's steps for one to three words.
USUAL_WIDTHS, USUAL_FULL_STEPS = (32, 64, 96, 128, 192, 256, 384, 512), range(4, 12)
# Characters from here up (symbols, Chinese, Japanese) are 96% of the full alphabet, and are scored only when asked for.
FIRST_RARE_CODE = 0x2100
# Log odds below a frame's best. A rare character that is never nearer than the first is out of the running. The second
# keeps clear of denormal numbers, which are very slow.
RUNNING_MARGIN, LEAST_SCORE = 6, 40


Decoded = tuple[list[Glyph], int]
"""Glyphs placed in frames, and the number of frames."""


class LineRecogniser:
    """Reads by shape, in an eighth of the full recogniser's time, and marks what it cannot name."""

    def __init__(self, file: str, alphabet: str) -> None:
        shapes = [(1, HEIGHT, wide) for wide in USUAL_WIDTHS]
        self.network, self._alphabet = Network(WEIGHTS / file, many_small=True, usual_shapes=shapes), alphabet
        self.decoded = Memo(self._decode, READINGS_KEPT)

    def _decode(self, strips: Iterator[Pixels]) -> Iterator[Decoded]:
        widened = ((strip.shape[1], padded(strip, WIDTH_GRAIN)) for strip in strips)
        for (own_width, wider), (characters, kinds) in self.network.run_each(widened, lambda pair: pair[1][None]):
            frames = characters.shape[1] * own_width // wider.shape[1]
            yield decode(self._alphabet, characters[0, :frames], kinds[0, :frames]), frames

    def read(self, patches: Iterable[Patch]) -> list[list[Glyph]]:
        strips, again = tee(map(ink_strip, patches))
        decoded = self.decoded.each(strip.pixels for strip in strips)
        return [strip.placed(*own) for strip, own in zip(again, decoded, strict=True)]


class Query(NamedTuple):
    """What the full recogniser is asked to read."""

    patch: Patch
    characters: float
    """About how many it has."""
    rare: bool
    """Whether they may be symbols, Chinese or Japanese."""


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


class FullRecogniser:
    """Knows Chinese, Japanese, rare signs and worn print. It leans on spelling, and reads anything as something."""

    def __init__(self) -> None:
        shapes = [(1, FULL_HEIGHT, full_width(steps), 3) for steps in USUAL_FULL_STEPS]
        self.network = Network(WEIGHTS / "recogniser.onnx", many_small=True, usual_shapes=shapes)
        self.decoded = Memo(self._decode, READINGS_KEPT, lambda job: (content_key(job[0]), job[1]))

    @cached_property
    def _last_layer(self) -> list[tuple[str, Floats]]:
        """The common characters and the rare ones, each with their weights. The last column is the bias."""
        with np.load(WEIGHTS / "characters.npz") as stored:
            codes, weights = stored["codes"], stored["weights"]
        parts = codes < FIRST_RARE_CODE, codes >= FIRST_RARE_CODE
        return [("".join(map(chr, codes[part].tolist())), weights[part].astype(np.float32)) for part in parts]

    def _classify(self, features: Floats, rare: bool) -> list[Glyph]:
        features = np.column_stack([features, np.ones(len(features), np.float32)])
        (alphabet, weights), (rare_alphabet, rare_weights) = self._last_layer
        scores = features @ weights.T
        if rare:
            more = features @ rare_weights.T
            running = np.flatnonzero((more > np.maximum(more.max(1), scores.max(1))[:, None] - RUNNING_MARGIN).any(0))
            alphabet += "".join(rare_alphabet[index] for index in running)
            scores = np.concatenate([scores, more[:, running]], axis=1)
        odds = cv2.exp(np.maximum(scores - scores.max(1, keepdims=True), -LEAST_SCORE))
        return decode(alphabet, np.asarray(odds / odds.sum(1, keepdims=True), np.float32))

    def _decode(self, jobs: Iterator[tuple[Pixels, bool]]) -> Iterator[Decoded]:
        for (_, rare), (features, *_) in self.network.run_each(jobs, lambda job: job[0][None]):
            yield self._classify(features[0], rare), features.shape[1]

    def read(self, queries: Sequence[Query]) -> list[list[Glyph]]:
        if not queries:
            return []
        strips = [colour_strip(query.patch, query.characters) for query in queries]
        # A change of width costs the runtime a third of a run.
        order = sorted(range(len(strips)), key=lambda index: -strips[index].pixels.size)
        with _blas().limit(limits=1):  # Its own threads would spin, and fight the network's.
            decoded = dict(
                zip(order, self.decoded.each((strips[i].pixels, queries[i].rare) for i in order), strict=True)
            )
        return [strip.placed(*decoded[index]) for index, strip in enumerate(strips)]

"""Reading one strip with the full recogniser, PP-OCRv6's, and judging what kind of thing each part of it is."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from local_eyes.engines.imaging.network import Network
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.ocr.memo import Memo
from local_eyes.engines.ocr.model import WEIGHTS

Floats = NDArray[np.float32]

RECOGNISER = Network(WEIGHTS / "recogniser.onnx", many_small=True)
# The recogniser reads anything as some character that it knows. A small network of ours looks at its features and
# says what is really there. The last kinds are scripts that it cannot read.
KINDS = ("text", "icon", "upturned", "Cyrillic", "Korean", "Arabic", "Hebrew", "Thai", "Indic", "Greek")
TEXT, ICON, UPTURNED, FIRST_FOREIGN = range(4)
# Characters from here up (symbols, Chinese, Japanese) are 96% of the alphabet, and are scored only where likely.
FIRST_RARE_CODE = 0x2100
RARE_IS_POSSIBLE = 0.003


@dataclass(frozen=True)
class Glyph:
    character: str
    step: float
    """Where it is, in the recogniser's steps from the left of the strip."""
    confidence: float
    rival: str
    """The next most likely character."""


@dataclass(frozen=True, eq=False)
class Reading:
    glyphs: tuple[Glyph, ...]
    kinds: Floats
    """For each step, the probability of each of `KINDS`."""
    misses: Floats
    """For each step, the probability that a character was left out there."""
    spaces: Floats
    """For each step, the probability of a space."""


@cache
def alphabet() -> tuple[str, Floats, int]:
    """The characters with the common ones first, their weights, and how many are common. The first means "none"."""
    with np.load(WEIGHTS / "characters.npz") as stored:
        codes, weights = stored["codes"], stored["weights"]
    order = np.argsort(codes >= FIRST_RARE_CODE, kind="stable")
    common = int((codes < FIRST_RARE_CODE).sum())
    return "".join(map(chr, codes[order].tolist())), weights[order].astype(np.float32), common


@cache
def _kind_layers() -> tuple[Floats, Floats]:
    with np.load(WEIGHTS / "kinds.npz") as stored:
        return stored["hidden"].astype(np.float32), stored["output"].astype(np.float32)


def linear(inputs: Floats, weights: Floats) -> Floats:
    """A layer whose last column is its bias."""
    return np.asarray(inputs @ weights[:, :-1].T + weights[:, -1], np.float32)


def _softmax(scores: Floats) -> Floats:
    # The floor keeps clear of denormal numbers, which are very slow.
    odds = cv2.exp(np.maximum(scores - scores.max(1, keepdims=True), -40))
    return np.asarray(odds / odds.sum(1, keepdims=True), np.float32)


def features(strip: Pixels) -> tuple[Floats, Floats]:
    """For each step, what the last layer would see, and that together with the shapes that it came from."""
    context, shapes = RECOGNISER.run(strip[None])
    return context[0], np.concatenate([context[0], shapes[0, :, 0].T], axis=1)


def _probabilities(context: Floats, maybe_rare: NDArray[np.bool_]) -> tuple[str, Floats]:
    """The characters in the running, and their probabilities at each step."""
    characters, weights, common = alphabet()
    scores = linear(context, weights[:common])
    if not maybe_rare.any():
        return characters[:common], _softmax(scores)
    rare = linear(context[maybe_rare], weights[common:])
    running = np.flatnonzero((rare > np.maximum(rare.max(1), scores[maybe_rare].max(1))[:, None] - 6).any(0))
    extra = np.full((len(scores), len(running)), -np.inf, np.float32)
    extra[maybe_rare] = rare[:, running]
    names = "".join(characters[common + index] for index in running)
    return characters[:common] + names, _softmax(np.concatenate([scores, extra], axis=1))


def _maybe_rare(log_odds: Floats) -> NDArray[np.bool_]:
    """Rare characters keep company, so one likely step has the whole line scored."""
    return np.asarray((log_odds > np.log(RARE_IS_POSSIBLE)) | (log_odds.max() > 0))


def reading_of(characters: str, chances: Floats, kinds: Floats) -> Reading:
    """From each step's probabilities, which are used up. The first character means "none"."""
    best = chances.argmax(1)
    steps = np.arange(len(best))
    sure = chances[steps, best]
    spaces = chances[:, characters.index(" ")].copy()
    # Clear the winners, their neighbours' spill and "none", which leaves the true alternatives.
    for winners in (best, np.roll(best, 1), np.roll(best, -1), 0):
        chances[steps, winners] = 0
    rivals = chances.argmax(1)
    starts = np.flatnonzero(np.diff(best, prepend=-1)).tolist()
    glyphs = []
    for start, end in zip(starts, [*starts[1:], len(best)], strict=True):
        if best[start]:
            peak = start + int(sure[start:end].argmax()) if end - start > 1 else start
            glyphs.append(
                Glyph(characters[best[start]], (start + end) / 2, float(sure[peak]), characters[rivals[peak]])
            )
    return Reading(tuple(glyphs), kinds, chances.sum(1) * (best == 0), spaces)


def _read(strip: Pixels) -> Reading:
    context, everything = features(strip)
    hidden, output = _kind_layers()
    judged = linear(np.maximum(linear(everything, hidden), 0), output)
    return reading_of(*_probabilities(context, _maybe_rare(judged[:, -1])), _softmax(judged[:, :-1]))


# A dense screen has a few hundred lines, and a reading takes a few kilobytes.
READINGS = Memo(_read, capacity=2048)

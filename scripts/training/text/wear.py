"""What printers, paper, scanners and compression do to a line. Coverage is how much ink each pixel has, 0 to 1."""

from random import Random

import cv2
import numpy as np


def blotches(rng: Random, shape: tuple[int, ...], across: float, down: float) -> np.ndarray:
    """Smooth noise whose blotches are about this many pixels wide and tall."""
    coarse = round(shape[0] / down) + 2, round(shape[1] / across) + 2
    noise = np.random.default_rng(rng.getrandbits(32)).standard_normal(coarse, np.float32)
    return cv2.resize(noise, shape[1::-1], interpolation=cv2.INTER_LINEAR)


def printed(rng: Random, coverage: np.ndarray, size: float) -> np.ndarray:
    """Ink that spreads or starves, comes in dots, fades in patches and is missing where a pin has failed."""
    shape = coverage.shape
    if rng.random() < 0.3:
        dot = size / rng.uniform(11, 26)
        dots = cv2.resize(coverage, None, fx=1 / dot, fy=rng.uniform(0.75, 1) / dot, interpolation=cv2.INTER_AREA)
        dots = (dots > rng.uniform(0.25, 0.45) * dots.max()).astype(np.float32)
        coverage = cv2.resize(dots, shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    if rng.random() < 0.3:  # Hand-made letters, a slipping feed and creased paper all bend the strokes a little.
        ys, xs = np.indices(shape, np.float32)
        bend, grain = size * rng.uniform(0.008, 0.028), size * rng.uniform(0.12, 0.4)
        xs, ys = (places + bend * blotches(rng, shape, grain, grain) for places in (xs, ys))
        coverage = cv2.remap(coverage, xs, ys, cv2.INTER_LINEAR)
    if rng.random() < 0.6:
        soft = cv2.GaussianBlur(coverage, (0, 0), size * rng.uniform(0.015, 0.04))
        rough = soft * (1 + rng.uniform(0, 0.25) * blotches(rng, shape, size / 14, size / 14))
        coverage = np.clip((rough / max(soft.max(), 0.1) - rng.uniform(0.2, 0.5)) * rng.uniform(2, 6) + 0.5, 0, 1)
        coverage *= soft > 0.02
    if rng.random() < 0.12:
        period = size / rng.uniform(7, 12)
        coverage = coverage * (1 - rng.uniform(0.2, 0.45) * (1 + np.sin(np.arange(shape[0]) * 6.28 / period)))[:, None]
    for across, down in ((0.08, 0.08), (0.3, 0.3), (2.5, 1.2), (0.06, 9), (9, 0.08)):
        if rng.random() < 0.3:
            faded = blotches(rng, shape, max(1, across * size), max(1, down * size))
            coverage = coverage * np.clip(1 - rng.uniform(0.1, 0.45) * faded, 0.15, 1)
    if rng.random() < 0.15:
        for _ in range(rng.randint(1, 1 + shape[1] // round(3 * size))):
            x = rng.randrange(shape[1])
            coverage[:, x : x + max(1, round(size * rng.uniform(0.03, 0.08)))] *= rng.uniform(0, 0.4)
    if rng.random() < 0.2:
        specks = blotches(rng, shape, size / 12, size / 12) > rng.uniform(2.2, 3)
        coverage = np.maximum(coverage, specks * rng.uniform(0.2, 0.8))
    return coverage.astype(np.float32)


def compressed(rng: Random, pixels: np.ndarray) -> np.ndarray:
    return cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(35, 92)])[1], 1)


def scanned(rng: Random, pixels: np.ndarray, size: float) -> np.ndarray:
    worn = cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), rng.uniform(0.005, 0.055) * size)
    if rng.random() < 0.25:
        worn = cv2.addWeighted(worn, 2, cv2.GaussianBlur(worn, (0, 0), 1.2), -1, 0)
    grain = rng.choice([1, 1, 2, 3])
    worn += (rng.uniform(0, 0.05) * np.ptp(worn) * blotches(rng, worn.shape, grain, grain))[..., None]
    return compressed(rng, worn.clip(0, 255).astype(np.uint8))

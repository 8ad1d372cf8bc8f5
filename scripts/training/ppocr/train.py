"""Train the small network that tells text from icons, upturned text and scripts that the recogniser cannot read.

`python -m scripts.text_bench.train_kinds MATERIAL LINES`. Run it again whenever the full recogniser changes.
"""

import random
import sys
from pathlib import Path

import numpy as np

from local_eyes.engines.imaging.network import in_parallel
from local_eyes.engines.ocr import recognise
from local_eyes.engines.ocr.model import WEIGHTS
from local_eyes.engines.ocr.strips import strip_of
from scripts.training.text.drawn_lines import draw_line
from scripts.training.text.line_texts import Material

HIDDEN, EPOCHS, BATCH = 128, 16, 256
STEPS_KEPT = 20
# Plain Latin lines would crowd out the rest.
USUAL_KEPT = 0.12
SCRIPTS = dict.fromkeys(["ru", "uk", "bg"], "Cyrillic") | dict.fromkeys(["hi", "bn", "ta"], "Indic")
SCRIPTS |= {"ko": "Korean", "ar": "Arabic", "he": "Hebrew", "th": "Thai", "el": "Greek"}


def kind_of(mark):
    return mark.kind if mark.kind in ("icon", "upturned") else SCRIPTS.get(mark.language, "text")


def examples(seed, material):
    """For some steps of one drawn line: the features, the kind, and whether a rare character comes near to winning."""
    rng = random.Random(seed)
    while True:
        line = draw_line(rng, material)
        usual = all(mark.kind == "text" for mark in line.marks)
        if line.marks[0].language not in (None, "ka") and rng.random() < (USUAL_KEPT if usual else 1):
            break
    strip = strip_of(line.patch, second_look=rng.random() < 0.3)
    context, everything = recognise.features(strip.pixels)
    kept = rng.sample(range(len(context)), min(STEPS_KEPT, len(context)))
    marks = line.marks_at(strip.x_of((np.array(kept) + 0.5) / len(context)))
    _, weights, common = recognise.alphabet()
    scores = recognise.linear(context[kept], weights)
    rare = scores[:, common:].max(1) > scores[:, :common].max(1) - 3
    return np.column_stack([everything[kept], [recognise.KINDS.index(kind_of(mark)) for mark in marks], rare])


def with_bias(values):
    return np.column_stack([values, np.ones(len(values), np.float32)])


def gradients(layers, inputs, kinds, rare, rng):
    hidden, output = layers
    inputs = with_bias(inputs + 0.3 * rng.standard_normal(inputs.shape, np.float32))
    middle = with_bias(np.maximum(inputs @ hidden.T, 0))
    scores = middle @ output.T
    odds = np.exp(np.maximum(scores[:, :-1] - scores[:, :-1].max(1, keepdims=True), -30))
    errors = np.column_stack([odds / odds.sum(1, keepdims=True), 1 / (1 + np.exp(-scores[:, -1].clip(-30, 30))) - rare])
    errors[np.arange(len(kinds)), kinds] -= 1
    errors[:, -1] *= 1 + 4 * rare  # Missing a rare character costs more than scoring one for nothing.
    return ((errors @ output) * (middle > 0))[:, :-1].T @ inputs, errors.T @ middle


def train(inputs, kinds, rare):
    """Two layers, by Adam with weight decay."""
    rng = np.random.default_rng(0)
    shapes = (HIDDEN, inputs.shape[1] + 1), (len(recognise.KINDS) + 1, HIDDEN + 1)
    layers = [rng.standard_normal(shape, np.float32) / shape[1] ** 0.5 for shape in shapes]
    means, squares = [0 * layer for layer in layers], [0 * layer + 1 for layer in layers]
    steps = EPOCHS * len(inputs) // BATCH
    for step in range(steps):
        batch, rate = rng.integers(len(inputs), size=BATCH), 2e-3 * (1 - step / steps)
        for index, slope in enumerate(gradients(layers, inputs[batch], kinds[batch], rare[batch], rng)):
            means[index] += 0.1 * (slope - means[index])
            squares[index] += 0.01 * (slope**2 - squares[index])
            layers[index] -= rate * (means[index] / np.sqrt(squares[index] + 1e-8) + 0.1 * layers[index])
    return layers


def main(material, lines):
    table = np.concatenate(in_parallel(lambda seed: examples(seed, material).astype(np.float32), range(lines)))
    inputs, kinds, rare = table[:, :-2], table[:, -2].astype(int), table[:, -1]
    mean, spread, held = inputs.mean(0), inputs.std(0) + 1e-3, len(table) // 20
    hidden, output = train((inputs[held:] - mean) / spread, kinds[held:], rare[held:])
    hidden[:, :-1] /= spread
    hidden[:, -1] -= hidden[:, :-1] @ mean
    np.savez(WEIGHTS / "kinds.npz", hidden=hidden, output=output)
    judged = recognise.linear(np.maximum(recognise.linear(inputs[:held], hidden), 0), output)
    for index, kind in enumerate(recognise.KINDS):
        print(f"{kind}: {(judged[kinds[:held] == index, :-1].argmax(1) == index).mean():.1%} of held-out steps right")
    scored = judged[:, -1] > np.log(recognise.RARE_IS_POSSIBLE)
    print(f"rare scored at {scored[rare[:held] > 0].mean():.1%} where needed, {scored.mean():.1%} of all")


if __name__ == "__main__":
    main(Material(Path(sys.argv[1])), int(sys.argv[2]))

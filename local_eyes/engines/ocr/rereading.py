"""The best reading of a patch at the least cost: a quick look, and the full recogniser only where that is unsure."""

import numpy as np

from local_eyes.engines.imaging.geometry import grow, height, shift
from local_eyes.engines.ocr.compose import foreign_stretches
from local_eyes.engines.ocr.foreign import unknown_words, with_scripts_settled
from local_eyes.engines.ocr.ink import crop
from local_eyes.engines.ocr.looks import Look, Steps, full_look, mended, overruled, quick_look
from local_eyes.engines.ocr.patches import Patch
from local_eyes.engines.ocr.unsure import full_doubts, quick_doubts, strange_steps, tempered

# A doubt this near the end of a word takes in the next word too.
CONTEXT_STEPS = 5


def _words_around(look: Look, doubts: list[float]) -> list[Steps]:
    """Whole words around each doubtful step, or the whole line if that is little more."""
    spaces = [glyph.step for glyph in look.reading.glyphs if glyph.character == " " and glyph.confidence > 0.9]
    stretches: list[Steps] = []
    for doubt in sorted(doubts):
        start = max((step for step in spaces if step < doubt - CONTEXT_STEPS), default=0)
        end = min((step for step in spaces if step > doubt + CONTEXT_STEPS), default=look.steps)
        stretches.append((stretches.pop()[0] if stretches and start <= stretches[-1][1] else start, end))
    return stretches if sum(end - start for start, end in stretches) < 0.7 * look.steps else [(0, look.steps)]


def _turned_over(patch: Patch) -> Patch:
    left, top, right, bottom = grow(patch.box, height(patch.box))
    right, bottom = min(right, patch.pixels.shape[1]), min(bottom, len(patch.pixels))
    pixels = np.ascontiguousarray(crop(patch.pixels, (left, top, right, bottom))[::-1, ::-1])
    x0, y0, x1, y1 = shift(patch.box, -right, -bottom)
    affine = np.array([[-1.0, 0, right], [0, -1, bottom], [0, 0, 1]])
    to_picture = affine[:2] if patch.to_picture is None else patch.to_picture @ affine
    return Patch(pixels, (-x1, -y1, -x0, -y0), patch.paper, to_picture)


def _second_looks(look: Look) -> list[tuple[Patch, Steps]]:
    """What to read again, each with the steps of the first look that it would replace."""
    if look.is_upturned:
        return [(_turned_over(look.patch), (0, look.steps))]
    if foreign := foreign_stretches(look):
        # Beside a script that it skips, the recogniser skips Latin letters too, so they are read by themselves.
        edges = [0, *(edge for stretch in foreign for edge in stretch), look.steps]
        between = [steps for steps in zip(edges[::2], edges[1::2], strict=True) if steps[1] - steps[0] >= CONTEXT_STEPS]
        return [(look.part(*steps), steps) for steps in between]
    return [(look.part(*steps), steps) for steps in _words_around(look, full_doubts(look))]


def _best_full_look(quick: Look) -> Look:
    look = with_scripts_settled(full_look(quick.patch), quick)
    for part, steps in _second_looks(look):
        if not (second := full_look(part, roomy=True)).is_upturned:
            look = mended(look, second, *steps)
    return look


def second_opinion(patch: Patch) -> Look:
    """For text whose shapes were in doubt. The quick recogniser goes by shape too, and would make the same mistake."""
    return _best_full_look(quick_look(patch))


def best_look(patch: Patch) -> Look:
    look = tempered(quick_look(patch))
    strange = strange_steps(look)
    stretches = _words_around(look, strange + quick_doubts(look))
    # Over a photograph, and in lines of other scripts, the full recogniser does better with the whole line.
    whole = patch.paper is None and stretches
    if whole or any(unknown_words(look)) or (strange and stretches == [(0, look.steps)]):
        return _best_full_look(look)
    for start, end in stretches:
        second = full_look(look.part(start, end), roomy=True)
        if not any(start <= step <= end for step in strange):
            look = mended(look, second, start, end)
        elif foreign_stretches(second) or second.is_upturned:
            return _best_full_look(look)
        else:
            look = overruled(look, second, start, end)
    return look

"""Whether a text layer says what its page shows. Broken fonts and stale OCR layers say something else."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

import numpy as np
from PIL.Image import Image

from local_eyes.engines.imaging.geometry import Box, grow, height, width
from local_eyes.engines.ocr import read_box
from local_eyes.media.documents.pdf.text_layer import Run

# Bullets, icons and pieces of brackets have no letters behind them either, but a run holds few kinds of them.
MIN_UNMAPPED_KINDS = 5
MAX_UNMAPPED_SHARE = 0.25
# Languages in Latin letters have about 0.38 vowels and 0.6 of the commonest letters; a scrambled alphabet has fewer.
MIN_VOWEL_SHARE = 0.25
MIN_COMMON_SHARE = 0.42
MIN_SAMPLE_CHARS = 16
CHECKED_RUNS = 3
MARGIN_PX = 16
# Only a reading this sure may overrule the layer, and it must differ by more than an OCR's slips.
SURE_CONFIDENCE = 0.9
MIN_AGREEMENT = 0.6

_UNMAPPED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\U000f0000-\U0010ffff]")
_LATIN_WORD = re.compile("(?<!\\S)[!-~\xa1-\u024f]{4,}(?!\\S)")
# A word with a raised or lowered run is a formula.
_SCRIPT = re.compile(r"[_^]\(")
_NOT_A_LETTER = re.compile("[\\d.,_\\-\u0300-\u036f]")


def split_garbled(runs: list[Run]) -> tuple[list[Run], list[Box]]:
    """The runs that spell something, and the places of those that do not."""
    odd = {run: found for run in runs if (found := _UNMAPPED.findall(run.text))}
    if not any(len(set(found)) >= MIN_UNMAPPED_KINDS for found in odd.values()):
        return runs, []
    garbled = {run for run, found in odd.items() if len(found) > MAX_UNMAPPED_SHARE * len(run.text)}
    return [run for run in runs if run not in garbled], [run.box for run in runs if run in garbled]


def with_unmapped_replaced(text: str) -> str:
    """Symbol fonts put their bullets among the private characters."""
    if text.isprintable():
        return text
    return _UNMAPPED.sub("\ufffd", re.sub("^[\uf0a7\uf0b7\uf0d8\uf076](?= |$)", "•", text))


def looks_scrambled(runs: Sequence[Run]) -> bool:
    """A cheap first test, for `ocr_disagrees` to settle."""
    if 2 * sum(len(run.text) for run in runs if not run.mapped) > sum(len(run.text) for run in runs):
        return True
    words = "".join(_LATIN_WORD.findall(_SCRIPT.sub("\0", " ".join(run.text for run in runs))))
    letters = _NOT_A_LETTER.sub("", unicodedata.normalize("NFD", words.lower()))
    return len(letters) >= MIN_SAMPLE_CHARS and (
        sum(map(letters.count, "aeiouy")) < MIN_VOWEL_SHARE * len(letters)
        or sum(map(letters.count, "etaoinsr")) < MIN_COMMON_SHARE * len(letters)
    )


def ocr_disagrees(draw: Callable[[Box], Image], runs: Sequence[Run]) -> bool:
    """Whether the OCR, reading the longest runs from the drawn page, surely sees other words there."""
    verdicts = []
    for run in sorted(runs, key=lambda run: -len(run.text))[:CHECKED_RUNS]:
        if not (margin := min(width(run.box), height(run.box), MARGIN_PX)):
            continue
        strip = np.ascontiguousarray(np.rot90(np.asarray(draw(grow(run.box, margin))), -(run.quarters or 0)))
        seen = read_box(strip, grow((0, 0, strip.shape[1], strip.shape[0]), -margin))
        # Of a script that it does not know, the OCR reads only the odd digit.
        if seen.confidence >= SURE_CONFIDENCE and 2 * len(seen.text) >= len(run.text):
            verdicts.append(SequenceMatcher(None, seen.text, run.text, autojunk=False).ratio() < MIN_AGREEMENT)
    return 2 * sum(verdicts) > len(verdicts)

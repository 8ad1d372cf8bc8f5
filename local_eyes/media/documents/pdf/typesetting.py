"""What a page says by where it puts a character: accents, raised and lowered runs, and lines struck through words."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from local_eyes.engines.imaging.pixels import Mask
from local_eyes.engines.page.notation import lowered, raised
from local_eyes.media.documents.pdf.characters import Characters, Edit, code_points
from local_eyes.media.documents.pdf.normalisation import STRIKE
from local_eyes.media.documents.pdf.rects import Rects, sides, touching
from local_eyes.media.documents.symbols import private_as_drawn, symbol_font

# Times the size of the character before. Below the least, that one is the initial of a chapter.
MIN_SCRIPT_SIZE, MAX_SCRIPT_SIZE = 0.45, 0.9
# In ems of the character before.
MIN_RISE, MIN_DROP, MAX_SHIFT = 0.2, 0.07, 0.8
MAX_SCRIPT_GAP = 0.25
MAX_SCRIPT_CHARS = 12
# In ems above the baseline. An underline lies below, and a table's rule or a fraction's bar outside the letters.
LOWEST_STRIKE, HIGHEST_STRIKE = 0.14, 0.48
# In ems. A line that reaches further than this beyond the words that it crosses is part of a drawing.
MAX_OVERHANG = 1.0
MIN_STRUCK_SHARE = 0.5
# Points. Characters of one font on one baseline have the same edges.
SAME_EDGE = 0.05
RULES_AT_ONCE = 64

# Each with its combining form, which is the last character of its decomposition unless it is given here.
_ACCENTS = {accent: unicodedata.normalize("NFKD", accent)[-1] for accent in "´¨˜˘˙˚˝¯¸˛"}
_ACCENTS |= {"`": "\u0300", "ˋ": "\u0300", "ˆ": "\u0302", "^": "\u0302", "~": "\u0303", "ˇ": "\u030c", "ˉ": "\u0304"}
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")
_DOTTED = {"ı": "i", "ȷ": "j"}
# The private characters of symbol fonts, and the letters behind Wingdings' boxes and ticks.
_MAYBE_SYMBOL = re.compile("[\uf020-\uf0ff\xa8\xfb-\xfe]")
_TAKES_SCRIPTS = re.compile(r"[\w)\]}|%.,;:?!\"'”’»]")


def as_typeset(characters: Characters) -> Characters:
    characters = characters.edited([*_symbols(characters), *_accents(characters)])
    return characters.edited(_scripts(characters))


def _symbols(characters: Characters) -> Iterator[Edit]:
    for match in _MAYBE_SYMBOL.finditer(characters.text):
        font = characters.font_name(index := match.start())
        if symbol_font(font):
            yield Edit(index, index + 1, private_as_drawn(chr(0xF000 + ord(match[0]) % 0x100), font), [index])


def _accents(characters: Characters) -> Iterator[Edit]:
    """TeX draws an accent by itself, and then steps back to draw the letter."""
    text, rects = characters.text, characters.rects
    for match in _ACCENT.finditer(text):
        accent = match.start()
        middle = (rects[accent, :2] + rects[accent, 2:]) / 2
        # pdfium begins a new line at the raised accent of a capital.
        after = accent + 1 + 2 * text.startswith("\r\n", accent + 1)
        before = accent - 1 - 2 * text.endswith("\r\n", 0, accent)
        for letter in (after, before):
            is_letter = 0 <= letter < len(text) and text[letter].isalpha() and text[letter] not in _ACCENTS
            if is_letter and (rects[letter, :2] < middle).all() and (middle < rects[letter, 2:]).all():
                joined = unicodedata.normalize("NFC", _DOTTED.get(text[letter], text[letter]) + _ACCENTS[match[0]])
                yield Edit(min(accent, letter), max(accent, letter) + 1, joined, [letter] * len(joined))
                break


def _scripts(characters: Characters) -> Iterator[Edit]:
    """A footnote's mark or an exponent would otherwise become one more digit of the number before it."""
    text, inked, rects = characters.text, characters.inked, characters.inked_rects
    is_same = np.abs(rects[1:] - rects[:-1]) < SAME_EDGE
    in_row, in_column = is_same[:, 1] & is_same[:, 3], is_same[:, 0] & is_same[:, 2]
    across = int(in_row.sum() >= in_column.sum())  # the axis across most of the writing
    is_level = in_row if across else in_column
    thickness = rects[:, across + 2] - rects[:, across]
    gaps = np.maximum(rects[1:, 1 - across] - rects[:-1, 3 - across], rects[:-1, 1 - across] - rects[1:, 3 - across])
    is_near = (gaps < MAX_SCRIPT_GAP * thickness[:-1]) & (gaps > -thickness[:-1])
    # Fonts claim any height, so a digit off its neighbour's level is looked at whatever its own.
    codes = code_points(text)
    is_digit = ((codes >= ord("0")) & (codes <= ord("9")))[inked[1:]]
    is_smaller = (thickness[1:] < MAX_SCRIPT_SIZE * thickness[:-1]) | (is_digit & ~is_level)
    places, done = inked.tolist(), 0
    for first in (np.flatnonzero(is_near & is_smaller & (codes[inked[1:] - 1] != ord(" "))) + 1).tolist():
        base = places[first - 1]
        if first <= done or text[base + 1 : places[first]] not in ("", "\r\n") or not _TAKES_SCRIPTS.match(text[base]):
            continue
        written, done = _runs_after(characters, places, first, is_level, is_near)
        if written:
            own = [*places[first:done], *[places[done - 1]] * len(written)][: len(written)]
            yield Edit(base + 1, places[done - 1] + 1, written, own)


def _runs_after(
    characters: Characters, places: list[int], first: int, is_level: Mask, is_near: Mask
) -> tuple[str, int]:
    """The raised and lowered runs that begin at `first`, and where they end. A letter may have one of each.

    Positions index `places`, the characters that are no spaces. The two masks compare each with the next.
    """
    text, base = characters.text, places[first - 1]
    em, origin = characters.em(base), characters.origin(base)

    def rise_of(position: int) -> float:
        return ((characters.origin(places[position]) - origin) / em).imag

    written, end = "", first
    while end < len(places) and text[places[end - 1] + 1 : places[end]] in ("", "\r\n"):
        start, rise = end, rise_of(end)
        if not (MIN_RISE < rise < MAX_SHIFT or MIN_DROP < -rise < MAX_SHIFT):
            break
        if not MIN_SCRIPT_SIZE < characters.angle_and_size(places[end])[1] / abs(em) < MAX_SCRIPT_SIZE:
            break
        end += 1
        # What is raised or lowered within it stays part of it.
        while end < len(places) and places[end] == places[end - 1] + 1:
            if not is_level[end - 1] and rise_of(end) / rise < 0.5:
                break
            end += 1
        run = text[places[start] : places[end - 1] + 1]
        written += run if len(run) > MAX_SCRIPT_CHARS else raised(run) if rise > 0 else lowered(run)
        if end < len(places) and not is_near[end - 1]:
            break
    return written, end


def strike(characters: Characters, rules: Rects, marked: Rects) -> tuple[Characters, Mask]:
    """The characters with `STRIKE` after each struck one, and which rules struck them.

    `marked` are the places that a reviewer has struck out.
    """
    is_strike = np.zeros(len(rules), bool)
    if not len(rules) and not len(marked):
        return characters, is_strike
    inked, rects = characters.inked, characters.inked_rects
    centres = (rects + rects.take([2, 3, 0, 1], axis=1)) / 2  # as rectangles without area
    struck: set[int] = set()
    for start in range(0, len(marked), RULES_AT_ONCE):
        struck.update(inked[touching(marked[start : start + RULES_AT_ONCE], centres).any(axis=0)].tolist())
    # The middle two fifths of each, which a rule must pass through.
    cores = centres + 0.4 * (rects - centres)
    for start in range(0, len(rules), RULES_AT_ONCE):
        is_crossed = touching(rules[start : start + RULES_AT_ONCE], cores)
        for rule in np.flatnonzero(is_crossed.any(axis=1)).tolist():
            found = _struck_by(rules[start + rule].tolist(), characters, inked[is_crossed[rule]].tolist())
            is_strike[start + rule] = bool(found)
            struck.update(found)
    edits = (Edit(index, index + 1, characters.text[index] + STRIKE, [index] * 2) for index in struck)
    return characters.edited(edits), is_strike


def _struck_by(rule: list[float], characters: Characters, crossed: list[int]) -> list[int]:
    # The largest is least likely to be raised or lowered.
    size = sides(characters.rects[crossed])
    axis = int(rule[3] - rule[1] > rule[2] - rule[0])
    typical = crossed[int(size[:, 1 - axis].argmax())]
    em, origin = characters.em(typical), characters.origin(typical)
    start, end = (complex(*rule[:2]) - origin) / em, (complex(*rule[2:]) - origin) / em
    rects = characters.rects[crossed]
    overhang = max(rects[:, axis].min() - rule[axis], rule[axis + 2] - rects[:, axis + 2].max())
    is_strike = (
        all(LOWEST_STRIKE < point.imag < HIGHEST_STRIKE for point in (start, end))
        and overhang < MAX_OVERHANG * abs(em)
        and size[:, axis].sum() >= MIN_STRUCK_SHARE * (rule[axis + 2] - rule[axis])
        and any(characters.text[index].isalnum() for index in crossed)
    )
    return crossed if is_strike else []

"""Which of a page's text might not show. It takes no drawing, and on most pages finds none."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from pypdfium2 import raw

from local_eyes.media.documents.pdf.bulk import Handle, ask_each, read_each
from local_eyes.media.documents.pdf.canvas import Bounds
from local_eyes.media.documents.pdf.objects import (
    MANY_PATHS,
    Indexes,
    Mask,
    Objects,
    Rects,
    near_any,
    shared_sides,
    sides,
)

# Points. A thinner line or shape hides no letter.
MIN_COVER = 3.0
# A cover overlaps a text by this share of its height, both ways, and a clip cuts off this share.
MIN_OVERLAP = 0.4
# Of 255. Text shows through anything less opaque.
MIN_OPACITY = 230
# Of 255, in each channel. Colours this close are hard to tell apart.
SAME_COLOUR = 20
# Pictures over this share of a page are its scan.
SCAN_SHARE = 0.6
# A clip with more corners is not looked into: the page is drawn to see what it does.
MAX_CLIP_SEGMENTS = 64
TEXTS_AT_ONCE = 128


@dataclass(frozen=True)
class Suspects:
    drawn: Indexes
    """Text objects that are overlapped by something later, clipped, in a layer or the colour of their ground."""
    undrawn: Indexes
    """Those that are not meant to show, and stand for writing in a picture: a scan's OCR layer."""
    is_excused: Mask
    """For each of `undrawn`: it lies on a picture, and nothing else lies on it."""


@dataclass(frozen=True)
class _Covers:
    """Whatever paints an area opaquely."""

    rects: Rects
    order: Indexes
    colours: np.ndarray  # not a number where there is no one colour
    is_picture: Mask
    is_scan: Mask


def find_suspects(objects: Objects, glyphs: Rects, page: Bounds, annotations: Rects) -> Suspects:
    """`glyphs` are the places of the characters. `annotations` are those that may be opaque."""
    texts = objects.texts
    colours = objects.fill_colours(texts)
    modes = np.array(ask_each(raw.FPDFTextObj_GetTextRenderMode, objects.at(texts)), int)
    is_undrawn = (modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE) | (modes == raw.FPDF_TEXTRENDERMODE_CLIP)
    is_undrawn |= (modes == raw.FPDF_TEXTRENDERMODE_FILL) & (colours[:, 3] == 0)
    is_covered, is_alike, is_grounded, is_on_picture = np.zeros((4, len(texts)), bool)

    covers = _covers(objects, glyphs, page, annotations)
    for text, cover, is_inside in _overlaps(objects, covers.rects):
        is_later = covers.order[cover] > texts[text]
        matches = np.abs(covers.colours[cover] - colours[text, :3]).max(axis=1) <= SAME_COLOUR
        is_covered[text[is_later & ~covers.is_scan[cover]]] = True
        is_undrawn[text[is_later & covers.is_scan[cover]]] = True  # some programs put the layer under the scan
        is_on_picture[text[covers.is_picture[cover]]] = True
        is_alike[text[matches & ~is_later]] = True
        is_grounded[text[is_inside & ~is_later]] = True
    is_alike |= ~is_grounded & (colours[:, :3] >= 255 - SAME_COLOUR).all(axis=1)
    is_suspect = is_covered | is_alike | (colours[:, 3] < SAME_COLOUR) | _is_cut_off(objects)
    is_undrawn[is_suspect] |= _stands_for_outlines(objects, texts[is_suspect])
    return Suspects(texts[is_suspect & ~is_undrawn], texts[is_undrawn], (is_on_picture & ~is_covered)[is_undrawn])


def _stands_for_outlines(objects: Objects, texts: Indexes) -> Mask:
    """Design programs draw letters as curves, and lay text on them in a nameless font whose shapes are empty."""
    if not len(texts) or not len(objects.outlines):
        return np.zeros(len(texts), bool)
    fonts = ask_each(raw.FPDFTextObj_GetFont, objects.at(texts))
    stands_for: Mask = np.array(ask_each(raw.FPDFFont_GetBaseFontName, fonts, repeat(0), repeat(0))) <= 1
    for place in np.flatnonzero(stands_for).tolist():
        earlier = objects.rects(objects.outlines[objects.outlines < texts[place]])
        stands_for[place] = (np.minimum(*shared_sides(objects.rects(texts[[place]]), earlier)) > 0).any()
    return stands_for


def _covers(objects: Objects, glyphs: Rects, page: Bounds, annotations: Rects) -> _Covers:
    areas, colours = _areas(objects, glyphs)
    rects = np.concatenate([objects.rects(areas), annotations])
    is_picture = np.append(objects.kinds[areas] == raw.FPDF_PAGEOBJ_IMAGE, np.zeros(len(annotations), bool))
    return _Covers(
        rects,
        np.append(areas, np.full(len(annotations), len(objects.handles))),
        np.concatenate([colours, np.full((len(rects) - len(colours), 3), np.nan)]),
        is_picture,
        is_picture
        & (sides(rects[is_picture]).prod(axis=1).sum() >= SCAN_SHARE * (page[2] - page[0]) * (page[3] - page[1])),
    )


def _areas(objects: Objects, glyphs: Rects) -> tuple[Indexes, np.ndarray]:
    """The objects that do so, filled paths first, and the colours of those."""
    others = np.flatnonzero((objects.kinds == raw.FPDF_PAGEOBJ_IMAGE) | (objects.kinds == raw.FPDF_PAGEOBJ_SHADING))
    is_large = (sides(objects.rects(objects.paths)) >= MIN_COVER).all(axis=1)
    if is_large.sum() > MANY_PATHS:
        is_large &= near_any(objects.rects(objects.paths), glyphs)
    if not is_large.any():
        return others, np.zeros((0, 3))
    is_filled, is_stroked = objects.painting
    filled, stroked = objects.paths[is_large & is_filled], objects.paths[is_large & is_stroked & ~is_filled]
    colours = objects.fill_colours(filled)
    is_opaque = colours[:, 3] >= MIN_OPACITY
    # A marker's stroke is as good as a box.
    widths = read_each(raw.FPDFPageObj_GetStrokeWidth, objects.at(stroked), 1)[:, 0]
    scales = np.abs(read_each(raw.FPDFPageObj_GetMatrix, objects.at(stroked), 6)[:, :4]).max(axis=1, initial=0)
    return np.concatenate([filled[is_opaque], stroked[widths * scales >= MIN_COVER], others]), colours[is_opaque, :3]


def _overlaps(objects: Objects, covers: Rects) -> Iterator[tuple[Indexes, Indexes, Mask]]:
    """Pairs that share a letter's worth, and whether the text lies wholly inside."""
    for start in range(0, len(objects.texts) if len(covers) else 0, TEXTS_AT_ONCE):
        some = objects.rects(objects.texts[start : start + TEXTS_AT_ONCE])
        size = sides(some)
        wide, tall = shared_sides(some, covers)
        text, cover = np.nonzero(np.minimum(wide, tall) > MIN_OVERLAP * size.min(axis=1, keepdims=True))
        yield start + text, cover, (wide[text, cover] > size[text, 0] - 1) & (tall[text, cover] > size[text, 1] - 1)


def _is_cut_off(objects: Objects) -> Mask:
    """For each text: whether it reaches beyond a clip, or is in a layer that may be switched off."""
    is_cut_off = np.zeros(len(objects.handles), bool)
    holders = [group for group, (end, _) in objects.groups.items() if raw.FPDF_PAGEOBJ_TEXT in objects.kinds[group:end]]
    chosen = np.append(objects.texts, np.array(holders, np.intp))
    handles = objects.at(chosen)
    # pdfium has already dropped most clips that cut nothing.
    clips = ask_each(raw.FPDFPageObj_GetClipPath, handles)
    counts = ask_each(raw.FPDFClipPath_CountPaths, clips)
    if max(counts, default=0) > 0:
        paths = [(place, path) for place, count in enumerate(counts) for path in range(count)]
        clipped = chosen[[place for place, _ in paths]]
        limits = _clip_rects(objects, clipped, [(clips[place], path) for place, path in paths])
        members = [objects.members(index) for index in clipped.tolist()]
        limits, inner = np.repeat(limits, list(map(len, members)), axis=0), np.concatenate(members)
        rects = objects.rects(inner)
        beyond = np.maximum(limits[:, :2] - rects[:, :2], rects[:, 2:] - limits[:, 2:]).max(axis=1)
        is_cut_off[inner[beyond > MIN_OVERLAP * sides(rects).min(axis=1)]] = True
    counts = ask_each(raw.FPDFPageObj_CountMarks, handles)
    for rank in range(max(counts, default=0)):
        marked = chosen[np.array(counts) > rank]
        marks = ask_each(raw.FPDFPageObj_GetMark, objects.at(marked), repeat(rank))
        for index in marked[_are_layers(marks)].tolist():
            is_cut_off[objects.members(index)] = True
    return is_cut_off[objects.texts]


def _clip_rects(objects: Objects, clipped: Indexes, paths: list[tuple[Handle, int]]) -> Rects:
    """Around each path of a clip. One that is not looked into gets a rectangle that holds nothing."""
    stated = np.array(ask_each(raw.FPDFClipPath_CountPathSegments, *zip(*paths, strict=True)))
    counts = np.clip(stated, 1, MAX_CLIP_SEGMENTS)
    places = ((*path, rank) for path, count in zip(paths, counts.tolist(), strict=True) for rank in range(count))
    segments = ask_each(raw.FPDFClipPath_GetPathSegment, *zip(*places, strict=True))
    points = objects.on_page(np.repeat(clipped, counts), read_each(raw.FPDFPathSegment_GetPoint, segments, 2))
    starts = np.cumsum(counts) - counts
    rects = np.hstack([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)])
    rects[stated != counts] = np.inf, np.inf, -np.inf, -np.inf
    return rects


def _are_layers(marks: list[Handle]) -> Mask:
    wanted = np.frombuffer("OC\0".encode("utf-16-le"), np.uint8)
    names, length = np.zeros((len(marks), len(wanted)), np.uint8), np.zeros(1, np.uint64)
    rows = range(names.ctypes.data, names.ctypes.data + names.nbytes, len(wanted))
    ask_each(raw.FPDFPageObjMark_GetName, marks, rows, repeat(len(wanted)), repeat(length.ctypes.data))
    are_layers: Mask = (names == wanted).all(axis=1)
    return are_layers

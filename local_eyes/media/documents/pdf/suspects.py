"""Which of a page's text might not show. It takes no drawing, and on most pages finds none."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from pypdfium2 import raw

from local_eyes.media.documents.pdf.bulk import Handle, ask_each, read_each
from local_eyes.media.documents.pdf.objects import Indexes, Mask, Objects, Rects, mapped_points, shared_sides, sides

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

_UNDRAWN = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


@dataclass(frozen=True)
class Suspects:
    drawn: Indexes
    """Text objects that are overlapped by something later, clipped, in a layer or the colour of their ground."""
    undrawn: Indexes
    """Those that are not meant to show, and stand for writing in a picture: a scan's OCR layer."""
    is_excused: Mask
    """For each of `undrawn`: it lies on a picture, and nothing else lies on it."""


def find_suspects(objects: Objects, page: Rects, annotations: Rects) -> Suspects:
    """`page` is one rectangle. `annotations` are those that may be opaque."""
    texts = objects.texts
    rects, colours = objects.rects[texts], objects.fill_colours(texts)
    modes = np.array(ask_each(raw.FPDFTextObj_GetTextRenderMode, objects.at(texts)), int)
    is_undrawn = (modes == _UNDRAWN[0]) | (modes == _UNDRAWN[1])
    is_undrawn |= (modes == raw.FPDF_TEXTRENDERMODE_FILL) & (colours[:, 3] == 0)

    areas, fills = _areas(objects)
    is_picture = objects.kinds[areas] == raw.FPDF_PAGEOBJ_IMAGE
    is_scan = is_picture & (
        sides(objects.rects[areas[is_picture]]).prod(axis=1).sum() >= SCAN_SHARE * sides(page).prod()
    )
    covers = np.concatenate([objects.rects[areas], annotations])
    order = np.concatenate([areas, np.full(len(annotations), len(objects.handles))])
    fills = np.concatenate([fills, np.full((len(annotations), 3), np.nan)])
    is_picture, is_scan = (np.concatenate([mask, np.zeros(len(annotations), bool)]) for mask in (is_picture, is_scan))

    is_covered, is_alike, is_grounded, is_on_picture, is_under_scan = np.zeros((5, len(texts)), bool)
    for text, cover, is_inside in _overlaps(rects, covers):
        is_later = order[cover] > texts[text]
        matches = np.abs(fills[cover] - colours[text, :3]).max(axis=1) <= SAME_COLOUR
        is_covered[text[is_later & ~is_scan[cover]]] = True
        is_under_scan[text[is_later & is_scan[cover]]] = True
        is_on_picture[text[is_picture[cover]]] = True
        is_alike[text[matches & ~is_later]] = True
        is_grounded[text[is_inside & ~is_later]] = True
    is_alike |= ~is_grounded & (colours[:, :3].min(axis=1, initial=255) >= 255 - SAME_COLOUR)
    is_undrawn |= is_under_scan
    is_suspect = is_covered | is_alike | (colours[:, 3] < SAME_COLOUR) | _is_clipped(objects) | _is_layered(objects)
    return Suspects(texts[is_suspect & ~is_undrawn], texts[is_undrawn], (is_on_picture & ~is_covered)[is_undrawn])


def _areas(objects: Objects) -> tuple[Indexes, np.ndarray]:
    """What paints an area opaquely, with its colour when it has one."""
    is_large = sides(objects.rects).min(axis=1, initial=np.inf) >= MIN_COVER
    is_filled, is_stroked = (mask & is_large[objects.paths] for mask in objects.painting)
    filled, stroked = objects.paths[is_filled], objects.paths[is_stroked & ~is_filled]
    colours = objects.fill_colours(filled)
    is_opaque = colours[:, 3] >= MIN_OPACITY
    # A marker's stroke is as good as a box.
    widths = read_each(raw.FPDFPageObj_GetStrokeWidth, objects.at(stroked), 1)[:, 0]
    scales = np.abs(read_each(raw.FPDFPageObj_GetMatrix, objects.at(stroked), 6)[:, :4]).max(axis=1, initial=0)
    is_painting = (objects.kinds == raw.FPDF_PAGEOBJ_IMAGE) | (objects.kinds == raw.FPDF_PAGEOBJ_SHADING)
    others = np.concatenate([stroked[widths * scales >= MIN_COVER], np.flatnonzero(is_painting & is_large)])
    return (
        np.concatenate([filled[is_opaque], others]),
        np.concatenate([colours[is_opaque, :3], np.full((len(others), 3), np.nan)]),
    )


def _overlaps(texts: Rects, covers: Rects) -> Iterator[tuple[Indexes, Indexes, Mask]]:
    """Pairs that share a letter's worth, and whether the text lies wholly inside."""
    for start in range(0, len(texts) if len(covers) else 0, TEXTS_AT_ONCE):
        some = texts[start : start + TEXTS_AT_ONCE]
        size = sides(some)
        wide, tall = shared_sides(some, covers)
        text, cover = np.nonzero(np.minimum(wide, tall) > MIN_OVERLAP * size.min(axis=1, keepdims=True))
        yield start + text, cover, (wide[text, cover] > size[text, 0] - 1) & (tall[text, cover] > size[text, 1] - 1)


def _is_clipped(objects: Objects) -> Mask:
    """For each text. pdfium has already dropped most clips that cut nothing."""
    is_clipped = np.zeros(len(objects.handles), bool)
    chosen = np.concatenate([objects.texts, np.array(list(objects.groups), np.intp)])
    clips = ask_each(raw.FPDFPageObj_GetClipPath, objects.at(chosen))
    counts = ask_each(raw.FPDFClipPath_CountPaths, clips)
    for place in np.flatnonzero(np.array(counts) > 0).tolist():
        index = int(chosen[place])
        members = slice(index, objects.groups[index][0] if index in objects.groups else index + 1)
        rects = objects.rects[members]
        for path in range(counts[place]):
            low, high = _clip_corners(objects, index, clips[place], path)
            beyond = np.maximum(low - rects[:, :2], rects[:, 2:] - high).max(axis=1)
            is_clipped[members] |= beyond > MIN_OVERLAP * sides(rects).min(axis=1)
    return is_clipped[objects.texts]


def _clip_corners(objects: Objects, index: int, clip: Handle, path: int) -> tuple[np.ndarray, np.ndarray]:
    (count,) = ask_each(raw.FPDFClipPath_CountPathSegments, [clip], [path])
    if not 0 < count <= MAX_CLIP_SEGMENTS:
        return np.full(2, np.inf), np.full(2, -np.inf)
    segments = ask_each(raw.FPDFClipPath_GetPathSegment, repeat(clip), repeat(path), range(count))
    points = mapped_points(read_each(raw.FPDFPathSegment_GetPoint, segments, 2), objects.to_page(index))
    return points.min(axis=0), points.max(axis=0)


def _is_layered(objects: Objects) -> Mask:
    """For each text: whether it is optional content, which may be switched off."""
    is_layered = np.zeros(len(objects.handles), bool)
    chosen = np.concatenate([objects.texts, np.array(list(objects.groups), np.intp)])
    counts = np.array(ask_each(raw.FPDFPageObj_CountMarks, objects.at(chosen)), int)
    for rank in range(counts.max(initial=0)):
        marked = chosen[counts > rank]
        marks = ask_each(raw.FPDFPageObj_GetMark, objects.at(marked), repeat(rank))
        for index in marked[np.isin(marks, [mark for mark in set(marks) if _is_layer(mark)])].tolist():
            is_layered[index : objects.groups[index][0] if index in objects.groups else index + 1] = True
    return is_layered[objects.texts]


def _is_layer(mark: Handle) -> bool:
    name, length = np.zeros(3, "<u2"), np.zeros(1, np.uint64)
    ask_each(raw.FPDFPageObjMark_GetName, [mark], [name.ctypes.data], [name.nbytes], [length.ctypes.data])
    return name.tobytes() == "OC\0".encode("utf-16-le")

"""Which of a page's text might be hidden. This takes no rendering, and on most pages finds none."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import repeat

import numpy as np
from pypdfium2 import raw

from local_eyes.engines.imaging.pixels import Mask
from local_eyes.media.documents.pdf.calls import Handle, call_each, read_each
from local_eyes.media.documents.pdf.canvas import Bounds
from local_eyes.media.documents.pdf.objects import MANY_PATHS, PageObjects
from local_eyes.media.documents.pdf.rects import Indexes, Rects, longer_and_shorter, near_any, shared_sides, sides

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
# Every text is compared with every opaque area, and this bounds the memory that takes.
PAIRS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Candidates:
    painted: Indexes
    """Text objects that are overlapped by something later, clipped, in a layer or the colour of their background."""
    invisible: Indexes
    """Those that are not meant to show, and stand for writing in a picture: a scan's OCR layer."""
    is_on_picture: Mask
    """For each of `invisible`: it lies on a picture, and nothing else lies on it."""


@dataclass(frozen=True)
class _OpaqueAreas:
    """Whatever paints an area opaquely."""

    rects: Rects
    order: Indexes  # of painting; annotations come last
    colours: np.ndarray  # not a number where there is no one colour
    is_picture: Mask
    is_scan: Mask


def find_candidates(objects: PageObjects, glyphs: Rects, page: Bounds, annotations: Rects) -> Candidates:
    """`glyphs` are the places of the characters. `annotations` are those that may be opaque."""
    texts = objects.texts
    colours = objects.fill_colours(texts)
    modes = np.array(call_each(raw.FPDFTextObj_GetTextRenderMode, objects.at(texts)), int)
    is_invisible = (modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE) | (modes == raw.FPDF_TEXTRENDERMODE_CLIP)
    is_invisible |= (modes == raw.FPDF_TEXTRENDERMODE_FILL) & (colours[:, 3] == 0)
    is_covered, matches_background, has_background, is_on_picture = np.zeros((4, len(texts)), bool)

    covers = _opaque_areas(objects, glyphs, page, annotations)
    for text, cover, is_inside in _overlaps(objects, covers.rects):
        is_later = covers.order[cover] > texts[text]
        matches = np.abs(covers.colours[cover] - colours[text, :3]).max(axis=1) <= SAME_COLOUR
        is_covered[text[is_later & ~covers.is_scan[cover]]] = True
        is_invisible[text[is_later & covers.is_scan[cover]]] = True  # some programs put the layer under the scan
        is_on_picture[text[covers.is_picture[cover]]] = True
        matches_background[text[matches & ~is_later]] = True
        has_background[text[is_inside & ~is_later]] = True
    matches_background |= ~has_background & (reduce(np.minimum, colours.T[:3]) >= 255 - SAME_COLOUR)
    is_candidate = is_covered | matches_background | (colours[:, 3] < SAME_COLOUR) | _is_cut_off(objects)
    is_invisible[is_candidate] |= _overlays_outlines(objects, texts[is_candidate])
    return Candidates(
        texts[is_candidate & ~is_invisible], texts[is_invisible], (is_on_picture & ~is_covered)[is_invisible]
    )


def _overlays_outlines(objects: PageObjects, texts: Indexes) -> Mask:
    """Design programs draw letters as curves, and lay text on them in a nameless font whose shapes are empty."""
    if not len(texts) or not len(objects.outlines):
        return np.zeros(len(texts), bool)
    fonts = call_each(raw.FPDFTextObj_GetFont, objects.at(texts))
    overlays: Mask = np.array(call_each(raw.FPDFFont_GetBaseFontName, fonts, repeat(0), repeat(0))) <= 1
    for place in np.flatnonzero(overlays).tolist():
        earlier = objects.rects(objects.outlines[objects.outlines < texts[place]])
        overlays[place] = (np.minimum(*shared_sides(objects.rects(texts[[place]]), earlier)) > 0).any()
    return overlays


def _opaque_areas(objects: PageObjects, glyphs: Rects, page: Bounds, annotations: Rects) -> _OpaqueAreas:
    areas, colours = _opaque_objects(objects, glyphs)
    rects = np.concatenate([objects.rects(areas), annotations])
    is_picture = np.append(objects.kinds[areas] == raw.FPDF_PAGEOBJ_IMAGE, np.zeros(len(annotations), bool))
    pictured = sides(rects[is_picture]).prod(axis=1).sum()
    return _OpaqueAreas(
        rects,
        np.append(areas, np.full(len(annotations), len(objects.handles))),
        np.concatenate([colours, np.full((len(rects) - len(colours), 3), np.nan)]),
        is_picture,
        is_picture & (pictured >= SCAN_SHARE * (page[2] - page[0]) * (page[3] - page[1])),
    )


def _opaque_objects(objects: PageObjects, glyphs: Rects) -> tuple[Indexes, np.ndarray]:
    """Filled paths first, with their colours; then thick strokes, pictures and shadings."""
    others = np.flatnonzero((objects.kinds == raw.FPDF_PAGEOBJ_IMAGE) | (objects.kinds == raw.FPDF_PAGEOBJ_SHADING))
    is_large = longer_and_shorter(objects.rects(objects.paths))[1] >= MIN_COVER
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


def _overlaps(objects: PageObjects, covers: Rects) -> Iterator[tuple[Indexes, Indexes, Mask]]:
    """Pairs that share a letter's worth, and whether the text lies wholly inside."""
    if not len(covers):
        return
    step = 1 + PAIRS_AT_ONCE // len(covers)
    for start in range(0, len(objects.texts), step):
        some = objects.rects(objects.texts[start : start + step])
        size = sides(some)
        wide, tall = shared_sides(some, covers)
        text, cover = np.nonzero(np.minimum(wide, tall) > MIN_OVERLAP * size.min(axis=1, keepdims=True))
        yield start + text, cover, (wide[text, cover] > size[text, 0] - 1) & (tall[text, cover] > size[text, 1] - 1)


def _is_cut_off(objects: PageObjects) -> Mask:
    """For each text: whether it reaches beyond a clip, or is in a layer that may be switched off."""
    holders = [group for group, (end, _) in objects.groups.items() if raw.FPDF_PAGEOBJ_TEXT in objects.kinds[group:end]]
    chosen = np.append(objects.texts, np.array(holders, np.intp))
    is_cut_off = np.zeros(len(objects.handles), bool)
    is_cut_off[_clipped(objects, chosen)] = True
    for index in _in_optional_content(objects, chosen):
        is_cut_off[objects.members(index)] = True
    return is_cut_off[objects.texts]


def _clipped(objects: PageObjects, chosen: Indexes) -> Indexes:
    """Those of these objects, or of their members, that reach beyond their clip."""
    # pdfium has already dropped most clips that cut nothing.
    clips = call_each(raw.FPDFPageObj_GetClipPath, objects.at(chosen))
    counts = call_each(raw.FPDFClipPath_CountPaths, clips)
    if max(counts, default=0) <= 0:
        return chosen[:0]
    paths = [(place, path) for place, count in enumerate(counts) for path in range(count)]
    clipped = chosen[[place for place, _ in paths]]
    limits = _clip_rects(objects, clipped, [(clips[place], path) for place, path in paths])
    members = [objects.members(index) for index in clipped.tolist()]
    limits, inner = np.repeat(limits, list(map(len, members)), axis=0), np.concatenate(members)
    rects = objects.rects(inner)
    beyond = np.maximum(limits[:, :2] - rects[:, :2], rects[:, 2:] - limits[:, 2:]).max(axis=1)
    return np.asarray(inner[beyond > MIN_OVERLAP * sides(rects).min(axis=1)])


def _in_optional_content(objects: PageObjects, chosen: Indexes) -> Iterator[int]:
    counts = call_each(raw.FPDFPageObj_CountMarks, objects.at(chosen))
    for rank in range(max(counts, default=0)):
        marked = chosen[np.array(counts) > rank]
        marks = call_each(raw.FPDFPageObj_GetMark, objects.at(marked), repeat(rank))
        yield from marked[_are_layers(marks)].tolist()


def _clip_rects(objects: PageObjects, clipped: Indexes, paths: list[tuple[Handle, int]]) -> Rects:
    """Around each path of a clip. One that is not looked into gets a rectangle that holds nothing."""
    stated = np.array(call_each(raw.FPDFClipPath_CountPathSegments, *zip(*paths, strict=True)))
    counts = np.clip(stated, 1, MAX_CLIP_SEGMENTS)
    places = ((*path, rank) for path, count in zip(paths, counts.tolist(), strict=True) for rank in range(count))
    segments = call_each(raw.FPDFClipPath_GetPathSegment, *zip(*places, strict=True))
    points = objects.on_page(np.repeat(clipped, counts), read_each(raw.FPDFPathSegment_GetPoint, segments, 2))
    starts = np.cumsum(counts) - counts
    rects = np.hstack([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)])
    rects[stated != counts] = np.inf, np.inf, -np.inf, -np.inf
    return rects


def _are_layers(marks: list[Handle]) -> Mask:
    wanted = np.frombuffer("OC\0".encode("utf-16-le"), np.uint8)
    names, length = np.zeros((len(marks), len(wanted)), np.uint8), np.zeros(1, np.uint64)
    rows = range(names.ctypes.data, names.ctypes.data + names.nbytes, len(wanted))
    call_each(raw.FPDFPageObjMark_GetName, marks, rows, repeat(len(wanted)), repeat(length.ctypes.data))
    are_layers: Mask = (names == wanted).all(axis=1)
    return are_layers

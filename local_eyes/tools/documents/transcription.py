"""What the OCR could not read goes to the model, as crops. Confidently measured text is never shown or replaced."""

import re
from dataclasses import replace
from itertools import pairwise

from PIL.Image import Image
from pydantic import BaseModel, Field

from local_eyes.call import Call
from local_eyes.engines.imaging.geometry import Box, area, grow, height, intersection, share_inside, shift, union, width
from local_eyes.engines.page.arrange import arrange
from local_eyes.engines.page.lines import UNREAD, Line
from local_eyes.engines.page.tree import lines_of
from local_eyes.media.documents.model import DocumentPage
from local_eyes.media.documents.turns import quarter_turns, turned_upright

# A crop takes a local model seconds, so a long handwritten document is read a few pages at a time.
MAX_CROPS_PER_PAGE = 8
MAX_CROPS_PER_CALL = 32
# Neighbouring lines go together, which gives the model context; more than this and it starts to skip some.
MAX_LINES_PER_CROP = 12
# Below this, a line as a whole is a guess, as handwriting is.
GUESSED_CONFIDENCE = 0.75
# A lone doubtful mark is an icon or a speck more often than writing.
MIN_GUESSED_CHARS = 3
# Times the width of the average character, spaces included.
WIDE_LETTER = 1.4
# In line heights, averaged over a line: narrower than any print or hand.
NARROWEST_LETTER = 0.2

# An unread stretch takes in the punctuation and the stray letters within it; whole words and figures stay measured.
_LOOSE = rf"(?: *[^\w\s{UNREAD}]| +[^\W\d](?= ))*"
# The OCR takes a letter or two at either end of a foreign word for Latin ones.
_BEFORE, _AFTER = r"(?:(?<!\w)[^\W\d]{1,2})?", r"(?:[^\W\d]{1,2}(?!\w))?"
_UNREAD_STRETCH = re.compile(rf"({_BEFORE}{UNREAD}(?:{_AFTER}{_LOOSE} *{_BEFORE}{UNREAD})*{_AFTER})")

INSTRUCTION = (
    "Copy the writing in the picture exactly, line by line, in its own language and alphabet. "
    "Do not translate, correct or describe it. If there is no writing that you can read, `text` is null."
)


class Transcription(BaseModel):
    text: str | None = Field(max_length=1400)


class ModelTranscriber:
    """Holds one call's allowance of crops."""

    def __init__(self, call: Call, language: str | None = None) -> None:
        self._call = call
        self._facts = {"language": language} if language else None
        self._crops_left = MAX_CROPS_PER_CALL

    def complete(self, page: DocumentPage) -> DocumentPage:
        """With the model's lines among its own, and without the doubts that they settle."""
        unreadable = page.unreadable
        has_doubts = unreadable or (page.used_ocr and any(map(_is_guess, page.lines)))
        if not has_doubts or not page.picture or not self._call.model():
            return page
        parts = [part for line in page.lines for part in _parts(line, unreadable, page.turn)]
        unread = [part.box for part in parts if part.text == UNREAD or _is_guess(part)]
        sure = [part for part in parts if part.box not in unread]
        unread += [box for box in unreadable if all(share_inside(box, part.box) < 0.5 for part in parts)]
        blocks = sorted(_blocks(unread, sure), key=lambda block: -sum(map(area, block)))
        allowed = min(MAX_CROPS_PER_PAGE, self._crops_left)
        if len(blocks) > allowed:
            self._call.warn("There was more unread text than one call sends to the model. Use `pages` or `region`.")
        by_model: list[Line] = []
        settled: list[Box] = []
        for block in blocks[:allowed]:
            texts = self._transcribe(_crop(page.picture(), block, sure, page.turn))
            if sum(map(len, texts)) > _capacity(block):
                self._call.warn("The model wrote more than fits in the place that it was shown, which stays unread.")
            elif texts:
                by_model += _placed(texts, block, page.turn)
                settled += block
        if not by_model:
            return page
        nodes = arrange([part for part in parts if part.box not in settled] + by_model, turn=page.turn)
        doubts = [doubt for doubt in page.uncertain if all(share_inside(doubt.box, box) < 0.5 for box in settled)]
        return replace(page, nodes=nodes, uncertain=doubts, model_lines=by_model)

    def _transcribe(self, crop: Image) -> list[str]:
        self._crops_left -= 1
        with self._call.model_optional():
            reply = self._call.ask(Transcription, INSTRUCTION, facts=self._facts, images=[crop])
            return [line.strip() for line in (reply.text or "").splitlines() if line.strip()]
        return []


def _is_guess(line: Line) -> bool:
    """Whether the OCR doubts even the characters that it did give."""
    given = [sure for character, sure in zip(line.text, line.char_confidence, strict=False) if character.isalpha()]
    return len(given) >= MIN_GUESSED_CHARS and sum(given) < GUESSED_CONFIDENCE * len(given)


def _parts(line: Line, unreadable: list[Box], turn: float) -> list[Line]:
    """A line that is partly in an unknown script, cut into measured and unread stretches, which alternate."""
    texts = _UNREAD_STRETCH.split(line.text)
    if len(texts) == 1:
        return [line]
    if not any(map(str.isalnum, "".join(texts[::2]))):
        return [Line(UNREAD, line.box, 0.0)]
    # Which coordinate runs along the line, and whether reading goes against it.
    axis, backwards = quarter_turns(turn) % 2, quarter_turns(turn) in (1, 2)
    spans = sorted((box[axis::2] for box in unreadable if share_inside(box, line.box) > 0.5), reverse=backwards)
    if len(spans) != line.text.count(UNREAD):
        return [line]
    start, end = line.box[axis::2][:: -1 if backwards else 1]
    letter = (end - start - sum(span[not backwards] - span[backwards] for span in spans)) / len(line.text)
    cuts = [start]
    for text in texts[1::2]:
        own, spans = spans[: text.count(UNREAD)], spans[text.count(UNREAD) :]
        before, after = text.index(UNREAD), text[::-1].index(UNREAD)
        cuts += [
            round(own[0][backwards] - WIDE_LETTER * letter * before),
            round(own[-1][not backwards] + WIDE_LETTER * letter * after),
        ]
    cuts.append(end)
    parts = []
    for text, edges in zip(texts, pairwise(cuts), strict=True):
        low, high = sorted(edges)
        box = (line.box[0], low, line.box[2], high) if axis else (low, line.box[1], high, line.box[3])
        if text.strip():
            parts.append(Line(UNREAD, box, 0.0) if UNREAD in text else Line(text.strip(), box, line.confidence))
    return parts


def _blocks(boxes: list[Box], sure: list[Line]) -> list[list[Box]]:
    """Boxes that touch or nearly do, with no measured line among them."""
    blocks: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: (box[1], box[0])):
        near = grow(box, min(width(box), height(box)))
        for block in reversed(blocks):
            if len(block) < MAX_LINES_PER_CROP and area(intersection(near, union(block))):
                joined = union([box, *block])
                if all(share_inside(line.box, joined) < 0.5 for line in sure):
                    block.append(box)
                    break
        else:
            blocks.append([box])
    return blocks


def _capacity(block: list[Box]) -> float:
    """The most characters that these lines can hold."""
    sides = (sorted((width(box), height(box))) for box in block)
    return sum(length / (NARROWEST_LETTER * max(1, thickness)) for thickness, length in sides)


def _crop(picture: Image, block: list[Box], sure: list[Line], turn: float) -> Image:
    margin = min(min(width(box), height(box)) for box in block) // 3
    box = intersection(grow(union(block), margin), (0, 0, *picture.size))
    crop = picture.crop(box)
    background = crop.getpixel((0, 0))
    for line in sure:
        shared = intersection(line.box, box)
        if area(shared):
            crop.paste(background or 0, shift(shared, -box[0], -box[1]))
    return turned_upright(crop, turn)


def _placed(texts: list[str], block: list[Box], turn: float) -> list[Line]:
    """The model supplies no box: its lines take the measured ones, or else share the box around them all."""
    rows = [line.box for line in lines_of(arrange([Line("?", box) for box in block], turn=turn))]
    if len(texts) == len(rows):
        return [Line(text, box, 0.0) for text, box in zip(texts, rows, strict=True)]
    return [Line("\n".join(texts), union(block), 0.0)]

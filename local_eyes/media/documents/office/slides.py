"""PPTX. A slide is a page, and its speaker's notes follow it."""

from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from local_eyes.engines.page.model import Paragraph
from local_eyes.media.documents.model import Heading, Note
from local_eyes.media.documents.office.content import ContentItem
from local_eyes.media.documents.office.drawing import plain_text, read_drawing, read_text
from local_eyes.media.documents.office.package import Package, PackagePart, is_on
from local_eyes.media.documents.office.spans import HIDDEN

# Shapes whose tops are within about a centimetre stand in one row.
ROW_EMU = 360_000

_SHAPES = ("sp", "grpSp", "pic", "graphicFrame", "cxnSp")
_TITLES = ("title", "ctrTitle")
# Every other placeholder takes the master's style for body text.
_MARGIN_PLACEHOLDERS = ("dt", "ftr", "hdr", "sldNum")


def load(package: Package) -> "Slides":
    return Slides(package.main)


class Slides:
    page_warning: str | None = None

    def __init__(self, main: PackagePart) -> None:
        links = (item.get("r:id") for item in main.root.iterfind("sldIdLst/sldId"))
        self._slides = list(filter(None, map(main.follow, links)))
        authors = main.find_related("commentAuthors") + main.find_related("authors")
        self._authors = {author.get("id"): author.get("name", "") for author in authors}
        self.page_count = len(self._slides)
        titles = map(_title, self._slides)
        self.headings = [Heading(title, 1, number) for number, title in enumerate(titles, 1) if title]

    def page(self, number: int) -> Iterator[ContentItem]:
        slide = self._slides[number - 1]
        if not is_on(slide.root.get("show", "")):
            yield Paragraph(HIDDEN)
        for tree in slide.root.iterfind("cSld/spTree"):
            yield from _read_shapes(tree, slide)
        for notes in slide.related("notesSlide"):
            bodies = [
                body for shape in notes.root.iter("sp") if _role(shape) == "body" for body in shape.iter("txBody")
            ]
            if spoken := [piece for body in bodies for piece in read_text(body, notes)]:
                yield Paragraph("[notes]", spaced=True)
                yield from spoken
        for part in slide.related("comments"):
            for comment in (item for item in part.root.iter() if item.tag in ("cm", "reply")):
                text = comment.findtext("text") or plain_text(comment.find("txBody"), part)
                yield Note("comment", text, author=self._authors.get(comment.get("authorId"), ""))


def _read_shapes(group: Element, slide: PackagePart) -> Iterator[ContentItem]:
    def place(shape: Element) -> tuple[bool, int, int]:
        corners = (item.find(path) for item in _inheritance(shape, slide) for path in ("xfrm/off", "*/xfrm/off"))
        corner = next((found for found in corners if found is not None), Element("off"))
        return _role(shape) not in _TITLES, round(int(corner.get("y", 0)) / ROW_EMU), int(corner.get("x", 0))

    for shape in sorted(_shapes(group), key=place):
        if shape.tag == "grpSp":
            yield from _read_shapes(shape, slide)
            continue
        for child in shape:
            if child.tag != "txBody":
                yield from read_drawing(child, slide)
                continue
            for piece in read_text(child, slide, _list_styles(shape, slide)):
                is_title = _role(shape) in _TITLES
                yield replace(piece, role="heading", level=1) if is_title and isinstance(piece, Paragraph) else piece


def _shapes(group: Element) -> Iterator[Element]:
    for child in group:
        # A shape with an equation stands among alternatives, beside a picture of itself for old programs.
        if child.tag == "AlternateContent" and len(child):
            yield from _shapes(child[0])
        elif child.tag in _SHAPES and not any(is_on(item.get("hidden")) for item in child.iterfind("*/cNvPr")):
            yield child


def _title(slide: PackagePart) -> str:
    shapes = (shape for tree in slide.root.iterfind("cSld/spTree") for shape in _shapes(tree))
    return next((plain_text(shape.find("txBody"), slide) for shape in shapes if _role(shape) in _TITLES), "")


def _role(shape: Element) -> str | None:
    """The kind of placeholder that it fills."""
    placeholder = shape.find("*/nvPr/ph")
    return None if placeholder is None else placeholder.get("type", "body")


def _inheritance(shape: Element, slide: PackagePart) -> list[Element]:
    """A shape, then the placeholders of the layout and the master from which it takes its place and style."""

    def index(item: Element) -> str | None:
        placeholder = item.find("*/nvPr/ph")
        return None if placeholder is None else placeholder.get("idx", "0")

    chain = [shape]
    for layout in slide.related("slideLayout") if _role(shape) else ():
        chain += [item for item in layout.root.iter("sp") if index(item) == index(shape)]
        chain += [item for item in layout.find_related("slideMaster", ".//sp") if _role(item) == _role(shape)]
    return chain


def _list_styles(shape: Element, slide: PackagePart) -> list[Element]:
    styles = [style for item in _inheritance(shape, slide)[1:] for style in item.iterfind("txBody/lstStyle")]
    if _role(shape) not in (None, "subTitle", *_TITLES, *_MARGIN_PLACEHOLDERS):
        for layout in slide.related("slideLayout"):
            styles += layout.find_related("slideMaster", "txStyles/bodyStyle")
    return styles

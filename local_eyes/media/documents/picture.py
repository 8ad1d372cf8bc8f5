"""A picture as a document. Only a TIFF has more than one page."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from PIL.Image import Image

from local_eyes.engines.imaging.drawing import find_drawing
from local_eyes.engines.imaging.geometry import Box
from local_eyes.engines.ocr import read_page
from local_eyes.engines.page.arrange import arrange
from local_eyes.engines.page.figures import Chart, Diagram
from local_eyes.engines.page.model import Node
from local_eyes.errors import LocalEyesError
from local_eyes.media.documents.formats import damaged
from local_eyes.media.documents.model import DocumentPage, Heading
from local_eyes.media.image import Picture, crop, flatten, load_picture, open_image
from local_eyes.media.source import Media

_SUBFILE_TYPE_TAG = 254
_THUMBNAIL_OR_MASK = 0b101
# Far more than a scanner's feeder holds. Pillow takes quadratic time to walk a longer chain.
MAX_TIFF_PAGES = 5000


@contextmanager
def open_picture(media: Media) -> Iterator["SinglePicture | Tiff"]:
    with ExitStack() as stack:
        try:
            image = stack.enter_context(open_image(media))
        except LocalEyesError as error:
            if error.code != "unsupported_media":
                raise
            raise LocalEyesError(
                "unsupported_media",
                f"{media.label} is not a PDF, DOCX, PPTX or XLSX file, "
                "nor a PNG, JPEG, WebP, GIF, BMP, TIFF, AVIF or HEIC picture.",
                "Read plain text directly, and use analyze_video or transcribe_audio for a recording. "
                "Convert anything else to PDF or PNG.",
            ) from None
        if image.format == "TIFF":
            yield Tiff(media, image)
            return
    yield SinglePicture(media)


def read_picture(picture: Picture, number: int) -> DocumentPage:
    page = read_page(picture.pixels)
    return DocumentPage(
        number,
        page.children,
        uncertain=page.uncertain,
        codes=page.codes,
        language=page.language,
        used_ocr=True,
        pixels=picture.pixels,
        warnings=picture.warnings,
        picture=lambda: picture.image,
        turn=page.turn,
        origin=picture.origin,
    )


def nodes_with_figures(page: DocumentPage) -> Sequence[Node]:
    """A picture's tree, with its charts and its diagram measured. Any other page's is as it was."""
    if (pixels := page.pixels) is None or page.turn:
        return page.nodes
    from local_eyes.engines.figures import find_figures

    found = find_figures(pixels, page.lines)
    figures: list[Chart | Diagram] = [*found.charts, *filter(None, [found.diagram])]
    if not figures:
        return page.nodes
    return arrange(page.lines, find_drawing(pixels, [line.box for line in page.lines]), figures=figures)


class SinglePicture:
    page_count = 1
    page_warning = None

    def __init__(self, media: Media) -> None:
        self._media = media

    def read(self, number: int, region: Box | None = None) -> DocumentPage:
        return read_picture(load_picture(self._media, region), number)

    def outline(self) -> list[Heading]:
        return []


class Tiff:
    page_warning = None

    def __init__(self, media: Media, image: Image) -> None:
        self._image = image
        self._frames: list[int] = []
        for frame in range(MAX_TIFF_PAGES + 1):
            try:
                image.seek(frame)
            except EOFError:
                break
            except (TypeError, KeyError) as error:  # how Pillow meets a page with half a header
                raise damaged(media, error) from None
            if not image.getexif().get(_SUBFILE_TYPE_TAG, 0) & _THUMBNAIL_OR_MASK:
                self._frames.append(frame)
        else:
            raise LocalEyesError("too_large", f"{media.label} has over {MAX_TIFF_PAGES} pages.", "Split it into parts.")
        self._frames = self._frames or [0]
        self.page_count = len(self._frames)

    def read(self, number: int, region: Box | None = None) -> DocumentPage:
        self._image.seek(self._frames[number - 1])
        page = flatten(self._image)
        across, down = map(float, self._image.info.get("dpi", (1, 1)))
        # A fax has half as many dots down as across, which squashes its letters.
        if down and 1.5 < across / down < 2.5 and page.size == self._image.size:
            page = page.resize((page.width, round(page.height * across / down)))
        return read_picture(crop(page, region), number)

    def outline(self) -> list[Heading]:
        return []

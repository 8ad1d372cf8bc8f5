"""From an image file's bytes to upright, opaque, 8-bit sRGB pixels."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from local_eyes.engines.imaging import geometry
from local_eyes.engines.imaging.geometry import Box
from local_eyes.errors import LocalEyesError
from local_eyes.extras import import_extra
from local_eyes.media.colour_space import from_code_points, from_profile
from local_eyes.media.source import MAX_IMAGE_BYTES, MAX_PIXELS, Media, check_size
from local_eyes.media.svg import is_svg, render_svg

# Naming them keeps Pillow away from formats such as EPS, which run other programs.
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx")
# Grey levels tried behind transparency, in order of preference.
_BACKDROPS = (255, 0, 128)
# Ink this many grey levels from the backdrop, or fewer, cannot be read.
_LOST_CONTRAST = 64
# A backdrop may hide this share of the ink and still be preferred.
_TOLERATED_LOSS = 0.005


@dataclass(frozen=True)
class Picture:
    """A picture, or the region of it that was asked for."""

    image: Image.Image
    origin: tuple[int, int] = (0, 0)
    warnings: tuple[str, ...] = ()
    cropped_from: tuple[int, int] | None = None  # the size of the whole

    @cached_property
    def pixels(self) -> NDArray[np.uint8]:
        return np.asarray(self.image)

    def in_original(self, box: Box) -> Box:
        return geometry.shift(box, *self.origin)


def load_picture(media: Media, region: Box | None = None) -> Picture:
    with open_image(media) as image:
        check_size(media.label, media.size, MAX_IMAGE_BYTES)
        notes: tuple[str, ...] = image.info.get("warnings", ()) if image.format == "SVG" else ()
        if getattr(image, "is_animated", False) and image.format not in ("MPO", "HEIF"):
            notes = (
                "Only the first page was read; extract_text reads them all."
                if image.format == "TIFF"
                else "Only the first frame of this animation was read; analyze_video reads them all.",
            )
        return crop(flatten(image), region, notes)


@contextmanager
def open_image(media: Media) -> Iterator[Image.Image]:
    """Identify an image by its content, reading its header only. Decoding faults inside the block get our errors."""
    with media.open() as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Pillow warns of odd metadata, and of sizes that `flatten` refuses
        header = file.read(64)
        formats: tuple[str, ...] = _FORMATS
        if header[4:8] == b"ftyp" and any(brand in header for brand in _HEIC_BRANDS):
            import_extra("pillow_heif", "heic").register_heif_opener()
            formats = ("HEIF",)
        try:
            if svg := is_svg(file):
                check_size(media.label, media.size, MAX_IMAGE_BYTES)
            with render_svg(file) if svg else Image.open(file, formats=formats) as image:
                yield image
        except UnidentifiedImageError:
            raise LocalEyesError(
                "unsupported_media",
                f"{media.label} is not a PNG, JPEG, WebP, GIF, BMP, TIFF, AVIF, HEIC or SVG picture.",
                "Use extract_text for a document and analyze_video or transcribe_audio for a recording; "
                "probe_media says what a file is. Convert anything else to PNG.",
            ) from None
        except Image.DecompressionBombError:
            raise _too_many_pixels() from None
        except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
            raise LocalEyesError(
                "damaged_media",
                f"{media.label} is damaged or cut short: {error}.",
                "Save, export or download the picture again.",
            ) from None


def flatten(image: Image.Image) -> Image.Image:
    """Decode the current frame as a viewer would show it."""
    if image.width * image.height > MAX_PIXELS:
        raise _too_many_pixels()
    image = from_code_points(image)
    image = image.copy() if image.format == "TIFF" else image  # the next page is decoded into the same object
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith(("I", "F")):
        image = _to_eight_bits(image)
    image = from_profile(image)
    if image.has_transparency_data:
        return _compose(image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def crop(image: Image.Image, region: Box | None, notes: tuple[str, ...] = ()) -> Picture:
    if region is None:
        return Picture(image, warnings=notes)
    box = geometry.intersection(region, (0, 0, *image.size))
    if not geometry.area(box):
        raise LocalEyesError(
            "bad_argument",
            f"The region {list(region)} lies outside the picture, which is {image.width}x{image.height}.",
            f"Pass a region within [0, 0, {image.width}, {image.height}].",
        )
    return Picture(image.crop(box), box[:2], notes, image.size)


def _to_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips at 255, which turns a 16-bit scan white."""
    levels = np.nan_to_num(np.asarray(image, np.float32), posinf=0).clip(min=0)
    # Files do not say how many of their bits they use: 12 in 16 is common, and floats end at 1.
    full_scale = 2 ** np.ceil(np.log2(max(1.0, float(levels.max()))))
    return Image.fromarray((levels * (255 / full_scale)).round().astype(np.uint8))


def _compose(image: Image.Image) -> Image.Image:
    """Put transparency on the backdrop that hides least: white text needs a dark one, black and white text grey."""
    alpha = image.getchannel("A")
    if alpha.getextrema()[0] == 255:
        return image.convert("RGB")
    ink = image.convert("L").histogram(mask=alpha.point(lambda level: 255 * (level >= 128)))
    lost = {level: sum(ink[max(0, level - _LOST_CONTRAST) : level + _LOST_CONTRAST]) for level in _BACKDROPS}
    level = min(_BACKDROPS, key=lambda level: max(lost[level], _TOLERATED_LOSS * sum(ink)))
    backdrop = Image.new("RGB", image.size, (level,) * 3)
    backdrop.paste(image, mask=alpha)
    return backdrop


def _too_many_pixels() -> LocalEyesError:
    return LocalEyesError(
        "too_large", f"The picture has over {MAX_PIXELS // 10**6} megapixels.", "Scale it down, or cut it into parts."
    )

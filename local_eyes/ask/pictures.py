"""Pictures in the form that every model server takes."""

from collections.abc import Sequence
from io import BytesIO
from typing import TYPE_CHECKING

from local_eyes.backends.contract import EncodedImage

if TYPE_CHECKING:
    from PIL.Image import Image

MIN_SIDE_PX = 64  # Some vision encoders crash on a side shorter than a patch or two.
MAX_FLAT_COLORS = 16_384  # Screens and scans have fewer, and stay lossless. Photographs have more.
JPEG_QUALITY = 92


def prepare(images: Sequence["Image"], max_side: int) -> tuple[EncodedImage, ...]:
    pictures: list[EncodedImage] = []
    for number, image in enumerate(images, 1):
        image = fit(image, max_side)
        # Some servers merge neighbouring pictures of one size into a single video frame; one row of pixels stops it.
        if pictures and image.size == pictures[-1].size:
            image = image.crop((0, 0, image.width, image.height - 1))
        pictures.append(_encode(image, f"Picture {number}:" if len(images) > 1 else ""))
    return tuple(pictures)


def fit(image: "Image", max_side: int) -> "Image":
    from PIL import Image

    image = image.convert("RGB")
    image.thumbnail((max_side, max_side), Image.Resampling.LANCZOS)
    # A new canvas also leaves behind metadata, such as where a photograph was taken.
    canvas = Image.new("RGB", (max(image.width, MIN_SIDE_PX), max(image.height, MIN_SIDE_PX)), image.getpixel((0, 0)))
    canvas.paste(image, ((canvas.width - image.width) // 2, (canvas.height - image.height) // 2))
    return canvas


def _encode(image: "Image", label: str) -> EncodedImage:
    file = BytesIO()
    if image.getcolors(MAX_FLAT_COLORS):
        image.save(file, "PNG", compress_level=3)
        return EncodedImage(file.getvalue(), "image/png", image.size, label)
    image.save(file, "JPEG", quality=JPEG_QUALITY, subsampling=0)
    return EncodedImage(file.getvalue(), "image/jpeg", image.size, label)

"""From a picture's own colour space to sRGB, which style sheets and every engine here speak."""

import io
import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

# Linear light to sRGB's primaries, by the code points of ITU-T H.273.
_TO_SRGB = {
    9: np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]),  # BT.2020
    12: np.array([[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]]),  # Display P3
}
_PQ, _HLG = 16, 18
# Where ordinary white lies in an HDR picture (ITU-R BT.2408).
_WHITE_NITS = 203
# A screen may draw white brighter than that. Highlights are few, so what covers more of a picture is no highlight.
_HIGHLIGHT_SHARE = 0.1
# Code points come before the pixels, and after at most a profile or a thumbnail.
_HEADER_BYTES = 2**18
_PNG_CICP = re.compile(rb"\0\0\0\x04cICP(.)(.)", re.DOTALL)
_AVIF_NCLX = re.compile(rb"colrnclx\0(.)\0(.)", re.DOTALL)
# Pixels converted at a time, which bounds the memory that floats take.
_BATCH_PIXELS = 2**18

Floats = NDArray[np.floating]


class CodePoints(NamedTuple):
    primaries: int
    transfer: int


def from_code_points(image: Image.Image) -> Image.Image:
    """For a file that names its colour space by numbers, as HDR files do. Call it before the image is decoded."""
    points = _code_points(image)
    if not points or (points.primaries not in _TO_SRGB and points.transfer not in (_PQ, _HLG)):
        return image
    signal = _deepest_pixels(image)
    converted = Image.fromarray(_convert(signal.reshape(-1, 3), points).reshape(signal.shape))
    if image.has_transparency_data:
        converted.putalpha(image.convert("RGBA").getchannel("A"))
    converted.info["exif"] = image.getexif().tobytes()
    return converted


def from_profile(image: Image.Image) -> Image.Image:
    """For an 8-bit image with an ICC profile. One that is damaged or does not fit is ignored, as viewers ignore it."""
    # Taken off, so that pictures saved from this one do not claim it.
    profile = image.info.pop("icc_profile", None)
    mode = {"L": "L", "LA": "L", "CMYK": "CMYK"}.get(image.mode, "RGB")
    if not isinstance(profile, bytes) or not (transform := _transform(profile, mode)):
        return image
    alpha = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
    converted = transform.apply(image if image.mode == mode else image.convert(mode))
    converted.info.pop("icc_profile", None)
    if alpha:
        converted.putalpha(alpha)
    return converted


@lru_cache(maxsize=4)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    # A screen's colours must come back exactly; a printer's black ink should come out black.
    flags = ImageCms.Flags.BLACKPOINTCOMPENSATION if mode == "CMYK" else ImageCms.Flags.NONE
    try:
        source, srgb = ImageCms.ImageCmsProfile(io.BytesIO(profile)), ImageCms.createProfile("sRGB")
        transform = ImageCms.buildTransform(source, srgb, mode, "RGB", ImageCms.Intent.RELATIVE_COLORIMETRIC, flags)
    except (OSError, ImageCms.PyCMSError):
        return None
    if mode != "RGB":
        return transform
    # Most profiles are sRGB under another name, and converting would only add rounding.
    samples = np.mgrid[:256:51, :256:51, :256:51].reshape(3, -1, 1).transpose(1, 2, 0).astype(np.uint8)
    moved = np.asarray(transform.apply(Image.fromarray(samples))).astype(int) - samples
    return transform if np.abs(moved).max() > 1 else None


def _code_points(image: Image.Image) -> CodePoints | None:
    if image.format != "PNG" and image.info.get("icc_profile"):
        return None  # only in PNG do the numbers outrank a profile
    if nclx := image.info.get("nclx_profile"):
        return CodePoints(nclx["color_primaries"], nclx["transfer_characteristics"])
    pattern = {"PNG": _PNG_CICP, "AVIF": _AVIF_NCLX}.get(image.format or "")
    found = pattern and pattern.search(_file_bytes(image, _HEADER_BYTES))
    return CodePoints(ord(found[1]), ord(found[2])) if found else None


def _file_bytes(image: Image.Image, count: int = -1) -> bytes:
    if not (file := getattr(image, "fp", None)):
        return b""
    position = file.tell()
    file.seek(0)
    content: bytes = file.read(count)
    file.seek(position)
    return content


def _deepest_pixels(image: Image.Image) -> NDArray[np.integer]:
    """Pillow keeps 8 of a PNG's 16 bits, which is coarse for a range as wide as HDR's."""
    if image.format == "PNG":
        import cv2

        flags = cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH | cv2.IMREAD_IGNORE_ORIENTATION
        if (pixels := cv2.imdecode(np.frombuffer(_file_bytes(image), np.uint8), flags)) is not None:
            return np.ascontiguousarray(pixels[..., ::-1], pixels.dtype)
    return np.asarray(image.convert("RGB"))


def _convert(signal: NDArray[np.integer], points: CodePoints) -> NDArray[np.uint8]:
    to_light = _light(np.linspace(0, 1, np.iinfo(signal.dtype).max + 1), points.transfer).astype(np.float32)
    matrix = _TO_SRGB.get(points.primaries, np.eye(3)).T.astype(np.float32)

    def linear(pixels: NDArray[np.integer]) -> Floats:
        light: Floats = to_light[pixels]
        if points.transfer == _HLG:  # as a display of 1,000 nits shows it (ITU-R BT.2100)
            light *= (light @ np.array([[0.2627], [0.6780], [0.0593]], np.float32)) ** 0.2 * (1000 / _WHITE_NITS)
        return (light @ matrix).clip(min=0)

    is_hdr = points.transfer in (_PQ, _HLG)
    sample = linear(signal[:: len(signal) // _BATCH_PIXELS + 1]).max(axis=1)
    white = max(1.0, float(np.quantile(sample, 1 - _HIGHLIGHT_SHARE))) if is_hdr else 1.0
    result = np.empty(signal.shape, np.uint8)
    for start in range(0, len(signal), _BATCH_PIXELS):
        light = linear(signal[start : start + _BATCH_PIXELS]) / white
        # A highlight is dimmed as a whole, which keeps its hue.
        light = light / light.max(axis=1, keepdims=True).clip(min=1) if is_hdr else light.clip(max=1)
        encoded = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
        result[start : start + _BATCH_PIXELS] = (255 * encoded).round()
    return result


def _light(signal: Floats, transfer: int) -> Floats:
    """Linear light, with ordinary white at 1; for HLG, the scene's light, with its peak at 1."""
    if transfer == _PQ:
        root = signal ** (1 / 78.84375)
        ratio: Floats = (root - 0.8359375).clip(min=0) / (18.8515625 - 18.6875 * root)
        return ratio ** (1 / 0.1593017578125) * (10_000 / _WHITE_NITS)
    if transfer == _HLG:
        return np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)

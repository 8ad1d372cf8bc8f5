"""Colours come out as the style sheet had them. The stored values are made by Little CMS and by ffmpeg's zimg."""

import struct
import subprocess

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageCms

from local_eyes.media.image import load_picture
from local_eyes.media.source import open_file

COLOURS = [(255, 255, 255), (37, 99, 235), (220, 38, 38), (107, 114, 128), (22, 163, 74), (0, 0, 0)]
SWATCH = 16
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def swatches():
    return Image.fromarray(np.uint8([COLOURS]).repeat(SWATCH, 0).repeat(SWATCH, 1))


def display_p3():
    """sRGB's profile with the primaries of Display P3."""
    profile = bytearray(SRGB)
    primaries = {
        b"rXYZ": (0.51512, 0.2412, -0.00105),
        b"gXYZ": (0.29198, 0.69225, 0.04189),
        b"bXYZ": (0.1571, 0.06657, 0.78407),
    }
    for tag, values in primaries.items():
        [place] = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, place + 8, *(round(value * 65536) for value in values))
    return bytes(profile)


def in_display_p3():
    return ImageCms.profileToProfile(
        swatches(), ImageCms.createProfile("sRGB"), ImageCms.core.profile_frombytes(display_p3())
    )


def loaded(path):
    return load_picture(open_file(path, "image"))


def largest_error(path):
    return np.abs(loaded(path).pixels[SWATCH // 2, SWATCH // 2 :: SWATCH].astype(int) - COLOURS).max()


@pytest.mark.parametrize(("suffix", "mode"), [("png", "RGB"), ("png", "RGBA"), ("png", "P"), ("tiff", "RGB")])
def test_a_macs_screenshot(tmp_path, suffix, mode):
    stored = in_display_p3().convert(mode, palette=Image.Palette.ADAPTIVE)
    stored.save(tagged := tmp_path / f"tagged.{suffix}", icc_profile=display_p3())
    stored.save(bare := tmp_path / f"bare.{suffix}", icc_profile=None)
    assert largest_error(tagged) <= 3 < 20 < largest_error(bare)
    assert "icc_profile" not in loaded(tagged).image.info


def test_transparency_survives_the_conversion(tmp_path):
    (image := in_display_p3()).putalpha(0)
    image.save(tmp_path / "clear.png", icc_profile=display_p3())
    assert loaded(tmp_path / "clear.png").pixels.min() == 255


@pytest.mark.parametrize("profile", [SRGB, b"not a profile", SRGB[:200], SRGB.replace(b"RGB ", b"CMYK", 1)], ids=len)
def test_an_srgb_or_useless_profile_changes_nothing(tmp_path, profile):
    swatches().save(tmp_path / "a.png", icc_profile=profile)
    assert largest_error(tmp_path / "a.png") == 0


@pytest.mark.parametrize(
    ("name", "space", "tolerance"),
    [
        ("pq.png", "p=bt2020:t=smpte2084:npl=203,format=rgb48be", 2),
        ("bright-screen.png", "p=bt2020:t=smpte2084:npl=400,format=rgb48be", 2),
        ("hlg.png", "p=bt2020:t=arib-std-b67:npl=203,format=rgb48be", 2),
        ("p3.png", "p=smpte432:t=iec61966-2-1,format=rgb48be", 2),
        # Pillow decodes AVIF to 8 bits, where one step of PQ is many of a strong colour's weakest channel.
        ("pq.avif", "p=bt2020:t=smpte2084:m=bt2020nc:npl=203,format=yuv444p10le", 28),
    ],
)
def test_hdr_and_other_numbered_colour_spaces(tmp_path, name, space, tolerance):
    swatches().save(tmp_path / "srgb.png")
    filters = f"format=gbrpf32le,zscale=pin=bt709:tin=iec61966-2-1:min=gbr:rin=full:r=full:agamma=0:{space}"
    options = [
        "-vf",
        filters.replace(",format=rgb", ",format=gbrp16le,format=rgb"),
        *["-crf", "0"] * name.endswith("avif"),
    ]
    subprocess.run(
        [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-i", "srgb.png", *options, name], cwd=tmp_path, check=True
    )
    assert largest_error(tmp_path / name) <= tolerance

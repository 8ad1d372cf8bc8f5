"""Small videos with known truth."""

import subprocess
from functools import cache

import cv2
import imageio_ffmpeg
import numpy as np
from PIL import Image, ImageDraw, ImageFont

SIZE = (480, 272)
PAGES = {
    "settings": ["Settings", "Display name", "Language", "Time zone"],
    "billing": ["Billing overview", "Next invoice in March", "Card ending in 4242", "Download receipts"],
}


def ffmpeg(*words, data=None):
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-y", *map(str, words)]
    subprocess.run(command, input=data or b"", check=True, timeout=120)
    return words[-1]


def film(path, draw, seconds, *options, fps=10):
    """Encodes `draw(time)`, a Pillow picture, for each frame."""
    frames = [draw(index / fps) for index in range(round(seconds * fps))]
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "{}x{}".format(*frames[0].size), "-r", fps, "-i", "-"]
    usual = ["-pix_fmt", "yuv420p", "-preset", "ultrafast", "-crf", "18"] if path.suffix in (".mp4", ".mkv") else []
    return ffmpeg(*source, *usual, *options, path, data=b"".join(frame.tobytes() for frame in frames))


def numbered(path, *options):
    """Four seconds at 25 frames a second, each frame a grey that `number_of` turns back into its index."""
    return film(path, lambda time: Image.new("RGB", (64, 48), (20 + 2 * round(time * 25),) * 3), 4, *options, fps=25)


def number_of(pixels):
    return round((np.asarray(pixels).mean() - 20) / 2)


def write(image, at, text, ink="black", size=18, **options):
    ImageDraw.Draw(image).text(at, text, ink, ImageFont.load_default(size), **options)
    return image


def page(name, background="white", ink="black"):
    image = Image.new("RGB", SIZE, background)
    for row, line in enumerate(PAGES[name]):
        write(image, (30 + 40 * row * (name == "billing"), 20 + 46 * row), line, ink, 24)
    return image


def toast(image, text, at=(230, 220), colour="#b91c1c"):
    ImageDraw.Draw(image).rounded_rectangle((*at, at[0] + 230, at[1] + 40), 6, colour)
    return write(image, (at[0] + 14, at[1] + 9), text, "white")


def pointer(image, x, y):
    ImageDraw.Draw(image).polygon([(x, y), (x, y + 18), (x + 5, y + 14), (x + 12, y + 13)], "black", "white")
    return image


@cache
def _landscape(seed):
    random = np.random.default_rng(seed)
    size = (SIZE[0] * 3, SIZE[1])
    layers = [cv2.resize(random.normal(0, 1, (n, n * 5, 3)), size, interpolation=cv2.INTER_CUBIC) for n in (3, 12, 60)]
    return Image.fromarray((110 + 35 * layers[0] + 20 * layers[1] + 14 * layers[2]).clip(0, 255).astype(np.uint8))


def scenery(seed, time, speed=60):
    """A pan over a textured landscape."""
    left = round(time * speed)
    return _landscape(seed).crop((left, 0, left + SIZE[0], SIZE[1]))

import numpy as np
import pytest

from local_eyes.engines.imaging.palette import MainColour, colour_name, main_colours


def test_drawn_surfaces_keep_their_exact_values_however_close():
    pixels = np.full((200, 200, 3), 255, np.uint8)
    pixels[:60] = (246, 247, 249)
    pixels[100:110, :40] = (37, 99, 235)
    assert main_colours(pixels) == [
        MainColour("#ffffff", "white", 0.69),
        MainColour("#f6f7f9", "white", 0.3),
        MainColour("#2563eb", "blue", 0.01),
    ]


@pytest.mark.parametrize("channels", [1, 3], ids=["grey noise", "colour noise"])
def test_a_photographed_surface_is_one_colour(channels):
    scene = np.full((300, 400, 3), (40, 130, 60))
    scene[:100] = (128, 128, 128)
    noisy = scene + np.random.default_rng(0).normal(0, 4, (300, 400, channels))
    grass, sky = main_colours(noisy.astype(np.uint8))
    assert (grass.name, sky.name) == ("green", "gray")
    assert grass.share == pytest.approx(2 / 3, abs=0.02)


@pytest.mark.parametrize("shape", [(1, 1, 3), (1, 90_000, 3)])
def test_odd_sizes(shape):
    assert main_colours(np.zeros(shape, np.uint8)) == [MainColour("#000000", "black", 1.0)]


@pytest.mark.parametrize(
    ("rgb", "name"),
    [
        ((220, 38, 38), "red"),
        ((255, 140, 0), "orange"),
        ((255, 220, 0), "yellow"),
        ((110, 70, 30), "brown"),
        ((0, 0, 100), "dark blue"),
        ((173, 216, 230), "light blue"),
        ((128, 0, 128), "purple"),
        ((255, 192, 203), "pink"),
    ],
)
def test_names(rgb, name):
    assert colour_name(*rgb) == name

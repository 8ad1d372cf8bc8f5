import cv2
import numpy as np
import pytest
from PIL import Image

from local_eyes.engines.video.shots.detector import ShotDetector
from tests.videos import SIZE, page, pointer, scenery, toast, write

FPS = 20


def planes(image):
    flat = cv2.cvtColor(cv2.resize(np.asarray(image), (256, 144), interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2YUV_I420)
    return np.vstack([flat[:144], np.hstack([flat[144:180].reshape(72, 128), flat[180:].reshape(72, 128)])])


def transitions(draw, seconds=4):
    detector, found = ShotDetector(0), []
    for index in range(seconds * FPS):
        found += detector.add(index / FPS, planes(draw(index / FPS)))
    return [(transition.kind, transition.time) for transition in found + detector.finish()]


def plain(colour):
    return Image.new("RGB", SIZE, colour)


def ramp(time, start, end):
    return float(np.clip((time - start) / (end - start), 0, 1))


def test_a_cut_between_moving_shots_is_placed_on_its_frame():
    assert transitions(lambda time: scenery(int(time >= 1.65), time, speed=150)) == [("cut", 1.65)]


def test_colours_of_equal_brightness_differ():
    assert transitions(lambda time: plain("red" if time < 2 else "green")) == [("cut", 2)]


def test_a_page_change_counts_though_little_ink_changes():
    assert transitions(lambda time: page("settings" if time < 2 else "billing")) == [("cut", 2)]


def test_slides_with_only_a_title_are_scenes():
    def slide(time):
        return write(plain("white"), (120, 110), "Our roadmap" if time < 2 else "Questions?", size=36)

    assert transitions(slide) == [("cut", 2)]


@pytest.mark.parametrize("colour", ["black", "white"])
def test_a_fade_is_one_change_in_its_middle(colour):
    def draw(time):
        return Image.blend(scenery(int(time >= 2), time), plain(colour), ramp(time, 1.2, 1.9) - ramp(time, 2.1, 2.8))

    assert transitions(draw) == [("fade", pytest.approx(2, abs=0.15))]


def test_a_dissolve_is_one_change_in_its_middle():
    found = transitions(lambda time: Image.blend(scenery(0, time, 10), scenery(1, time, 10), ramp(time, 1.5, 2.5)))
    assert found == [("dissolve", pytest.approx(2, abs=0.25))]


def scrolled(time):
    tall = Image.new("RGB", (SIZE[0], 2 * SIZE[1]))
    tall.paste(page("settings"))
    tall.paste(page("billing"), (0, SIZE[1]))
    top = 60 * (time >= 1) + round(150 * ramp(time, 2, 2.6))
    return tall.crop((0, top, SIZE[0], top + SIZE[1]))


@pytest.mark.parametrize(
    "draw",
    [
        pytest.param(lambda time: scenery(0, time, speed=220), id="fast pan"),
        pytest.param(lambda time: Image.blend(scenery(0, time), plain("white"), 0.7 * (2 <= time < 2.1)), id="flash"),
        pytest.param(lambda time: Image.blend(plain("black"), scenery(0, time), ramp(time, 0.5, 1.2)), id="fade in"),
        pytest.param(lambda time: toast(page("billing"), "Saved") if 1 < time < 2 else page("billing"), id="toast"),
        pytest.param(lambda time: pointer(page("billing"), 100 * int(time), 60 * int(time)), id="jumping pointer"),
        pytest.param(scrolled, id="scroll"),
    ],
)
def test_what_is_no_scene_change(draw):
    assert transitions(draw) == []


def test_no_cut_is_lost_or_doubled_where_blocks_of_frames_meet():
    pages = [planes(page(name)) for name in ("settings", "billing")]
    detector, found = ShotDetector(0), []
    for index in range(1000):
        found += detector.add(index / 10, pages[index // 50 % 2])
    assert len(found) > 10, "cuts must come as the video goes"
    assert [cut.time for cut in found + detector.finish()] == list(range(5, 100, 5))

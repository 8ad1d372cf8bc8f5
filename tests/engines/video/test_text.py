import numpy as np
import pytest
from PIL import Image, ImageDraw

from local_eyes.engines import ocr
from local_eyes.engines.video.text.spotter import TextSpotter
from tests.videos import PAGES, SIZE, page, pointer, scenery, toast, write


def events(draw, seconds):
    spotter = TextSpotter(*SIZE, 0.1)
    for index in range(round(seconds * 10)):
        spotter.add(index / 10, np.asarray(draw(index / 10).convert("L")))
    return spotter.finish(seconds)


def reported(draw, seconds):
    return [(event.text, event.start, event.end) for event in events(draw, seconds)]


def blank():
    return Image.new("RGB", SIZE, "white")


SETTINGS = "\n".join(PAGES["settings"])


@pytest.mark.parametrize(("background", "ink"), [("white", "black"), ("#111827", "#e5e7eb")])
def test_a_page_is_one_event_and_a_toast_over_it_another(background, ink):
    def draw(time):
        image = page("settings", background, ink)
        return toast(image, "Save failed: 503", at=(20, 105)) if 1 <= time < 1.3 else image

    assert reported(draw, 3) == [(SETTINGS, 0, 3), ("Save failed: 503", 1, 1.3)]


def test_text_under_a_lasting_toast_is_not_reported_again():
    def draw(time):
        return toast(page("settings"), "Saved", at=(20, 105)) if 1 <= time < 3 else page("settings")

    assert reported(draw, 4) == [(SETTINGS, 0, 4), ("Saved", 1, 3)]


def test_the_same_toast_twice_is_two_events_and_one_changed_digit_a_third():
    def draw(time):
        text = "Row 118 is locked" if time < 1 or 2 <= time < 3 else "Row 113 is locked" if time >= 3 else None
        return toast(blank(), text) if text else blank()

    assert reported(draw, 4) == [("Row 118 is locked", 0, 1), ("Row 118 is locked", 2, 3), ("Row 113 is locked", 3, 4)]


def test_a_toast_that_slides_in_is_timed_from_its_first_sight():
    def draw(time):
        return toast(blank(), "Upload stopped", (20 + max(0, round((1.3 - time) * 600)), 220)) if time >= 1 else blank()

    assert reported(draw, 2) == [("Upload stopped", 1, 2)]


def test_a_clock_is_one_event():
    (clock,) = events(lambda time: write(blank(), (300, 10), f"09:59:{50 + int(time)}"), 6)
    assert (clock.text, clock.last_text, clock.start, clock.end) == ("09:59:50", "09:59:55", 0, 6)


def test_a_progress_figure_is_one_event_that_says_where_it_stopped():
    def draw(time):
        return toast(blank(), f"Uploading {10 + 7 * int(time * 10 // 3)}%") if time < 3 else blank()

    (progress,) = events(draw, 4)
    assert (progress.text, progress.last_text, progress.end) == ("Uploading 10%", "Uploading 73%", 3)


def test_typing_with_a_blinking_caret_is_reported_once():
    def draw(time):
        typed = "hello world"[: 2 + int(time * 5)]
        image = write(blank(), (40, 100), typed, size=22)
        if time % 1 < 0.5:
            x = 44 + ImageDraw.Draw(image).textlength(typed, font_size=22)
            ImageDraw.Draw(image).line((x, 102, x, 124), "black")
        return image

    assert [text for text, _, _ in reported(draw, 4)] == ["hello world"]


def test_a_pointer_that_crosses_and_rests_on_text_changes_nothing():
    def draw(time):
        return pointer(page("settings"), round(300 - 200 * min(time, 1)), 76)

    assert reported(draw, 2.5) == [(SETTINGS, 0, 2.5)]


def test_scrolled_text_is_not_reported_again():
    def draw(time):
        image = blank()
        image.paste(page("settings"), (0, round(np.interp(time, [1, 1.9], [70, 0]))))
        return image

    assert reported(draw, 3) == [(SETTINGS, 0, 3)]


LOG = [f"[{n:03}] INFO built module_{n * 37 % 101}.ts in {n * 53 % 97} ms" for n in range(20)]


def log(offset):
    """Under a title bar that stays."""
    image = blank()
    for row, line in enumerate(LOG):
        write(image, (20, 36 + 24 * row - offset), line)
    ImageDraw.Draw(image).rectangle((0, 0, SIZE[0], 32), "#dddddd")
    return write(image.crop((0, 0, SIZE[0], 180)).crop((0, 0, *SIZE)), (20, 6), "Build output")


@pytest.mark.parametrize(
    "offset",
    [
        lambda time: 24 * int(min(time, 1.6) * 5 + 0.01),
        lambda time: round(np.interp(time, [0.3, 1.8], [0, 192])),
        lambda time: round(np.interp(time, [0.3, 1.0, 1.3, 2.0], [0, 192, 192, 0])),
    ],
    ids=["line by line", "smoothly", "and back"],
)
def test_each_line_of_a_scrolling_log_is_reported_once_and_in_order(offset):
    lines = [line for event in events(lambda time: log(offset(time)), 2.4) for line in event.text.splitlines()]
    assert [line[:5] for line in lines] == ["Build", *(line[:5] for line in LOG[:14])]


def test_a_caption_before_blinds_has_its_own_times():
    blinds = Image.fromarray(np.tile(30 + 70 * (np.arange(SIZE[0]) // 3 % 2), (SIZE[1], 1)).astype(np.uint8))

    def draw(time):
        return write(blinds.convert("RGB"), (60, 230), "Under the blue mat" * (1 <= time < 2), "white", 22)

    assert reported(draw, 3) == [("Under the blue mat", 1, 2)]


def test_subtitles_over_moving_footage_are_reported_once_each():
    cues = [("Where is the key?", 0.5, 1.5), ("Under the blue mat", 1.5, 2.5)]

    def draw(time):
        text = next((text for text, start, end in cues if start <= time < end), "")
        return write(scenery(0, time), (240, 240), text, "white", 22, anchor="mm", stroke_width=2, stroke_fill="black")

    assert reported(draw, 3) == cues


def test_text_that_keeps_moving_is_read_too():
    def draw(time):
        return write(blank(), (60, round(240 - 70 * time)), "Directed by the whole team", size=26)

    assert [text for text, _, _ in reported(draw, 3)] == ["Directed by the whole team"]


def test_a_still_screen_is_read_only_once(monkeypatch):
    crops, read_lines = [], ocr.read_lines
    monkeypatch.setattr(ocr, "read_lines", lambda pixels: crops.append(pixels.shape) or read_lines(pixels))
    still = page("settings")
    events(lambda _: still, 0.3)
    at_first = len(crops)
    events(lambda _: still, 20)
    assert len(crops) == 2 * at_first

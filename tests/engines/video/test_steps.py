from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from local_eyes import analyze_video
from local_eyes.engines.video.steps.activity import ActivityLog
from local_eyes.engines.video.steps.click_evidence import find_click_evidence
from tests.asking import failure
from tests.videos import PAGES, SIZE, film, page, pointer, toast, write

FORM = Path(__file__).parent / "recordings" / "form.mp4"


def test_real_use_of_a_form():
    steps = analyze_video(FORM, mode="steps").steps
    assert [(step.kind, step.target, step.value) for step in steps] == [
        ("click", "Full name", None),
        ("type", "Full name", "Ada Byron"),
        ("type", "Password", None),
        ("click", "Plan", None),
        ("select", "Plan", "Team"),
        ("toggle", "Send me news", "checked"),
    ]
    assert [step.time for step in steps[3:6]] == pytest.approx([6.8, 8.65, 10.5], abs=0.4)


def clicks(effect):
    """The pointer rests on a button from 1 s to 3 s."""
    activity = ActivityLog()
    for time in np.arange(60) / 15:
        x = np.interp(time, [0.3, 1, 3, 3.5], [440, 120, 120, 440])
        image = toast(Image.new("RGB", SIZE, "white"), "Save", (20, 100), "#1e3a8a" if x < 250 else "#3b82f6")
        effect(image, time)
        activity.add(time, np.asarray(pointer(image, round(x), 125).convert("L")))
    return [round(evidence.time) for evidence in find_click_evidence(activity, lambda *_: False) if evidence.is_click]


@pytest.mark.parametrize(
    ("effect", "times"),
    [
        (lambda image, time: None, []),
        (lambda image, time: 1.6 < time < 3.1 and toast(image, "Saves it", (110, 150), "black"), []),
        (lambda image, time: 1.1 < time < 3.2 and write(image, (5, 250), "https://example.org/save"), []),
        (lambda image, time: write(image, (380, 10), f"10:4{int(time * 1.3)}"), []),
        (lambda image, time: time > 2 and toast(image, "Saved", (240, 220)), [2]),
        (lambda image, time: 2 < time < 2.15 and toast(image, "Save", (20, 100), "black"), [2]),
        (lambda image, time: time > 1.6 and write(image, (130, 150), "Saves your work"), []),
        (lambda image, time: time > 1.1 and write(image, (5, 250), "https://example.org/save"), []),
        (lambda image, time: ImageDraw.Draw(image).rectangle((0, 30, 20 + 110 * time, 38), "blue"), []),
    ],
    ids=["hover", "tooltip", "status bar", "clock", "message", "pressed", "lasting tooltip", "lasting status", "bar"],
)
def test_a_click_needs_more_than_what_hovering_does(effect, times):
    assert clicks(effect) == times


def observations(draw, x_at):
    activity = ActivityLog()
    for time in np.arange(45) / 15:
        image, x = draw(time), x_at(time)
        activity.add(time, np.asarray((pointer(image, round(x), 60) if x else image).convert("L")))
    return activity.observations


def test_letters_are_not_taken_for_a_pointer_that_typing_hides():
    def draw(time):
        return write(Image.new("RGB", SIZE, "white"), (20, 55), "Hill Road 4"[: max(0, int(time * 6) - 8)], size=30)

    seen = observations(draw, lambda time: np.interp(time, [0.2, 0.6], [440, 280]) if time < 1.5 else None)
    assert not any(observation.has_moved for observation in seen if observation.time > 1.2)


@pytest.mark.parametrize("unfolds", [True, False])
def test_a_section_that_unfolds_under_the_pointer_is_no_scroll(unfolds):
    def draw(time):
        image, has_moved = Image.new("RGB", (480, 400), "white"), time > 2
        for row, line in enumerate([*PAGES["billing"], *PAGES["settings"]]):
            write(image, (30, (120 if unfolds else 10) + 30 * row + 30 * has_moved), line)
        return toast(image, "Details", (200, 45), "#88aaff" if has_moved else "#dddddd") if unfolds else image

    seen = observations(draw, lambda time: np.interp(time, [0.2, 0.6], [240, 380]))
    assert any(observation.scroll for observation in seen) != unfolds


def test_no_steps_without_a_pointer_is_no_claim(tmp_path):
    path = film(tmp_path / "still.mp4", lambda _: page("settings"), 0.5)
    result = analyze_video(path, mode="steps")
    assert result.steps == []
    assert "No moving pointer" in result.meta.warnings[0]
    failure("bad_argument", analyze_video, path, mode="steps", fps=1)

"""A shrunken, compressed or blurred copy of a page mends nothing, however badly it is read."""

import io
import os
import random
from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageFilter

from local_eyes.engines.checks.compare import compare
from local_eyes.engines.checks.compare.expectations import check, parse
from local_eyes.engines.checks.compare.model import Screenshot
from local_eyes.engines.checks.compare.verdicts import ComparedPages
from local_eyes.engines.screen import read_screen
from tests.drawn_pages import sign_up
from tests.surfaces import DEMO

# More seeds are worth a run after a change to the comparison.
SEEDS = range(int(os.environ.get("POOR_COPIES", 16)))
PAGES = {
    "demo": lambda: Image.open(DEMO / "broken_form.png").convert("RGB"),
    "drawn": lambda: sign_up(error="Enter a valid address", button_x=300).image,
}


def shot_of(image):
    return Screenshot(pixels := np.asarray(image), read_screen(pixels))


@cache
def original(name):
    return shot_of(PAGES[name]())


def poor_copy(image, chance):
    harms = chance.sample(["shrink", "blur", "compress"], chance.randint(1, 3))
    if "shrink" in harms:
        scale = chance.uniform(0.25, 0.99)
        method = chance.choice([Image.LANCZOS, Image.BILINEAR, Image.BOX, Image.NEAREST])
        image = image.resize((round(image.width * scale), round(image.height * scale)), method)
    if "blur" in harms:
        image = image.filter(ImageFilter.GaussianBlur(chance.uniform(0.4, 2.5)))
    if "compress" in harms:
        image.save(file := io.BytesIO(), chance.choice(["JPEG", "WEBP"]), quality=chance.randint(8, 85))
        image = Image.open(file).convert("RGB")
    return image


def assert_nothing_is_mended(before, after):
    comparison = compare(before, after)
    assert comparison.fixed == []
    denials = [f"text absent: {line.text}" for line in before.screen.lines if len(line.text) > 2]
    denials += ["no errors"] * bool(before.screen.errors)
    for issue in before.screen.layout_issues:
        denials += ["no layout issues", f"no {issue.kind}"]
    verdicts = check(list(map(parse, denials)), ComparedPages(before.screen, after.screen, comparison))
    assert [denial for denial, (result, _) in zip(denials, verdicts, strict=True) if result == "pass"] == []


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_is_fixed_and_nothing_shown_is_denied(seed):
    before = original(list(PAGES)[seed % len(PAGES)])
    assert before.screen.errors and before.screen.layout_issues
    assert_nothing_is_mended(before, shot_of(poor_copy(Image.fromarray(before.pixels), random.Random(seed))))


def test_nor_in_a_photograph_from_the_side():
    before = original("demo")
    slanted = PAGES["demo"]().transform(
        (900, 1000), Image.PERSPECTIVE, (1.2, 0.05, -90, 0.12, 1.1, -70, 3e-4, 0), Image.BICUBIC
    )
    slanted.save(file := io.BytesIO(), "JPEG", quality=80)
    assert_nothing_is_mended(before, shot_of(Image.open(file)))


@pytest.mark.parametrize(("scale", "quality"), [(1, 70), (0.8, 85)])
def test_a_real_cure_still_shows_through_a_fair_copy(scale, quality):
    image = Image.open(DEMO / "fixed_form.png").convert("RGB")
    image.resize((round(image.width * scale), round(image.height * scale))).save(
        file := io.BytesIO(), "JPEG", quality=quality
    )
    before, after = original("demo"), shot_of(Image.open(file))
    comparison = compare(before, after)
    assert len(comparison.fixed) == len(before.problems)
    denials = map(parse, ["no errors", "no layout issues", "text absent: Passwords do not match"])
    assert [result for result, _ in check(list(denials), ComparedPages(before.screen, after.screen, comparison))] == [
        "pass"
    ] * 3

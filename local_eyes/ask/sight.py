"""Proof that a self-hosted model sees: some builds advertise vision, drop the picture and answer anyway."""

import hashlib
import re
import secrets
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from local_eyes.ask.completion import complete
from local_eyes.ask.pictures import prepare
from local_eyes.ask.prompt import build_request
from local_eyes.backends.contract import Model

if TYPE_CHECKING:
    from PIL.Image import Image

DIGITS = 5
TRIES = 3  # A model that sees may misread twice; a blind one still passes only once in 30,000 tests.
FAILURE_KEPT_S = 900  # Spares every call a new test, yet notices a repair that changed no version.
PICTURE_SIDE = 448
FONT_PX = 110

INSTRUCTION = "What number is written in the picture?"
SCHEMA = {
    "type": "object",
    "properties": {"code": {"type": "string", "maxLength": 20}},
    "required": ["code"],
    "additionalProperties": False,
}

_one_test_at_a_time = threading.Lock()
_unsaved: dict[Path, float] = {}  # Verdicts and their times, for when the state folder cannot be written.


def sees(model: Model) -> bool:
    if (verdict := known(model)) is not None:
        return verdict
    with _one_test_at_a_time:
        if (verdict := known(model)) is None:
            verdict = any(_passes_one_try(model) for _ in range(TRIES))
            _remember(_marker(model, verdict))
        return verdict


def known(model: Model) -> bool | None:
    """The verdict that needs no new test, if there is one."""
    if model.server_version is None or not model.settings.sight_test or _marked_at(_marker(model, True)):
        return True
    return False if 0 <= time.time() - _marked_at(_marker(model, False)) + 1 < FAILURE_KEPT_S else None


def draw_code(code: str) -> "Image":
    from PIL import Image, ImageDraw, ImageFont

    picture = Image.new("RGB", (PICTURE_SIDE, PICTURE_SIDE), "white")
    centre = (PICTURE_SIDE / 2, PICTURE_SIDE / 2)
    ImageDraw.Draw(picture).text(centre, code, "black", ImageFont.load_default(FONT_PX), anchor="mm")
    return picture


def _passes_one_try(model: Model) -> bool:
    code = str(secrets.SystemRandom().randrange(10 ** (DIGITS - 1), 10**DIGITS))
    pictures = prepare([draw_code(code)], PICTURE_SIDE)
    reply = complete(model, build_request(INSTRUCTION, SCHEMA, None, pictures))
    # This tests sight, not JSON, so the code counts in any form. A list of guesses does not.
    numbers = re.findall(rf"\d{{{DIGITS},}}", re.sub(r"[ ,.-]", "", reply.text.strip() or reply.reasoning))
    return set(numbers) == {code}


def _marker(model: Model, passed: bool) -> Path:
    """An empty file, which cannot be half written. A model with no digest is told apart by its address."""
    key = "\n".join([model.backend, model.server_version or "", model.name, model.digest or model.url])
    name = hashlib.sha256(key.encode()).hexdigest()[:32]
    return model.settings.state_dir / "sight" / f"{name}.{'passed' if passed else 'failed'}"


def _marked_at(marker: Path) -> float:
    with suppress(OSError):
        return _unsaved.get(marker) or marker.stat().st_mtime
    return 0.0


def _remember(marker: Path) -> None:
    try:
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()
    except OSError:
        _unsaved[marker] = time.time()

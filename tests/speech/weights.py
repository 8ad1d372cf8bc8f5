"""The real Whisper weights, for tests that listen."""

import pytest

from local_eyes.engines.speech import cache
from local_eyes.engines.speech.catalogue import DEFAULT_MODEL
from local_eyes.engines.speech.store import fetch_model
from local_eyes.errors import LocalEyesError
from local_eyes.settings import load_settings
from tests.ci import skip_unless_ci


@pytest.fixture
def whisper():
    """The default model is on disk, and nothing has been heard yet."""
    cache.clear()
    try:
        fetch_model(DEFAULT_MODEL, load_settings().model_dir, lambda *_: None)
    except LocalEyesError as error:
        skip_unless_ci(str(error))

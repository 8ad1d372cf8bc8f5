"""What real programs show when they fail: one entry for each message, the same from both tools."""

from pathlib import Path

import pytest

from local_eyes import extract_text, read_ui

# A part of each message. The console's Russian entry is left aside: it is the OCR's to read.
EXPECTED = {
    "chromium-console.png": ["404", "Slow network", "Each child in a list", "users 404", "valid JSON", "of null"],
    "next-overlay.png": ["Cannot read properties of undefined"],
    "webpack-overlay.png": ["Module parse failed"],
}


@pytest.mark.parametrize("name", EXPECTED)
def test_each_message_is_one_entry(name):
    path = Path(__file__).parent / "reports" / name
    errors = read_ui(path).errors
    for messages in ([error.message for error in errors], extract_text(path).errors):
        english = [message for message in messages if sum(map(str.isascii, message)) > len(message) / 2]
        assert len(english) == len(EXPECTED[name])
        assert all(part in message for part, message in zip(EXPECTED[name], english, strict=True)), english
    assert all((error.severity == "warning") == ("Slow network" in error.message) for error in errors)

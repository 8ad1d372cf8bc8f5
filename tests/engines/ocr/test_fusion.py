from local_eyes.engines.ocr.ctc import Glyph, text_of
from local_eyes.engines.ocr.fusion import fused


def reading(text, sure, **unsure):
    return [Glyph(letter, x, x + 1, unsure.get(letter, sure)) for x, letter in enumerate(text)]


def test_spelling_never_overrules_a_shape_on_a_screen():
    ours, full = reading("2O27", 0.99, O=0.6), reading("2027", 0.999)
    assert [(glyph.character, glyph.confidence) for glyph in fused(ours, full, crisp=True)][1] == ("O", 0.6)
    assert text_of(fused(ours, full, crisp=False)) == "2027"


def test_a_close_call_stays_in_doubt():
    glyph = fused(reading("cat", 0.99, c=0.8), reading("eat", 0.99, e=0.8), crisp=False)[0]
    assert (glyph.character, glyph.runner_up) == ("e", "c")
    assert glyph.confidence < 0.75

import unicodedata

from local_eyes.engines.page.direction import has_right_to_left


def test_the_ranges_agree_with_unicode_on_every_letter_and_digit():
    characters = [chr(code) for code in range(0x10000) if chr(code).isalpha() or chr(code).isdecimal()]
    from_the_right = [c for c in characters if unicodedata.bidirectional(c) in ("R", "AL")]
    assert list(filter(has_right_to_left, characters)) == from_the_right

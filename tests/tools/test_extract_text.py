from dataclasses import replace
from pathlib import Path

import pillow_heif
import pytest
from PIL import Image, ImageStat

from local_eyes import extract_text
from local_eyes.engines.ocr import read_page
from local_eyes.engines.page.lines import Doubt
from local_eyes.media.documents import picture
from local_eyes.tools.documents.transcription import MAX_CROPS_PER_PAGE
from tests.pictures import saved_text, text_picture
from tests.surfaces import ROOT

GAP = (20, 62, 300, 88)


@pytest.fixture
def letter(tmp_path):
    return saved_text(tmp_path / "letter.png", "Dear harbour master", "", "Yours sincerely")


@pytest.fixture
def unread(monkeypatch):
    """The boxes that the OCR is made to give up on: Pillow's font has no script that it cannot read."""
    boxes = [GAP]

    def read(pixels):
        return replace(read_page(pixels), uncertain=tuple(Doubt("", box, "unreadable", 0.1) for box in boxes))

    monkeypatch.setattr(picture, "read_page", read)
    return boxes


def test_text_errors_and_boxes_in_the_originals_pixels(tmp_path):
    path = saved_text(tmp_path / "log.png", "Starting up", "Error: port 8080 is taken")
    whole, part = extract_text(path, boxes=True), extract_text(path, region="[10,55,480,110]", boxes=True)
    assert whole.text == "Starting up\nError: port 8080 is taken"
    assert whole.errors == [part.text]
    assert part.lines[0].box == pytest.approx(whole.lines[1].box, abs=3)
    assert extract_text(path).lines == []


@pytest.mark.parametrize("size", [(1, 1), (300, 200)])
def test_a_blank_picture_gives_empty_text(tmp_path, size):
    assert extract_text(saved_text(tmp_path / "blank.png", size=size)).text == ""


def test_every_page_of_a_tiff(tmp_path):
    pages = [text_picture("First sheet"), text_picture("Second sheet", size=(300, 90), mode="L")]
    pages[0].save(path := tmp_path / "scan.tif", save_all=True, append_images=pages[1:], dpi=(200, 200))
    assert extract_text(path).text == "[page 1]\nFirst sheet\n\n[page 2]\nSecond sheet"
    assert extract_text(path, pages=2).text == "[page 2]\nSecond sheet"


def test_a_fax_is_stretched_back_into_shape(tmp_path):
    text_picture("Sent by fax").resize((480, 35)).save(path := tmp_path / "fax.tif", dpi=(204, 98))
    (line,) = extract_text(path, boxes=True).lines
    assert line.text == "Sent by fax"
    assert line.box[3] > 35


def test_heic_named_jpg(tmp_path):
    pillow_heif.from_pillow(text_picture("From a phone")).save(path := tmp_path / "photo.jpg")
    assert extract_text(path).text == "From a phone"


def test_no_model_is_consulted_when_all_is_read(letter, ollama):
    assert extract_text(letter).meta.backend == "none"
    assert ollama.requests == ollama.sight_tests == []


def test_without_a_model_unread_writing_is_listed_with_a_fix(letter, unread):
    result = extract_text(letter)
    assert [(doubt.reason, doubt.box) for doubt in result.uncertain] == [("unreadable", GAP)]
    assert "model" in result.uncertain[0].fix
    assert result.meta.warnings


def test_the_models_reading_fills_the_gap_and_is_marked(letter, unread, ollama):
    ollama.queue({"text": "안녕하세요"})
    result = extract_text(letter, boxes=True, language="ko")
    assert result.text.split("\n") == ["Dear harbour master", "안녕하세요", "Yours sincerely"]
    assert [line.source for line in result.lines] == ["measured", "model", "measured"]
    assert [(doubt.text, doubt.box, doubt.source) for doubt in result.uncertain] == [("안녕하세요", GAP, "model")]
    (request,) = ollama.requests
    assert request.facts == {"language": "ko"}
    assert ImageStat.Stat(request.images[0].convert("L")).extrema[0][0] > 200, "the crop shows measured text"


@pytest.mark.parametrize("degrees", [0, 90])
def test_an_unknown_script_is_cut_out_of_a_line_whose_other_words_stay_measured(tmp_path, ollama, degrees):
    Image.open(Path(__file__).parents[1] / "engines/ocr/pictures/unknown_word.png").rotate(degrees, expand=True).save(
        tmp_path / "a.png"
    )
    ollama.queue({"text": "பிழை உள்ளது"})
    result = extract_text(tmp_path / "a.png", boxes=True)
    assert result.text == "Order status\nThe gateway just answered with: பிழை உள்ளது\nThank you"
    assert [line.text for line in result.lines if line.source == "model"] == ["பிழை உள்ளது"]


@pytest.mark.parametrize("options", [{}, {"use_model": False}])
def test_writing_stays_unread_when_the_model_gives_up_or_is_not_wanted(letter, unread, ollama, options):
    ollama.queue({"text": None})
    assert [doubt.reason for doubt in extract_text(letter, **options).uncertain] == ["unreadable"]
    assert len(ollama.requests) == (0 if options else 1)


def test_a_reading_too_long_for_its_place_is_an_invention(letter, unread, ollama):
    ollama.queue({"text": "The picture shows a word in a foreign alphabet, set in black type on white paper."})
    result = extract_text(letter)
    assert "picture" not in result.text
    assert [doubt.reason for doubt in result.uncertain] == ["unreadable"]


def test_the_number_of_crops_is_bounded(tmp_path, unread, ollama):
    Image.new("RGB", (200, 1200), "white").save(path := tmp_path / "notes.png")
    unread[:] = [(10, top, 190, top + 20) for top in range(0, 1200, 100)]
    result = extract_text(path)
    assert len(ollama.requests) == MAX_CROPS_PER_PAGE
    assert sum(doubt.reason == "unreadable" for doubt in result.uncertain) == 12 - MAX_CROPS_PER_PAGE


def test_a_form_in_a_monospace_font_is_not_taken_for_a_terminal():
    assert extract_text(ROOT / "tests/engines/screen/pages/monospace_form.png").text.splitlines() == [
        *("Name of the project", "lighthouse-keeper", "Address of the server", "deploy@build-07"),
        *("Branch to publish", "release/autumn", "Folder with the pages", "public_html/docs"),
    ]

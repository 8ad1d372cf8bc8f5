import unicodedata

import pytest

from local_eyes.engines.ocr.alphabets import REPH
from local_eyes.engines.ocr.model import Reading
from local_eyes.engines.ocr.scripts import resolve_scripts
from local_eyes.engines.page.lines import Line


def written(*shapes):
    """The text of lines whose shapes, from left to right, are these."""
    lines = [Line(text, (0, 0, 99, 9), 1.0, tuple(range(len(text))), (1.0,) * len(text)) for text in shapes]
    return [reading.line.text for reading in resolve_scripts([Reading(line, line.text) for line in lines])]


@pytest.mark.parametrize(
    ("shapes", "text"),
    [
        ("Cepвep нa cache.py", "Сервер на cache.py"),
        ("XML-фaйл c A4", "XML-файл с A4"),
        ("Пρoβoλή τoυ email", "Προβολή του email"),
        (unicodedata.normalize("NFD", "한글 파일"), "한글 파일"),
        (f"िस्थित काय{REPH}", "स्थिति कार्य"),
        ("(" + "שלום"[::-1] + ") 12.5 " + "קובץ"[::-1], "קובץ 12.5 (שלום)"),
        ("my file_2.csv " + "حفظ الملف الجديد"[::-1], "حفظ الملف الجديد my file_2.csv"),
        ("Your name reads " + "דן לוי"[::-1] + " here", "Your name reads דן לוי here"),
        ("تغيير گذرواژه"[::-1], "تغییر گذرواژه"),
    ],
)
def test_shapes_become_text(shapes, text):
    assert written(shapes) == [text]


def test_a_line_of_twins_takes_the_script_of_its_page():
    assert written("Bce", "Пoкaзaть фильтp")[0] == "Все"
    assert written("Bce", "Show the filter", "Дa")[0] == "Bce"

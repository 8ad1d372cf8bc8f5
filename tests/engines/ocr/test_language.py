import pytest

from local_eyes.engines.ocr.language import guess_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Sign in to your account", "en"),
        ("Die Datei ist nicht mit dem Programm kompatibel", "de"),
        ("Vous ne pouvez pas ouvrir le fichier", "fr"),
        ("无法连接到服务器", "zh"),
        ("12.50 OK", None),
    ],
)
def test_language(text, language):
    assert guess_language(text) == language

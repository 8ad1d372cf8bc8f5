import pytest

from local_eyes.engines.page.language import guess_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Sign in to your account", "en"),
        ("Die Datei ist nicht mit dem Programm kompatibel", "de"),
        ("Vous ne pouvez pas ouvrir le fichier", "fr"),
        ("无法连接到服务器", "zh"),
        ("12.50 OK", None),
        ("NO 12, JALAN DE LA PAZ  TEL NO: 03 555  shop@mail.com  INVOICE NO 7  AS PER DO", None),
        ("Вы не можете открыть этот файл", "ru"),
        ("Ви не можете відкрити її", "uk"),
        ("Сервер", "und-Cyrl"),
        ("گذرواژه شما تغییر کرد", "fa"),
        ("تعذر الاتصال بالخادم الآن", "ar"),
        ("Không thể kết nối với máy chủ", "vi"),
    ],
)
def test_language(text, language):
    assert guess_language(text) == language

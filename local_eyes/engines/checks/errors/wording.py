"""Words that mark errors, warnings and actions. They count only beside colour or position."""

import re

from local_eyes.engines.imaging.geometry import Box, height, width
from local_eyes.engines.page.lines import UNREAD

_ERROR_WORDS = (
    # English
    r"errors?|invalid|incorrect|wrong|fail(?:s|ed|ure)?|required|must|cannot|can['’]t|could ?n[o'’]t|unable|denied"
    r"|declined|expired|missing|not (?:be |a |an )?\w+|n['’]t \w+|already|too (?:\w+)|at (?:least|most)|expected"
    r"|unexpected|unavailable|rejected|exceed\w*|problem|oops|sorry|try again|mismatch|timed out|forbidden|unauthori\w+"
    r"|please (?:enter|select|choose|provide|fill|check|correct|fix|accept)"
    r"|(?:enter|use) a valid|out of range|no longer|lost|only \w+"
    # German, French, Spanish, Portuguese, Italian, Dutch
    r"|fehl\w+|ungültig\w*|erforderlich|pflichtfeld|nicht|muss|erreur|obligatoire|requis\w?|invalide|doit|échec"
    r"|obligatorio|requerido|(?:in)?válid[oa]|incorrect[oa]|debe|erro|obrigatório|errore|obbligatorio|non valid\w"
    r"|fout|verplicht|ongeldig"
    # Russian, Ukrainian, Greek, Vietnamese, Polish, Turkish
    r"|ошибк\w+|не удалось|неверн\w+|некорректн\w+|обязательн\w+|помилк\w+|не вдалося|невірн\w+|σφάλμα|απέτυχε"
    r"|μη έγκυρ\w+|lỗi|không (?:hợp lệ|thể|đúng)|thất bại|bắt buộc|błąd|nieprawidłow\w+|hata|geçersiz"
)
# In these scripts a word takes endings or has no spaces around it, so a part of one counts.
_ERROR_STEMS = (
    "错误|錯誤|失败|必填|无效|无法|不能|不正确|エラー|必須|失敗|無効|できません|오류|실패|필수|잘못|올바르지|없습니다"
    "|خطأ|فشل|تعذر|غير صالح|غير صحيح|مطلوب|خطا|نامعتبر|שגיאה|נכשל|שגוי|ผิดพลาด|ไม่ถูกต้อง|ไม่สามารถ|ล้มเหลว"
    "|त्रुटि|विफल|अमान्य"
)
ERROR_WORDS = re.compile(rf"(?i)(?:\b|(?=n['’]t))(?:{_ERROR_WORDS})\b|^[45]\d\d\b\W+\w|{_ERROR_STEMS}")
WARNING_WORDS = re.compile(
    r"(?i)\b(?:warning|caution|attention|deprecated|unsaved|expires?|almost|running (?:low|out)|warnung)\b"
)
# The note that explains a form's asterisks.
LEGEND = re.compile(r"(?i)^\* ?(?:\w+ )?(?:required|mandatory)|\bfields (?:marked|with)\b|\bindicates\b")
# With one more word, these name a page rather than an error.
MENU_NAME = re.compile(r"(?i)\b(?:errors?|failed|expired|rejected|declined|problem|missing|only)\b")
# Red text that offers an action is not an error.
ACTION = re.compile(
    r"(?i)^(?:forgot|delete|remove|cancel|discard|clear|reset|resend|(?:log|sign) ?(?:in|out|up))\b|\?$"
)
_UNSPACED = re.compile(r"[\u3040-\u9fff]{1,2}|[\u0e00-\u0eff]{1,5}")
# A word of any script is about this many text heights wide.
_WORD_WIDTH = 3.5


def count_words(text: str, box: Box) -> int:
    """In any script, and by its width for text that could not be read."""
    if UNREAD in text:
        return max(1, round(width(box) / (_WORD_WIDTH * height(box))))
    spaced = _UNSPACED.sub(" ", text).split()
    return len(_UNSPACED.findall(text)) + sum(sum(map(str.isalpha, word)) > 1 for word in spaced)


def is_non_latin(text: str) -> bool:
    """The word lists say little about such text, so its colour must decide."""
    letters = [letter for letter in text if letter.isalpha() or letter == UNREAD]
    return 2 * sum(letter > "\u024f" for letter in letters) > len(letters)

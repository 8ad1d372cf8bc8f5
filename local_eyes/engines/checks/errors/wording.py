"""Words with which screens complain and offer actions. They count only beside colour or position."""

import re

_COMPLAINTS = (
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
)
COMPLAINT = re.compile(
    rf"(?i)(?:\b|(?=n['’]t))(?:{_COMPLAINTS})\b|^[45]\d\d\b\W+\w|错误|失败|必填|无效|不能|不正确|エラー|必須|失敗|無効"
)
CAUTION = re.compile(
    r"(?i)\b(?:warning|caution|attention|deprecated|unsaved|expires?|almost|running (?:low|out)|warnung)\b"
)
WARNING_LEVEL = re.compile(r"(?i)^\W*(?:\w*warn(?:ing)?|caution)\b")
# The note that explains a form's asterisks.
LEGEND = re.compile(r"(?i)^\* ?(?:\w+ )?(?:required|mandatory)|\bfields (?:marked|with)\b|\bindicates\b")
# With one more word, these name a page rather than complain.
MENU_NAME = re.compile(r"(?i)\b(?:errors?|failed|expired|rejected|declined|problem|missing|only)\b")
# Red text that offers an action is not a complaint.
ACTION = re.compile(
    r"(?i)^(?:forgot|delete|remove|cancel|discard|clear|reset|resend|(?:log|sign) ?(?:in|out|up))\b|\?$"
)

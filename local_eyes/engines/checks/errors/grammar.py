"""Errors and warnings, known by their words alone."""

import re

from local_eyes.engines.page.model import Severity

_EXCEPTION = r"[A-Za-z_][\w.$]*(?:Error|Exception|Warning|Fault|Interrupt|Exit|Timeout|Denied|NotFound|DoesNotExist)"
_LEVEL = r"(?:fatal error|fatal|error|err|warning|warn|panic|critical|severe|exception|failure|failed|caution)"

# These head a message, and say little without the row under them.
_BARE_TITLE = re.compile(
    rf"^(?:(?:Runtime|Console|Build|Recoverable|Unhandled Runtime|Server) (?:Error|{_EXCEPTION})|{_EXCEPTION}"
    r"|Failed to compile\.?|Compiled with problems:?|Uncaught runtime errors:?)(?: Server)?$"
)
_TITLE = re.compile(r"^(?:(?:[A-Z][a-z]+){2,} at /\S*|(?:ERROR|WARNING) in \S+(?: [\d:-]+)?)$")
# A page that a browser or a server shows in place of the one that was asked for.
_NO_PAGE = (
    r"^(?:[45]\d\d\W+)?(?i:this (?:site|page) (?:can['’]t be (?:reached|found)|could not be found|isn['’]t working)"
    r"|page not found \(404|aw,? snap|application error:|whitelabel error page)"
)
# Each pattern needs a message's grammar, not merely its vocabulary: "Error handling" is a heading.
_MESSAGE = re.compile(
    "|".join(
        [
            rf"^(?:E\s+|Uncaught (?:\(in promise\) )?|Caused by: |Unhandled )?{_EXCEPTION}(?: \[\w+\])?(?::\s+\S|$)",
            rf"^\S+:\d+: {_EXCEPTION}: \S|^E +assert ",
            _BARE_TITLE.pattern,
            _TITLE.pattern,
            _NO_PAGE,
            # Go and many linters give a place and no level; an editor gives the place last.
            r"^\S+\.\w{1,4}:\d+:\d+: (?!note|help|hint|info|In |required from)\S|^\S+_test\.go:\d+: \S",
            r"\w.* \[Ln \d+, ?Col \d+\]$",
            r"^\[plugin:[^\]]+\] \S|^Module (?:(?:parse|build) failed|not found)|\bblocked by CORS policy",
            r"^(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) \S+ (?:[45]\d\d\b|net::)",
            r"^(?:Uncaught|Unhandled|Exception in thread|Assertion failed|Segmentation fault|Bus error)\b",
            rf"(?:^\W{{0,3}}|[:\])-] +)(?i:(?:\w+ )?{_LEVEL})(?: ?[\[(]?[A-Z-]*\d+[\])]?)?[:!] +\S",
            r"(?:^|[\s\[|])(?:FATAL|ERROR|ERR!|WARNING|WARN|CRITICAL|SEVERE|FAILED|FAIL)(?:[\]:|]\s*|\s+)[^\s=]",
            r"\[(?i:error|warn|warning|fatal|crit)\]\s*\S|\blevel=(?:error|warn|warning|fatal)\b",
            r"^\d+:\d+\s+(?:error|warning)\s+\S|^npm (?:error|warn) \S|^[EW]: \S|\*\*\* .*\b(?:Error \d+|Stop\.)",
            r"\bpanicked at\b|\b(?:ERR_[A-Z_]{4,}|ECONNREFUSED|EADDRINUSE|EACCES|ENOENT|ETIMEDOUT)\b[: ]*(?:[a-z\d]|$)",
            r"(?i:\b(?:command not found|no such file or directory|permission denied|connection refused|core dumped"
            r"|access (?:is )?denied|is not recognized as|something went wrong|an? (?:\w+ )?error (?:has )?occurred"
            r"|internal server error|service unavailable|bad gateway|timed out)\b)",
            r"^(?:HTTP\S* )?[45]\d\d[ :-]+(?i:bad|unauthori[sz]ed|forbidden|(?:page )?not found|conflict|too many"
            r"|unprocessable|method not|gateway|\S+ (?:expected|must|is required|invalid))\b",
            r"^\W{0,3}(?:Failed to|Unable to|Could not|Couldn['’]t|Cannot|Can['’]t|Invalid|Incorrect|Oops)[!,]? \w",
            r"^[A-Z][\w'’ -]{1,50} (?:(?:is|are) (?:required|invalid|not valid|incorrect)|(?:has )?failed"
            r"|(?:has|was|is) (?:expired|declined)|(?:do not|don['’]t|does not|doesn['’]t) match)(?:[.!:]|$)",
            r"^Please (?:enter|provide|select|choose) a valid\b",
        ]
    )
)
# Every pattern above that may start within a line has one of these. Other lines need only be tried at their start,
# which takes a fifth of the time.
_TROUBLE_WORD = re.compile(
    r"err|warn|fa[it]|panic|crit|severe|exception|caution|\[ln |cors |\*\*\*|econn|eaddr|eacces|enoent|etimed"
    r"|not (?:found|recog)|no such|denied|refused|dumped|went wrong|unavailable|gateway|timed out"
)
# Source code that raises, catches, prints or comments on an error reports none.
_SOURCE_CODE = re.compile(
    r"^(?:(?:raise|throw|except|catch|class|def|return|import|from|if|elif|const|let|var|assert|case)\b[^:]"
    r"|#|//|/\*|\* |[\"'`}]|[\w.]+\((?![\d,]+\):)|[\w.\[\]]+ = )|[{,;(]$"
)
# What a report quotes under its message: a stack frame, a numbered line of source, the carets under it, a place.
_QUOTED_CODE = re.compile(
    r"^(?:at (?:async )?\S+(?: ?\(|:\d|$)|File \"|[>❯]? ?\d+ ?[|│]|[|│^~]|-->|[-+] .*[({;=]|\S+:\d+(?::\d+)?$)"
)
_LEVEL_WORD = re.compile(r"(?i)(warn|caution)|error|err\b|fatal|exception|fail|panic|critical|severe")
_SURE_LEAK = re.compile(r"\[object [A-Z]\w+\]|#(?:REF!|DIV/0!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|N/A\b)")
_LEAK = re.compile(r"(?<![A-Za-z_.])NaN(?![A-Za-z_]{3})|(?<![\w.])undefined(?!\w)|\bInvalid Date\b")
# A sentence about such a value, or an expression with one.
_ABOUT_A_VALUE = re.compile(
    r"(?i)\b(?:is|are|be|if|when|or|not|returns?|means?|fix\w*|errors?|handl\w+|shows?|vs|type|values?|null"
    r"|behaviou?r|variables?|references?|index|symbols?|method|propert\w+)\b|[=`'\"|;{}]"
)
_MAX_WORDS_WITH_A_LEAK = 8
# Real messages are shorter, and the patterns' cost grows with the square of a line's length.
LONGEST_CHECKED_CHARS = 400


def find_errors(text: str) -> list[str]:
    """The lines of `text` that report an error or a warning, and its cells that hold a leaked value; each once."""
    found: list[str] = []
    for line in dict.fromkeys(line.strip() for line in text.splitlines()):
        if severity_of(line):
            found.append(line)
        else:
            found += [cell for cell in line.split("\t") if is_leak(cell, about_code="\t" not in line)]
    return list(dict.fromkeys(found))


def severity_of(line: str) -> Severity | None:
    """None when the line reports nothing."""
    start = line[:LONGEST_CHECKED_CHARS]
    find = _MESSAGE.search if _TROUBLE_WORD.search(start.lower()) else _MESSAGE.match
    if not find(start) or is_quoted_code(line):
        return None
    first = _LEVEL_WORD.search(re.sub(r"^\S+:\d+", "", start))
    return "warning" if first and first[1] else "error"


def is_source_code(line: str) -> bool:
    return bool(_SOURCE_CODE.search(line))


def is_quoted_code(line: str) -> bool:
    return is_source_code(line) or bool(_QUOTED_CODE.search(line[:LONGEST_CHECKED_CHARS]))


def is_title(line: str) -> bool:
    return bool(_TITLE.search(line[:LONGEST_CHECKED_CHARS])) or is_bare_title(line)


def is_bare_title(line: str) -> bool:
    return bool(_BARE_TITLE.search(line[:LONGEST_CHECKED_CHARS]))


def is_leak(text: str, about_code: bool = False) -> bool:
    """`about_code`: it stands where `NaN` and `undefined` are ordinary words."""
    if not _SURE_LEAK.search(text) and (about_code or not _LEAK.search(text)):
        return False
    return len(text.split()) <= _MAX_WORDS_WITH_A_LEAK and not _ABOUT_A_VALUE.search(_SURE_LEAK.sub("", text))

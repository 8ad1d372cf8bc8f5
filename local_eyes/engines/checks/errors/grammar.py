"""Error and warning messages in plain text, returned verbatim."""

import re

_EXCEPTION = r"[A-Za-z_][\w.$]*(?:Error|Exception|Warning|Fault|Interrupt|Exit|Timeout|Denied|NotFound|DoesNotExist)"
_LEVEL = r"(?:fatal error|fatal|error|err|warning|warn|panic|critical|severe|exception|failure|failed|caution)"

# Each pattern needs a message's grammar, not merely its vocabulary: "Error handling" is a heading.
_MESSAGE = re.compile(
    "|".join(
        [
            rf"^(?:E\s+|Uncaught (?:\(in promise\) )?|Caused by: |Unhandled )?{_EXCEPTION}(?: \[\w+\])?(?::\s+\S|$)",
            rf"^\S+:\d+: {_EXCEPTION}: \S",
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
# Source code that raises, catches, prints or comments on an error reports none.
_SOURCE_CODE = re.compile(
    r"^(?:(?:raise|throw|except|catch|class|def|return|import|from|if|elif|const|let|var|assert|case)\b[^:]"
    r"|#|//|/\*|\* |[\"'`}]|[\w.]+\((?![\d,]+\):)|[\w.\[\]]+ = )|[{,;(]$"
)
# Real messages are shorter, and the patterns' cost grows with the square of a line's length.
LONGEST_CHECKED_CHARS = 400


def find_errors(text: str) -> list[str]:
    """The lines of `text` that report an error or a warning, in order, each once."""
    lines = dict.fromkeys(line.strip() for line in text.splitlines())
    return [line for line in lines if _MESSAGE.search(line[:LONGEST_CHECKED_CHARS]) and not _SOURCE_CODE.search(line)]

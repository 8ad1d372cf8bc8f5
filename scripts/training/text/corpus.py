"""Text to draw: source code from Python's own library, made-up terminal output, and the system's translations."""

import gettext
import random
import string
import sysconfig
from contextlib import suppress
from functools import cache
from pathlib import Path

LIBRARY = Path(sysconfig.get_path("stdlib"))
TRAINING_PACKAGES = ["email", "http", "xml", "logging", "unittest", "importlib"]
BENCH_PACKAGES = ["multiprocessing", "concurrent", "urllib", "wsgiref"]
OPERATORS = [
    "=>",
    "->",
    "<-",
    "==",
    "===",
    "!=",
    "!==",
    "<=",
    ">=",
    "&&",
    "||",
    "::",
    ":=",
    "++",
    "--",
    "**",
    "//",
    "/*",
    "*/",
    "/**",
    "<!--",
    "-->",
    "</",
    "/>",
    "...",
    "..",
    "?.",
    "??",
    "<<",
    ">>",
    ">>>",
    "|>",
    "__",
    "##",
    "${",
    "})",
    "])",
    "({",
    "[]",
    "{}",
    "()",
    "''",
    '""',
    "``",
    "'''",
    '"""',
    "#!",
    "www",
    "0x1F",
    "~/",
    "~=",
    ";;",
    "\\n",
    "***",
    "<>",
    "</>",
    "+=",
    "-=",
    "|=",
    "fi",
    "fl",
    "ff",
]


@cache
def source_lines(*packages: str) -> list[str]:
    paths = [path for package in packages for path in sorted((LIBRARY / package).rglob("*.py"))]
    return [line.rstrip() for path in paths for line in path.read_text(encoding="utf-8").splitlines() if line.isascii()]


@cache
def phrases(language: str, programs: str = "g[tl]*[23]0*") -> list[str]:
    """Interface phrases from installed translations, by default GTK's and GLib's. English is their source text."""
    found: list[str] = []
    folder = Path("/usr/share/locale", "de" if language == "en" else language, "LC_MESSAGES")
    for path in sorted(folder.glob(f"{programs}.mo")):
        with path.open("rb") as file, suppress(UnicodeDecodeError):  # A few old catalogues have a Latin-1 header.
            messages = vars(gettext.GNUTranslations(file))["_catalog"]
            found += messages if language == "en" else [text for key, text in messages.items() if text != key]
    cleaned = (text.replace("_", "").strip() for text in found if isinstance(text, str))
    return [text for text in cleaned if len(text) > 2 and text.isprintable() and "%" not in text]


def jumble(rng: random.Random, length: int, extra: str = "") -> str:
    """Text with no language in it, rich in look-alikes and operators, so that only the shapes can be learnt."""
    alphabets = [string.printable[:94], string.punctuation, string.ascii_letters, "0O1lI|oi5S8B2Z", string.hexdigits]
    alphabets += [string.ascii_uppercase + "_", string.digits + ".:,-", "'\"`,.;:_-"] + [extra] * bool(extra)
    text = ""
    while len(text) < length:
        kind = rng.random()
        if kind < 0.25:
            text += rng.choice(OPERATORS)
        elif kind < 0.32:
            text += rng.choice("^~=-_*#.+ " + extra[:1]) * rng.randint(2, 10)
        else:
            text += "".join(rng.choices(rng.choice(alphabets), k=rng.randint(1, 7)))
        text += " " * (rng.random() < 0.6)
    return text[:length]

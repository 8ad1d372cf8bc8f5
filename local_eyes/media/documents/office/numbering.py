"""Automatic numbers and bullets. The file stores only the rule, yet a contract refers to "clause 4.2"."""

import re
from collections import defaultdict
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from local_eyes.media.documents.office.package import is_on, setting
from local_eyes.media.documents.symbols import as_drawn

_ROMAN = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl"}
_ROMAN |= {10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}
# Past this, letters and Roman numerals only grow longer.
_MAX_SPELLED = 4000
_DEEPEST_LEVEL = 8
# The bullets of a checklist say something. Any other is written as a dot.
_CHECKLIST_BULLETS = frozenset("✓✔✗✘☐☑☒")
_SHAPE_STYLES = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"}
_SHAPE_FRAMES = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}


class Numbering:
    """Word's lists."""

    def __init__(self, definitions: list[Element]) -> None:
        self._lists = {item.get("numId"): item for item in definitions if item.tag == "num"}
        shared = {item.get("abstractNumId"): item for item in definitions if item.tag == "abstractNum"}
        by_style = {setting(item, "styleLink"): item for item in shared.values() if setting(item, "styleLink")}
        self._shared = {key: by_style.get(setting(item, "numStyleLink"), item) for key, item in shared.items()}
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str | None, int]] = set()

    def next_marker(self, list_id: str | None, level_text: str | None) -> tuple[int, str]:
        """The depth of a list's next item and what stands before it, which is empty outside a list."""
        own, level = self._lists.get(list_id), min(int(level_text or 0), _DEEPEST_LEVEL)
        shared = self._shared.get(setting(own, "abstractNumId"))
        if own is None or shared is None:
            return 0, ""
        rules = {int(rule.get("ilvl", 0)): rule for rule in (*shared.iter("lvl"), *own.iter("lvl"))}
        if level not in rules:
            return 0, ""
        counts = self._counts[shared]
        counts[level] = counts[level] + 1 if level in counts else _start(rules[level])
        if (list_id, level) not in self._begun:
            self._begun.add((list_id, level))
            for override in own.iterfind("lvlOverride"):
                if override.get("ilvl") == str(level) and (start := setting(override, "startOverride")):
                    counts[level] = int(start)
        for deeper in [other for other in counts if other > level]:
            del counts[deeper]

        def spell(match: re.Match[str]) -> str:
            rule = rules.get(int(match[1]) - 1)
            style = "" if is_on(setting(rules[level], "isLgl")) else setting(rule, "numFmt") or ""
            return _spelled(counts.get(int(match[1]) - 1, _start(rule)), style)

        text = setting(rules[level], "lvlText") or ""
        if setting(rules[level], "numFmt") == "bullet":
            return level, _bullet(text, setting(rules[level], "rPr/rFonts", "ascii"))
        return level, re.sub(r"%(\d)", spell, text).strip()


class ShapeNumbering:
    """The list in one shape. `styles` give each level's bullet, nearest first."""

    def __init__(self, styles: Sequence[Element]) -> None:
        self._styles = styles
        self._counts: dict[int, int] = {}

    def next_marker(self, paragraph: Element) -> tuple[int, str]:
        level = min(int(setting(paragraph, "pPr", "lvl") or 0), _DEEPEST_LEVEL)
        rules = paragraph.findall("pPr") + [r for style in self._styles for r in style.findall(f"lvl{level + 1}pPr")]
        bullets = (item for rule in rules for item in rule if item.tag in ("buNone", "buChar", "buBlip", "buAutoNum"))
        bullet = next(bullets, Element("buNone"))
        count = self._counts.get(level, int(bullet.get("startAt", 1)) - 1) + 1
        self._counts = {other: value for other, value in self._counts.items() if other < level}
        if bullet.tag == "buNone":
            return level, ""
        if bullet.tag != "buAutoNum":
            fonts = (setting(rule, "buFont", "typeface") for rule in rules)
            return level, _bullet(bullet.get("char", ""), next(filter(None, fonts), None))
        self._counts[level] = count
        kind = bullet.get("type", "")
        frame = next((frame for ending, frame in _SHAPE_FRAMES.items() if kind.endswith(ending)), "{}")
        return level, frame.format(_spelled(count, _SHAPE_STYLES.get(kind[:7], "")))


def _bullet(character: str, font: str | None) -> str:
    drawn = as_drawn(character, font)
    return drawn if drawn in _CHECKLIST_BULLETS else "•"


def _start(rule: Element | None) -> int:
    return int(setting(rule, "start") or 1)


def _spelled(count: int, style: str) -> str:
    text = "" if style == "none" else f"{count:02}" if style == "decimalZero" else str(count)
    if style.endswith("Letter") and 0 < count < _MAX_SPELLED:
        text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    elif style.endswith("Roman") and 0 < count < _MAX_SPELLED:
        text = ""
        for worth, letters in _ROMAN.items():
            text, count = text + letters * (count // worth), count % worth
    return text.upper() if style.startswith("upper") else text

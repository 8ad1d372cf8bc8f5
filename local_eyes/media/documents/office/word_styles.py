"""What a paragraph or a run of Word's inherits from its styles."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from local_eyes.media.documents.office.package import setting

_MAX_DEPTH = 10
_BODY_TEXT_LEVEL = 9
_CODE_STYLE = re.compile(r"\bcode\b|preformatted|verbatim")

# Settings by their tag, such as "strike".
Settings = dict[str, Element]


class Styles:
    def __init__(self, definitions: Sequence[Element]) -> None:
        self._styles = {style.get("styleId"): style for style in definitions if style.tag == "style"}
        self._run_settings: dict[tuple[str | None, str | None], Settings] = {}

    def chain(self, style_id: str | None) -> list[Element]:
        """A style, then those that it is based on."""
        chain: list[Element] = []
        while style_id and (style := self._styles.get(style_id)) is not None and len(chain) < _MAX_DEPTH:
            chain.append(style)
            style_id = setting(style, "basedOn")
        return chain

    def of_run(self, run: Element, paragraph_style: str | None) -> Settings:
        key = setting(run, "rPr/rStyle"), paragraph_style
        if key not in self._run_settings:
            styles = self.chain(key[0]) + self.chain(paragraph_style)
            self._run_settings[key] = {item.tag: item for style in styles[::-1] for item in style.iterfind("rPr/*")}
        return self._run_settings[key] | {item.tag: item for own in run.findall("rPr") for item in own}


def inherited(chain: Sequence[Element], path: str) -> str | None:
    """`chain` is a paragraph and its styles."""
    return next((value for element in chain if (value := setting(element, f"pPr/{path}")) is not None), None)


def heading_level(chain: Sequence[Element]) -> int | None:
    if level := inherited(chain, "outlineLvl"):
        return int(level) + 1 if int(level) < _BODY_TEXT_LEVEL else None
    # Built-in styles keep their English names in every language.
    names = (re.fullmatch(r"title|heading (\d)", _name(style)) for style in chain[1:])
    return next((int(name[1] or 1) for name in names if name), None)


def is_code(chain: Sequence[Element]) -> bool:
    return len(chain) > 1 and bool(_CODE_STYLE.search(_name(chain[1])))


def _name(style: Element) -> str:
    return (setting(style, "name") or "").lower()

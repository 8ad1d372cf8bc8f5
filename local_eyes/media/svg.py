"""An SVG file as a picture. resvg runs no script and has no network code; references to files are taken out first."""

import io
import math
import re
import tempfile
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from PIL import Image, ImageFont

_SVG = "{http://www.w3.org/2000/svg}"
_PIXELS_PER_UNIT = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96, "em": 16}
# Pixels. A drawing with no size of its own gets the first, and a larger one than the second is scaled down to it.
USUAL_SIDE, LONGEST_SIDE = 1024, 6000
# One of these comes with every desktop system, and with most containers that have fonts at all.
_SANS = ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans", "Noto Sans", "Roboto", "Ubuntu", "Cantarell")
_MONOSPACE = ("Courier New", "Menlo", "Liberation Mono", "DejaVu Sans Mono", "Noto Sans Mono")
_BLOCKS = ("br", "p", "div", "li", "tr")
_DEFINITION = re.compile(r"(?<![\w-])(--[\w-]{1,80})\s{0,9}:([^;{}]*);?")
_USE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,((?:[^()]|\((?:[^()]|\([^()]*\))*\))*))?\)")
# These bound how far variables can make a file grow, and how deep they nest.
MOST_VARIABLES, LONGEST_VALUE = 200, 120

LEFT_OUT = "The SVG refers to other files or addresses. They were not loaded, so parts of it may be missing."
NO_FONTS = (
    "This machine has no common font, so the SVG's text was drawn in a built-in one that has little beyond ASCII. "
    "Install DejaVu, Liberation or Noto fonts."
)


def is_svg(file: BinaryIO) -> bool:
    """By its first element. The file is left at its start."""
    file.seek(0)
    try:
        is_markup = file.read(256).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")
        file.seek(0)
        return is_markup and _name(next(ElementTree.iterparse(file, ("start",)))[1]) == "svg"
    except (ElementTree.ParseError, ValueError, LookupError):
        return False
    finally:
        file.seek(0)


def render_svg(file: BinaryIO) -> Image.Image:
    """With what could not be drawn under `info["warnings"]`. Raises SyntaxError or ValueError for a damaged file."""
    root = ElementTree.parse(file).getroot()
    for element in root.iter():  # Markup that was cut from a web page has no namespace.
        element.tag = element.tag if element.tag.startswith("{") else _SVG + element.tag
    _fill_in_variables(root)
    warnings = [LEFT_OUT] * _drop_references(root)
    _html_as_text(root)
    options = _sized(root) | {"svg_string": ElementTree.tostring(root, encoding="unicode")}
    if root.find(f".//{_SVG}text") is None:
        image = _render(skip_system_fonts=True, **options)
    elif sans := _installed(_SANS):
        has_code = "monospace" in options["svg_string"]
        image = _render(**_families(sans, (has_code and _installed(_MONOSPACE)) or sans), **options)
    else:
        warnings.append(NO_FONTS)
        font: Any = ImageFont.load_default(16)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "font.ttf")
            path.write_bytes(font.font_bytes)
            image = _render(font_files=[str(path)], **_families(font.font.family, font.font.family), **options)
    image.format, image.info["warnings"] = "SVG", tuple(warnings)
    return image


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _render(**options: Any) -> Image.Image:
    from resvg_py import svg_to_bytes

    return Image.open(io.BytesIO(svg_to_bytes(dpi=96, **options)), formats=("PNG",))


def _families(sans: str, monospace: str) -> dict[str, str]:
    """resvg draws nothing where a generic family names a font that is missing. A sans reads best in place of any."""
    generic = ("font", "serif", "sans_serif", "cursive", "fantasy")
    return {f"{name}_family": sans for name in generic} | {"monospace_family": monospace}


@cache
def _installed(families: tuple[str, ...]) -> str | None:
    """The first that resvg finds. Looking through the system's fonts is slow, so one picture tries them all."""
    rows = "".join(f'<text y="{20 * n + 15}" font-family="{name}">M</text>' for n, name in enumerate(families))
    sheet = f'<svg xmlns="{_SVG[1:-1]}" width="20" height="{20 * len(families)}">{rows}</svg>'
    inked = _render(svg_string=sheet, **_families("none", "none")).getbbox()
    return families[inked[1] // 20] if inked else None


def _fill_in_variables(root: Element) -> None:
    """resvg knows no CSS variables, and paints black in their place. Each gets its first value in the file."""
    sheets = list(root.iter(f"{_SVG}style"))
    styles = [element.get("style", "") for element in root.iter()] + [sheet.text or "" for sheet in sheets]
    defined = dict(reversed(_DEFINITION.findall(";".join(styles))))
    known: dict[str, str] = {}

    def value_of(use: re.Match[str]) -> str:
        name = use[1]
        if name in defined and name not in known and len(known) < MOST_VARIABLES:
            known[name] = ""  # A variable may refer to itself.
            known[name] = filled(defined[name])
        value = (known[name] if name in known else filled(use[2] or "")).strip()
        return value if len(value) <= LONGEST_VALUE else ""

    def filled(text: str) -> str:
        return _USE.sub(value_of, text) if "var(" in text else text

    for sheet in sheets:
        sheet.text = filled(_DEFINITION.sub("", sheet.text or ""))
    for element in root.iter():
        if "style" in element.attrib:
            element.set("style", _DEFINITION.sub("", element.attrib["style"]))
        element.attrib = {name: filled(value) for name, value in element.attrib.items()}


def _drop_references(root: Element) -> bool:
    """Leaves those within the file, and data URLs. Returns whether anything that is drawn was dropped."""
    dropped = False
    for element in root.iter():
        for name, value in list(element.attrib.items()):
            # An image's `#x` is taken for the name of a file.
            own = re.match(r"\s*data:[^,]*,", value) or (value.startswith("#") and _name(element) != "image")
            if name.rpartition("}")[2] == "href" and not own:
                del element.attrib[name]
                dropped |= _name(element) not in ("a", "script")
    ids = {f"#{element.get('id')}" for element in root.iter()}
    for element in root.iter(f"{_SVG}feImage"):
        element.attrib = {k: v for k, v in element.attrib.items() if not v.startswith("#") or v in ids}
    return dropped


def _html_as_text(root: Element) -> None:
    """Mermaid and others write their labels as HTML, which resvg leaves out. They become centred lines of text."""
    for parent in list(root.iter()):
        for holder in parent.findall(f"{_SVG}foreignObject") if _name(parent) != "switch" else ():
            for block in (element for element in holder.iter() if _name(element) in _BLOCKS):
                block.tail = "\n" + (block.tail or "")
            lines = [" ".join(line.split()) for line in "".join(holder.itertext()).splitlines() if line.strip()]
            x, y, wide, tall = (_length(holder.get(name)) or 0 for name in ("x", "y", "width", "height"))
            transform = holder.get("transform", "")
            holder.clear()
            holder.tag, holder.attrib = f"{_SVG}g", {"transform": transform}
            for number, line in enumerate(lines):
                place = {"x": str(x + wide / 2), "y": str(y + tall * (number + 0.5) / len(lines)), "dy": "0.35em"}
                ElementTree.SubElement(holder, f"{_SVG}text", place, style="text-anchor:middle;stroke:none").text = line


def _length(text: str | None) -> float | None:
    found = re.fullmatch(r"\s*([+-]?\d*\.?\d+(?:e[+-]?\d\d?)?)\s*([a-z]*)\s*", text or "")
    return float(found[1]) * _PIXELS_PER_UNIT[found[2]] if found and found[2] in _PIXELS_PER_UNIT else None


def _sized(root: Element) -> dict[str, Any]:
    """Gives the drawing a size that is known before memory is taken for it, and returns the options that go with it."""
    wide, tall = (max(0, _length(root.get(name)) or 0) for name in ("width", "height"))
    view = [_length(number) or 0 for number in re.split(r"[\s,]+", root.get("viewBox", "").strip())]
    if not (wide and tall) and len(view) == 4 and min(view[2:]) > 0:
        scale = (
            wide / view[2] or tall / view[3] or (1 if max(view[2:]) >= USUAL_SIDE / 4 else USUAL_SIDE / max(view[2:]))
        )
        wide, tall = scale * view[2], scale * view[3]
    if not (wide and tall) or not math.isfinite(wide * tall):
        return {"width": USUAL_SIDE, "height": USUAL_SIDE}
    root.attrib |= {"width": str(wide), "height": str(tall)}
    return {"width": LONGEST_SIDE, "height": LONGEST_SIDE} if max(wide, tall) > LONGEST_SIDE else {}

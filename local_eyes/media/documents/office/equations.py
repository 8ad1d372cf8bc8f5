"""An Office equation as one line with the same value. The libraries for this write LaTeX, which is not plain text."""

import re
import unicodedata
from collections.abc import Callable
from xml.etree.ElementTree import Element

from local_eyes.engines.page.notation import lowered, raised
from local_eyes.media.documents.office.package import is_on, setting

# A number or a letter needs no brackets. `2a` does: 1/2a could be read either way.
_ATOM = re.compile(r"\d+(?:[.,]\d+)?|[^\W\d]|∞")
_SCRIPTS = re.compile("[⁰¹²³⁴-ₜʰ-ʸˡ-ˣᵃ-ᵢᶜ-ᶻⱼ\u0300-\u036f\u20d0-\u20ff′]+$")
_ENDS_IN_OPERAND = re.compile(r"[\w)\]|!′]$")
_BEGINS_WITH_OPERAND = re.compile(r"[\w(\[√∛∜∑∏∫!]")
_ROOTS = {"": "√", "2": "√", "3": "∛", "4": "∜"}
# These reach over whatever follows them, unless they stand in brackets.
_OPEN_ENDED = ("f", "rad", "nary")


def write_equation(equation: Element) -> str:
    lines = equation.findall("oMath") or [equation]
    return "; ".join(" ".join(_row(line).split()) for line in lines)


def _row(parent: Element | None) -> str:
    terms = [(node.tag, text) for node in (() if parent is None else parent) if (text := _term(node))]
    line = ""
    for (tag, text), (_, following) in zip(terms, [*terms[1:], ("", "")], strict=False):
        is_after_operand = bool(_ENDS_IN_OPERAND.search(line))
        if tag == "f" and re.search(r"(?<![\w.])\d+$", line) and re.fullmatch(r"\d+/\d+", text):
            text = f" {text}"  # a mixed number
        elif (tag in _OPEN_ENDED and _BEGINS_WITH_OPERAND.match(following)) or (
            tag == "f" and (is_after_operand or line.endswith(("/", "÷")))
        ):
            text = f"({text})"
        elif tag == "func" and is_after_operand:
            text = f" {text}"
        line += text
    return line


def _term(node: Element) -> str:
    if node.tag == "t":
        # PowerPoint stores a variable as a mathematical italic letter.
        return re.sub(
            "[ℎ\U0001d400-\U0001d7ff]", lambda match: unicodedata.normalize("NFKC", match[0]), node.text or ""
        )
    if node.tag.endswith("Pr") or node.tag in ("del", "moveFrom") or node.find(f"{node.tag}Pr/ctrlPr/del") is not None:
        return ""
    return _WRITERS.get(node.tag, _row)(node)


def _part(node: Element, name: str) -> str:
    return _row(node.find(name)).strip()


def _option(node: Element, name: str, default: str) -> str:
    value = setting(node, f"{node.tag}Pr/{name}")
    return default if value is None else value


def _grouped(text: str) -> str:
    bare = _SCRIPTS.sub("", text)
    return text if not bare or _ATOM.fullmatch(bare) or _is_bracketed(bare) else f"({text})"


def _is_bracketed(text: str) -> bool:
    """Whether its first bracket is closed by its last character."""
    depth = 0
    for index, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if depth <= 0:
            return 0 < index == len(text) - 1
    return False


def _limits(node: Element) -> str:
    return lowered(_part(node, "sub")) + raised(_part(node, "sup"))


def _base(node: Element) -> str:
    """Word raises only the last character of plain letters, and the whole of anything built."""
    text = _part(node, "e")
    is_plain = all(child.tag in ("r", "ctrlPr") for child in node.iterfind("e/*"))
    is_name = is_plain and (text.isalpha() or text in (")", "]", "}", "|"))
    return text if is_name or (is_plain and text.isalnum() and not text[-1].isdigit()) else _grouped(text)


def _fraction(node: Element) -> str:
    above, below = _grouped(_part(node, "num")), _grouped(_part(node, "den"))
    return f"{above}; {below}" if _option(node, "type", "") == "noBar" else f"{above}/{below}"


def _root(node: Element) -> str:
    degree = "" if is_on(setting(node, "radPr/degHide")) else _part(node, "deg")
    inside = _part(node, "e")
    if degree not in _ROOTS:
        return f"{_grouped(inside)}^(1/{_grouped(degree)})"
    return _ROOTS[degree] + (f"({inside})" if _SCRIPTS.search(inside) else _grouped(inside))


def _delimited(node: Element) -> str:
    inside = _option(node, "sepChr", "|").join(_row(item).strip() for item in node.iterfind("e"))
    opening, closing = _option(node, "begChr", "("), _option(node, "endChr", ")")
    is_binomial = opening == "(" and len(node.findall("e/*")) == 1 and setting(node, "e/f/fPr/type") == "noBar"
    return f"C({inside.replace('; ', ', ')})" if is_binomial else opening + inside + closing


def _function(node: Element) -> str:
    argument = _part(node, "e")
    return _part(node, "fName") + (argument if _is_bracketed(argument) else f"({argument})")


def _big_operator(node: Element) -> str:
    operand = _part(node, "e")
    is_sum = bool(re.search(r"(?<=.)[-+−]", operand))
    return f"{_option(node, 'chr', '∫')}{_limits(node)} {_grouped(operand) if is_sum else operand}"


def _matrix(node: Element) -> str:
    rows = (", ".join(_row(cell).strip() for cell in row.iterfind("e")) for row in node.iterfind("mr"))
    return "; ".join(rows) if node.find("mr") is not None else _row(node)


_WRITERS: dict[str, Callable[[Element], str]] = {
    "f": _fraction,
    "rad": _root,
    "d": _delimited,
    "func": _function,
    "nary": _big_operator,
    "m": _matrix,
    "eqArr": lambda node: "; ".join(_row(line).replace("&", "").strip() for line in node.iterfind("e")),
    "sSup": lambda node: _base(node) + _limits(node),
    "sSub": lambda node: _base(node) + _limits(node),
    "sSubSup": lambda node: _base(node) + _limits(node),
    "sPre": lambda node: _limits(node) + _base(node),
    "limLow": lambda node: f"{_part(node, 'e')}_({_part(node, 'lim')})",
    "limUpp": lambda node: f"{_part(node, 'e')}^({_part(node, 'lim')})",
    "acc": lambda node: _grouped(_part(node, "e")) + _option(node, "chr", "\u0302"),
    "bar": lambda node: _grouped(_part(node, "e")) + ("\u0305" if _option(node, "pos", "") == "top" else "\u0332"),
    "groupChr": lambda node: _grouped(_part(node, "e")),
    "box": lambda node: _part(node, "e"),
    "phant": lambda node: _part(node, "e") if is_on(_option(node, "show", "")) else "",
}

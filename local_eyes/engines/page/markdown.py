"""A page's tree as Markdown. What the page says stays text: nothing in it becomes markup."""

import re
from collections.abc import Iterable, Iterator, Sequence

from local_eyes.engines.page.figures import Chart, Diagram, chart_rows, diagram_mermaid
from local_eyes.engines.page.model import Node, Paragraph, Region, Table
from local_eyes.engines.page.rows import unwrapped

DEEPEST_HEADING = 6
LIST_INDENT = "    "

_INLINE = re.compile(r"[`*]|\\(?=[^\w\s])|(?<![^\W_])_(?!\()|_(?![^\W_]|\()|<(?=[a-zA-Z/!?])|\](?=[(\[:])|&(?=#?\w+;)")
_OPENING = re.compile(r"^( *\d*)((?<!\d)(?:#+(?= |$)|[>|]|[-+](?= )|[-=]{3}|~~~)|(?<=\d)[.)](?= ))", re.MULTILINE)
_NUMBERED = re.compile(r"\d+[.)]")


def write_markdown(nodes: Iterable[Node]) -> str:
    parts: list[str] = []
    depths: list[int] = []  # of the list items that are open
    in_run = False
    for node in _written(nodes):
        if isinstance(node, Paragraph) and node.role == "item":
            in_list = bool(depths)
            depths = [*(depth for depth in depths if depth < node.level), node.level]
            parts += ["\n" if in_list else "\n\n", LIST_INDENT * (len(depths) - 1) + _item(node)]
        else:
            depths = []
            # Short lines of one block, such as an address, stay together.
            is_line = isinstance(node, Paragraph) and node.role == "text" and bool(node.lines) and not node.wrapped
            joins = is_line and in_run and isinstance(node, Paragraph) and not node.spaced
            parts += ["  \n" if joins else "\n\n", _block(node)]
        in_run = not depths and is_line
    return "".join(parts[1:])


def _written(nodes: Iterable[Node]) -> Iterator[Paragraph | Table | Chart | Diagram]:
    for node in nodes:
        if isinstance(node, Region):
            # A figure that was measured stands for its scattered labels.
            figures = [child for child in node.children if isinstance(child, Diagram) or _has_values(child)]
            yield from _written(figures or [child for child in node.children if not isinstance(child, Chart)])
        elif isinstance(node, Table | Chart | Diagram) or (isinstance(node, Paragraph) and node.text.strip()):
            yield node


def _has_values(node: Node) -> bool:
    return isinstance(node, Chart) and any(series.points for series in node.series)


def _block(node: Paragraph | Table | Chart | Diagram) -> str:
    if isinstance(node, Table):
        return _table(node.rows)
    if isinstance(node, Chart):
        title = " ".join(
            filter(None, [node.title, f"({node.kind} chart{f' of {node.y_label}' if node.y_label else ''})"])
        )
        return "\n\n".join(filter(None, [_prose(title), _table(chart_rows(node)), _prose(node.note or "")]))
    if isinstance(node, Diagram):
        return "\n\n".join(filter(None, [_fenced(diagram_mermaid(node), "mermaid"), _prose(node.note or "")]))
    if node.role == "code":
        return _fenced(node.text)
    text = f"{node.marker} {node.text}".strip()
    if node.role == "heading":
        return "#" * min(max(node.level, 1), DEEPEST_HEADING) + " " + _inline(unwrapped(text.splitlines()))
    return _prose(unwrapped(text.splitlines()) if node.wrapped else text)


def _item(item: Paragraph) -> str:
    text = _prose(unwrapped(item.text.splitlines()))
    if _NUMBERED.fullmatch(item.marker):
        return f"{item.marker} {text}"
    is_bullet = not any(char.isalnum() or char in "☑☐☒✓✗" for char in item.marker)
    return f"- {text}" if is_bullet else f"- {_prose(item.marker + ' ').strip()} {text}"


def _inline(text: str) -> str:
    return _INLINE.sub(r"\\\g<0>", text)


def _prose(text: str) -> str:
    lines = "  \n".join(line.strip() for line in _inline(text).splitlines())
    return _OPENING.sub(r"\1\\\2", lines)


def _fenced(code: str, language: str = "") -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}{language}\n{code.strip(chr(10))}\n{fence}"


def _table(rows: Sequence[Sequence[str]]) -> str:
    """Markdown has one header row, so the first row is it."""
    lines = [
        "| " + " | ".join(_inline(" ".join(cell.split())).replace("|", "\\|") for cell in row) + " |" for row in rows
    ]
    return "\n".join([*lines[:1], "|" + "---|" * len(rows[0]), *lines[1:]]) if rows else ""

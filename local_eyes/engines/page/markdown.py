"""A page's tree as Markdown. What the page says stays text: nothing in it becomes markup."""

import re
from collections.abc import Iterable, Iterator, Sequence

from local_eyes.engines.page.figures import Chart, Diagram, chart_rows, diagram_mermaid
from local_eyes.engines.page.model import Node, Paragraph, Region, Table
from local_eyes.engines.page.rows import unwrapped

DEEPEST_HEADING = 6
LIST_INDENT = "    "

_INLINE_MARKUP = re.compile(
    r"[`*]|\\(?=[^\w\s])|(?<![^\W_])_(?!\()|_(?![^\W_]|\()|<(?=[a-zA-Z/!?])|\](?=[(\[:])|&(?=#?\w+;)"
)
_BLOCK_MARKUP = re.compile(r"^( *\d*)((?<!\d)(?:#+(?= |$)|[>|]|[-+](?= )|[-=]{3}|~~~)|(?<=\d)[.)](?= ))", re.MULTILINE)
_NUMBERED = re.compile(r"\d+[.)]")


def write_markdown(nodes: Iterable[Node]) -> str:
    parts: list[str] = []
    depths: list[int] = []  # of the list items that are open
    after_line = False
    for node in _leaves(nodes):
        if isinstance(node, Paragraph) and node.role == "item":
            separator = "\n" if depths else "\n\n"
            depths = [*(depth for depth in depths if depth < node.level), node.level]
            parts += [separator, LIST_INDENT * (len(depths) - 1) + _item(node)]
        else:
            depths = []
            # Short lines of one block, such as an address, stay together.
            joins = after_line and isinstance(node, Paragraph) and _is_short_line(node) and not node.spaced
            parts += ["  \n" if joins else "\n\n", _block(node)]
        after_line = isinstance(node, Paragraph) and _is_short_line(node)
    return "".join(parts[1:])


def _is_short_line(paragraph: Paragraph) -> bool:
    return paragraph.role == "text" and bool(paragraph.lines) and not paragraph.wrapped


def _leaves(nodes: Iterable[Node]) -> Iterator[Paragraph | Table | Chart | Diagram]:
    for node in nodes:
        if isinstance(node, Region):
            # A figure that was measured stands for its scattered labels.
            figures = [child for child in node.children if isinstance(child, Diagram) or _has_values(child)]
            yield from _leaves(figures or [child for child in node.children if not isinstance(child, Chart)])
        elif isinstance(node, Table | Chart | Diagram) or (isinstance(node, Paragraph) and node.text.strip()):
            yield node


def _has_values(node: Node) -> bool:
    return isinstance(node, Chart) and any(series.points for series in node.series)


def _block(node: Paragraph | Table | Chart | Diagram) -> str:
    if isinstance(node, Table):
        return _table(node.rows)
    if isinstance(node, Chart):
        kind = f"({node.kind} chart of {node.y_label})" if node.y_label else f"({node.kind} chart)"
        title = f"{node.title} {kind}" if node.title else kind
        return "\n\n".join(filter(None, [_prose(title), _table(chart_rows(node)), _prose(node.note or "")]))
    if isinstance(node, Diagram):
        return "\n\n".join(filter(None, [_fenced(diagram_mermaid(node), "mermaid"), _prose(node.note or "")]))
    if node.role == "code":
        return _fenced(node.text)
    text = f"{node.marker} {node.text}".strip()
    if node.role == "heading":
        return "#" * min(max(node.level, 1), DEEPEST_HEADING) + " " + _escaped(unwrapped(text.splitlines()))
    return _prose(unwrapped(text.splitlines()) if node.wrapped else text)


def _item(item: Paragraph) -> str:
    text = _prose(unwrapped(item.text.splitlines()))
    if _NUMBERED.fullmatch(item.marker):
        return f"{item.marker} {text}"
    is_bullet = not any(char.isalnum() or char in "☑☐☒✓✗" for char in item.marker)
    return f"- {text}" if is_bullet else f"- {_prose(item.marker + ' ').strip()} {text}"


def _escaped(text: str) -> str:
    return _INLINE_MARKUP.sub(r"\\\g<0>", text)


def _prose(text: str) -> str:
    lines = "  \n".join(line.strip() for line in _escaped(text).splitlines())
    return _BLOCK_MARKUP.sub(r"\1\\\2", lines)


def _fenced(code: str, language: str = "") -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}{language}\n{code.strip(chr(10))}\n{fence}"


def _table(rows: Sequence[Sequence[str]]) -> str:
    """Markdown has one header row, so the first row is it."""
    lines = [
        "| " + " | ".join(_escaped(" ".join(cell.split())).replace("|", "\\|") for cell in row) + " |" for row in rows
    ]
    return "\n".join([*lines[:1], "|" + "---|" * len(rows[0]), *lines[1:]]) if rows else ""

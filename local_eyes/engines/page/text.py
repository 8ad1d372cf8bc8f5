"""A page's tree as plain text: line breaks and indentation as they stand, and a tab between cells."""

from collections.abc import Iterable

from local_eyes.engines.page.model import Node, Paragraph, Table
from local_eyes.engines.page.tree import walk


def write_text(nodes: Iterable[Node]) -> str:
    parts: list[str] = []
    after_table = False
    for node in walk(nodes):
        if isinstance(node, Paragraph):
            lead = f"{node.marker} " if node.marker else ""
            parts += ["\n\n" if node.spaced or after_table else "\n", " " * node.indent + lead + node.text]
            after_table = False
        elif isinstance(node, Table) and node.printed is not None:
            parts += ["\n", node.printed]
        elif isinstance(node, Table):
            parts += ["\n\n", "\n".join("\t".join(" ".join(cell.split()) for cell in row) for row in node.rows)]
            after_table = True
    return "".join(parts[1:])

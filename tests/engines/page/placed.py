"""Lines and rules at known places, eight pixels a character."""

from local_eyes.engines.page.arrange import arrange
from local_eyes.engines.page.drawing import Drawing
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Table
from local_eyes.engines.page.tree import walk


def line(x, y, text, **fields):
    return Line(text, (x, y, x + 8 * len(text), y + 14), **fields)


def column(x, y, texts, step=20):
    return [line(x, y + step * row, text) for row, text in enumerate(texts)]


def cells(rows, across=150, down=30, top=0):
    return [
        line(10 + across * x, top + down * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell
    ]


def grid(xs, ys):
    return [(x, ys[0], x + 1, ys[-1]) for x in xs] + [(xs[0], y, xs[-1], y + 1) for y in ys]


def tables(lines, rules=()):
    return [
        list(map(list, node.rows)) for node in walk(arrange(lines, Drawing(tuple(rules)))) if isinstance(node, Table)
    ]

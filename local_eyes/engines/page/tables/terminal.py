"""Tables that a program printed in a terminal, with characters for rules or with spaces alone."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

Rows = tuple[tuple[str, ...], ...]

_BAR = re.compile("[│┃║|]")
_RULE = re.compile(r"[\s─-╿+|:=-]*[─━═=-]{3}[\s─-╿+|:=-]*")
_HEADER = re.compile(r" *[A-Z%][A-Z\d%/()_+. -]*")
FEWEST_ROWS = 3
FEWEST_SPACED_COLUMNS = 3


def printed_tables(text: Sequence[str]) -> Iterator[tuple[range, Rows]]:
    """Each table in these lines of monospace text, with the lines that it takes."""
    start = 0
    for drawn, group in groupby(text, key=lambda line: bool(_BAR.search(line) or _RULE.fullmatch(line))):
        lines = list(group)
        if drawn and (rows := _split_at_bars(lines)):
            yield range(start, start + len(lines)), rows
        elif not drawn:
            yield from _split_at_spaces(lines, start)
        start += len(lines)


def _split_at_bars(lines: list[str]) -> Rows:
    content = [line for line in lines if not _RULE.fullmatch(line)]
    bars = [{bar.start() for bar in _BAR.finditer(line)} for line in content]
    if len(content) < 2 or len(content) == len(lines) or not (shared := set.intersection(*bars)):
        return ()
    cuts = [-1, *sorted(shared), max(map(len, content))]
    columns = [[line[start + 1 : end].strip() for line in content] for start, end in pairwise(cuts)]
    filled = [column for column in columns if any(column)]
    return tuple(zip(*filled, strict=True)) if len(filled) > 1 else ()


def _split_at_spaces(lines: list[str], offset: int) -> Iterator[tuple[range, Rows]]:
    """Under a header in capitals, as `ps`, `docker` and `kubectl` print."""
    start = 0
    while start < len(lines):
        end = start + 1
        header = lines[start]
        if _HEADER.fullmatch(header) and "  " in header.strip():
            blank = {x for x, char in enumerate(header) if char == " " and header[:x].strip()}
            gaps = [set(range(*gap.span())) for gap in re.finditer(r"(?<=\S) {2,}(?=\S)", header)]
            while end < len(lines) and "  " in lines[end].strip():
                shared = {x for x in blank if lines[end][x : x + 1] in ("", " ")}
                if not all(gap & shared for gap in gaps):
                    break
                blank, end = shared, end + 1
            cuts = sorted(
                {max(found) for gap in re.finditer(" +", header) if (found := blank & set(range(*gap.span())))}
            )
            bounds = list(pairwise([0, *cuts, None]))
            columns = [[line[a:b].strip() for line in lines[start:end]] for a, b in bounds]
            if end - start >= FEWEST_ROWS and len(columns) >= FEWEST_SPACED_COLUMNS:
                yield range(offset + start, offset + end), tuple(zip(*columns, strict=True))
        start = end

"""Which baselines of a table are one row, as they are when a cell wraps."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from local_eyes.engines.imaging.geometry import Box, centre, width
from local_eyes.engines.page.tables.cell_text import continues_text, is_labelled, is_mostly_digits, is_numeric
from local_eyes.engines.page.tables.cells import TextRow
from local_eyes.engines.page.tables.rules import Rule, Rules

Record = list[TextRow]

# In text heights, from one baseline to the next: the loosest that wrapped lines are set, and lines that overlap.
WRAPPED_PITCH, OVERLAPPING_PITCH = 2.0, 0.9
# Wrapped lines are closer than this share of the distance between rows.
TIGHTER = 0.82
# Rows are steadily spaced when few distances lie between that share and this one.
STEADY = 0.9
# With this many ruled bands, the rules part the rows and not just the head from the body.
FEWEST_RULED_ROWS = 4
# Rules part sections, and not rows, when this share of the baselines lie in bands of several rows.
SECTION_SHARE = 0.2
MOST_HEADER_LINES, MOST_UNRULED_HEADER_LINES = 8, 3
# In text heights: the white space that makes a blank line.
BLANK_LINE = 1.0
# Of the table's width: the rule under its header.
FULL_RULE_SHARE = 0.85


def find_records(
    rows: list[TextRow], rules: Rules, box: Box, text_height: float, *, is_grid: bool
) -> tuple[list[Record], int]:
    """The table's rows, and how many of them are its header."""
    dividers = [_dividers(above, below, rules) for above, below in pairwise(rows)]
    bands: list[Record] = [[rows[0]]]
    for row, found in zip(rows[1:], dividers, strict=True):
        if found:
            bands.append([])
        bands[-1].append(row)
    head = _header_lines(rows, dividers, box, text_height)
    body_bands = 1 + sum(map(bool, dividers[head:]))
    # Without a grid, rules that part sections of several rows say nothing about the other bands.
    sections = sum(len(band) for band in bands if _holds_several(band, text_height))
    has_row_rules = body_bands + 1 >= FEWEST_RULED_ROWS and sections < SECTION_SHARE * len(rows)
    ruled = body_bands > 1 if is_grid else has_row_rules
    usual = _row_pitch(rows[head:])
    records: list[Record] = []
    header_rows = seen = 0
    for band in bands:
        in_head = max(0, head - seen)
        seen += len(band)
        records += _header_records(band[:in_head])
        header_rows = len(records) if in_head else header_rows
        body = band[in_head:]
        if body and ruled and not _holds_several(body, text_height):
            records.append(body)
        elif body:
            records += _unruled_records(body, usual, text_height)
    return records, header_rows or int(not rows[0].values)


def _dividers(above: TextRow, below: TextRow, rules: Rules) -> list[Rule]:
    """The rules between two baselines that pass some of their text, and do more than underline it."""
    lines = [line for row in (above, below) for cell in row.cells.values() for line in cell]
    return [
        rule
        for rule in rules.horizontal.between(above.middle, below.middle)
        if any(rule.start <= line.box[0] + rules.slack and line.box[2] - rules.slack <= rule.end for line in lines)
        and not any(abs(line.box[0] - rule.start) + abs(line.box[2] - rule.end) <= 2 * rules.slack for line in lines)
        and not any(
            line.box[1] + rules.slack < rule.place < line.box[3] - 2 * rules.slack
            for line in lines
            if rule.start < centre(line.box)[0] < rule.end
        )
    ]


def _header_lines(rows: list[TextRow], dividers: list[list[Rule]], box: Box, text_height: float) -> int:
    """How many baselines the header takes: those above the first full rule, or else above the first values."""
    first_values = next((index for index, row in enumerate(rows) if row.values), len(rows))
    for index, found in enumerate(dividers[:MOST_HEADER_LINES]):
        if sum(rule.end - rule.start for rule in found) >= FULL_RULE_SHARE * width(box):
            # Numbers may head columns, but under a line of names they are the first of many ruled rows.
            filled = sum(len(row.values) > 1 and 0 in row.cells for row in rows[: index + 1])
            if not filled or (filled == 1 and not (index and all(dividers[index : index + 2]))):
                return index + 1
            break
        above, below = rows[index : index + 2]
        is_loose = below.middle - above.middle > WRAPPED_PITCH * text_height
        is_named = 0 in above.cells and 0 in below.cells and not continues_text(above.texts[0], below.texts[0])
        if not found and not above.spans and len(above.cells) > 1 and is_named and (is_loose or index > 1):
            break  # the first rule lies in the body, as at a selected row
    rows_with_values = sum(bool(row.values) for row in rows)
    if first_values > min(MOST_HEADER_LINES, len(rows) - 1) or 2 * rows_with_values < len(rows):
        return 0
    # The body may open with a line in the first column alone, or with a cell that is centred on its numbers.
    while first_values > 1 and (
        set(rows[first_values - 1].cells) == {0} or _overlap(rows[first_values - 1], rows[first_values], text_height)
    ):
        first_values -= 1
    head = rows[:first_values]
    is_wrapped = any(0 not in row.cells for row in head) and not any(
        is_mostly_digits(text) and not is_numeric(text) for row in head for text in row.texts.values()
    )
    return first_values if first_values < 2 or (is_wrapped and first_values <= MOST_UNRULED_HEADER_LINES) else 1


def _header_records(rows: list[TextRow]) -> list[Record]:
    """A heading that spans has a row of its own; the other lines are names that wrap."""
    records: list[Record] = []
    for row in rows:
        spans = [span for above in records[-1] for span in above.spans.items()] if records else []
        if not records or any(sum(first <= column <= last for column in row.cells) > 1 for first, last in spans):
            records.append([])
        records[-1].append(row)
    return records


def _holds_several(band: Record, text_height: float) -> bool:
    """Numbers do not wrap, so a band with numbers under numbers is several rows. So is one with a blank line."""
    for above, below in pairwise(band):
        starts_row = 0 in below.cells and len(below.cells) > 1 and 0 in band[0].cells and not below.numeric
        if starts_row and below.box[1] - above.box[3] > BLANK_LINE * text_height:
            return True
    if sum(any(map(is_labelled, row.texts.values())) for row in band) > 1:
        return True
    named = [row for row in band if 0 in row.cells or len(row.numeric) < len(row.cells)]
    stacked = Counter(column for row in named for column in row.numeric if column)
    counts = [count for count in stacked.values() if count > 1]
    return len(counts) > 1 or max(counts, default=0) > 2


def _row_pitch(rows: list[TextRow]) -> float:
    """The usual distance from one row's last baseline to the next row's first."""
    fullest = max((len(row.cells) for row in rows), default=0)
    pitches = sorted(below.middle - above.middle for above, below in pairwise(rows) if 2 * len(below.cells) > fullest)
    everywhere = sorted(below.middle - above.middle for above, below in pairwise(rows))
    if len(pitches) < 2 or pitches[-1] < 0.6 * everywhere[-1]:
        pitches = everywhere
    usual = pitches[len(pitches) * 7 // 10] if pitches else 0
    # Where lines stand at all distances, as on a receipt, closeness says nothing.
    unclear = sum(TIGHTER * usual <= pitch < STEADY * usual for pitch in everywhere)
    return usual if unclear <= 0.25 * sum(pitch >= STEADY * usual for pitch in everywhere) else 0


def _unruled_records(rows: list[TextRow], usual: float, text_height: float) -> Iterator[Record]:
    record = [rows[0]]
    for row, following in zip(rows[1:], [*rows[2:], None], strict=False):
        # The first line of a cell that is centred on the next row's numbers.
        opens = (
            following and _overlap(row, following, text_height) and any(following.numeric & r.numeric for r in record)
        )
        if opens or not _continues(record, row, usual, text_height):
            yield record
            record = []
        record.append(row)
    yield record


def _overlap(above: TextRow, below: TextRow, text_height: float) -> bool:
    return below.middle - above.middle < OVERLAPPING_PITCH * text_height and not set(above.cells) & set(below.cells)


def _continues(record: Record, row: TextRow, usual: float, text_height: float) -> bool:
    above = record[-1]
    pitch = row.middle - above.middle
    # A middle moves with the letters that rise and hang, so a line in lower case is allowed a little more.
    is_lower = all(text[0].islower() for text in row.texts.values()) and 0 not in row.cells
    if pitch > (WRAPPED_PITCH + 0.4 * is_lower) * text_height:
        return False
    if _overlap(above, row, text_height):
        return True
    stacked_numbers = sum(len(row.numeric & earlier.numeric) for earlier in record)
    if stacked_numbers or (0 in row.cells and row.values and any(earlier.values for earlier in record)):
        return False
    if pitch < TIGHTER * usual:
        return True
    if row.values and any(earlier.values for earlier in record):
        return False
    filled = {column: text for earlier in record for column, text in earlier.texts.items()}
    under = [(filled[column], text) for column, text in row.texts.items() if column in filled]
    if len(row.cells) == len(filled) == len(under):
        return len(under) == 1 and continues_text(*under[0])
    if 0 not in row.cells and not under:
        return set(filled) == {0}
    if 0 not in row.cells:
        return len(under) == len(row.cells) and not any(map(is_mostly_digits, row.texts.values()))
    return bool(under) and all(continues_text(*pair) for pair in under) and not filled.get(0, "").endswith(":")

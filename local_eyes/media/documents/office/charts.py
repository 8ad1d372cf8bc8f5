"""A chart's data as a table: the categories above, then a row for each series."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from local_eyes.engines.page.model import Table
from local_eyes.media.documents.office.content import table_of
from local_eyes.media.documents.office.numbers import write_number
from local_eyes.media.documents.office.package import is_on, setting
from local_eyes.media.documents.office.spans import one_line

# A point's index comes from the file. A worksheet has no more rows than this.
MAX_POINTS = 2**20


def chart_tables(chart: Element) -> Iterator[Table]:
    from_1904 = is_on(setting(chart, "date1904"))
    rows: list[list[str]] = []
    for name, categories, values in _series(chart):
        labels = ["", *_points(categories, from_1904)]
        if rows and rows[0] != labels:
            yield from _table(rows)
            rows = []
        rows = rows or [labels]
        rows += [
            [label, *_points(data, from_1904)] for label, data in zip((name, f"{name} size"), values, strict=False)
        ]
    yield from _table(rows)


def _table(rows: list[list[str]]) -> list[Table]:
    return table_of(rows) if rows and any(rows[0]) else table_of(rows[1:], header_rows=0)


def _series(chart: Element) -> Iterator[tuple[str, list[Element], list[list[Element]]]]:
    """Each with its name, its categories and its values."""
    for series in chart.iter("ser"):
        values = [found for tag in ("val", "yVal", "bubbleSize") if (found := series.findall(tag))]
        yield _name(series), series.findall("cat") + series.findall("xVal"), values
    # Waterfalls, funnels and the other newer kinds keep their data apart.
    data = {item.get("id"): item for item in chart.iterfind("chartData/data")}
    for series in chart.iter("series"):
        if (own := data.get(setting(series, "dataId"))) is not None:
            yield _name(series), own.findall("strDim"), [[item] for item in own.iterfind("numDim")]


def _name(series: Element) -> str:
    return one_line(" ".join(value.text or "" for value in series.iterfind("tx//v")))


def _points(sources: list[Element], from_1904: bool) -> list[str]:
    """By index, so that a gap keeps its place. Categories of several levels are joined, the outer first."""
    texts: dict[int, str] = {}
    count = 0
    for source in sources:
        for level in source.iter():
            count = max(count, int(setting(level, "ptCount") or level.get("ptCount") or 0))
            pattern = level.findtext("formatCode") or level.get("formatCode") or "General"
            is_numeric = level.tag.startswith("num") or source.tag == "numDim"
            for point in level.iterfind("pt"):
                text = one_line(point.findtext("v") or point.text or "")
                if is_numeric and text:
                    text = write_number(text, point.get("formatCode", pattern), from_1904)
                index = int(point.get("idx", len(texts)))
                texts[index] = f"{text} {texts.get(index, '')}".strip()
    return [texts.get(index, "") for index in range(min(MAX_POINTS, max(count, max(texts, default=-1) + 1)))]

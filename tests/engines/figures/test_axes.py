import pytest

from local_eyes.engines.figures.charts.dates import time_axis
from local_eyes.engines.figures.charts.scales import fit_scale
from local_eyes.engines.page.lines import Line


def scale_of(*texts):
    """Ticks from the top down, 50 pixels apart."""
    return fit_scale([Line(text, (0, 50 * n - 5, 30, 50 * n + 5)) for n, text in enumerate(texts)], vertical=True)


@pytest.mark.parametrize(
    ("texts", "at_25", "unit"),
    [
        (("1.2k", "800", "400", "0"), 1000, ""),
        (("40%", "20%", "0%", "−20%"), 30, "%"),
        (("$3M", "$2M", "$1M"), 2.5e6, "$"),
        (("3e6", "2e6", "1e6"), 2.5e6, ""),
        (("1,5", "1,0", "0,5"), 1.25, ""),
        (("3.000", "2.000", "1.000", "0"), 2500, ""),
        (("1.5 s", "1 s", "500 ms"), 1.25, "s"),
        (("10⁴", "10²", "10⁰"), 1000, ""),
        (("20", "10", "0", "10", "20"), 15, ""),  # lost minus signs
        (("2.0 -", "15", "1.0", "O.5", "0"), 1.75, ""),  # a tick mark, a lost point and a letter
    ],
)
def test_ticks_make_a_scale(texts, at_25, unit):
    scale = scale_of(*texts)
    assert (scale.value(25), scale.unit) == (pytest.approx(at_25), unit)


@pytest.mark.parametrize("texts", [("1", "2", "3", "4"), ("97", "41", "38", "2"), ("20", "10")])
def test_the_numbers_of_a_table_make_none(texts):
    assert scale_of(*texts) is None


@pytest.mark.parametrize(
    ("texts", "places", "place", "time"),
    [
        (("Nov", "Dec", "2024", "Feb"), (0, 30, 61, 92), 14, "2023-11-15"),
        (("Dec 22", "Jan 1", "Jan 11"), (0, 10, 20), 15, "01-06"),
        (("10/02/2024", "20/02/2024", "01/03/2024"), (0, 100, 200), 10, "2024-02-11"),
        (("22:00", "00:00", "02:00"), (0, 120, 240), 150, "00:30"),
    ],
)
def test_a_time_axis_names_only_what_its_labels_do(texts, places, place, time):
    assert time_axis(texts, places)(place) == time


def test_dates_that_could_be_days_or_months_make_no_axis():
    assert time_axis(("01/02/2024", "01/03/2024", "01/04/2024"), (0, 300, 600)) is None

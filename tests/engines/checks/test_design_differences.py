"""A build against its design: each difference is named with both values, the largest first."""

from pathlib import Path

from PIL import Image

from local_eyes import compare_ui

PAGES = Path(__file__).with_name("faults")


def changes(before, after):
    return compare_ui(PAGES / f"{before}.png", PAGES / f"{after}.png").changes


def test_a_sidebar_badges_and_dividers():
    sidebar, badges, dividers = changes("list", "list-bare")
    assert [(change.before, change.after) for change in (sidebar, badges, dividers)] == [
        ("#111111", "#fafafa"),
        ("#c6f7e2", "#eef1f5"),
        ("#d0d7e0", "none"),
    ]
    assert "sidebar" in sidebar.description
    assert "divider and 2 more" in dividers.description


def test_fill_border_radius_and_type():
    found = changes("sound", "restyled")
    told = {(change.description.split(" of the ")[0], change.after) for change in found}
    assert told == {
        ("The background", "#334e68"),
        ("The background", "#fffbea"),
        ("The border", "1px #486581"),
        ("The corner radius", "0px"),
        ("The font size", "25px"),
    }
    assert found[0].label == "header"


def test_sizes_and_gaps():
    told = " ".join(change.description for change in changes("sound", "gap-wide"))
    assert 'The card "Free" went from 138x82 to 133x82 px' in told
    assert 'The gap from the text "Taken" to the text "Booked" went from' in told


def test_compression_changes_no_style(tmp_path):
    for name in ("sound", "list"):
        Image.open(PAGES / f"{name}.png").save(copy := tmp_path / f"{name}.jpg", quality=75)
        assert compare_ui(PAGES / f"{name}.png", copy).changes == []


def test_a_page_with_close_dividers_is_the_same_as_itself(tmp_path):
    page = Image.open(PAGES / "list.png").convert("RGB")
    for offset, shade in enumerate(range(250, 190, -6)):
        page.paste(
            (shade,) * 3, (page.width // 3, page.height - 30 + offset, page.width - 20, page.height - 29 + offset)
        )
    page.save(tmp_path / "page.png")
    assert compare_ui(tmp_path / "page.png", tmp_path / "page.png").changes == []

import numpy as np
import pytest
from PIL import Image, ImageDraw

from local_eyes import read_ui
from tests.surfaces import DEMO, ROOT

FORM = DEMO / "broken_form.png"
PHONE = ROOT / "tests/engines/screen/pages/correct_phone.png"


def named(result, label):
    return next(element for element in result.elements if element.label == label)


def test_the_demo_form_is_read_with_no_model():
    result = read_ui(FORM)
    assert [(error.message, error.element) for error in result.errors] == [
        ("422 date_of_birth expected YYYY-MM-DD", "Date of birth"),
        ("Please enter a valid email address", "Email"),
        ("Passwords do not match", "Confirm password"),
    ]
    assert (named(result, "Email").value, named(result, "Email").state) == ("jane.doe@example", ["invalid"])
    assert (named(result, "Password").value, named(result, "Password").state) == (None, ["masked"])
    assert named(result, "I agree to the terms of service").state == ["checked"]
    assert [issue.kind for issue in result.layout_issues] == ["overflow"]
    assert (result.screen_summary, result.icon_names) == (None, [])


def test_boxes_in_a_region_are_those_of_the_whole_picture():
    part = read_ui(FORM, region=[150, 280, 620, 470])
    assert named(part, "Email") == named(read_ui(FORM), "Email")
    assert [error.element for error in part.errors] == ["Email"]


def test_a_jpeg_gives_the_same_types_values_states_and_errors(tmp_path):
    Image.open(FORM).convert("RGB").save(tmp_path / "form.jpg", quality=75)

    def facts(result):
        held = [(e.type, e.value, e.state) for e in result.elements if e.type != "icon"]
        return held, [error.message for error in result.errors]

    assert facts(read_ui(tmp_path / "form.jpg")) == facts(read_ui(FORM))


@pytest.mark.parametrize(("label", "value"), [("Email", "jane.doe@example"), ("Full name", "Jane Doe")])
def test_the_text_cursor_is_not_part_of_a_value(tmp_path, label, value):
    image = Image.open(FORM).convert("RGB")
    x0, y0, x1, y1 = named(read_ui(FORM), label).box
    inked = np.asarray(image.crop((x0 + 5, y0 + 5, x1 - 5, y1 - 5)).convert("L")) < 128
    x = x0 + 5 + int(np.flatnonzero(inked.any(0))[-1]) + 2
    ImageDraw.Draw(image).line((x, y0 + 11, x, y1 - 11), "black")
    image.save(tmp_path / "typing.png")
    assert named(read_ui(tmp_path / "typing.png"), label).value == value


def test_annotate_draws_the_boxes_on_a_new_file(tmp_path):
    first, second = (read_ui(FORM, annotate=True, output=tmp_path) for _ in range(2))
    assert first.annotated != second.annotated
    marked, plain = (Image.open(path).convert("RGB") for path in (first.annotated, FORM))
    x0, y0, x1, _ = named(first, "Full name").box
    assert marked.size == plain.size
    assert marked.getpixel(edge := ((x0 + x1) // 2, y0 - 1)) != plain.getpixel(edge)


def test_the_model_adds_a_grounded_summary_and_changes_nothing_measured(ollama):
    ollama.queue({"summary": "A sign-up form that rejects jane.doe@example.com with code E4711."})
    result, measured = read_ui(FORM), read_ui(FORM, use_model=False)
    assert result.screen_summary == "A sign-up form that rejects jane.doe@example with code E4711."
    assert "E4711" in result.meta.warnings[0]
    assert (result.elements, result.errors) == (measured.elements, measured.errors)
    (request,) = ollama.requests
    assert "invalid input: Email = jane.doe@example" in request.facts["measured"]


def test_the_model_names_icons_but_never_places_them(ollama, tmp_path):
    # In place of the house, which is named without a model.
    picture = Image.open(PHONE).convert("RGB")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((995, 138, 1063, 209), picture.getpixel((990, 170)))
    pen.line([(1018, 146), (1018, 166), (1003, 201), (1055, 201), (1040, 166), (1040, 146), (1018, 146)], "#0062d6", 6)
    pen.line([(1010, 185), (1048, 185)], "#0062d6", 6)
    picture.save(tmp_path / "flask.png", compress_level=1)
    ollama.queue({"summary": "Alert settings.", "icon_1": "flask"})
    result = read_ui(tmp_path / "flask.png")
    (icon,) = (element for element in result.elements if element.type == "icon")
    assert [name.model_dump() for name in result.icon_names] == [{"name": "flask", "box": icon.box, "source": "model"}]
    assert icon.label == ""
    assert set(ollama.requests[0].schema["properties"]) == {"summary", "icon_1"}


def test_a_blank_screen_is_not_given_to_the_model(ollama, tmp_path):
    Image.new("RGB", (400, 300), "white").save(tmp_path / "blank.png")
    result = read_ui(tmp_path / "blank.png")
    assert (result.elements, result.screen_summary, ollama.requests) == ([], None, [])
    assert "blank" in result.meta.warnings[0]


def test_a_tracebacks_carets_are_not_cut_off_text():
    assert read_ui(DEMO / "stacktrace.png").layout_issues == []


def test_a_table_keeps_its_empty_cells_and_its_place_in_the_whole_picture():
    result = read_ui(DEMO / "dashboard.png", region=(170, 165, 760, 470))
    (table,) = result.tables
    assert table.rows[1:] == [
        ["North", "640", "715", "", "820"],
        ["South", "410", "385", "450", "485"],
        ["East", "", "", "770", "805"],
    ]
    assert (result.size, table.box[0]) == ((760, 470), pytest.approx(209, abs=3))


def test_the_outline_has_every_label_in_far_fewer_characters():
    whole, short = read_ui(DEMO / "dashboard.png"), read_ui(DEMO / "dashboard.png", format="outline")
    assert [region.kind for region in whole.regions] == ["sidebar", "card", "card", "table"]
    assert all(f'"{element.label}"' in short.outline for element in whole.elements if element.label)
    assert len(short.model_dump_json()) < 0.4 * len(whole.model_dump_json())

from pathlib import Path

import pytest
from PIL import Image

from local_eyes import describe_image
from tests.asking import failure
from tests.pictures import saved_text
from tests.stand_ins import Gemini, Refusal, Reply


@pytest.fixture
def field(tmp_path):
    return saved_text(tmp_path / "field.png", "Email", "jane.doe@example")


def test_the_models_correction_never_replaces_what_was_measured(ollama, field):
    said = "jane.doe@example.com"
    ollama.queue(
        {
            "answer": f"It holds {said}.",
            "description": f"A form with {said} and the code 'ZX-4471'.",
            "key_details": [said, said, " "],
            "other_text": ["Email", said, "Call me back"],
        }
    )
    result = describe_image(field, question="What does the field hold?")
    assert said not in result.model_dump_json()
    assert result.answer == "It holds jane.doe@example."
    assert result.visible_text == ["Email", "jane.doe@example"]
    assert result.key_details == ["jane.doe@example"]
    assert [text.model_dump() for text in result.other_text] == [{"text": "Call me back", "source": "model"}]
    assert "ZX-4471" in result.meta.warnings[0]
    assert (result.meta.backend, result.meta.model, result.meta.attempts) == ("ollama", "gemma4:e4b", 1)
    assert ollama.requests[0].facts["question"] == "What does the field hold?"
    assert ollama.requests[0].facts["text"] == result.visible_text


def test_a_region_is_all_that_is_measured_and_shown(ollama, tmp_path):
    image = Image.new("RGB", (400, 200), "white")
    image.paste("#dc2626", (200, 0, 400, 200))
    image.save(tmp_path / "halves.png")
    result = describe_image(tmp_path / "halves.png", region="[250,20,350,120]")
    assert [color.model_dump() for color in result.colors] == [{"hex": "#dc2626", "name": "red", "share": 1.0}]
    assert (result.answer, result.description, result.visible_text) == (None, "stand-in text", [])
    assert ollama.requests[0].images[0].size == (100, 100)


def test_each_of_several_pictures_is_measured_and_shown(ollama, tmp_path):
    before, after = (saved_text(tmp_path / f"{word}.png", word) for word in ("Before", "After"))
    result = describe_image(before, question="What changed?", more_images=[after])
    assert (result.visible_text, result.more_images[0].visible_text) == (["Before"], ["After"])
    (chat,) = ollama.requests
    assert len(chat.images) == 2 and chat.facts["picture_2"]["text"] == ["After"]
    failure("bad_argument", describe_image, before, more_images=[after] * 8)


def test_text_that_is_left_out_is_reported(ollama, field, monkeypatch):
    monkeypatch.setattr("local_eyes.tools.describe_image.MAX_LISTED_CHARS", 10)
    ollama.queue({"description": "jane.doe@example.com"})
    result = describe_image(field)
    assert (result.visible_text, result.description) == (["Email"], "jane.doe@example")
    assert "extract_text" in result.meta.warnings[0]


def test_a_failure_is_never_cached(ollama, field):
    ollama.queue("no", "still no", "no")
    failure("invalid_reply", describe_image, field)
    result = describe_image(field)
    assert (result.meta.cached, result.meta.attempts) == (False, 2)


def test_without_a_model_it_gives_what_was_measured(field):
    result = describe_image(path=field, question="Is the address valid?")
    assert (result.answer, result.visible_text, result.charts, result.diagram) == (
        None,
        ["Email", "jane.doe@example"],
        [],
        None,
    )
    assert '2 lines, from "Email" on' in result.description
    assert "needs a model" in result.meta.warnings[-1]
    assert describe_image(path_or_url=field, question="Is the address valid?").meta.cached


def test_a_blind_model_is_never_asked(ollama, field, monkeypatch):
    ollama.blind = True
    monkeypatch.setenv("LOCAL_EYES_BACKEND", "ollama")
    assert "sight test" in failure("model_blind", describe_image, field).message
    monkeypatch.setenv("LOCAL_EYES_BACKEND", "auto")
    assert "sight test" in describe_image(field).meta.warnings[0]
    assert ollama.requests == []


def test_only_a_decoded_picture_reaches_the_model(ollama, tmp_path):
    (tmp_path / "secret.png").write_text("password=hunter2")
    failure("unsupported_media", describe_image, tmp_path / "secret.png")
    assert ollama.requests == []


def test_geminis_rate_limit_and_block(field, monkeypatch):
    with Gemini() as gemini:
        for name, value in gemini.environment.items():
            monkeypatch.setenv(name, value)
        gemini.queue(Reply("", stop="blocked"), Refusal(429, retry_after=0), {"kind": "ui"})
        assert "PROHIBITED_CONTENT" in failure("reply_blocked", describe_image, field).message
        assert describe_image(field).kind == "ui"


def test_a_chart_is_measured_and_the_model_cannot_overwrite_it(ollama):
    ollama.queue({"kind": "photo", "answer": "Q4"})
    result = describe_image(
        Path(__file__).parents[2] / "docs/profit.png", question="Which is best?", region="4,0,600,350"
    )
    (chart,) = result.charts
    assert (result.kind, chart.kind, chart.title, chart.y_label) == ("chart", "bar", "Profit by quarter", "Euros")
    assert {series.name: [point.y for point in series.points] for series in chart.series} == {
        "Online": pytest.approx([1200, 3400, 2100, 4300], abs=2 * chart.accuracy),
        "Retail": pytest.approx([800, -600, 1500, 2600], abs=2 * chart.accuracy),
    }
    assert ollama.requests[0].facts["charts"][2].startswith("Q1 | 1")


def test_a_diagram_is_described_from_its_edges():
    result = describe_image(Path(__file__).parents[1] / "engines/figures/pictures/states.png", use_model=False)
    assert {"from": "Idle", "to": "Busy", "label": "start", "directed": True} in result.diagram.model_dump()["edges"]
    assert result.description == 'A diagram of 4 nodes and 4 edges. Its arrows start at "●", and end at "Done".'

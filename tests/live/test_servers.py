import random
import re
from contextlib import closing
from dataclasses import replace

import pytest
from PIL import Image
from pydantic import BaseModel, Field

from local_eyes import describe_image
from local_eyes.ask import ask, ask_json, choose_model, sight
from local_eyes.ask.bounds import bounded
from local_eyes.ask.completion import complete
from local_eyes.ask.grounding import Measured
from local_eyes.ask.prompt import build_request
from local_eyes.settings import load_settings
from tests.asking import failure
from tests.pictures import saved_text

pytestmark = pytest.mark.live


@pytest.fixture
def model(each_server):
    return choose_model(load_settings())


def test_the_model_passes_the_sight_test(model):
    assert "smolvlm" in model.name
    assert model.server_version and model.digest
    assert sight._marker(model, passed=True).exists()


def test_it_fails_the_sight_test_when_the_picture_is_dropped(model, monkeypatch):
    monkeypatch.setattr(sight, "complete", lambda model, request: complete(model, replace(request, pictures=())))
    assert not sight._passes_one_try(model)


def test_the_schema_is_enforced_even_when_the_model_never_sees_it(model):
    schema = {"type": "object", "properties": {"zq": {"enum": ["vexil", "quorn"]}}, "required": ["zq"]}
    request = replace(build_request("", schema | {"additionalProperties": False}, None, ()), text="Say hello.")
    assert "".join(complete(model, request).text.split()) in ('{"zq":"vexil"}', '{"zq":"quorn"}')


def test_the_default_bounds_fit_in_a_grammar(model):
    rows = {"type": "array", "items": {"type": "object", "properties": {"name": {"type": "string"}}}}
    schema = bounded({"type": "object", "properties": {"rows": rows}}, require_all=True)
    with closing(model.stream(replace(build_request("", schema, None, ()), text="Say hello."))) as pieces:
        assert next(piece.text for piece in pieces if piece.text.strip()).strip().startswith("{")


def test_an_overflow_is_an_error_and_not_a_silent_cut(model):
    numbers = " ".join(map(str, random.Random(0).choices(range(10**6), k=model.context_tokens // 4)))
    failure("context_overflow", ask_json, model, {"type": "object"}, dict, "Add them.", facts={"numbers": numbers})


def test_a_corrected_email_does_not_replace_the_measured_one(each_server, tmp_path):
    picture = saved_text(tmp_path / "field.png", "Email", "jane.doe@example", size=(300, 110))

    class Reading(BaseModel):
        email: str = Field(max_length=40)

    model = choose_model(load_settings())
    said = ask(model, Reading, "What is the email address in the picture?", images=[Image.open(picture)]).reply.email
    assert "jane.doe@example.com" in said, "the model no longer makes the mistake that this test is about"
    assert addresses(Measured(["Email", "jane.doe@example"]).ground(said)) == ["jane.doe@example"]

    # The server has this picture encoded already, so the whole tool costs little more.
    result = describe_image(picture, question="What is the email address?")
    assert (result.meta.backend, result.visible_text) == (each_server, ["Email", "jane.doe@example"])
    assert result.description and result.answer
    for prose in (result.answer, result.description, *result.key_details):
        assert not addresses(prose) or "jane.doe@example" in addresses(prose)


def addresses(prose):
    return re.findall(r"jane\.doe@example[\w.]*(?<!\.)", prose)

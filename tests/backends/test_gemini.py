import pytest

from local_eyes.ask import ask_json
from tests.asking import GOOD, ask_verdict, failure, model_at
from tests.stand_ins import Gemini, Refusal


@pytest.mark.parametrize(("name", "thinking_is_set"), [("gemma-4-31b-it", True), ("gemini-flash-latest", False)])
def test_only_gemma_4_is_given_a_thinking_level(name, thinking_is_set):
    with Gemini() as gemini:
        ask_verdict(model_at(gemini, gemini_model=name))
    assert gemini.paths == [f"/v1beta/models/{name}:streamGenerateContent?alt=sse"]
    assert ("thinkingConfig" in gemini.requests[0].body["generationConfig"]) == thinking_is_set


def test_a_model_without_system_instructions_gets_them_in_the_turn():
    with Gemini() as gemini:
        gemini.queue(Refusal(400, "Developer instruction is not enabled for models/gemma-3-27b-it"), GOOD)
        ask_verdict(model_at(gemini))
    first, second = gemini.requests
    assert "systemInstruction" in first.body and "systemInstruction" not in second.body
    assert second.text == first.text


def test_a_large_list_bound_is_left_to_validation():
    lists = {"rows": {"type": "array"}, "top": {"type": "array", "maxItems": 3}}
    with Gemini() as gemini:
        ask_json(model_at(gemini), {"type": "object", "properties": lists}, dict, "List them.")
    assert gemini.requests[0].schema["properties"] == lists


def test_a_bare_400_is_taken_for_a_refused_schema():
    with Gemini() as gemini:
        gemini.queue(Refusal(400, "Request contains an invalid argument."), GOOD)
        assert "would not enforce" in ask_verdict(model_at(gemini)).warnings[0]


def test_a_spent_daily_quota_is_not_waited_for():
    with Gemini() as gemini:
        gemini.queue(Refusal(429, "quota", retry_after=40, code="GenerateRequestsPerDayPerProjectPerModel-FreeTier"))
        assert "tomorrow" in failure("rate_limited", ask_verdict, model_at(gemini)).fix

"""One request and its streamed reply: waits out rate limits, and hangs up on a model that repeats itself."""

import re
from contextlib import closing
from dataclasses import dataclass, replace
from time import sleep

from local_eyes.backends import failures
from local_eyes.backends.contract import THINKING_TOKENS, ChatRequest, Model, SchemaRefusedError, Stop
from local_eyes.backends.retries import wait_before_retry
from local_eyes.errors import LocalEyesError

MIN_REPEATS = 12  # A receipt may list the same row a few times; a dozen in a row is a loop.
MIN_LOOP_CHARS = 240
MAX_PERIOD_CHARS = 300
CHECK_EVERY_CHARS = 64
MAX_CHARS_PER_TOKEN = 6  # Above any language's average, so only a server with no token limit of its own is cut.

_BLANK_TAIL = re.compile(r"\s{96}\Z")


@dataclass(frozen=True)
class Completion:
    text: str
    reasoning: str
    stop: Stop
    reason: str = ""
    schema_refusal: str = ""


def complete(model: Model, request: ChatRequest, tolerance: int = 1) -> Completion:
    """`tolerance` multiplies how much repetition passes for real content."""
    waits: list[float] = []
    refusal = ""
    while True:
        try:
            return replace(_collect(model, request, tolerance), schema_refusal=refusal)
        except SchemaRefusedError as error:
            if not request.enforce:
                message = f"{model.name} refused the request: {error}."
                raise LocalEyesError("model_unavailable", message, "Use another model.") from None
            request, refusal = replace(request, enforce=False), str(error)
        except LocalEyesError as error:
            if (wait := wait_before_retry(error, waits)) is None:
                raise
            waits.append(wait)
            sleep(wait)


def _collect(model: Model, request: ChatRequest, tolerance: int) -> Completion:
    text, reasoning, checked = "", "", 0
    longest = (request.reply_tokens + THINKING_TOKENS) * MAX_CHARS_PER_TOKEN
    with closing(model.stream(request)) as chunks:
        for chunk in chunks:
            text += chunk.text
            reasoning += chunk.reasoning
            if chunk.stop:
                return Completion(text, reasoning, chunk.stop, chunk.reason)
            if (length := len(text) + len(reasoning)) > longest:
                return Completion(text, reasoning, "truncated")
            if length - checked >= CHECK_EVERY_CHARS:
                checked = length
                if is_looping(text if chunk.text else reasoning, tolerance):
                    return Completion(text, reasoning, "repeating")
    raise failures.broke_off(model, "the stream ended early")


def is_looping(text: str, tolerance: int = 1) -> bool:
    """Whether the text ends in one stretch repeated many times, or in a long run of blanks."""
    if _BLANK_TAIL.search(text[-MIN_LOOP_CHARS:]):
        return True
    for period in range(1, MAX_PERIOD_CHARS + 1):
        span = tolerance * max(MIN_LOOP_CHARS, MIN_REPEATS * period)
        if span > len(text):
            break
        if text[-1] == text[-1 - period] and text[-span + period :] == text[-span:-period]:
            return True
    return False

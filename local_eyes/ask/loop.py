"""Ask, validate, and retry once with the exact error. A second failure is reported, never patched over."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from local_eyes.ask.bounds import bounded, pointers_at_limit
from local_eyes.ask.completion import Completion, complete
from local_eyes.ask.parsing import json_objects
from local_eyes.ask.pictures import prepare
from local_eyes.ask.prompt import build_request, build_retry
from local_eyes.backends.contract import Model, Schema
from local_eyes.backends.failures import WITHOUT_A_MODEL, quote
from local_eyes.errors import LocalEyesError

if TYPE_CHECKING:
    from PIL.Image import Image

T = TypeVar("T")
ReplyType = TypeVar("ReplyType", bound=BaseModel)

RETRY_LOOP_TOLERANCE = 4  # Repetition that comes twice may really be in the material.
MAX_LISTED_ERRORS = 10

_UNFINISHED = {
    "truncated": "The reply was cut off at the length limit.",
    "repeating": "The reply kept repeating itself and was stopped.",
}


@dataclass(frozen=True)
class ValidatedReply(Generic[T]):
    reply: T
    attempts: int
    warnings: list[str]


def ask(
    model: Model,
    reply_type: type[ReplyType],
    instruction: str,
    *,
    facts: Mapping[str, Any] | None = None,
    images: Sequence["Image"] = (),
) -> ValidatedReply[ReplyType]:
    """`instruction` is our own fixed text. All text from users or media goes in `facts`, which it calls DATA."""
    schema = bounded(reply_type.model_json_schema(), require_all=True)
    return _ask(model, schema, reply_type.model_validate, instruction, facts, images)


def ask_json(
    model: Model,
    schema: Schema,
    validate: Callable[[Any], T],
    instruction: str,
    *,
    facts: Mapping[str, Any] | None = None,
    images: Sequence["Image"] = (),
) -> ValidatedReply[T]:
    """For a JSON Schema whose root is an object. `validate` returns the reply or raises `ValueError`."""
    return _ask(model, bounded(schema, require_all=False), validate, instruction, facts, images)


def _ask(
    model: Model,
    schema: Schema,
    validate: Callable[[Any], T],
    instruction: str,
    facts: Mapping[str, Any] | None,
    images: Sequence["Image"],
) -> ValidatedReply[T]:
    request = build_request(instruction, schema, facts, prepare(images, model.settings.max_side))
    warnings = []
    for attempt, tolerance in enumerate((1, RETRY_LOOP_TOLERANCE), 1):
        reply = complete(model, request, tolerance)
        if reply.stop == "blocked":
            message = f"{model.name} blocked the request or its reply ({quote(model.settings, reply.reason)})."
            raise LocalEyesError("reply_blocked", message, f"Use another backend. {WITHOUT_A_MODEL}")
        if reply.schema_refusal:
            request = replace(request, enforce=False)
            warnings.append(f"{model.name} would not enforce the schema; its reply was validated all the same.")
        try:
            value, valid = _accept(reply, validate)
        except ValueError as error:
            problem = _UNFINISHED.get(reply.stop) or _explain(error)
            # Showing a model its own loop invites another.
            request = build_retry(request, problem, reply.text if reply.stop == "done" else "")
            if reply.stop == "truncated":
                request = replace(request, reply_tokens=2 * request.reply_tokens)
            continue
        if cut := pointers_at_limit(value, schema):
            warnings.append(f"The model's {', '.join(cut[:3])} reached the length limit and may be cut short.")
        return ValidatedReply(valid, attempt, warnings)
    raise LocalEyesError(
        "reply_truncated" if reply.stop == "truncated" else "invalid_reply",
        f"{model.name} gave no valid reply in two attempts. {quote(model.settings, problem)}.",
        f"Ask about less at a time, or use a stronger model. {WITHOUT_A_MODEL}",
        {"attempts": 2},
    )


def _accept(reply: Completion, validate: Callable[[Any], T]) -> tuple[Any, T]:
    # Some servers file the whole reply under reasoning. Unfinished reasoning holds only drafts.
    text = reply.text if reply.text.strip() or reply.stop != "done" else reply.reasoning
    errors = []
    for value in json_objects(text):
        try:
            return value, validate(value)
        except ValueError as error:
            errors.append(error)
    raise errors[0]


def _explain(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    listed = error.errors()[:MAX_LISTED_ERRORS]
    return "; ".join(f"{'.'.join(map(str, item['loc'])) or 'reply'}: {item['msg']}" for item in listed)
